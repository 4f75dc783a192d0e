"""Choosing units as a set: the best expected F1 against a person's summary, with nothing said twice."""

import numpy as np

from ..analyse.analysis import Analysis
from ..jit import Doubles, Floats, Ints, kernel
from .flaws import UNFIT
from .scores import Worth

#: The length of the summary that F1 is expected against, in words for each unit asked for. Set on development data.
_REFERENCE_WORDS = 12.0
#: What a term that two units share costs them, as a multiple of its worth. Fitted on training data.
_SHARED_COST = 1.5
#: Two units say the same when they share this much of the lighter one's term weight.
_REPEAT = 0.6
#: How many of the next best units may take a chosen one's place.
_RESERVES = 9


def best_set(analysis: Analysis, worth: Worth, order: Ints, chosen: Ints, words: Ints, budget: int) -> Ints:
    """Improve on the `chosen` places in `order` by swapping units, within the `budget` of `words`."""
    units = analysis.text.units
    return _search(
        order, chosen, words, budget, units.first, units.stop, analysis.terms.of_token, analysis.weights, *worth
    )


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
    term_worth: Floats,
    dangling: Doubles,
) -> Ints:
    count = len(chosen)
    places, inside = _pool(order, chosen, words, budget)
    pool = np.empty(len(places), np.int32)
    for at in range(len(pool)):
        pool[at] = order[places[at]]
    clash = _clashes(pool, first, stop, term, weights, term_worth, dangling, count)
    # What each unit adds to the set as it stands, or what it would add.
    adds, total, length = np.empty(len(pool)), 0.0, _REFERENCE_WORDS * count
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
    pool: Ints, first: Ints, stop: Ints, term: Ints, weights: Doubles, term_worth: Floats, dangling: Doubles, count: int
) -> Doubles:
    """What each pair of units loses by being together. It is negative where one is the other's antecedent."""
    clash, mass = np.zeros((len(pool), len(pool))), np.zeros(len(pool))
    holder, counted = np.full(len(weights), -1, np.int32), np.full(len(weights), -1, np.int64)
    # A term that many units share is lost once a unit, not once a pair.
    cost = _SHARED_COST * min(1.0, 2 / max(count - 1, 1))
    for at in range(len(pool)):
        for token in range(first[pool[at]], stop[pool[at]]):
            mass[at] += weights[term[token]] * (holder[term[token]] != at)
            holder[term[token]] = at
        for other in range(at):
            shared_worth, shared_mass, pair = 0.0, 0.0, at * len(pool) + other
            for token in range(first[pool[other]], stop[pool[other]]):
                one = term[token]
                if holder[one] == at and counted[one] != pair:
                    counted[one] = pair
                    shared_worth, shared_mass = shared_worth + term_worth[one], shared_mass + weights[one]
            loss = cost * shared_worth + (UNFIT if shared_mass > _REPEAT * min(mass[at], mass[other]) else 0)
            if abs(pool[at] - pool[other]) == 1:
                loss -= dangling[max(pool[at], pool[other])]
            clash[at, other] = clash[other, at] = loss
    return clash
