"""The worker's job: one input record becomes its summaries."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Protocol

from evsum import Summarizer
from evsum.errors import InputError
from evsum.read import read_payload

from .envelope import trace_headers, unwrap
from .records import Incoming, Outgoing, Result, SummaryLabels, source_headers

SAMPLES = files(__package__) / "samples"
_CONTENT_TYPE = ("content-type", b"application/json")


class Handler(Protocol):
    """What the loop runs. It knows nothing of offsets, retries or dead letters."""

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        """The time spent so far in each stage of the work."""

    def handle(self, record: Incoming) -> Result:
        """Return what becomes of a record, or raise `InputError` if the record is at fault."""

    def check(self) -> None:
        """Do the work on input known to be good, so that an exception shows that the handler itself is broken."""


class SummaryHandler:
    """Summarizes each record, and forwards tombstones."""

    def __init__(self, summarizer: Summarizer, output_topic: str) -> None:
        self._summarizer = summarizer
        self._topic = output_topic

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        return self._summarizer.stage_seconds

    def handle(self, record: Incoming) -> Result:
        headers = {name.lower(): value for name, value in record.headers if value}
        if record.value is None:
            if record.key is None:
                raise InputError("empty_record", "the record has neither a key nor a value")
            tombstone = Outgoing(self._topic, record.key, None, source_headers(record) + trace_headers(headers))
            return Result("tombstone", [tombstone])
        payload = unwrap(record.value, headers)
        summaries = list(self._summarizer.summarize_many(read_payload(payload.value, payload.hints)))
        sent = [_CONTENT_TYPE, *source_headers(record), *payload.trace]
        outputs = [
            Outgoing(self._topic, s.item_id.encode() if record.key is None else record.key, s.to_json(), sent)
            for s in summaries
        ]
        return Result("summarized" if summaries else "no_story", outputs, [SummaryLabels.of(s) for s in summaries])

    def check(self) -> None:
        for summary in self._summarizer.summarize_many(read_payload((SAMPLES / "01-flood.json").read_bytes())):
            summary.to_json()
