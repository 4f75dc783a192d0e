"""What the ranker knows about each term and each unit."""

import numpy as np

from .. import lexicon as lx
from ..analyse import vocabulary as vc
from ..analyse.analysis import Analysis
from ..analyse.mentions import ASSERTED
from ..analyse.phrase_candidates import NAME, NOUN
from ..analyse.ranker import TERM_FEATURES, UNIT_FEATURES, WORDING_SLOTS
from ..hashing import SEED, intern, mix
from ..jit import Doubles, Floats, Hashes, Ints, kernel
from ..segment import characters as ch
from ..segment import units as un

WORDING = UNIT_FEATURES - 1
#: The rows that KP-Centrality and the event tagger fill, of terms and of units, for measuring what each adds.
SOURCES = {"kp-centrality": ([5, 17, 18], [16, 29]), "events": ([6], [17])}

_NONE = np.zeros(0, np.int32)


def token_marks(analysis: Analysis) -> Floats:
    """Return two rows: each token's key phrase score, and its confidence as the trigger of an asserted event."""
    found, phrases = analysis.mentions, analysis.phrases
    triggers = (_NONE, _NONE, phrases.score) if found is None else (found.token, found.status, found.confidence)
    return _marks(len(analysis.roles), *phrases, *triggers)


def term_features(analysis: Analysis, centrality: Doubles, marks: Floats) -> Floats:
    """Return a row for each feature and a column for each term."""
    text, terms = analysis.text, analysis.terms
    return _term_features(
        text.units, text.tokens.flags, text.classes, analysis.roles, terms.of_token, terms.first,
        text.tokens.word, analysis.traits, centrality, marks,
    )  # fmt: skip


def unit_features(analysis: Analysis, centrality: Doubles, marks: Floats, chances: Floats) -> Floats:
    """Return a row for each feature and a column for each unit, given each term's `chances` of being in a summary.

    The last row, `WORDING`, is left for the caller to fill.
    """
    text = analysis.text
    return _unit_features(
        text.units, text.tokens.flags, text.classes, analysis.roles, analysis.terms.of_token,
        text.tokens.word, analysis.traits, centrality, marks, chances,
    )  # fmt: skip


def wording(analysis: Analysis) -> tuple[Ints, Ints, Floats]:
    """Return each unit's words, word pairs, first word and last word as slots, for a linear model.

    Returns:
        The slots, where each unit's start among them (and where the last ends), and each unit's weight for a slot.
    """
    units, tokens = analysis.text.units, analysis.text.tokens
    return _wording(units.first, units.stop, tokens.word, tokens.hashes)


@kernel
def _wording(first: Ints, stop: Ints, word: Ints, hashes: Hashes) -> tuple[Ints, Ints, Floats]:
    slots, starts = np.empty(2 * len(word) + len(first), np.int32), np.zeros(len(first) + 1, np.int32)
    weights, count = np.empty(len(first), np.float32), 0
    for unit in range(len(first)):
        before = SEED
        for token in range(first[unit], stop[unit]):
            own = hashes[word[token]]
            slots[count], slots[count + 1] = own & (WORDING_SLOTS - 1), mix(3 * before, own) & (WORDING_SLOTS - 1)
            before, count = own, count + 2
        slots[count] = mix(3 * before, SEED) & (WORDING_SLOTS - 1)
        count += 1
        starts[unit + 1], weights[unit] = count, 1 / np.sqrt(stop[unit] - first[unit] + 8)
    return slots[:count], starts, weights


@kernel
def _marks(size: int, first: Ints, stop: Ints, score: Floats, token: Ints, status: Ints, confidence: Floats) -> Floats:
    marks = np.zeros((2, size), np.float32)
    for phrase in range(len(first)):
        marks[0, first[phrase] : stop[phrase]] = score[phrase]
    for mention in range(len(token)):
        marks[1, token[mention]] = confidence[mention] * (1 if status[mention] == ASSERTED else 0.5)
    return marks


