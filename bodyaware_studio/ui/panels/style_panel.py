"""The base, the back, the arms and the wood; and blending with another seed."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.proportions import label as title_of
from bodyaware_studio.chairs.style import STYLES, styles_with
from bodyaware_studio.design.specification import LARGEST_SEED
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import editable, has_design, why_not_editable, with_own_design
from bodyaware_studio.ui.number_row import NumberRow, Scale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import choice, fill

_OWN = "The seed's own"


def _mixed(document: Document, **fields: Any) -> Document:
    """Mixing works on the seed, so a kept chair's sizes are not locked for it."""
    own = with_own_design(document)
    if own.sides[1] in own.shelf:
        own = own.holding(own.locks.values, None)
    return replace(own, **fields)


def _offered(document: Document, slot: str) -> list[str]:
    """What the generator can make with the other choices."""
    others = {other: chosen for other, chosen in document.design.style.items() if other != slot}
    styles = styles_with(GENERATORS[document.generator].styles, others)
    possible = {getattr(style, slot) for style in styles if style.backed or style.headrest == "none"}
    return [each for each in STYLES[slot] if each in possible]


def _with_choice(slot: str, row: int, document: Document) -> Document:
    others = {other: chosen for other, chosen in document.design.style.items() if other != slot}
    return replace(document, style=others | ({slot: _offered(document, slot)[row - 1]} if row else {}))


class StylePanel(EditorPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.slots = {slot: choice(title_of(slot), (), partial(self._choose, slot)) for slot in STYLES}
        woods = [name.replace("-", " ").capitalize() for name in WOODS]
        self.wood = choice("Wood", woods, self._choose_wood)
        self.other_seed = QSpinBox(maximum=LARGEST_SEED)
        self.other_seed.setKeyboardTracking(False)
        self.other_seed.setAccessibleName("The seed to blend with")
        self.other_seed.valueChanged.connect(lambda seed: session.edit(partial(_mixed, blend_with=seed)))
        self.back_from = QSpinBox(minimum=-1, maximum=LARGEST_SEED)
        self.back_from.setSpecialValueText(_OWN)
        self.back_from.setKeyboardTracking(False)
        self.back_from.setAccessibleName("The seed whose back it takes")
        self.back_from.valueChanged.connect(
            lambda seed: session.edit(partial(_mixed, back_from=seed if seed >= 0 else None))
        )
        tip = "Towards the other seed. The base, back and arms change halfway, unless you chose them."
        self.blend = NumberRow("Blend", 0, 1, Scale("%", 0.01), tip)
        self.wired(self.blend, lambda document, share: _mixed(document, blend=share))
        self._form = form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        for box in (*self.slots.values(), self.wood):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            form.addRow(box.accessibleName(), box)
        form.addRow("Back from seed", self.back_from)
        form.addRow("Blend with seed", self.other_seed)
        self.hold(fields, self.blend)
        self.follow(self._show, session.changed)

    def narrow_to(self, slots: Collection[str] | None) -> None:
        """None shows everything."""
        for slot, box in self.slots.items():
            self._form.setRowVisible(box, slots is None or slot in slots)
        self._form.setRowVisible(self.other_seed, slots is None)
        self.blend.setVisible(slots is None)

    def _choose(self, slot: str, row: int) -> None:
        self.session.edit(lambda document: _with_choice(slot, row, self._editable(document)))

    def _choose_wood(self, row: int) -> None:
        self.session.edit(lambda document: replace(self._editable(document), wood=list(WOODS)[row]))

    def _editable(self, document: Document) -> Document:
        return editable(document, self.session.sizes_on_right)

    def _show(self) -> None:
        document = self.session.document
        for widget in (self.blend, self.other_seed, self.back_from):
            widget.setEnabled(has_design(document))
        if not why_not_editable(document):
            document = self._editable(document)  # so that a kept chair's own style and wood are shown
        for slot, box in self.slots.items():
            offered, chosen = _offered(document, slot), document.design.style.get(slot)
            fill(box, [_OWN, *map(str.capitalize, offered)], 0 if chosen is None else offered.index(chosen) + 1)
        self.wood.setCurrentIndex(list(WOODS).index(document.wood))
        self.wood.setEnabled(GENERATORS[document.generator].has_construction)
        self.blend.show_value(document.blend)
        self._form.setRowVisible(self.back_from, GENERATORS[document.generator].has_local_codes)
        with QSignalBlocker(self.other_seed), QSignalBlocker(self.back_from):
            self.back_from.setValue(-1 if document.back_from is None else document.back_from)
            self.other_seed.setValue(document.blend_with)
