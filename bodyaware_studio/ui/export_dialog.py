"""Every export of the chair on the right: a preview of each, and a pack of those that are ticked."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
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
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.io.suffixes import MESH_FORMATS
from bodyaware_studio.reporting.exports.kinds import EXPORTS, PAGES
from bodyaware_studio.ui.export_order import Order
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.number_row import Scale
from bodyaware_studio.ui.preview_pane import PreviewPane
from bodyaware_studio.ui.session import Session, call_export
from bodyaware_studio.ui.widgets import button, choice, finish_typing, side_by_side
from bodyaware_studio.ui.worker import Job, Lane

if TYPE_CHECKING:
    from bodyaware_studio.reporting.exports.previews import ExportPreview

_PREVIEW_SLOT = "export preview"
_COMPANIONS = {name for kind in EXPORTS.values() for name in kind.brings}


def _metres(box: QLineEdit) -> float:
    try:
        return Scale.of("mm").parse(box.text(), lambda metres: metres > 0)
    except InputError as error:
        raise InputError(f"{box.accessibleName()}: {error}") from None


class ExportDialog(QDialog):
    """One lasts as long as the window, and so keeps the user's choices."""

    def __init__(self, parent: QWidget, session: Session, exports: ExportTasks) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the chair on the right")
        self._session, self._exports, self._start = session, exports, exports.order()
        self._obstacles: dict[str, str] | None = None
        self.kinds, self.pane = QListWidget(), PreviewPane()
        self.kinds.setAccessibleName("Exports")
        self.rows = {
            name: QListWidgetItem(kind.label, self.kinds) for name, kind in EXPORTS.items() if name not in _COMPANIONS
        }
        for name, row in self.rows.items():
            row.setCheckState(Qt.CheckState.Checked if EXPORTS[name].usual else Qt.CheckState.Unchecked)
        self.kinds.setCurrentRow(0)
        self.kinds.currentRowChanged.connect(lambda _: self._refresh())
        self.kinds.itemChanged.connect(self._ticked)
        self.one = button("Save this file…", "Write only the export that is shown.", self._write_one)
        self.pack = button("Write the pack…", "Write all that are ticked into a new folder.", self._write_pack)
        self.pack.setObjectName("primary")
        buttons = side_by_side(button("Close", "", self.reject), self.one, self.pack)
        for each in buttons.findChildren(QPushButton) + self.pane.findChildren(QPushButton):
            each.setAutoDefault(False)  # Return only enters a number

        choices, shown, both = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        choices.addWidget(self.kinds, 1)
        choices.addLayout(self._options())
        shown.addWidget(self.pane, 1)
        shown.addWidget(buttons, 0, Qt.AlignmentFlag.AlignRight)
        both.addLayout(choices)
        both.addLayout(shown, 1)
        session.started_over.connect(self.reject)
        self.finished.connect(lambda _: self._stop_previews())

    def _options(self) -> QFormLayout:
        def length(name: str, metres: float) -> QLineEdit:
            box = QLineEdit(f"{1000 * metres:g} mm")
            box.setAccessibleName(name)
            box.setToolTip("In millimetres, or with a unit: 17,4 and 1/4 in both work.")
            box.editingFinished.connect(self._refresh)
            return box

        usual = Plywood()
        self.units = choice("Units", ("Millimetres", "Inches"), lambda _: self._refresh())
        self.page = choice("Page", [name.capitalize() for name in PAGES], lambda _: self._refresh())
        self.page.setCurrentIndex(PAGES.index(self._start.page))
        self.mesh_format = choice("Meshes", [name.upper() for name in MESH_FORMATS], lambda _: None)
        self.model_scale = QSpinBox(minimum=1, maximum=200, value=10)
        self.model_scale.setAccessibleName("Scale model, 1 to")
        self.ply, self.cutter = length("Plywood, as measured", usual.thickness), length("Cutter", usual.cutter)
        self.sheet = length("Sheet length", usual.length), length("Sheet width", usual.width)
        form = QFormLayout()
        for widget in (self.units, self.page, self.mesh_format, self.model_scale, self.ply, self.cutter, *self.sheet):
            form.addRow(widget.accessibleName(), widget)
        self.personal, self.whole_set = (
            QCheckBox("Weight and girths in the proposal"),
            QCheckBox("A pack for each chair of the set"),
        )
        self.personal.toggled.connect(lambda _: self._refresh())
        self.whole_set.setChecked(True)
        for box in (self.personal, self.whole_set):
            form.addRow(box)
        return form

    def present(self, kind: str = "") -> None:
        document = self._session.document
        if document.person.name != self._start.revision.document.person.name:
            self.personal.setChecked(False)  # one client's leave is not another's
        self._start, self._obstacles = self._exports.order(), None
        self.whole_set.setVisible(bool(document.set_of(document.sides[1])))
        if kind:
            self.kinds.setCurrentItem(self.rows[kind])
        self.units.setCurrentIndex(int(self._start.units.imperial))
        if parent := self.parentWidget():
            self.resize(parent.size() * 0.9)
        self.open()
        work = call_export(lambda work: work.export_obstacles, self._start)
        self._session.worker.submit(
            Job(self._start.revision, work, partial(self._know, self._start), self.pane.show_message, Lane.EXPORTS)
        )
        self._refresh()

    def _know(self, order: Order, obstacles: dict[str, str]) -> None:
        if order is not self._start:
            return
        self._obstacles = obstacles
        if obstacles[self._kind]:
            self.kinds.setCurrentItem(next(row for name, row in self.rows.items() if not obstacles[name]))
        for name, row in self.rows.items():
            self.kinds.blockSignals(True)
            row.setFlags(
                row.flags() & ~Qt.ItemFlag.ItemIsEnabled if obstacles[name] else row.flags() | Qt.ItemFlag.ItemIsEnabled
            )
            row.setToolTip(obstacles[name] and f"This cannot be made, as {obstacles[name]}.")
            self.kinds.blockSignals(False)
        self._enable()

    @property
    def _kind(self) -> str:
        return list(self.rows)[self.kinds.currentRow()]

    @property
    def _ticked_kinds(self) -> list[str]:
        possible = (name for name, why in (self._obstacles or {}).items() if name in self.rows and not why)
        return [name for name in possible if self.rows[name].checkState() == Qt.CheckState.Checked]

    def _order(self) -> Order | None:
        """None, with the cause on show, if the options cannot be had together."""
        try:
            plywood = Plywood(*(_metres(box) for box in (self.ply, self.cutter, *self.sheet)))
        except InputError as error:
            self.pane.show_message(str(error))
            return None
        return replace(
            self._start,
            units=replace(self._start.units, imperial=bool(self.units.currentIndex())),
            model_scale=self.model_scale.value(),
            page=PAGES[self.page.currentIndex()],
            mesh_format=MESH_FORMATS[self.mesh_format.currentIndex()],
            plywood=plywood,
            personal=self.personal.isChecked(),
            whole_set=self.whole_set.isChecked(),
        )

    def _ticked(self, row: QListWidgetItem) -> None:
        if row.checkState() == Qt.CheckState.Checked:
            self.kinds.setCurrentItem(row)  # so that it is seen before it is written
        self._enable()

    def _enable(self) -> None:
        self.one.setEnabled(self._obstacles is not None)
        self.pack.setEnabled(bool(self._ticked_kinds))

    def _stop_previews(self) -> None:
        self._session.worker.cancel(lambda job: job.slot == _PREVIEW_SLOT)

    def _refresh(self) -> None:
        self._stop_previews()
        self._enable()
        self.pane.show_message("Preparing the preview…")
        if order := self._order():
            work = call_export(lambda work: work.export_preview, self._kind, order)
            self._session.worker.submit(
                Job(order.revision, work, self._show, self._show, Lane.EXPORTS, slot=_PREVIEW_SLOT)
            )

    def _show(self, found: "ExportPreview | str") -> None:
        self.pane.show_message(found) if isinstance(found, str) else self.pane.show_preview(found)

    def _write_one(self) -> None:
        finish_typing(self)
        if (order := self._order()) and self._exports.write_one(self._kind, order):
            self.accept()

    def _write_pack(self) -> None:
        finish_typing(self)
        if (order := self._order()) and self._exports.write_pack(self._ticked_kinds, order):
            self.accept()
