"""Deciding which language a text is in."""

import numpy as np

from . import lexicon as lx
from .segment.tokens import Tokens

ENGLISH, UNDETERMINED = "en", "und"

#: About 45% of English tokens are on its stop list, and under 12% in other languages of the Latin script.
_MIN_STOP_SHARE = 0.15
#: Headlines and briefs can be English with hardly a stop word.
_MIN_TOKENS = 25
_SAMPLE = 400


def language_of(tokens: Tokens, stated: str | None) -> str:
    """Return the primary subtag of the `stated` language. Where none is stated, tell English from the rest."""
    code = (stated or "").strip().lower().replace("_", "-").partition("-")[0]
    if code and code != UNDETERMINED:
        return code
    initials = tokens.codes[tokens.start[:_SAMPLE]]
    if 2 * np.count_nonzero(initials > 0x7F) > len(initials):
        return UNDETERMINED
    stop_words = np.count_nonzero(lx.lexicon(ENGLISH).classify(tokens)[:_SAMPLE] & lx.STOP)
    return ENGLISH if len(initials) < _MIN_TOKENS or stop_words >= _MIN_STOP_SHARE * len(initials) else UNDETERMINED
