"""Focusing any method's scores on a query."""

import numpy as np

from ..analyse.analysis import Analysis
from ..jit import Doubles, Ints, kernel


def relevance(analysis: Analysis, query: str) -> Doubles:
    """Return the weight of the query's terms in each unit. A term counts for less the more units hold it."""
    weights = analysis.weights * analysis.terms.among(query, analysis.text.language)
    return _matches(analysis.terms.of_token, weights, analysis.text.units.first, analysis.text.units.stop)


@kernel
def _matches(term: Ints, weights: Doubles, first: Ints, stop: Ints) -> Doubles:
    uses, last_seen, matches = np.zeros(len(weights)), np.full(len(weights), -1), np.zeros(len(first))
    for one in term:
        uses[one] += 1
    for unit in range(len(first)):
        for one in term[first[unit] : stop[unit]]:
            if last_seen[one] != unit:
                last_seen[one] = unit
                matches[unit] += weights[one] / np.sqrt(np.sqrt(uses[one]))
    return matches
