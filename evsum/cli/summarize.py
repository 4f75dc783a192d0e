"""`evsum summarize` and `evsum methods`."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ..errors import InputError
from ..message import FOREVER, Message
from ..options import Options
from ..read import joined, read_each, read_records
from ..read.item import OWN_FORMAT
from ..score.methods import METHODS
from ..summarizer import Summarizer
from ..summary import Summary
from .flags import flags_from
from .render import complain, exit_on_error, show


@flags_from(Options)
def summarize(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE... | -]",
            help="Text, JSON, JSON Lines, news feeds, pages, captions or ASR output.",
            show_default=False,
        ),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one output message a line, in input order.")] = False,
    **options: Any,
) -> None:
    """Summarize files, or standard input.

    A bad record is reported with its file, line and cause. The rest are still summarized, and the exit status is 1.
    """
    if not files and sys.stdin.isatty():
        raise typer.BadParameter("name a file, or pipe text in: evsum summarize article.txt")
    with exit_on_error():
        summarizer = Summarizer(**options)
    console, failed = Console(), False
    for name in files or ["-"]:
        piped = name == "-" or not Path(name).is_file()
        for result in _results(summarizer, name):
            if isinstance(result, str):
                complain(result)
                failed = True
            elif json:
                sys.stdout.buffer.write(result.to_json() + b"\n")
            else:
                show(console, result)
            if piped:
                sys.stdout.flush()
    sys.stdout.flush()
    raise typer.Exit(int(failed))


def _results(summarizer: Summarizer, name: str) -> Iterator[Summary | str]:
    """Each summary of the file `name`, or what went wrong in its place."""
    label = "standard input" if name == "-" else name
    place = label

    def messages() -> Iterator[Message | InputError]:
        nonlocal place
        try:
            for record in read_records(name):
                place = f"{label}:{record.line}"
                yield from read_each(record.value, json_only=record.among_json)
        except InputError as error:
            place = label
            yield error

    for message in joined(messages()):
        if isinstance(message, InputError):
            yield f"{place}: {message}"
            continue
        if (held := message.held_until()) and held > datetime.now(UTC):
            until = "further notice" if held == FOREVER else held
            complain(f"{place}: do not publish this item yet: embargoed until {until}")
        if summarizer.options.kind and message.kind == "transcript" and message.reading.source.format != OWN_FORMAT:
            message = message.model_copy(update={"kind": None})  # the reader's guess, which --kind overrules
        try:
            yield from summarizer.summarize_many([message])
        except InputError as error:
            yield f"{place}: {error}"


def methods() -> None:
    """List the methods that --method takes."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for name, method in METHODS.items():
        table.add_row(name, method.description + (" (default)" if name == Options().method else ""))
    Console().print(table)
