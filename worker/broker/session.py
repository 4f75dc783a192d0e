"""One stretch of membership in the consumer group: poll, then write and commit, until anything fails."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import structlog
from kafka import OffsetAndMetadata, TopicPartition, errors
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from kafka.structs import MemberState

from ..records import WHOLE_INPUT, Incoming, Outgoing, Partition, StateKey
from ..settings import LoopSettings
from .assignor import OneActiveAssignor
from .clients import BrokerError, Cluster, close_client, kafka_errors, within
from .intake import Intake
from .offsets import OffsetCommits
from .reader import Reader
from .state_log import StateLog
from .topics import prepare_topics
from .writer import make_producer, send_all

log = structlog.get_logger(__name__)

# A join that completes between two polls is begun again, so polls are long and follow each other at once.
_POLL_MS = 500
# While a commit is under way, so that its answer is not left waiting on an idle topic.
_BRIEF_POLL_MS = 20
_PROBE_SECONDS = 5
# No topic has this partition, so its committed offset is never held up by an open transaction.
_PROBED_PARTITION = 2**31 - 1
# From this version on, a broker refuses the transaction of a worker that has lost its partitions.
_FENCING_VERSION = (2, 5)


@dataclass
class TransactionalId:
    """One id for the life of the process. Zombies are fenced by their group generation, not by this id."""

    name: str
    used: bool = False


class Session:
    """A consumer and a producer that are used until the first failure, and then both thrown away.

    After an error, kafka-python's producer may fail good records or send aborted offsets again. New clients that start
    from the committed offsets are the one recovery that is right for every fault.

    Attributes:
        limits: The largest record in bytes that each written topic takes.
        state: The entries of the owned partitions.
    """

    def __init__(self, cluster: Cluster, settings: LoopSettings, transactional_id: TransactionalId) -> None:
        self._cluster = cluster
        self._settings = settings
        self._transactional_id = transactional_id
        self._exactly_once = settings.delivery == "exactly-once"
        written = [settings.output_topic, settings.dead_letter_topic, settings.state_topic]
        compacted = {settings.state_topic, *([settings.output_topic] if settings.compacted_output else [])}
        self.limits = prepare_topics(
            cluster, read=settings.input_topics, write=written, keep_all=set(written) - compacted, compacted=compacted
        )
        self.state = StateLog(cluster)
        self._intake = Intake(cluster.options.get("max_poll_records"))
        session_ms = round(settings.session_timeout_seconds * 1000)
        self._clients = ExitStack()
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            if self._exactly_once or transactional_id.used:
                # Making it settles any transaction that the session before left open.
                self._producer = self._transactional_producer
            if not self._exactly_once:
                self._producer = make_producer(cluster, self.limits)
                self._clients.callback(close_client, self._producer)
            self._consumer = cluster.consumer(
                group_id=settings.group_id,
                value_deserializer=self._intake,
                # An incremental fetch leaves out idle partitions, whose lag would stay unknown after a rebalance.
                enable_incremental_fetch_sessions=cluster.options.get("enable_incremental_fetch_sessions", False),
                partition_assignment_strategy=[
                    OneActiveAssignor if settings.one_active else RoundRobinPartitionAssignor
                ],
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=cluster.options.get("heartbeat_interval_ms", min(1000, session_ms // 4)),
                # The stall time-out ends the process first, so slow work alone never costs the membership.
                max_poll_interval_ms=max(round(settings.stall_timeout_seconds * 2500), session_ms),
            )
            self._clients.callback(close_client, self._consumer)
            self._commits = OffsetCommits(self._consumer, cluster.timeout_seconds)
            self._clients.callback(self._abandon_commit)
            self._consumer.subscribe(settings.input_topics)
            on_failure.pop_all()
        #: The membership under which the consumer's positions were last set from the committed offsets.
        self._member: Any = None
        self._member_at = self._answered_at = time.monotonic()
        self._owned: list[Partition] = []
        #: The latest membership under which the state in memory was known to be current.
        self._restored: Any = None
        #: A Unix time, and where the owned partitions ended just after it.
        self._mark: tuple[float, dict[Partition, int]] | None = None

    @property
    def needs_restore(self) -> bool:
        """Whether `restore` must be run before the next poll."""
        return self._member is not None and self._restored is None

    def poll(self) -> list[Incoming]:
        """Return the next records, oldest first, or none after a short wait.

        Each must be passed to `commit` before the next poll, as done or as left over.

        Raises:
            BrokerError: Kafka failed, or the group has not let this worker in for too long.
        """
        with kafka_errors("consume"):
            polled = self._intake.poll(self._consumer, _BRIEF_POLL_MS if self._commits.under_way else _POLL_MS)
            # Taken now, so that a commit is fenced if the partitions move while their records are being handled.
            member = self._consumer.group_metadata()
            if not polled or member != self._member:
                self._commits.finish()
            now = time.monotonic()
            if polled:
                self._answered_at = now
            elif now - self._answered_at > _PROBE_SECONDS:
                # With every broker gone, a poll looks just as it does on an idle topic.
                self._committed(TopicPartition(self._settings.input_topics[0], _PROBED_PARTITION))
                self._answered_at = now
            if member.state is not MemberState.STABLE:
                self._member = None
                # A rebalance waits for a dead member's session and a live one's commit. Past that, the client is stuck.
                if now - self._member_at > self._settings.session_timeout_seconds + self._cluster.timeout_seconds:
                    raise BrokerError("join", "the consumer group did not finish rebalancing")
                return []
            self._member_at = now
            if member != self._member:
                self._take_up(member)
                return []
            return polled

    def restore(self) -> Iterator[None]:
        """Fill `state.entries`, yielding now and then. No input is read meanwhile.

        Raises:
            BrokerError: Kafka failed.
            SettingsError: The state is of a format that this worker does not know.
        """
        if self._owned:
            yield from self.state.restore([WHOLE_INPUT] if self._settings.one_active else self._owned)
        self._restored = self._member

    def commit(
        self,
        done: Sequence[Incoming],
        outputs: Sequence[Outgoing],
        changes: Mapping[StateKey, bytes | None],
        left_over: Sequence[Incoming] = (),
    ) -> None:
        """Write `outputs`, check that each is acknowledged, and only then commit `changes` and the offsets of `done`.

        Changes and offsets are one transaction, which holds the outputs too under exactly-once or for a compacted
        topic. Offsets alone may still be under way on return: see `when_committed`. The records in `left_over` will be
        polled again.

        Raises:
            BrokerError: Any step failed. The offsets were committed only if all outputs were written.
        """
        # It is by its offsets that a transaction is fenced, so one without input repeats those already reached.
        reached = {(record.topic, record.partition): record.offset + 1 for record in done} or self._positions()
        offsets = {TopicPartition(*partition): OffsetAndMetadata(at, "", -1) for partition, at in reached.items()}
        entries = self.state.records(changes, self.limits[self._settings.state_topic])
        # On an older broker a transaction would fence nobody, and the order of the writes is all that there is.
        fenced = self._exactly_once or (entries and self._producer.config["api_version"] >= _FENCING_VERSION)
        transaction = self._transactional_producer if fenced else None
        seconds = self._cluster.timeout_seconds
        if entries or transaction:
            self._commits.finish()  # or its older offsets could land on top of these, and lag behind the state
            within(seconds, "commit", lambda: self._write_then_commit(outputs, entries, offsets, transaction))
        else:
            with kafka_errors("produce"):
                send_all(self._producer, outputs, seconds)
            self._commits.start(offsets, self._member)
        if done:
            with kafka_errors("consume"):
                self._intake.put_back(self._consumer, left_over, kept=len(done))

    def when_committed(self, call: Callable[[], None]) -> None:
        """Have `call` made, now or within a later call of the session, once the last `commit` has gone through."""
        self._commits.then(call)

    def finish_commit(self) -> None:
        """Wait until the last `commit` has gone through.

        Raises:
            BrokerError: It failed.
        """
        self._commits.finish()

    def caught_up_to(self) -> float | None:
        """Return a recent Unix time before which all input has been polled, or None if there is none as yet.

        The lag that fetches report will not do: it is stale after a pause, and never 0 under a steady backlog.
        """
        if self._member is None or not self._owned:
            return None
        moment, ends = self._mark = self._mark or (time.time(), self._end_reader.ends(self._owned))
        if any(at < ends[partition] for partition, at in self._positions().items()):
            return None
        self._mark = None
        return moment

    def lag(self) -> dict[Partition, int | None] | None:
        """Return how many offsets each owned partition is behind: None before its first fetch, or in a rebalance."""
        if self._member is None:
            return None
        consumer = self._consumer
        with kafka_errors("consume"):
            places = {p: (consumer.highwater(p), consumer.position(p, 0)) for p in consumer.assignment()}
        return {p: None if end is None or at is None else max(end - at, 0) for p, (end, at) in places.items()}

    def close(self) -> None:
        """Leave the group and close both clients."""
        self._clients.close()

    def _abandon_commit(self) -> None:
        with suppress(BrokerError):
            self._commits.finish(wait=False)

    @cached_property
    def _transactional_producer(self) -> Any:
        """Made on first use, so that a worker which never has state needs no right to transactions."""
        self._transactional_id.used = True
        producer = make_producer(self._cluster, self.limits, self._transactional_id.name)
        self._clients.callback(close_client, producer)
        try:
            within(self._cluster.timeout_seconds, "produce", producer.init_transactions)
        except BrokerError as error:
            raise BrokerError(
                "produce",
                f"cannot start a transaction, which state and exactly-once need ({error}); check the brokers' "
                f"transaction.state.log settings, and the right to transactional ids {self._settings.group_id}-*",
            ) from error
        return producer

    @cached_property
    def _end_reader(self) -> Reader:
        # The consumer's own requests would queue behind its waiting fetch.
        return self._clients.enter_context(closing(Reader(self._cluster, uncommitted=True)))

    def _write_then_commit(
        self, outputs: Sequence[Outgoing], entries: Sequence[Outgoing], offsets: dict[Any, Any], transaction: Any
    ) -> None:
        table = self._settings.compacted_output
        if not transaction:
            send_all(self._producer, outputs)
            send_all(self._producer, entries)
            self._consumer.commit(offsets, self._cluster.timeout_ms)
            return
        inside = self._exactly_once or table
        if not inside:
            send_all(self._producer, outputs)
        transaction.begin_transaction()
        if table:
            # In a table the last write stands, even an aborted one for most readers. With the offsets sent first, a
            # worker that has lost its partitions writes nothing, and no other takes over while this one still can.
            transaction.send_offsets_to_transaction(offsets, self._member)
        send_all(transaction, [*outputs, *entries] if inside else entries)
        if not table:
            transaction.send_offsets_to_transaction(offsets, self._member)
        transaction.commit_transaction()

    def _positions(self) -> dict[Partition, int]:
        with kafka_errors("consume"):
            positions = {p: self._consumer.position(p, self._cluster.timeout_ms) for p in self._owned}
        if None in positions.values():
            raise BrokerError("consume", "Kafka did not say where a partition starts")
        return positions

    def _take_up(self, member: Any) -> None:
        before, self._owned, known = self._owned, sorted(self._consumer.assignment()), self._restored
        self._resume_from_committed()
        # With no generation in between, nobody else can have changed the state.
        unbroken = known and known.member_id == member.member_id and member.generation_id - known.generation_id <= 1
        self._member, self._mark = member, None
        self._restored = member if unbroken and before == self._owned else None

    def _resume_from_committed(self) -> None:
        """Start every owned partition from its committed offset.

        kafka-python keeps its position in a partition that it owns before and after a rebalance, even when it missed
        a generation in which another worker owned that partition and moved on.
        """
        deadline = time.monotonic() + self._cluster.timeout_seconds
        for partition in self._owned:
            # The first answer may be the kept reply to an old request that a poll gave up on.
            self._committed(partition, deadline)
            offset = self._committed(partition, deadline)
            if offset is None:
                self._consumer.seek_to_beginning(partition)
            else:
                self._consumer.seek(partition, offset)
        log.info("partitions_assigned", partitions=[f"{topic}:{number}" for topic, number in self._owned])

    def _committed(self, partition: Any, deadline: float | None = None) -> int | None:
        seconds = _PROBE_SECONDS if deadline is None else max(deadline - time.monotonic(), 0)
        try:
            offset: int | None = self._consumer.committed(partition, timeout_ms=seconds * 1000)
        except errors.KafkaTimeoutError as error:
            raise BrokerError("consume", "Kafka did not answer a request for the group's offsets") from error
        return offset
