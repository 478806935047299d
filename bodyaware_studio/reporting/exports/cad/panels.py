"""Builds a panel as a solid: two B-spline faces, trimmed to its rounded outline, and a rim between them."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace
from OCP.ShapeFix import ShapeFix_Face
from OCP.TopoDS import TopoDS_Edge, TopoDS_Shape
from scipy.interpolate import NdBSpline, make_interp_spline

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.geometry.rounded_box import limited_radii
from bodyaware_studio.reporting.exports.cad.faces import edge, flat_face, is_flat, patch, sewn, surface, wire
from bodyaware_studio.reporting.exports.cad.splines import LINE, QUARTER_ARC, interpolated

_FACE_TOLERANCE_M, _MOST_ON_A_FACE, _MOST_ON_A_CARVING = 1e-4, 33, 55  # and the most control points each way
_RIM_TOLERANCE_M, _MOST_ON_A_RIM = 1e-5, 55  # this is the gap that is left between the rim and a face
_SEWING_GAP_M = 5e-5
_Piece = Callable[[Array], tuple[Array, Array]]  # of an outline


class _Face:
    """One of a panel's two broad faces, as a B-spline over the whole of its form."""

    def __init__(self, panel: Panel, side: int) -> None:
        def points(across: Array, along: Array) -> Array:
            return panel.faces_at(*np.meshgrid(2 * across - 1, along, indexing="ij"))[side]

        lines = np.linspace(0, 1, 15)
        limits = (_FACE_TOLERANCE_M, _MOST_ON_A_CARVING if panel.carving else _MOST_ON_A_FACE)
        across, _, self.rows = interpolated(lambda across: points(across, lines), *limits)
        along, _, self.columns = interpolated(lambda along: points(lines, along).swapaxes(0, 1), *limits)
        net = make_interp_spline(along, points(across, along), self.columns.degree, axis=1).c.swapaxes(0, 1)
        self.poles = make_interp_spline(across, net, self.rows.degree).c
        self._spline = NdBSpline(
            (self.rows.knots, self.columns.knots), self.poles, (self.rows.degree, self.columns.degree)
        )

    def at(self, across: Array, along: Array) -> Array:
        return np.asarray(self._spline(np.stack([(across + 1) / 2, along], axis=-1)))

    def within(self, edges: list[TopoDS_Edge]) -> TopoDS_Shape:
        if is_flat(self.poles):
            return flat_face(edges)
        fixer = ShapeFix_Face(
            BRepBuilderAPI_MakeFace(surface(self.poles, self.rows, self.columns), wire(edges), False).Face()
        )
        fixer.SetMaxTolerance(_SEWING_GAP_M)
        fixer.FixAddNaturalBoundMode = 0
        fixer.Perform()  # lays the edges on the surface
        return fixer.Face()


def _outline(half: Array, radii: Array) -> list[_Piece]:
    """Return the corners and sides of a rounded rectangle, each a function to its points and their outward normals."""
    centres = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (half - radii[:, None])

    def piece(first: int, last: int, quarters: tuple[int, int]) -> _Piece:
        def at(shares: Array) -> tuple[Array, Array]:
            angles = np.interp(shares, [0, 1], quarters) * np.pi / 2
            outward, share = np.column_stack([np.cos(angles), np.sin(angles)]), shares[:, None]
            start, end = (centres[each] + radii[each] * outward for each in (first, last))
            return start + share * (end - start), outward

        return at

    pieces = []
    for corner, following in pairwise([0, 1, 2, 3, 0]):
        pieces.append(piece(corner, corner, (corner, corner + 1)))
        if abs(centres[corner] - centres[following])[corner % 2] > 1e-7:  # or the two corners meet
            pieces.append(piece(corner, following, (corner + 1, corner + 1)))
    return pieces


def panel_solid(panel: Panel) -> TopoDS_Shape:
    half, thickness, faces = np.array(panel.form.size) / 2, panel.thickness, (_Face(panel, 0), _Face(panel, 1))
    corners, rounding = limited_radii(half.min(), thickness, np.repeat(panel.corners[::-1], 2), panel.edge)
    # The rim's profile, from the face to the back: how far each control point lies inside the outline, and how deep.
    insets = rounding * np.array([1.0, 0, 0, 0, 0, 0, 1])
    depths = np.array([0, 0, rounding, thickness / 2, thickness - rounding, thickness, thickness])

    def profiles(piece: _Piece, shares: Array) -> Array:
        points, outward = piece(shares)
        places = (points[:, None] - insets[:, None] * outward[:, None]) / half
        across, along, down = places[..., 0], (places[..., 1] + 1) / 2, depths[:, None] / thickness
        # Moving each end onto its fitted face brings any carving with it.
        front, back = (
            face.at(across, along) - panel.form.points(across, along, depth - panel.forward)
            for face, depth in zip(faces, (0.0, thickness), strict=True)
        )
        return panel.form.points(across, along, depths - panel.forward) + (1 - down) * front + down * back

    rim = [
        interpolated(partial(profiles, piece), _RIM_TOLERANCE_M, _MOST_ON_A_RIM)[1:]
        for piece in _outline(half, corners)
    ]
    is_bevelled = max(np.abs(poles[:, 2] + poles[:, 4] - 2 * poles[:, 3]).max() for poles, _ in rim) > 1e-6
    walls = ([2, 3], [3, 4]) if is_bevelled else ([2, 4],)
    bands = [([0, 1, 2], QUARTER_ARC), *((wall, LINE) for wall in walls), ([4, 5, 6], QUARTER_ARC)]
    patches = [patch(poles[:, columns], along, across) for poles, along in rim for columns, across in bands]
    for face, column in zip(faces, (0, -1), strict=True):
        patches.append(face.within([edge(poles[:, column], along) for poles, along in rim]))
    return sewn(patches, _SEWING_GAP_M)
