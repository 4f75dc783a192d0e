"""`evsum-worker feed`: files into the input topic."""

from collections.abc import Callable, Sequence
from contextlib import closing

from evsum.errors import InputError
from evsum.read import read_records

from .broker import Cluster, Writer, prepare_topics
from .records import Header, Outgoing


def feed_files(
    cluster: Cluster,
    paths: Sequence[str],
    report: Callable[[str], None],
    *,
    key: bytes | None = None,
    headers: Sequence[Header] = (),
) -> int:
    """Send each record of each file to the first input topic, and return how many were acknowledged.

    A file or record that cannot be sent is passed to `report` with its place and cause, and the rest still go.
    """
    topic = cluster.settings.input_topics[0]
    limits = prepare_topics(cluster, write=[topic])
    sent = 0
    with closing(Writer(cluster, limits)) as writer:
        for path in paths:
            try:
                for record in read_records(path):
                    output = Outgoing(topic, key, record.value, list(headers))
                    if output.size() > limits[topic]:
                        report(
                            f"{path}:{record.line}: {output.size():,} bytes is over the limit of {topic}, "
                            f"{limits[topic]:,} (max.message.bytes)"
                        )
                        continue
                    writer.write(output)
                    sent += 1
            except InputError as error:
                report(f"{path}: {error}")
        writer.flush()
    return sent
