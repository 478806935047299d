"""Shows the columns of a people file with some of their values, and asks what each is."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.io.people.columns import IGNORED, SIDED, Column, column_of
from bodyaware_studio.io.quantities import units_of
from bodyaware_studio.ui.widgets import choice, label, side_by_side

if TYPE_CHECKING:
    from bodyaware_studio.io.people.preview import PeoplePreview

# What the user reads, and the field that it stands for.
_FIELDS = {
    "Not used": IGNORED,
    "Name": "name",
    "Part of the name": "surname",
    "Sex": "sex",
    "Age": "age",
    "Date of birth": "born",
    "Unit": "unit",
    **{each.label: name for name, each in MEASUREMENTS.items()},
    **{f"{MEASUREMENTS[name].label}, {side}": f"{side}_{name}" for name in SIDED for side in ("left", "right")},
}
_LABELS = {(column_of(field).field, column_of(field).side): text for text, field in _FIELDS.items()}
_LABELS["label", None] = "Name"
_UNIT_IN_FILE = "As in the file"
_ENCODINGS = {
    "cp1252": "Western European",
    "mac_roman": "Western European, old Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "utf-8": "Unicode",
    "utf-16-le": "Unicode",
    "utf-16-be": "Unicode",
}
_MOST_PROBLEMS = 3


class _ListInTable(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the table, and must not change an answer on the way."""
        event.ignore()


class ColumnChoice:
    """The two lists that say what one column is, and in which unit."""

    def __init__(self, key: str, column: Column) -> None:
        self.field, self.unit = _ListInTable(), _ListInTable()
        self.field.setAccessibleName(f"What {key} is")
        self.unit.setAccessibleName(f"The unit of {key}")
        self.field.addItems(list(_FIELDS))
        self.field.activated.connect(lambda _: self._offer_units())
        self.choose(_LABELS.get((column.field, column.side), "Not used"), column.unit or _UNIT_IN_FILE)
        self._at_first = self.answer

    def choose(self, field: str, unit: str) -> None:
        self.field.setCurrentText(field)
        self._offer_units()
        self.unit.setCurrentText(unit)

    @property
    def answer(self) -> str:
        field = _FIELDS[self.field.currentText()]
        return f"{field}_{self.unit.currentText()}" if self.unit.currentIndex() > 0 else field

    @property
    def is_changed(self) -> bool:
        return self.answer != self._at_first

    def _offer_units(self) -> None:
        column, before = column_of(_FIELDS[self.field.currentText()]), self.unit.currentText()
        self.unit.clear()
        self.unit.setEnabled(column.is_measurement)
        if column.is_measurement:
            self.unit.addItems([_UNIT_IN_FILE, *units_of(column.field or "")])
            self.unit.setCurrentText(before)


class ColumnsDialog(QDialog):
    encoding_chosen = Signal(str)

    def __init__(self, parent: QWidget, file_name: str, preview: "PeoplePreview", answered: Mapping[str, str]) -> None:
        """`answered` is what the user said of this file before, which `preview` already shows."""
        super().__init__(parent)
        self.setWindowTitle("Load people")
        self.choices: dict[str, ColumnChoice] = {}
        self._preview, self._answered = preview, dict(answered)
        self.problem = label(role="unmet")
        self.table = self._empty_table()
        self.by_rows = QCheckBox("Each &row is a measurement, and each column a person")
        self.by_rows.clicked.connect(self._fill_table)
        self.encoding = choice("Encoding", (), lambda _: self.encoding_chosen.emit(self.encoding.currentData()))
        for name, region in _ENCODINGS.items():
            self.encoding.addItem(f"{region} ({name})", name)
        self.encoding.setCurrentIndex(self.encoding.findData(preview.encoding))
        question = label("The file does not state its encoding. Choose the one in which its names look right.", "note")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Load")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(label(f"What is each column of {file_name}?", "title"))
        layout.addWidget(self.problem)
        if preview.encoding is not None:
            layout.addWidget(side_by_side(question, self.encoding, shares=(1, 0)))
        layout.addWidget(self.table, 1)
        layout.addWidget(self.by_rows)
        layout.addWidget(self.buttons)
        self.resize(820, 480)
        self._show(preview)

    @property
    def chosen_encoding(self) -> str | None:
        """That of the columns on show, which may lag behind the list while the file is read again."""
        return self._preview.encoding

    def answers(self) -> dict[str, str]:
        """The `columns` for `read_people`. What the reader understood by itself is left to it, as it may know more."""
        said = {key: each.answer for key, each in self.choices.items() if each.is_changed or each.answer == IGNORED}
        return self._answered | said

    def present(self, preview: "PeoplePreview") -> None:
        """Shows the file as it reads in another encoding. Answers stay in their places, since headers may change."""
        before = len(self.choices)
        said = {
            place: (each.field.currentText(), each.unit.currentText())
            for place, (key, each) in enumerate(self.choices.items())
            if each.is_changed or key in self._answered
        }
        self._answered = {}
        self._show(preview)
        for place, each in enumerate(self.choices.values()):
            if place in said and len(self.choices) == before:
                each.choose(*said[place])

    def _empty_table(self) -> QTableWidget:
        table = QTableWidget(0, 4)
        table.setWordWrap(False)
        table.setAccessibleName("The file's columns")
        table.setHorizontalHeaderLabels(["Header", "Some values", "What it is", "Unit"])
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        for index, width in ((0, 190), (2, 200), (3, 130)):
            table.setColumnWidth(index, width)
        return table

    def _show(self, preview: "PeoplePreview") -> None:
        self._preview = preview
        lines = preview.problem.splitlines()
        if len(lines) > _MOST_PROBLEMS:
            lines[_MOST_PROBLEMS:] = ["There are more problems besides."]
        self.problem.setText("\n".join(line[:300] for line in lines))
        self.problem.setVisible(bool(lines))
        self.by_rows.setVisible(bool(preview.rows))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(preview.columns))
        self._fill_table()

    def _fill_table(self) -> None:
        shown = self._preview.rows if self.by_rows.isChecked() and self._preview.rows else self._preview.columns
        self.choices = {each.key: ColumnChoice(each.key, each.column) for each in shown}
        self.table.setRowCount(0)
        self.table.setRowCount(len(self.choices))
        for row, each in enumerate(shown):
            self.table.setItem(row, 0, QTableWidgetItem(each.key))
            self.table.setItem(row, 1, QTableWidgetItem(" · ".join(each.samples)))
            self.table.setCellWidget(row, 2, self.choices[each.key].field)
            self.table.setCellWidget(row, 3, self.choices[each.key].unit)
