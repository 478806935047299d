"""A strip of styles to pick from, drawn while the worker has nothing else to do."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bodyaware_studio.chairs.style_choices import LEADING_SLOT
from bodyaware_studio.design.specification import LARGEST_SEED, Design
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.ui.panels.style_panel import show_choice, with_choice
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import combo_box, label, qt_icon, stack_in
from bodyaware_studio.ui.worker import Priority, lazy_call

if TYPE_CHECKING:
    from PIL.Image import Image


_PAGE_SIZE = 16
_ICON = QSize(66, 75)


@lru_cache(maxsize=1)
def _page(generator: str, first: int, style: tuple[tuple[str, str], ...], setting: Support) -> tuple[Design, ...]:
    seeds = range(first, min(first + _PAGE_SIZE, LARGEST_SEED + 1))
    return tuple(Design(generator, seed, style=dict(style)).for_setting(setting) for seed in seeds)


class Gallery(QListWidget):
    """The thumbnails of the page of seeds that holds the current seed, in the chosen tradition and for the use."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._page: tuple[Design, ...] = ()  # the design of each thumbnail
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
        choices, support = self._session.document.design, self._session.document.support
        first = choices.seed - choices.seed % _PAGE_SIZE
        tradition = tuple(choice for choice in choices.style.items() if choice[0] == LEADING_SLOT)
        setting = Support(support.surface, cushion=support.cushion, use=support.use)
        page = _page(choices.generator, first, tradition, setting if choices.fits_setting else Support())
        if page != self._page:
            self._page, self._drawn = page, set()
            self.clear()
            blank = QPixmap(_ICON)
            blank.fill(Qt.GlobalColor.transparent)
            for design in page:
                self.addItem(QListWidgetItem(QIcon(blank), str(design.seed)))
        self.setCurrentRow(choices.seed - first)
        for row in sorted(set(range(self.count())) - self._drawn):
            work = lazy_call("work.draw_seed", page[row], (2 * _ICON.width(), 2 * _ICON.height()))
            self._session.run(
                work, partial(self._set_icon, self._page, row), priority=Priority.IDLE, key=f"style {row}"
            )

    def _set_icon(self, page: tuple[Design, ...], row: int, picture: "Image") -> None:
        if page == self._page:
            self.item(row).setIcon(qt_icon(picture))
            self._drawn.add(row)


class TraditionChooser(QWidget):
    """The list beside the gallery. Like the gallery, it changes the generated design and not a kept chair."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.box = session, combo_box("Tradition of the seeds", (), self._choose)
        self.box.setSizeAdjustPolicy(self.box.SizeAdjustPolicy.AdjustToContents)
        stack_in(self, label("Tradition", "note"), self.box).addStretch(1)
        session.changed.connect(self._show)

    def _choose(self, row: int) -> None:
        self._session.edit(lambda document: with_choice(LEADING_SLOT, row, document).with_design_shown())

    def _show(self) -> None:
        document = self._session.document
        has_traditions = any(style.traditional for style in document.choices.generator_spec.styles)
        self.setVisible(document.original is None and has_traditions)
        show_choice(self.box, LEADING_SLOT, document)
