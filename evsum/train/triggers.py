"""Training the trigger tagger."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import store
from ..analyse import triggers as tg
from ..corpora import read_event_sentences
from ..errors import InputError
from ..jit import Floats, Ints, kernel
from . import Job, senses
from . import trigger_labels as lb
from .trigger_network import Examples, fit

#: The least confidence of a mention. Chosen for micro-F1 on the dev splits.
_THRESHOLD = 0.35
#: A word of this frequency counts half in a mean of word vectors (Arora et al. 2017).
_HALF_WEIGHT_FREQUENCY = 1e-3
#: Means of several vectors are short, so their vectors are stretched to learn as fast as the others.
_TOPIC_STRETCH = 4


def train(job: Job) -> dict[str, ArrayLike]:
    """Learn triggers from the job's labelled sentences.

    The shipped trigger lists and sentences are added, unless the labels use none of their types.
    """
    sentences = [sentence for path in job.files("events/*.train.*") for sentence in read_event_sentences(path)]
    labelled = {event.type for sentence in sentences for event in sentence.events}
    if not labelled:
        raise InputError("no_data", f"no sentence in {job.data} has an event")
    entries = senses.listed_entries()
    extends = any(name in labelled for types in entries.values() for name in types)
    entries = entries if extends else {}
    senses.mine(entries, sentences)
    if missing := labelled - {name for types in entries.values() for name in types}:
        raise InputError("no_data", f"no trigger found for {min(missing)}: give its labels a `trigger` from the text")

    rng = np.random.default_rng(job.seed)
    words, near, topic = word_vectors(senses.vocabulary_of(entries), rng)
    finder = lb.Finder(words, senses.compile_entries(entries, words))
    passages = list(lb.from_corpora(finder, sentences))
    if extends:
        passages += [*lb.from_written(finder), *lb.from_news(finder, job.data, rng)]
    weights = fit(examples_of(passages, finder, near, topic), finder.inventory.senses, rng)
    return pack(words, finder, weights | {"near": near @ weights["near"], "topic": topic @ weights["topic"]})


def word_vectors(needed: Sequence[str], rng: np.random.Generator) -> tuple[list[str], Floats, Floats]:
    """Return the vocabulary, its vectors, and those vectors weighted for taking means.

    Any of `needed` that has no vector gets a random one. A last row of zeros stands for unknown words.
    """
    file = store.load("vectors", senses.DATA)
    words = file.words("words")
    extra = sorted(set(needed) - set(words))
    depth = file["vectors"].shape[1]
    near = np.vstack([file["vectors"], rng.standard_normal((len(extra), depth))])
    near = np.pad(near * (depth**0.5 / np.linalg.norm(near, axis=1, keepdims=True)), ((0, 1), (0, 0)))
    frequency = np.pad(file["counts"] / file["counts"].sum(), (0, len(extra) + 1))
    weight = _TOPIC_STRETCH * _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + frequency)
    return words + extra, near.astype(np.float32), (near * weight[:, None]).astype(np.float32)


def examples_of(passages: Iterable[lb.Labelled], finder: lb.Finder, near: Floats, topic: Floats) -> Examples:
    """Describe each candidate that has a label, as the tagger will."""
    rows = []
    habits = {("", 0): 0}
    for (text, words, found), label, weight, corpus in passages:
        if not (known := weight > 0).any():
            continue
        found, units = found[known], text.units
        seen, pairs = _describe(words, units.first, units.stop, found, near, topic, finder.kinds, finder.stems)
        kinds = finder.kinds[found[:, 2]].tolist()
        habit = np.array([habits.setdefault((corpus, kind), len(habits)) if corpus else 0 for kind in kinds], np.int32)
        rows.append((seen, pairs, found[:, 2], habit, label[known], weight[known]))
    return Examples(*map(np.concatenate, zip(*rows, strict=True)))


@kernel
def _describe(
    words: Ints, first: Ints, stop: Ints, found: Ints, near: Floats, topic: Floats, kinds: Ints, stems: Ints
) -> tuple[Floats, Ints]:
    seen = np.empty((len(found), tg.SLOTS, near.shape[1]), np.float32)
    pairs = np.empty((len(found), tg.PAIRS), np.int32)
    sums = tg.unit_sums(words, first, stop, topic)
    for row in range(len(found)):
        unit, token, sense = found[row, 0], found[row, 1], found[row, 2]
        tg.describe(seen[row], words, first, stop, unit, token, near, topic, sums)
        tg.list_pairs(pairs[row], words, first[unit], stop[unit], token, kinds[sense], stems[sense])
    return seen, pairs


def pack(words: list[str], finder: lb.Finder, weights: dict[str, Floats]) -> dict[str, ArrayLike]:
    """Return the arrays of the model file, with the weights in 8 bits."""
    arrays: dict[str, ArrayLike] = {
        "types": store.pack_words(finder.names),
        "words": store.pack_words(words),
        "sense_type": finder.kinds,
        "sense_stem": finder.stems,
        "threshold": _THRESHOLD,
    }
    arrays |= {f"phrase_{field}": values for field, values in finder.inventory.phrases._asdict().items()}
    for name in tg.WEIGHTS:
        scale = np.abs(weights[name]).max() / np.float32(127)
        arrays |= {name: np.round(weights[name] / scale).astype(np.int8), f"{name}_scale": scale}
    return arrays
