"""The last step: check the chair, show it to the client, and send it to the workshop."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.panels.soundness_panel import SoundnessPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import Fold, button, label, scrolling, side_by_side

# For each heading: a line on it, and its exports.
_PAPERS = {
    "For the client": (
        "Two pages to sign, and the figures behind them.",
        {"proposal": "Proposal…", "report": "Report…"},
    ),
    "For the bench": (
        "Every part, joint and template, and what to buy.",
        {"shop": "Shop pack…", "cut-list": "Cut list…"},
    ),
    "For a machine": ("Sheets for a router, or one solid at true size.", {"cnc": "Plywood ribs…", "chair": "Mesh…"}),
}


class MakePanel(EditorPanel):
    def __init__(self, session: Session, preview: Callable[[str], object]) -> None:
        super().__init__(session)
        self.title, self.soundness = label(role="title"), SoundnessPanel(session, tells_if_sound=True)
        self.views = {
            view: button(view.value, tip, partial(session.show, view=view))
            for view, tip in (
                (View.STRESSES, "Colour each part by its load."),
                (View.EXPLODED, "Draw the parts apart."),
            )
        }
        self.exports = {
            kind: button(text, "See it, then save it.", partial(preview, kind))
            for _, kinds in _PAPERS.values()
            for kind, text in kinds.items()
        }
        self.exports["proposal"].setObjectName("primary")
        self.program = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.program.setAccessibleName("Chair program")
        self.program.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.program_fold = Fold("Its program", self.program)
        self.program_fold.toggle.toggled.connect(self._show)
        papers = (
            widget
            for heading, (about, kinds) in _PAPERS.items()
            for widget in (
                label(heading, "heading"),
                label(about, "note"),
                side_by_side(*map(self.exports.__getitem__, kinds)),
            )
        )
        self.hold(scrolling(self.title, self.soundness, side_by_side(*self.views.values()), *papers, self.program_fold))
        self.follow(self._show, session.changed, session.computed)

    def _show(self) -> None:
        document, result = self.session.document, self.session.result
        chair = result.comparison.chairs[1] if result else None
        self.title.setText(f"The chair on the right: {document.label(document.sides[1])}")
        for widget in self.views.values():
            widget.setEnabled(bool(chair and chair.tree))
        self.exports["shop"].setEnabled(bool(chair and chair.tree))
        self.exports["cut-list"].setEnabled(bool(chair and chair.has_parts))
        if self.program_fold.toggle.isChecked():
            self.program.setPlainText(
                (chair.program or "Only chairs of the parts generator have one.") if chair else ""
            )
