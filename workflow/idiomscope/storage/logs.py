"""Copying a job's standard error to its log file."""

import contextlib
import io
import sys
import traceback
from collections.abc import Generator
from typing import TextIO


class _Tee(io.TextIOBase):
    """A stream that writes to both the terminal and a log file."""

    def __init__(self, terminal: TextIO, log_file: io.FileIO) -> None:
        self.terminal = terminal
        self.log_file = log_file

    def write(self, text: str) -> int:
        # On a full disk the log cannot be written, and the terminal must still show why.
        with contextlib.suppress(OSError):
            self.log_file.write(text.encode(errors="replace"))
        self.terminal.write(text)
        self.terminal.flush()
        return len(text)


@contextlib.contextmanager
def tee_stderr_to_log(path: str) -> Generator[None]:
    """Copy standard error, and the traceback of any exception, to the file at `path`."""
    with io.FileIO(path, "w") as log_file, contextlib.redirect_stderr(_Tee(sys.stderr, log_file)):
        try:
            yield
        except Exception:
            log_file.write(traceback.format_exc().encode(errors="replace"))
            raise
