"""What an evaluation finds. `--json` writes a `Report` as it is."""

from typing import Any, Literal

from pydantic import BaseModel

#: A row of a table, by column. None stands for a figure that is not defined.
Figures = dict[str, int | float | None]


class Estimate(BaseModel):
    """A figure in percent, with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Result(BaseModel):
    """One system by one measure.

    Attributes:
        score: F1, where the measure has a precision and a recall.
        margin: The score less that of the first system, on the same rows.
        p_value: Of that margin, by the t-test on ranks.
    """

    measure: str
    system: str
    precision: float | None = None
    recall: float | None = None
    score: Estimate
    margin: Estimate | None = None
    p_value: float | None = None


class Table(BaseModel):
    """Further figures, by row."""

    title: str
    rows: dict[str, Figures]


class Findings(BaseModel):
    """All that was measured on some rows."""

    results: list[Result]
    tables: dict[str, Table] = {}


class Section(Findings):
    """The findings on the whole corpus, where `group` is None, or on the rows with one value of a field."""

    group: str | None
    rows: int


class Report(BaseModel):
    """The findings on a corpus, and the settings that repeat them."""

    format_version: Literal[1] = 1
    corpus: str
    task: str
    settings: dict[str, Any]
    sections: list[Section]
