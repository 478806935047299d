"""The strip under the views that offers to fit a chair that already exists, and says how it is being fitted."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from bodyaware_studio.design.request import DEFAULT_VARIANTS
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import unfitted_on_show
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, side_by_side


def _describe(document: Document) -> str:
    if name := unfitted_on_show(document):
        return f"“{name}” is shown as it is."
    if document.original is None:
        return ""
    if "conditioned" not in document.sides:
        return f"These chairs stay as they are. The fitted copy of “{document.original.name}” follows the body."
    goal = "fits it to the pose" if document.fit_to_pose else "improves it with the simulator"
    return f"The fitted chair follows the body and the setting by rule of thumb. Refine {goal}."


class FittingBar(EditorPanel):
    def __init__(self, session: Session, tasks: ChairTasks, adapt: Callable[[], object]) -> None:
        super().__init__(session)
        self.message = label(role="hint")
        self.fit = button("Fit this chair", "Reshape a copy of it for the sitter (Ctrl+F).", tasks.fit, primary=True)
        self.follow = button(
            "Show the fitted copy", "Put it beside the original.", lambda: session.set_fields(sides=DEFAULT_VARIANTS)
        )
        self.adapt = button("Adapt it at home…", "Legs, pads and a footrest for the real chair.", adapt)
        self.set_contents(side_by_side(self.message, self.fit, self.follow, self.adapt, shares=(1, 0, 0, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        session.changed.connect(self._show)

    def _show(self) -> None:
        document = self.session.document
        self.message.setText(_describe(document))
        self.setVisible(bool(self.message.text()))
        self.fit.setVisible(offers := unfitted_on_show(document) is not None)
        self.follow.setVisible(not offers and "conditioned" not in document.sides)
