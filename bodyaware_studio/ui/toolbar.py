"""The controls that choose and seat the chair."""

import random
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QToolBar, QWidget

from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import with_own_design, with_own_seed
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.number_row import Slider
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, combo_box, label, seed_box

_BODY, _POSE, _PAPER = _TARGETS = ("body", "pose", "the paper's loss")


class Toolbar(QToolBar):
    def __init__(self, session: Session, tasks: ChairTasks, export: QAction) -> None:
        super().__init__("Design", movable=False)
        self._session = session
        self.toggleViewAction().setVisible(False)
        self.generator = combo_box("Generator", GENERATORS, lambda row: self._redesign(generator=list(GENERATORS)[row]))
        self.fit_to = combo_box("Fit the chair to", _TARGETS, self._choose_target)
        self.seed = seed_box("Seed", lambda seed: self._redesign(seed=seed))
        self.seed.setMaximumWidth(self.fontMetrics().horizontalAdvance("8" * 10))
        self.shuffle = button("Shuffle", "Try another style.", lambda: self._redesign(seed=random.randrange(100_000)))
        self.conditioning = Slider("Strength of conditioning")
        self.conditioning.setToolTip("From the unconditioned chair to the fully conditioned one.")
        self.conditioning.setRange(0, 100)
        self.conditioning.setFixedWidth(110)
        self.conditioning.valueChanged.connect(lambda percent: self._refit("strength", strength=percent / 100))
        self.conditioning.sliderPressed.connect(session.begin_drag)
        self.conditioning.sliderReleased.connect(session.end_gesture)
        self.sit = button("Sit body", "Sit the body in both chairs (Ctrl+Return).", session.sit, primary=True)
        self.live = QCheckBox("Live")
        self.live.setToolTip("Sit the body again after every change.")
        self.live.clicked.connect(lambda live: session.set_display(live=live))
        self.refine = button(
            "Refine", "Improve the right chair against the simulator, holding any locked sizes.", tasks.refine
        )
        self.carve = button("Carve", "Shape the right chair's seat to this sitter's pressure map.", tasks.carve)
        self.export = button(
            "Export…", "Drawings, lists, sheets for a router and meshes (Ctrl+Shift+E).", export.trigger
        )
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.back = button("‹ Generated chairs", "Stop fitting this chair. It stays under Chairs.", tasks.stop_fitting)
        self._for_original = self._add(self.back)
        self._for_seed = self._add(label(" Generator"), self.generator)
        self._add(label("  Fit to"), self.fit_to)
        self._for_seed += self._add(label("  Seed"), self.seed, self.shuffle, label("  Strength"), self.conditioning)
        self._add(gap, self.live, self.sit, self.refine, self.carve, self.export)
        session.changed.connect(self._show)

    def _add(self, *widgets: QWidget) -> list[QAction]:
        return [self.addWidget(widget) for widget in widgets]

    def _redesign(self, **choices: Any) -> None:
        """Change the generator or the seed, which gives another chair altogether."""
        self._session.edit(lambda document: document.with_choices(**choices).with_design_shown())

    def _refit(self, gesture: str = "", to_pose: bool | None = None, **choices: Any) -> None:
        """Change how the conditioned chair is fitted or, if that is not on show, how the right chair's design is."""

        def change(document: Document) -> Document:
            if "conditioned" not in document.sides:
                document = with_own_seed(document) if to_pose is None else with_own_design(document)
            if to_pose is not None:
                document = replace(document, fit_to_pose=to_pose)
            return (document if document.original else document.with_choices(**choices)).with_design_shown()

        self._session.edit(change, gesture)
        self._show()  # a change that is refused leaves the controls as they were

    def _choose_target(self, row: int) -> None:
        self._refit(to_pose=_TARGETS[row] == _POSE, aim="paper" if _TARGETS[row] == _PAPER else "use")

    def _show(self) -> None:
        document = self._session.document
        self.generator.setCurrentText(document.choices.generator)
        has_original = document.original is not None
        for action in (*self._for_original, *self._for_seed):
            action.setVisible(has_original == (action in self._for_original))
        cast(QStandardItemModel, self.fit_to.model()).item(_TARGETS.index(_PAPER)).setEnabled(not has_original)
        aim = _PAPER if document.choices.aim == "paper" and not has_original else _BODY
        self.fit_to.setCurrentText(_POSE if document.fit_to_pose else aim)
        self.live.setChecked(self._session.display.live)
        with QSignalBlocker(self.seed), QSignalBlocker(self.conditioning):
            self.seed.setValue(document.choices.seed)
            self.conditioning.setValue(round(100 * document.choices.strength))
