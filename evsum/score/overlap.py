"""How much two units have in common, and when they say the same."""

import numpy as np

from ..analyse.analysis import Analysis
from ..jit import Bools, Doubles, Ints, kernel

#: Two units say the same when they share this much of the lighter one's term weight.
_REPEAT = 0.6


def overlap(analysis: Analysis, pool: Ints, weights: Doubles | None = None) -> Doubles:
    """Return the weight of the terms that each two units of `pool` share, with each one's own on the diagonal."""
    units = analysis.text.units
    return shared(
        pool, units.first, units.stop, analysis.terms.of_token, analysis.weights if weights is None else weights
    )


@kernel
def shared(pool: Ints, first: Ints, stop: Ints, term: Ints, weights: Doubles) -> Doubles:
    """`overlap` for kernels."""
    room = 0
    for unit in pool:
        room += stop[unit] - first[unit]
    # The units that hold a term form a chain from `latest` through `earlier`.
    latest, earlier, holder = np.full(len(weights), -1, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    result, count = np.zeros((len(pool), len(pool))), 0
    for at in range(len(pool)):
        for token in range(first[pool[at]], stop[pool[at]]):
            one = term[token]
            if latest[one] < 0 or holder[latest[one]] != at:
                holder[count], earlier[count], latest[one] = at, latest[one], count
                entry, count = count, count + 1
                while entry >= 0:
                    result[holder[entry], at] = result[at, holder[entry]] = result[at, holder[entry]] + weights[one]
                    entry = earlier[entry]
    return result


@kernel
def same(common: float, own: float, other: float) -> bool:
    """Whether two units of weights `own` and `other`, with `common` between them, say the same."""
    return common > _REPEAT * min(own, other)


@kernel
def repeats(common: Doubles) -> Bools:
    """Return which pairs say the same, given their `overlap`. A unit always repeats itself."""
    result = np.empty(common.shape, np.bool_)
    for one in range(len(common)):
        for other in range(len(common)):
            result[one, other] = one == other or same(common[one, other], common[one, one], common[other, other])
    return result


def cosines(common: Doubles) -> Doubles:
    """Turn an `overlap` into similarities from 0 to 1."""
    length = np.sqrt(common.diagonal()).clip(min=1e-9)
    similarities: Doubles = common / length / length[:, None]
    return similarities


@kernel
def first_distinct(
    order: Ints, words: Ints, budget: int, count: int, first: Ints, stop: Ints, term: Ints, weights: Doubles
) -> Ints:
    """The places in `order` of the first `count` units that fit the budget together, and of which none repeats one."""
    places, masses, taken = np.empty(count, np.int32), np.empty(count), 0
    holder, counted, visit = np.full(len(weights), -1, np.int32), np.full(len(weights), -1, np.int64), 0
    for place in range(len(order)):
        unit = order[place]
        if taken == count or words[unit] > budget:
            continue
        mass, new = 0.0, True
        for one in term[first[unit] : stop[unit]]:
            mass += weights[one] * (holder[one] != place)
            holder[one] = place
        for at in range(taken):
            common, visit = 0.0, visit + 1
            for one in term[first[order[places[at]]] : stop[order[places[at]]]]:
                common += weights[one] * (holder[one] == place and counted[one] != visit)
                counted[one] = visit
            if same(common, mass, masses[at]):
                new = False
                break
        if new:
            places[taken], masses[taken], budget, taken = place, mass, budget - words[unit], taken + 1
    return places[:taken]
