"""Cutting a file into payloads."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..limits import MAX_BYTES
from .encoding import encoding_of

_GZIP_MAGIC = b"\x1f\x8b"
#: Enough to hold a whole document, and so to judge its encoding by all of it.
_HEAD_BYTES = MAX_BYTES + 1


@dataclass(frozen=True)
class Record:
    """A payload for `read_payload`, and the line of its file where it starts."""

    line: int
    value: bytes


def read_records(name: str) -> Iterator[Record]:
    """Yield each line of a JSON Lines file, or any other file whole. `-` is standard input; gzip is recognised.

    A record over the size limit is cut just past the limit, so that it is refused without being held in memory.

    Raises:
        InputError: The file cannot be opened, unpacked or decoded.
    """
    try:
        with ExitStack() as stack:
            stream: IO[bytes] | gzip.GzipFile = (
                sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            )
            stream = io.BufferedReader(_Rejoined(magic := stream.read(2), stream))
            if magic == _GZIP_MAGIC:
                stream = gzip.GzipFile(fileobj=stream)
            yield from _records(stream)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            "unreadable_file", f"cannot read the file: {getattr(error, 'strerror', None) or error}"
        ) from error


def _records(stream: IO[bytes] | gzip.GzipFile) -> Iterator[Record]:
    head = stream.read(_HEAD_BYTES)
    encoding = encoding_of(head)
    text = head.decode(encoding, "replace")
    if not _is_json_lines(text):
        yield Record(1, text.encode() if len(head) <= MAX_BYTES else head)
        return
    # A byte that does not decode stays as it is, so that only its own line is refused.
    lines = io.TextIOWrapper(io.BufferedReader(_Rejoined(head, stream)), encoding, "surrogateescape")
    del head, text
    for number, line in enumerate(iter(lambda: lines.readline(_HEAD_BYTES), ""), 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = lines.readline(_HEAD_BYTES)
        if not line.isspace():
            yield Record(number, line.removesuffix("\n").encode(errors="surrogateescape"))


def _is_json_lines(text: str) -> bool:
    """Whether the first line is a JSON object of its own or, as that one may be broken, half of the first few are."""
    lines = [line.strip() for line in re.split(r"[\r\n]\s*", text.strip(), maxsplit=8)[:8]]
    objects = [line.startswith("{") and line.endswith("}") for line in lines]
    return objects[0] or 2 * sum(objects) >= len(lines)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were already read from it put back in front. Pipes cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes] | gzip.GzipFile) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
