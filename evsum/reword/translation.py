"""Translating sentences, and telling which ones will translate well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import SettingsError
from ..jit import Doubles
from ..segment import characters as ch
from ..segment import units as un
from ..segment.text import Text
from .generator import Generator, generator

#: Each of these costs a unit a share of its score: a word past this many, a clause mark past two, guessed bounds.
_EASY_WORDS, _WORD_COST, _MARK_COST, _INFERRED_COST = 28, 0.015, 0.05, 0.2
_CLAUSE_MARKS = ch.COMMA | ch.COLON | ch.DASH | ch.OPEN_BRACKET | ch.OPEN_QUOTE
#: A translation has at most this many times the tokens of its source. More is a model that loops.
_GROWTH = 3.0


@dataclass(frozen=True)
class Translator:
    """A model for one pair of languages."""

    model: Generator
    prompt: str

    @classmethod
    def load(cls, name: str, source: str, target: str) -> "Translator":
        """Load the model `name`, in which `{source}` and `{target}` stand for the languages.

        Raises:
            SettingsError: There is no such model, or it is not known to translate this pair.
        """
        model = generator(name.replace("{source}", source).replace("{target}", target))
        prompt = model.prompt(f"translation_{source}_to_{target}")
        if prompt is None and model.family == "marian" and f"{source}-{target}" in model.name:
            prompt = ""  # such a model has one pair, which only its name tells
        if prompt is None:
            raise SettingsError("invalid_model", f"the model {model.name} does not translate {source} to {target}")
        return cls(model, prompt)

    def translate(self, sentences: Sequence[str]) -> list[str | None]:
        """Translate each sentence on its own. None stands for one that is too long, or on which the model fails."""
        return self.model.generate([self.prompt + sentence for sentence in sentences], _GROWTH)


def ease(text: Text) -> Doubles:
    """Return a factor from 0 to 1 for each unit: long and nested sentences translate worst."""
    units = text.units
    marks = np.concatenate(([0], np.cumsum(text.tokens.flags & _CLAUSE_MARKS > 0)))
    cost = _WORD_COST * (units.stop - units.first - _EASY_WORDS).clip(min=0)
    cost += _MARK_COST * (marks[units.stop] - marks[units.first] - 2).clip(min=0)
    factors: Doubles = 1 / (1 + cost + _INFERRED_COST * (units.form & un.INFERRED > 0))
    return factors
