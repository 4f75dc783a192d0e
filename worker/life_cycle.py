"""Corrections, kills and embargoes: which version of an item is published, and when."""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from evsum import Message, Update
from evsum.errors import InputError
from evsum.message import FOREVER

from .entries import Codec, owner
from .guard import check_sizes
from .handler import Alarm
from .metrics import Metrics
from .records import Destination, Incoming, Outcome, Outgoing, Record, Result, StateKey, SummaryLabels
from .settings import WorkerSettings

_KIND = "item"
#: The version of this many items is remembered, to know an older one that comes late. They take about 20 MB.
_REMEMBERED = 50_000
_MOST_HELD_BYTES = 64 * 1024 * 1024
_INDEFINITE = FOREVER.timestamp()

#: An input topic and an entry's owner. Two topics may use one id for different things.
_Name = tuple[str, str]
#: Finds the stored entries of some owners, whichever worker has their partitions.
FindEntries = Callable[[Collection[str]], Mapping[StateKey, bytes]]


@dataclass(frozen=True, slots=True)
class _Held:
    """Finished summaries that wait for the Unix time `until`, and the key and offset of their input."""

    until: float
    outputs: tuple[Outgoing, ...]
    labels: tuple[SummaryLabels, ...]
    key: bytes | None
    offset: int

    def size(self) -> int:
        return sum(output.size() for output in self.outputs)


