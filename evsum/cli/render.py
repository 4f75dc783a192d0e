"""Showing summaries and errors on a terminal. Source text is never read as markup or as control codes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..errors import EvsumError, InputError
from ..summary import Sentence, Summary

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Put `text` on one line, with nothing in it that a terminal would act on."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def complain(message: str) -> None:
    """Write one line to standard error."""
    sys.stderr.write(f"evsum: {printable(message)}\n")


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Report an error of evsum's and exit: with status 1 for bad input, and 2 for bad settings."""
    try:
        yield
    except EvsumError as error:
        complain(str(error))
        raise typer.Exit(1 if isinstance(error, InputError) else 2) from error


def show(console: Console, summary: Summary) -> None:
    """Print a summary for reading."""
    notes = [summary.kind, summary.language, summary.method] + ([] if summary.outcome == "ok" else [summary.outcome])
    heading = Text(printable(summary.title or summary.item_id), "bold")
    console.print(heading, Text(printable(" · ".join(notes)), "dim"), sep="  ")
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    chosen = {sentence.index for sentence in summary.sentences}
    for sentence in summary.units or summary.sentences:
        label = _timecode(sentence.start) if sentence.start is not None else str(sentence.index + 1)
        if summary.units:
            label = f"{'*' if sentence.index in chosen else ''} {label} {sentence.score:.2f}"
        table.add_row(label, _sentence(sentence, "" if sentence.index in chosen else "dim"))
    if summary.events:
        events = ", ".join(f"{event.type} {event.confidence:.2f}" for event in summary.events)
        table.add_row("events", Text(printable(events), "magenta"))
    if summary.key_phrases:
        table.add_row("phrases", Text(printable(", ".join(phrase.text for phrase in summary.key_phrases)), "cyan"))
    for warning in summary.warnings:
        table.add_row("warning", Text(printable(warning.message), "yellow"))
    console.print(table)
    console.print()


def _sentence(sentence: Sentence, style: str) -> Text:
    speaker = f"{printable(sentence.speaker)}: " if sentence.speaker else ""
    return Text.assemble((speaker, "green"), (printable(sentence.text), style))


def _timecode(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
