"""The two linked 3D views. Actors are made once; only their data changes."""

from typing import TYPE_CHECKING

import numpy as np
import pyvista
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget
from pyvistaqt import QtInteractor
from vtkmodules.vtkRenderingCore import vtkCellPicker

from bodyaware_studio.arrays import Array
from bodyaware_studio.render.look import (
    COLOUR_MAP,
    FAINTEST_KPA,
    GOLD,
    MANNEQUIN,
    MARK_COLOURS,
    SETTING_COLOURS,
    STEEL_COLOUR,
    scale_position,
)
from bodyaware_studio.ui.theme import Theme
from bodyaware_studio.ui.views import View

if TYPE_CHECKING:
    from bodyaware_studio.comfort.mat import Mat
    from bodyaware_studio.render.shading import Shaded
    from bodyaware_studio.render.staging import Scene, Stage

_GHOST_OPACITIES = {
    "sitter": 0.3,
    "chair": 0.12,
    "steel": 0.12,
    "target": 0.6,
    "shoes": 0.5,
    "table": 0.25,
    "cushion": 0.12,
    "footrest": 0.12,
}
_IN_THE_WAY = {
    View.ON_CHAIR: ("sitter", "shoes", "table"),
    View.ON_BODY: ("chair", "steel", "cushion", "footrest", "table"),
}
# Where the camera stands, what it looks at, and the metres that must fit across and up.
_CAMERAS = {
    View.SITTER: ((1.0, 0.33, 0.95), (0, 0.62, 0.04), (1.3, 1.65)),
    View.CHAIR: ((0.85, 0.42, 1.0), (0, 0.56, 0), (1.05, 1.45)),
    View.ON_CHAIR: ((0.62, 0.62, 1.0), (0, 0.6, 0.04), (1.25, 1.6)),
    View.ON_BODY: ((0.35, -1.15, -1.0), (0, 0.6, 0.05), (1.1, 1.5)),
    View.STANDING: ((0.25, 0.12, 1.0), (0, 1.0, 0), (1.6, 2.3)),
}
_DISTANCE_M = 5.0
_MAT_LIFT_M = {View.ON_CHAIR: 0.004, View.ON_BODY: -0.006}  # towards whichever side is not ghosted


def _polydata(shaded: "Shaded") -> pyvista.PolyData:
    data = pyvista.PolyData.from_regular_faces(shaded.vertices, shaded.faces)
    data.point_data.active_normals = shaded.normals.astype(np.float32)
    return data


def _mat_surface(mat: "Mat", lift: float, top_kpa: float) -> pyvista.PolyData | None:
    nodes, felt = np.arange(mat.kpa.size).reshape(mat.kpa.shape), mat.kpa.ravel() > FAINTEST_KPA
    quads: Array = np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=-1).reshape(-1, 4)
    if not felt.any():
        return None
    data = pyvista.PolyData.from_regular_faces(
        mat.points.reshape(-1, 3) + lift * mat.normal, quads[felt[quads].any(axis=1)]
    )
    data.point_data["position"] = scale_position(mat.kpa.ravel(), top_kpa)
    data.point_data.set_array(mat.kpa.ravel(), "kpa")  # the colour's position stops at the top of the scale
    return data.clip_scalar(scalars="position", value=float(scale_position(FAINTEST_KPA, top_kpa)), invert=False)


