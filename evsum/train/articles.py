"""Articles with reference summaries, which the vocabulary, the key phrases and the ranker all learn from."""

from dataclasses import dataclass

from ..analyse.terms import Terms, terms_of
from ..corpora import Article, read_rows
from ..document import Document
from ..errors import InputError
from ..segment.text import Text, segment
from . import Job

TRAINING_FILES = "summaries/cnndm.train.*"
_FEWEST_ARTICLES = 20


@dataclass(frozen=True)
class Example:
    """A segmented article and its first reference summary."""

    text: Text
    terms: Terms
    reference: Text
    reference_terms: Terms

    @classmethod
    def of(cls, article: Article) -> "Example":
        """Segment and stem `article`."""
        text = segment(Document(article.text), article.lang)
        # A reference often has a sentence a line, without full stops.
        reference = segment(Document(article.references[0].replace("\n", "\n\n")), text.language, spoken=True)
        return cls(text, terms_of(text.tokens, text.language), reference, terms_of(reference.tokens, text.language))


def read_examples(job: Job) -> list[Example]:
    """Read the training articles that have a sentence and a reference.

    Raises:
        InputError: They are too few.
    """
    articles = (article for path in job.files(TRAINING_FILES) for article in read_rows(path, Article))
    examples = [Example.of(article) for article in articles if article.references]
    examples = [example for example in examples if example.text.units.size and example.reference.units.size]
    if len(examples) < _FEWEST_ARTICLES:
        raise InputError(
            "no_data", f"training needs {_FEWEST_ARTICLES} articles with references, and {job.data} has {len(examples)}"
        )
    return examples
