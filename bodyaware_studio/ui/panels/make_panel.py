"""The panel of the last step: check the chair, show it to the client, and send it to the workshop."""

from collections.abc import Callable
from functools import partial

from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.panels.price_panel import PricePanel
from bodyaware_studio.ui.panels.soundness_panel import SoundnessPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import CollapsibleSection, button, code_view, label, scroll_area, side_by_side

_VIEW_TIPS = {View.STRESSES: "Colour each part by its load.", View.EXPLODED: "Draw the parts apart."}
# Each group's heading, its description, and the labels of its exports.
_EXPORT_GROUPS = (
    (
        "For the client",
        "A proposal to sign, and the figures behind them.",
        {"proposal": "Proposal…", "report": "Report…"},
    ),
    (
        "For the bench",
        "Every part, joint and template, and what to buy.",
        {"shop": "Shop pack…", "cut-list": "Cut list…"},
    ),
    ("For a machine", "Sheets for a router, or one solid at true size.", {"cnc": "Plywood ribs…", "chair": "Mesh…"}),
)


class MakePanel(EditorPanel):
    def __init__(self, session: Session, exports: ExportTasks, preview: Callable[[str], object]) -> None:
        super().__init__(session)
        self.title, self.soundness = label(role="title"), SoundnessPanel(session, tells_if_sound=True)
        self.views = [
            button(view.value, tip, partial(session.set_display, view=view)) for view, tip in _VIEW_TIPS.items()
        ]
        self.prices = PricePanel(session, exports, preview)
        self.exports, rows = {}, [self.title, self.soundness, side_by_side(*self.views)]
        rows += [label("The price", "heading"), self.prices]
        for heading, about, labels in _EXPORT_GROUPS:
            for kind, text in labels.items():
                self.exports[kind] = button(text, "See it, then save it.", partial(preview, kind), kind == "proposal")
            buttons = side_by_side(*(self.exports[kind] for kind in labels))
            rows += [label(heading, "heading"), label(about, "note"), buttons]
        self.program = code_view("Chair program")
        self.program_section = CollapsibleSection("Its program", self.program)
        self.program_section.toggle.toggled.connect(self._show)
        self.set_contents(scroll_area(*rows, self.program_section))
        self.refresh_on(self._show, session.changed, session.computed)

    def _show(self) -> None:
        document, result = self.session.document, self.session.result
        chair = result.comparison.chairs[1] if result else None
        self.title.setText(f"The chair on the right: {document.label(document.sides[1])}")
        for widget in (*self.views, self.exports["shop"]):
            widget.setEnabled(bool(chair and chair.tree))
        self.exports["cut-list"].setEnabled(bool(chair and chair.has_parts))
        if self.program_section.toggle.isChecked():
            text = (chair.program or "Only chairs of the parts generator have one.") if chair else ""
            self.program.setPlainText(text)
