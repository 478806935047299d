"""The flat pressure maps, and the colour bars."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.rendering.palette import (
    CONTOUR_STEP_M,
    MAX_UTILISATION,
    colour_table,
    pressure_colours,
    scale_position,
    scale_ticks,
    stress_table,
)
from bodyaware_studio.reporting.units import Units

if TYPE_CHECKING:
    from bodyaware_studio.reporting.rendering.contours import Contours
    from bodyaware_studio.scoring.mat import PressureMat


def _image(colours: Array) -> QImage:
    return QImage(colours.tobytes(), colours.shape[1], colours.shape[0], QImage.Format.Format_RGBA8888).copy()


class PressureMap(QWidget):
    """The pressure map of the seat or the back, as seen from in front of the chair."""

    pointed = Signal(float)  # kPa

    def __init__(self, side: str, surface: str) -> None:
        super().__init__()
        self.setAccessibleName(f"{side} {surface} map")
        self.setMouseTracking(True)
        self.setMinimumSize(100, 100)
        self._is_back, self._image = surface == "back", QImage()
        self.kpa: Array | None = None
        self.contours: Contours | None = None

    def show_mat(self, mat: "PressureMat | None", top_kpa: float, contours: "Contours | None" = None) -> None:
        self.contours = contours
        self.kpa = None if mat is None else mat.kpa[:: -1 if self._is_back else 1]
        self._image = QImage() if self.kpa is None else _image(pressure_colours(self.kpa, top_kpa))
        self.update()

    def _frame(self) -> QRectF:
        size = self._image.size().toSizeF().scaled(self.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        frame = QRectF(QPointF(), size)
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            painter.drawImage(self._frame(), self._image)
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(self.rect().adjusted(5, 3, 0, 0), "Back" if self._is_back else "Seat")
            if self.contours:
                self._draw_contours(painter, self.contours)

    def _draw_contours(self, painter: QPainter, contours: "Contours") -> None:
        bottom = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        painter.drawText(self.rect().adjusted(0, 0, 0, -2), bottom, f"Lines {1000 * CONTOUR_STEP_M:g} mm apart")
        frame = self._frame()
        painter.translate(frame.topLeft())
        zoom = frame.height() / self._image.height()
        painter.scale(zoom, zoom)
        # Light under dark, to show on every colour of the scale.
        for colour, width in ((QColor(255, 255, 255, 150), 2.0), (QColor(20, 20, 20), 0.8)):
            pen = QPen(colour, width)
            pen.setCosmetic(True)
            painter.setPen(pen)
            for line in contours:
                painter.drawPolyline([QPointF(x + 0.5, y + 0.5) for x, y in line.tolist()])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.kpa is not None and (frame := self._frame()).contains(event.position()):
            cell = (event.position() - frame.topLeft()) * len(self.kpa) / frame.height()
            rows, columns = self.kpa.shape
            self.pointed.emit(float(self.kpa[min(int(cell.y()), rows - 1), min(int(cell.x()), columns - 1)]))


class ColourBar(QWidget):
    """The legend of the pressure maps."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pressure scale")
        self.setFixedHeight(12 + self.fontMetrics().height())
        self._top, self._unit = 0.0, ""

    def show_scale(self, top_kpa: float, units: Units) -> None:
        self._top, self._unit = top_kpa * units.per_kpa, units.pressure_name
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._top:
            return
        with QPainter(self) as painter:
            bar = QRectF(8, 1, self.width() - 24 - self.fontMetrics().horizontalAdvance(self._unit), 9)
            painter.drawImage(bar, _image(np.ascontiguousarray(colour_table()[None])))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, self._unit)
            for tick in scale_ticks(self._top):
                x = bar.left() + bar.width() * float(scale_position(tick, self._top))
                painter.drawText(QRectF(x - 25, 11, 50, self.height() - 11), Qt.AlignmentFlag.AlignHCenter, f"{tick:g}")


class StressBar(QWidget):
    """The legend of the stress view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Stress scale")
        self.setFixedHeight(14 + 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            bar, colours = QRectF(0.2 * self.width(), 1, 0.6 * self.width(), 9), stress_table()
            painter.drawImage(bar, _image(np.column_stack([colours, np.full(len(colours), 255, np.uint8)])[None]))
            for share in (0, 0.25, 0.5, 0.75, 1):
                x = bar.left() + bar.width() * share / MAX_UTILISATION
                painter.drawText(QRectF(x - 25, 11, 50, self.height()), Qt.AlignmentFlag.AlignHCenter, f"{share:.0%}")
            bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            caption = "Of what each part and joint may carry. Red fails; grey is not checked."
            painter.drawText(self.rect(), bottom, caption)
