"""The panel that says which measurement would change the chair most. That is computed while the worker is idle."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal

from bodyaware_studio.project.document import Document
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, side_by_side, stacked
from bodyaware_studio.ui.worker import Priority, WorkQueue, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.design.measuring import Sensitivity

_JOB = "next measurement"


def _fitted_chair(document: Document) -> object:
    return document.chair_digest("conditioned")


class NextMeasurement(EditorPanel):
    chosen = Signal(str)

    def __init__(self, session: Session, write_sheet: Callable[[], object]) -> None:
        super().__init__(session)
        self._asked_for: object = None
        self.sensitivities: list[Sensitivity] | None = None
        self.advice = label(role="hint")
        self.advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.advice.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.enter = button("Enter it", "Go to that measurement.", self._choose)
        self.sheet = button("Measuring sheet…", "A page to print, with the few measurements that matter.", write_sheet)
        self.set_contents(stacked(self.advice, side_by_side(self.enter, self.sheet)))
        self.refresh_on(self._show, session.changed, session.computed)

    def showEvent(self, event: object) -> None:
        self._show()

    def _choose(self) -> None:
        if self.sensitivities:
            self.chosen.emit(self.sensitivities[0].measurement)

    def _on_computed(self, sensitivities: list["Sensitivity"]) -> None:
        self.sensitivities = sensitivities
        self._show()

    def _show(self) -> None:
        session, wanted = self.session, (self.session.project, _fitted_chair(self.session.document))
        if self._asked_for not in (None, wanted):
            self._asked_for = self.sensitivities = None
            session.worker.cancel(lambda job: job.key == _JOB)
        if self._asked_for is None and session.is_settled and self.isVisible():
            self._asked_for, work = wanted, lazy_call("work.next_measurements", session.document)
            session.run(
                work, self._on_computed, _fitted_chair, queue=WorkQueue.SEARCH, priority=Priority.IDLE, key=_JOB
            )
        if self.sensitivities is not None:
            from bodyaware_studio.reporting.wording.measuring import describe_next_measurement

            self.advice.setText(describe_next_measurement(self.sensitivities, session.display.units))
        self.advice.setEnabled(self.sensitivities is not None)
        self.enter.setEnabled(bool(self.sensitivities))
