"""A message's content as one text, with the times and speakers of its parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .jit import Doubles, Ints
from .message import Message, Segment, Word

#: How far past the last match a word or segment is looked for in the message's `text`, in characters.
_SEARCH_AHEAD = 80
#: The share of words or segments that must be found in `text` for their times to be trusted.
_MIN_ALIGNED = 0.8


@dataclass(frozen=True)
class Timeline:
    """The timed pieces (words or segments) of a text, in text order. Unknown times are NaN.

    Attributes:
        offset: Where each piece starts in the text.
    """

    offset: Ints
    start: Doubles
    end: Doubles
    speaker: Sequence[str | None]

    def piece_at(self, offsets: Ints) -> Ints:
        """Return the piece that holds each of `offsets`."""
        return np.maximum(np.searchsorted(self.offset, offsets, "right") - 1, 0).astype(np.int32)


@dataclass(frozen=True)
class Document:
    """What gets segmented.

    Attributes:
        verbatim: Whether `text` is the message's own, so that offsets into it mean something to the sender.
    """

    text: str
    verbatim: bool = True
    timeline: Timeline | None = None

    @classmethod
    def of(cls, message: Message) -> "Document":
        """Take the message's `text` where it has one, and the finest times that cover it."""
        words = [(word.word.strip(), word) for word in message.words or () if word.word.strip()]
        segments = [(" ".join(part.text.split()), part) for part in message.segments or () if part.text.strip()]
        pieces: Sequence[tuple[str, Word | Segment]] = words or segments
        if not pieces:
            return cls(message.text or "", message.reading.verbatim and message.text is not None)
        if message.text and not message.text.isspace():
            return cls(
                message.text, message.reading.verbatim, _align(message.text, pieces) or _align(message.text, segments)
            )
        lengths = np.array([0, *(len(text) + 1 for text, _ in pieces[:-1])])
        timeline = _timeline(lengths.cumsum().tolist(), [piece for _, piece in pieces])
        return cls(" ".join(text for text, _ in pieces), verbatim=False, timeline=timeline)


def _align(text: str, pieces: Sequence[tuple[str, Word | Segment]]) -> Timeline | None:
    """Find `pieces` in `text`, in order."""
    folded = text.replace("İ", "i").lower().replace("\n", " ")  # İ is the one letter that lower() makes longer
    offsets, found, position = [], [], 0
    for spelling, piece in pieces:
        offset = folded.find(spelling.lower(), position, position + len(spelling) + _SEARCH_AHEAD)
        if offset >= 0:
            offsets.append(offset)
            found.append(piece)
            position = offset + len(spelling)
    covered = position >= _MIN_ALIGNED * len(text) - _SEARCH_AHEAD
    return _timeline(offsets, found) if found and covered and len(found) >= _MIN_ALIGNED * len(pieces) else None


def _timeline(offsets: list[int], pieces: Sequence[Word | Segment]) -> Timeline:
    return Timeline(
        np.array(offsets, np.int32),
        np.array([piece.start for piece in pieces], np.float64),
        np.array([piece.end for piece in pieces], np.float64),
        [piece.speaker for piece in pieces],
    )
