"""The typed wrapper around kafka-python. Nothing outside this package imports it."""

from .bookmark import Bookmark, read_bookmarks, save_bookmarks
from .clients import BrokerError, Cluster
from .reader import Reader
from .session import Session, TransactionalId
from .state_log import StateLog
from .topics import prepare_topics
from .writer import Writer

__all__ = [
    "Bookmark",
    "BrokerError",
    "Cluster",
    "Reader",
    "Session",
    "StateLog",
    "TransactionalId",
    "Writer",
    "prepare_topics",
    "read_bookmarks",
    "save_bookmarks",
]
