"""The dialog that says what can be done at home to a real chair, and shows the sit before and after."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QPushButton, QSizePolicy, QWidget

from bodyaware_studio.project.editing import real_chair_on_show
from bodyaware_studio.project.original import Original
from bodyaware_studio.ui.export_tasks import ExportRequest, ExportTasks
from bodyaware_studio.ui.panels.pressure_maps import ColourBar, PressureMap
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import accessible, button, label, qt_image, scroll_area, side_by_side, stack_in
from bodyaware_studio.ui.worker import Job, WorkQueue, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.ui.prescription import Prescription

_JOB = "adapt"
_PICTURE = QSize(270, 320)
_SIDES = ("As it is", "Adapted")
_ALLOWED = {"pads": "Pads may be added", "cutting": "The legs may be cut"}
_NOTHING_TO_ADAPT = "Import the chair or add it as a board chair first, or choose it under Chairs."


class AdaptDialog(QDialog):
    """It leaves the document as it is. The dialog lasts as long as the window, and so keeps the user's choices."""

    def __init__(self, parent: QWidget, session: Session, exports: ExportTasks) -> None:
        super().__init__(parent)
        self._session, self._exports = session, exports
        self.changes, self.gain, self.checks = label(role="title"), label(role="hint"), label(role="hint")
        self.pictures = [accessible(label(), f"The sit: {side.lower()}") for side in _SIDES]
        self.maps = [(PressureMap(side, "seat"), PressureMap(side, "back")) for side in _SIDES]
        self._bar, self._sits = ColourBar(), QWidget()
        self.allowed = {name: QCheckBox(text) for name, text in _ALLOWED.items()}
        for box in self.allowed.values():
            box.setChecked(True)
            box.clicked.connect(lambda: self._prescribe())
        self.save = button("Save the page…", "A PDF of one page, with a drawing and the sizes.", self._save, True)
        self._lay_out()
        self._asked: tuple[Original, ExportRequest] | None = None
        self.prescription: Prescription | None = None
        self.finished.connect(self._forget)
        session.project_replaced.connect(self.reject)

    def _lay_out(self) -> None:
        grid = QGridLayout(self._sits)
        grid.setContentsMargins(0, 0, 0, 0)
        for side, (picture, (seat, back)) in enumerate(zip(self.pictures, self.maps, strict=True)):
            picture.setFixedSize(_PICTURE)
            grid.addWidget(label(_SIDES[side], "heading"), 0, 2 * side, 1, 2)
            grid.addWidget(picture, 1, 2 * side, 2, 1)
            for row, pressure_map in enumerate((back, seat), start=1):
                grid.addWidget(pressure_map, row, 2 * side + 1)
        grid.addWidget(self._bar, 3, 0, 1, 4)
        self._sits.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        buttons = side_by_side(*self.allowed.values(), button("Close", "", self.reject), self.save, shares=(0, 1, 0, 0))
        for each in buttons.findChildren(QPushButton):
            each.setAutoDefault(False)
        stack_in(self, scroll_area(self.changes, self.gain, self._sits, self.checks), buttons, margin=6)
        self.resize(QSize(940, 610).boundedTo(self.screen().availableSize()))

    def present(self, name: str | None = None) -> None:
        """Adapt the kept chair of this name, or else the real chair that is on show."""
        document = self._session.document
        chair = Original(name, document.kept_chairs[name]) if name else real_chair_on_show(document)
        if chair is None:
            self._session.warned.emit(_NOTHING_TO_ADAPT)
            return
        self._asked = chair, self._exports.default_request()
        self.setWindowTitle(f"Adapt “{chair.name}” for {document.person.name}")
        self._prescribe()
        self.open()

    def _prescribe(self) -> None:
        if self._asked is None:
            return
        (original, request), worker = self._asked, self._session.worker
        worker.cancel(lambda job: job.key == _JOB)
        self._show_message("Trying legs, pads and footrests…")
        allowed = {name: box.isChecked() for name, box in self.allowed.items()}
        work = lazy_call(
            "adapt_work.prescribe", original.chair, request, allowed, (2 * _PICTURE.width(), 2 * _PICTURE.height())
        )
        worker.submit(
            Job(request.revision, work, partial(self._show, request), self._show_message, WorkQueue.SEARCH, key=_JOB)
        )

    def _forget(self) -> None:
        self._session.worker.cancel(lambda job: job.key == _JOB)
        self._asked = self.prescription = None

    def _show_message(self, message: str) -> None:
        self.prescription = None
        self.changes.setText(message)
        for widget in (self.gain, self._sits, self.checks):
            widget.hide()
        self.save.setEnabled(False)

    def _show(self, request: ExportRequest, made: "Prescription") -> None:
        self.prescription = made
        self.changes.setText(made.changes)
        self.gain.setText(made.gain)
        self.checks.setText("\n".join(f"• {sentence}" for sentence in made.checks))
        self._bar.show_scale(made.top_kpa, request.units)
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        for shown, picture, maps, mats in zip(self.pictures, made.pictures, self.maps, made.mats, strict=True):
            pixmap = QPixmap.fromImage(qt_image(picture).scaledToHeight(round(ratio * _PICTURE.height()), smooth))
            pixmap.setDevicePixelRatio(ratio)
            shown.setPixmap(pixmap)
            for pressure_map, mat in zip(maps, mats or (None, None), strict=True):
                pressure_map.show_mat(mat, made.top_kpa)
        for widget in (self.gain, self._sits, self.checks):
            widget.show()
        self.save.setEnabled(True)

    def _save(self) -> None:
        if self._asked and self.prescription:
            original, request = self._asked
            if self._exports.write_adaptation(self.prescription, original.name, request):
                self.accept()
