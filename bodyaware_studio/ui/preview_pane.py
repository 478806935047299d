"""The pane that shows one export's pages, table or text."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTableWidgetItem, QVBoxLayout, QWidget

from bodyaware_studio.ui.widgets import accessible, button, code_view, label, qt_image, read_only_table, side_by_side

if TYPE_CHECKING:
    from bodyaware_studio.reporting.exports.previews import ExportPreview


class PreviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.preview: ExportPreview | None = None
        self._page = 0
        self.picture = accessible(label(role="note"), "Preview")
        self.caption, self.page_number = label(role="hint"), label(role="note")
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for centred in (self.picture, self.page_number):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table, self.text, self._stack = read_only_table("Table"), code_view("Text"), QStackedWidget()
        for widget in (self.picture, self.table, self.text):
            self._stack.addWidget(widget)
        self.previous_page = button("‹ Previous", "The page before.", lambda: self._turn(-1))
        self.next_page = button("Next ›", "The page after.", lambda: self._turn(1))
        self._pager = side_by_side(self.previous_page, self.page_number, self.next_page)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for row in (self._stack, self._pager, self.caption):
            column.addWidget(row, 1 if row is self._stack else 0)

    def show_message(self, message: str) -> None:
        self.preview = None
        self.picture.setText(message)
        self.caption.clear()
        self._pager.hide()
        self._stack.setCurrentWidget(self.picture)

    def show_preview(self, preview: "ExportPreview") -> None:
        self.preview, self._page = preview, 0
        self.caption.setText(preview.caption)
        self._pager.setVisible(len(preview.pages) > 1)
        self.text.setPlainText(preview.text)
        header, *rows = preview.rows or [[]]
        self.table.setColumnCount(len(header))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels(list(header))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(cell))
        self.table.resizeColumnsToContents()
        without_pages = self.table if preview.rows else self.text
        self._stack.setCurrentWidget(self.picture if preview.pages else without_pages)
        if layout := self.layout():
            layout.activate()  # so that the page is drawn for the room that is left
        self._turn(0)

    def _turn(self, pages: int) -> None:
        if not (self.preview and self.preview.pages):
            return
        count, ratio = len(self.preview.pages), self.devicePixelRatioF()
        self._page = (self._page + pages) % count
        self.page_number.setText(f"{self._page + 1} of {count}")
        room = self._stack.size() * ratio
        picture = self.preview.pages[self._page]((max(room.width(), 50), max(room.height(), 50)))
        pixmap = QPixmap.fromImage(qt_image(picture))
        pixmap.setDevicePixelRatio(ratio)
        self.picture.setPixmap(pixmap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._turn(0)
