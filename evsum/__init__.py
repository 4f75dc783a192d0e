"""Three-sentence summaries with event tags, for news articles and broadcast transcripts."""

from .broadcast import Stream, Update
from .errors import EvsumError, InputError, SettingsError
from .message import Message
from .options import Options
from .summarizer import Summarizer, summarize
from .summary import Summary

__all__ = [
    "EvsumError",
    "InputError",
    "Message",
    "Options",
    "SettingsError",
    "Stream",
    "Summarizer",
    "Summary",
    "Update",
    "summarize",
]
