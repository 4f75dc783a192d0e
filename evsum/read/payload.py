"""Reading one payload: a Kafka value, a line of JSON Lines, or a whole file."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError
from pydantic_core import from_json

from ..errors import InputError
from ..jit import kernel
from ..limits import MAX_DEPTH, check_size
from ..message import Message
from ..validation import describe
from .encoding import decode

# Prose may open with a bracket too, as "[MUSIC]" and "[10:30]" do.
JSON_START = re.compile(rb"\s*(?:\{|\[\s*(?:[\[\]{\"]|[\d.,\s]+\]\s*$))")

_QUOTE, _BACKSLASH, _OPEN_LIST, _OPEN_OBJECT, _CLOSE_LIST, _CLOSE_OBJECT = b'"\\[{]}'


def read_payload(value: bytes, hints: Mapping[str, str] | None = None) -> list[Message]:
    """Read the messages in `value`: a JSON message, a list of them, or plain text.

    Args:
        value: The payload.
        hints: Message fields, by name, to use where the payload does not give them.

    Raises:
        InputError: The payload is over a limit or cannot be read.
    """
    check_size(len(value))
    if not JSON_START.match(value) or value[1:2] == b"\0":  # the second is UTF-16
        text = decode(value)
        value = text.encode()
        if not JSON_START.match(value):
            return [to_message({"text": text}, hints)]
    parsed = _parse(value)
    return [to_message(item, hints) for item in (parsed if parsed and isinstance(parsed, list) else [parsed])]


def to_message(fields: Any, hints: Mapping[str, str] | None = None) -> Message:
    """Check the `fields` of one message.

    Raises:
        InputError: They are not those of a message.
    """
    if not isinstance(fields, Mapping):
        raise InputError("invalid_message", 'a message must be a JSON object, such as {"text": "..."}')
    if hints:
        fields = {**fields, **{name: hint for name, hint in hints.items() if fields.get(name) is None}}
    try:
        return Message.model_validate(fields)
    except ValidationError as error:
        raise InputError("invalid_message", describe(error)) from error


def _parse(value: bytes) -> Any:
    if _depth(np.frombuffer(value, np.uint8)) > MAX_DEPTH:
        raise InputError("too_deep", f"the JSON is nested past the limit of {MAX_DEPTH} levels")
    try:
        return from_json(value, cache_strings="keys")
    except ValueError as error:
        raise InputError("invalid_json", f"the message is not valid JSON in UTF-8: {error}") from error


@kernel
def _depth(value: NDArray[np.uint8]) -> int:
    depth, deepest, position = 0, 0, 0
    while position < len(value):
        byte = value[position]
        if byte == _QUOTE:
            position += 1
            while position < len(value) and value[position] != _QUOTE:
                position += 2 if value[position] == _BACKSLASH else 1
        elif byte in (_OPEN_LIST, _OPEN_OBJECT):
            depth += 1
            deepest = max(deepest, depth)
        elif byte in (_CLOSE_LIST, _CLOSE_OBJECT):
            depth -= 1
        position += 1
    return deepest
