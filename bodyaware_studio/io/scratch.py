"""Hidden scratch folders for unfinished files, and the removal of those that a crash left behind."""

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
    """Yield an empty, private folder in `parent`, and remove the folder with its content when the block ends.

    If the program is killed first, a later call for the same parent removes the folder.
    """
    _sweep(parent)
    with ExitStack() as stack:
        while True:
            folder = parent / f"{_THIS_COMPUTER}{secrets.token_hex(6)}.part"
            # On Windows, a file would take a private folder's access rights with it when it is moved out.
            folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
            stack.callback(_remove, folder)
            # Another program's sweep may take the folder in the moment before it is locked.
            if stack.enter_context(_try_lock(folder)) is not False and folder.exists():
                break
        yield folder


@contextmanager
def _try_lock(folder: Path) -> Iterator[bool | None]:
    """Try to lock the folder until the block ends. Yield whether that worked, or None if the system has no locks."""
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
                pass
        yield locked


def _sweep(parent: Path) -> None:
    """Remove abandoned scratch folders. A large parent is listed less often, so that filling it takes linear time."""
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
    with suppress(OSError), _try_lock(path) as locked:
        if locked is False:
            return
        writer_has_ended = locked and path.name.startswith(_THIS_COMPUTER)
        if writer_has_ended or time.time() - path.lstat().st_mtime > _ABANDONED_AFTER_S:
            _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()  # what release 0.2.0 left behind may be a file
