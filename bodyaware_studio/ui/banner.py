"""A strip above the views for errors and offers. It never blocks the window."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QHBoxLayout

from bodyaware_studio.ui.widgets import button, label


class Banner(QFrame):
    def __init__(self, answers: Mapping[str, Callable[[], object]]) -> None:
        """Each answer is a button."""
        super().__init__()
        self.setObjectName("banner")
        self.message = label()
        self.message.setWordWrap(True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.addWidget(self.message, 1)
        self.buttons = {name: button(name, "", answer) for name, answer in answers.items()}
        for widget in self.buttons.values():
            layout.addWidget(widget)
        self.hide()

    @classmethod
    def closable(cls) -> "Banner":
        banner: Banner = cls({"Close": lambda: banner.hide()})
        return banner

    def say(self, message: str) -> None:
        self.message.setText(message[:1].upper() + message[1:] if message.split(":")[0].isidentifier() else message)
        self.setVisible(bool(message))
