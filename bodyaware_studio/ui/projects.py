"""The commands New, Open and Save, the recent files, and recovery after a crash."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bodyaware_studio.errors import StudioError
from bodyaware_studio.io.atomic import real_path
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.history import History
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.backups import PROJECT_SUFFIX, Backups, OrphanedBackup
from bodyaware_studio.ui.project_file import FileVersion
from bodyaware_studio.ui.revision import OpenProject, Revision
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import Priority, WorkQueue, lazy_call

_MAX_RECENT = 8
_BACK_UP_EVERY_MS = 3000


class ProjectManager(QObject):
    """Opens and saves projects. Saves run in the background, but leaving a project blocks, so that no edit is lost."""

    state_changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.backups = Backups(self, session)
        self._timer = QTimer(self, interval=_BACK_UP_EVERY_MS)
        self._timer.timeout.connect(self.back_up)
        self._timer.timeout.connect(self.check_file_in_background)
        self._timer.start()

    @property
    def path(self) -> Path | None:
        file = self._session.project.file
        return file.path if file else None

    @property
    def changed(self) -> bool:
        """Whether the window holds anything that its file does not, as far as the last check of the file showed."""
        project = self._session.project
        return self._session.document != project.saved or project.on_disk != project.file

    @property
    def file_problem(self) -> str:
        """What another window or program has done to the project's file, or "" if nothing."""
        found = self._session.project.on_disk
        if found is None or found == self._session.project.file:
            return ""
        event = "changed by another window or program" if found.digest else "deleted or moved"
        return f"“{found.path.name}” has been {event}, so it does not hold what this window shows."

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]

    def check_file(self) -> None:
        """Wait for any save, and then compare the file with what this window last opened or saved."""
        self._session.worker.finish(WorkQueue.FILES)
        if self.path:
            self._record_file_version(FileVersion.on_disk(self.path))

    def check_file_in_background(self) -> None:
        """Check the file on the worker, so that a slow network disk does not hold up the window."""
        if path := self.path:
            run = partial(self._session.run, queue=WorkQueue.FILES, priority=Priority.IDLE, key="check the file")
            run(lambda *_: FileVersion.on_disk(path, trust_dates=True), self._record_file_version)

    def _record_file_version(self, found: FileVersion) -> None:
        project = self._session.project
        if found.path == self.path and found != project.on_disk:
            project.on_disk = found
            self.back_up()
            self.state_changed.emit()

    def may_leave(self) -> bool:
        """Ask about any unsaved changes, and return whether they are then on disk or discarded."""
        self.check_file()
        answer = dialogs.ask_about_changes(self._window, self.file_problem) if self.changed else "discard"
        if answer == "save":
            self.save()
            self.check_file()
            return not self.changed
        return answer == "discard"

    def new(self) -> None:
        if self.may_leave():
            self._enter(OpenProject.of(Document()))

    def choose_and_open(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Projects", (PROJECT_SUFFIX,)):
            self.open(path)

    def open(self, path: Path) -> None:
        remarks: list[str] = []
        if self.may_leave() and (found := self._read(path, remarks.append)):
            self._add_recent(path)
            self._enter(OpenProject.of(*found))
            self._session.warned.emit(" ".join(remarks))

    def save(self, ask: bool = False) -> None:
        self._session.worker.finish(WorkQueue.FILES)  # a Save as that is under way decides where this one goes
        if replaced := self._version_to_replace(ask):
            revision = self._session.revision
            work = lazy_call("work.save", replaced, revision.document)
            self._session.write(revision, work, partial(self._on_saved, revision), WorkQueue.FILES)

    def _version_to_replace(self, ask: bool) -> FileVersion | None:
        """Return where to save, with the version that the user agrees to lose there, or None if they cancel."""
        own = self._session.project.file
        path = own.path if own and not ask else self._ask_for_path()
        while path:
            found = FileVersion.on_disk(path)
            # The file dialog has asked about replacing any other file.
            if not (own and real_path(path) == real_path(own.path) and found.conflicts_with(own)):
                return found
            answer = dialogs.ask_about_conflict(self._window, path.name)
            if answer == "replace":
                return found
            path = self._ask_for_path() if answer == "save as" else None
        return None

    def _ask_for_path(self) -> Path | None:
        stem = file_stem(self._session.document.person.name)
        return dialogs.ask_to_save(self._window, "Save the project", stem, (PROJECT_SUFFIX,))

    def _on_saved(self, revision: Revision, file: FileVersion) -> None:
        project = revision.project
        project.saved, project.file, project.on_disk = revision.document, file, file
        self._add_recent(file.path)
        self.back_up()
        self.state_changed.emit()
        self._session.noted.emit(f"Saved {file.path}")

    def _read(
        self, path: Path, remark: Callable[[str], None] = lambda text: None
    ) -> tuple[Document, FileVersion] | None:
        from bodyaware_studio.project.file import read_project

        try:
            document, content = read_project(path, remark)
        except StudioError as error:
            self._session.warned.emit(str(error))
            return None
        return document, FileVersion.of_content(path.absolute(), content)

    def _enter(self, project: OpenProject) -> None:
        self._session.replace_project(project)
        self.back_up()

    def _add_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent]))[:_MAX_RECENT]
        QSettings().setValue("recent", "\n".join(map(str, paths)))

    def back_up(self) -> None:
        session = self._session
        self.backups.update(session.document if self.changed else None, session.project.file)

    def recover(self, orphan: OrphanedBackup) -> None:
        """Open a backup with the file version that the crashed window knew, so that Save notices any change since."""
        if self.may_leave() and (found := self._read(orphan.path)):
            self._session.worker.finish(WorkQueue.FILES)
            self.backups.adopt(orphan)
            self._enter(OpenProject(History(found[0]), None, orphan.project_file, orphan.project_file))
            self.check_file()

    def close(self, keep_backup: bool) -> None:
        """Stop the worker, once it has finished its writes."""
        self._timer.stop()
        if keep_backup:
            self.check_file()
            self.back_up()
        self._session.worker.stop()
        self.backups.close(keep_backup)
