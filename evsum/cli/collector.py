"""Setting Python's cycle collector for a process that does nothing but summarize. The library leaves it alone."""

import gc

#: More objects than a batch of summaries has. Those hold no cycles, so looking through them would find nothing.
_YOUNG_OBJECTS = 50_000


def calm_collector() -> None:
    """Keep what is loaded by now out of all later collections, and make those rarer."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
