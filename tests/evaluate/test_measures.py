import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evsum.evaluate import pyramid
from evsum.evaluate.extracts import locate, sentence_score
from evsum.evaluate.keyphrases import phrase_score
from evsum.evaluate.statistics import compare, rank_t_test
from evsum.evaluate.words import flatten, letters_before, unpunctuate

NOISE = np.random.default_rng(1).normal(0.4, 0.1, 400)


def test_the_interval_of_a_mean_is_the_normal_one_on_normal_scores():
    score = compare("m", {"a": NOISE.tolist()}, seed=0)[0].score
    expected = stats.norm.interval(0.95, 100 * NOISE.mean(), 100 * stats.sem(NOISE))
    assert (score.low, score.high) == pytest.approx(expected, abs=0.08)


def test_the_seed_alone_decides_an_interval():
    first, again, other = (compare("m", {"a": NOISE.tolist()}, seed) for seed in (0, 0, 1))
    assert first == again != other


def test_margins_are_paired_so_a_steady_gain_is_certain():
    first, second = compare("m", {"a": NOISE.tolist(), "b": (NOISE + 0.001).tolist()}, seed=0)
    assert first.margin is None
    assert second.score.low < first.score.value
    assert (second.margin.low, second.margin.value, second.margin.high) == pytest.approx((0.1, 0.1, 0.1))
    assert second.p_value < 0.001


def test_the_t_test_runs_on_pooled_ranks():
    """The ranks are 2, 5, 6 and 1, 3, 4. Their differences give t = 5, with two degrees of freedom."""
    expected = 1 - 5 / math.sqrt(27)
    assert rank_t_test(np.array([0.2, 0.5, 99]), np.array([0.1, 0.3, 0.4])) == pytest.approx(expected)


def test_the_t_test_finds_nothing_between_equals_or_in_one_row():
    assert rank_t_test(NOISE, NOISE) == 1
    assert rank_t_test(NOISE[:1], NOISE[1:2]) is None


def test_sentence_scores_are_averaged_over_the_extracts():
    a, b, c, d = locate(["One two.", "Three!", "One two.", "Five"], "One two. “Three!”\n\nOne two. Five")
    assert (a, b, c, d) == ((0, 6), (6, 11), (11, 17), (17, 21))
    assert sentence_score([a, b], [[a, b], [a, c, d]]) == pytest.approx((3 / 4, 2 / 3, 0.7))


def test_a_sentence_cut_in_two_still_matches_but_a_scrap_does_not_recall_it():
    assert sentence_score([(0, 4), (4, 20)], [[(0, 20)]]) == (1, 1, 1)
    assert sentence_score([(0, 4)], [[(0, 20)]]) == (1, 0, 0)


def test_key_phrases_match_by_stems_once_and_only_in_the_top_ten():
    found = ["Rail Strikes", "rail strike", "rail", *"abcdefg", "union"]
    assert phrase_score(found, ["rail strike", "union", "unions"], "en")[:2] == (1 / 10, 1 / 2)


def test_a_content_unit_needs_most_of_its_content_words():
    units = ["The dam was bursting.", "The mayor of the town resigned.", "It is."]
    content = [pyramid.content_words(unit, "en") for unit in units]
    assert pyramid.guess("A dam burst north of the town.", content, "en") == [True, False, False]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [("“Don't,” Dr. Lee said.\n\nIt cost 1,200.", "don't dr lee said it cost 1,200"), ("地震。北京，好", "地震北京好")],
)
def test_unpunctuate_leaves_no_trace_of_a_boundary(text, spoken):
    assert unpunctuate(text) == spoken


@given(st.text("aİßΣ7北ー .,'’-\n\u0301\u00ad"))
def test_harder_input_keeps_every_letter(text):
    assert letters_before(unpunctuate(text))[-1] == letters_before(flatten(text))[-1] == letters_before(text)[-1]
