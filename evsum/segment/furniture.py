"""Taking datelines, captions, bylines and prompts out of an article's units."""

import re
from functools import cache

import numpy as np

from .. import lexicon as lx
from ..jit import Ints, kernel
from . import characters as ch
from .tokens import Tokens
from .units import Units

_DASH = r"(?:--?|[–—]|:)"
_PLACE = r"[^\W\d_a-z][\w.'’/-]*(?: [^\W_a-z][\w.'’/-]*| de| la| es| al){0,4}"
_AGENCY = r"\((?:[A-Z][\w.&!-]*|dpa)(?: [\w.&]+){0,3}\)"
_NAMED_AGENCY = r"\((?:CNN|AP|AFP|Reuters|UPI|PA|dpa|Xinhua|Bloomberg)\)"
_DATELINE = re.compile(
    rf"""(?:{_PLACE}(?:, {_PLACE}){{0,3}}\s*)?(?:{_AGENCY}\s*{_DASH}|{_NAMED_AGENCY})\s*"""
    rf"""|[A-Z]{{3}}[A-Z.' ]{{0,25}}(?:, {_PLACE}){{0,2}}\s+(?:--?|[–—])\s+(?=\W?[A-Z](?:[a-z]| [a-z]))"""
)
#: A dateline may follow a headline, a byline and a note, but is not looked for further down.
_DATELINE_UNITS, _DATELINE_TOKENS = 6, 12
#: Furniture is short. The limit also keeps the patterns' cost bounded.
_LONGEST_FURNITURE = 60


def without_furniture(text: str, tokens: Tokens, classes: Ints, units: Units) -> Units:
    """Return `units` without page furniture, and with any dateline cut from the first of them."""
    datelines, suspects = _suspects(tokens.flags, classes, units.first, units.stop)
    dropped = []
    for unit in datelines:
        if dateline := _DATELINE.match(text, units.char_start[unit], units.char_end[unit]):
            units.char_start[unit] = dateline.end()
            units.first[unit] = tokens.start.searchsorted(dateline.end())
            if units.first[unit] >= units.stop[unit]:
                dropped.append(unit)
    for unit in suspects:
        words = " ".join(text[units.char_start[unit] : units.char_end[unit]].split())
        if _furniture().match(words):
            dropped.append(unit)
            if words.lower().rstrip(" .") == "by" and unit + 1 < units.size:
                dropped.append(unit + 1)  # a byline that lost its markup: "By . Ann Lee ."
    if not dropped:
        return units
    wanted = np.ones(units.size, np.bool_)
    wanted[dropped] = False
    return units.only(wanted)


@cache
def _furniture() -> re.Pattern[str]:
    lines = (lx.WORDLISTS / "furniture.txt").read_text("utf-8").splitlines()
    return re.compile("|".join(f"(?:{line})" for line in lines if line and not line.startswith("#")), re.IGNORECASE)


@kernel
def _suspects(flags: Ints, classes: Ints, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """The units that may open with a dateline, and those that may be furniture: few, so patterns cost little."""
    datelines, suspects = np.empty(_DATELINE_UNITS, np.int32), np.empty(len(first), np.int32)
    dated, suspected = 0, 0
    for unit in range(len(first)):
        marks, cued = 0, False
        for token in range(first[unit], stop[unit]):
            # "by" is everywhere, and only matters at the start.
            cued |= bool(classes[token] & lx.FURNITURE and (token == first[unit] or not classes[token] & lx.STOP))
            if token < first[unit] + _DATELINE_TOKENS:
                marks |= flags[token + 1]
        if unit < _DATELINE_UNITS and marks & (ch.DASH | ch.CLOSE_BRACKET):
            datelines[dated] = unit
            dated += 1
        if cued and stop[unit] - first[unit] <= _LONGEST_FURNITURE:
            suspects[suspected] = unit
            suspected += 1
    return datelines[:dated], suspects[:suspected]
