"""Turning bytes into text."""

import chardet

from ..errors import InputError


def encoding_of(data: bytes) -> str:
    """Name the encoding of `data`.

    Raises:
        InputError: The bytes are not text.
    """
    # Plain ASCII is named as UTF-8, which also fits whatever follows in a file of which only the start is given.
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) or 1,
        exclude_encodings=["ascii"],
        no_match_encoding=None,
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise InputError(
            "not_text", f"the input is not text in any common encoding (it looks like {found['mime_type']})"
        )
    return found["encoding"]


def decode(data: bytes) -> str:
    """Return `data` as text.

    Raises:
        InputError: The bytes are not text.
    """
    return data.decode(encoding_of(data), "replace")
