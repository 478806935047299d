"""Shows one export's pages, table or text."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QPlainTextEdit,
    QSizePolicy,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bodyaware_studio.ui.widgets import button, label, qt_image, side_by_side

if TYPE_CHECKING:
    from bodyaware_studio.reporting.exports.previews import ExportPreview


class PreviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.preview: ExportPreview | None = None
        self._page = 0
        self.picture, self.words, self.place = label(role="note"), label(), label(role="note")
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.words.setWordWrap(True)
        for centred in (self.picture, self.place):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table, self.text = QTableWidget(), QPlainTextEdit(readOnly=True)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._stack = QStackedWidget()
        for name, widget in (("Preview", self.picture), ("Table", self.table), ("Text", self.text)):
            widget.setAccessibleName(name)
            self._stack.addWidget(widget)
        self.earlier = button("‹ Previous", "The page before.", lambda: self._turn(-1))
        self.later = button("Next ›", "The page after.", lambda: self._turn(1))
        self._turning = side_by_side(self.earlier, self.place, self.later)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for row in (self._stack, self._turning, self.words):
            column.addWidget(row, int(row is self._stack))

    def show_message(self, message: str) -> None:
        self.preview = None
        self.picture.setText(message)
        self.words.clear()
        self._turning.hide()
        self._stack.setCurrentWidget(self.picture)

    def show_preview(self, preview: "ExportPreview") -> None:
        self.preview, self._page = preview, 0
        self.words.setText(preview.words)
        self._turning.setVisible(len(preview.pages) > 1)
        self.text.setPlainText(preview.text)
        header, *rows = preview.rows or [[]]
        self.table.setColumnCount(len(header))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels(list(header))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(cell))
        self.table.resizeColumnsToContents()
        self._stack.setCurrentWidget(self.picture if preview.pages else self.table if preview.rows else self.text)
        if layout := self.layout():
            layout.activate()  # so that the page is drawn for the room that is left
        self._turn(0)

    def _turn(self, pages: int) -> None:
        if not (self.preview and self.preview.pages):
            return
        count, ratio = len(self.preview.pages), self.devicePixelRatioF()
        self._page = (self._page + pages) % count
        self.place.setText(f"{self._page + 1} of {count}")
        room = self._stack.size() * ratio
        pixmap = QPixmap.fromImage(
            qt_image(self.preview.pages[self._page]((max(room.width(), 50), max(room.height(), 50))))
        )
        pixmap.setDevicePixelRatio(ratio)
        self.picture.setPixmap(pixmap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._turn(0)
