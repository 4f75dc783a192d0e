"""`demo`, `feed` and `tail`."""

import gzip
import json
import re
import subprocess

import pytest
from evsum_worker.summarizing import SAMPLES

from .apache_kafka import PATIENCE_SECONDS
from .pipeline import TEXT, WORKER, article, environment


def test_the_demo_shows_summaries_a_dead_letter_and_metrics():
    done = subprocess.run([*WORKER, "demo"], env=environment(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "River Teal burst its banks" in " ".join(done.stdout.split())
    assert f'evsum_messages_in_total{{topic="evsum.input"}} {len(list(SAMPLES.iterdir()))}.0' in done.stdout
    assert re.findall(r"evsum_dead_letters_total\S+ (\S+)", done.stdout) == ["1.0"]


def test_a_demo_that_keeps_running_takes_your_own_file_as_it_says(tmp_path):
    (tmp_path / "mine.json").write_bytes(article("mine"))
    command = [*WORKER, "demo", "--keep-running", "--sentences", "1"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as demo:
        try:
            export = next(line for line in demo.stdout if "export" in line)
            env = environment() | dict(pair.split("=") for pair in export.split()[1:])
            subprocess.run([*WORKER, "feed", tmp_path / "mine.json"], env=env, check=True)
            with subprocess.Popen([*WORKER, "tail", "--json"], env=env, stdout=subprocess.PIPE) as tail:
                try:
                    mine = next(s for s in map(json.loads, tail.stdout) if s["source_id"] == "mine")
                finally:
                    tail.terminate()
            assert len(mine["sentences"]) == 1
        finally:
            demo.terminate()
        assert demo.wait(PATIENCE_SECONDS) == 0


@pytest.mark.kafka
def test_feed_sends_what_it_can_and_names_the_rest(bare_pipeline, kafka, tmp_path):
    pipeline = bare_pipeline
    kafka.create_topics(pipeline.input, config={"max.message.bytes": "100000"})
    lines, plain, absent = tmp_path / "news.jsonl.gz", tmp_path / "story.txt", tmp_path / "absent.json"
    lines.write_bytes(gzip.compress(b"\n".join([article(1), article(2, TEXT * 2000), article(3)])))
    plain.write_text(TEXT, encoding="utf-16")

    done = pipeline.command("feed", lines, absent, plain, "--key", "k", "--header", "evsum-kind=article")

    assert (done.returncode, done.stdout) == (1, f"Sent 3 messages to {pipeline.input}.\n")
    too_large, missing = done.stderr.splitlines()
    assert too_large.startswith(f"evsum: {lines}:2: ")
    assert "max.message.bytes" in too_large
    assert missing.startswith(f"evsum: {absent}: ")
    records = kafka.read(pipeline.input)
    assert [record.value.strip() for record in records] == [article(1), article(3), TEXT.encode()]
    assert {(record.key, *record.headers) for record in records} == {(b"k", ("evsum-kind", b"article"))}


@pytest.mark.kafka
def test_tail_shows_summaries_tombstones_and_dead_letters_as_text(pipeline):
    pipeline.send(article("a", title="[red]Depot\x1b[2J fire"), {"key": b"gone\x1b"}, b'{"text": ')
    pipeline.start(delivery="exactly-once").wait_for_messages(3)

    shown = pipeline.command("tail", "--count", 2).stdout
    assert "[red]Depot" in shown
    assert "tombstone for the key b'gone\\x1b'" in shown
    assert "\x1b" not in shown
    letters = pipeline.command("tail", "--dead-letters", "--json", "--no-follow").stdout
    assert json.loads(letters)["reason"] == "invalid_json"
