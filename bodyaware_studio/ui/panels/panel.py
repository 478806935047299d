"""The base class of the panels that edit the document."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bodyaware_studio.project.document import Document
from bodyaware_studio.ui.number_row import NumberRow
from bodyaware_studio.ui.session import Session

_Row = TypeVar("_Row", bound=NumberRow)


class EditorPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def set_contents(self, *widgets: QWidget) -> None:
        """Stack the widgets. The first takes the spare room."""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            layout.addWidget(widget, 1 if widget is widgets[0] else 0)

    def refresh_on(self, show: Callable[[], None], *signals: SignalInstance) -> None:
        """Call `show` on each signal. During a drag, a panel that is out of sight waits for the exact result."""

        def show_if_needed() -> None:
            if self.isVisible() or not self.session.previewing:
                show()

        for signal in signals:
            signal.connect(show_if_needed)

    def bind(self, row: _Row, change: Callable[[Document, float], Document]) -> _Row:
        """Make the row's edits change the document, one undo step to a drag, and return the row."""
        session = self.session
        row.edited.connect(lambda value: session.edit(lambda document: change(document, value), row.title.text()))
        self.connect_gestures(row)
        return row

    def connect_gestures(self, row: NumberRow) -> None:
        """Tell the session when a drag of the row begins and ends, and when its text is refused."""
        row.slider.sliderPressed.connect(self.session.begin_drag)
        row.ended.connect(self.session.end_gesture)
        row.refused.connect(self.session.warned)