@dataclass(frozen=True, slots=True)
class _Item:
    """The version of an item that stands, the partition that brought it, and its record's timestamp in milliseconds."""

    version: int
    status: str
    partition: int
    timestamp: int
    held: _Held | None = None

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Orders versions that came through different partitions."""
        return self.version, self.status == "canceled", self.timestamp

    def outranks(self, message: Message) -> bool:
        """Whether `message` is out of date. Of two with the same version the later wins, unless it undoes a kill."""
        if message.version != self.version:
            return message.version < self.version
        if self.status == "canceled":
            return message.pub_status != "canceled"
        # A sender that numbers no versions has no other way to release what it withheld.
        return self.status == "withheld" and message.pub_status == "usable" and "version" in message.model_fields_set


_CODEC = Codec(_Item)


class LifeCycle:
    """Summarizes whole items. Only one that is corrected, retracted or embargoed has an entry."""

    def __init__(
        self, process: Callable[[Message], Update], settings: WorkerSettings, find_entries: FindEntries
    ) -> None:
        self._process, self._most_held, self._find_entries = process, settings.max_held_items, find_entries
        self.restore({}, {})

    def restore(self, entries: Mapping[StateKey, bytes], limits: Mapping[str, int]) -> None:
        """As for `Handler`."""
        self._limits = limits
        #: The items with nothing held, oldest first.
        self._settled: dict[_Name, _Item] = {}
        self._waiting: dict[_Name, _Item] = {}
        self._held_bytes = 0
        self._due_at: float | None = None
        changed: dict[StateKey, _Item | None] = {}
        self._changed = changed
        found = [(key, _CODEC.load(key, stored)) for key, stored in entries.items() if key.owner.startswith(_KIND)]
        # Where versions of one item came through two partitions, the newest is left standing.
        for key, item in sorted(found, key=lambda pair: pair[1].rank):
            self._set((key.partition[0], key.owner), item)
        self._settled = dict(sorted(self._settled.items(), key=lambda pair: pair[1].timestamp))
        self._changed = {key: None for key, item in changed.items() if item is None}

    def take(self, messages: Sequence[Message], destination: Destination) -> Result:
        """Publish, hold or pass over each of a record's messages.

        Raises:
            InputError: A message cannot be summarized or held. Nothing has changed.
        """
        record = destination.record
        staged: dict[_Name, _Item] = {}
        outputs: list[Outgoing] = []
        labels: list[SummaryLabels] = []
        counts: Counter[str] | None = None
        outcome: Outcome = "no_story"
        for message in messages:
            name = None if message.id is None else (record.topic, owner(_KIND, message.id))
            known = name and (staged.get(name) or self._find(name))
            if known and message.pub_status != "usable" and "version" not in message.model_fields_set:
                message = message.model_copy(update={"version": known.version})  # It retracts whatever stands.
            if known and known.outranks(message):
                outcome = "held" if outcome == "held" else "superseded"
                continue
            update = self._process(message)
            made = [destination.output(summary) for summary in update.summaries]
            described = [SummaryLabels.of(summary) for summary in update.summaries]
            held = None
            if (until := _embargo(message, record)) is not None:
                check_sizes(made, self._limits)
                held, outcome = _Held(until, tuple(made), tuple(described), record.key, record.offset), "held"
            else:
                outputs += made
                labels += described
            if update.counts:
                counts = update.counts + (counts or Counter())
            if held or (name and (known or message.version > 1 or message.pub_status != "usable")):
                name = name or (record.topic, owner(_KIND, update.summaries[0].source_id))
                staged[name] = _Item(message.version, message.pub_status, record.partition, record.timestamp, held)
        if staged:
            self._check_room(staged)
            for name, item in staged.items():
                self._set(name, item)
        return Result("summarized" if outputs else outcome, outputs, labels, counts=counts)

    def drop_held(self, topic: str, key: bytes) -> None:
        """Drop what is held under a Kafka key that has been deleted."""
        for name, held in self._held():
            if held.key == key and name[0] == topic:
                self._let_go(name)

    def changes(self) -> dict[StateKey, bytes | None]:
        """As for `Handler`."""
        changed, self._changed = self._changed, {}
        return {key: _CODEC.dump(item) if item else None for key, item in changed.items()}

    @property
    def due_at(self) -> float:
        """When the next embargo lifts."""
        if self._due_at is None:
            self._due_at = min((held.until for _, held in self._held()), default=math.inf)
        return self._due_at

    def alarms(self, now: float) -> Iterator[Alarm]:
        """Yield the release of each item whose embargo has lifted, in the order of their times."""
        due = [(name, held) for name, held in self._held() if held.until <= now]
        overtaken = self._overtaken({name for name, held in due if held.key is None})
        for name, held in sorted(due, key=lambda pair: (pair[1].until, pair[1].offset)):
            if name in overtaken:
                self._let_go(name)
                continue
            partition = name[0], self._waiting[name].partition
            source = Record(*partition, held.offset, held.key, b"\n".join(each.value or b"" for each in held.outputs))
            yield Alarm("embargo_lifted", partition, partial(self._release, name, held), source)

    def report(self, metrics: Metrics) -> None:
        """As for `Handler`."""
        indefinite = sum(held.until == _INDEFINITE for _, held in self._held())
        metrics.set_held(len(self._waiting) - indefinite, indefinite, max(time.time() - self.due_at, 0))

    def _release(self, name: _Name, held: _Held) -> Result:
        self._let_go(name)
        return Result("summarized", held.outputs, held.labels)

    def _let_go(self, name: _Name) -> None:
        self._set(name, replace(self._waiting[name], held=None))

    def _overtaken(self, unkeyed: Collection[_Name]) -> set[_Name]:
        """Those of these items that have a later version at another worker, where a record with no key may go."""
        found = self._find_entries({name[1] for name in unkeyed}) if unkeyed else {}
        items = [((key.partition[0], key.owner), _CODEC.load(key, stored)) for key, stored in found.items()]
        return {name for name, item in items if name in unkeyed and item.rank > self._waiting[name].rank}

    def _held(self) -> list[tuple[_Name, _Held]]:
        return [(name, item.held) for name, item in self._waiting.items() if item.held]

    def _find(self, name: _Name) -> _Item | None:
        return self._settled.get(name) or self._waiting.get(name)

    def _check_room(self, staged: Mapping[_Name, _Item]) -> None:
        # A new version of a held item is always let in, or the old one would go out in its place.
        added = [item.held.size() for name, item in staged.items() if item.held and name not in self._waiting]
        full = len(self._waiting) + len(added) > self._most_held or self._held_bytes + sum(added) > _MOST_HELD_BYTES
        if added and full:
            raise InputError(
                "too_many_held",
                f"this worker already holds {len(self._waiting):,} embargoed items in {self._held_bytes:,} bytes, "
                f"and may hold EVSUM_MAX_HELD_ITEMS in {_MOST_HELD_BYTES:,}; make room, then replay",
            )

    def _set(self, name: _Name, item: _Item) -> None:
        self._forget(name)
        self._changed[StateKey((name[0], item.partition), name[1])] = item
        if item.held:
            self._waiting[name], self._due_at = item, None
            self._held_bytes += item.held.size()
        else:
            self._settled[name] = item
            if len(self._settled) > _REMEMBERED:
                self._forget(next(iter(self._settled)))

    def _forget(self, name: _Name) -> None:
        if item := self._settled.pop(name, None) or self._waiting.pop(name, None):
            self._changed[StateKey((name[0], item.partition), name[1])] = None
            if item.held:
                self._held_bytes -= item.held.size()
                self._due_at = None


def _embargo(message: Message, record: Incoming) -> float | None:
    """The Unix time until which to hold a message.

    One whose embargo lifted while it waited in the topic is held too, as its kill may be waiting behind it.
    """
    if (moment := message.held_until()) is None:
        return None
    until = moment.timestamp()
    return until if until > min(time.time(), record.timestamp / 1000) else None
