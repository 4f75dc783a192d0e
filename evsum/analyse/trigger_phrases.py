"""Which words may be triggers, and of what.

A word is a candidate where it fits one of the model's phrases, most of which are a single word. The longest phrase
that fits gives the word its senses, each of one event type; an idiom such as "heart attack" has none.
"""

from typing import NamedTuple

import numpy as np

from ..hashing import locate
from ..jit import Hashes, Ints, kernel
from ..segment import characters as ch

#: A phrase reaches this many words to either side of its trigger.
REACH = 3
#: A phrase's last column holds a word that comes anywhere later in the clause, as "fest" does in "nahm ihn fest".
LATER = 2 * REACH + 1
_LONGEST_CLAUSE = 20
ANY_WORD = -1
#: Every number counts as this word, which is the first of a vocabulary.
NUMBER = "12"


class Phrases(NamedTuple):
    """The phrases of each trigger word, longest first.

    Attributes:
        start: Word `w` is the trigger of the phrases `start[w]:start[w + 1]`.
        words: A row for each phrase, with the trigger at `REACH` and `ANY_WORD` where any word fits.
        sense_start: Phrase `p` has the senses `senses[sense_start[p]:sense_start[p + 1]]`.
    """

    start: Ints
    words: Ints
    sense_start: Ints
    senses: Ints


@kernel
def number_words(keys: Hashes, slots: Ints, hashes: Hashes, word: Ints, flags: Ints) -> Ints:
    """Return each token's place in the vocabulary with these `keys`. Unknown words share the place after the last."""
    known, words = np.empty(len(hashes), np.int32), np.empty(len(word), np.int32)
    for at in range(len(hashes)):
        found = locate(keys, slots, hashes[at])
        known[at] = found if found >= 0 else len(keys)
    for token in range(len(word)):
        words[token] = 0 if flags[token] & ch.DIGIT else known[word[token]]
    return words


@kernel
def find_candidates(
    words: Ints, first: Ints, stop: Ints, start: Ints, phrases: Ints, sense_start: Ints, senses: Ints
) -> Ints:
    """Return a row of unit, token and sense for each sense of each candidate, in text order."""
    fitted = np.empty((len(words), 3), np.int32)
    count, size = 0, 0
    for unit in range(len(first)):
        low, high = first[unit], stop[unit]
        for token in range(low, high):
            for phrase in range(start[words[token]], start[words[token] + 1]):
                fits = True
                # The nearest words rule most phrases out.
                for offset in (1, -1, 2, -2, 3, -3):
                    wanted, other = phrases[phrase, REACH + offset], token + offset
                    if wanted != ANY_WORD and not (low <= other < high and words[other] == wanted):
                        fits = False
                        break
                if fits and phrases[phrase, LATER] != ANY_WORD:
                    fits = False
                    for other in range(token + 1, min(token + _LONGEST_CLAUSE, high)):
                        fits |= words[other] == phrases[phrase, LATER]
                if fits:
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
