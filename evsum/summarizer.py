"""The pipeline, from a message to its summary."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from time import perf_counter
from typing import Any

from .analyse.analysis import analyse
from .analyse.models import Models
from .compose import compose
from .document import Document
from .errors import InputError
from .limits import check_size
from .message import Message
from .options import Options
from .read import read_payload, to_message
from .score.methods import METHODS
from .segment.text import segment
from .select import select
from .summary import Summary

#: Plain text, a payload as Kafka or a file would hold it, a message's fields, or a message.
Input = str | bytes | Mapping[str, Any] | Message

STAGES = ("segment", "analyse", "score", "select", "compose")

_SAMPLE = "LEEDS (AP) - A storm killed two people. Police arrested a driver.\nThe road is shut. It opens at noon."


class Summarizer:
    """Summarizes any number of inputs with one set of models.

    >>> Summarizer(sentences=1, method="lead").summarize("The bridge shut. Ferries will run.").summary
    'The bridge shut.'

    Args:
        options: The fields of `Options`.

    Attributes:
        stage_seconds: The time spent so far in each stage of the pipeline.

    Raises:
        SettingsError: An option is unknown or out of range, or a model cannot be read.
    """

    def __init__(self, **options: Any) -> None:
        self.options = Options().replace(**options)
        self._models = Models.load(self.options.models)
        self.stage_seconds = dict.fromkeys(STAGES, 0.0)

    @property
    def model_version(self) -> str:
        """The release and a digest of the models in use."""
        return self._models.version

    def summarize(self, item: Input, /, **options: Any) -> Summary:
        """Summarize one article or transcript. `options` apply to this call alone.

        Raises:
            InputError: The input cannot be read, is over a limit, or does not hold exactly one item.
        """
        summaries = list(self.summarize_many([item], **options))
        if len(summaries) != 1:
            raise InputError("not_one_item", f"the input gives {len(summaries)} summaries; use summarize_many")
        return summaries[0]

    def summarize_many(self, items: Iterable[Input], /, **options: Any) -> Iterator[Summary]:
        """Yield the summaries of `items` in order, reading them one at a time.

        Raises:
            InputError: An input cannot be read or is over a limit.
        """
        settings = self.options.replace(**options) if options else self.options
        models = self._models if settings.models == self.options.models else Models.load(settings.models)
        for item in [items] if isinstance(items, str | bytes | Mapping | Message) else items:
            for message in _messages(item):
                yield self._summarize(message, models, settings)

    def warm_up(self) -> None:
        """Load or compile the code that messages need, so that the first of them does not wait for it."""
        self.summarize(b'{"text": "%s"}' % _SAMPLE.replace("\n", "\\n").encode(), query="storm", max_words=50)
        self.stage_seconds.update(dict.fromkeys(STAGES, 0.0))

    def _summarize(self, message: Message, models: Models, options: Options) -> Summary:
        if message.options is not None:
            options = options.replace(**message.options.model_dump(exclude_none=True))
        clock = [perf_counter()]
        document = Document.of(message) if message.pub_status == "usable" else Document("")
        check_size(len(document.text))
        timed = message.words or message.segments
        kind = message.kind or options.kind or ("transcript" if timed else "article")
        text = segment(document, message.language or options.language, spoken=kind != "article")
        clock.append(perf_counter())
        year = message.published_at.year if message.published_at else None
        analysis = analyse(text, models, options, message.title, year)
        clock.append(perf_counter())
        scores = METHODS[options.method].score(analysis, options)
        clock.append(perf_counter())
        selection = select(analysis, scores, options)
        clock.append(perf_counter())
        fields = compose(analysis, selection, options)
        fields |= _identity(message, options, models.version) | _condition(message, fields)
        summary = Summary.model_validate(fields | {"kind": kind})
        clock.append(perf_counter())
        for stage, began, ended in zip(STAGES, clock, clock[1:], strict=False):
            self.stage_seconds[stage] += ended - began
        return summary


def summarize(item: Input, /, **options: Any) -> Summary:
    """Summarize one article or transcript. See `Options` for the `options`.

    >>> summarize("The bridge shut. Ferries will run.").outcome
    'short'
    """
    return _shared().summarize(item, **options)


@lru_cache(maxsize=1)
def _shared() -> Summarizer:
    return Summarizer()


def _messages(item: Input) -> list[Message]:
    if isinstance(item, Message):
        return [item]
    if isinstance(item, bytes):
        return read_payload(item)
    return [to_message({"text": item} if isinstance(item, str) else item)]


def _identity(message: Message, options: Options, model_version: str) -> dict[str, Any]:
    """The fields that say what was summarized, and how."""
    to_json = message.__pydantic_serializer__.to_json
    source_id = message.id or _digest(to_json(message, include={"title", "text", "segments", "words"}))
    settings = options.__pydantic_serializer__.to_json(options, exclude={"models"})
    return {
        "id": _digest(to_json(message) + settings + model_version.encode()),
        "item_id": source_id,
        "source_id": source_id,
        "revision": message.version,
        "final": True,
        "title": message.title,
        "published_at": message.published_at,
        "method": options.method,
        "model_version": model_version,
        "story": None,
        "source": message.reading.source,
        "metadata": message.metadata or {},
    }


def _condition(message: Message, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that the item's status and its reader overrule."""
    if message.pub_status != "usable":
        notice = {"code": message.pub_status, "message": f"the item is {message.pub_status}: take it down"}
        return {"outcome": "retracted", "title": None, "warnings": [notice]}
    reading = message.reading
    return {"outcome": reading.defect or fields["outcome"], "warnings": [*reading.warnings, *fields["warnings"]]}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
