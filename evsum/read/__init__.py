"""From bytes to messages."""

from .files import Record, read_records
from .live_results import joined
from .payload import read_each, read_payload, to_message

__all__ = ["Record", "joined", "read_each", "read_payload", "read_records", "to_message"]
