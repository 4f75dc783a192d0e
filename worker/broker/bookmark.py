"""Remembering how far a command has read, as the offsets of a consumer group that has no members."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import NamedTuple

from kafka import OffsetAndMetadata, TopicPartition

from ..records import Partition
from .clients import Cluster, kafka_errors

#: A broker keeps 4 KB of notes beside an offset.
MOST_SKIPPED = 200


class Bookmark(NamedTuple):
    """The next offset to read, and up to `MOST_SKIPPED` earlier ones that are still to be done."""

    offset: int = 0
    skipped: frozenset[int] = frozenset()


def read_bookmarks(cluster: Cluster, group: str, partitions: Iterable[Partition]) -> dict[Partition, Bookmark]:
    """Return each partition's bookmark, which is at 0 where none was saved."""
    with kafka_errors("consume"), closing(cluster.consumer(group_id=group)) as consumer:
        found = {
            p: consumer.committed(TopicPartition(*p), metadata=True, timeout_ms=cluster.timeout_ms) for p in partitions
        }
    return {
        partition: Bookmark(saved.offset, frozenset(map(int, (saved.metadata or "").split()))) if saved else Bookmark()
        for partition, saved in found.items()
    }


def save_bookmarks(cluster: Cluster, group: str, bookmarks: Mapping[Partition, Bookmark]) -> None:
    """Save each partition's bookmark."""
    with kafka_errors("commit"), closing(cluster.consumer(group_id=group)) as consumer:
        saved = {
            TopicPartition(*partition): OffsetAndMetadata(
                offset, " ".join(map(str, sorted(skipped)[:MOST_SKIPPED])), -1
            )
            for partition, (offset, skipped) in bookmarks.items()
        }
        consumer.commit(saved, cluster.timeout_ms)
