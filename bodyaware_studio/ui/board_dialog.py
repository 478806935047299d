"""The dialog that asks for the sizes of a plain board chair."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QVBoxLayout, QWidget

from bodyaware_studio.chairs.board_sizes import BOARD_DEFAULTS, BOARD_RANGES
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.proportions import label as title_of
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui.number_row import NumberRow, UnitScale
from bodyaware_studio.ui.widgets import button, finish_typing, label, side_by_side

_USUAL_ARM_M = 0.22


class BoardDialog(QDialog):
    """Asks for a board chair's sizes. It lasts as long as the window, so each chair starts from the last one's."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("A plain board chair")
        self._values, self.problem = BOARD_DEFAULTS | {"arm_height": _USUAL_ARM_M}, label(role="unmet")
        self.rows = {
            name: NumberRow(
                title_of(name), *span, UnitScale.for_proportion(name, False), f"{PROPORTIONS[name].meaning}."
            )
            for name, span in BOARD_RANGES.items()
        }
        self.has_back, self.has_arms = QCheckBox("It has a back"), QCheckBox("It has arms")
        self.has_back.setChecked(True)
        self.add, cancel = button("Add the chair", "", self._add, primary=True), button("Cancel", "", self.reject)
        for each in (self.add, cancel):
            each.setAutoDefault(False)  # Return only enters a number
        for name, row in self.rows.items():
            row.edited.connect(partial(self._set_size, name))
            row.refused.connect(self.problem.setText)
        for box in (self.has_back, self.has_arms):
            box.toggled.connect(self._enable)
        layout = QVBoxLayout(self)
        about = label(
            "Flat, rigid boards of these sizes stand in for a chair that you can measure but have no mesh of.", "note"
        )
        for widget in (about, *self.rows.values(), side_by_side(self.has_back, self.has_arms), self.problem):
            layout.addWidget(widget)
        layout.addWidget(side_by_side(cancel, self.add))
        self.setMinimumWidth(45 * self.fontMetrics().horizontalAdvance("0"))
        self._enable()

    @property
    def sizes(self) -> dict[str, float]:
        sizes = {name: value for name, value in self._values.items() if self.rows[name].isEnabled()}
        return sizes if self.has_back.isChecked() else sizes | {"back_height": 0.0}

    def present(self, units: Units) -> None:
        for name, row in self.rows.items():
            row.show_value(self._values[name], UnitScale.for_proportion(name, units.imperial))
        self.problem.clear()
        self.open()

    def _set_size(self, name: str, value: float) -> None:
        low, high = BOARD_RANGES[name]
        if low - 1e-9 <= value <= high + 1e-9:
            self._values[name] = value
            self.rows[name].show_value(value)
            self.problem.clear()
        else:
            self.problem.setText(f"{title_of(name)}: it must be from {self.rows[name].range_in_words}.")

    def _enable(self) -> None:
        for name, box in (("back_angle", self.has_back), ("back_height", self.has_back), ("arm_height", self.has_arms)):
            self.rows[name].setEnabled(box.isChecked())

    def _add(self) -> None:
        """Accept the dialog, unless the number that is being typed is refused."""
        self.problem.clear()
        finish_typing(self)
        if not self.problem.text():
            self.accept()
