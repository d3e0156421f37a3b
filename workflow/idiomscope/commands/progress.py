"""The progress line of `idiomscope run`, and the messages from which it is built."""

import json
import re
import shutil
import sys
import time
from typing import NamedTuple, Self

# The record separator of RFC 7464. It sets a message apart from the log that shares its pipe.
MESSAGE_PREFIX = "\x1e"
# Jobs draw tqdm bars on standard error: "scoring:  25%|##   | 25/100 [00:20<01:00, ...".
_PROGRESS_BAR_PATTERN = re.compile(
    r"(?P<task>.*?): +(?P<percentage>\d+%)\|.*\[[\d:]+<(?P<remaining_time>[\d:]+)"
)
_LOG_INTERVAL_SECONDS = 30


class JobProgress(NamedTuple):
    """A message from the logger plug-in, in Snakemake's process, to the `idiomscope` command."""

    finished_count: int
    total_count: int
    started_rule: str | None = None

    def serialize(self) -> str:
        return f"{MESSAGE_PREFIX}{json.dumps(self)}\n"

    @classmethod
    def parse(cls, payload: str) -> Self | None:
        """Return the message that follows `MESSAGE_PREFIX`, or None if `payload` is not one."""
        try:
            return cls(*json.loads(payload))
        except ValueError, TypeError:
            return None


class ProgressLine:
    """A status line that is rewritten on a terminal, and elsewhere repeated every 30 seconds."""

    def __init__(self) -> None:
        self._progress = JobProgress(0, 0)
        self._task = ""
        self._last_print_time = time.monotonic()

    def process_output(self, line: str) -> str:
        """Update the status from a line of Snakemake's output, and return it without any message.

        A message can follow other text, because a progress bar does not end its line.
        """
        text, _, payload = line.rpartition(MESSAGE_PREFIX)
        progress = JobProgress.parse(payload) if MESSAGE_PREFIX in line else None
        if progress is None:
            text = line
        bar = _PROGRESS_BAR_PATTERN.match(text)
        if bar:
            self._task = f"{bar['task']}, {bar['percentage']}, {bar['remaining_time']} left"
        if progress:
            self._progress = progress
            if progress.started_rule:
                self._task = progress.started_rule.replace("_", " ")
        if bar or progress:
            finished_count, total_count, _ = self._progress
            self._print(f"{finished_count} of {total_count} steps done: {self._task}")
        return text

    def clear(self) -> None:
        self._print("")

    def _print(self, status: str) -> None:
        if sys.stderr.isatty():
            max_length = shutil.get_terminal_size().columns - 1
            sys.stderr.write(f"\r{status[:max_length]}\x1b[K")
        elif status and time.monotonic() - self._last_print_time > _LOG_INTERVAL_SECONDS:
            print(status, file=sys.stderr)
            self._last_print_time = time.monotonic()
        sys.stderr.flush()