@kernel
def _term_features(
    units: un.Units,
    flags: Ints,
    classes: Ints,
    roles: Ints,
    term: Ints,
    term_first: Ints,
    word: Ints,
    traits: Floats,
    centrality: Doubles,
    marks: Floats,
) -> Floats:
    rows = np.zeros((len(term_first), TERM_FEATURES), np.float32)
    uses = np.zeros(len(term_first), np.float32)
    last_unit, last_neighbour = np.full(len(uses), -1, np.int32), np.full((len(uses), 2), -1, np.int32)
    size, count, top = np.float32(len(term)), len(units.first), 1e-9
    for unit in range(count):
        top = max(top, centrality[unit])
        for token in range(units.first[unit], units.stop[unit]):
            uses[term[token]] += 1
    for unit in range(count):
        first, stop = units.first[unit], units.stop[unit]
        central, early = centrality[unit] / top, 3 / np.float32(3 + unit)
        topical, quoted = np.float32(0), units.form[unit] & un.CUT_QUOTE > 0
        for token in range(first, stop):
            topical += min(uses[term[token]] - 1, 6) / (stop - first) if not classes[token] & lx.STOP else 0
        for token in range(first, stop):
            one, row = term[token], rows[term[token]]
            quoted = flags[token] & ch.OPEN_QUOTE > 0 or (
                quoted and not (token > first and flags[token] & ch.CLOSE_QUOTE)
            )
            row[0] += roles[token] == NAME
            row[1] += roles[token] == NOUN
            row[2] += quoted
            row[3] += topical
            for side in range(2):
                neighbour = token + 2 * side - 1
                if first <= neighbour < stop:
                    row[4] += last_neighbour[one, side] == term[neighbour]
                    last_neighbour[one, side] = term[neighbour]
            row[5] = max(row[5], marks[0, token])
            row[6] = max(row[6], marks[1, token])
            if last_unit[one] < 0:
                row[7], row[8], row[9], row[10] = early, token / size, (token - first) / (stop - first), stop - first
                row[11] = classes[token] & lx.STOP > 0
                row[12] = flags[token] & ch.DIGIT > 0
                trait = traits[word[token]]
                row[13], row[14], row[15] = trait[vc.IDF], trait[vc.SUMMARY_ODDS], trait[vc.CAPITALISED]
            if last_unit[one] != unit:
                last_unit[one] = unit
                row[16] += early
                row[17] += central
                row[18] = max(row[18], central)
            row[19] = token / size - row[8]
    features = np.empty((TERM_FEATURES, len(uses)), np.float32)
    for one in range(len(uses)):
        row, used = rows[one], max(uses[one], np.float32(1))
        for share in range(5):
            row[share] /= used
        row[10], row[16], row[17] = min(row[10], 60), np.sqrt(min(row[16], 25)), np.sqrt(min(row[17], 50))
        row[20], row[21], row[22] = np.sqrt(min(used, 100)), 1 / used, np.sqrt(used / size)
        row[23] = 500 / (500 + size)
        for feature in range(TERM_FEATURES):
            features[feature, one] = row[feature]
    return features


