"""The trigger tagger: which words express which events.

A word is a candidate where it fits one of the model's phrases, most of which are a single word. The longest phrase
that fits gives the word its senses, each of one event type; an idiom such as "heart attack" has none. A small network
then judges each sense from the words around it. Case and punctuation play no part in that.
"""

from typing import NamedTuple

import numpy as np

from ..hashing import SEED, HashIndex, mix
from ..jit import Floats, Ints, kernel, vector_kernel
from ..segment import characters as ch
from ..segment.text import Text
from ..segment.tokens import Tokens, hash_words
from ..store import ModelFile
from .mentions import ASSERTED, Mentions
from .status import statuses

#: A phrase reaches this many words to either side of its trigger.
REACH = 3
ANY_WORD = -1
#: Every number counts as this word.
NUMBER = "12"

# What the network sees: a vector each for the trigger and its neighbours, then the mean vectors of the words to its
# left, the words to its right, its unit and the units around that.
NEIGHBOURS = 2
NEAR_SLOTS = 2 * NEIGHBOURS + 1
LEFT, RIGHT, UNIT, PASSAGE = range(NEAR_SLOTS, NEAR_SLOTS + 4)
SLOTS = PASSAGE + 1
_SIDE_WORDS = 6
#: Bounded, so that one story of a broadcast does not colour the others.
_PASSAGE_UNITS = 8
#: Added to the count under each mean, so that a few words do not weigh as much as many.
_PRIOR_WORDS = 4

#: How many hashed pairs of a sense and a neighbour have a weight of their own.
PAIRS = 7
PAIR_TABLE = 1 << 18
WEIGHTS = ("near", "topic", "sense_input", "sense_output", "hidden", "sense_bias", "pairs")


class Phrases(NamedTuple):
    """The phrases of each trigger word, longest first.

    Attributes:
        start: Word `w` is the trigger of the phrases `start[w]:start[w + 1]`.
        words: A row for each phrase, with the trigger in the middle and `ANY_WORD` where any word fits.
        sense_start: Phrase `p` has the senses `senses[sense_start[p]:sense_start[p + 1]]`.
    """

    start: Ints
    words: Ints
    sense_start: Ints
    senses: Ints


class Vocabulary:
    """Numbers the words that a model knows. All others share the number after the last."""

    def __init__(self, words: list[str]) -> None:
        self._index = HashIndex.of(hash_words(words))
        self._number = words.index(NUMBER)
        self._unknown = len(words)

    def number(self, tokens: Tokens) -> Ints:
        """Return the number of each token's word."""
        return _number(self._index.find(tokens.hashes), tokens.word, tokens.flags, self._number, self._unknown)


class TriggerTagger:
    """Finds events with the model that `evsum train triggers` makes."""

    def __init__(self, model: ModelFile) -> None:
        self.names = tuple(model.words("types"))
        self._vocabulary = Vocabulary(model.words("words"))
        self._phrases = tuple(model[f"phrase_{field}"] for field in Phrases._fields)
        self._sense_type = model["sense_type"]
        self._threshold = float(model["threshold"])
        self._network = (*(model[name] * model[f"{name}_scale"] for name in WEIGHTS), model["sense_stem"])

    def tag(self, text: Text, year: int | None = None) -> Mentions:
        """Find the events in `text`, which was published in `year` if that is known."""
        words, first, stop = self._vocabulary.number(text.tokens), text.units.first, text.units.stop
        found = find_candidates(words, first, stop, *self._phrases)
        confidence = _judge(words, first, stop, found, self._sense_type, *self._network)
        unit, token, kind, confidence = _confident(found, self._sense_type, confidence, self._threshold)
        status = statuses(text, unit, token, year)
        return Mentions(self.names, *_one_of_a_type(unit, token, kind, confidence, status, len(self.names)))


@kernel
def _number(known: Ints, word: Ints, flags: Ints, number: int, unknown: int) -> Ints:
    words = np.empty(len(word), np.int32)
    for token in range(len(word)):
        found = known[word[token]]
        words[token] = number if flags[token] & ch.DIGIT else found if found >= 0 else unknown
    return words


@kernel
def find_candidates(
    words: Ints, first: Ints, stop: Ints, start: Ints, phrases: Ints, sense_start: Ints, senses: Ints
) -> Ints:
    """Return a row of unit, token and sense for each sense of each candidate, in text order."""
    fitted = np.empty((len(words), 3), np.int32)
    count, size = 0, 0
    for unit in range(len(first)):
        for token in range(first[unit], stop[unit]):
            for phrase in range(start[words[token]], start[words[token] + 1]):
                for place in range(2 * REACH + 1):
                    wanted, other = phrases[phrase, place], token + place - REACH
                    if wanted != ANY_WORD and not (first[unit] <= other < stop[unit] and words[other] == wanted):
                        break
                else:
                    fitted[count, 0], fitted[count, 1], fitted[count, 2] = unit, token, phrase
                    count, size = count + 1, size + sense_start[phrase + 1] - sense_start[phrase]
                    break
    found = np.empty((size, 3), np.int32)
    size = 0
    for row in range(count):
        for entry in range(sense_start[fitted[row, 2]], sense_start[fitted[row, 2] + 1]):
            found[size, 0], found[size, 1], found[size, 2] = fitted[row, 0], fitted[row, 1], senses[entry]
            size += 1
    return found


@vector_kernel
def _add_rows(out: Floats, slot: int, table: Floats, words: Ints, first: int, stop: int) -> None:
    for token in range(first, stop):
        word = words[token]
        for column in range(table.shape[1]):
            out[slot, column] += table[word, column]


