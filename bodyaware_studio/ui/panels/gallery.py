"""A strip of styles to pick from, drawn while the worker has nothing else to do."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bodyaware_studio.design.specification import LARGEST_SEED, Design
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import qt_icon
from bodyaware_studio.ui.worker import Priority, lazy_call

if TYPE_CHECKING:
    from PIL.Image import Image


_PAGE_SIZE = 16
_ICON = QSize(66, 75)


class Gallery(QListWidget):
    """The thumbnails of the page of seeds that holds the current seed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._page = session, ("", -1)
        self._drawn: set[int] = set()
        self.setAccessibleName("Styles")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(_ICON)
        self.setGridSize(_ICON + QSize(6, self.fontMetrics().height() + 6))
        self.setFixedHeight(self.gridSize().height() + self.horizontalScrollBar().sizeHint().height() + 4)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        session.changed.connect(self._show)

    def _choose(self, item: QListWidgetItem) -> None:
        self._session.edit(lambda document: document.with_choices(seed=int(item.text())).with_design_shown())

    def _show(self) -> None:
        self.setVisible(self._session.document.original is None)
        if self.isHidden():
            return
        choices = self._session.document.choices
        first = choices.seed - choices.seed % _PAGE_SIZE
        if (choices.generator, first) != self._page:
            self._page, self._drawn = (choices.generator, first), set()
            self.clear()
            blank = QPixmap(_ICON)
            blank.fill(Qt.GlobalColor.transparent)
            for seed in range(first, min(first + _PAGE_SIZE, LARGEST_SEED + 1)):
                self.addItem(QListWidgetItem(QIcon(blank), str(seed)))
        self.setCurrentRow(choices.seed - first)
        for row in sorted(set(range(self.count())) - self._drawn):
            design = Design(generator=choices.generator, seed=first + row)
            work = lazy_call("work.draw_seed", design, (2 * _ICON.width(), 2 * _ICON.height()))
            self._session.run(
                work, partial(self._set_icon, self._page, row), priority=Priority.IDLE, key=f"style {row}"
            )

    def _set_icon(self, page: tuple[str, int], row: int, picture: "Image") -> None:
        if page == self._page:
            self.item(row).setIcon(qt_icon(picture))
            self._drawn.add(row)
