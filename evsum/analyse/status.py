"""Whether a text says that an event happened, did not, may yet, or did so long ago.

Rules look outwards from the trigger for cue words, as far as its clause seems to reach. They need no case, and use
punctuation only where there is some. Times are judged against the item's own date, never against the clock.
"""

import itertools
import tomllib
from functools import cache

import numpy as np

from ..hashing import HashIndex
from ..jit import Ints, kernel
from ..lexicon import WORDLISTS
from ..segment import characters as ch
from ..segment.text import Text
from ..segment.tokens import hash_words
from .mentions import ASSERTED, HISTORICAL, NEGATED, POSSIBLE

FILLER = 1 << 0  # does not count as distance from a cue
PERFECT = 1 << 1  # "has died" is news, whatever year the sentence names
INFINITIVE = 1 << 2
COORDINATOR = 1 << 3
DEFINITE = 1 << 4  # "the attack" takes the attack for granted, even in "did not see the attack"
BARRIER = 1 << 5  # opens another clause
REALISED = 1 << 6  # as in "forced to flee"
NOT = 1 << 7  # negates a verb
NO = 1 << 8  # negates a noun or a whole clause
CANCEL = 1 << 9  # negates even a definite event, from either side
MODAL = 1 << 10
PROSPECT = 1 << 11  # plans, threats and fears
SCHEDULED = 1 << 12  # a prospect, from either side
HAPPEN = 1 << 13  # as in "the trial will begin"
CONDITION = 1 << 14
FUTURE = 1 << 15
RECENT = 1 << 16
PAST = 1 << 17
MONTH = 1 << 18
BEFORE_YEAR = 1 << 19
COUNTED = 1 << 20  # a number before it is no year
REASON = 1 << 21  # in "charged with killing her in 1990", the year is not that of the charge
IRREGULAR_PAST = 1 << 22
_CLASSES = (
    "filler perfect infinitive coordinator definite barrier realised not no cancel modal prospect scheduled happen "
    "condition future recent past month before_year counted reason irregular_past"
)
# What a token's own characters say.
_ENDS_ED, _ENDS_ING, _ENDS_LIKE_NOUN, _NUMBER, _AFTER_PAUSE = (1 << bit for bit in range(23, 28))
_PAST_FORM = _ENDS_ED | IRREGULAR_PAST

#: How many words other than fillers may stand between a cue and its trigger.
_NEAR = 2
#: How many words from the trigger a condition, or a time, may stand.
_CONDITION_REACH, _TIME_REACH = 8, 16
#: A time within this many words of a clause's start dates the whole clause, as in "In the spring of 1968".
_OPENING_WORDS = 4
#: An item without a date takes its year from a full date within this many words of its start.
_LEAD_WORDS = 60
_NO_YEAR = 0


def statuses(text: Text, unit: Ints, token: Ints, year: int | None) -> Ints:
    """Return the status of each trigger `token` in its `unit`, for a text published in `year`."""
    tokens, (index, pairs) = text.tokens, _cues()
    arrays = tokens.codes, ch.TABLE, tokens.start, tokens.end, tokens.flags, tokens.word
    return _statuses(
        *arrays, index.find(tokens.hashes), pairs, text.units.first, text.units.stop, unit, token, year or _NO_YEAR
    )


@cache
def _cues() -> tuple[HashIndex, Ints]:
    """The cue words, and the classes of each pair of them. The last row has those of a word on its own."""
    lists = tomllib.loads((WORDLISTS / "events" / "status.toml").read_text("utf-8"))
    cues = [
        (words, 1 << bit)
        for bit, name in enumerate(_CLASSES.split())
        for entry in lists[name].split()
        for words in itertools.product(*(part.split("|") for part in entry.split("_")))
    ]
    number = {word: row for row, word in enumerate(dict.fromkeys(word for words, _ in cues for word in words))}
    pairs = np.zeros((len(number) + 1, len(number) + 1), np.int32)
    for words, bit in cues:
        pairs[number[words[0]] if len(words) > 1 else -1, number[words[-1]]] |= bit
    return HashIndex.of(hash_words(list(number))), pairs


