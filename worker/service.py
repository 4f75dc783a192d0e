"""Putting a worker together and running it as a process."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from prometheus_client import disable_created_metrics

from evsum import Summarizer

from .handler import SummaryHandler
from .health import serve_http
from .loop import Worker
from .settings import WorkerSettings, likely_typos

log = structlog.get_logger(__name__)


@contextmanager
def started(worker: Worker) -> Iterator[tuple[SummaryHandler, str]]:
    """Serve a worker's HTTP endpoints and load its models; yield the handler to run and the endpoints' URL."""
    settings = worker.settings
    disable_created_metrics()  # type: ignore[no-untyped-call]
    with serve_http(settings.http_host, settings.http_port, worker.health, worker.metrics.registry) as url:
        log.info("listening", url=url)
        summarizer = Summarizer(**settings.summary_options())
        summarizer.warm_up()
        handler = SummaryHandler(summarizer, settings.output_topic)
        handler.check()
        worker.metrics.describe_build(
            model_version=summarizer.model_version, method=summarizer.options.method, delivery=settings.delivery
        )
        # All that is loaded by now lives as long as the process, and full collections need not walk it again.
        gc.freeze()
        yield handler, url


def run_until_signalled(settings: WorkerSettings) -> None:
    """Run a worker until SIGTERM or SIGINT, after which it commits its batch and returns."""
    worker = Worker(settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: worker.stop())
    for name, meant in likely_typos(os.environ).items():
        log.warning("unknown_setting", variable=name, did_you_mean=meant)
    with started(worker) as (handler, _url):
        worker.run(handler)
    log.info("stopped")
