"""What the editing panels share."""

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

    def hold(self, *widgets: QWidget) -> None:
        """Stacks the widgets; the first takes the spare room."""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for place, widget in enumerate(widgets):
            layout.addWidget(widget, int(place == 0))

    def follow(self, show: Callable[[], None], *signals: SignalInstance) -> None:
        """While a slider is on the move, a panel that is out of sight waits for the exact result."""

        def show_if_needed() -> None:
            if self.isVisible() or not self.session.previewing:
                show()

        for signal in signals:
            signal.connect(show_if_needed)

    def wired(self, row: _Row, change: Callable[[Document, float], Document]) -> _Row:
        session = self.session
        row.edited.connect(lambda value: session.edit(lambda document: change(document, value), row.title.text()))
        row.slider.sliderPressed.connect(session.begin_drag)
        row.ended.connect(session.end_gesture)
        row.refused.connect(session.complained)
        return row
