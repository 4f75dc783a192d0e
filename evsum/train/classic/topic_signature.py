"""Counting the background corpus that topic signatures are tested against."""

import numpy as np
from numpy.typing import ArrayLike

from .. import Job
from .cases import commonest, read_cases, stem_arrays

_ARTICLES, _STEMS, _FEWEST_ARTICLES = 4000, 15_000, 3


def train(job: Job) -> dict[str, ArrayLike]:
    """Count the stems of any articles. A stem that is too rare to list counts as used once."""
    cases = read_cases(job, _ARTICLES, labelled=False)
    stems = commonest(cases, _STEMS, _FEWEST_ARTICLES)
    found = np.concatenate([stems.find(case.surface.analysis)[case.surface.every_word.term] for case in cases])
    uses = np.append(np.bincount(found[found >= 0], minlength=len(stems.index.keys)), 1)
    return {**stem_arrays(stems), "uses": uses.astype(np.uint32), "size": len(found)}
