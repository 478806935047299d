"""The panel of kept chairs: whom and what each was made for, and what can be done with them."""

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.wording.brief import describe_brief
from bodyaware_studio.text import join_and
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, qt_icon, side_by_side, stacked
from bodyaware_studio.ui.worker import Priority, lazy_call
from bodyaware_studio.ui.wrapping_tree import WrappingTree

if TYPE_CHECKING:
    from PIL.Image import Image

    from bodyaware_studio.chairs.chair import Chair

_ICON = QSize(50, 57)
_EMPTY = "Keep a chair to give it a name. It remembers whom and what it was made for."
_FULL = "Double-click a chair to show it with its own sitter, or its name to change that. Select two to compare them."


class KeptPanel(EditorPanel):
    compared = Signal()

    def __init__(self, session: Session, tasks: ChairTasks, files: FileTasks, adapt: Callable[[str], object]) -> None:
        super().__init__(session)
        self._rows: list[tuple[str, Chair, str]] = []  # each chair with its name and its description
        self._icons: WeakKeyDictionary[Chair, QIcon] = WeakKeyDictionary()
        self.chairs = WrappingTree("Kept chairs", ["", "Name", "Made for"], {0: _ICON.width() + 8})
        self.chairs.setIconSize(_ICON)
        self.chairs.setRootIsDecorated(False)
        self.chairs.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.chairs.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.chairs.itemActivated.connect(lambda _, column: self._rename() if column == 1 else self._open())
        self.chairs.itemSelectionChanged.connect(self._enable)
        self.chairs.itemChanged.connect(self._on_edited, Qt.ConnectionType.QueuedConnection)  # it rebuilds the list
        self.keep = button("Keep this one", "Keep the chair on the right under a name (Ctrl+P).", tasks.keep)
        self.matching = button("Make a set", "A chair like the right one for each of the people.", tasks.make_set)
        self.board = button("Board chair…", "A plain chair from sizes that you type.", files.ask_for_board)
        self.import_chairs = button("Import…", "Bring in a mesh or a program (Ctrl+I).", files.import_chairs)
        self.open = button(
            "Show", "Put it on the right, with the sitter and the setting that it was made for.", self._open
        )
        self.fit = button(
            "Fit it", "Reshape a copy of it for the person who is seated.", lambda: tasks.fit(self.selected[0])
        )
        self.adapt = button("Adapt it at home…", "Legs, pads and a footrest for it.", lambda: adapt(self.selected[0]))
        self.compare = button("Compare the two", "Show them side by side.", self._compare)
        self.duplicate = button("Duplicate", "", partial(self._change_each, Document.with_copy))
        self.rename = button("Rename", "", self._rename)
        self.remove = button("Remove", "Undo brings it back.", partial(self._change_each, Document.without_kept))
        self._hint = label(role="note")
        adding = side_by_side(self.keep, self.matching), side_by_side(self.board, self.import_chairs)
        showing = side_by_side(self.fit, self.adapt), side_by_side(self.open, self.compare)
        actions = *showing, side_by_side(self.duplicate, self.rename, self.remove)
        self.set_contents(stacked(*adding, self.chairs, self._hint, *actions, margin=9))
        self.refresh_on(self._show, session.changed)

    @property
    def selected(self) -> list[str]:
        return [self._rows[row][0] for row in sorted(map(self.chairs.indexOfTopLevelItem, self.chairs.selectedItems()))]

    def _open(self) -> None:
        for name in self.selected[:1]:
            self.session.edit(partial(Document.as_made_for, name=name))
            self.session.sit()

    def _compare(self) -> None:
        self.session.set_fields(sides=tuple(self.selected))
        self.session.sit()
        self.compared.emit()

    def _change_each(self, change: Callable[[Document, str], Document]) -> None:
        """Apply a change to each selected chair, as one undo step."""
        self.session.edit(partial(reduce, change, self.selected))

    def _rename(self) -> None:
        for item in self.chairs.selectedItems()[:1]:
            self.chairs.editItem(item, 1)

    def _on_edited(self) -> None:
        for row, (name, _, _) in enumerate(self._rows):
            if (item := self.chairs.topLevelItem(row)) and (typed := item.text(1)) != name:
                with QSignalBlocker(self.chairs):
                    item.setText(1, name)  # the old name stays if the new one is refused
                self.session.edit(partial(Document.with_renamed, name=name, wanted=typed))
                return

    def _describe(self, document: Document, name: str) -> str:
        if name not in document.briefs:
            return "No one in particular"
        stale = f". Stale: {join_and(changes)} changed" if (changes := document.changed_since(name)) else ""
        return describe_brief(document.briefs[name], self.session.display.units) + stale

    def _show(self) -> None:
        document = self.session.document
        rows = [(name, chair, self._describe(document, name)) for name, chair in document.kept_chairs.items()]
        if rows != self._rows:
            known, chosen = {name for name, _, _ in self._rows}, self.selected
            new = [name for name in document.kept_chairs if name not in known]
            chosen = [name for name in new if name == document.sides[1]] or new[-1:] or chosen
            with QSignalBlocker(self.chairs):
                self.chairs.clear()
                self._rows = rows
                for name, chair, about in rows:
                    item = QTreeWidgetItem(self.chairs, ["", name, about])
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                    item.setSizeHint(0, _ICON + QSize(4, 4))
                    item.setSelected(name in chosen)
                    self._draw(chair)
        self._hint.setText(_FULL if rows else _EMPTY)
        self.matching.setEnabled(len(document.people) > 1)
        self._enable()

    def _draw(self, chair: "Chair", picture: "Image | None" = None) -> None:
        if picture:
            self._icons[chair] = qt_icon(picture)
        if chair not in self._icons:
            work = lazy_call("work.draw_chair", chair, (2 * _ICON.width(), 2 * _ICON.height()))
            self.session.run(work, partial(self._draw, chair), priority=Priority.IDLE, key=f"picture {id(chair)}")
            return
        with QSignalBlocker(self.chairs):
            for row, (_, listed_chair, _) in enumerate(self._rows):
                if listed_chair is chair and (item := self.chairs.topLevelItem(row)):
                    item.setIcon(0, self._icons[chair])

    def _enable(self) -> None:
        count = len(self.selected)
        for widget in (self.open, self.fit, self.adapt, self.rename):
            widget.setEnabled(count == 1)
        for widget in (self.duplicate, self.remove):
            widget.setEnabled(count > 0)
        self.compare.setEnabled(count == 2)
