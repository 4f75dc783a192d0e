"""Cutting stretches without punctuation into sentence-like units: at pauses, speaker changes and a length cap."""

import numpy as np

from .. import lexicon as lx
from ..document import Timeline
from ..jit import Bools, Floats, Ints, kernel
from . import characters as ch
from .sentences import INFERRED, NO_CUT
from .tokens import Tokens

_PAUSE_SECONDS = 0.4
_SHORTEST, _USUAL, _LONGEST = 3, 18, 35
#: A stretch is unpunctuated when it is longer than this and has fewer marks than one in `_WORDS_A_MARK`.
_LONG_STRETCH, _WORDS_A_MARK = 60, 30
#: No sentence is longer than this, whatever its punctuation.
_RUN_ON = 400


def cut_speech(cuts: Ints, tokens: Tokens, classes: Ints, timeline: Timeline | None, spoken: bool) -> None:
    """Add to `cuts` where the punctuation is missing, which may be only in parts of the text."""
    pauses, turns = np.zeros(len(cuts), np.float32), np.zeros(len(cuts), np.bool_)
    if timeline is not None:
        piece = timeline.piece_at(tokens.start)
        opens = np.flatnonzero(piece[1:] != piece[:-1]) + 1
        pauses[opens] = np.nan_to_num(timeline.start[piece[opens]] - timeline.end[piece[opens - 1]]).clip(0.01, 60)
        speakers = np.array(timeline.speaker, object)
        turns[opens] = speakers[piece[opens]] != speakers[piece[opens - 1]]
    _cut(cuts, tokens.flags, classes, pauses, turns, spoken)


@kernel
def _cut(cuts: Ints, flags: Ints, classes: Ints, pauses: Floats, turns: Bools, spoken: bool) -> None:
    first, marks = 0, 0
    for stop in range(1, len(cuts) + 1):
        if stop < len(cuts) and cuts[stop] == NO_CUT and not turns[stop]:
            marks += bool(flags[stop] & ch.PUNCTUATION)
            continue
        if stop < len(cuts) and cuts[stop] == NO_CUT:
            cuts[stop] = INFERRED
        length = stop - first
        bare = marks * _WORDS_A_MARK < length
        if length > _RUN_ON or (bare and (length > _LONG_STRETCH or (spoken and not flags[stop] & ch.TERMINAL))):
            _cut_stretch(cuts, classes, pauses, first, stop)
        first, marks = stop, 0


@kernel
def _cut_stretch(cuts: Ints, classes: Ints, pauses: Floats, first: int, stop: int) -> None:
    while first < stop:
        cuts[first] = INFERRED
        best, best_score = stop, -np.inf
        for token in range(first + _SHORTEST, min(first + _LONGEST, stop - _SHORTEST) + 1):
            if pauses[token] >= _PAUSE_SECONDS:
                best = token
                break
            score = 5 * pauses[token] - abs(token - first - _USUAL) / _USUAL
            score += bool(classes[token] & (lx.PRONOUN | lx.CONNECTIVE)) - 2 * bool(classes[token - 1] & lx.STOP)
            if stop - first > _LONGEST and score > best_score:
                best, best_score = token, score
        first = best
