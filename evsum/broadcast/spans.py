"""Cutting a transcript into spans: stories, advertisement breaks and chatter.

A span's bounds depend on where the span before it began, on `CONTEXT` words before that, and on `LOOK_AHEAD` words
after the bound. So a live feed can forget the spans that it has closed, and still finds the stories of the whole.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..jit import Bools, Doubles, Ints, kernel
from ..segment.cleaning import STORY
from ..segment.transcript import Transcript

CONTEXT, LOOK_AHEAD = 260, 160
#: Faster than anyone keeps up, so words can stand in for a clock that is missing or stuck.
WORDS_A_SECOND = 3.5
#: A span with fewer editorial words is chatter.
FEWEST_WORDS = 12

#: Of boundaries this many words apart, only the likeliest is taken.
_RIVALS = 20
#: Advertisements and editorial matter take over from each other when they have most of this many words.
_TAKE_OVER = 30


class Span(NamedTuple):
    """The units `first:stop` of a transcript. A story's editorial units lie in `lead:close`."""

    kind: Literal["story", "advertisement", "chatter"]
    first: int
    stop: int
    lead: int
    close: int


def split(transcript: Transcript, max_seconds: float) -> tuple[list[Span], Bools]:
    """Return the spans, and for each unit whether it is not editorial."""
    units, gaps = transcript.units, transcript.gaps
    odds = np.where((gaps.signs[units.first] & STORY > 0) | (gaps.pause[units.first] > 3), 1.0, -1.0)
    advertises = np.zeros(units.size, np.bool_)
    firsts, breaks = _cut(odds, advertises, units.first, units.stop, gaps.time[units.first], max_seconds)
    aside = transcript.aside | advertises
    words = np.where(aside, 0, units.stop - units.first)
    spans = []
    for first, stop, in_break in zip(
        firsts.tolist(), [*firsts[1:].tolist(), units.size], breaks.tolist(), strict=False
    ):
        if in_break or words[first:stop].sum() < FEWEST_WORDS:
            spans.append(Span("advertisement" if in_break else "chatter", first, stop, first, first))
        else:
            editorial = np.flatnonzero(words[first:stop])
            spans.append(Span("story", first, stop, first + editorial.item(0), first + editorial.item(-1) + 1))
    return spans, aside


@kernel
def _cut(
    odds: Doubles, advertises: Bools, first: Ints, stop: Ints, time: Doubles, longest: float
) -> tuple[Ints, Bools]:
    """Each span's first unit, and whether it is an advertisement break."""
    firsts, breaks, count = np.empty(len(first), np.int32), np.empty(len(first), np.bool_), 0
    for unit in range(len(first)):
        lead, ahead, peak = 0, unit, odds[unit] > 0
        while ahead < len(first) and first[ahead] < first[unit] + _TAKE_OVER:
            words = min(stop[ahead], first[unit] + _TAKE_OVER) - first[ahead]
            lead += words if advertises[ahead] else -words
            peak &= odds[ahead] <= odds[unit] or first[ahead] >= first[unit] + _RIVALS
            ahead += 1
        opens_break = advertises[unit] and lead > 0
        if count:
            opener = firsts[count - 1]
            words = first[unit] - first[opener]
            if breaks[count - 1]:
                ends = not advertises[unit] and lead < 0
            else:
                ends = opens_break or (peak and (words >= _RIVALS or odds[unit] >= odds[opener]))
            if not (ends or words >= longest * WORDS_A_SECOND or time[unit] - time[opener] >= longest):
                continue
        firsts[count], breaks[count], count = unit, opens_break, count + 1
    return firsts[:count], breaks[:count]
