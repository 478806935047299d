"""The rows of the body panel: one for each measurement, and one for the age."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton

from bodyaware_studio.body.measurements import AGE_RANGE
from bodyaware_studio.io.people.ages import parse_years
from bodyaware_studio.ui.number_row import NumberRow, UnitScale
from bodyaware_studio.ui.widgets import accessible, label, show_text

AGE_HOW = "In years, such as 6, 7.5 or 7y 6m. Without an age, the person is an adult. A child needs one."
MIDDLE_AGE = 40.0  # where the slider rests while no age is given


class MeasurementRow(NumberRow):
    """A row whose value is either pinned by the user or estimated."""

    _PIN_TIPS = {
        True: "Pinned at your value. Click to let it follow the others.",
        False: "Estimated from the others. Click to pin it.",
    }

    def __init__(self, name: str, limits: tuple[float, float], scale: UnitScale, how: str) -> None:
        super().__init__(name, *limits, scale, how)
        self.pin, self.unmet = accessible(QToolButton(), f"Pin {name}"), label(role="unmet")
        self.pin.setCheckable(True)
        self.pin.setObjectName("pin")
        self.grid.addWidget(self.pin, 0, 1)
        self.grid.addWidget(self.unmet, 2, 0, 1, 4)

    def show_state(self, pinned: bool, unmet: str = "") -> None:
        show_text(self.unmet, unmet)
        self.pin.setChecked(pinned)
        if self.box.property("estimated") != (not pinned):
            self.pin.setText("●" if pinned else "○")
            self.pin.setToolTip(self._PIN_TIPS[pinned])
            for widget in (self.box, self.slider):
                widget.setProperty("estimated", not pinned)
                widget.style().polish(widget)


class AgeRow(MeasurementRow):
    """The age, which is never estimated. Its box is empty while none is given."""

    cleared = Signal()
    _PIN_TIPS = {True: "Click to remove the age, which leaves an adult.", False: "An adult. Click to give an age."}

    def __init__(self) -> None:
        super().__init__("Age", AGE_RANGE, UnitScale("yr", digits=1), AGE_HOW)
        self.box.setPlaceholderText("Adult")

    def show_age(self, age: float | None) -> None:
        self.show_state(pinned=age is not None)
        self.show_value(MIDDLE_AGE if age is None else age)

    def _text(self) -> str:
        return "" if self.box.property("estimated") else f"{round(self._value, 1):g}"

    def _submit(self, text: str) -> None:
        if text.strip() and (years := parse_years(text).years) is not None:
            self.edited.emit(years)
        else:
            self.cleared.emit()
