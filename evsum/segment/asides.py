"""Telling the units that only run the programme: greetings, hand-overs, teasers and sign-offs."""

from functools import cache

import numpy as np

from ..hashing import SEED, mix
from ..jit import Bools, Hashes, Ints, kernel
from .speech_words import listed
from .tokens import Tokens, hash_words
from .units import Units

_COURTESY, _PROMOTION = 1, 2
#: A unit that has more words than this beside a courtesy says something.
_MOST_OTHER_WORDS = 11
#: These stand for ^ and $ in a phrase's hash.
_START, _END = 1, 2


def find_asides(tokens: Tokens, units: Units) -> Bools:
    """Return whether each unit has one of the listed phrases."""
    return _find(*_phrases(), tokens.hashes, tokens.word, units.first, units.stop)


@cache
def _phrases() -> tuple[Hashes, Ints]:
    """The hashes of the phrases and of their beginnings, in order, and the kind of each: 0 for a mere beginning."""
    kinds: dict[int, int] = {}
    for kind, name in ((_COURTESY, "courtesies"), (_PROMOTION, "promotions")):
        for phrase in listed(name).strip().splitlines():
            state = SEED
            for word, code in zip(phrase.split(), hash_words(phrase.split()).tolist(), strict=True):
                state = mix(state, {"^": _START, "$": _END}.get(word, code))
                kinds.setdefault(state, 0)
            kinds[state] = kind
    return np.array(sorted(kinds), np.int64), np.array([kinds[key] for key in sorted(kinds)], np.int32)


@kernel
def _find(keys: Hashes, kinds: Ints, hashes: Hashes, word: Ints, first: Ints, stop: Ints) -> Bools:
    starters = np.empty(len(hashes), np.bool_)
    for distinct in range(len(hashes)):
        starters[distinct] = _kind(keys, kinds, mix(SEED, hashes[distinct])) >= 0
    aside = np.zeros(len(first), np.bool_)
    for unit in range(len(first)):
        for start in range(first[unit] - 1, stop[unit]):
            if start >= first[unit] and not starters[word[start]]:
                continue
            state = SEED
            for token in range(start, stop[unit] + 1):
                edge = _START if token < first[unit] else _END
                code = hashes[word[token]] if first[unit] <= token < stop[unit] else edge
                state = mix(state, code)
                kind = _kind(keys, kinds, state)
                if kind < 0:
                    break
                others = stop[unit] - first[unit] - (token + 1 - start)
                aside[unit] |= kind == _PROMOTION or (kind == _COURTESY and others <= _MOST_OTHER_WORDS)
    return aside


@kernel
def _kind(keys: Hashes, kinds: Ints, key: int) -> int:
    place = np.searchsorted(keys, key)
    return int(kinds[place]) if place < len(keys) and keys[place] == key else -1
