"""What an event tagger finds."""

from typing import NamedTuple, get_args

from ..jit import Floats, Ints
from ..summary import Status

STATUSES: tuple[Status, ...] = get_args(Status)
ASSERTED, NEGATED, POSSIBLE, HISTORICAL = range(len(STATUSES))


class Mentions(NamedTuple):
    """Mentions of events in text order, at most one of a type in a unit.

    Attributes:
        names: The tagger's event types.
        unit: Each mention's unit.
        token: Its trigger.
        type: Its index in `names`.
        confidence: From 0 to 1.
        status: Its index in `STATUSES`.
    """

    names: tuple[str, ...]
    unit: Ints
    token: Ints
    type: Ints
    confidence: Floats
    status: Ints
