"""Small widgets that several panels use."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

if TYPE_CHECKING:
    from PIL.Image import Image


def label(text: str = "", role: str = "") -> QLabel:
    """Plain text always: a person's name may look like markup."""
    widget = QLabel(text, wordWrap=role in ("note", "hint", "title", "unmet"), textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    return widget


def button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: action())
    return widget


class _ShrinkingBox(QComboBox):
    def __init__(self) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A name that is too long loses its middle, and not half a letter at its end."""
        self.initStyleOption(option := QStyleOptionComboBox())
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(kind, option, field, self).width() - 4
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(kind, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()


def choice(name: str, items: Iterable[str], chosen: Callable[[int], object], shrinks: bool = False) -> QComboBox:
    """`chosen` hears only the user's choices. One that `shrinks` is for users' names, which may be of any length."""
    widget = _ShrinkingBox() if shrinks else QComboBox()
    widget.addItems(list(items))
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.activated.connect(chosen)
    return widget


def fill(box: QComboBox, items: list[str], current: int) -> None:
    if items != [box.itemText(row) for row in range(box.count())]:
        box.clear()
        box.addItems(items)
    box.setCurrentIndex(current)


def finish_typing(window: QWidget) -> None:
    """Enters what is being typed. A shortcut leaves the focus where it is, so its command would miss that."""
    if isinstance(box := window.focusWidget(), QLineEdit | QAbstractSpinBox):
        box.clearFocus()
        box.setFocus()


def side_by_side(*widgets: QWidget, shares: Sequence[int] = ()) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget, share in zip(widgets, shares or [0] * len(widgets), strict=True):
        layout.addWidget(widget, share)
    return row


def stacked(*widgets: QWidget, margin: int = 0, at_top: bool = False) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(*[margin] * 4)
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget)
    if at_top:
        layout.addStretch(1)
    return column


def scrolling(*widgets: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(stacked(*widgets, margin=9, at_top=True))
    return area


class Fold(QWidget):
    def __init__(self, title: str, *widgets: QWidget, shown: bool = False) -> None:
        super().__init__()
        content, self.toggle, layout = stacked(*widgets), QToolButton(), QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.toggle)
        layout.addWidget(content)
        self.toggle.setCheckable(True)
        self.toggle.setChecked(shown)
        self.toggle.setObjectName("fold")
        self.toggle.toggled.connect(content.setVisible)
        self.toggle.toggled.connect(lambda shown: self.toggle.setText(f"{'▾' if shown else '▸'} {title}"))
        self.toggle.toggled.emit(shown)


def qt_image(picture: "Image") -> QImage:
    return QImage(picture.tobytes(), *picture.size, QImage.Format.Format_RGBA8888).copy()
