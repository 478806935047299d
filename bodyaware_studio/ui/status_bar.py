"""The status bar: who is seated or what is being done, the last note, the progress and Cancel."""

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, side_by_side


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.status, self.note, self.progress = label(), label(), QProgressBar(textVisible=False)
        for text, share in ((self.status, 1), (self.note, 2)):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.addWidget(text, share)
        self.progress.setFixedSize(160, 10)
        self.progress.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stop computing (Esc).", session.cancel)
        self.addPermanentWidget(side_by_side(self.progress, self.cancel))
        session.changed.connect(self.note.clear)
        session.changed.connect(self._show_idle)
        session.noted.connect(self.note.setText)
        session.worker.progressed.connect(self._show_progress)
        session.worker.settled.connect(self._show_idle)

    def _show_progress(self, activity: str, share: float) -> None:
        if self._session.worker.busy:
            self.status.setText(f"{activity}…")
            self.progress.setValue(round(100 * share))
            self.cancel.setEnabled(True)

    def _show_idle(self) -> None:
        session = self._session
        if not session.worker.busy:
            advice = "The body model is missing." if session.missing_model else "Out of date. Press Sit body."
            self.status.setText(session.document.person.name if session.is_current else advice)
            self.progress.reset()
            self.cancel.setEnabled(False)
