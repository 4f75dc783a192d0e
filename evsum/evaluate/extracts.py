"""Sentence precision and recall against the sentences that people picked.

A corpus need not cut sentences where evsum does, so both sides are compared as stretches of the text's letters.
"""

from collections.abc import Sequence

import numpy as np

from .statistics import Score

Stretch = tuple[int, int]


def locate(sentences: Sequence[str], text: str) -> list[Stretch]:
    """Find each of `sentences` in `text`, in order, counting only letters and digits.

    Raises:
        ValueError: One of them is not there.
    """
    letters, stretches, end = _letters(text), [], 0
    for number, sentence in enumerate(map(_letters, sentences)):
        start = letters.find(sentence, end)
        if start < 0:
            raise ValueError(f"sentences.{number}: it is not in the text, after the sentences before it")
        end = start + len(sentence)
        stretches.append((start, end))
    return stretches


def sentence_score(ours: Sequence[Stretch], extracts: Sequence[Sequence[Stretch]]) -> Score:
    """Average over `extracts`. A sentence is matched where the other side covers most of it."""
    scores = [Score.of_shares(_matched(ours, theirs), _matched(theirs, ours)) for theirs in extracts]
    return Score(*np.mean(scores, axis=0))


def _matched(sentences: Sequence[Stretch], cover: Sequence[Stretch]) -> float:
    hits = sum(
        2 * sum(max(min(end, stop) - max(start, first), 0) for first, stop in cover) > end - start
        for start, end in sentences
    )
    return hits / max(len(sentences), 1)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
