"""The banners above the views: what went wrong, what is out of date, and what the window needs from the user."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.projects import ProjectManager
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, stack_in


class Banner(QFrame):
    """A strip with a message and buttons, which is hidden while it has no message. It never blocks the window."""

    def __init__(self, actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Add a button for each of the `actions`, or by default a Close button."""
        super().__init__()
        self.setObjectName("banner")
        self.message = label(role="hint")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.addWidget(self.message, 1)
        actions = {"Close": self.hide} if actions is None else actions
        self.buttons = {name: button(name, "", action) for name, action in actions.items()}
        for widget in self.buttons.values():
            layout.addWidget(widget)
        self.hide()

    def show_message(self, message: str) -> None:
        starts_with_field = message.split(":")[0].isidentifier()  # and not with a path, whose case must stay
        self.message.setText(message[:1].upper() + message[1:] if starts_with_field else message)
        self.setVisible(bool(message))


class Notices(QWidget):
    def __init__(self, session: Session, files: FileTasks, projects: ProjectManager) -> None:
        super().__init__()
        self._session, self._projects = session, projects
        # A failed write has a banner of its own, since the next edit clears a warning.
        self.warning, self.failed_write, self.stale = Banner(), Banner(), Banner({})
        find_model = {"Find the file…": lambda: files.load_body_model(session.missing_model)}
        self.model = Banner(find_model | {"Use the open body": files.use_open_body})
        self.failed_backup, self.file = Banner(), Banner({"Save as…": lambda: projects.save(ask=True)})
        self.recovery = Banner({"Recover": self._recover, "Delete": self._delete})
        self._offer_recovery()
        about_files = self.recovery, self.file, self.failed_backup
        stack_in(self, *about_files, self.model, self.stale, self.failed_write, self.warning)
        session.warned.connect(self.warning.show_message)
        session.write_failed.connect(self.failed_write.show_message)
        session.changed.connect(self._show)
        projects.state_changed.connect(self._show)
        projects.backups.problem_changed.connect(self.failed_backup.show_message)

    def _offer_recovery(self) -> None:
        """Offer the newest orphaned backup. Several windows may have crashed, so each answer brings up the next."""
        self._orphan = orphan = self._projects.backups.newest_orphan()
        work = f"Work on “{orphan.project_file.path.name}”" if orphan and orphan.project_file else "Work"
        self.recovery.show_message(f"{work} that was not saved has been kept from last time." if orphan else "")

    def _recover(self) -> None:
        if self._orphan:
            self._projects.recover(self._orphan)
        self._offer_recovery()

    def _delete(self) -> None:
        if self._orphan:
            with suppress(OSError):  # it is then offered again
                self._orphan.path.unlink()
        self._offer_recovery()

    def _show(self) -> None:
        self.file.show_message(self._projects.file_problem)
        document, missing = self._session.document, self._session.missing_model
        question = f"This project was made with your own SMPL file, {missing.name}. Where is it?" if missing else ""
        self.model.show_message(question)
        sentences = (
            f"“{name}” is stale. Changed since it was made: {', '.join(changes)}."
            for name in dict.fromkeys(document.sides)
            if (changes := document.changed_since(name))
        )
        self.stale.show_message(" ".join(sentences))