@kernel
def _unit_features(
    units: un.Units,
    flags: Ints,
    classes: Ints,
    roles: Ints,
    term: Ints,
    word: Ints,
    traits: Floats,
    centrality: Doubles,
    marks: Floats,
    chances: Floats,
) -> Floats:
    count, top = len(units.first), 1e-9
    features = np.zeros((UNIT_FEATURES, count), np.float32)
    first_unit, last_unit = np.full(chances.shape[1], -1, np.int32), np.full(chances.shape[1], -1, np.int32)
    row, pair_uses, uses = np.empty(UNIT_FEATURES, np.float32), _pair_uses(term), np.zeros(len(first_unit), np.int32)
    for one in term:
        uses[one] += 1
    for unit in range(count):
        top = max(top, centrality[unit])
    for unit in range(count):
        first, stop = units.first[unit], units.stop[unit]
        row[:] = 0
        quoted = units.form[unit] & un.CUT_QUOTE > 0
        for token in range(first, stop):
            one, flag, kinds = term[token], flags[token], classes[token]
            quoted = flag & ch.OPEN_QUOTE > 0 or (quoted and not (token > first and flag & ch.CLOSE_QUOTE))
            chance = chances[0 if last_unit[one] != unit else 1, one]
            content = not kinds & lx.STOP
            row[0] += chance
            row[1] += chance * content
            row[2] += chance * chances[0, term[token - 1]] if token > first else 0
            row[3] += chance * content * (first_unit[one] < 0)
            row[4] += chance * content * (first_unit[one] == 0 and unit > 0)
            row[5] += content
            row[6] += content and first_unit[one] < 0
            row[7] += content and last_unit[one] == unit - 1 and unit > 0
            row[8] += traits[word[token], vc.SUMMARY_ODDS] * content
            row[9] += traits[word[token], vc.IDF]
            row[10] += roles[token] == NAME
            row[11] += roles[token] == NOUN
            row[12] += flag & ch.DIGIT > 0
            row[13] += quoted
            row[14] += kinds & lx.PRONOUN > 0
            row[15] += token > first and flag & (ch.COMMA | ch.DASH) > 0
            row[16] += marks[0, token]
            row[17] = max(row[17], marks[1, token])
            row[18] = max(row[18], kinds & lx.SPEECH_VERB > 0)
            row[19] = max(row[19], kinds & lx.DATE > 0)
            row[20] = max(row[20], token > first and flag & ch.COLON > 0)
            row[21] = max(row[21], token > first and flag & ch.OPEN_BRACKET > 0)
            row[22] = max(row[22], chance * content)
            row[44] += content * (first_unit[one] < 0) * min(uses[one] - 1, 4)
            if token > first and pair_uses[token] > 1:
                contents = content + (not classes[token - 1] & lx.STOP)
                row[45] += contents == 2
                row[46] += contents > 0
                row[47] += chance * chances[0, term[token - 1]] * (contents > 0)
            first_unit[one], last_unit[one] = unit if first_unit[one] < 0 else first_unit[one], unit
        for share in range(17):
            row[share] /= stop - first
        row[23], row[24] = np.sqrt(min(stop - first, 80)), 1 / (stop - first)
        row[25], row[26], row[27], row[28] = unit == 0, 3 / (3 + unit), first / len(term), 200 / (200 + first)
        row[29], row[30] = centrality[unit] / top, 500 / (500 + len(term))
        row[31], row[32] = classes[first] & lx.PRONOUN > 0, classes[first] & lx.CONNECTIVE > 0
        row[33], row[34] = roles[first] == NAME, classes[first] & lx.DETERMINER > 0
        row[35], row[36] = flags[stop] & ch.QUESTION > 0, units.form[unit] & un.CUT_QUOTE > 0
        for share in range(44, 48):
            row[share] /= stop - first
        row[48] = units.form[unit] & un.TERMINATED > 0 or units.form[unit] & un.INFERRED > 0
        for feature in range(WORDING):
            features[feature, unit] = row[feature]
    mean_chance, mean_quoted = features[1].mean(), features[13].mean()
    for unit in range(count):
        before, after = max(unit - 1, 0), min(unit + 1, count - 1)
        features[37, unit], features[38, unit] = features[1, before], features[1, after]
        features[39, unit], features[40, unit] = features[13, after], features[7, after]
        features[41, unit], features[42, unit], features[43, unit] = mean_chance, mean_quoted, features[1, 0]
    return features


@kernel
def _pair_uses(term: Ints) -> Ints:
    """For each token, how often the text has its term after the term before it."""
    pairs = np.zeros(len(term), np.int64)
    for token in range(1, len(term)):
        pairs[token] = mix(mix(SEED, term[token - 1]), term[token])
    pair, first = intern(pairs)
    uses = np.zeros(len(first), np.int32)
    for one in pair:
        uses[one] += 1
    for token in range(len(term)):
        pair[token] = uses[pair[token]]
    return pair
