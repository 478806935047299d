"""Small widgets, and functions that make and arrange them."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon, QImage, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTableWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bodyaware_studio.design.specification import LARGEST_SEED

if TYPE_CHECKING:
    from PIL.Image import Image


_Widget = TypeVar("_Widget", bound=QWidget)
_OnChoice = Callable[[int], object] | None


def accessible(widget: _Widget, name: str) -> _Widget:
    """Give the widget the name that a screen reader says, and return the widget."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "") -> QLabel:
    """Return a label in one of the theme's roles. It is plain text, as a person's name may look like markup."""
    widget = QLabel(text, wordWrap=role in ("note", "hint", "title", "unmet"), textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, tip: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setObjectName("primary" if primary else "")
    widget.clicked.connect(lambda: action())
    return widget


def ok_cancel_buttons(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def seed_box(name: str, changed: Callable[[int], object], minimum: int = 0) -> QSpinBox:
    box = accessible(QSpinBox(minimum=minimum, maximum=LARGEST_SEED), name)
    box.setKeyboardTracking(False)
    box.valueChanged.connect(changed)
    return box


def code_view(name: str) -> QPlainTextEdit:
    view = accessible(QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap), name)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return view


def read_only_table(name: str, columns: int = 0) -> QTableWidget:
    table = accessible(QTableWidget(0, columns), name)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.verticalHeader().hide()
    return table


class _ElidingComboBox(QComboBox):
    def __init__(self) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw a name that is too long without its middle, instead of clipping its end."""
        self.initStyleOption(option := QStyleOptionComboBox())
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(kind, option, field, self).width() - 4
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(kind, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()


def combo_box(name: str, items: Iterable[str], chosen: _OnChoice = None, elides: bool = False) -> QComboBox:
    """Return a combo box that calls `chosen` on the user's choices only. One that `elides` suits long names."""
    widget = accessible(_ElidingComboBox() if elides else QComboBox(), name)
    widget.addItems(list(items))
    widget.setToolTip(name)
    if chosen:
        widget.activated.connect(chosen)
    return widget


def set_items(box: QComboBox, items: list[str], current: int) -> None:
    if items != [box.itemText(row) for row in range(box.count())]:
        box.clear()
        box.addItems(items)
    box.setCurrentIndex(current)


def finish_typing(window: QWidget) -> None:
    """Enter the text that is being typed. A shortcut does not move the focus, so its command would miss that text."""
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


def stack_in(parent: QWidget, *widgets: QWidget, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def stacked(*widgets: QWidget, margin: int = 0) -> QWidget:
    stack_in(column := QWidget(), *widgets, margin=margin)
    return column


def scroll_area(*widgets: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    stack_in(content := QWidget(), *widgets, margin=9).addStretch(1)
    area.setWidget(content)
    return area


class CollapsibleSection(QWidget):
    """A title that shows or hides the widgets under it when it is clicked."""

    def __init__(self, title: str, *widgets: QWidget, shown: bool = False) -> None:
        super().__init__()
        content, self.toggle = stacked(*widgets), QToolButton()
        stack_in(self, self.toggle, content)
        self.toggle.setCheckable(True)
        self.toggle.setChecked(shown)
        self.toggle.setObjectName("section")
        self.toggle.toggled.connect(content.setVisible)
        self.toggle.toggled.connect(lambda shown: self.toggle.setText(f"{'▾' if shown else '▸'} {title}"))
        self.toggle.toggled.emit(shown)


def qt_image(picture: "Image") -> QImage:
    return QImage(picture.tobytes(), *picture.size, QImage.Format.Format_RGBA8888).copy()


def qt_icon(picture: "Image") -> QIcon:
    """Return an icon that keeps its colours when it is selected."""
    icon = QIcon(pixmap := QPixmap.fromImage(qt_image(picture)))
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
