"""What a method gives to selection."""

from typing import NamedTuple

from ..jit import Bools, Doubles


class Scores(NamedTuple):
    """A method's verdict on each unit.

    Attributes:
        values: Not negative, and higher for better units.
        kept: Whether the unit is in the running.
    """

    values: Doubles
    kept: Bools
