"""Standard output, with its own failures told apart from those of every other file and pipe."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

from bodyaware_studio.errors import ExportError

# Windows reports a pipe without a reader as an invalid argument.
_NO_READER = (errno.EPIPE, errno.EINVAL)


class ReaderGone(Exception):  # noqa: N818 - a signal, not a fault
    """The reader, such as `head`, has had enough, and there is nobody else to work for."""


class StandardOutput(io.TextIOBase):
    """Writes at once, so that a failure is met where it can still be reported."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream  # None if the program was started without one
        self.outlives_reader = False

    def write(self, text: str) -> int:
        if self._stream is not None:
            try:
                self._stream.write(text)
                self._stream.flush()
            except OSError as error:
                # Or Python would try what is left in the buffer again as it exits, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
                if error.errno not in _NO_READER:
                    raise ExportError(f"Standard output could not be written: {error.strerror}.") from error
                if not self.outlives_reader:
                    raise ReaderGone from error
        return len(text)


@contextmanager
def guarded_output() -> Iterator[StandardOutput]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(output := StandardOutput(sys.stdout)):
        yield output
