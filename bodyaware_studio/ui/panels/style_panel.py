"""The controls for the tradition, the other choices of style and the materials, and for blending with another seed."""

from collections.abc import Collection
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.proportions import label as title_of
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.chairs.style_choices import LEADING_SLOT, possible_choices, without_conflicts
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import can_restyle, editable, has_seed, with_fabric, with_own_seed
from bodyaware_studio.reporting.wording.styles import choice_title
from bodyaware_studio.ui.number_row import NumberRow, UnitScale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import combo_box, seed_box, set_items

_OWN = "The seed's own"


def _with_mixing(document: Document, **choices: Any) -> Document:
    """Change how seeds are mixed. Mixing works on the seed, so a kept chair's sizes are not locked for it."""
    document = with_own_seed(document)
    if document.sides[1] in document.kept_chairs:
        document = document.with_sizes_locked(document.choices.locks.values, None)
    return document.with_choices(**choices)


def _offered(document: Document, slot: str) -> list[str]:
    """Return the options that the generator can combine with the other choices, which yield to a tradition."""
    others = {} if slot == LEADING_SLOT else document.design.style
    return possible_choices(document.choices.generator_spec.styles, others, slot)


def with_choice(slot: str, row: int, document: Document) -> Document:
    """Make the choice in this row of a slot's list."""
    chosen = {other: choice for other, choice in document.design.style.items() if other != slot}
    chosen |= {slot: _offered(document, slot)[row - 1]} if row else {}
    return document.with_choices(style=without_conflicts(document.choices.generator_spec.styles, chosen))


def show_choice(box: QComboBox, slot: str, document: Document) -> None:
    offered, chosen = _offered(document, slot), document.design.style.get(slot)
    set_items(box, [_OWN, *map(choice_title, offered)], offered.index(chosen) + 1 if chosen in offered else 0)


class StylePanel(EditorPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        slots = dict.fromkeys([LEADING_SLOT, *STYLES])
        self.slots = {slot: combo_box(title_of(slot), (), partial(self._choose, slot)) for slot in slots}
        self.wood = combo_box("Wood", list(map(choice_title, WOODS)), self._choose_wood)
        self.fabric = combo_box("Fabric", list(map(choice_title, FABRICS)), self._choose_fabric)
        for row, fabric in enumerate(FABRICS.values()):
            self.fabric.setItemData(row, QColor(fabric.colour), Qt.ItemDataRole.DecorationRole)
        self.other_seed = seed_box("The seed to blend with", lambda seed: self._mix(blend_with=seed))
        self.back_from = seed_box(
            "The seed whose back it takes", lambda seed: self._mix(back_from=seed if seed >= 0 else None), minimum=-1
        )
        self.back_from.setSpecialValueText(_OWN)
        tip = "Towards the other seed. The base, back and arms change halfway, unless you chose them."
        self.blend = NumberRow("Blend", 0, 1, UnitScale("%", 0.01), tip)
        self.bind(self.blend, lambda document, share: _with_mixing(document, blend=share))
        self._form = form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        for box in (*self.slots.values(), self.wood, self.fabric):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            form.addRow(box.accessibleName(), box)
        form.addRow("Back from seed", self.back_from)
        form.addRow("Blend with seed", self.other_seed)
        self.set_contents(fields, self.blend)
        self.refresh_on(self._show, session.changed)
        self.refresh_on(self._show_fabric, session.changed, session.computed)

    def narrow_to(self, slots: Collection[str] | None) -> None:
        """Show only these style slots, or every control for None."""
        for slot, box in self.slots.items():
            self._form.setRowVisible(box, slots is None or slot in slots)
        self._form.setRowVisible(self.other_seed, slots is None)
        self.blend.setVisible(slots is None)

    def _mix(self, **choices: Any) -> None:
        self.session.edit(partial(_with_mixing, **choices))

    def _choose(self, slot: str, row: int) -> None:
        self.session.edit(lambda document: with_choice(slot, row, self._editable(document)))

    def _choose_wood(self, row: int) -> None:
        self.session.edit(lambda document: self._editable(document).with_choices(wood=list(WOODS)[row]))

    def _choose_fabric(self, row: int) -> None:
        self.session.edit(lambda document: with_fabric(document, list(FABRICS)[row]))

    def _show_fabric(self) -> None:
        """Offer the fabrics while the right chair has cushions, which a seed may have without being asked."""
        document, result = self.session.document, self.session.result
        kept = document.kept_chairs.get(document.sides[1])
        assembly = chair.tree if (chair := kept or (result and result.comparison.chairs[1])) else None
        self._form.setRowVisible(self.fabric, bool(assembly and assembly.blueprint.style.padded))
        fabric = assembly.blueprint.fabric if kept and assembly else document.choices.fabric
        self.fabric.setCurrentIndex(list(FABRICS).index(fabric))

    def _editable(self, document: Document) -> Document:
        return editable(document, self.session.sizes_on_right)

    def _show(self) -> None:
        document = self.session.document
        for widget in (self.blend, self.other_seed, self.back_from):
            widget.setEnabled(has_seed(document))
        if can_restyle(document):
            document = self._editable(document)  # so that a kept chair's own style and wood are shown
        for slot, box in self.slots.items():
            show_choice(box, slot, document)
        self.wood.setCurrentIndex(list(WOODS).index(document.choices.wood))
        self.wood.setEnabled(document.choices.generator_spec.has_construction)
        self.blend.show_value(document.choices.blend)
        self._form.setRowVisible(self.back_from, document.choices.generator_spec.has_local_codes)
        with QSignalBlocker(self.other_seed), QSignalBlocker(self.back_from):
            self.back_from.setValue(-1 if document.choices.back_from is None else document.choices.back_from)
            self.other_seed.setValue(document.choices.blend_with)
