"""Things as VTK actors, whose data can be changed for far less than a new one costs."""

import numpy as np
import pyvista
from PIL import ImageColor
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkTexture

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.rendering.shading import Drawable, Shaded


def _floats(values: Array) -> object:
    return numpy_to_vtk(np.ascontiguousarray(values, np.float32))


class DrawableActor:
    def __init__(self, renderer: pyvista.Renderer, lit: bool) -> None:
        self.actor, self._data, self._image, self._texture = vtkActor(), vtkPolyData(), vtkImageData(), vtkTexture()
        self._mesh: Shaded | None = None
        self._pattern: Array | None = None
        self._data.SetPoints(vtkPoints())
        self.actor.SetMapper(mapper := vtkPolyDataMapper())
        mapper.SetInputData(self._data)
        self._texture.SetInputData(self._image)
        self._texture.InterpolateOn()
        self._texture.SetMipmap(lit)
        surface = self.actor.GetProperty()
        surface.SetLighting(lit)
        surface.SetAmbient(0.3 * lit)
        surface.SetDiffuse(0.84 if lit else 1.0)
        surface.SetSpecular(0.06)
        surface.SetSpecularPower(18)
        renderer.AddActor(self.actor)

    @property
    def is_shown(self) -> bool:
        return bool(self.actor.GetVisibility())

    def hide(self) -> None:
        self.actor.SetVisibility(False)

    def show(self, thing: Drawable, position: Array, opacity: float, hollow: bool) -> None:
        """A `hollow` thing shows only the faces that are turned to the camera."""
        if thing.mesh is not self._mesh:
            self._take_mesh(thing.mesh)
        if thing.pattern is not self._pattern:
            self._take_pattern(thing.pattern)
        surface = self.actor.GetProperty()
        surface.SetColor(*(channel / 255 for channel in ImageColor.getrgb(thing.colour)[:3]))
        surface.SetOpacity(opacity)
        surface.SetBackfaceCulling(hollow)
        self.actor.SetPosition(*position)
        self.actor.SetVisibility(True)

    def _take_mesh(self, mesh: Shaded) -> None:
        before, self._mesh, on_points = self._mesh, mesh, self._data.GetPointData()
        self._data.GetPoints().SetData(_floats(mesh.vertices))
        on_points.SetNormals(_floats(mesh.normals))
        if before is None or before.uv is not mesh.uv:
            on_points.SetTCoords(None if mesh.uv is None else _floats(mesh.uv))
        if before is None or before.faces is not mesh.faces:
            cells, corners = vtkCellArray(), mesh.faces.astype(np.int64).ravel()
            cells.SetData(
                *(numpy_to_vtkIdTypeArray(each, deep=True) for each in (np.arange(0, len(corners) + 1, 3), corners))
            )
            self._data.SetPolys(cells)
            self._data.DeleteCells()
        self._data.Modified()

    def _take_pattern(self, pattern: Array | None) -> None:
        self._pattern = pattern
        if pattern is not None:
            self._image.SetDimensions(pattern.shape[1], pattern.shape[0], 1)
            self._image.GetPointData().SetScalars(numpy_to_vtk(np.ascontiguousarray(pattern).reshape(-1, 3)))
        self.actor.SetTexture(None if pattern is None else self._texture)  # type: ignore[arg-type]
