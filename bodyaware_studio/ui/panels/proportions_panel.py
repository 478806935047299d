"""A row for each proportion of the chair on the right, with its lock and its safe range."""

from collections.abc import Collection
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QCheckBox, QWidget

from bodyaware_studio.chairs.locks import LOCK_RANGES, Locks, lockable
from bodyaware_studio.chairs.proportions import PROPORTIONS, Range
from bodyaware_studio.chairs.proportions import label as title_of
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import can_lock, editable, locks_on_right, why_not_editable, with_locks_on_right
from bodyaware_studio.ui.number_row import NumberRow, Scale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.revision import chair_on_right
from bodyaware_studio.ui.session import Session, call
from bodyaware_studio.ui.widgets import Fold
from bodyaware_studio.ui.worker import Lane, Priority

_RANGE_JOB = "safe range of "


def _with_lock(name: str, document: Document, value: float | None) -> Document:
    others = {key: held for key, held in locks_on_right(document).values.items() if key != name}
    return with_locks_on_right(document, Locks(others if value is None else others | {name: value}))


def _lockable(name: str, sizes: dict[str, float]) -> float:
    return lockable(name, sizes.get(name, LOCK_RANGES[name][0]))


class ProportionsPanel(EditorPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows: dict[str, tuple[NumberRow, QCheckBox]] = {}
        self.folds: dict[str, Fold] = {}
        self._only: Collection[str] | None = None
        self._asked: set[str] = set()  # whose ranges have been asked for since the last change
        for group, names in groupby(PROPORTIONS, key=lambda name: PROPORTIONS[name].group):
            self.folds[group] = Fold(group, *map(self._add_row, names), shown=not self.folds)
            self.folds[group].toggle.toggled.connect(self._find_ranges)
        self.hold(*self.folds.values())
        session.changed.connect(self._forget_ranges)
        self.follow(self._show, session.changed, session.computed)
        session.computed.connect(self._find_ranges)

    def showEvent(self, event: object) -> None:
        self._find_ranges()

    def _add_row(self, name: str) -> QWidget:
        row = NumberRow(title_of(name), *LOCK_RANGES[name], self._scale(name), f"{PROPORTIONS[name].meaning}.")
        held = QCheckBox("Lock")
        held.setAccessibleName(f"Lock {row.title.text()}")
        held.clicked.connect(lambda checked: self._lock(name, checked))
        row.grid.addWidget(held, 0, 1)
        self.rows[name] = self.wired(row, partial(self._resized, name)), held
        return row

    def _resized(self, name: str, document: Document, value: float) -> Document:
        return _with_lock(name, editable(document, self.session.sizes_on_right), value)

    def _scale(self, name: str) -> Scale:
        return Scale.for_proportion(name, self.session.display.units.imperial)

    def narrow_to(self, names: Collection[str] | None) -> None:
        """None shows everything."""
        self._only = names
        for group, fold in self.folds.items():
            fold.toggle.setChecked(names is not None or group == next(iter(self.folds)))
        self._show()
        self._find_ranges()

    def _lock(self, name: str, held: bool) -> None:
        """Locks the right chair's own size. If the sizes shown are an earlier chair's, it is measured afresh."""
        session = self.session

        def lock_at(sizes: dict[str, float]) -> None:
            session.edit(lambda document: _with_lock(name, document, _lockable(name, sizes)))

        if not held:
            session.edit(lambda document: _with_lock(name, document, None))
        elif result := session.result_for(chair_on_right):
            lock_at(result.sizes)
        else:
            session.run(
                call(lambda work: work.sizes_on_right, session.document),
                lock_at,
                lambda document: (chair_on_right(document), locks_on_right(document).values.get(name)),
                f"{title_of(name)} was not locked, as it changed before it was measured.",
            )
        self._show()

    def _show(self) -> None:
        session = self.session
        locks, sizes = locks_on_right(session.document).values, session.result.sizes if session.result else {}
        is_editable, takes_locks = not why_not_editable(session.document), can_lock(session.document)
        limits = (session.result and session.result.comparison.chairs[1].parameter_ranges) or LOCK_RANGES
        for name, (row, held) in self.rows.items():
            row.setVisible((name in sizes or name in locks) and (self._only is None or name in self._only))
            if not row.isHidden():
                row.show_value(locks.get(name, _lockable(name, sizes)), self._scale(name), limits.get(name))
            row.setEnabled(is_editable)
            held.setChecked(name in locks)
            held.setEnabled(takes_locks)
        for group, fold in self.folds.items():
            fold.setVisible(
                any(not row.isHidden() for name, (row, _) in self.rows.items() if PROPORTIONS[name].group == group)
            )

    def _forget_ranges(self) -> None:
        """But for the row that is being dragged: its own value has no part in its range."""
        if self._asked:
            self.session.worker.cancel(lambda job: job.slot.startswith(_RANGE_JOB))
            self._asked = set()
        for row, _ in self.rows.values():
            if not row.slider.isSliderDown():
                row.show_safe_range(None, "")

    def _find_ranges(self) -> None:
        """Of the rows that can be seen, one at a time and while nothing else is wanted."""
        session, result = self.session, self.session.result
        if not (result and session.is_settled):
            return
        chair = result.comparison.chairs[1]
        for name in chair.parameter_ranges:
            if self.rows[name][0].isVisible() and name not in self._asked:
                self._asked.add(name)
                session.run(
                    call(lambda work: work.find_safe_range, chair, name, session.document),
                    partial(self._show_range, name),
                    lane=Lane.SEARCH,
                    priority=Priority.IDLE,
                    slot=_RANGE_JOB + name,
                )

    def _show_range(self, name: str, span: Range | None) -> None:
        ends = " to ".join(self._scale(name).text(end) for end in span or ())
        words = (
            f"The chair stands and holds from {ends}."
            if span
            else "No value of this alone lets the chair stand and hold."
        )
        self.rows[name][0].show_safe_range(span or (0.0, 0.0), words)
