"""Makes curves and faces from control points, each as the simplest kind that it can be, and sews faces into solids."""

from collections.abc import Iterable

import numpy as np
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeFace,
    BRepBuilderAPI_MakeWire,
    BRepBuilderAPI_Sewing,
)
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism
from OCP.collections import Array1_double, Array1_gp_Pnt, Array1_int, Array2_double, Array2_gp_Pnt
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher as ShapeSet
from OCP.GC import GC_MakeArcOfCircle
from OCP.Geom import Geom_BSplineCurve, Geom_BSplineSurface
from OCP.gp import gp_Pnt, gp_Vec
from OCP.ShapeFix import ShapeFix_Solid
from OCP.TopAbs import TopAbs_ShapeEnum, TopAbs_SHELL
from OCP.TopExp import TopExp
from OCP.TopoDS import TopoDS, TopoDS_Edge, TopoDS_Face, TopoDS_Shape, TopoDS_Wire

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.exports.cad.splines import QUARTER_ARC, Basis

EXACT_M = 1e-9  # points that are closer than this to a plane or a circle lie on it


def point(place: Array) -> gp_Pnt:
    return gp_Pnt(*place.tolist())


def subshapes(shape: TopoDS_Shape, kind: TopAbs_ShapeEnum) -> ShapeSet:
    TopExp.MapShapes_s(shape, kind, found := ShapeSet())
    return found


def _knots(basis: Basis) -> tuple[Array1_double, Array1_int]:
    distinct, counts = np.unique(basis.knots, return_counts=True)
    knots, multiplicities = Array1_double(1, len(distinct)), Array1_int(1, len(distinct))
    for number, (knot, count) in enumerate(zip(distinct.tolist(), counts.tolist(), strict=True), 1):
        knots.SetValue(number, knot)
        multiplicities.SetValue(number, count)
    return knots, multiplicities


def _is_circular(poles: Array, basis: Basis) -> bool:
    if basis is not QUARTER_ARC:
        return False
    first, second = np.diff(poles, axis=0)
    radius = np.linalg.norm(first)
    return bool(abs(radius - np.linalg.norm(second)) < EXACT_M and abs(first @ second) < EXACT_M * radius)


def _lies_in(points: Array, dimensions: int) -> bool:
    """Return whether the points lie on one line, or in one plane."""
    offsets = points.reshape(-1, 3) - points.reshape(-1, 3).mean(axis=0)
    return bool(np.abs(offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, : 3 - dimensions]).max() < EXACT_M)


def edge(poles: Array, basis: Basis) -> TopoDS_Edge:
    """Return the line, circular arc or B-spline that has these (n, 3) control points."""
    if _lies_in(poles, 1):
        return BRepBuilderAPI_MakeEdge(point(poles[0]), point(poles[-1])).Edge()
    if _is_circular(poles, basis):
        middle = np.average(poles, axis=0, weights=basis.all_weights * [1, 2, 1])
        return BRepBuilderAPI_MakeEdge(GC_MakeArcOfCircle(*map(point, (poles[0], middle, poles[2]))).Value()).Edge()
    return BRepBuilderAPI_MakeEdge(curve(poles, basis)).Edge()


def curve(poles: Array, basis: Basis) -> Geom_BSplineCurve:
    points, weights = Array1_gp_Pnt(1, len(poles)), Array1_double(1, len(poles))
    for number, (pole, weight) in enumerate(zip(poles, basis.all_weights.tolist(), strict=True), 1):
        points.SetValue(number, point(pole))
        weights.SetValue(number, weight)
    return Geom_BSplineCurve(points, weights, *_knots(basis), basis.degree)


def wire(edges: Iterable[TopoDS_Edge]) -> TopoDS_Wire:
    maker = BRepBuilderAPI_MakeWire()
    for each in edges:
        maker.Add(each)
    return maker.Wire()


def flat_face(edges: Iterable[TopoDS_Edge]) -> TopoDS_Face:
    return BRepBuilderAPI_MakeFace(wire(edges), True).Face()


def is_flat(poles: Array) -> bool:
    return _lies_in(poles, 2)


def surface(poles: Array, rows: Basis, columns: Basis) -> Geom_BSplineSurface:
    points, weights = Array2_gp_Pnt(1, len(poles), 1, poles.shape[1]), Array2_double(1, len(poles), 1, poles.shape[1])
    for (row, column), weight in np.ndenumerate(np.outer(rows.all_weights, columns.all_weights)):
        points.SetValue(row + 1, column + 1, point(poles[row, column]))
        weights.SetValue(row + 1, column + 1, float(weight))
    (row_knots, row_counts), (column_knots, column_counts) = _knots(rows), _knots(columns)
    degrees = rows.degree, columns.degree
    return Geom_BSplineSurface(points, weights, row_knots, column_knots, row_counts, column_counts, *degrees)


def patch(poles: Array, rows: Basis, columns: Basis) -> TopoDS_Shape:
    """Return the plane, cylinder or B-spline face that has this (rows, columns, 3) net of control points."""
    if is_flat(poles):
        sides = (poles[0], columns), (poles[:, -1], rows), (poles[-1], columns), (poles[:, 0], rows)
        return flat_face(edge(*side) for side in sides)
    for net, basis in ((poles, columns), (poles.swapaxes(0, 1), rows)):
        shifts = net - net[0]
        is_extruded = np.ptp(shifts, axis=1).max() < EXACT_M and _lies_in(net[:, 0], 1)
        if is_extruded and _is_circular(net[0], basis):
            return BRepPrimAPI_MakePrism(edge(net[0], basis), gp_Vec(point(net[0, 0]), point(net[-1, 0]))).Shape()
    return BRepBuilderAPI_MakeFace(surface(poles, rows, columns), 1e-7).Face()


def sewn(faces: Iterable[TopoDS_Shape], gap: float = 1e-6) -> TopoDS_Shape:
    """Return the solid that the faces enclose."""
    sewing = BRepBuilderAPI_Sewing(gap)
    for face in faces:
        sewing.Add(face)
    sewing.Perform()
    return ShapeFix_Solid().SolidFromShell(TopoDS.Shell(subshapes(sewing.SewedShape(), TopAbs_SHELL).FindKey(1)))
