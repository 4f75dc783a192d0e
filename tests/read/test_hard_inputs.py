"""Inputs that users report against similar software, from the bytes to the summary, with the default method."""

import math
import subprocess
import sys

import pytest

from evsum import Summarizer

from .reading import as_bytes, codes, refusal

SUMMARIZER = Summarizer()


def summarize(payload, **options):
    return SUMMARIZER.summarize(as_bytes(payload), **options)


def texts(units):
    return [unit.text for unit in units]


def webvtt(*cues):
    return "WEBVTT\n\n" + "\n\n".join(f"00:0{at}.000 --> 00:0{at + 1}.000\n{cue}" for at, cue in enumerate(cues))


def test_a_short_text_is_returned_whole():
    summary = summarize("The harbour bridge closed at noon. Ferries will run all night.")
    assert texts(summary.sentences) == ["The harbour bridge closed at noon.", "Ferries will run all night."]
    assert summary.outcome == "short"


def test_nothing_to_score_gives_the_leading_sentences():
    summary = summarize("So it is. And so it was. It is so. Was it?")
    assert texts(summary.sentences) == ["So it is.", "And so it was.", "It is so."]
    assert all(math.isfinite(sentence.score) for sentence in summary.sentences)


@pytest.mark.parametrize("payload", [". . .", "", {"text": ""}, "Photo: the mill gates."])
def test_an_empty_summary_says_why(payload):
    summary = summarize(payload)
    assert (summary.outcome, summary.summary, codes(summary.warnings)) == ("no_content", "", ["no_content"])


def test_capitals_are_not_headings():
    text = "A fire destroyed the grain depot. Crews stayed until dawn. The road is shut."
    loud, plain = summarize(text.upper()), summarize(text)
    assert (loud.summary, len(loud.sentences)) == (text.upper(), 3)
    assert [event.type for event in loud.events] == [event.type for event in plain.events] != []


def test_every_candidate_has_an_index_a_rank_and_a_score():
    text = "Rain fell. The river burst its banks. Forty homes flooded. Schools shut."
    summary = summarize(text, sentences=1, explain=True)
    assert [unit.index for unit in summary.units] == [0, 1, 2, 3]
    assert sorted(unit.rank for unit in summary.units) == [1, 2, 3, 4]
    assert texts(summary.sentences) == [unit.text for unit in summary.units if unit.rank == 1]


def test_a_word_budget_takes_whole_sentences():
    cargoes = "The ships hold " + ", ".join(f"cargo{number}" for number in range(147)) + "."
    summary = summarize(f"Dockers walked out. Talks failed. Ships are waiting. {cargoes}", max_words=30)
    assert summary.summary == "Dockers walked out. Talks failed. Ships are waiting."


def test_twenty_thousand_sentences_are_summarized():
    summary = summarize(" ".join(f"Gauge {number} rose by {number} centimetres." for number in range(1, 20_001)))
    assert (summary.outcome, len(summary.sentences)) == ("ok", 3)


def test_captions_and_prompts_are_no_candidates():
    text = "Photo: the mill gates on Friday.\n\nThe mill will shut in June.\n\nSign up for our mill newsletter.\n\nNinety jobs will go."  # noqa: E501
    assert texts(summarize(text, explain=True).units) == ["The mill will shut in June.", "Ninety jobs will go."]


def test_the_title_is_optional():
    summary = summarize({"text": "Voting ended at eight. Turnout was high. Counting starts today."})
    assert (summary.outcome, summary.title, len(summary.sentences)) == ("ok", None, 3)


def test_not_tagged_differs_from_no_events():
    summary = summarize("港口今天关闭。渡轮全部停航。明天恢复运营。")
    assert (len(summary.sentences), summary.events) == (3, None)
    assert summarize("The sky is blue.").events == []


def test_the_first_message_needs_no_network_and_no_home_folder(tmp_path):
    code = (
        "import sys; sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "import evsum; print(evsum.summarize(b'The line reopened.').summary)"
    )
    home = {"HOME": str(tmp_path / "missing")}
    assert subprocess.check_output([sys.executable, "-c", code], env=home, cwd=tmp_path) == b"The line reopened.\n"


@pytest.mark.parametrize(
    "expected",
    [
        ["Pier No. 4 shut at 6 p.m. on Friday.", "Some cargo, e.g. fruit, went to the U.S.", "The rest stayed."],
        ["The mayor said, “The wall held.”", "Engineers disagreed.", "“Is it safe?” one asked."],
    ],
)
def test_abbreviations_and_quotation_marks_end_sentences_rightly(expected):
    assert texts(summarize(" ".join(expected)).sentences) == expected


def test_a_wrap_is_no_boundary_and_a_blank_line_is():
    summary = summarize("The council approved the\nnew tram line on Tuesday.\n\nWork starts in spring.")
    assert texts(summary.sentences) == ["The council approved the\nnew tram line on Tuesday.", "Work starts in spring."]


def test_offsets_count_code_points_and_lose_nothing():
    text = "🚨 Two orders:\r\n1) Boil water. 2) Stay home .... Really ??"
    units = summarize({"text": text}, explain=True).units
    assert [text[unit.char_start : unit.char_end] for unit in units] == texts(units)
    assert " ".join(texts(units)).split() == text.split()


def test_speech_without_punctuation_is_cut_at_pauses():
    said = [
        ("a freight train left the track overnight", 0, 3),
        ("nobody was hurt", 4, 6),
        ("the line reopens on friday", 7, 10),
    ]
    summary = summarize({"segments": [{"text": text, "start": start, "end": end} for text, start, end in said]})
    assert [(each.text, each.start, each.end) for each in summary.sentences] == said
    assert "inferred_units" in codes(summary.warnings)


def test_a_recognisers_loop_is_removed_and_counted():
    said = ["The airport is closed by fog.", *["See you in the next video."] * 30, "Flights resume at ten."]
    summary = summarize({"segments": [{"text": text, "start": at, "end": at + 1} for at, text in enumerate(said)]})
    assert texts(summary.sentences) == [said[0], said[-1]]
    assert "loops_removed" in codes(summary.warnings)


def test_roll_up_lines_appear_once_and_a_spoken_repeat_survives():
    cues = "police have closed\nthe coast road", "the coast road\nafter a very, very big landslide"
    [sentence] = summarize(webvtt(*cues)).sentences
    assert (sentence.text, sentence.start) == ("police have closed the coast road after a very, very big landslide", 0)


def test_one_odd_cue_costs_only_itself():
    odd = "WEBVTT\nLanguage: en\n\n00:01.000 --> 00:02.000\n\nstray\n\n"
    summary = summarize(odd + "00:02.000 --> 00:04.000\nThe vote passed.")
    assert (summary.summary, codes(summary.warnings)) == ("The vote passed.", ["skipped_cues"])
    assert refusal(odd).code == "no_cues"


def test_caption_markup_goes_and_the_speaker_stays():
    [sentence] = summarize(webvtt("<v Anchor>[MUSIC] Bus<00:00:02.100><c> &amp; rail fares rise today.</c>")).sentences
    assert (sentence.text, sentence.speaker) == ("Bus & rail fares rise today.", "Anchor")


def test_denied_and_possible_events_are_not_facts():
    summary = summarize("The union ruled out a strike. Layoffs could follow next year.")
    assert summary.events == []
    for mention in (mention for sentence in summary.sentences for mention in sentence.events):
        assert (mention.trigger, mention.status) in [("strike", "negated"), ("Layoffs", "possible")]
