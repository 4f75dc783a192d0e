"""The story feed: summaries of the same event are grouped as they arrive, and each group is summarized in turn."""

from .feed import CLOSINGS, Outcome, StoryFeed, StoryOptions
from .message import StoryMessage

__all__ = ["CLOSINGS", "Outcome", "StoryFeed", "StoryMessage", "StoryOptions"]
