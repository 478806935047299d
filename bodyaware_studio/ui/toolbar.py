"""The controls that choose and seat the chair."""

import random
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QSpinBox, QToolBar, QWidget

from bodyaware_studio.design.specification import LARGEST_SEED
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import with_own_design
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.number_row import Slider
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, choice, label

_TARGETS = ("body", "pose", "the paper's loss")


class Toolbar(QToolBar):
    def __init__(self, session: Session, tasks: ChairTasks, export: QAction) -> None:
        super().__init__("Design", movable=False)
        self._session = session
        self.toggleViewAction().setVisible(False)
        self.generator = choice("Generator", GENERATORS, lambda row: self._redesign(generator=list(GENERATORS)[row]))
        self.fit_to = choice("Fit the chair to", _TARGETS, self._aim)
        self.seed = QSpinBox(maximum=LARGEST_SEED)
        self.seed.setKeyboardTracking(False)
        self.seed.setAccessibleName("Seed")
        self.seed.setMaximumWidth(self.fontMetrics().horizontalAdvance("8" * 10))
        self.seed.valueChanged.connect(lambda seed: self._redesign(seed=seed))
        self.shuffle = button("Shuffle", "Try another style.", lambda: self._redesign(seed=random.randrange(100_000)))
        self.strength = Slider("Strength of conditioning")
        self.strength.setToolTip("From the unconditioned chair to the fully conditioned one.")
        self.strength.setRange(0, 100)
        self.strength.setFixedWidth(110)
        self.strength.valueChanged.connect(lambda percent: self._refit("strength", strength=percent / 100))
        self.strength.sliderPressed.connect(session.begin_drag)
        self.strength.sliderReleased.connect(session.end_gesture)
        self.sit = button("Sit body", "Sit the body in both chairs (Ctrl+Return).", session.sit)
        self.sit.setObjectName("primary")
        self.live = QCheckBox("Live")
        self.live.setToolTip("Sit the body again after every change.")
        self.live.clicked.connect(lambda live: session.show(live=live))
        self.refine = button(
            "Refine", "Improve the right chair against the simulator, holding any locked sizes.", tasks.refine
        )
        self.carve = button("Carve", "Shape the right chair's seat to this sitter's pressure map.", tasks.carve)
        self.export = button(
            "Export…", "Drawings, lists, sheets for a router and meshes (Ctrl+Shift+E).", export.trigger
        )
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        for widget in (
            label(" Generator"),
            self.generator,
            label("  Fit to"),
            self.fit_to,
            label("  Seed"),
            self.seed,
            self.shuffle,
            label("  Strength"),
            self.strength,
            gap,
            self.live,
            self.sit,
            self.refine,
            self.carve,
            self.export,
        ):
            self.addWidget(widget)
        session.changed.connect(self._show)

    def _redesign(self, **fields: Any) -> None:
        """Asks for another chair altogether."""
        self._session.edit(lambda document: replace(document, **fields).showing_the_design())

    def _refit(self, gesture: str = "", **fields: Any) -> None:
        """Changes how the conditioned chair is fitted or, if that is not on show, the chair on the right."""

        def refitted(document: Document) -> Document:
            shown = document if "conditioned" in document.sides else with_own_design(document)
            return replace(shown, **fields).showing_the_design()

        self._session.edit(refitted, gesture)
        self._show()  # a change that is refused leaves the controls as they were

    def _aim(self, row: int) -> None:
        self._refit(fit_to_pose=row == 1, aim="paper" if row == 2 else "use")

    def _show(self) -> None:
        document = self._session.document
        self.generator.setCurrentText(document.generator)
        self.fit_to.setCurrentIndex(1 if document.fit_to_pose else 2 * (document.aim == "paper"))
        self.live.setChecked(self._session.display.live)
        with QSignalBlocker(self.seed), QSignalBlocker(self.strength):
            self.seed.setValue(document.seed)
            self.strength.setValue(round(100 * document.strength))
