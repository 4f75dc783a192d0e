"""From a segmented text to its summary: what articles, transcripts and the stories of a broadcast all go through."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from .analyse.analysis import analyse
from .analyse.models import Models
from .compose import compose
from .message import Message
from .options import Options
from .read import read_payload, to_message
from .score.methods import METHODS
from .segment.text import Text
from .select import select
from .summary import Summary

#: Plain text, a payload as Kafka or a file would hold it, a message's fields, or a message.
Input = str | bytes | Mapping[str, Any] | Message

STAGES = ("segment", "analyse", "score", "select", "compose")


@dataclass(frozen=True)
class Pipeline:
    """Models and options, and the time that each of `STAGES` has taken so far."""

    models: Models
    options: Options
    stage_seconds: dict[str, float]

    def tuned_for(self, message: Message) -> "Pipeline":
        """Return the pipeline with the message's own options."""
        if message.options is None:
            return self
        options = self.options.replace(**message.options.model_dump(exclude_none=True))
        return Pipeline(self.models, options, self.stage_seconds)

    def message_id(self, content: bytes) -> str:
        """Name the output message that these options and models make of `content`."""
        settings = self.options.__pydantic_serializer__.to_json(self.options, exclude={"models"})
        return digest(content + settings + self.models.version.encode())

    def summarize(self, text: Text, message: Message, identity: dict[str, Any]) -> Summary:
        """Summarize `text`, which is all or part of `message`.

        Args:
            identity: The summary's `id`, `item_id`, `source_id` and `kind`, and any other field to overrule.
        """
        options, date = self.options, message.published_at or message.started_at
        if date is None and text.sources:
            date = max(filter(None, (each.published_at for each in text.sources.documents)), default=None)
        clock = [perf_counter()]
        # A programme's title says nothing of any one story.
        title = None if identity["kind"] == "broadcast" else message.title
        if text.sources:
            title = "\n".join(filter(None, [title, *(each.title for each in text.sources.documents)]))
        analysis = analyse(text, self.models, options, title, date.year if date else None)
        clock.append(perf_counter())
        scores = METHODS[options.method].score(analysis, options)
        clock.append(perf_counter())
        selection = select(analysis, scores, options)
        clock.append(perf_counter())
        fields = compose(analysis, selection, options) | {
            "revision": message.version,
            "final": True,
            "title": message.title,
            "published_at": message.published_at,
            "method": options.method,
            "model_version": self.models.version,
            "story": None,
            "source": message.reading.source,
            "metadata": message.metadata or {},
        }
        summary = Summary.model_validate(fields | _condition(message, fields) | identity)
        clock.append(perf_counter())
        for stage, began, ended in zip(STAGES[1:], clock, clock[1:], strict=False):
            self.stage_seconds[stage] += ended - began
        return summary


def to_messages(item: Input) -> list[Message]:
    """Read the messages in `item`.

    Raises:
        InputError: It cannot be read or is over a limit.
    """
    if isinstance(item, Message):
        return [item]
    if isinstance(item, bytes):
        return read_payload(item)
    return [to_message({"text": item} if isinstance(item, str) else item)]


def digest(content: bytes) -> str:
    """Return a name for `content`."""
    return hashlib.sha256(content).hexdigest()[:32]


def _condition(message: Message, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that the item's status and its reader overrule."""
    if message.pub_status != "usable":
        notice = {"code": message.pub_status, "message": f"the item is {message.pub_status}: take it down"}
        return {"outcome": "retracted", "title": None, "warnings": [notice]}
    reading = message.reading
    return {"outcome": reading.defect or fields["outcome"], "warnings": [*reading.warnings, *fields["warnings"]]}
