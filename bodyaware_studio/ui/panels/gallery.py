"""A strip of styles to pick from, drawn while the worker has nothing else to do."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import LARGEST_SEED, Design
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import qt_image
from bodyaware_studio.ui.worker import Priority

if TYPE_CHECKING:
    from PIL.Image import Image

    from bodyaware_studio.design.studio import Studio

PAGE = 16
_ICON = QSize(66, 75)


def _thumbnail(design: Design, studio: "Studio", _: Progress) -> "Image":
    from bodyaware_studio.reporting.rendering.sheets import chair_picture

    chair = studio.proposed(design, studio.code(design, None))
    return chair_picture(chair, (2 * _ICON.width(), 2 * _ICON.height()))


class Gallery(QListWidget):
    """Shows the page of seeds that holds the current one."""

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
        self._session.edit(lambda document: replace(document, seed=int(item.text())).showing_the_design())

    def _show(self) -> None:
        document = self._session.document
        first = document.seed - document.seed % PAGE
        if (document.generator, first) != self._page:
            self._page, self._drawn = (document.generator, first), set()
            self.clear()
            blank = QPixmap(_ICON)
            blank.fill(Qt.GlobalColor.transparent)
            for seed in range(first, min(first + PAGE, LARGEST_SEED + 1)):
                self.addItem(QListWidgetItem(QIcon(blank), str(seed)))
        self.setCurrentRow(document.seed - first)
        for row in sorted(set(range(self.count())) - self._drawn):
            work = partial(_thumbnail, Design(document.generator, first + row))
            self._session.run(work, partial(self._place, self._page, row), priority=Priority.IDLE, slot=f"style {row}")

    def _place(self, page: tuple[str, int], row: int, picture: "Image") -> None:
        if page == self._page:
            icon = QIcon(pixmap := QPixmap.fromImage(qt_image(picture)))
            icon.addPixmap(pixmap, QIcon.Mode.Selected)
            self.item(row).setIcon(icon)
            self._drawn.add(row)
