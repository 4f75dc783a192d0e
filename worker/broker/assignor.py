"""Giving every partition to one member of the group, while the others stand by."""

from typing import Any

from kafka.coordinator.assignors.abstract import AbstractPartitionAssignor
from kafka.protocol.consumer.metadata import ConsumerProtocolAssignment, ConsumerProtocolSubscription

_GENERATION_BYTES = 4


class OneActiveAssignor(AbstractPartitionAssignor):  # type: ignore[misc]
    """The member that was active most recently stays so, since it has the state in memory."""

    name = "evsum-one-active"

    def __init__(self) -> None:
        self._active_in = 0

    def metadata(self, topics: set[str]) -> Any:
        return ConsumerProtocolSubscription(0, sorted(topics), self._active_in.to_bytes(_GENERATION_BYTES))

    def assign(self, cluster: Any, members: list[Any]) -> dict[str, Any]:
        active = max(members, key=lambda member: (bytes(member.metadata.user_data), member.member_id))
        everything = [(topic, sorted(cluster.partitions_for_topic(topic) or ())) for topic in active.metadata.topics]
        return {m.member_id: ConsumerProtocolAssignment(0, everything if m is active else [], b"") for m in members}

    def on_assignment(self, assignment: Any, generation: int) -> None:
        if assignment.partitions():
            self._active_in = generation
