"""The banners above the views: what went wrong, what is out of date, and what the window needs from the user."""

from contextlib import suppress

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bodyaware_studio.ui.banner import Banner
from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.projects import Projects
from bodyaware_studio.ui.session import Session


class Notices(QWidget):
    def __init__(self, session: Session, files: FileTasks, projects: Projects) -> None:
        super().__init__()
        self._session, self._projects = session, projects
        # A failed write has a banner of its own, since the next edit clears a complaint.
        self.complaint, self.failed_write, self.stale = Banner.closable(), Banner.closable(), Banner({})
        self.model = Banner(
            {
                "Find the file…": lambda: files.load_body_model(session.missing_model),
                "Use the open body": files.use_open_body,
            }
        )
        self.failed_backup, self.file = Banner.closable(), Banner({"Save as…": lambda: projects.save(ask=True)})
        self.recovery = Banner({"Recover": self._recover, "Delete": self._delete})
        self._offer_recovery()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        about_files = self.recovery, self.file, self.failed_backup
        for banner in (*about_files, self.model, self.stale, self.failed_write, self.complaint):
            layout.addWidget(banner)
        session.complained.connect(self.complaint.say)
        session.write_failed.connect(self.failed_write.say)
        session.changed.connect(self._show)
        projects.state_changed.connect(self._show)
        projects.backups.problem_changed.connect(self.failed_backup.say)

    def _offer_recovery(self) -> None:
        """Several windows may have crashed together, so each answer brings up the next backup."""
        self._orphan = orphan = self._projects.backups.newest_orphan()
        work = f"Work on “{orphan.origin.path.name}”" if orphan and orphan.origin else "Work"
        self.recovery.say(f"{work} that was not saved has been kept from last time." if orphan else "")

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
        self.file.say(self._projects.file_problem)
        document, missing = self._session.document, self._session.missing_model
        self.model.say(
            f"This project was made with your own SMPL file, {missing.name}. Where is it?" if missing else ""
        )
        self.stale.say(
            " ".join(
                f"“{name}” is stale. Changed since it was made: {', '.join(changes)}."
                for name in dict.fromkeys(document.sides)
                if (changes := document.changed_since(name))
            )
        )
