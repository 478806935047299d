"""A row for each proportion of the chair on the right, with its lock and its safe range."""

from collections.abc import Collection
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QCheckBox, QWidget

from bodyaware_studio.chairs.locks import LOCK_RANGES, Locks, round_for_lock
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS, Range
from bodyaware_studio.chairs.proportions import label as title_of
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import can_lock, editable, locks_on_right, with_locks_on_right
from bodyaware_studio.ui.number_row import NumberRow, UnitScale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.revision import chair_on_right
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import CollapsibleSection, accessible
from bodyaware_studio.ui.worker import Priority, WorkQueue, lazy_call

_RANGE_JOB = "safe range of "


def _with_lock(name: str, document: Document, value: float | None) -> Document:
    others = {key: size for key, size in locks_on_right(document).values.items() if key != name}
    return with_locks_on_right(document, Locks(others if value is None else others | {name: value}))


def _lockable(name: str, sizes: dict[str, float]) -> float:
    return round_for_lock(name, sizes.get(name, LOCK_RANGES[name][0]))


class ProportionsPanel(EditorPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows: dict[str, tuple[NumberRow, QCheckBox]] = {}
        self.sections: dict[str, CollapsibleSection] = {}
        self._only: Collection[str] | None = None
        self._has_few = False  # whether the chair has only its measured sizes, which all fit in the panel
        self._asked: set[str] = set()  # the proportions whose safe ranges have been asked for since the last change
        for group, names in groupby(PROPORTIONS, key=lambda name: PROPORTIONS[name].group):
            self.sections[group] = CollapsibleSection(group, *map(self._add_row, names), shown=not self.sections)
            self.sections[group].toggle.toggled.connect(self._find_ranges)
        self.set_contents(*self.sections.values())
        session.changed.connect(self._forget_ranges)
        self.refresh_on(self._show, session.changed, session.computed)
        session.computed.connect(self._find_ranges)

    def showEvent(self, event: object) -> None:
        self._find_ranges()

    def _add_row(self, name: str) -> QWidget:
        row = NumberRow(title_of(name), *LOCK_RANGES[name], self._scale(name), f"{PROPORTIONS[name].meaning}.")
        lock_box = accessible(QCheckBox("Lock"), f"Lock {row.title.text()}")
        lock_box.clicked.connect(lambda checked: self._lock(name, checked))
        row.grid.addWidget(lock_box, 0, 1)
        self.rows[name] = self.bind(row, partial(self._with_size, name)), lock_box
        return row

    def _with_size(self, name: str, document: Document, value: float) -> Document:
        return _with_lock(name, editable(document, self.session.sizes_on_right), value)

    def _scale(self, name: str) -> UnitScale:
        return UnitScale.for_proportion(name, self.session.display.units.imperial)

    def narrow_to(self, names: Collection[str] | None) -> None:
        """Show only these proportions, or all of them for None."""
        self._only = names
        self._open_sections()
        self._show()
        self._find_ranges()

    def _open_sections(self) -> None:
        for place, section in enumerate(self.sections.values()):
            section.toggle.setChecked(self._only is not None or self._has_few or place == 0)

    def _lock(self, name: str, locked: bool) -> None:
        """Lock the right chair's own size, or unlock it. If the sizes on show are out of date, measure afresh."""
        session = self.session

        def lock_at(sizes: dict[str, float]) -> None:
            session.edit(lambda document: _with_lock(name, document, _lockable(name, sizes)))

        if not locked:
            session.edit(lambda document: _with_lock(name, document, None))
        elif result := session.result_for(chair_on_right):
            lock_at(result.sizes)
        else:
            session.run(
                lazy_call("work.sizes_and_blueprint", session.document),
                lambda result: lock_at(result[0]),
                lambda document: (chair_on_right(document), locks_on_right(document).values.get(name)),
                f"{title_of(name)} was not locked, as it changed before it was measured.",
            )
        self._show()

    def _show(self) -> None:
        session = self.session
        locks, sizes = locks_on_right(session.document).values, session.result.sizes if session.result else {}
        if sizes and self._has_few != (sizes.keys() <= set(MEASURED)):
            self._has_few = not self._has_few
            self._open_sections()
        limits, takes_locks = session.result.ranges if session.result else LOCK_RANGES, can_lock(session.document)
        for name, (row, lock_box) in self.rows.items():
            row.setVisible((name in sizes or name in locks) and (self._only is None or name in self._only))
            if not row.isHidden():
                row.show_value(locks.get(name, _lockable(name, sizes)), self._scale(name), limits.get(name))
            lock_box.setChecked(name in locks)
            lock_box.setEnabled(takes_locks)
        for group, section in self.sections.items():
            rows = (row for name, (row, _) in self.rows.items() if PROPORTIONS[name].group == group)
            section.setVisible(any(not row.isHidden() for row in rows))

    def _forget_ranges(self) -> None:
        """Clear the safe ranges, except that of a row being dragged, which does not depend on the row's own value."""
        if self._asked:
            self.session.worker.cancel(lambda job: job.key.startswith(_RANGE_JOB))
            self._asked = set()
        for row, _ in self.rows.values():
            if not row.slider.isSliderDown():
                row.show_safe_range(None, "")

    def _find_ranges(self) -> None:
        """Queue a search for the safe range of each visible row, to run while the worker is idle."""
        session, result = self.session, self.session.result
        if not (result and session.is_settled):
            return
        chair = result.comparison.chairs[1]
        for name in chair.parameter_ranges if chair.construction else ():  # a mesh's strength is unknown
            if self.rows[name][0].isVisible() and name not in self._asked:
                self._asked.add(name)
                work = lazy_call("work.find_safe_range", chair, name, session.document)
                done = partial(self._show_range, name)
                session.run(work, done, queue=WorkQueue.SEARCH, priority=Priority.IDLE, key=_RANGE_JOB + name)

    def _show_range(self, name: str, span: Range | None) -> None:
        if span:
            tip = f"The chair stands and holds from {' to '.join(map(self._scale(name).text, span))}."
        else:
            tip = "No value of this alone lets the chair stand and hold."
        self.rows[name][0].show_safe_range(span or (0.0, 0.0), tip)
