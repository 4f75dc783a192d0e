"""The methods of Marujo et al. 2016, sections 4 and 5."""

import numpy as np

from ..analyse.analysis import Analysis
from ..analyse.fingerprints import no_event_lead
from ..jit import Bools, Doubles, Floats
from ..options import Options
from .scores import Scores
from .support_sets import centrality

_NO_EVENTS = np.zeros((0, 0), np.float32)


def event_filter(analysis: Analysis, options: Options, fit: Floats | None) -> Bools:
    """Keep the units that the no-event class does not clearly win, and never fewer than the summary needs."""
    if fit is None or not analysis.weights.any():
        return analysis.original
    lead = no_event_lead(fit)
    kept = analysis.original & (lead <= (options.filter_margin or analysis.models.fingerprints.margin))
    if (lacking := options.sentences - int(np.count_nonzero(kept))) > 0:
        dropped = np.flatnonzero(analysis.original & ~kept)
        kept[dropped[np.argsort(lead[dropped], kind="stable")[:lacking]]] = True
    return kept


def support(analysis: Analysis, options: Options, kept: Bools, *, phrases: bool, events: bool) -> Doubles:
    """Score the `kept` units by support sets, with key phrases as further passages and events as further terms."""
    first, stop = analysis.text.units.first[kept], analysis.text.units.stop[kept]
    units = len(first)
    if phrases:
        first, stop = np.concatenate((first, analysis.phrases.first)), np.concatenate((stop, analysis.phrases.stop))
    fit = analysis.event_fit(first, stop) if events else None
    rows = _NO_EVENTS if fit is None else np.ascontiguousarray(fit[:, :-1])
    values = np.zeros(len(kept))
    frac133 = options.distance == "frac133"
    values[kept] = centrality(analysis.terms.of_token, analysis.weights, first, stop, rows, units, frac133)
    return values


def paper_method(
    analysis: Analysis, options: Options, *, phrases: bool = True, filtered: bool = False, enhanced: bool = False
) -> Scores:
    """Score by KP-Centrality, or by one of its variants."""
    units = analysis.text.units
    kept = event_filter(analysis, options, analysis.event_fit(units.first, units.stop) if filtered else None)
    return Scores(support(analysis, options, kept, phrases=phrases, events=enhanced), kept)
