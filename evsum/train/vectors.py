"""Word vectors distilled from MiniLM, which the trigger tagger's trainer starts from.

Needs the `vectors` extra and, once, the model from Hugging Face: `make vectors`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from .. import store
from ..corpora import Article, read_event_sentences, read_rows
from ..jit import Floats
from ..segment.tokens import tokenize
from .senses import DATA

_ENCODER = "Xenova/all-MiniLM-L6-v2"
_DIMENSIONS = 128
_MIN_COUNT = 4
_BATCH = 256


def distil(data: Path) -> Path:
    """Write a vector and a count for each word of the encoder's vocabulary and each common word of the corpora."""
    texts = [article.text for article in read_rows(data / "summaries" / "cnndm.train.jsonl.gz", Article)]
    texts += [row.text for path in sorted(data.glob("events/*.train.*")) for row in read_event_sentences(path)]
    counts: Counter[str] = Counter()
    for text in texts:
        tokens = tokenize(text)
        counts.update(dict(zip(tokens.spell(), np.bincount(tokens.word).tolist(), strict=True)))
    path = hf_hub_download(_ENCODER, "tokenizer.json")
    known = {
        word for word in json.loads(Path(path).read_bytes())["model"]["vocab"] if word.isascii() and word.isalpha()
    }
    known |= {word for word, count in counts.items() if count >= _MIN_COUNT and not word[0].isdigit()}
    words = sorted(known | {"12"}, key=lambda word: (-counts[word], word))

    vectors = _encode(words, Tokenizer.from_file(path))
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, : -_DIMENSIONS - 1 : -1]
    vectors /= np.abs(vectors).max(axis=1, keepdims=True)
    tallies = np.array([counts[word] for word in words], np.int32)
    # Five bits a number keep the file small.
    rounded = np.round(15 * vectors).astype(np.int8)
    return store.save(DATA, "vectors", {"words": store.pack_words(words), "counts": tallies, "vectors": rounded})


def _encode(words: list[str], tokenizer: Tokenizer) -> Floats:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(_ENCODER, "onnx/model.onnx"), options)
    tokenizer.no_padding()
    pieces = [tokenizer.encode(word).ids for word in words]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(words), session.get_outputs()[0].shape[-1]), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // _BATCH + 1):
            ids = np.array([pieces[row] for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


if __name__ == "__main__":
    distil(Path(sys.argv[1]))
