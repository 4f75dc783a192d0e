"""The pipeline, from a message to its summary."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from time import perf_counter
from typing import Any

import numpy as np
from pydantic_core import to_json as to_plain_json

from .analyse.models import Models
from .broadcast import Stream, Update
from .broadcast.programme import Programme
from .collection import current, in_main_language, together
from .document import Document
from .errors import InputError
from .limits import check_size, check_words
from .message import Message, Notice
from .options import Options
from .pipeline import STAGES, Input, Pipeline, digest, to_messages
from .segment.text import Source, segment
from .summary import Summary

#: Timed input of no stated kind is tried as a broadcast when it lasts longer than this.
_PROGRAMME_SECONDS = 600
_NO_STORY = Notice(code="no_story", message="the broadcast holds only advertisements and chatter")

_SAMPLE = "LEEDS (AP) - A storm killed two people. Police arrested a driver.\nThe road is shut. It opens at noon."
_FOREIGN = ("L'orage a fermé le port de la ville.", "风暴过后，港口今天关闭。")
_SPEECH = "a storm um killed two people in leeds on friday and police have arrested a driver the road is shut "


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
        self.stage_seconds = dict.fromkeys(STAGES, 0.0)
        self._pipeline = Pipeline(Models.load(self.options.models), self.options, self.stage_seconds)

    @property
    def model_version(self) -> str:
        """The release and a digest of the models in use."""
        return self._pipeline.models.version

    def summarize(self, item: Input, /, **options: Any) -> Summary:
        """Summarize one article or transcript. `options` apply to this call alone.

        Raises:
            InputError: The input cannot be read, is over a limit, or does not hold exactly one item.
        """
        summaries = list(self.summarize_many([item], **options))
        if len(summaries) != 1:
            raise InputError("not_one_item", f"the input gives {len(summaries)} summaries; use summarize_many")
        return summaries[0]

    def summarize_many(
        self, items: Iterable[Input], /, *, on_error: Callable[[InputError], None] | None = None, **options: Any
    ) -> Iterator[Summary]:
        """Yield the summaries of `items` in order, reading them one at a time.

        A broadcast gives one a story. Chunks with a `stream_id` are assembled, and their feeds end with `items`.

        Args:
            on_error: Called with the error of each bad input, after which the rest are still summarized.

        Raises:
            InputError: An input cannot be read or is over a limit, and there is no `on_error`.
        """
        pipeline = self._pipeline_with(options)
        streams: dict[str, Stream] = {}
        for item in [items] if isinstance(items, str | bytes | Mapping | Message) else items:
            try:
                for message in to_messages(item):
                    if message.stream_id is None:
                        yield from _process(message, pipeline).summaries
                    else:
                        yield from streams.setdefault(message.stream_id, Stream(pipeline)).feed(message).summaries
            except InputError as error:
                if on_error is None:
                    raise
                on_error(error)
        for stream in streams.values():
            yield from stream.close().summaries

    def process(self, message: Message) -> Update:
        """Summarize one whole message, and count what a broadcast held beside its stories.

        Raises:
            InputError: The message is over a limit.
        """
        return _process(message, self._pipeline)

    def stream(self, state: bytes | None = None) -> Stream:
        """Start a live feed, or go on with the one whose `Stream.dump` gave `state`.

        Raises:
            InputError: `state` is not such a dump.
        """
        return Stream(self._pipeline, state)

    def warm_up(self) -> None:
        """Load or compile the code that messages need, so that the first of them does not wait for it."""
        self.summarize(b'{"text": "%s"}' % _SAMPLE.replace("\n", "\\n").encode(), query="storm", max_words=50)
        self.summarize(_SPEECH * 8)
        for text in _FOREIGN:
            self.summarize(text)
        self.stream().feed({"stream_id": "", "final": True, "segments": [{"text": _SPEECH, "start": 0, "end": 5}]})
        self.stage_seconds.update(dict.fromkeys(STAGES, 0.0))

    def _pipeline_with(self, changes: dict[str, Any]) -> Pipeline:
        if not changes:
            return self._pipeline
        options = self.options.replace(**changes)
        models = self._pipeline.models if options.models == self.options.models else Models.load(options.models)
        return Pipeline(models, options, self.stage_seconds)


def summarize(item: Input, /, **options: Any) -> Summary:
    """Summarize one article or transcript. See `Options` for the `options`.

    >>> summarize("The bridge shut. Ferries will run.").outcome
    'short'
    """
    return _shared().summarize(item, **options)


@lru_cache(maxsize=1)
def _shared() -> Summarizer:
    return Summarizer()


def _process(message: Message, pipeline: Pipeline) -> Update:
    began, pipeline = perf_counter(), pipeline.tuned_for(message)
    if message.documents is not None or (message.kind or pipeline.options.kind) == "collection":
        return Update([_collection(message, pipeline)])
    document = Document.of(message) if message.pub_status == "usable" else Document("")
    check_size(len(document.text))
    source_id, content = _names(message, document)
    stated = message.kind or pipeline.options.kind
    kind = stated or ("transcript" if message.words or message.segments else "article")
    pipeline.stage_seconds["segment"] += perf_counter() - began
    update = Update()
    if kind == "broadcast" or (stated is None and _duration(document) > _PROGRAMME_SECONDS):
        programme = Programme(document, message, pipeline)
        # One story is just a transcript, unless the sender says otherwise.
        if stated or sum(span.kind == "story" for span in programme.spans) > 1:
            update = programme.summarize_all(source_id, digest(content).encode())
            if update.summaries:
                return update
            document = Document("")
    began = perf_counter()
    language = message.language or pipeline.options.language
    text = segment(document, language, spoken=kind != "article", model=pipeline.models.units)
    pipeline.stage_seconds["segment"] += perf_counter() - began
    identity = {"id": pipeline.message_id(content), "item_id": source_id, "source_id": source_id, "kind": kind}
    update.summaries.append(
        pipeline.summarize(text, message, identity | ({"warnings": [_NO_STORY]} if update.counts else {}))
    )
    return update


def _collection(message: Message, pipeline: Pipeline) -> Summary:
    began, sources, names = perf_counter(), [], []
    documents = current((message,) if message.documents is None else message.documents)
    contents = [Document.of(each) for each in documents] if message.pub_status == "usable" else []
    check_size(sum(len(content.text) for content in contents))
    words = 0
    for each, content in zip(documents, contents, strict=False):
        names.append(_names(each, content))
        spoken = each.kind in ("transcript", "broadcast") or (each.kind is None and bool(each.words or each.segments))
        language = each.language or message.language or pipeline.options.language
        text = segment(content, language, spoken=spoken, model=pipeline.models.units)
        check_words(words := words + len(text.tokens.start))
        sources.append(Source(names[-1][0], each.title, each.published_at or each.started_at, text))
    sources, notices = in_main_language(sources)
    text = together(sources) if sources else segment(Document(""), message.language or pipeline.options.language)
    pipeline.stage_seconds["segment"] += perf_counter() - began
    source_id = message.id or digest("\n".join(name for name, _ in names).encode())
    own = message.__pydantic_serializer__.to_json(message, exclude={"documents", "words", "segments"})
    message_id = pipeline.message_id(b"".join([own, *(content for _, content in names)]))
    identity = {"id": message_id, "item_id": source_id, "source_id": source_id, "kind": "collection"}
    summary = pipeline.summarize(text, message, identity)
    summary.warnings.extend(notices)
    return summary


def _names(message: Message, document: Document) -> tuple[str, bytes]:
    """The item's id, and bytes that stand for all of the message."""
    to_json = message.__pydantic_serializer__.to_json
    timed = b""
    if message.words or message.segments:
        # Hashing arrays costs a tenth of writing thousands of words as JSON.
        timed = document.text.encode()
        if timeline := document.timeline:
            timed += b"".join(column.tobytes() for column in timeline[:-1]) + to_plain_json(timeline.speaker.tolist())
        timed = digest(timed).encode()
    source_id = message.id or digest(to_json(message, include={"title", "text"}) + timed)
    return source_id, to_json(message, exclude={"words", "segments"}) + timed


def _duration(document: Document) -> float:
    if (timeline := document.timeline) is None:
        return 0
    return float(np.fmax.reduce(np.fmax(timeline.start, timeline.end)) - np.fmin.reduce(timeline.start))
