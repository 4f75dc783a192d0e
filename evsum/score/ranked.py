"""The default method: the event filter and KP-Centrality, then a learned estimate of each unit's worth."""

from functools import partial

import numpy as np

from ..analyse.analysis import Analysis
from ..analyse.ranker import SHARE_SCALE
from ..jit import Doubles, Floats, Ints, kernel
from ..network import sigmoid
from ..options import Options
from . import features as ft
from .flaws import flaws
from .paper import paper_method
from .scores import Scores
from .sets import Worth, best_set
from .spoken import spoken_factors
from .together.coverage import ranked_together

#: How many words a word pair shared with a summary is worth. Set on development data, for ROUGE-1 and ROUGE-2 both.
_PAIR_WORTH = 1.5
#: What a word of the title adds to a term's log odds.
_TITLE_ODDS = 1.0
#: A unit's score is its worth over its length plus this: its part of the denominator of a summary's F1.
_LENGTH_ALLOWANCE = 12


def ranked(analysis: Analysis, options: Options) -> Scores:
    """Score units by the overlap that they can be expected to have with a person's summary."""
    if analysis.text.sources is not None and len(analysis.text.sources.documents) > 1:
        return ranked_together(analysis, options)
    central = paper_method(analysis, options, filtered=True)
    if not len(central.kept):
        return central
    ranker, marks, units = analysis.models.ranker(analysis.text.language), ft.token_marks(analysis), analysis.text.units
    log_odds = ranker.terms.outputs(ft.term_features(analysis, central.values, marks))
    if analysis.in_title is not None:
        log_odds[0, analysis.in_title] += _TITLE_ODDS
    chances = sigmoid(log_odds)
    features = ft.unit_features(analysis, central.values, marks, chances)
    if len(ranker.wording):
        features[ft.WORDING] = _weigh(ranker.wording, *ft.wording(analysis))
    costs, dangling = flaws(analysis)
    shares = ranker.units.outputs(features)
    if analysis.text.speech:
        shares *= spoken_factors(analysis)
    worth, values = _worth(shares, units.first, units.stop, costs, dangling)
    once = np.subtract(chances[0], chances[1], dtype=np.float64)
    return Scores(
        values, central.kept, partial(best_set, analysis, Worth(worth, once, dangling, ranker.reference_words))
    )


@kernel
def _weigh(model: Floats, slots: Ints, starts: Ints, weights: Floats) -> Floats:
    totals = np.zeros(len(weights), np.float32)
    for unit in range(len(weights)):
        total = np.float32(0)
        for at in range(starts[unit], starts[unit + 1]):
            total += model[slots[at]]
        totals[unit] = total * weights[unit]
    return totals


@kernel
def _worth(shares: Floats, first: Ints, stop: Ints, costs: Doubles, dangling: Doubles) -> tuple[Doubles, Doubles]:
    worth, values = np.empty(len(first)), np.empty(len(first))
    for unit in range(len(first)):
        length = stop[unit] - first[unit]
        overlap = max(shares[0, unit] + _PAIR_WORTH * shares[1, unit], 0.0) / SHARE_SCALE * length
        worth[unit] = overlap - costs[unit]
        # Flaws never take a score to zero, so that flawed units keep their order.
        values[unit] = max(worth[unit] - dangling[unit] / 2, overlap / 100) / (length + _LENGTH_ALLOWANCE)
    return worth, values
