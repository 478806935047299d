"""Shows drawables as VTK actors. Updating an actor's data is far quicker than making a new actor."""

import numpy as np
import pyvista
from PIL import ImageColor
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkTexture

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh


def _floats(values: Array) -> object:
    return numpy_to_vtk(np.ascontiguousarray(values, np.float32))


class DrawableActor:
    def __init__(self, renderer: pyvista.Renderer, lit: bool) -> None:
        self.actor, self._data, self._image, self._vtk_texture = vtkActor(), vtkPolyData(), vtkImageData(), vtkTexture()
        self._mesh: ShadedMesh | None = None
        self._texture: Array | None = None
        self._data.SetPoints(vtkPoints())
        self.actor.SetMapper(mapper := vtkPolyDataMapper())
        mapper.SetInputData(self._data)
        self._vtk_texture.SetInputData(self._image)
        self._vtk_texture.InterpolateOn()
        self._vtk_texture.SetMipmap(lit)
        surface = self.actor.GetProperty()
        surface.SetLighting(lit)
        surface.SetAmbient(0.3 if lit else 0.0)
        surface.SetDiffuse(0.84 if lit else 1.0)
        surface.SetSpecular(0.06)
        surface.SetSpecularPower(18)
        renderer.AddActor(self.actor)

    @property
    def is_shown(self) -> bool:
        return bool(self.actor.GetVisibility())

    def hide(self) -> None:
        self.actor.SetVisibility(False)

    def show(self, drawable: Drawable, position: Array, opacity: float, cull_back_faces: bool) -> None:
        """Show the drawable, uploading only the data that has changed. `cull_back_faces` hides faces turned away."""
        if drawable.mesh is not self._mesh:
            self._set_mesh(drawable.mesh)
        if drawable.texture is not self._texture:
            self._set_texture(drawable.texture)
        surface = self.actor.GetProperty()
        surface.SetColor(*(channel / 255 for channel in ImageColor.getrgb(drawable.colour)[:3]))
        surface.SetOpacity(opacity)
        surface.SetBackfaceCulling(cull_back_faces)
        self.actor.SetPosition(*position)
        self.actor.SetVisibility(True)

    def _set_mesh(self, mesh: ShadedMesh) -> None:
        before, self._mesh, point_data = self._mesh, mesh, self._data.GetPointData()
        self._data.GetPoints().SetData(_floats(mesh.vertices))
        point_data.SetNormals(_floats(mesh.normals))
        if before is None or before.uv is not mesh.uv:
            point_data.SetTCoords(None if mesh.uv is None else _floats(mesh.uv))
        if before is None or before.faces is not mesh.faces:
            cells, corners = vtkCellArray(), mesh.faces.astype(np.int64).ravel()
            offsets = np.arange(0, len(corners) + 1, 3)
            cells.SetData(numpy_to_vtkIdTypeArray(offsets, deep=True), numpy_to_vtkIdTypeArray(corners, deep=True))
            self._data.SetPolys(cells)
            self._data.DeleteCells()
        self._data.Modified()

    def _set_texture(self, texture: Array | None) -> None:
        self._texture = texture
        if texture is not None:
            self._image.SetDimensions(texture.shape[1], texture.shape[0], 1)
            self._image.GetPointData().SetScalars(numpy_to_vtk(np.ascontiguousarray(texture).reshape(-1, 3)))
        self.actor.SetTexture(None if texture is None else self._vtk_texture)  # type: ignore[arg-type]
