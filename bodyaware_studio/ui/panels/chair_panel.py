"""The panel of the right chair's style and proportions: all of them, or just those of one part."""

from functools import partial

from PySide6.QtCore import Signal

from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.part_controls import REGIONS, Controls, controls_of
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import (
    can_lock,
    can_restyle,
    has_design,
    has_seed,
    is_fixed,
    locks_on_right,
    with_locks_on_right,
)
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.panels.proportions_panel import ProportionsPanel
from bodyaware_studio.ui.panels.soundness_panel import SoundnessPanel
from bodyaware_studio.ui.panels.style_panel import StylePanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import (
    button,
    combo_box,
    label,
    scroll_area,
    set_items,
    show_text,
    side_by_side,
    stacked,
)

_WHOLE = "The whole chair (or click a part)"
_OF_FITTED = "It keeps the original's style. A size that you set is locked, and the others follow the body."


def _how_edits_apply(document: Document) -> str:
    """Explain what the controls do to the chair on the right. A generated chair needs no explanation."""
    name = document.sides[1]
    if not is_fixed(document):
        return _OF_FITTED if document.original else ""
    chair = document.existing_chair(name)
    copy = "an uncarved copy" if chair and chair.carving else "a copy"
    stays = f"“{name}” stays under Chairs" if name in document.kept_chairs else "The original stays as it is"
    note = f"{stays}. A change here is made to {copy}, with its other sizes locked."
    return f"{note} To restyle it, press Keep the fit." if has_seed(document) and not can_restyle(document) else note


class ChairPanel(EditorPanel):
    selected = Signal()

    def __init__(self, session: Session, tasks: ChairTasks) -> None:
        super().__init__(session)
        self.part, self._controls = "", dict[str, Controls]()
        self.parts = combo_box(
            "The part to change", (), lambda row: self.select(["", *self._controls][row]), elides=True
        )
        self.styles, self.proportions = StylePanel(session), ProportionsPanel(session)
        self.keep_fit = button(
            "Keep the fit",
            "Lock the right chair's seat and the angle of its back, so that they stay as you change its style.",
            tasks.keep_fit,
        )
        self.lock_all = button(
            "Lock all", "Lock all of the right chair, to change it. A carving is not kept.", tasks.lock_all
        )
        unlock = partial(with_locks_on_right, locks=Locks())
        self.unlock = button("Unlock all", "Let fitting move every size.", lambda: session.edit(unlock))
        self.note = label(role="hint")
        self.soundness = SoundnessPanel(session, tells_if_sound=False)
        locking = side_by_side(self.keep_fit, self.lock_all, self.unlock)
        controls = scroll_area(self.parts, self.styles, locking, self.proportions)
        self.set_contents(controls, stacked(self.note, self.soundness, margin=6))
        self.refresh_on(self._show, session.changed, session.computed)

    def select(self, part: str) -> None:
        """Show only the controls of this part. Any name that the right chair lacks means the whole chair."""
        self.part = part if part in self._controls else ""
        controls = self._controls.get(self.part)
        self.parts.setCurrentIndex(["", *self._controls].index(self.part))
        self.styles.narrow_to(controls and controls.slots)
        self.proportions.narrow_to(controls and controls.proportions)
        self.selected.emit()

    def _show(self) -> None:
        document, result = self.session.document, self.session.result
        assembly = result.comparison.chairs[1].tree if result else None
        self.lock_all.setEnabled(bool(assembly) or not has_seed(document))
        self.keep_fit.setVisible(has_seed(document) or not has_design(document))
        self.unlock.setEnabled(can_lock(document) and bool(locks_on_right(document).values))
        show_text(self.note, _how_edits_apply(document))
        self.styles.setVisible(restyles := can_restyle(document))
        self.styles.setEnabled(restyles)
        if assembly:
            controls = {part.name: controls_of(part) for part in assembly.parts}
        else:
            controls = {name: controls_of(name) for name in REGIONS}
        if controls != self._controls:
            self._controls = controls
            set_items(self.parts, [_WHOLE, *(name.replace("_", " ").capitalize() for name in controls)], 0)
            if self.part:
                self.select(self.part)
