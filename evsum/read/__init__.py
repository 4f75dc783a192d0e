"""From bytes to messages."""

from .files import Record, read_records
from .payload import read_payload, to_message

__all__ = ["Record", "read_payload", "read_records", "to_message"]
