"""Fixtures that start Apache Kafka. A test that uses one is marked `kafka`."""

import os
from contextlib import closing

import pytest

from .apache_kafka import Kafka, missing_tools
from .pipeline import Pipeline


@pytest.fixture(scope="session")
def java():
    """Skip without Java and Maven, except in CI, where a skip would hide that nothing was tested."""
    if missing := missing_tools():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"Apache Kafka needs Java 17 or later and Maven; not found: {', '.join(missing)}")


@pytest.fixture(scope="session")
def kafka(java, tmp_path_factory):
    """One broker that all tests share. A test that stops brokers starts its own."""
    with Kafka(tmp_path_factory.mktemp("kafka")) as cluster:
        yield cluster


@pytest.fixture
def bare_pipeline(kafka, tmp_path):
    """A pipeline whose topics do not exist yet."""
    with closing(Pipeline(kafka, tmp_path)) as pipeline:
        yield pipeline


@pytest.fixture
def pipeline(bare_pipeline):
    return bare_pipeline.create_topics()
