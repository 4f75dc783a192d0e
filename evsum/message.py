"""The input message. Every format that evsum reads is turned into one of these."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from .options import Kind, Method, Query, SentenceCount, WordBudget
from .validation import AnyCase

Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Input(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)


class Segment(_Input):
    """A stretch of speech, such as a caption cue. It need not be a sentence."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None


class Word(_Input):
    """One recognised word, with any punctuation attached."""

    word: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None
    confidence: float | None = Field(None, allow_inf_nan=False)


class MessageOptions(_Input):
    """Options for this message alone."""

    method: Method | None = None
    sentences: SentenceCount | None = None
    max_words: WordBudget | None = None
    query: Query | None = None
    explain: bool | None = None


class Source(_Input):
    """Where an item came from."""

    format: str = Field("evsum", description="The format that the item arrived in.")
    provider: str | None = None
    url: str | None = None
    urgency: int | None = None
    subjects: tuple[str, ...] = ()


class Notice(_Input):
    """Something about the input that a reader of the summary should know."""

    code: str
    message: str


class Reading(_Input):
    """What a reader learnt about an item beside its fields.

    Attributes:
        verbatim: Whether the message's `text` is the sender's own, so that offsets into it mean something.
        defect: Why the item must not pass for an ordinary one.
    """

    source: Source = Source()
    warnings: tuple[Notice, ...] = ()
    verbatim: bool = True
    defect: Literal["truncated_source", "not_prose"] | None = None


class Message(_Input):
    """An article or a transcript to summarize. Only the content is required; unknown fields are ignored."""

    id: str | None = Field(None, description="Names the item. A hash of the content where it is missing.")
    kind: Kind | None = Field(None, description="Where it is missing, timed input is a transcript.")
    title: str | None = None
    text: str | None = None
    segments: tuple[Segment, ...] | None = Field(None, description="Timed stretches of speech, in order.")
    words: tuple[Word, ...] | None = Field(None, description="Timed words, in order.")
    language: str | None = Field(None, description="A language tag such as en or pt-BR.")
    published_at: datetime | None = None
    version: int = Field(1, ge=0, description="Rises with each correction, and becomes the summary's `revision`.")
    pub_status: Annotated[Literal["usable", "withheld", "canceled"], AnyCase] = Field(
        "usable", description="A withheld or canceled item needs no content, and is published as retracted."
    )
    reading: SkipJsonSchema[Reading] = Reading()
    options: MessageOptions | None = None
    metadata: dict[str, Any] | None = Field(None, description="Copied to the output untouched.")

    @field_validator("reading", mode="before")
    @classmethod
    def _from_a_reader(cls, reading: Any) -> Reading:
        """Readers fill `reading`. In a sender's own JSON it is an unknown field like any other."""
        return reading if isinstance(reading, Reading) else Reading()

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.pub_status == "usable" and self.text is None and self.segments is None and self.words is None:
            raise ValueError("the message has no content: give it text, segments or words")
        return self
