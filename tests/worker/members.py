"""Consumers that are members of a test's group."""

from kafka import OffsetAndMetadata, TopicPartition

from .apache_kafka import wait_until


def joined(kafka, pipeline, **config):
    consumer = kafka.consumer(group_id=pipeline.group, heartbeat_interval_ms=200, **config)
    consumer.subscribe([pipeline.input])
    wait_until(lambda: consumer.poll(1000) or consumer.assignment(), "the consumer to join")
    return consumer


def offsets(pipeline, partition, offset):
    return {TopicPartition(pipeline.input, partition): OffsetAndMetadata(offset, "", -1)}
