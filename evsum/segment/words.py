"""Turning tokens into the words of a language, where spaces and punctuation do not show them."""

import numpy as np

from .. import lexicon as lx
from ..hashing import SEED, locate, mix
from ..jit import Hashes, Ints, kernel
from . import characters as ch
from .tokens import ALL_CAPITALS, Tokens, tokenize

_APOSTROPHE = ord("'")
_LONGEST_ELISION = 7


def words_of(text: str, language: str) -> Tokens:
    """Cut `text` into the words of `language`.

    >>> words_of("l'eau d'aujourd'hui", "fr").spell()
    ["l'", 'eau', "d'", "aujourd'hui"]
    """
    return as_words(tokenize(text), language)


def as_words(tokens: Tokens, language: str) -> Tokens:
    """Split elided words from the next. In most languages, the tokens are the words already."""
    lexicon = lx.lexicon(language)
    if not lexicon.present & lx.ELISION:
        return tokens
    columns = tokens.start, tokens.end, tokens.flags, tokens.hashes.take(tokens.word)
    return Tokens.of(tokens.codes, *_split(tokens.codes, ch.TABLE, *columns, *lexicon.index, lexicon.classes))


def with_cuts(tokens: Tokens, cuts: Ints, language: str) -> tuple[Tokens, Ints]:
    """Like `as_words`, for tokens that are already cut into units. Also return each word's cut."""
    words = as_words(tokens, language)
    if words is tokens:
        return tokens, cuts
    moved, places = np.zeros(len(words.start), np.int32), np.flatnonzero(cuts)
    moved[words.start.searchsorted(tokens.start[places])] = cuts[places]
    return words, moved


@kernel
def _split(
    codes: Ints,
    table: Ints,
    start: Ints,
    end: Ints,
    flags: Ints,
    hashes: Hashes,
    keys: Hashes,
    slots: Ints,
    classes: Ints,
) -> tuple[Ints, Ints, Ints, Hashes]:
    room = 2 * len(start)
    starts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    marks, words = np.empty(room + 1, np.int32), np.empty(room, np.int64)
    count = 0
    for token in range(len(start)):
        starts[count], ends[count], marks[count], words[count] = start[token], end[token], flags[token], hashes[token]
        count += 1
        for rest in range(start[token] + 2, min(start[token] + _LONGEST_ELISION + 1, end[token])):
            if table[codes[rest - 1], 1] != _APOSTROPHE:
                continue
            elided = _hash(codes, table, start[token], rest)
            if classes[locate(keys, slots, elided)] & lx.ELISION:
                kinds = 0
                for position in range(rest, end[token]):
                    kinds |= table[codes[position], 0]
                capitals = end[token] - rest > 1 and not kinds & ch.LOWER
                ends[count - 1], words[count - 1], marks[count - 1] = rest, elided, flags[token] & ~ALL_CAPITALS
                starts[count], ends[count], words[count] = rest, end[token], _hash(codes, table, rest, end[token])
                marks[count] = table[codes[rest], 0] | (ALL_CAPITALS if capitals else 0)
                count += 1
            break
    marks[count] = flags[len(start)]
    return starts[:count], ends[:count], marks[: count + 1], words[:count]


@kernel
def _hash(codes: Ints, table: Ints, start: int, end: int) -> int:
    state = SEED
    for position in range(start, end):
        if table[codes[position], 0] != ch.INVISIBLE:
            state = mix(state, table[codes[position], 1])
    return state
