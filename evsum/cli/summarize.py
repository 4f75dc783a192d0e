"""`evsum summarize` and `evsum methods`."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ..errors import InputError
from ..options import Options
from ..read import read_payload, read_records
from ..score.methods import METHODS
from ..summarizer import Summarizer
from ..summary import Summary
from .flags import flags_from
from .render import complain, exit_on_error, show


@flags_from(Options)
def summarize(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE... | -]", help="Text, JSON or JSON Lines, gzipped or not.", show_default=False),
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
        for result in _results(summarizer, name):
            if isinstance(result, str):
                complain(result)
                failed = True
            elif json:
                sys.stdout.buffer.write(result.to_json() + b"\n")
            else:
                show(console, result)
    sys.stdout.flush()
    raise typer.Exit(int(failed))


def _results(summarizer: Summarizer, name: str) -> Iterator[Summary | str]:
    """Each summary of the file `name`, or what went wrong in its place."""
    label = "standard input" if name == "-" else name
    try:
        for record in read_records(name):
            try:
                yield from summarizer.summarize_many(read_payload(record.value))
            except InputError as error:
                yield f"{label}:{record.line}: {error}"
    except InputError as error:
        yield f"{label}: {error}"


def methods() -> None:
    """List the methods that --method takes."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for name, method in METHODS.items():
        table.add_row(name, method.description + (" (default)" if name == Options().method else ""))
    Console().print(table)