@vector_kernel
def unit_sums(words: Ints, first: Ints, stop: Ints, topic: Floats) -> Floats:
    """Add up the vectors of each unit's words."""
    sums = np.zeros((len(first), topic.shape[1]), np.float32)
    for unit in range(len(first)):
        _add_rows(sums, unit, topic, words, first[unit], stop[unit])
    return sums


@vector_kernel
def describe(
    out: Floats, words: Ints, first: Ints, stop: Ints, unit: int, token: int, near: Floats, topic: Floats, sums: Floats
) -> None:
    """Fill `out`, a row for each of the `SLOTS`, with what the network sees of `token`."""
    out[:] = 0
    for other in range(max(token - NEIGHBOURS, first[unit]), min(token + NEIGHBOURS + 1, stop[unit])):
        _add_rows(out, other - token + NEIGHBOURS, near, words, other, other + 1)
    _add_rows(out, LEFT, topic, words, max(token - _SIDE_WORDS, first[unit]), token)
    _add_rows(out, RIGHT, topic, words, token + 1, min(token + 1 + _SIDE_WORDS, stop[unit]))
    count = _PRIOR_WORDS
    for other in range(max(unit - _PASSAGE_UNITS, 0), min(unit + _PASSAGE_UNITS + 1, len(first))):
        count += stop[other] - first[other]
        for column in range(out.shape[1]):
            out[PASSAGE, column] += sums[other, column]
    side, passage = np.float32(1 / (_SIDE_WORDS + _PRIOR_WORDS)), np.float32(1 / count)
    own = np.float32(1 / (stop[unit] - first[unit] + _PRIOR_WORDS))
    for column in range(out.shape[1]):
        out[LEFT, column] *= side
        out[RIGHT, column] *= side
        out[UNIT, column] = sums[unit, column] * own
        out[PASSAGE, column] *= passage


@kernel
def list_pairs(out: Ints, words: Ints, first: int, stop: int, token: int, kind: int, stem: int) -> None:
    """Fill `out` with the places in the pair table for `token` as a trigger of `kind` with `stem`."""
    for pair, offset in enumerate((0, -1, 1, -1, 1, -2, 2)):
        word = words[token + offset] if first <= token + offset < stop else ANY_WORD
        out[pair] = mix(mix(mix(SEED, pair), kind if pair < 3 else stem), word) & (PAIR_TABLE - 1)


@vector_kernel
def _judge(
    words: Ints,
    first: Ints,
    stop: Ints,
    found: Ints,
    sense_type: Ints,
    near: Floats,
    topic: Floats,
    sense_input: Floats,
    sense_output: Floats,
    hidden: Floats,
    sense_bias: Floats,
    pair_weights: Floats,
    sense_stem: Ints,
) -> Floats:
    sums = unit_sums(words, first, stop, topic)
    seen, pairs = np.empty((SLOTS, near.shape[1]), np.float32), np.empty(PAIRS, np.int32)
    context, confidence = np.empty(len(hidden), np.float32), np.empty(len(found), np.float32)
    for row in range(len(found)):
        unit, token, sense = found[row, 0], found[row, 1], found[row, 2]
        if row == 0 or token != found[row - 1, 1]:
            describe(seen, words, first, stop, unit, token, near, topic, sums)
            _multiply(context, hidden, seen.reshape(-1))
        logit = sense_bias[sense]
        for cell in range(len(context)):
            logit += max(context[cell] + sense_input[sense, cell], np.float32(0)) * sense_output[sense, cell]
        list_pairs(pairs, words, first[unit], stop[unit], token, sense_type[sense], sense_stem[sense])
        for pair in pairs:
            logit += pair_weights[pair]
        confidence[row] = 1 / (1 + np.exp(-logit))
    return confidence


@vector_kernel
def _multiply(out: Floats, matrix: Floats, vector: Floats) -> None:
    """Multiply four rows at a time, to read `vector` less often. BLAS would wake its threads for this."""
    for row in range(0, len(matrix), 4):
        a = b = c = d = np.float32(0)
        for column in range(len(vector)):
            a += matrix[row, column] * vector[column]
            b += matrix[row + 1, column] * vector[column]
            c += matrix[row + 2, column] * vector[column]
            d += matrix[row + 3, column] * vector[column]
        out[row], out[row + 1], out[row + 2], out[row + 3] = a, b, c, d


@kernel
def _confident(found: Ints, sense_type: Ints, confidence: Floats, threshold: float) -> tuple[Ints, Ints, Ints, Floats]:
    rows = np.flatnonzero(confidence >= threshold)
    return found[rows, 0], found[rows, 1], sense_type[found[rows, 2]], confidence[rows]


@kernel
def _one_of_a_type(
    unit: Ints, token: Ints, kind: Ints, confidence: Floats, status: Ints, kinds: int
) -> tuple[Ints, Ints, Ints, Floats, Ints]:
    """Keep one mention of each type in each unit: an asserted one if there is any, and of those the surest."""
    merit = confidence + (status == ASSERTED)
    kept, best = np.ones(len(unit), np.bool_), np.full(kinds, -1, np.int32)
    for row in range(len(unit)):
        rival = best[kind[row]]
        if rival >= 0 and unit[rival] == unit[row]:
            kept[rival if merit[row] > merit[rival] else row] = False
        if kept[row]:
            best[kind[row]] = row
    return unit[kept], token[kept], kind[kept], confidence[kept], status[kept]
