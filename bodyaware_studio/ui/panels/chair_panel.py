"""The chair's style, proportions and strength; the kept chairs; and the program."""

from dataclasses import replace

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit

from bodyaware_studio.pipeline.locks import Locks, complaints
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import Panel
from bodyaware_studio.ui.panels.proportions_panel import ProportionsPanel
from bodyaware_studio.ui.panels.style_panel import StylePanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import Fold, button, label, scrolling, side_by_side, stacked


class ChairPanel(Panel):
    def __init__(self, session: Session, tasks: ChairTasks) -> None:
        super().__init__(session)
        self.styles, self.proportions = StylePanel(session), ProportionsPanel(session)
        self.edit = button(
            "Edit this chair", "Lock all of the right chair, to change it. A carving is not kept.", tasks.edit_right
        )
        self.unlock = button("Unlock all", "Let fitting move every size.", lambda: session.set(locks=Locks()))
        self.soundness, self.problems = label(role="note"), label(role="unmet")
        self.mend = button(
            "Size it to hold",
            "Unlock the sections and the legs' spread, so that they can grow.",
            lambda: session.edit(lambda document: replace(document, locks=document.locks.without_structure())),
        )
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
        self.program_fold = Fold("The right chair's program", self.program)
        self.program_fold.toggle.toggled.connect(self._show)
        self.hold(
            scrolling(
                self.styles,
                side_by_side(self.edit, self.unlock),
                self.proportions,
                label("Kept chairs", "heading"),
                self.shelf,
                side_by_side(
                    self.pin, button("Import…", "Bring in a mesh or a program.", tasks.import_chairs), self.remove
                ),
                self.program_fold,
            ),
            stacked(self.problems, self.soundness, self.mend, margin=6),
        )
        session.changed.connect(self._show)
        session.computed.connect(self._show)

    def _name(self, item: QListWidgetItem) -> str:
        return list(self.session.document.shelf)[self.shelf.row(item)]

    def _remove(self) -> None:
        if item := self.shelf.currentItem():
            self.session.edit(lambda document: document.without_kept(self._name(item)))

    def _show(self) -> None:
        document, result = self.session.document, self.session.result
        labels = [document.label(name) for name in document.shelf]
        if labels != [self.shelf.item(row).text() for row in range(self.shelf.count())]:
            self.shelf.clear()
            self.shelf.addItems(labels)
        chair = result.comparison.chairs[1] if result else None
        self.remove.setEnabled(bool(document.shelf))
        self.edit.setEnabled(bool(chair and chair.tree))
        self.unlock.setEnabled(bool(document.locks.values))
        if self.program_fold.toggle.isChecked():
            self.program.setPlainText(
                (chair.program or "Only chairs of the parts generator have one.") if chair else ""
            )
        if not (result and result.is_preview):  # or the text would jump under the pointer
            self._show_soundness()
        for text in (self.soundness, self.problems):
            text.setEnabled(self.session.is_settled)

    def _show_soundness(self) -> None:
        result, problems, fails = self.session.result, list[str](), False
        if result:
            made_from, fails = result.comparison.document, result.fails
            if made_from.sides[1] not in made_from.shelf:
                unmet = made_from.design.locks.unmet(result.sizes)
                problems = complaints({name: value for name, value in unmet.items() if value is not None})
        self.problems.setText(" ".join([*problems, result.soundness] if result and fails else problems))
        self.soundness.setText(result.soundness if result and not fails else "")
        for text in (self.soundness, self.problems):
            text.setVisible(bool(text.text()))
        locks = self.session.document.locks
        self.mend.setVisible(fails and locks != locks.without_structure())
