"""The panel that compares the two chairs: pressure maps, a summary and a table."""

from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QSizePolicy,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bodyaware_studio.reporting.wording.unmet import unmet_warning
from bodyaware_studio.ui.panels.pressure_maps import ColourBar, PressureMap
from bodyaware_studio.ui.revision import Revision, carving_inputs
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.theme import LIGHT
from bodyaware_studio.ui.widgets import accessible, label, show_text

if TYPE_CHECKING:
    from bodyaware_studio.design.carve import CarvingProgress
    from bodyaware_studio.reporting.wording.summary import SummaryRow


class ResultsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.theme, self._shows_carving = session, LIGHT, False
        self.maps = [(PressureMap(side, "seat"), PressureMap(side, "back")) for side in ("Left", "Right")]
        self._titles = [label(role="heading"), label(role="heading")]
        self.bar, self.summary, self.unmet = ColourBar(), label(role="hint"), label(role="unmet")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        self.unmet.hide()
        self.table = accessible(QTreeWidget(), "Scores and sizes")
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["", "Left", "Right", "Change"])
        self.table.header().setStretchLastSection(False)
        self.table.header().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        for column, widest in enumerate(("too small", "too small", "+888 mm"), start=1):
            self.table.setColumnWidth(column, self.fontMetrics().horizontalAdvance(widest) + 10)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.cells: dict[tuple[str, str], QTreeWidgetItem] = {}

        grid, layout = QGridLayout(), QVBoxLayout(self)
        grid.setSpacing(4)
        for side, (seat, back) in enumerate(self.maps):
            self._titles[side].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
            self._titles[side].setWordWrap(True)
            for row, widget in enumerate((self._titles[side], back, seat)):
                grid.addWidget(widget, row, side)
            grid.setColumnStretch(side, 1)
            grid.setRowStretch(1 + side, 1)
            seat.pointed.connect(self.show_pressure)
            back.pointed.connect(self.show_pressure)
        layout.setContentsMargins(9, 2, 9, 6)
        layout.addLayout(grid, 9)
        for widget in (self.bar, self.unmet, self.summary):
            layout.addWidget(widget)
        layout.addWidget(self.table, 10)
        session.computed.connect(self.show_result)
        session.changed.connect(self._mark_staleness)
        session.worker.partial_result.connect(self._show_carving)
        session.worker.settled.connect(self._end_carving)

    def show_pressure(self, kpa: float) -> None:
        units = self._session.display.units
        QToolTip.showText(QCursor.pos(), f"{kpa * units.per_kpa:.1f} {units.pressure_name}", self)

    def _show_carving(self, revision: Revision, so_far: "CarvingProgress") -> None:
        session, result = self._session, self._session.result
        if result and session.is_current and carving_inputs(revision.document) == carving_inputs(session.document):
            from bodyaware_studio.reporting.rendering.contours import depth_contours  # the worker has loaded it by now

            self._shows_carving = True
            self.maps[1][0].show_mat(so_far.mat, result.scene.top_kpa, depth_contours(so_far.carving, so_far.mat))

    def _end_carving(self) -> None:
        """Restore the map after a carving that was cancelled or came to nothing."""
        if self._shows_carving and not self._session.worker.busy:
            self.show_result()

    def _mark_staleness(self) -> None:
        for widget in (self.table, self.unmet, self.summary, *(each for pair in self.maps for each in pair)):
            widget.setEnabled(self._session.is_current)

    def show_result(self) -> None:
        self._shows_carving = False
        self._mark_staleness()
        if (result := self._session.result) is None:
            self._clear()
            return
        if not result.rows:
            self.summary.setText("These pressures are out of date. Press Sit body.")
            return
        self.summary.setText(result.summary)
        if not result.is_preview:  # a preview's body only approaches the measurements
            show_text(self.unmet, unmet_warning(result.comparison.body, self._session.display.units))
        self.bar.show_scale(result.scene.top_kpa, self._session.display.units)
        document = result.comparison.document
        for side, stage in enumerate(result.scene.stages):
            self._titles[side].setText(document.label(document.sides[side]))
            (seat_map, back_map), (seat, back) = self.maps[side], stage.mats or (None, None)
            seat_map.show_mat(seat, result.scene.top_kpa, stage.contours)
            back_map.show_mat(back, result.scene.top_kpa)
        if list(self.cells) != [(row.group, row.label) for row in result.rows]:
            self._lay_out(result.rows)
        for row in result.rows:
            item = self.cells[row.group, row.label]
            for column, text in enumerate((*row.cells, row.change), start=1):
                item.setText(column, text)
            item.setToolTip(0, row.note)
            colours = {1: self.theme.good, 0: self.theme.faint, -1: self.theme.bad}
            item.setForeground(3, QColor(colours[row.better]))

    def _clear(self) -> None:
        self._lay_out([])
        self.summary.clear()
        self.unmet.hide()
        for title, maps in zip(self._titles, self.maps, strict=True):
            title.clear()
            for pressure_map in maps:
                pressure_map.show_mat(None, 0.0)

    def _lay_out(self, rows: list["SummaryRow"]) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        self.cells = {}
        bold = self.font()
        bold.setBold(True)
        for group, members in groupby(rows, key=lambda row: row.group):
            if self.cells:
                heading = QTreeWidgetItem(self.table, [group])
                heading.setFont(0, bold)
                heading.setFirstColumnSpanned(True)
            for row in members:
                self.cells[group, row.label] = item = QTreeWidgetItem(self.table, [row.label])
                for column in (1, 2, 3):
                    item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.verticalScrollBar().setValue(scrolled)
