"""Writes that either finish or leave no trace."""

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
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Yields a stream whose content takes `path`'s place only when the block ends without an error.

    A symbolic link is followed, and a file that is replaced keeps its permissions. A `private` file is for its owner
    alone.
    """
    target = real_path(path)
    try:
        if obstacle := obstacle_to_replacing(target):
            raise ExportError(f"{path} could not be written: {obstacle}.")
        with scratch_folder(target.parent) as scratch:
            draft = scratch / "draft"
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _put_in_place(draft, target, private)
    except OSError as error:
        raise ExportError(f"{path} could not be written: {error.strerror or error}.") from error


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links


def obstacle_to_replacing(path: Path) -> str:
    """Says why the file at this path must not be replaced. The text is empty if it may be, or if there is none."""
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


def _put_in_place(draft: Path, target: Path, private: bool) -> None:
    if sys.platform == "win32":
        # Unlike a rename, this keeps the old file's access rights. It fails if there is no old file.
        if ctypes.windll.kernel32.ReplaceFileW(str(target), str(draft), None, 0, None, None):
            return
    else:
        with suppress(OSError):  # there is no old file, or the disk has no permissions, as with FAT
            if private:
                draft.chmod(0o600)
            else:
                _copy_permissions(target, draft)
    draft.replace(target)


def _copy_permissions(source: Path, draft: Path) -> None:
    old = source.stat()
    with suppress(OSError):
        shutil.chown(draft, group=old.st_gid)
        shutil.chown(draft, user=old.st_uid)  # only root may give a file away
    with suppress(OSError):
        shutil.copystat(source, draft)  # for the extended attributes, which on Linux hold the access control list
        os.utime(draft)
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:  # the new group gets no more than everyone had
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    draft.chmod(mode)


def write_bytes(path: Path, content: bytes, private: bool = False) -> None:
    with replacing(path, private) as stream:
        stream.write(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ExportError(f"The folder {path} could not be made: {error.strerror}.") from error
