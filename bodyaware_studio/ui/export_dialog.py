"""The export dialog: a preview of each export of the chair on the right, and a pack of those that are ticked."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.copies import MAX_COPIES
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.io.suffixes import MESH_FORMATS
from bodyaware_studio.reporting.exports.kinds import EXPORTS, PAGES
from bodyaware_studio.ui.export_tasks import ExportRequest, ExportTasks
from bodyaware_studio.ui.number_row import UnitScale
from bodyaware_studio.ui.preview_pane import PreviewPane
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import accessible, button, combo_box, finish_typing, side_by_side
from bodyaware_studio.ui.worker import Job, WorkQueue, lazy_call

_PREVIEW_JOB = "export preview"
# These are written together with another export, so they are not listed.
_COMPANIONS = {name for kind in EXPORTS.values() for name in kind.companions}


def _metres(box: QLineEdit) -> float:
    try:
        return UnitScale.of("mm").parse(box.text(), lambda metres: metres > 0)
    except InputError as error:
        raise InputError(f"{box.accessibleName()}: {error}") from None


class ExportDialog(QDialog):
    """Previews and writes exports. The dialog lasts as long as the window, and so keeps the user's choices."""

    def __init__(self, parent: QWidget, session: Session, exports: ExportTasks) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the chair on the right")
        self._session, self._exports, self._initial = session, exports, exports.default_request()
        self._unavailable: dict[str, str] | None = None  # by kind, why it cannot be made; None until that is known
        self.kinds, self.pane = accessible(QListWidget(), "Exports"), PreviewPane()
        self.rows = {
            name: QListWidgetItem(kind.label, self.kinds) for name, kind in EXPORTS.items() if name not in _COMPANIONS
        }
        for name, row in self.rows.items():
            row.setCheckState(Qt.CheckState.Checked if EXPORTS[name].preselected else Qt.CheckState.Unchecked)
        self.kinds.setCurrentRow(0)
        self.kinds.currentRowChanged.connect(lambda _: self._refresh())
        self.kinds.itemChanged.connect(self._ticked)
        self.one = button("Save this file…", "Write only the export that is shown.", self._write_one)
        self.pack = button(
            "Write the pack…", "Write all that are ticked into a new folder.", self._write_pack, primary=True
        )
        buttons = side_by_side(button("Close", "", self.reject), self.one, self.pack)
        for each in buttons.findChildren(QPushButton) + self.pane.findChildren(QPushButton):
            each.setAutoDefault(False)  # Return only enters a number

        left, right, layout = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        left.addWidget(self.kinds, 1)
        left.addLayout(self._options())
        right.addWidget(self.pane, 1)
        right.addWidget(buttons, 0, Qt.AlignmentFlag.AlignRight)
        layout.addLayout(left)
        layout.addLayout(right, 1)
        session.project_replaced.connect(self.reject)
        self.finished.connect(lambda _: self._stop_previews())

    def _options(self) -> QFormLayout:
        def length(name: str, metres: float) -> QLineEdit:
            box = accessible(QLineEdit(f"{1000 * metres:g} mm"), name)
            box.setToolTip("In millimetres, or with a unit: 17,4 and 1/4 in both work.")
            box.editingFinished.connect(self._refresh)
            return box

        preselected = Plywood()
        self.units = combo_box("Units", ("Millimetres", "Inches"), lambda _: self._refresh())
        self.page = combo_box("Page", [name.capitalize() for name in PAGES], lambda _: self._refresh())
        self.page.setCurrentIndex(PAGES.index(self._initial.page))
        self.mesh_format = combo_box("Meshes", [name.upper() for name in MESH_FORMATS])
        self.model_scale = accessible(QSpinBox(minimum=1, maximum=200), "Scale model, 1 to")
        self.model_scale.setValue(int(self._initial.model_scale))
        self.ply, self.cutter = (
            length("Plywood, as measured", preselected.thickness),
            length("Cutter", preselected.cutter),
        )
        self.sheet = length("Sheet length", preselected.length), length("Sheet width", preselected.width)
        self.clearance = length("Slot clearance", preselected.clearance)
        self.copies = accessible(QSpinBox(minimum=1, maximum=MAX_COPIES), "Copies to price")
        self.copies.setKeyboardTracking(False)
        self.copies.valueChanged.connect(lambda _: self._refresh())
        form, router = QFormLayout(), (self.ply, self.cutter, self.clearance, *self.sheet)
        for widget in (self.units, self.page, self.mesh_format, self.model_scale, *router, self.copies):
            form.addRow(widget.accessibleName(), widget)
        self.personal = QCheckBox("Weight and girths in the proposal")
        self.whole_set = QCheckBox("A pack for each chair of the set")
        self.priced = QCheckBox("Prices, maker and terms from the list")
        for box in (self.priced, self.whole_set):
            box.setChecked(True)
        for box in (self.priced, self.personal):
            box.toggled.connect(lambda _: self._refresh())
        for box in (self.priced, self.personal, self.whole_set):
            form.addRow(box)
        return form

    def present(self, kind: str = "") -> None:
        document = self._session.document
        if document.person.name != self._initial.revision.document.person.name:
            self.personal.setChecked(False)  # one client's consent is not another's
            self.copies.setValue(1)
        self._initial, self._unavailable = self._exports.default_request(), None
        self.whole_set.setVisible(bool(document.set_of(document.sides[1])))
        self.priced.setVisible(bool(self._initial.price_list))
        if kind:
            self.kinds.setCurrentItem(self.rows[kind])
        self.units.setCurrentIndex(int(self._initial.units.imperial))
        if parent := self.parentWidget():
            self.resize(parent.size() * 0.9)
        self.open()
        work = lazy_call("export_work.export_obstacles", self._initial)
        done = partial(self._show_unavailable, self._initial)
        self._session.worker.submit(Job(self._initial.revision, work, done, self.pane.show_message, WorkQueue.EXPORTS))
        self._refresh()

    def _show_unavailable(self, request: ExportRequest, reasons: dict[str, str]) -> None:
        if request is not self._initial:
            return
        self._unavailable = reasons
        if reasons[self._kind]:
            self.kinds.setCurrentItem(next(row for name, row in self.rows.items() if not reasons[name]))
        with QSignalBlocker(self.kinds):
            for name, row in self.rows.items():
                enabled = Qt.ItemFlag.ItemIsEnabled
                row.setFlags(row.flags() & ~enabled if reasons[name] else row.flags() | enabled)
                row.setToolTip(f"This cannot be made, as {reasons[name]}." if reasons[name] else "")
        self._enable()

    @property
    def _kind(self) -> str:
        return list(self.rows)[self.kinds.currentRow()]

    @property
    def _ticked_kinds(self) -> list[str]:
        possible = (name for name, why in (self._unavailable or {}).items() if name in self.rows and not why)
        return [name for name in possible if self.rows[name].checkState() == Qt.CheckState.Checked]

    def _request(self) -> ExportRequest | None:
        """Return the request with the chosen options, or show why they cannot be used and return None."""
        try:
            plywood = Plywood(*(_metres(box) for box in (self.ply, self.cutter, *self.sheet, self.clearance)))
        except InputError as error:
            self.pane.show_message(str(error))
            return None
        return replace(
            self._initial,
            units=replace(self._initial.units, imperial=bool(self.units.currentIndex())),
            model_scale=self.model_scale.value(),
            page=PAGES[self.page.currentIndex()],
            mesh_format=MESH_FORMATS[self.mesh_format.currentIndex()],
            plywood=plywood,
            personal=self.personal.isChecked(),
            whole_set=self.whole_set.isChecked(),
            price_list=self._initial.price_list if self.priced.isChecked() else None,
            copies=self.copies.value(),
        )

    def _ticked(self, row: QListWidgetItem) -> None:
        if row.checkState() == Qt.CheckState.Checked:
            self.kinds.setCurrentItem(row)  # so that it is seen before it is written
        self._enable()

    def _enable(self) -> None:
        self.one.setEnabled(self._unavailable is not None)
        self.pack.setEnabled(bool(self._ticked_kinds))

    def _stop_previews(self) -> None:
        self._session.worker.cancel(lambda job: job.key == _PREVIEW_JOB)

    def _refresh(self) -> None:
        self._stop_previews()
        self._enable()
        self.pane.show_message("Preparing the preview…")
        if request := self._request():
            work = lazy_call("export_work.export_preview", self._kind, request)
            done, failed = self.pane.show_preview, self.pane.show_message
            self._session.worker.submit(Job(request.revision, work, done, failed, WorkQueue.EXPORTS, key=_PREVIEW_JOB))

    def _write_one(self) -> None:
        finish_typing(self)
        if (request := self._request()) and self._exports.write_one(self._kind, request):
            self.accept()

    def _write_pack(self) -> None:
        finish_typing(self)
        if (request := self._request()) and self._exports.write_pack(self._ticked_kinds, request):
            self.accept()
