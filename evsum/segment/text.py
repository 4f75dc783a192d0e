"""From a document to its units."""

from dataclasses import dataclass

import numpy as np

from ..document import Document
from ..jit import Ints
from ..language import ENGLISH, language_of
from ..lexicon import lexicon
from .furniture import without_furniture
from .sentences import MARKED, cut_sentences
from .speech import cut_speech
from .tokens import Tokens, tokenize
from .units import Units, units_from


@dataclass(frozen=True)
class Text:
    """A segmented document. Tokens that cleaning removed lie outside every unit.

    Attributes:
        classes: Each token's word classes, as `lexicon` defines them.
    """

    document: Document
    language: str
    tokens: Tokens
    classes: Ints
    units: Units

    def unit_text(self, unit: int) -> str:
        """Return a unit in the source's own characters."""
        return self.document.text[self.units.char_start[unit] : self.units.char_end[unit]]


def segment(document: Document, language: str | None = None, *, spoken: bool = False) -> Text:
    """Cut `document` into sentences, or into sentence-like units where it has no punctuation.

    Raises:
        InputError: The document is over the limit of words.
    """
    tokens = tokenize(document.text)
    language = language_of(tokens, language)
    classes = lexicon(language).classify(tokens)
    cuts = cut_sentences(tokens, classes)
    cut_speech(cuts, tokens, classes, document.timeline, spoken)
    units = units_from(cuts, tokens)
    if not spoken:
        units = without_furniture(document.text, tokens, classes, units)
    return Text(document, language, tokens, classes, units)


def presegmented(sentences: list[str], language: str = ENGLISH) -> Text:
    """Make one text of sentences that are already cut, as labelled corpora are. Each must hold a word."""
    document = Document("\n\n".join(sentences))
    tokens = tokenize(document.text)
    cuts = np.zeros(len(tokens.start), np.int32)
    cuts[tokens.start.searchsorted(np.cumsum([0, *(len(sentence) + 2 for sentence in sentences)])[:-1])] = MARKED
    return Text(document, language, tokens, lexicon(language).classify(tokens), units_from(cuts, tokens))
