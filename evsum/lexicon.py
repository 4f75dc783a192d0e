"""The closed word classes of a language, from the files in `wordlists/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from .hashing import HashIndex
from .jit import Ints
from .segment.tokens import Tokens, hash_words

STOP = 1 << 0  # left out of term vectors
TITLE = 1 << 1  # an abbreviation that never ends a sentence
ABBREVIATION = 1 << 2  # one that may
BEFORE_NUMBER = 1 << 3  # an abbreviation only where a number follows
STARTER = 1 << 4  # with a capital, it opens a sentence and is not a name
DETERMINER = 1 << 5
BEFORE_VERB = 1 << 6
PRONOUN = 1 << 7  # refers to something outside a sentence that it opens
CONNECTIVE = 1 << 8  # ties a sentence that it opens to the one before
SPEECH_VERB = 1 << 9
DATE = 1 << 10
FURNITURE = 1 << 11  # a unit without such a word is no caption, byline or prompt
PERSONAL = 1 << 12  # a third-person pronoun, which needs an antecedent wherever it stands
IN_PICTURE = 1 << 13  # in brackets, it places someone in a picture
COPULA = 1 << 14  # comes before adjectives and participles, and seldom before a noun
PARTICLE = 1 << 15  # in lower case inside a name
NUMBER = 1 << 16

_CLASSES = {
    "stop": STOP,
    "title": TITLE,
    "abbreviation": ABBREVIATION,
    "before_number": BEFORE_NUMBER,
    "starter": STARTER,
    "determiner": DETERMINER,
    "before_verb": BEFORE_VERB,
    "pronoun": PRONOUN,
    "connective": CONNECTIVE,
    "speech_verb": SPEECH_VERB,
    "date": DATE,
    "furniture": FURNITURE,
    "copula": COPULA,
    "particle": PARTICLE,
    "number": NUMBER,
    "personal": PERSONAL,
    "in_picture": IN_PICTURE,
}
WORDLISTS = Path(__file__).with_name("wordlists")


@dataclass(frozen=True)
class Lexicon:
    """Words and their classes, with a last entry of no class for all other words."""

    index: HashIndex
    classes: Ints

    def classify(self, tokens: Tokens) -> Ints:
        """Return each token's classes, as bits."""
        return self.classes.take(self.index.find(tokens.hashes)).take(tokens.word)


def lexicon(language: str) -> Lexicon:
    """Return the lexicon of `language`, which is empty where there are no lists for it."""
    return _load(language if language in _listed() else None)


@cache
def _listed() -> frozenset[str]:
    return frozenset(path.stem for path in WORDLISTS.glob("*.toml"))


@cache
def _load(language: str | None) -> Lexicon:
    lists = tomllib.loads((WORDLISTS / f"{language}.toml").read_text("utf-8")) if language else {}
    classes: dict[str, int] = {}
    for name, words in lists.items():
        for word in words.split():
            classes[word] = classes.get(word, 0) | _CLASSES[name]
    return Lexicon(HashIndex.of(hash_words(list(classes))), np.array([*classes.values(), 0], np.int32))
