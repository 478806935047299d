"""The maker's price list, and the price of the chair on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication

from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, show_text, side_by_side, stacked
from bodyaware_studio.ui.worker import Priority, WorkQueue, lazy_call

_NO_LIST = "Start a price list, and fill it in with a spreadsheet."


class PricePanel(EditorPanel):
    def __init__(self, session: Session, exports: ExportTasks, preview: Callable[[str], object]) -> None:
        super().__init__(session)
        self._exports = exports
        self.source, self.price = label(role="note"), label(role="hint")
        self.new = button("New list…", "Write a price list to fill in, and use it.", exports.new_price_list)
        self.choose = button("Use a list…", "Use a price list that you have filled in.", exports.choose_price_list)
        self.quote = button("Quote…", "See each material and hour, then save it.", lambda: preview("quote"))
        self.set_contents(stacked(self.source, self.price, side_by_side(self.new, self.choose, self.quote)))
        self.refresh_on(self._show, session.changed, session.computed, exports.price_list_changed)
        if isinstance(application := QApplication.instance(), QApplication):
            application.applicationStateChanged.connect(self._on_return)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _on_return(self, state: Qt.ApplicationState) -> None:
        """Read the list again, as the user may come from editing it."""
        if state == Qt.ApplicationState.ApplicationActive:
            self._show()

    def _show(self) -> None:
        session, path = self.session, self._exports.price_list
        self.source.setText(f"From {path.name}" if path else _NO_LIST)
        self.quote.setEnabled(bool(session.result and session.result.comparison.chairs[1].tree))
        self.price.setEnabled(False)  # until the price is that of the chair on show
        if path is None:
            show_text(self.price, "")
        elif self.isVisible() and session.is_settled:
            work = lazy_call("export_work.describe_quote", self._exports.default_request())
            session.run(
                work, self._show_price, lambda document: document, "", WorkQueue.EXPORTS, Priority.HINT, "price"
            )

    def _show_price(self, text: str) -> None:
        show_text(self.price, text)
        self.price.setEnabled(True)
