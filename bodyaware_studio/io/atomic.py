"""Atomic file writes, which either finish or leave the old file untouched."""

import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bodyaware_studio.errors import ExportError
from bodyaware_studio.io.scratch import scratch_folder


@contextmanager
def atomic_write(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `path` only if the block ends without an error.

    A symbolic link is followed, and a replaced file keeps its permissions. Only its owner can read a `private` file.
    """
    target = real_path(path)
    try:
        if obstacle := reason_not_to_replace(target):
            raise ExportError(f"{path} could not be written: {obstacle}.")
        with scratch_folder(target.parent) as scratch:
            temporary = scratch / "draft"
            with temporary.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _move_into_place(temporary, target, private)
    except OSError as error:
        raise ExportError(f"{path} could not be written: {error.strerror or error}.") from error


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links


def reason_not_to_replace(path: Path) -> str:
    """Return the reason that the file must not be replaced, or "" if it may be or does not exist."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return ""
    if not stat.S_ISREG(mode):
        return "it is a folder" if stat.S_ISDIR(mode) else "it is not a plain file"
    # The system lets root write to anything, so the file's own permissions are consulted too.
    if not mode & 0o222 or not os.access(path, os.W_OK):
        return "it is read-only"
    return ""


def _move_into_place(temporary: Path, target: Path, private: bool) -> None:
    if sys.platform == "win32":
        # Unlike a rename, this keeps the old file's access rights. It fails if there is no old file.
        if ctypes.windll.kernel32.ReplaceFileW(str(target), str(temporary), None, 0, None, None):
            return
    else:
        with suppress(OSError):  # there is no old file, or the disk has no permissions, as with FAT
            if private:
                temporary.chmod(0o600)
            else:
                _copy_permissions(target, temporary)
    temporary.replace(target)


def _copy_permissions(source: Path, temporary: Path) -> None:
    old = source.stat()
    with suppress(OSError):
        shutil.chown(temporary, group=old.st_gid)
        shutil.chown(temporary, user=old.st_uid)  # only root may give a file away
    with suppress(OSError):
        shutil.copystat(source, temporary)  # for the extended attributes, which on Linux hold the access control list
        os.utime(temporary)
    mode = stat.S_IMODE(old.st_mode)
    if temporary.stat().st_gid != old.st_gid:  # the new group gets no more than everyone had
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    temporary.chmod(mode)


def write_bytes(path: Path, content: bytes, private: bool = False) -> None:
    with atomic_write(path, private) as stream:
        stream.write(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ExportError(f"The folder {path} could not be made: {error.strerror}.") from error
