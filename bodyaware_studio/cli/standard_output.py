"""Wraps standard output, so that its failures can be told from those of other files."""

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
    """The program that reads the output, such as `head`, has closed the pipe, and no files are left to write."""


class StandardOutput(io.TextIOBase):
    """An unbuffered stream, so that a failure occurs while it can still be reported."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream  # None if the program was started without one
        self.outlives_reader = False  # whether to carry on after the pipe closes

    def write(self, text: str) -> int:
        if self._stream is not None:
            try:
                self._stream.write(text)
                self._stream.flush()
            except OSError as error:
                # Otherwise Python would flush the buffer again at exit, and print a second error.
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
