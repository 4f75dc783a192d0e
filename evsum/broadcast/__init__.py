"""Splitting programmes and live feeds into stories."""

from .programme import Update
from .stream import Stream

__all__ = ["Stream", "Update"]
