"""Says which measurement would change the chair most. It is worked out while nothing else is wanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal

from bodyaware_studio.project.document import Document
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session, call
from bodyaware_studio.ui.widgets import button, label, side_by_side, stacked
from bodyaware_studio.ui.worker import Lane, Priority

if TYPE_CHECKING:
    from bodyaware_studio.design.measuring import Sensitivity

_JOB = "next measurement"


def _fitted_chair(document: Document) -> object:
    return document.origin("conditioned")


class NextMeasurement(EditorPanel):
    chosen = Signal(str)

    def __init__(self, session: Session, write_sheet: Callable[[], object]) -> None:
        super().__init__(session)
        self._asked_for: object = None
        self.worths: list[Sensitivity] | None = None
        self.words = label(role="hint")
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.enter = button("Enter it", "Go to that measurement.", self._choose)
        self.sheet = button("Measuring sheet…", "A page to print, with the few measurements that matter.", write_sheet)
        self.hold(stacked(self.words, side_by_side(self.enter, self.sheet)))
        self.follow(self._show, session.changed, session.computed)

    def showEvent(self, event: object) -> None:
        self._show()

    def _choose(self) -> None:
        if self.worths:
            self.chosen.emit(self.worths[0].measurement)

    def _take(self, worths: list["Sensitivity"]) -> None:
        self.worths = worths
        self._show()

    def _show(self) -> None:
        session, wanted = self.session, (self.session.project, _fitted_chair(self.session.document))
        if self._asked_for not in (None, wanted):
            self._asked_for = self.worths = None
            session.worker.cancel(lambda job: job.slot == _JOB)
        if self._asked_for is None and session.is_settled and self.isVisible():
            self._asked_for, work = wanted, call(lambda work: work.next_measurements, session.document)
            session.run(work, self._take, _fitted_chair, lane=Lane.SEARCH, priority=Priority.IDLE, slot=_JOB)
        if self.worths is not None:
            from bodyaware_studio.reporting.wording.measuring import next_in_words

            self.words.setText(next_in_words(self.worths, session.display.units))
        self.words.setEnabled(self.worths is not None)
        self.enter.setEnabled(bool(self.worths))
