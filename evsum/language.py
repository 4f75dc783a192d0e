"""Deciding which language a text is in."""

import re
import unicodedata
from functools import cache

import numpy as np

from . import lexicon as lx
from .segment.tokens import Tokens

ENGLISH, UNDETERMINED = "en", "und"

#: About 45% of English tokens are on its stop list, and under 12% in other languages of the Latin script.
MIN_STOP_SHARE = 0.15
#: Headlines and briefs can be English with hardly a stop word.
MIN_TOKENS = 25
_SAMPLE = 400
_NO_LANGUAGE = (UNDETERMINED, "mul", "mis", "zxx", "unk", "nan", "xx")
_LONGEST_NAME = 60


def primary_subtag(stated: str | None) -> str | None:
    """Return the primary subtag for a language's tag, locale or name. None if `stated` names no language.

    >>> [primary_subtag(name) for name in ("en-US", "pt_BR.UTF-8", "ger", "British English", "auto")]
    ['en', 'pt', 'de', 'en', None]
    """
    if not stated:
        return None
    first, *others = re.split(r"[\s_,;.()/-]+", unicodedata.normalize("NFC", stated[:_LONGEST_NAME]).strip().lower())
    subtags = _subtags()
    if first in subtags:
        return subtags[first]
    if named := [subtags[word] for word in others if len(word) > 3 and word in subtags]:
        return named[0]
    return first if re.fullmatch("[a-z]{2,3}", first) and first not in _NO_LANGUAGE else None


@cache
def _subtags() -> dict[str, str]:
    rows = [line.split() for line in (lx.WORDLISTS / "languages.txt").read_text("utf-8").splitlines()]
    return {name: row[0] for row in rows if row[0] != "#" for name in row}


def language_of(tokens: Tokens, stated: str | None) -> str:
    """Return the primary subtag of the `stated` language. Where none is stated, tell English from the rest."""
    if code := primary_subtag(stated):
        return code
    initials = tokens.codes[tokens.start[:_SAMPLE]]
    if 2 * np.count_nonzero(initials > 0x7F) > len(initials):
        return UNDETERMINED
    stop_words = np.count_nonzero(lx.lexicon(ENGLISH).classify(tokens)[:_SAMPLE] & lx.STOP)
    return ENGLISH if len(initials) < MIN_TOKENS or stop_words >= MIN_STOP_SHARE * len(initials) else UNDETERMINED
