"""The measurement sliders."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolButton, QWidget

from bodyaware_studio.body.measurements import MEASUREMENTS, SEXES, Measurement
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.rendering.look import TAPE
from bodyaware_studio.ui.number_row import NumberRow, Scale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.revision import model_of
from bodyaware_studio.ui.session import Session, call
from bodyaware_studio.ui.widgets import Fold, choice, label, qt_image, scrolling, side_by_side, stacked
from bodyaware_studio.ui.worker import Priority

if TYPE_CHECKING:
    from bodyaware_studio.design.studio import Studio
    from bodyaware_studio.reporting.rendering.tape_guide import TapeGuide

_SEX_CHOICES = (*SEXES, None)
_PRESETS = [(sex, percent) for sex in SEXES for percent in (5, 50, 95)]


def _scale(name: str, imperial: bool) -> Scale:
    return Scale.of((("cm", "in"), ("kg", "lb"))[name == "weight"][imperial])


def _sitter(document: Document) -> object:
    """All that the estimates depend on, and whose they are."""
    return document.current, document.person, document.body_model


def _who(document: Document) -> object:
    return document.current, document.person.name


class MeasurementRow(NumberRow):
    def __init__(self, measurement: Measurement) -> None:
        super().__init__(
            measurement.label, measurement.low, measurement.high, _scale(measurement.name, False), measurement.how
        )
        self.pin, self.unmet = QToolButton(), label(role="unmet")
        self.pin.setCheckable(True)
        self.pin.setObjectName("pin")
        self.pin.setAccessibleName(f"Pin {measurement.label}")
        self.grid.addWidget(self.pin, 0, 1)
        self.grid.addWidget(self.unmet, 2, 0, 1, 4)

    def show_state(self, pinned: bool, unmet: str) -> None:
        self.unmet.setText(unmet)
        self.unmet.setVisible(bool(unmet))
        self.pin.setChecked(pinned)
        if self.box.property("estimated") != (not pinned):
            self.pin.setText("●" if pinned else "○")
            self.pin.setToolTip(
                "Pinned at your value. Click to let it follow the others."
                if pinned
                else "Estimated from the others. Click to pin it."
            )
            for widget in (self.box, self.slider):
                widget.setProperty("estimated", not pinned)
                widget.style().polish(widget)


class TapeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(93, 110)
        self.setAccessibleName("Where the measurement is taken")
        self._picture = QImage()
        self.tape: list[QPointF] = []

    def show_guide(self, guide: "TapeGuide") -> None:
        self._picture = qt_image(guide.picture)
        self.tape = [QPointF(x, y) * self.height() / self._picture.height() for x, y in guide.tape]
        self.update()

    def clear(self) -> None:
        self._picture, self.tape = QImage(), []
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(self.rect()), self._picture)
            painter.setPen(QPen(QColor(TAPE), 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline(self.tape)


class BodyPanel(EditorPanel):
    def __init__(self, session: Session, above: Sequence[QWidget] = (), below: Sequence[QWidget] = ()) -> None:
        super().__init__(session)
        self.sex = choice(
            "Sex", ("Female", "Male", "Not given"), lambda row: self._change_person(sex=_SEX_CHOICES[row])
        )
        self.presets = choice(
            "Start from a percentile of stature",
            ["Percentile…", *(f"{sex.capitalize()}, {percent}th" for sex, percent in _PRESETS)],
            self._use_preset,
        )
        self.rows = {
            name: self.wired(MeasurementRow(each), partial(_with_measurement, name))
            for name, each in MEASUREMENTS.items()
        }
        self.tape, self._how, self._in_hand = TapeView(), label(role="note"), "stature"
        groups: dict[str, list[QWidget]] = {}
        for name, row in self.rows.items():
            groups.setdefault(MEASUREMENTS[name].group, []).append(row)
            row.pin.clicked.connect(lambda pinned, name=name: self._pin(name, pinned))
            for widget in (row.slider, row.box):
                widget.setProperty("measurement", name)
                widget.installEventFilter(self)
        main = groups.pop("Main")
        self._folds = {title: Fold(title, *rows) for title, rows in groups.items()}
        self._scroll = scrolling(*above, side_by_side(self.sex, self.presets), *main, *self._folds.values())
        self.hold(self._scroll, stacked(side_by_side(self.tape, self._how), *below, margin=6))
        self.follow(self._show, session.changed, session.computed)
        session.computed.connect(self._ask_for_tape)

    def go_to(self, name: str) -> None:
        row = self.rows[name]
        if fold := self._folds.get(MEASUREMENTS[name].group):
            fold.toggle.setChecked(True)
        row.box.setFocus()
        row.box.selectAll()
        QTimer.singleShot(0, self, lambda: self._scroll.ensureWidgetVisible(row))  # once the fold is laid out

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._in_hand = watched.property("measurement")
            self._ask_for_tape()
        return False

    def _change_person(self, **fields: object) -> None:
        self.session.edit(lambda document: document.with_person(replace(document.person, **fields)))  # type: ignore[arg-type]

    def _pin(self, name: str, pinned: bool) -> None:
        """The estimate shown may be from before the last change, or another person's. It is then measured afresh."""
        session, person = self.session, self.session.document.person

        def pin_at(value: float) -> None:
            session.edit(lambda document: _with_measurement(name, document, round(value, 3)))

        if not pinned:
            self._change_person(entered={key: value for key, value in person.entered.items() if key != name})
        elif result := session.result_for(_sitter):
            pin_at(result.comparison.body.measured(name))
        else:
            late = f"{MEASUREMENTS[name].label} was not pinned, as the person changed before it was measured."
            session.run(call(lambda work: work.measured, person, name), pin_at, _sitter, late)
        self._show()

    def _use_preset(self, row: int) -> None:
        from bodyaware_studio.body.population import Population  # it brings in scipy, which would slow the start

        self.presets.setCurrentIndex(0)
        if row:
            preset = Population.load().percentile(*_PRESETS[row - 1])
            self._change_person(sex=preset.sex, entered=preset.entered)

    def _ask_for_tape(self) -> None:
        name, result = self._in_hand, self.session.result

        def draw(_studio: "Studio", _watch: Progress) -> "TapeGuide | None":
            from bodyaware_studio.reporting.rendering.tape_guide import tape_guide

            return tape_guide(result.comparison.body, name) if result else None

        self._how.setText(f"{MEASUREMENTS[name].label}\n{MEASUREMENTS[name].how}")
        if result and result.is_preview:
            return
        if result:
            self.session.run(draw, self.tape.show_guide, model_of, priority=Priority.HINT, slot="tape")
        else:
            self.tape.clear()

    def _show(self) -> None:
        person, units = self.session.document.person, self.session.display.units
        body = self.session.result.comparison.body if self.session.result else None
        estimated = self.session.result_for(_who) is not None  # another person's numbers are never shown
        unmet = body.unmet if body and body.person == person else []
        self.sex.setCurrentIndex(_SEX_CHOICES.index(person.sex))
        for name, row in self.rows.items():
            achieved, scale = body.measured(name) if body else MEASUREMENTS[name].low, _scale(name, units.imperial)
            row.show_value(person.entered.get(name, achieved), scale)
            row.show_state(
                name in person.entered,
                f"No such body: the nearest has {achieved / scale.per_unit:.1f} {scale.unit}." * (name in unmet),
            )
            if not estimated and name not in person.entered:
                row.box.setText("")


def _with_measurement(name: str, document: Document, value: float) -> Document:
    return document.with_person(replace(document.person, entered={**document.person.entered, name: value}))
