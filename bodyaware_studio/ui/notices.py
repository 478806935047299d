"""The banners above the views: what went wrong, what is out of date, and what the window needs from the user."""

from pathlib import Path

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
        orphan = projects.orphan()
        self.recovery = Banner(
            {"Recover": lambda: self._recover(orphan), "Delete": lambda: self._delete(orphan)} if orphan else {}
        )
        self.recovery.say("Work that was not saved has been kept from last time." if orphan else "")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for banner in (self.recovery, self.model, self.stale, self.failed_write, self.complaint):
            layout.addWidget(banner)
        session.complained.connect(self.complaint.say)
        session.write_failed.connect(self.failed_write.say)
        session.changed.connect(self._show)

    def _recover(self, orphan: Path) -> None:
        self.recovery.setHidden(self._projects.recover(orphan))

    def _delete(self, orphan: Path) -> None:
        orphan.unlink(missing_ok=True)
        self.recovery.hide()

    def _show(self) -> None:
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