@kernel
def _statuses(
    codes: Ints,
    table: Ints,
    start: Ints,
    end: Ints,
    flags: Ints,
    word: Ints,
    cue: Ints,
    pairs: Ints,
    first: Ints,
    stop: Ints,
    unit: Ints,
    token: Ints,
    published: int,
) -> Ints:
    status = np.full(len(token), ASSERTED, np.int32)
    classes, years = np.zeros(len(word), np.int32), np.zeros(len(word), np.int32)
    lead = min(len(word), _LEAD_WORDS)
    _mark(classes, years, 0, lead, codes, table, start, end, flags, word, cue, pairs)
    now = published or _dateline_year(classes[:lead], years[:lead])
    for mention in range(len(token)):
        a, b = first[unit[mention]], stop[unit[mention]]
        if mention == 0 or unit[mention] != unit[mention - 1]:
            _mark(classes, years, a, b, codes, table, start, end, flags, word, cue, pairs)
        clause, at = classes[a:b], token[mention] - a
        found, time = _from_left(clause, at), _time_of(clause, years[a:b], at)
        if found == ASSERTED:
            found = _from_right(clause, at)
        if found == ASSERTED and time >= 0:
            year = years[a + time]
            if clause[time] & FUTURE or year > published > 0:
                found = ASSERTED if clause[at] & _PAST_FORM else POSSIBLE
            elif clause[time] & PAST or (year and (year < now or not now)):
                found = HISTORICAL
        status[mention] = found
    return status


@kernel
def _mark(
    classes: Ints,
    years: Ints,
    first: int,
    stop: int,
    codes: Ints,
    table: Ints,
    start: Ints,
    end: Ints,
    flags: Ints,
    word: Ints,
    cue: Ints,
    pairs: Ints,
) -> None:
    """Fill in the classes of the tokens `first:stop`, and the years that they name."""
    for token in range(first, stop):
        own = cue[word[token]]
        found = pairs[-1, own]
        before = cue[word[token - 1]] if token > first and own >= 0 else -1
        if before >= 0 and pairs[before, own]:
            found = pairs[before, own]
            classes[token - 1] = FILLER | (classes[token - 1] & (_AFTER_PAUSE | BEFORE_YEAR))
        if end[token] - start[token] > 3:
            a, b, c = (
                table[codes[end[token] - 3], 1],
                table[codes[end[token] - 2], 1],
                table[codes[end[token] - 1], 1],
            )
            found |= _ENDS_ED if b == ord("e") and c == ord("d") else 0
            found |= _ENDS_ING if a == ord("i") and b == ord("n") and c == ord("g") else 0
            found |= _ENDS_LIKE_NOUN if c == ord("s") or (a == ord("i") and b == ord("o") and c == ord("n")) else 0
        found |= _AFTER_PAUSE if flags[token] & (ch.COMMA | ch.COLON | ch.DASH | ch.OPEN_BRACKET) else 0
        years[token] = _NO_YEAR
        if flags[token] & ch.DIGIT:
            found |= _NUMBER
            if token > first and classes[token - 1] & MODAL:  # "May 12"
                classes[token - 1] ^= MODAL | MONTH
            dated = token == first or classes[token - 1] & (BEFORE_YEAR | MONTH | REALISED)
            dated = dated or (token > first + 1 and classes[token - 1] & _NUMBER and classes[token - 2] & MONTH)
            if dated and not flags[token] & ch.CURRENCY:
                years[token] = _year(codes, table, start[token], end[token])
        elif found & COUNTED and token > first:
            years[token - 1] = _NO_YEAR
        classes[token] = found


@kernel
def _year(codes: Ints, table: Ints, start: int, end: int) -> int:
    """The year that a token such as "1968" or "1960s" spells."""
    if end - start != (5 if table[codes[end - 1], 1] == ord("s") else 4):
        return _NO_YEAR
    year = 0
    for position in range(start, start + 4):
        digit = table[codes[position], 1] - ord("0")
        if not 0 <= digit <= 9:
            return _NO_YEAR
        year = 10 * year + digit
    return year if 1000 < year < 2100 else _NO_YEAR


@kernel
def _dateline_year(classes: Ints, years: Ints) -> int:
    """The latest year of a full date, unless the text is told from a later day such as "Monday"."""
    latest = _NO_YEAR
    for token in range(len(classes)):
        if classes[token] & MONTH:
            around = slice(max(token - 2, 0), token + 3)
            if np.count_nonzero(classes[around] & _NUMBER) > 1:
                latest = max(latest, years[around].max())
        elif classes[token] & RECENT and not np.any(classes[token + 1 : token + 3] & MONTH) and not latest:
            break
    return latest


