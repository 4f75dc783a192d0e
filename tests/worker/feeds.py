"""Live chunks and embargoed items as Kafka records."""

import json
from datetime import UTC, datetime

from ..broadcast.programmes import chunks, cues, words
from .pipeline import article


def programme(stream_id="one", **fields):
    """The chunks of the invented programme, one cue each."""
    return chunks("segments", cues(words()), stream_id=stream_id, **fields)


def keyed(chunk):
    return {"key": chunk["stream_id"].encode(), "value": json.dumps(chunk).encode()}


def item(name, version=1, until=None, **fields):
    """A version of an item, keyed by its id. `until` is the Unix time of its embargo, or any text."""
    if isinstance(until, int | float):
        until = datetime.fromtimestamp(until, UTC).isoformat()
    stated = {key: value for key, value in {"version": version, "embargoed_until": until}.items() if value is not None}
    return {"key": name.encode(), "value": article(name, **stated, **fields)}
