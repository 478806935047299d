"""New, open, save, the recent files, and recovery after a crash."""

import secrets
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, QObject, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bodyaware_studio.files.text import file_stem
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import Priority

_SUFFIX = "bodyaware"
_MOST_RECENT = 8
_BACK_UP_EVERY_MS = 3000


class Projects(QObject):
    state_changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.path: Path | None = None
        self._saved: Document | None = session.document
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
    def changed(self) -> bool:
        return self._session.document != self._saved

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]

    def once_safe(self, proceed: Callable[[], object]) -> None:
        """Proceeds when there are no unsaved changes, or the user has saved or discarded them."""
        answer = dialogs.ask_about_changes(self._window) if self.changed else "discard"
        if answer == "save":
            self.save(then=proceed)
        elif answer == "discard":
            proceed()

    def new(self) -> None:
        self.once_safe(lambda: self._adopt(Document(), None))

    def choose_and_open(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Projects", (_SUFFIX,)):
            self.open(path)

    def open(self, path: Path) -> None:
        self.once_safe(
            lambda: self._session.run(lambda work: work.load, path, done=lambda document: self._adopt(document, path))
        )

    def _adopt(self, document: Document, path: Path | None) -> None:
        self._session.start_over(document)
        self._now_saved(document, path)

    def save(self, ask: bool = False, then: Callable[[], object] = lambda: None) -> None:
        document = self._session.document
        path = (
            self.path
            if self.path and not ask
            else dialogs.ask_to_save(self._window, "Save the project", file_stem(document.person.name), (_SUFFIX,))
        )

        def done(_: object) -> None:
            self._now_saved(document, path)
            self._session.noted.emit(f"Saved {path}")
            then()

        if path:
            self._session.run(lambda work: work.save, path, document, done=done, cancellable=False)

    def _now_saved(self, document: Document, path: Path | None) -> None:
        self.path, self._saved = path, document
        if path:
            QSettings().setValue(
                "recent", "\n".join(map(str, list(dict.fromkeys([path.resolve(), *self.recent]))[:_MOST_RECENT]))
            )
        self.back_up()
        self.state_changed.emit()

    def back_up(self) -> None:
        document = self._session.document
        if not self.changed:
            self._backed_up = None
            self._backup.unlink(missing_ok=True)
        elif document is not self._backed_up:
            self._backed_up = document
            self._session.run(
                lambda work: work.save,
                self._backup,
                document,
                done=lambda _: None,
                priority=Priority.HINT,
                slot="backup",
            )

    def orphan(self) -> Path | None:
        """The newest backup left by a crash."""
        orphans = [
            path for path in self._folder.glob(f"*.{_SUFFIX}") if path != self._backup and _lock_for(path).tryLock(0)
        ]
        return max(orphans, key=lambda path: path.stat().st_mtime, default=None)

    def recover(self, orphan: Path) -> None:
        def done(document: Document) -> None:
            self._adopt(document, None)
            self._saved = None
            orphan.replace(self._backup)
            self.state_changed.emit()

        self.once_safe(lambda: self._session.run(lambda work: work.load, orphan, done=done))

    def close(self, keep_backup: bool) -> None:
        self._timer.stop()
        if not keep_backup:
            self._backup.unlink(missing_ok=True)
        self._lock.unlock()


def _lock_for(backup: Path) -> QLockFile:
    lock = QLockFile(str(backup.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it goes stale when its process is gone, never by age
    return lock
