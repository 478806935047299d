"""A window's private copy of its unsaved work, and the copies that crashed windows have left."""

import json
import os
import secrets
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from bodyaware_studio.project.document import Document
from bodyaware_studio.ui.project_file import FileVersion, data_folder
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import Job, Priority, WorkQueue, lazy_call

PROJECT_SUFFIX = "bodyaware"


@dataclass(frozen=True)
class OrphanedBackup:
    """A backup whose window has crashed."""

    path: Path
    project_file: FileVersion | None  # as that window last opened or saved it


class Backups(QObject):
    """Keeps a window's backup: a project file whose zip comment names the real one. An open window locks it."""

    problem_changed = Signal(str)  # empty once backups work again

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session, self._folder = session, data_folder() / "recovery"
        self.path = self._folder / f"{secrets.token_hex(8)}.{PROJECT_SUFFIX}"
        self._lock = _lock_for(self.path)
        self._requested: tuple[Document | None, FileVersion | None] = (None, None)
        self._problem = ""
        self._claim_folder()

    def _claim_folder(self) -> None:
        """Make the folder and the lock if they are missing. A failure is reported when the backup is written."""
        with suppress(OSError):
            if not Path(self._lock.fileName()).exists():
                self._lock.unlock()
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
                self._folder.chmod(0o700)

    def update(self, unsaved: Document | None, project_file: FileVersion | None) -> None:
        """Write the backup, or remove it if nothing is unsaved. Both are queued, so neither overtakes the other."""
        self._claim_folder()
        wanted = (unsaved, project_file) if unsaved else (None, None)
        is_missing = unsaved is not None and not os.path.exists(self.path)  # noqa: PTH110 - this one never raises
        if wanted == self._requested and not self._problem and not is_missing:
            return
        self._requested = wanted
        comment = json.dumps([str(project_file.path), project_file.digest]).encode() if project_file else b""
        job = Job(
            self._session.revision,
            lazy_call("work.back_up", self.path, unsaved, comment),
            done=lambda _: self._report(""),
            failed=lambda problem: self._report(f"Your changes are not backed up. {problem}"),
            queue=WorkQueue.FILES,
            priority=Priority.HINT,
            key="backup",
            writes=True,
        )
        self._session.worker.submit(job)

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            self.problem_changed.emit(problem)

    def newest_orphan(self) -> OrphanedBackup | None:
        dates = {}
        for path in self._folder.glob(f"*.{PROJECT_SUFFIX}"):
            with suppress(OSError):  # another window has just taken it
                if path != self.path and _lock_for(path).tryLock(0):
                    dates[path] = path.stat().st_mtime
        newest = max(dates, key=dates.__getitem__, default=None)
        return OrphanedBackup(newest, _project_file_of(newest)) if newest else None

    def adopt(self, orphan: OrphanedBackup) -> None:
        """Make an orphaned backup this window's own, so that the work is on disk at every moment."""
        with suppress(OSError):  # it is then offered once more
            orphan.path.replace(self.path)

    def close(self, keep: bool) -> None:
        if not keep:
            with suppress(OSError):  # it is then offered at the next start
                self.path.unlink()
        self._lock.unlock()


def _project_file_of(backup: Path) -> FileVersion | None:
    try:
        with zipfile.ZipFile(backup) as archive:
            path, digest = json.loads(archive.comment)
        return FileVersion(Path(path), digest)
    except (OSError, zipfile.BadZipFile, ValueError, TypeError):  # the project had no file, or the backup is damaged
        return None


def _lock_for(backup: Path) -> QLockFile:
    lock = QLockFile(str(backup.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it goes stale when its process is gone, never by age
    return lock