class Viewport(QWidget):
    pointed = Signal(float)  # kPa

    def __init__(self) -> None:
        super().__init__()
        self.plotter = QtInteractor(
            self, shape=(1, 2), auto_update=False, border=False, multi_samples=0, lighting="light kit"
        )
        self.plotter.setAccessibleName("The two chairs in 3D")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.plotter)
        self._view, self._scene = View.ON_CHAIR, None  # type: tuple[View, Scene | None]
        self.marks_weakest = False  # a place that fails is always marked
        self._actors = [self._furnish(side) for side in (0, 1)]
        self._shown: dict[tuple[int, str], object] = {}
        self.plotter.link_views()
        self.plotter.enable_terrain_style(mouse_wheel_zooms=True)
        self.plotter.enable_anti_aliasing("fxaa")
        self.plotter.clear_events_for_key("q")
        self._picker = vtkCellPicker()
        self._picker.PickFromListOn()
        for actors in self._actors:
            self._picker.AddPickList(actors["seat"])
            self._picker.AddPickList(actors["back"])
        self.plotter.iren.add_observer("MouseMoveEvent", self._point)

    def _furnish(self, side: int) -> dict[str, pyvista.Actor]:
        self.plotter.subplot(0, side)
        floor = pyvista.Disc(center=(0, -0.002, 0.1), inner=0, outer=0.56, normal=(0, 1, 0), c_res=72)
        actors = {"floor": self.plotter.add_mesh(floor, lighting=False)}
        colours = (
            {"chair": MANNEQUIN, "steel": STEEL_COLOUR, "sitter": MANNEQUIN, "target": GOLD}
            | SETTING_COLOURS
            | MARK_COLOURS
        )
        for name, colour in colours.items():
            actors[name] = self.plotter.add_mesh(
                pyvista.Triangle(), color=colour, ambient=0.16, diffuse=0.86, specular=0.12, specular_power=18
            )
            actors[name].prop.interpolation = "phong"
        for name in ("seat", "back"):
            actors[name] = self.plotter.add_mesh(
                pyvista.Triangle(),
                scalars=np.zeros(3),
                cmap=COLOUR_MAP,
                clim=(0, 1),
                lighting=False,
                show_scalar_bar=False,
            )
            actors[name].mapper.SetScalarModeToUsePointData()
        for name in MARK_COLOURS:
            actors[name].prop.opacity, actors[name].prop.ambient = 0.7, 0.5
        for actor in actors.values():
            actor.visibility = False
        return actors

    def use_theme(self, theme: Theme) -> None:
        self.plotter.set_background(theme.sky, all_renderers=True)
        for actors in self._actors:
            actors["floor"].prop.color = theme.floor
        self.plotter.render()

    def use_view(self, view: View) -> None:
        self._view = view
        towards, centre, _ = _CAMERAS[view]
        camera = self.plotter.camera
        camera.focal_point, camera.up = centre, (0, 1, 0)
        camera.position = tuple(centre + _DISTANCE_M * np.array(towards) / np.linalg.norm(towards))
        self._fit()
        if self._scene:
            self.show_scene(self._scene)

    def _fit(self) -> None:
        across, up = _CAMERAS[self._view][2]
        self.plotter.camera.view_angle = float(
            np.degrees(max(up, across * 2 * self.height() / max(self.width(), 1)) / _DISTANCE_M)
        )

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def show_scene(self, scene: "Scene") -> None:
        self._scene = scene
        for side, stage in enumerate(scene.stages):
            if self._view is View.STANDING:
                self._show(side, {"sitter": (scene.standing, scene.slices)[side]}, np.zeros(3))
            else:
                self._show(side, self._things(stage, scene.top_kpa), stage.origin)
            actors, has_mats = self._actors[side], bool(stage.mats)
            actors["chair"].prop.color = stage.colours["chair"]
            actors["floor"].visibility = self._view is not View.ON_BODY
            for name, opacity in _GHOST_OPACITIES.items():
                ghosted = has_mats and (name == "target" or name in _IN_THE_WAY.get(self._view, ()))
                actors[name].prop.opacity = opacity if ghosted else 1.0
                actors[name].prop.culling = "back" if ghosted and name != "chair" else "none"
        for renderer in self.plotter.renderers:
            renderer.camera.clipping_range = (0.5, 4 * _DISTANCE_M)
        self.plotter.update()

    def _things(self, stage: "Stage", top_kpa: float) -> dict[str, object]:
        things: dict[str, object] = dict(stage.chair)
        if self._view is not View.CHAIR:
            things |= {"sitter": stage.sitter, "target": stage.target, **stage.setting}
        things |= {name: mark for name, mark in stage.marks.items() if self.marks_weakest or name == "failing"}
        if self._view in _MAT_LIFT_M:
            things |= {
                name: _mat_surface(mat, _MAT_LIFT_M[self._view], top_kpa)
                for name, mat in zip(("seat", "back"), stage.mats, strict=False)
            }
        return things

    def _show(self, side: int, things: dict[str, object], origin: Array) -> None:
        for name, actor in self._actors[side].items():
            thing = things.get(name)
            actor.visibility = thing is not None
            if thing is not None and thing is not self._shown.get((side, name)):
                self._shown[side, name] = thing
                actor.mapper.SetInputData(thing if isinstance(thing, pyvista.PolyData) else _polydata(thing))  # type: ignore[arg-type]
                actor.position = tuple(-origin)

    def _point(self, *_: object) -> None:
        x, y = self.plotter.iren.get_event_position()
        if self._scene and self._picker.Pick(x, y, 0, self.plotter.iren.get_poked_renderer(x, y)):
            pressures = self._picker.GetDataSet().GetPointData().GetArray("kpa")
            self.pointed.emit(pressures.GetTuple1(self._picker.GetPointId()))
