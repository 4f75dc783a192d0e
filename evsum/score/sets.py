"""Choosing units as a set: the best expected F1 against a person's summary, with nothing said twice."""

from typing import NamedTuple

import numpy as np

from ..analyse.analysis import Analysis
from ..jit import Doubles, Ints, kernel
from .flaws import UNFIT
from .overlap import same, shared
from .scores import Choice

#: The length of the summary that F1 is expected against, in words for each unit asked for. Set on development data.
REFERENCE_WORDS = 13.0
#: What a term that two units share costs them, as a multiple of its worth. Fitted on training data.
_SHARED_COST = 1.5
#: How many of the next best units may take a chosen one's place.
_RESERVES = 9
#: What matching a query is worth: more than a usual sentence.
QUERY_WORTH = 15


class Worth(NamedTuple):
    """What units and terms are worth, counted in words shared with a person's summary.

    Attributes:
        units: Each unit's worth on its own.
        terms: What each term is worth on its first use, beyond a second use.
        dangling: What each unit loses when the unit before it is left out.
        reference_words: Like `REFERENCE_WORDS`, for the ranker in use.
    """

    units: Doubles
    terms: Doubles
    dangling: Doubles
    reference_words: float


def best_set(analysis: Analysis, worth: Worth, choice: Choice) -> Ints:
    """Improve on `choice` by swapping units."""
    units = analysis.text.units
    own = worth.units if choice.fitness is None else worth.units * choice.fitness
    return _search(
        choice.order, choice.chosen, choice.words, choice.budget, units.first, units.stop, analysis.terms.of_token,
        analysis.weights, own if choice.matches is None else own + QUERY_WORTH * choice.matches, *worth[1:],
    )  # fmt: skip


@kernel
def _search(
    order: Ints,
    chosen: Ints,
    words: Ints,
    budget: int,
    first: Ints,
    stop: Ints,
    term: Ints,
    weights: Doubles,
    unit_worth: Doubles,
    term_worth: Doubles,
    dangling: Doubles,
    reference_words: float,
) -> Ints:
    count = len(chosen)
    places, inside = _pool(order, chosen, words, budget)
    pool = np.empty(len(places), np.int32)
    for at in range(len(pool)):
        pool[at] = order[places[at]]
    clash = _clashes(pool, first, stop, term, weights, term_worth, dangling, count)
    # What each unit adds to the set as it stands, or what it would add.
    adds, total, length = np.empty(len(pool)), 0.0, reference_words * count
    for at in range(len(pool)):
        adds[at] = unit_worth[pool[at]] - dangling[pool[at]]
    for at in range(len(pool)):
        if inside[at]:
            total, length, budget = (
                total + adds[at],
                length + stop[pool[at]] - first[pool[at]],
                budget - words[pool[at]],
            )
            for other in range(len(pool)):
                adds[other] -= clash[at, other]
    for _ in range(3 * count):
        best, leaving, joining = total / length + 1e-9, -1, -1
        for out in range(len(pool)):
            for new in range(len(pool) if inside[out] else 0):
                if not inside[new] and words[pool[new]] - words[pool[out]] <= budget:
                    longer = stop[pool[new]] - first[pool[new]] - stop[pool[out]] + first[pool[out]]
                    value = (total - adds[out] + adds[new] + clash[out, new]) / (length + longer)
                    if value > best:
                        best, leaving, joining = value, out, new
        if leaving < 0:
            break
        length += stop[pool[joining]] - first[pool[joining]] - stop[pool[leaving]] + first[pool[leaving]]
        total, budget = best * length, budget + words[pool[leaving]] - words[pool[joining]]
        inside[leaving], inside[joining] = False, True
        for other in range(len(pool)):
            adds[other] += clash[leaving, other] - clash[joining, other]
    result, taken = np.empty(count, np.int32), 0
    for at in range(len(pool)):
        if inside[at]:
            result[taken], taken = places[at], taken + 1
    return result


@kernel
def _pool(order: Ints, chosen: Ints, words: Ints, budget: int) -> tuple[Ints, Ints]:
    """The places of the chosen units and of the reserves, in order, and which of them are chosen."""
    places, inside = np.empty(len(chosen) + _RESERVES, np.int32), np.zeros(len(chosen) + _RESERVES, np.int32)
    size, taken = 0, 0
    for place in range(len(order)):
        if taken < len(chosen) and chosen[taken] == place:
            places[size], inside[size] = place, 1
            size, taken = size + 1, taken + 1
        elif size - taken < _RESERVES and words[order[place]] <= budget:
            places[size] = place
            size += 1
    return places[:size], inside[:size]


@kernel
def _clashes(
    pool: Ints,
    first: Ints,
    stop: Ints,
    term: Ints,
    weights: Doubles,
    term_worth: Doubles,
    dangling: Doubles,
    count: int,
) -> Doubles:
    """What each pair of units loses by being together. It is negative where one is the other's antecedent."""
    mass, clash = shared(pool, first, stop, term, weights), shared(pool, first, stop, term, term_worth)
    # A term that many units share is lost once a unit, not once a pair.
    cost = _SHARED_COST * min(1.0, 2 / max(count - 1, 1))
    for at in range(len(pool)):
        clash[at, at] = 0
        for other in range(at):
            loss = cost * clash[at, other] + (UNFIT if same(mass[at, other], mass[at, at], mass[other, other]) else 0)
            if abs(pool[at] - pool[other]) == 1:
                loss -= dangling[max(pool[at], pool[other])]
            clash[at, other] = clash[other, at] = loss
    return clash
