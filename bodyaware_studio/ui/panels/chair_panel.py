"""The locked dimensions, the kept chairs and the program."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QPlainTextEdit

from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.pipeline.request import LOCK_RANGES, Locks
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import Panel
from bodyaware_studio.ui.session import Session, call
from bodyaware_studio.ui.widgets import NumberRow, Scale, button, folded, label, scrolling, side_by_side


def _with_lock(name: str, document: Document, value: float | None) -> Document:
    others = {key: held for key, held in document.locks.values.items() if key != name}
    return replace(document, locks=Locks(others if value is None else others | {name: value}))


def _chair_on_right(document: Document) -> object:
    return document.chair_identity(document.sides[1])


def _lockable(name: str, sizes: dict[str, float]) -> float:
    low, high = LOCK_RANGES[name]
    return min(max(round(sizes.get(name, low), 3), low), high)


class ChairPanel(Panel):
    def __init__(self, session: Session, tasks: ChairTasks) -> None:
        super().__init__(session)
        self.locks: dict[str, tuple[NumberRow, QCheckBox]] = {}
        for name, limits in LOCK_RANGES.items():
            row = self.wired(
                NumberRow(name.replace("_", " ").capitalize(), *limits, self._scale(name)), partial(_with_lock, name)
            )
            held = QCheckBox("Lock")
            held.setAccessibleName(f"Lock {row.title.text()}")
            held.clicked.connect(lambda checked, name=name: self._lock(name, checked))
            row.grid.addWidget(held, 0, 1)
            self.locks[name] = row, held

        self.shelf = QListWidget()
        self.shelf.setAccessibleName("Kept chairs")
        self.shelf.setFixedHeight(78)
        self.shelf.itemActivated.connect(
            lambda item: session.edit(lambda document: document.with_side(1, self._name(item)))
        )
        self.pin = button("Pin", "Keep the conditioned chair, to compare with later ones.", tasks.pin)
        self.remove = button("Remove", "Take the selected chair off the list.", self._remove)
        self.program = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.program.setAccessibleName("Chair program")
        self.program.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.hold(
            scrolling(
                label("Sizes for Refine to hold", "heading"),
                *(row for row, _ in self.locks.values()),
                label("Kept chairs", "heading"),
                self.shelf,
                side_by_side(self.pin, button("Import…", "Bring in a mesh.", tasks.import_chairs), self.remove),
                folded("The right chair's program", self.program),
            )
        )
        session.changed.connect(self._show)
        session.computed.connect(self._show)

    def _scale(self, name: str) -> Scale:
        return (
            Scale("°")
            if name == "back_angle"
            else Scale.of("in")
            if self.session.display.units.imperial
            else Scale.of("mm", 0)
        )

    def _lock(self, name: str, held: bool) -> None:
        """Locks the right chair's own size. If the sizes shown are an earlier chair's, it is measured afresh."""
        session = self.session

        def lock_at(sizes: dict[str, float]) -> None:
            session.edit(lambda document: _with_lock(name, document, _lockable(name, sizes)))

        if not held:
            session.edit(lambda document: _with_lock(name, document, None))
        elif result := session.result_for(_chair_on_right):
            lock_at(result.sizes)
        else:
            session.run(
                call(lambda work: work.sizes_on_right, session.document),
                lock_at,
                lambda document: (_chair_on_right(document), document.locks.values.get(name)),
                f"{self.locks[name][0].title.text()} was not locked, as it changed before it was measured.",
            )
        self._show()

    def _name(self, item: QListWidgetItem) -> str:
        return list(self.session.document.shelf)[self.shelf.row(item)]

    def _remove(self) -> None:
        if item := self.shelf.currentItem():
            self.session.edit(lambda document: document.without_kept(self._name(item)))

    def _show(self) -> None:
        document = self.session.document
        result = self.session.result
        for name, (row, held) in self.locks.items():
            own = _lockable(name, result.sizes if result else {})
            row.show_value(document.locks.values.get(name, own), self._scale(name))
            held.setChecked(name in document.locks.values)
        labels = [document.label(name) for name in document.shelf]
        if labels != [self.shelf.item(row).text() for row in range(self.shelf.count())]:
            self.shelf.clear()
            self.shelf.addItems(labels)
        self.remove.setEnabled(bool(document.shelf))
        self.program.setPlainText(
            (result.comparison.chairs[1].program or "Only chairs of the parts generator have one.") if result else ""
        )
