"""Asks what a mesh file could not tell about itself."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from bodyaware_studio.io.chairs.interpretations import DIRECTIONS, UNITS
from bodyaware_studio.io.chairs.stances import UPS
from bodyaware_studio.ui.widgets import choice, label

_WORK_IT_OUT = "Work it out"
_CHOICES = {"Units": UNITS, "Up axis": UPS, "Front": DIRECTIONS}


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, problem: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a chair")
        self.choices = {
            name: choice(name, (_WORK_IT_OUT, *options), lambda _: None) for name, options in _CHOICES.items()
        }
        self.real_height = QSpinBox(maximum=3000, suffix=" mm")
        self.real_height.setSpecialValueText("From the units")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(label(problem, "note"))
        for name, box in self.choices.items():
            form.addRow(name, box)
        form.addRow("Real height", self.real_height)
        form.addRow(buttons)

    def answers(self) -> tuple[str | None, str | None, str | None, float | None]:
        """Units, up axis, front and height; None where the user left it open."""
        units, up, front = (box.currentText() if box.currentIndex() else None for box in self.choices.values())
        return units, up, front, self.real_height.value() / 1000 or None
