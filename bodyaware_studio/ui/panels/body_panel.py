"""The panel of body measurements."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bodyaware_studio.body.measurements import MEASUREMENTS, SEXES, Person
from bodyaware_studio.project.ageing import with_age
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.rendering.palette import TAPE_COLOUR
from bodyaware_studio.reporting.wording.age import describe_released
from bodyaware_studio.ui.number_row import UnitScale
from bodyaware_studio.ui.panels.body_rows import AGE_HOW, MIDDLE_AGE, AgeRow, MeasurementRow
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.revision import body_model_of
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import (
    CollapsibleSection,
    combo_box,
    label,
    qt_image,
    scroll_area,
    side_by_side,
    stacked,
)
from bodyaware_studio.ui.worker import Priority, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.reporting.rendering.tape_guide import TapeGuide

_SEX_CHOICES = (*SEXES, None)
_PRESETS = [(sex, percent) for sex in SEXES for percent in (5, 50, 95)]


def _scale(name: str, imperial: bool) -> UnitScale:
    if name == "weight":
        return UnitScale.of("lb" if imperial else "kg")
    return UnitScale.of("in" if imperial else "cm")


def _estimate_inputs(document: Document) -> object:
    return document.current, document.person, document.body_model


def _identity(document: Document) -> object:
    return document.current, document.person.name


class TapeView(QWidget):
    """A picture of the body that shows where the tape goes for one measurement."""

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
            painter.setPen(QPen(QColor(TAPE_COLOUR), 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline(self.tape)


class BodyPanel(EditorPanel):
    def __init__(self, session: Session, above: Sequence[QWidget] = (), below: Sequence[QWidget] = ()) -> None:
        super().__init__(session)
        self.sex = combo_box(
            "Sex", ("Female", "Male", "Not given"), lambda row: self._change_person(sex=_SEX_CHOICES[row])
        )
        titles = (f"{sex.capitalize()}, {percent}th" for sex, percent in _PRESETS)
        self.presets = combo_box("Start from a percentile of stature", ["Percentile…", *titles], self._use_preset)
        self.rows = {
            name: self.bind(
                MeasurementRow(each.label, each.limits(), _scale(name, imperial=False), each.how),
                partial(_with_measurement, name),
            )
            for name, each in MEASUREMENTS.items()
        }
        self._before_drag: Person | None = None
        self.age = self._age_row()
        self.tape, self._how, self._focused = TapeView(), label(role="note"), "stature"
        groups: dict[str, list[QWidget]] = {}
        for name, row in self.rows.items():
            groups.setdefault(MEASUREMENTS[name].group, []).append(row)
            row.pin.clicked.connect(lambda pinned, name=name: self._pin(name, pinned))
        for name, row in {"age": self.age, **self.rows}.items():
            for widget in (row.slider, row.box):
                widget.setProperty("measurement", name)
                widget.installEventFilter(self)
        main = [self.age, *groups.pop("Main")]
        self._sections = {title: CollapsibleSection(title, *rows) for title, rows in groups.items()}
        self._scroll = scroll_area(*above, side_by_side(self.sex, self.presets), *main, *self._sections.values())
        self.set_contents(self._scroll, stacked(side_by_side(self.tape, self._how), *below, margin=6))
        self.refresh_on(self._show, session.changed, session.computed)
        session.computed.connect(self._ask_for_tape)

    def _age_row(self) -> AgeRow:
        row = AgeRow()
        row.edited.connect(lambda age: self._set_age(age, gesture="Age"))
        row.cleared.connect(lambda: self._set_age(None))
        row.pin.clicked.connect(lambda pinned: self._set_age(MIDDLE_AGE if pinned else None))
        row.slider.sliderPressed.connect(lambda: setattr(self, "_before_drag", self.session.document.person))
        row.ended.connect(lambda: setattr(self, "_before_drag", None))
        self.connect_gestures(row)
        return row

    def _set_age(self, age: float | None, gesture: str = "") -> None:
        """Change the age. Each step of a drag starts from the first, so dragging back restores what was released."""
        session, person = self.session, self._before_drag or self.session.document.person
        session.edit(lambda document: document.with_person(with_age(person, age)), gesture)
        if notice := describe_released(person, session.document.person):
            session.warned.emit(notice)

    def go_to(self, name: str) -> None:
        row = self.rows[name]
        if section := self._sections.get(MEASUREMENTS[name].group):
            section.toggle.setChecked(True)
        row.box.setFocus()
        row.box.selectAll()
        QTimer.singleShot(0, self, lambda: self._scroll.ensureWidgetVisible(row))  # once the section is laid out

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._focused = watched.property("measurement")
            self._ask_for_tape()
        return False

    def _change_person(self, **fields: Any) -> None:
        self.session.edit(lambda document: document.with_person(replace(document.person, **fields)))

    def _pin(self, name: str, pinned: bool) -> None:
        """Pin or unpin a measurement. If the estimate on show is out of date or another person's, measure afresh."""
        session, person = self.session, self.session.document.person

        def pin_at(value: float) -> None:
            session.edit(lambda document: _with_measurement(name, document, round(value, 3)))

        if not pinned:
            self._change_person(entered={key: value for key, value in person.entered.items() if key != name})
        elif result := session.result_for(_estimate_inputs):
            pin_at(result.comparison.body.measured(name))
        else:
            late = f"{MEASUREMENTS[name].label} was not pinned, as the person changed before it was measured."
            session.run(lambda studio, _: studio.body(person).measured(name), pin_at, _estimate_inputs, late)
        self._show()

    def _use_preset(self, row: int) -> None:
        from bodyaware_studio.body.population import Population  # it brings in scipy, which would slow the start

        self.presets.setCurrentIndex(0)
        if row:
            preset = Population.load().percentile(*_PRESETS[row - 1])
            self._change_person(sex=preset.sex, entered=preset.entered)

    def _ask_for_tape(self) -> None:
        name, result = self._focused, self.session.result
        title, how = ("Age", AGE_HOW) if name == "age" else (MEASUREMENTS[name].label, MEASUREMENTS[name].how)
        self._how.setText(f"{title}\n{how}")
        if result is None:
            self.tape.clear()
        elif not result.is_preview:
            work = lazy_call("work.draw_tape_guide", result.comparison.body, name)
            self.session.run(work, self.tape.show_guide, body_model_of, priority=Priority.HINT, key="tape")

    def _show(self) -> None:
        person, units = self.session.document.person, self.session.display.units
        body = self.session.result.comparison.body if self.session.result else None
        estimated = self.session.result_for(_identity) is not None  # another person's numbers are never shown
        unmet = body.unmet if body and body.person == person else []
        self.sex.setCurrentIndex(_SEX_CHOICES.index(person.sex))
        self.presets.setEnabled(not person.is_child)  # they are adults' percentiles
        self.age.show_age(person.age)
        for name, row in self.rows.items():
            achieved, scale = body.measured(name) if body else MEASUREMENTS[name].low, _scale(name, units.imperial)
            row.show_value(person.entered.get(name, achieved), scale, MEASUREMENTS[name].limits(person.age))
            nearest = f"No such body: the nearest has {achieved / scale.per_unit:.1f} {scale.unit}."
            row.show_state(name in person.entered, nearest if name in unmet else "")
            if not estimated and name not in person.entered:
                row.box.setText("")


def _with_measurement(name: str, document: Document, value: float) -> Document:
    return document.with_person(replace(document.person, entered={**document.person.entered, name: value}))
