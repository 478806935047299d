"""The two linked 3D views. An actor is made once for each name; only its data changes."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QElapsedTimer, QTimer, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip, QWidget
from pyvistaqt import QtInteractor
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkCellPicker

from bodyaware_studio.arrays import Array
from bodyaware_studio.project.comparison import Comparison
from bodyaware_studio.reporting.rendering.actors import DrawableActor
from bodyaware_studio.reporting.rendering.chairs import CHAIR_DRAWABLES
from bodyaware_studio.reporting.rendering.palette import SELECTION_COLOUR, THRESHOLD_KPA
from bodyaware_studio.reporting.rendering.picking import part_at, part_highlight
from bodyaware_studio.reporting.rendering.rocking import STANDING_STILL, Swing
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.reporting.rendering.staging import MATS, StagedChair, StagedComparison
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.theme import LIGHT, Theme
from bodyaware_studio.ui.widgets import stack_in

_OPACITIES_OVER_MATS = {
    View.ON_CHAIR: {"sitter": 0.3, "shoes": 0.5, "table": 0.25},
    View.ON_BODY: {**dict.fromkeys((*CHAIR_DRAWABLES, "cushion", "footrest"), 0.12), "table": 0.25},
}
_HIGHLIGHT_OPACITIES = {"weakest": 0.7, "failing": 0.7, "selected": 0.55}
_TARGET_OPACITY = 0.6
# The direction to the camera, the point that it looks at, and the metres that must fit across and up.
_CAMERAS = {
    View.SITTER: ((1.0, 0.33, 0.95), (0, 0.62, 0.04), (1.3, 1.75)),
    View.CHAIR: ((0.85, 0.42, 1.0), (0, 0.54, 0), (1.25, 1.55)),
    View.STRESSES: ((0.85, 0.42, 1.0), (0, 0.54, 0), (1.25, 1.55)),
    View.EXPLODED: ((0.85, 0.42, 1.0), (0, 0.78, 0), (1.45, 2.15)),
    View.ON_CHAIR: ((0.62, 0.62, 1.0), (0, 0.58, 0.04), (1.28, 1.75)),
    View.ON_BODY: ((0.35, -1.15, -1.0), (0, 0.6, 0.05), (1.1, 1.5)),
    View.SET: ((1.0, 0.45, 0.5), (0, 0.38, 0), (2.4, 1.9)),
    View.HOUSEHOLD: ((1.0, 0.45, 0.5), (0, 0.52, 0), (2.4, 2.1)),
    View.STANDING: ((0.25, 0.12, 1.0), (0, 1.0, 0), (1.6, 2.3)),
}
_DISTANCE_M = 5.0
_CLICK_PIXELS = 4
_NOT_ROCKED = (View.STANDING, View.EXPLODED, View.STRESSES)
_FRAME_MS = 40  # between the pictures of a rocker as it rocks


def _centre(scene: StagedComparison) -> Array:
    return scene.scale * np.array(_CAMERAS[scene.view][1])


class Viewport(QWidget):
    pointed = Signal(float)  # kPa
    clicked = Signal(str)  # the name of a part; empty beside the chair
    rocking_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plotter = QtInteractor(
            self, shape=(1, 2), auto_update=False, border=False, multi_samples=0, lighting="light kit"
        )
        self.plotter.setAccessibleName("The two chairs in 3D")
        stack_in(self, self.plotter)
        self._scene: StagedComparison | None = None
        self._theme, self._pressed_at = LIGHT, np.zeros(2)
        self.marks_weakest = False  # a place that fails is always marked
        self.selected = ""  # a part of the chair on the right
        self.actors: list[dict[str, DrawableActor]] = [{}, {}]
        self.comparison: Comparison | None = None  # that the scene shows
        self._swings: list[Swing | None] = []
        self._frames, self._rocked_for = QTimer(self, interval=_FRAME_MS), QElapsedTimer()
        self._frames.timeout.connect(self._next_frame)
        self.plotter.link_views()
        self.plotter.enable_terrain_style(mouse_wheel_zooms=True)
        self.plotter.enable_anti_aliasing("fxaa")
        self.plotter.clear_events_for_key("q")
        self.plotter.iren.add_observer("MouseMoveEvent", self._on_move)
        self.plotter.iren.add_observer("LeftButtonPressEvent", self._on_press)
        self.plotter.iren.add_observer("LeftButtonReleaseEvent", self._on_release)

    def use_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.plotter.set_background(theme.sky, all_renderers=True)
        if self._scene:
            self.show_scene(self._scene)

    def reset_camera(self) -> None:
        if self._scene:
            towards, centre, camera = _CAMERAS[self._scene.view][0], _centre(self._scene), self.plotter.camera
            camera.focal_point, camera.up = tuple(centre), (0, 1, 0)
            camera.position = tuple(centre + self._distance * np.array(towards) / np.linalg.norm(towards))
            self._fit()

    @property
    def _distance(self) -> float:
        return max(_DISTANCE_M, 2 * self._scene.width if self._scene else 0)

    def _fit(self) -> None:
        if self._scene:
            across, up = (self._scene.scale * side for side in _CAMERAS[self._scene.view][2])
            across = max(across, self._scene.width) * (1 if self._scene.set_stage else 2)
            metres = max(up, 0.62 * self._scene.width, across * self.height() / max(self.width(), 1))
            self.plotter.camera.view_angle = float(np.degrees(metres / self._distance))
            self.plotter.camera.clipping_range = (0.5, 4 * self._distance)
            self.plotter.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def show_scene(self, scene: StagedComparison) -> None:
        before, self._scene = self._scene, scene
        left, right = self.plotter.renderers
        left.SetViewport(0, 0, 1 if scene.set_stage else 0.5, 1)
        right.SetDraw(not scene.set_stage)
        right.SetInteractive(not scene.set_stage)
        for side, stage in enumerate(self._stages):
            self._show(side, stage)
        if self.is_rocking and self.can_rock:
            self._swings = self._find_swings()
            self._next_frame()
        else:
            self.stop_rocking()
        if before is None or before.view is not scene.view:
            self.reset_camera()
        elif (before.width, before.scale) != (scene.width, scene.scale):
            camera, shift = self.plotter.camera, _centre(scene) - _centre(before)  # the user's angle is kept
            camera.focal_point, camera.position = tuple(camera.focal_point + shift), tuple(camera.position + shift)
            self._fit()
        self.plotter.update()

    @property
    def _stages(self) -> tuple[StagedChair, ...]:
        if self._scene is None:
            return ()
        return (self._scene.set_stage,) if self._scene.set_stage else self._scene.stages

    @property
    def can_rock(self) -> bool:
        is_of_pair = self._scene and not self._scene.set_stage and self._scene.view not in _NOT_ROCKED
        return bool(is_of_pair and self.comparison and any(chair.is_rocker for chair in self.comparison.chairs))

    def _find_swings(self) -> list[Swing | None]:
        assert self._scene and self.comparison
        results = self.comparison.results if self._scene.view.shows_sitter else ()
        return list(map(Swing.of, self.comparison.chairs, results or (None, None)))

    @property
    def is_rocking(self) -> bool:
        return self._frames.isActive()

    def start_rocking(self) -> None:
        """Push each rocker on show. It comes to rest after a few swings, and the timer then stops."""
        if self.can_rock and not self.is_rocking:
            self._swings = self._find_swings()
            self._rocked_for.start()
            self._frames.start()
            self.rocking_changed.emit()

    def stop_rocking(self) -> None:
        if self.is_rocking:
            self._frames.stop()
            self.show_rocked(0.0)
            self.plotter.update()
            self.rocking_changed.emit()

    def hideEvent(self, event: object) -> None:
        self.stop_rocking()

    def _next_frame(self) -> None:
        seconds = self._rocked_for.elapsed() / 1000
        if all(swing is None or seconds >= swing.seconds for swing in self._swings):
            self.stop_rocking()
        else:
            self.show_rocked(seconds)
            self.plotter.update()

    def show_rocked(self, seconds: float) -> None:
        """Move each rocker, and all that it carries, to where it is this long after a push."""
        for side, (actors, swing) in enumerate(zip(self.actors, self._swings, strict=False)):
            matrix = None
            if swing and seconds:
                motion, origin = swing.matrix(seconds), self._stages[side].origin
                motion[:3, 3] += motion[:3, :3] @ origin - origin  # it acts on actors that are already in position
                (matrix := vtkMatrix4x4()).DeepCopy(motion.ravel().tolist())
            for name, each in actors.items():
                each.actor.SetUserMatrix(None if name in STANDING_STILL else matrix)

    def _drawables(self, side: int, stage: StagedChair) -> dict[str, Drawable]:
        drawables = {name: each for name, each in stage.drawables.items() if name != "weakest" or self.marks_weakest}
        if "floor" in drawables:
            drawables["floor"] = replace(drawables["floor"], colour=self._theme.floor)
        if side and self.selected and (mesh := part_highlight(self.selected, stage)):
            drawables["selected"] = Drawable(mesh, SELECTION_COLOUR)
        return drawables

    def _show(self, side: int, stage: StagedChair) -> None:
        assert self._scene is not None
        actors, drawables, opacities = self.actors[side], self._drawables(side, stage), dict(_HIGHLIGHT_OPACITIES)
        if stage.mats:
            opacities |= _OPACITIES_OVER_MATS.get(self._scene.view, {}) | {"target": _TARGET_OPACITY}
        for name in actors.keys() - drawables.keys():
            actors[name].hide()
        for name, drawable in drawables.items():
            if name not in actors:
                actors[name] = DrawableActor(self.plotter.renderers[side], lit=name not in (*MATS, "floor"))
            opacity = opacities.get(name, 1.0)
            actors[name].show(drawable, -stage.origin, opacity, cull_back_faces=opacity < 1 and name != "chair")

    def _pick(self, names: tuple[str, ...]) -> tuple[StagedChair, str, int, np.ndarray] | None:
        """Return the stage, the actor's name, the face and the point under the pointer, among the named actors."""
        x, y = self.plotter.iren.get_event_position()
        renderer, picker = self.plotter.iren.get_poked_renderer(x, y), vtkCellPicker()
        side = int(renderer is not self.plotter.renderers[0])
        actors = {self.actors[side][name].actor: name for name in names if name in self.actors[side]}
        picker.PickFromListOn()
        picker.SetTolerance(0.001)
        for actor in actors:
            picker.AddPickList(actor)
        if side >= len(self._stages) or not picker.Pick(x, y, 0, renderer):
            return None
        stage = self._stages[side]
        return stage, actors[picker.GetActor()], picker.GetCellId(), np.array(picker.GetMapperPosition())

    def _part_under_pointer(self) -> tuple[StagedChair | None, str]:
        if found := self._pick(CHAIR_DRAWABLES):
            stage, name, face, point = found
            return stage, part_at(stage, name, face, point)
        return None, ""

    def _on_move(self, *_: object) -> None:
        if self._scene and self._scene.view is View.STRESSES:
            stage, part = self._part_under_pointer()
            tip = stage and f"{part.replace('_', ' ').capitalize()}: {stage.stresses.get(part, 'not checked')}"
            QToolTip.showText(QCursor.pos(), tip or "", self)
        elif found := self._pick(MATS):
            stage, name, _face, point = found
            mat = stage.mats[MATS.index(name)]
            nearest = np.linalg.norm(mat.points - point, axis=-1).argmin()
            self.pointed.emit(max(float(mat.kpa.flat[nearest]), THRESHOLD_KPA))

    def _on_press(self, *_: object) -> None:
        self._pressed_at = np.array(self.plotter.iren.get_event_position())

    def _on_release(self, *_: object) -> None:
        """Report a click on a part. A drag only turns the view."""
        if np.abs(self._pressed_at - self.plotter.iren.get_event_position()).max() <= _CLICK_PIXELS:
            self.clicked.emit(self._part_under_pointer()[1])
