"""The worker's job: one input record becomes its summaries, now or when their time comes."""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from itertools import chain

from evsum import Summarizer
from evsum.errors import InputError
from evsum.read import read_payload

from .broker import Cluster, StateLog
from .envelope import trace_headers, unwrap
from .handler import Alarm
from .life_cycle import FindEntries, LifeCycle
from .live import LiveFeeds
from .metrics import Metrics
from .records import Destination, Incoming, Outgoing, Result, StateKey, source_headers
from .settings import WorkerSettings

SAMPLES = files(__package__) / "samples"


class SummaryHandler:
    """Passes chunks to their live feed and whole items through their life cycle, and forwards tombstones."""

    def __init__(self, summarizer: Summarizer, settings: WorkerSettings, find_entries: FindEntries) -> None:
        self._summarizer = summarizer
        self._topic = settings.output_topic
        self._items = LifeCycle(summarizer, settings, find_entries)
        self._feeds = LiveFeeds(summarizer, settings)

    def handle(self, record: Incoming) -> Result:
        headers = {name.lower(): value for name, value in record.headers if value}
        if record.value is None:
            if record.key is None:
                raise InputError("empty_record", "the record has neither a key nor a value")
            self._items.drop_held(record.topic, record.key)
            tombstone = Outgoing(self._topic, record.key, None, source_headers(record) + trace_headers(headers))
            return Result("tombstone", [tombstone])
        payload = unwrap(record.value, headers)
        messages = read_payload(payload.value, payload.hints)
        destination = Destination(self._topic, record, payload.trace)
        for message in messages:
            if message.stream_id is not None:
                return self._feeds.take(message.stream_id, messages, destination)
        return self._items.take(messages, destination)

    def check(self) -> None:
        (message,) = read_payload((SAMPLES / "01-flood.json").read_bytes())
        for summary in self._summarizer.process(message).summaries:
            summary.to_json()

    def restore(self, entries: Mapping[StateKey, bytes], limits: Mapping[str, int]) -> None:
        self._items.restore(entries, limits)
        self._feeds.restore(entries)

    def changes(self) -> Mapping[StateKey, bytes | None]:
        return self._items.changes() | self._feeds.changes()

    @property
    def due_at(self) -> float:
        return min(self._items.due_at, self._feeds.due_at)

    def alarms(self, now: float) -> Iterator[Alarm]:
        return chain(self._items.alarms(now), self._feeds.alarms(now))

    def report(self, metrics: Metrics) -> None:
        metrics.set_stage_totals(self._summarizer.stage_seconds)
        self._items.report(metrics)
        self._feeds.report(metrics)


def summary_handler(settings: WorkerSettings, metrics: Metrics) -> SummaryHandler:
    """Load the models and return the handler that uses them."""
    summarizer = Summarizer(**settings.summary_options())
    summarizer.warm_up()
    metrics.describe_build(
        model_version=summarizer.model_version, method=summarizer.options.method, delivery=settings.delivery
    )
    metrics.streams.max_labels = settings.max_stream_labels
    return SummaryHandler(summarizer, settings, lambda owners: StateLog(Cluster(settings)).find(owners))
