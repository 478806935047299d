"""The widgets that edit one number: a label, a text box and a slider."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QWidget

from bodyaware_studio.chairs.proportions import PROPORTIONS, Unit
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import LENGTH_UNITS, MASS_UNITS, parse_quantity
from bodyaware_studio.ui.widgets import label

_HANDLE_PX = 14
_SAFE, _UNSAFE = QColor("#4cb782"), QColor("#d6453b")


@dataclass(frozen=True)
class UnitScale:
    """How a value is shown and typed. A slider's step is one unit of the last digit."""

    unit: str
    per_unit: float = 1.0  # the stored value of one shown unit
    digits: int = 0

    @classmethod
    def of(cls, unit: str, digits: int = 1) -> "UnitScale":
        return cls(unit, (LENGTH_UNITS | MASS_UNITS)[unit], digits)

    @classmethod
    def for_proportion(cls, name: str, imperial: bool) -> "UnitScale":
        if (unit := PROPORTIONS[name].unit) is not Unit.LENGTH:
            return cls(unit.symbol, 1 / unit.scale, unit.decimals)
        return cls.of("in", 2) if imperial else cls.of("mm", 0)

    def text(self, value: float) -> str:
        return f"{value / self.per_unit:z.{self.digits}f} {self.unit}".replace(" °", "°").strip()

    def parse(self, text: str, plausible: Callable[[float], bool]) -> float:
        units = next((units for units in (LENGTH_UNITS, MASS_UNITS) if self.unit in units), {self.unit: self.per_unit})
        return parse_quantity(text.strip().rstrip("°%"), units, self.unit, plausible)


class Slider(QSlider):
    """A horizontal slider that can mark a safe range under its track."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.safe: tuple[float, float] | None = None  # the shares of its length that are marked as safe

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.safe:
            painter, track = QPainter(self), QRectF(_HANDLE_PX / 2, self.height() - 3, self.width() - _HANDLE_PX, 3)
            painter.fillRect(track, _UNSAFE)
            low, high = (track.width() * share for share in self.safe)
            painter.fillRect(track.adjusted(low, 0, high - track.width(), 0), _SAFE)
            painter.end()
        super().paintEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to the panel, so that scrolling does not change the value under the pointer."""
        event.ignore()


class NumberRow(QWidget):
    """A label, a number box and a slider for one value. Only the user's changes emit `edited`."""

    edited = Signal(float)
    ended = Signal()  # a drag is over, or a value was typed
    refused = Signal(str)

    def __init__(self, name: str, low: float, high: float, scale: UnitScale, tip: str = "") -> None:
        super().__init__()
        self.title, self.slider, self.box, self._unit = label(name), Slider(name), QLineEdit(), label(role="note")
        self._range, self._scale, self._value = (low, high), scale, low
        self.setToolTip(tip)
        self.box.setAccessibleName(f"{name}, as a number")
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("8888.88"))
        self._unit.setFixedWidth(self.fontMetrics().horizontalAdvance("mm") + 2)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 1)
        self.grid.setSpacing(2)
        self.grid.setColumnStretch(0, 1)
        for column, widget in ((0, self.title), (2, self.box), (3, self._unit)):
            self.grid.addWidget(widget, 0, column)
        self.grid.addWidget(self.slider, 1, 0, 1, 4)
        self.slider.valueChanged.connect(self._on_slider_moved)
        self.slider.sliderReleased.connect(self.ended)
        self.box.editingFinished.connect(self._on_text_entered)
        self.show_value(low)

    def show_value(
        self, value: float, scale: UnitScale | None = None, limits: tuple[float, float] | None = None
    ) -> None:
        self._value, self._scale, self._range = value, scale or self._scale, limits or self._range
        self._unit.setText(self._scale.unit)
        if not self.box.isModified():
            self.box.setText(self._text())
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                low, high = (end / self._step for end in self._range)
                self.slider.setRange(math.ceil(low - 1e-6), math.floor(high + 1e-6))
                self.slider.setSingleStep(5 if self._scale.digits else 1)
                self.slider.setPageStep(10 * self.slider.singleStep())
                self.slider.setValue(round(value / self._step))

    def show_safe_range(self, span: tuple[float, float] | None, description: str) -> None:
        low, high = self._range
        shares = span and [min(max((end - low) / (high - low), 0), 1) for end in span]
        if shares or self.slider.safe:
            self.slider.safe = (shares[0], shares[1]) if shares else None
            self.slider.setToolTip(description)
            self.slider.setAccessibleDescription(description)
            self.slider.update()

    @property
    def range_in_words(self) -> str:
        return " to ".join(map(self._scale.text, self._range))

    @property
    def _step(self) -> float:
        return self._scale.per_unit / 10**self._scale.digits

    def _text(self) -> str:
        return f"{self._value / self._scale.per_unit:z.{self._scale.digits}f}"

    def _submit(self, text: str) -> None:
        low, high = self._range
        self.edited.emit(self._scale.parse(text, lambda value: low <= value <= high))

    def _on_slider_moved(self, position: int) -> None:
        self.box.setModified(False)
        self.edited.emit(round(position * self._step, 9))
        self.show_value(self._value)  # back to the last good value, if this one was refused

    def _on_text_entered(self) -> None:
        if not self.box.isModified():
            return
        self.box.setModified(False)
        try:
            self._submit(self.box.text())
        except InputError as error:
            self.refused.emit(f"{self.title.text()}: {error}")
        self.show_value(self._value)
        self.ended.emit()
