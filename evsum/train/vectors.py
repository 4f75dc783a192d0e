"""What the trigger tagger's trainers take from MiniLM: English word vectors, and glosses of other languages.

Needs the `vectors` extra and, once, two models from Hugging Face: `make vectors`.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from wordfreq import top_n_list

from .. import store
from ..analyse.trigger_phrases import NUMBER
from ..analyse.triggers import BORROWERS
from ..corpora import Article, read_event_sentences, read_rows
from ..segment.tokens import tokenize
from .encoder import encode, tokenizer_of
from .senses import DATA

_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_DIMENSIONS = 128
_MIN_COUNT = 4
#: How many of a language's commonest words get a gloss, and how many English words may be one.
_GLOSSED, _GLOSSES = 12_000, 9_000
#: What a gloss loses in cosine for being e times rarer or commoner than the word, by rank.
_RANK_PENALTY = 0.015


def distil(data: Path) -> Path:
    """Write a vector and a count for each word of the encoder's vocabulary and each common word of the corpora."""
    texts = [article.text for article in read_rows(data / "summaries" / "cnndm.train.jsonl.gz", Article)]
    texts += [row.text for path in sorted(data.glob("events/*.train.*")) for row in read_event_sentences(path)]
    counts: Counter[str] = Counter()
    for text in texts:
        tokens = tokenize(text)
        counts.update(dict(zip(tokens.spell(), np.bincount(tokens.word).tolist(), strict=True)))
    known = {word for word in tokenizer_of(_ENGLISH).get_vocab() if word.isascii() and word.isalpha()}
    known |= {word for word, count in counts.items() if count >= _MIN_COUNT and not word[0].isdigit()}
    words = sorted(known | {NUMBER}, key=lambda word: (-counts[word], word))

    vectors = encode(_ENGLISH, words)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, : -_DIMENSIONS - 1 : -1]
    vectors /= np.abs(vectors).max(axis=1, keepdims=True)
    tallies = np.array([counts[word] for word in words], np.int32)
    # Five bits a number keep the file small.
    rounded = np.round(15 * vectors).astype(np.int8)
    return store.save(DATA, "vectors", {"words": store.pack_words(words), "counts": tallies, "vectors": rounded})


def gloss() -> Path:
    """Write the commonest words of each language that borrows the English network, with the nearest English words."""
    english = store.load("vectors", DATA).words("words")[:_GLOSSES]
    common = {language: [word for word in top_n_list(language, _GLOSSED) if word.isalpha()] for language in BORROWERS}
    words = list(dict.fromkeys(word for own in (english, *common.values()) for word in own))
    vectors = dict(zip(words, encode(_MULTILINGUAL, words), strict=True))
    targets = np.array([vectors[word] for word in english])
    arrays: dict[str, ArrayLike] = {}
    ranks = np.log(np.arange(_GLOSSED, dtype=np.float32) + 10)
    for language, own in common.items():
        scores = np.array([vectors[word] for word in own]) @ targets.T
        scores -= _RANK_PENALTY * np.abs(ranks[: len(own), None] - ranks[: len(english)])
        glosses = (english[at] for at in scores.argmax(axis=1))
        arrays |= {f"{language}_words": store.pack_words(own), f"{language}_glosses": store.pack_words(glosses)}
    return store.save(DATA, "glossary", arrays)


if __name__ == "__main__":
    distil(Path(sys.argv[1]))
    gloss()
