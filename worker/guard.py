"""Deciding who is to blame when a record fails: the message, which is dead-lettered, or the worker, which stops."""

from collections.abc import Mapping

import structlog

from evsum.errors import EvsumError, InputError, SettingsError

from .dead_letter import dead_letter
from .handler import Handler
from .records import Incoming, Result

log = structlog.get_logger(__name__)


class BrokenWorkerError(EvsumError):
    """The worker fails on good input too. Going on would drain the topic into dead letters."""


class Guard:
    """Gives every record exactly one result, all of whose outputs fit their topics."""

    def __init__(self, handler: Handler, dead_letter_topic: str, max_internal_errors: int) -> None:
        self._handler = handler
        self._topic = dead_letter_topic
        self._max_internal_errors = max_internal_errors
        self._internal_errors = 0

    def result(self, record: Incoming, limits: Mapping[str, int]) -> Result:
        """Handle a record, or make it a dead letter.

        Raises:
            SettingsError: The settings are at fault.
            BrokenWorkerError: A bug is failing all messages.
        """
        where = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
        try:
            result = self._handler.handle(record)
            _check_sizes(result, limits)
        except InputError as error:
            fault = error
            log.warning("dead_letter", reason=fault.code, error=fault.message, **where)
        except SettingsError:
            raise
        except Exception as bug:
            log.error("internal_error", exc_info=bug, **where)
            self._stop_if_broken()
            fault = InputError("internal_error", f"evsum failed on this message with {type(bug).__name__}")
        else:
            if result.outcome != "tombstone":
                self._internal_errors = 0
            return result
        return Result("dead_letter", [dead_letter(record, fault, self._topic, limits[self._topic])], reason=fault.code)

    def _stop_if_broken(self) -> None:
        try:
            self._handler.check()
        except Exception as bug:
            raise BrokenWorkerError("broken", "a bug fails the built-in sample too, so no message is to blame") from bug
        self._internal_errors += 1
        if self._internal_errors >= self._max_internal_errors:
            raise BrokenWorkerError(
                "broken",
                f"{self._internal_errors} messages in a row hit a bug; "
                "to dead-letter them and go on, raise EVSUM_MAX_INTERNAL_ERRORS",
            )


def _check_sizes(result: Result, limits: Mapping[str, int]) -> None:
    # Checked before sending, since one record that the broker refuses fails every later send of that producer.
    for output in result.outputs:
        if (size := output.size()) > limits[output.topic]:
            raise InputError(
                "output_too_large",
                f"its output takes {size:,} bytes and {output.topic} allows {limits[output.topic]:,}; "
                "raise the topic's max.message.bytes, restart the worker and replay",
            )