@kernel
def _from_left(clause: Ints, trigger: int) -> int:
    """The status that the words up to `trigger` give it."""
    past = clause[trigger] & _PAST_FORM
    if clause[trigger] & (REALISED | NO | PROSPECT):  # the trigger ends a cue, as in "escaped injury"
        return NEGATED if clause[trigger] & NO else POSSIBLE if clause[trigger] & PROSPECT else ASSERTED
    found, gap, definite, joined = ASSERTED, 0, False, -1
    for at in range(trigger - 1, max(trigger - 1 - _CONDITION_REACH, -1), -1):
        word = clause[at]
        if clause[at + 1] & _AFTER_PAUSE or word & REALISED:
            break
        # A past form after a noun is a clause of its own, as in "will not name the man killed".
        governed = gap == 0 or (gap <= _NEAR and not past)
        if at == joined:  # "was not arrested or charged"
            continue
        if word & CANCEL and governed:
            return NEGATED
        if not definite and ((word & NOT and governed) or (word & NO and gap <= _NEAR)):
            return NEGATED
        if word & CONDITION and not clause[trigger - 1] & DEFINITE:
            return POSSIBLE
        if governed and (word & (PROSPECT | SCHEDULED) or (word & MODAL and not definite)):
            found = POSSIBLE if not definite or not word & _ENDS_ED else found
        elif word & INFINITIVE:
            verb = at == trigger - 1 and not clause[trigger] & (_PAST_FORM | _ENDS_ING | _ENDS_LIKE_NOUN)
            found = POSSIBLE if verb or (past and at == trigger - 2 and _is_auxiliary(clause[at + 1])) else found
        elif word & COORDINATOR and at == trigger - 1:
            joined = at - 1
        elif word & (BARRIER | COORDINATOR) or (word & DEFINITE and at == trigger - 1 and found):
            break
        elif word & DEFINITE:
            definite = definite or not found
        elif not word & (FILLER | _NUMBER):
            gap += 1
    return found


@kernel
def _is_auxiliary(word: int) -> bool:
    return bool(word & FILLER and not word & (BEFORE_YEAR | PERFECT))


@kernel
def _from_right(clause: Ints, trigger: int) -> int:
    """The status that the words after `trigger` give it, as in "the strike was called off"."""
    if clause[trigger] & _PAST_FORM:
        return NEGATED if trigger + 1 < len(clause) and clause[trigger + 1] & NO and _is_bare(clause, trigger) else 0
    gap, modal, negated = 0, False, False
    for at in range(trigger + 1, min(trigger + 1 + _CONDITION_REACH, len(clause))):
        word = clause[at]
        if word & (_AFTER_PAUSE | BARRIER | COORDINATOR | DEFINITE) or gap > _NEAR:
            break
        if word & CANCEL or (word & HAPPEN and negated):
            return NEGATED
        if word & SCHEDULED or (word & HAPPEN and modal):
            return POSSIBLE
        if word & MODAL and at == trigger + 1 and not np.any(clause[max(trigger - 3, 0) : trigger] & DEFINITE):
            return POSSIBLE
        modal, negated = modal or word & MODAL > 0, negated or word & NOT > 0
        gap += not word & (FILLER | MODAL | NOT)
    return ASSERTED


@kernel
def _is_bare(clause: Ints, trigger: int) -> bool:
    """Whether a "no" after `trigger` is its object, and not the start of a new clause or of "without charge"."""
    return trigger + 2 == len(clause) or bool(clause[trigger + 2] & (COUNTED | COORDINATOR | BARRIER))


@kernel
def _time_of(clause: Ints, years: Ints, trigger: int) -> int:
    """The token that says when the event of `trigger` is, or -1."""
    if clause[trigger] & PAST:
        return trigger
    for at in range(max(trigger - 2, 0), trigger):
        if clause[at] & PERFECT and clause[trigger] & _PAST_FORM:
            return -1
    # "the 2004 Indian Ocean tsunami"
    for at in range(trigger - 1, max(trigger - 2 - _NEAR, -1), -1):
        if clause[at + 1] & _AFTER_PAUSE or clause[at] & (BARRIER | COORDINATOR):
            break
        if (years[at] or clause[at] & PAST) and not clause[trigger] & _PAST_FORM:
            return at
    for at in range(trigger + 1, min(trigger + 1 + _TIME_REACH, len(clause))):
        if years[at] or clause[at] & (FUTURE | RECENT | PAST):
            return at
        following = clause[at + 1] if at + 1 < len(clause) else 0
        of = clause[at] & FILLER
        if clause[at] & BARRIER or (clause[at] & REASON and following & (_ENDS_ING if of else _ENDS_ING | DEFINITE)):
            break
        if clause[at] & REASON and not of and at + 2 < len(clause) and years[at + 2]:  # "for a 1990 murder"
            break
    time = -1
    for at in range(trigger - 1, max(trigger - 1 - 2 * _TIME_REACH, -1), -1):
        if clause[at] & RECENT:
            return -1
        if clause[at] & BARRIER and time >= 0:
            break
        if years[at] or clause[at] & (FUTURE | PAST):
            time = at if at <= _OPENING_WORDS and not np.any(clause[:at] & (_PAST_FORM | BARRIER)) else -1
    return time
