"""A tree widget whose long texts wrap, and are never cut short."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

_PADDING_PX = 6


class _WrappingDelegate(QStyledItemDelegate):
    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        """Return the size of the wrapped text. A tree asks without saying how wide the cell is."""
        tree = self._tree
        width = tree.columnWidth(index.column()) - _PADDING_PX
        if index.column() == 0:
            width -= tree.indentation() * (int(tree.rootIsDecorated()) + int(index.parent().isValid()))
        text = tree.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, index.data() or "")
        return QSize(width, max(text.height() + _PADDING_PX, super().sizeHint(option, index).height()))


class WrappingTree(QTreeWidget):
    def __init__(self, name: str, titles: Sequence[str], widths: Mapping[int, int]) -> None:
        """Give the columns in `widths` that many pixels. The others share the rest."""
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(titles))
        self.setWordWrap(True)
        self.setItemDelegate(_WrappingDelegate(self))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, width in widths.items():
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, width)
        self.header().sectionResized.connect(lambda *_: self.scheduleDelayedItemsLayout())
