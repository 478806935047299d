"""New, open, save, the recent files, and recovery after a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, QObject, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bodyaware_studio.errors import StudioError
from bodyaware_studio.files.text import file_stem
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.history import History
from bodyaware_studio.ui.revision import Project, Revision
from bodyaware_studio.ui.session import Session, call
from bodyaware_studio.ui.worker import Job, Lane, Priority

_SUFFIX = "bodyaware"
_MOST_RECENT = 8
_BACK_UP_EVERY_MS = 3000


class Projects(QObject):
    """Saving goes on behind the user. Leaving a project is one step, so that no edit can fall into the middle of it."""

    state_changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._backed_up: Document | None = None
        # A backup whose lock is free belongs to a program that died.
        self._folder = (
            Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"
        )
        QDir().mkpath(str(self._folder))
        self._backup = self._folder / f"{secrets.token_hex(8)}.{_SUFFIX}"
        self._lock = _lock_for(self._backup)
        self._lock.tryLock(0)
        self._timer = QTimer(self, interval=_BACK_UP_EVERY_MS)
        self._timer.timeout.connect(self.back_up)
        self._timer.start()

    @property
    def path(self) -> Path | None:
        return self._session.project.path

    @property
    def changed(self) -> bool:
        return self._session.document != self._session.project.saved

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]

    def may_leave(self) -> bool:
        """Whether all changes are on disk, once the user has been asked, or else have been discarded."""
        self._finish_saving()
        answer = dialogs.ask_about_changes(self._window) if self.changed else "discard"
        if answer == "save":
            self.save()
            self._finish_saving()
            return not self.changed
        return answer == "discard"

    def new(self) -> None:
        if self.may_leave():
            self._enter(Project.of(Document()))

    def choose_and_open(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Projects", (_SUFFIX,)):
            self.open(path)

    def open(self, path: Path) -> None:
        if self.may_leave() and (document := self._read(path)):
            self._remember(path)
            self._enter(Project.of(document, path))

    def save(self, ask: bool = False) -> None:
        self._finish_saving()  # a Save as that is under way decides where this one goes
        path = (
            self.path
            if self.path and not ask
            else dialogs.ask_to_save(
                self._window, "Save the project", file_stem(self._session.document.person.name), (_SUFFIX,)
            )
        )
        if path:
            revision = self._session.revision
            work = call(lambda work: work.save, path, revision.document)
            self._session.write(revision, work, lambda _: self._saved(revision, path), Lane.FILES)

    def _saved(self, revision: Revision, path: Path) -> None:
        revision.project.path, revision.project.saved = path, revision.document
        self._remember(path)
        self.back_up()
        self.state_changed.emit()
        self._session.noted.emit(f"Saved {path}")

    def _finish_saving(self) -> None:
        self._session.worker.finish(Lane.FILES)

    def _read(self, path: Path) -> Document | None:
        from bodyaware_studio.files.project import open_project

        try:
            return open_project(path)
        except StudioError as error:
            self._session.complained.emit(str(error))
            return None

    def _enter(self, project: Project) -> None:
        self._session.start_over(project)
        self.back_up()

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent]))[:_MOST_RECENT]
        QSettings().setValue("recent", "\n".join(map(str, paths)))

    def back_up(self) -> None:
        """Removing the backup queues like writing it, so that neither can overtake the other."""
        session = self._session
        unsaved = session.document if self.changed else None
        if unsaved is not self._backed_up:
            self._backed_up = unsaved
            work = call(lambda work: work.back_up, self._backup, unsaved)
            session.worker.submit(
                Job(
                    session.revision,
                    work,
                    lambda _: None,
                    lambda problem: session.complained.emit(f"Your changes are not backed up. {problem}"),
                    Lane.FILES,
                    Priority.HINT,
                    "backup",
                    writes=True,
                )
            )

    def orphan(self) -> Path | None:
        """The newest backup left by a crash."""
        orphans = [
            path for path in self._folder.glob(f"*.{_SUFFIX}") if path != self._backup and _lock_for(path).tryLock(0)
        ]
        return max(orphans, key=lambda path: path.stat().st_mtime, default=None)

    def recover(self, orphan: Path) -> bool:
        if not (self.may_leave() and (document := self._read(orphan))):
            return False
        self._finish_saving()
        with suppress(OSError):  # it is then offered once more
            orphan.replace(self._backup)
        self._enter(Project(History(document), saved=None))
        return True

    def close(self, keep_backup: bool) -> None:
        """Stops the worker, once it has written what it owes."""
        self._timer.stop()
        if keep_backup:
            self.back_up()
        self._session.worker.stop()
        if not keep_backup:
            self._backup.unlink(missing_ok=True)
        self._lock.unlock()


def _lock_for(backup: Path) -> QLockFile:
    lock = QLockFile(str(backup.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it goes stale when its process is gone, never by age
    return lock
