"""The light and dark themes."""

from dataclasses import dataclass
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    """The window's colours. The defaults are those of the light theme."""

    window: str = "#f5f5f4"
    field: str = "#ffffff"
    line: str = "#d9d9d6"
    text: str = "#1f2328"
    faint: str = "#6e747c"
    accent: str = "#1f6f8b"
    on_accent: str = "#ffffff"
    good: str = "#1a7f4b"
    bad: str = "#c0362c"
    warning: str = "#fdf0d5"
    sky: str = "#eef0f2"
    floor: str = "#dfe1e4"


LIGHT = Theme()
DARK = Theme(
    window="#23262b",
    field="#2d3138",
    line="#41464e",
    text="#e6e8eb",
    faint="#99a0aa",
    accent="#5bb6d6",
    on_accent="#10222a",
    good="#5fd398",
    bad="#ff8a80",
    warning="#4d3f1f",
    sky="#1b1d21",
    floor="#33373e",
)

_STYLE = Template("""
QToolBar { border: none; border-bottom: 1px solid $line; padding: 4px; spacing: 5px; background: $window; }
QPushButton { background: $field; border: 1px solid $line; border-radius: 4px; padding: 4px 9px; }
QPushButton:hover, QPushButton:focus { border-color: $accent; }
QPushButton:disabled { color: $faint; }
QPushButton#primary { background: $accent; color: $on_accent; border-color: $accent; font-weight: 600; }
QPushButton#primary:disabled { background: $field; color: $faint; border-color: $line; }
QTabWidget::pane { border: none; border-top: 1px solid $line; }
QTabBar::tab { padding: 7px 8px; color: $faint; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QToolButton#section { border: none; font-weight: 600; padding: 5px 0; }
QToolButton#pin { border: none; color: $faint; padding: 0; }
QToolButton#pin:checked { color: $accent; background: transparent; }
QLabel#heading { font-weight: 600; padding-top: 6px; }
QLabel#title { font-weight: 600; }
QLabel#note { color: $faint; }
QLabel#unmet { color: $bad; }
QFrame#banner { background: $warning; }
QLineEdit { border: 1px solid $line; border-radius: 3px; padding: 1px 3px; background: $field; }
QLineEdit:focus { border-color: $accent; }
QLineEdit[estimated="true"] { color: $faint; font-style: italic; background: transparent; }
QSlider { min-height: 16px; }
QSlider::groove:horizontal { height: 4px; border-radius: 2px; background: $line; }
QSlider::handle:horizontal {
    width: 10px; margin: -5px 0; border-radius: 7px; background: $accent; border: 2px solid $accent;
}
QSlider[estimated="true"]::handle:horizontal { background: $window; border-color: $faint; }
QSlider::handle:horizontal:focus { border-color: $text; }
QTreeWidget, QListWidget, QPlainTextEdit, QTableView { border: 1px solid $line; border-radius: 3px; }
QStatusBar { border-top: 1px solid $line; }
QStatusBar::item { border: none; }
""")


def apply_theme(application: QApplication, theme: Theme) -> None:
    palette, role = QPalette(QColor(theme.field), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.field, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.accent, (role.Highlight, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE.substitute(vars(theme)))
