"""The dialog that shows the columns of a people file, with some of their values, and asks what each is."""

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
from bodyaware_studio.io.people.columns import BILATERAL, IGNORED, Column, parse_header
from bodyaware_studio.io.quantities import units_for
from bodyaware_studio.ui.widgets import (
    accessible,
    combo_box,
    label,
    ok_cancel_buttons,
    read_only_table,
    show_text,
    side_by_side,
)

if TYPE_CHECKING:
    from bodyaware_studio.io.people.preview import PeoplePreview

# What the user reads, and the field that it stands for.
_FIELDS = {
    "Not used": IGNORED,
    "Name": "name",
    "Part of the name": "surname",
    "Sex": "sex",
    "Age": "age",
    "Age in months": "age_months",
    "Date of birth": "born",
    "Unit": "unit",
    **{each.label: name for name, each in MEASUREMENTS.items()},
    **{f"{MEASUREMENTS[name].label}, {side}": f"{side}_{name}" for name in BILATERAL for side in ("left", "right")},
}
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
_MAX_PROBLEMS = 3


def _label(column: Column) -> str:
    """Return the entry of `_FIELDS` that the reader takes this column for."""
    field = {"label": "name", "name part": "surname", "birth": "born"}.get(column.field or "", column.field)
    if field == "age" and column.unit == "months":
        field = "age_months"
    field = f"{column.side}_{field}" if column.side else field
    return next((text for text, each in _FIELDS.items() if each == field), "Not used")


class _CellComboBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to the table, so that scrolling does not change an answer."""
        event.ignore()


class ColumnChoice:
    """The two combo boxes that say what one column is, and in which unit."""

    def __init__(self, key: str, column: Column) -> None:
        self.field = accessible(_CellComboBox(), f"What {key} is")
        self.unit = accessible(_CellComboBox(), f"The unit of {key}")
        self.field.addItems(list(_FIELDS))
        self.field.activated.connect(lambda _: self._offer_units())
        self.choose(_label(column), column.unit or _UNIT_IN_FILE)
        self._initial_answer = self.answer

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
        return self.answer != self._initial_answer

    def _offer_units(self) -> None:
        column, before = parse_header(_FIELDS[self.field.currentText()]), self.unit.currentText()
        self.unit.clear()
        self.unit.setEnabled(column.is_measurement)
        if column.is_measurement:
            self.unit.addItems([_UNIT_IN_FILE, *units_for(column.field or "")])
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
        self.encoding = combo_box("Encoding", (), lambda _: self.encoding_chosen.emit(self.encoding.currentData()))
        for name, region in _ENCODINGS.items():
            self.encoding.addItem(f"{region} ({name})", name)
        self.encoding.setCurrentIndex(self.encoding.findData(preview.encoding))
        question = label("The file does not state its encoding. Choose the one in which its names look right.", "note")
        self.buttons = ok_cancel_buttons(self)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Load")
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
        """The encoding of the columns on show. It may lag behind the combo box while the file is read again."""
        return self._preview.encoding

    def answers(self) -> dict[str, str]:
        """Return the `columns` for `read_people`, without those that the reader understood by itself."""
        given = {key: each.answer for key, each in self.choices.items() if each.is_changed or each.answer == IGNORED}
        return self._answered | given

    def present(self, preview: "PeoplePreview") -> None:
        """Show the file as it reads in another encoding. Answers keep their positions, since headers may change."""
        before = len(self.choices)
        given = {
            index: (each.field.currentText(), each.unit.currentText())
            for index, (key, each) in enumerate(self.choices.items())
            if each.is_changed or key in self._answered
        }
        self._answered = {}
        self._show(preview)
        for index, each in enumerate(self.choices.values()):
            if index in given and len(self.choices) == before:
                each.choose(*given[index])

    def _empty_table(self) -> QTableWidget:
        table = read_only_table("The file's columns", columns=4)
        table.setWordWrap(False)
        table.setHorizontalHeaderLabels(["Header", "Some values", "What it is", "Unit"])
        table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setTabKeyNavigation(False)
        table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        for index, width in ((0, 190), (2, 200), (3, 130)):
            table.setColumnWidth(index, width)
        return table

    def _show(self, preview: "PeoplePreview") -> None:
        self._preview = preview
        lines = preview.problem.splitlines()
        if len(lines) > _MAX_PROBLEMS:
            lines[_MAX_PROBLEMS:] = ["There are more problems besides."]
        show_text(self.problem, "\n".join(line[:300] for line in lines))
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
