"""Tells whether a project's file is still as a window last saw it, and saves over it only if it is."""

import hashlib
import stat
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from bodyaware_studio.errors import ExportError
from bodyaware_studio.io.atomic import atomic_write

_UNREADABLE = "unreadable"
_DATES_SETTLE_S = 5  # some disks keep dates only to two seconds
_WAIT_FOR_OTHER_SAVES_MS = 10_000


@dataclass(frozen=True)
class FileVersion:
    """A path, and the SHA-256 digest of what was there at some moment. The digest is None if there was no file."""

    path: Path
    digest: str | None

    @classmethod
    def of_content(cls, path: Path, content: bytes) -> "FileVersion":
        return cls(path, hashlib.sha256(content).hexdigest())

    @classmethod
    def on_disk(cls, path: Path, trust_dates: bool = False) -> "FileVersion":
        """Return the version that is on disk. With `trust_dates`, do not reread a file of unchanged size and dates."""
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                return cls(path, None)
            if trust_dates and abs(time.time() - status.st_mtime) > _DATES_SETTLE_S:
                signature = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
                return cls(path, _cached_digest(path, signature))
            return cls(path, _digest(path))
        except FileNotFoundError:
            return cls(path, None)
        except OSError:
            return cls(path, _UNREADABLE)

    def conflicts_with(self, known: "FileVersion") -> bool:
        """Return whether a save over this version would erase something other than the known one."""
        return self.digest not in (None, known.digest)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@lru_cache(maxsize=4)
def _cached_digest(path: Path, _signature: tuple[int, ...]) -> str:
    return _digest(path)


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def replace_version(known: FileVersion, content: bytes) -> FileVersion:
    """Write the file unless that would erase a version other than the known one, and return the new version."""
    # The lock keeps two windows from both passing the check before either has written. A save never depends on it.
    lock = QLockFile(str(data_folder() / "saving.lock"))
    lock.tryLock(_WAIT_FOR_OTHER_SAVES_MS)
    try:
        with atomic_write(known.path) as stream:
            stream.write(content)
            if FileVersion.on_disk(known.path).conflicts_with(known):
                raise ExportError(
                    f"{known.path} was not saved, as another window or program has just changed it. "
                    "Save again to choose what to do."
                )
    finally:
        lock.unlock()
    return FileVersion.of_content(known.path, content)
