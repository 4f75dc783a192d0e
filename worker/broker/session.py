"""One stretch of membership in the consumer group: poll, then write and commit, until anything fails."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import structlog
from kafka import OffsetAndMetadata, TopicPartition, errors
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from kafka.structs import MemberState

from ..records import Incoming, Outgoing, Partition
from ..settings import WorkerSettings
from .clients import BrokerError, Cluster, close_client, kafka_errors, within
from .intake import Intake
from .topics import prepare_topics
from .writer import make_producer, send_all

log = structlog.get_logger(__name__)

# A join that completes between two polls is begun again, so polls are long and follow each other at once.
_POLL_MS = 500
_PROBE_SECONDS = 5
# No topic has this partition, so its committed offset is never held up by an open transaction.
_PROBED_PARTITION = 2**31 - 1


class Session:
    """A consumer and a producer that are used until the first failure, and then both thrown away.

    After an error, kafka-python's producer may fail good records or send aborted offsets again. New clients that start
    from the committed offsets are the one recovery that is right for every fault.

    Attributes:
        limits: The largest record in bytes that each written topic takes.
    """

    def __init__(self, cluster: Cluster, settings: WorkerSettings, transactional_id: str | None) -> None:
        self._cluster = cluster
        self._settings = settings
        self._transactional = transactional_id is not None
        self.limits = prepare_topics(
            cluster,
            read=settings.input_topics,
            write=[settings.output_topic, settings.dead_letter_topic],
            keep_all=True,
        )
        self._intake = Intake(cluster.options.get("max_poll_records"))
        session_ms = round(settings.session_timeout_seconds * 1000)
        with ExitStack() as clients:
            self._producer = make_producer(cluster, self.limits, transactional_id)
            clients.callback(close_client, self._producer)
            if self._transactional:
                # This also settles any transaction that the session before left open.
                within(cluster.timeout_seconds, "produce", self._producer.init_transactions)
            self._consumer = cluster.consumer(
                group_id=settings.group_id,
                value_deserializer=self._intake,
                partition_assignment_strategy=[RoundRobinPartitionAssignor],
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=cluster.options.get("heartbeat_interval_ms", min(1000, session_ms // 4)),
                # The stall time-out ends the process first, so slow work alone never costs the membership.
                max_poll_interval_ms=max(round(settings.stall_timeout_seconds * 2500), session_ms),
            )
            clients.callback(close_client, self._consumer)
            self._consumer.subscribe(settings.input_topics)
            self._clients = clients.pop_all()
        #: The membership under which the consumer's positions were last set from the committed offsets.
        self._member: Any = None
        self._member_at = self._answered_at = time.monotonic()

    def poll(self) -> list[Incoming]:
        """Return the next records, oldest first, or none after a short wait.

        Each must be passed to `commit` before the next poll, as done or as left over.

        Raises:
            BrokerError: Kafka failed, or the group has not let this worker in for too long.
        """
        with kafka_errors("consume"):
            polled = self._intake.poll(self._consumer, _POLL_MS)
            # Taken now, so that a commit is fenced if the partitions move while their records are being handled.
            member = self._consumer.group_metadata()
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
                self._resume_from_committed()
                self._member = member
                return []
            return polled

    def commit(self, done: Sequence[Incoming], outputs: Sequence[Outgoing], left_over: Sequence[Incoming]) -> None:
        """Write `outputs`, check that each is acknowledged, and only then commit the offsets of `done`.

        Under exactly-once all of that is one transaction. The records in `left_over` will be polled again.

        Raises:
            BrokerError: Any step failed. The offsets were committed only if all outputs were written.
        """
        last = {(record.topic, record.partition): record.offset for record in done}
        offsets = {TopicPartition(*partition): OffsetAndMetadata(at + 1, "", -1) for partition, at in last.items()}
        within(self._cluster.timeout_seconds, "commit", lambda: self._write_then_commit(outputs, offsets))
        with kafka_errors("consume"):
            self._intake.put_back(self._consumer, left_over, kept=len(done))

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

    def _write_then_commit(self, outputs: Sequence[Outgoing], offsets: dict[Any, Any]) -> None:
        if self._transactional:
            self._producer.begin_transaction()
            send_all(self._producer, outputs)
            self._producer.send_offsets_to_transaction(offsets, self._member)
            self._producer.commit_transaction()
        else:
            send_all(self._producer, outputs)
            self._consumer.commit(offsets, self._cluster.timeout_ms)

    def _resume_from_committed(self) -> None:
        """Start every owned partition from its committed offset.

        kafka-python keeps its position in a partition that it owns before and after a rebalance, even when it missed
        a generation in which another worker owned that partition and moved on.
        """
        partitions = sorted(self._consumer.assignment())
        deadline = time.monotonic() + self._cluster.timeout_seconds
        for partition in partitions:
            # The first answer may be the kept reply to an old request that a poll gave up on.
            self._committed(partition, deadline)
            offset = self._committed(partition, deadline)
            if offset is None:
                self._consumer.seek_to_beginning(partition)
            else:
                self._consumer.seek(partition, offset)
        log.info("partitions_assigned", partitions=[f"{topic}:{number}" for topic, number in partitions])

    def _committed(self, partition: Any, deadline: float | None = None) -> int | None:
        seconds = _PROBE_SECONDS if deadline is None else max(deadline - time.monotonic(), 0)
        try:
            offset: int | None = self._consumer.committed(partition, timeout_ms=seconds * 1000)
        except errors.KafkaTimeoutError as error:
            raise BrokerError("consume", "Kafka did not answer a request for the group's offsets") from error
        return offset
