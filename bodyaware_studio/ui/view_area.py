"""The middle of the window: the two chairs in 3D, the choice of each and of the view, and the strip of styles."""

import importlib
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QStandardItemModel
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.panels.gallery import Gallery, TraditionChooser
from bodyaware_studio.ui.panels.pressure_maps import StressBar
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.theme import LIGHT, Theme
from bodyaware_studio.ui.widgets import button, combo_box, label, set_items, show_text, side_by_side, stack_in

if TYPE_CHECKING:
    from bodyaware_studio.project.comparison import Comparison
    from bodyaware_studio.ui.viewport import Viewport

_STARTING = "Starting. The very first start compiles the simulator, which takes about a minute."
_NO_BODY = "No body is shown until its model is ready."
_ROCK, _STOP = "Rock", "Stop"
_OF_PARTS_ONLY = "Only a chair of parts has this view."


class ViewArea(QWidget):
    pointed = Signal(float)  # kPa
    part_clicked = Signal(str)

    def __init__(self, session: Session, notices: QWidget, fitting: QWidget) -> None:
        super().__init__()
        self._session, self._theme, self._marks_weakest, self._selected = session, LIGHT, False, ""
        self.viewport: Viewport | None = None
        self.sides = [
            combo_box(f"The chair on the {name}", (), partial(self._choose_side, side), elides=True)
            for side, name in enumerate(("left", "right"))
        ]
        self.view = combo_box("What the 3D views show", (view.value for view in View))
        self.view.activated.connect(lambda row: session.set_display(view=list(View)[row]))
        self._stack, self._waiting, self._remark = QStackedWidget(), label(_STARTING, "note"), label(role="note")
        for text in (self._waiting, self._remark):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._waiting)
        self._stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.legend, self.gallery, self.tradition = StressBar(), Gallery(session), TraditionChooser(session)
        seeds = side_by_side(self.tradition, self.gallery, shares=(0, 1))
        seeds.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.rock = button(_ROCK, "Rocks the chair at its own period, or stops it", self._toggle_rocking)
        self._rocks_unasked = True
        self._rocked: object = None  # what was on show when it was last pushed
        choices = side_by_side(self.sides[0], self.view, self.rock, self.sides[1], shares=(1, 0, 0, 1))
        stack_in(self, choices, notices, self._stack, self.legend, self._remark, fitting, seeds, margin=4)
        session.changed.connect(self._show_choices)
        session.computed.connect(self._show_scene)
        self._show_scene()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(30, self, self._add_viewport)  # VTK takes a second to load, so the rest is shown first

    def _add_viewport(self) -> None:
        if self.viewport is None and self._session.worker.running:
            self.viewport = viewport = importlib.import_module("bodyaware_studio.ui.viewport").Viewport()
            viewport.pointed.connect(self.pointed)
            viewport.clicked.connect(self.part_clicked)
            viewport.rocking_changed.connect(lambda: self.rock.setText(_STOP if viewport.is_rocking else _ROCK))
            viewport.use_theme(self._theme)
            self._stack.addWidget(viewport)
            self._show_scene()

    def use_theme(self, theme: Theme) -> None:
        self._theme = theme
        if self.viewport:
            self.viewport.use_theme(theme)

    def reset_camera(self) -> None:
        if self.viewport:
            self.viewport.reset_camera()

    def mark(self, weakest: bool, part: str) -> None:
        """Say whether to highlight the weakest place, and which part of the right chair is selected."""
        self._marks_weakest, self._selected = weakest, part
        self._show_scene()

    def _show_scene(self) -> None:
        result = self._session.result
        view = result.scene.view if result else None
        needs_joinery = view in (View.EXPLODED, View.STRESSES)
        lacks_view = result and needs_joinery and not all(chair.tree for chair in result.comparison.chairs)
        self.legend.setVisible(view is View.STRESSES)
        show_text(self._remark, _OF_PARTS_ONLY if lacks_view else "")
        if self.viewport and result:
            self._stack.setCurrentWidget(self.viewport)
            self.viewport.marks_weakest, self.viewport.selected = self._marks_weakest, self._selected
            self.viewport.comparison = result.comparison
            self.viewport.show_scene(result.scene)
            self._push_new_rockers(self.viewport, result.comparison)
        else:
            self._stack.setCurrentWidget(self._waiting)
        self.rock.setVisible(bool(result and self.viewport and self.viewport.can_rock))

    def _push_new_rockers(self, viewport: "Viewport", comparison: "Comparison") -> None:
        """Rock each chair or sitter once, unless the user has stopped the rocking. A drag needs the time for itself."""
        shown = comparison.chairs, comparison.body, bool(comparison.results)
        if comparison.is_preview:
            viewport.stop_rocking()
        elif shown != self._rocked and self._rocks_unasked:
            viewport.start_rocking()
        self._rocked = shown

    def _toggle_rocking(self) -> None:
        if self.viewport:
            self._rocks_unasked = not self.viewport.is_rocking
            (self.viewport.start_rocking if self._rocks_unasked else self.viewport.stop_rocking)()

    def _show_choices(self) -> None:
        document, view = self._session.document, self._session.display.view
        if document.body_model:
            self._waiting.setText(_NO_BODY)
        names, has_set = [*document.variants, *document.kept_chairs], bool(document.current_set)
        for box, shown in zip(self.sides, document.sides, strict=True):
            set_items(box, [document.label(name) for name in names], names.index(shown))
        self.view.setCurrentText((View.CHAIR if view.shows_set and not has_set else view).value)
        for row, each in enumerate(View):
            cast(QStandardItemModel, self.view.model()).item(row).setEnabled(has_set or not each.shows_set)

    def _choose_side(self, side: int, row: int) -> None:
        self._session.edit(lambda document: document.with_side(side, [*document.variants, *document.kept_chairs][row]))
