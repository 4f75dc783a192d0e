"""Compiles numba's kernels while the image is built, by summarizing each shape of input under each choice of option.

The arguments name CPU targets. The choices are read from `Options` and the list of languages, so a new method, kind
or language needs no change here.
"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from cpu_targets import KERNELS, numba_settings, runnable_targets


def choices() -> Iterator[dict[str, Any]]:
    """Yield the default options, and then each other value that an option lists."""
    from evsum.lexicon import WORDLISTS
    from evsum.options import Options

    yield from ({}, {"query": "police"}, {"max_words": 30})
    for name, field in Options.model_json_schema()["properties"].items():
        for form in field.get("anyOf", [field]):
            for value in (True, False) if form.get("type") == "boolean" else form.get("enum", ()):
                yield {name: value}
    for line in (WORDLISTS / "languages.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            yield {"language": line.split()[0]}


def inputs() -> list[Any]:
    """Return the samples, and longer input made from them: long texts take paths of their own."""
    from evsum_worker.summarizing import SAMPLES

    text = (SAMPLES / "03-trial.txt").read_text("utf-8")
    spoken = text.lower().replace(".", "").split() * 20
    words = [{"word": word, "start": n / 2, "end": n / 2 + 0.4} for n, word in enumerate(spoken)]
    samples = [sample.read_bytes() for sample in SAMPLES.iterdir()]
    documents = [{"text": text}, {"text": text.replace(",", "")}, {"words": words}]
    return [
        *samples,
        {"text": text * 20},
        {"words": words},
        {"words": words, "stream_id": "feed"},
        {"documents": documents},
    ]


def compile_for(target: str) -> None:
    """Fill one target's cache. numba reads its settings when it is imported, so this needs a new process."""
    os.environ.update(numba_settings(target, KERNELS / target))
    from evsum import Summarizer
    from evsum.errors import SettingsError
    from evsum.stories import StoryFeed

    summarizer, items = Summarizer(), inputs()
    summarizer.warm_up()
    StoryFeed().warm_up()
    for options in choices():
        for batch in (items, *([item] for item in items)):
            # A choice may need an extra that the image lacks, and one sample is broken on purpose.
            with suppress(SettingsError):
                list(summarizer.summarize_many(batch, on_error=lambda _: None, **options))


if __name__ == "__main__":
    runnable = runnable_targets()
    targets = sys.argv[1:] or runnable[:1]
    if not set(targets) <= set(runnable):
        sys.exit(f"CPU_TARGETS is {' '.join(targets)}, but this builder can only compile for {' and '.join(runnable)}")
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        list(pool.map(compile_for, targets))
