"""The dialog that asks for a mesh file's units and axes, when they cannot be inferred."""

from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from bodyaware_studio.io.chairs.interpretations import DIRECTIONS, UNITS
from bodyaware_studio.io.chairs.orientations import UP_AXES
from bodyaware_studio.ui.widgets import combo_box, label, ok_cancel_buttons

_WORK_IT_OUT = "Work it out"
_CHOICES = {"Units": UNITS, "Up axis": UP_AXES, "Front": DIRECTIONS}


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, problem: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a chair")
        self.choices = {name: combo_box(name, (_WORK_IT_OUT, *options)) for name, options in _CHOICES.items()}
        self.real_height = QSpinBox(maximum=3000, suffix=" mm")
        self.real_height.setSpecialValueText("From the units")
        form = QFormLayout(self)
        form.addRow(label(problem, "note"))
        for name, box in self.choices.items():
            form.addRow(name, box)
        form.addRow("Real height", self.real_height)
        form.addRow(ok_cancel_buttons(self))

    def answers(self) -> tuple[object, ...]:
        """Return the arguments of a `FileFrame`, with None for each that the user left open."""
        chosen = (box.currentText() if box.currentIndex() else None for box in self.choices.values())
        return *chosen, self.real_height.value() / 1000 or None
