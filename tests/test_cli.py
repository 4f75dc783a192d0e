import gzip
import json

from typer.testing import CliRunner

from evsum.cli import app
from evsum.score.methods import METHODS

from .articles import FLOOD


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin)


def test_a_bad_record_is_reported_and_the_rest_are_summarized_in_order(tmp_path):
    path = tmp_path / "feed.jsonl.gz"
    lines = [
        json.dumps({"id": "a", "text": FLOOD}),
        "",
        '{"id": "b", "text": 7',
        json.dumps({"id": "c", "text": "Hi."}),
    ]
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    result = run("summarize", "--json", tmp_path / "missing.txt", path)
    assert [json.loads(line)["source_id"] for line in result.stdout.splitlines()] == ["a", "c"]
    assert "missing.txt: cannot read the file: No such file" in result.stderr
    assert f"{path}:3: " in result.stderr
    assert result.exit_code == 1


def test_options_reach_the_summarizer():
    result = run("summarize", "-", "--json", "--method", "kpc", "--sentences", 2, "--key-phrases", 4, stdin=FLOOD)
    output = json.loads(result.stdout)
    assert (output["method"], len(output["sentences"]), len(output["key_phrases"])) == ("kpc", 2, 4)
    assert result.exit_code == 0


def test_a_bad_option_names_the_choices():
    result = run("summarize", "--method", "best", stdin=FLOOD)
    assert "'ef-kpc'" in result.stderr
    assert result.exit_code == 2


def test_source_text_reaches_the_terminal_as_text():
    message = {"title": "\x1b]0;x\x07[red]", "text": "The [bold]bridge[/bold] \x1b[2J shut :smile: today."}
    printed = run("summarize", stdin=json.dumps(message)).stdout
    assert "[bold]bridge[/bold]" in printed
    assert ":smile:" in printed
    assert "\x1b" not in printed


def test_methods_are_listed():
    assert set(METHODS) <= {line.split()[0] for line in run("methods").stdout.splitlines()}
