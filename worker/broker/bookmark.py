"""Remembering how far a command has read, as the offsets of a consumer group that has no members."""

from collections.abc import Iterable, Mapping
from contextlib import closing

from kafka import OffsetAndMetadata, TopicPartition

from ..records import Partition
from .clients import Cluster, kafka_errors


def read_bookmarks(cluster: Cluster, group: str, partitions: Iterable[Partition]) -> dict[Partition, int]:
    """Return the next offset to read in each partition: 0 where none was saved."""
    with kafka_errors("consume"), closing(cluster.consumer(group_id=group)) as consumer:
        return {p: consumer.committed(TopicPartition(*p), timeout_ms=cluster.timeout_ms) or 0 for p in partitions}


def save_bookmarks(cluster: Cluster, group: str, offsets: Mapping[Partition, int]) -> None:
    """Save the next offset to read in each partition."""
    with kafka_errors("commit"), closing(cluster.consumer(group_id=group)) as consumer:
        saved = {TopicPartition(*partition): OffsetAndMetadata(at, "", -1) for partition, at in offsets.items()}
        consumer.commit(saved, cluster.timeout_ms)
