"""Committing offsets while the next batch is fetched and handled.

A broker holds each commit back for some milliseconds, which is longer than fetching and writing a small batch take.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .clients import BrokerError, kafka_errors


@dataclass
class _Commit:
    offsets: dict[Any, Any]
    member: Any
    answered: threading.Event = field(default_factory=threading.Event)
    accepted: bool = False
    then: list[Callable[[], None]] = field(default_factory=list)

    def note(self, _offsets: object, answer: object) -> None:
        self.accepted = not isinstance(answer, Exception)


class OffsetCommits:
    """Has at most one commit under way. It is sent at once, so it reaches the broker ahead of any later rejoin."""

    def __init__(self, consumer: Any, timeout_seconds: float) -> None:
        self._consumer = consumer
        self._timeout_seconds = timeout_seconds
        self._open: _Commit | None = None

    @property
    def under_way(self) -> bool:
        return self._open is not None

    def start(self, offsets: dict[Any, Any], member: Any) -> None:
        """Send `offsets`, whose outputs are all acknowledged.

        Raises:
            BrokerError: The commit before failed.
        """
        self.finish()
        self._open = commit = _Commit(offsets, member)
        with kafka_errors("commit"):
            self._consumer.commit_async(offsets, commit.note).add_both(lambda _: commit.answered.set())

    def then(self, call: Callable[[], None]) -> None:
        """Have `call` made once all that was started is known to be committed, and never if that fails."""
        if self._open:
            self._open.then.append(call)
        else:
            call()

    def finish(self, *, wait: bool = True) -> None:
        """Return when the commit under way, if any, is accepted. Without `wait`, give up on one that has no answer.

        Raises:
            BrokerError: It failed.
        """
        if (commit := self._open) is None:
            return
        self._open = None
        if not commit.answered.wait(self._timeout_seconds if wait else 0):
            raise BrokerError("commit", f"Kafka gave no answer in {self._timeout_seconds:g} seconds")
        with kafka_errors("commit"):
            if not commit.accepted:
                self._consumer.commit({})  # kafka-python hands over an answer only within a poll or a commit.
            if not commit.accepted:
                # Under a new membership the broker would accept these offsets, even for a partition that has moved.
                if not wait or self._consumer.group_metadata() != commit.member:
                    raise BrokerError("commit", "the offsets were refused, as the worker had lost its partitions")
                self._consumer.commit(commit.offsets, self._timeout_seconds * 1000)  # This one tries again.
        for call in commit.then:
            call()
