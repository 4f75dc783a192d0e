"""What a method gives to selection."""

from typing import NamedTuple

from ..jit import Bools, Doubles, Floats


class Worth(NamedTuple):
    """What selection needs to choose units as a set. Worth is counted in words shared with a person's summary.

    Attributes:
        units: Each unit's worth on its own.
        terms: What each term is worth on its first use, beyond a second use.
        dangling: What each unit loses when the unit before it is left out.
    """

    units: Doubles
    terms: Floats
    dangling: Doubles


class Scores(NamedTuple):
    """A method's verdict on each unit.

    Attributes:
        values: Not negative, and higher for better units.
        kept: Whether the unit is in the running.
        worth: Given by a method whose units are chosen as a set rather than one by one.
    """

    values: Doubles
    kept: Bools
    worth: Worth | None = None
