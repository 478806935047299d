"""Hidden folders in which files are written before they get their names, and the removal of those that a crash left."""

import os
import platform
import re
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# A lock on a folder is seen on one computer only, so each scratch folder's name says which computer made it.
_THIS_COMPUTER = f".{zlib.crc32(os.fsencode(platform.node())):08x}-"
_SCRATCH_NAME = re.compile(r"\.([0-9a-f]{8}-)?[0-9a-f]{12}\.part")
_ABANDONED_AFTER_S = 3600
_NAMES_LISTED_PER_WRITE = 200
_sweeps_to_skip: dict[Path, int] = {}


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Makes an empty, private folder in `parent`, and removes it and all that is still in it when the block ends.

    If the program is killed first, a later call for the same parent removes it.
    """
    _sweep(parent)
    with ExitStack() as stack:
        while True:
            folder = parent / f"{_THIS_COMPUTER}{secrets.token_hex(6)}.part"
            # On Windows, a file would take a private folder's access rights with it when it is moved out.
            folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
            stack.callback(_remove, folder)
            # Another program's sweep may take the folder in the moment before it is locked.
            if stack.enter_context(_locking(folder)) is not False and folder.exists():
                break
        yield folder


@contextmanager
def _locking(folder: Path) -> Iterator[bool | None]:
    """Tries to lock the folder until the block or the process ends. Yields None if the system has no such locks."""
    with ExitStack() as stack:
        locked = None
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                locked = True
            except BlockingIOError:
                locked = False
            except OSError:
                locked = None
        yield locked


def _sweep(parent: Path) -> None:
    """Removes abandoned scratch folders. A large parent is listed less often, so that filling one takes linear time."""
    if skips := _sweeps_to_skip.pop(parent, 0):
        _sweeps_to_skip[parent] = skips - 1
        return
    with suppress(OSError):
        names = os.listdir(parent)  # noqa: PTH208 - a Path for each name would be several times slower
        if len(names) >= _NAMES_LISTED_PER_WRITE:
            _sweeps_to_skip[parent] = len(names) // _NAMES_LISTED_PER_WRITE
        for name in filter(_SCRATCH_NAME.fullmatch, names):
            _remove_if_abandoned(parent / name)


def _remove_if_abandoned(path: Path) -> None:
    with suppress(OSError), _locking(path) as locked:
        if locked is False:
            return
        writer_has_ended = locked and path.name.startswith(_THIS_COMPUTER)
        if writer_has_ended or time.time() - path.lstat().st_mtime > _ABANDONED_AFTER_S:
            _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()  # what release 0.2.0 left behind may be a file
