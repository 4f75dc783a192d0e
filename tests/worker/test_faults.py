"""No input is lost under any fault, and under exactly-once none has its outcome twice."""

import os
from contextlib import closing

import pytest

from .apache_kafka import Kafka
from .faults import FAULTS, Scene, balance, run_faults
from .pipeline import Pipeline, patched

pytestmark = pytest.mark.kafka

SEED = int(os.environ.get("EVSUM_TEST_SEED", "1"))
DELIVERIES = ["at-least-once", "exactly-once"]

COMMITS_FIRST = """
from evsum_worker.broker import session

def commit_then_write(self, outputs, entries, offsets, transaction):
    self._consumer.commit(offsets)
    session.send_all(self._producer, outputs)

session.Session._write_then_commit = commit_then_write
"""


@pytest.fixture(scope="module")
def three_nodes(java, tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("three-nodes"), nodes=3) as cluster:
        yield cluster


def survive(cluster, folder, delivery, faults, messages):
    with closing(Pipeline(cluster, folder)) as pipeline:
        injected = run_faults(pipeline, faults, messages=messages, seed=SEED, delivery=delivery)
        ledger = balance(pipeline)
    print(f"\n{delivery}, seed {SEED}: {ledger} after {injected.total()} faults: {dict(injected)}")  # noqa: T201
    assert ledger.inputs >= messages
    assert (ledger.lost, ledger.wrong) == (0, 0)
    assert ledger.repeated == 0 or delivery == "at-least-once"


@pytest.mark.timeout(900)
@pytest.mark.parametrize("delivery", DELIVERIES)
def test_each_fault_once(three_nodes, tmp_path, delivery):
    survive(three_nodes, tmp_path, delivery, FAULTS, messages=8000)


@pytest.mark.long
@pytest.mark.timeout(7200)
@pytest.mark.parametrize("delivery", DELIVERIES)
def test_many_faults(three_nodes, tmp_path, delivery):
    faults = FAULTS * 4 + (Scene.kill, Scene.zombie) * 9
    survive(three_nodes, tmp_path, delivery, faults, messages=200_000)


def test_the_suite_catches_a_worker_that_commits_before_it_writes(bare_pipeline):
    run_faults(bare_pipeline, [Scene.refuse_writes], messages=1000, seed=SEED, command=patched(COMMITS_FIRST))
    assert balance(bare_pipeline).lost > 0
