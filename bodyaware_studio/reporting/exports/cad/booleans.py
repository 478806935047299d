"""Follows a part's recipe with true surfaces, and checks the result against the part's mesh."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from manifold3d import Manifold, OpType
from OCP.BOPAlgo import BOPAlgo_Operation
from OCP.BRepAlgoAPI import BRepAlgoAPI_BooleanOperation
from OCP.BRepBuilderAPI import BRepBuilderAPI_Transform
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepClass3d import BRepClass3d_SolidClassifier
from OCP.BRepGProp import BRepGProp
from OCP.collections import List_TopoDS_Shape
from OCP.gp import gp_Trsf
from OCP.GProp import GProp_GProps
from OCP.ShapeAnalysis import ShapeAnalysis_ShapeTolerance
from OCP.Standard import Standard_ConstructionError, Standard_Failure, Standard_OutOfRange
from OCP.StdFail import StdFail_NotDone
from OCP.TopAbs import TopAbs_IN, TopAbs_SOLID
from OCP.TopoDS import TopoDS_Shape

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.geometry.csg import Combination, Csg, Moved, Primitive
from bodyaware_studio.geometry.mesh import Mesh, volume
from bodyaware_studio.geometry.solids import to_mesh
from bodyaware_studio.reporting.exports.cad.faces import point, subshapes
from bodyaware_studio.reporting.exports.cad.facets import faceted_solid
from bodyaware_studio.reporting.exports.cad.panels import panel_solid
from bodyaware_studio.reporting.exports.cad.rods import rod_solid

# A round mesh has 16 flats round its true circle, which add 1.3 % to its volume.
_VOLUME_TOLERANCE = 0.025
# Open CASCADE can fail where two faces touch or coincide, so it tries again with each tool moved by this much.
_NUDGES_M = 1e-5 * np.array([[0, 0, 0], [1.1, 1.7, 0.7], [-2.3, -1.3, 1.9], [3.1, -4.3, -3.7]])
_SLIVER_SHARE = 0.005  # of a part's volume
_WIDEST_GAP_M = 2e-4  # between faces that meet
_PROBE_M = 0.002  # the room that a probe needs, since a mesh and a true surface differ
_OPERATIONS = {
    OpType.Add: BOPAlgo_Operation.BOPAlgo_FUSE,
    OpType.Subtract: BOPAlgo_Operation.BOPAlgo_CUT,
    OpType.Intersect: BOPAlgo_Operation.BOPAlgo_COMMON,
}


def solid_volume(shape: TopoDS_Shape) -> float:
    BRepGProp.VolumeProperties_s(shape, properties := GProp_GProps())
    return float(properties.Mass())


def moved(shape: TopoDS_Shape, matrix: Array) -> TopoDS_Shape:
    """Return a copy of the shape, moved, mirrored or scaled by a (3, 4) matrix."""
    (transform := gp_Trsf()).SetValues(*matrix.ravel().tolist())
    return BRepBuilderAPI_Transform(shape, transform, True).Shape()


def _listed(shapes: Sequence[TopoDS_Shape]) -> List_TopoDS_Shape:
    listed = List_TopoDS_Shape()
    for shape in shapes:
        listed.Append(shape)
    return listed


def _boolean(operation: OpType, shape: TopoDS_Shape, tools: Sequence[TopoDS_Shape]) -> TopoDS_Shape | None:
    algorithm = BRepAlgoAPI_BooleanOperation()
    algorithm.SetOperation(_OPERATIONS[operation])
    algorithm.SetArguments(_listed([shape]))
    algorithm.SetTools(_listed(tools))
    algorithm.SetNonDestructive(True)
    algorithm.SetToFillHistory(False)
    algorithm.Build()
    return algorithm.Shape() if algorithm.IsDone() else None


def _probe(region: Manifold) -> Array | None:
    """Return the middle of the region, if that is well inside it."""
    if region.is_empty():
        return None
    middle = np.reshape(region.bounding_box(), (2, 3)).mean(axis=0)
    return middle if (Manifold.cube([_PROBE_M] * 3, True).translate(middle) - region).is_empty() else None


def _contains(shape: TopoDS_Shape, place: Array) -> bool:
    solids = subshapes(shape, TopAbs_SOLID)
    return any(BRepClass3d_SolidClassifier(each, point(place), 1e-6).State() == TopAbs_IN for each in solids)


def _agrees(shape: TopoDS_Shape, recipe: Combination) -> bool:
    """Return whether the shape is valid, has the recipe's volume, and has been changed by each of its tools."""
    first, wanted, adds = recipe.first.manifold, recipe.manifold.volume(), recipe.operation == OpType.Add
    if abs(solid_volume(shape) - wanted) > _VOLUME_TOLERANCE * max(wanted, first.volume()):
        return False
    # A tenon that only touches its part has the right volume, and is still a separate solid.
    pieces = [each for each in subshapes(shape, TopAbs_SOLID) if solid_volume(each) > _SLIVER_SHARE * wanted]
    if adds and len(pieces) > len(recipe.manifold.decompose()):
        return False
    if ShapeAnalysis_ShapeTolerance().Tolerance(shape, 1) > _WIDEST_GAP_M:
        return False
    tools = [] if recipe.operation == OpType.Intersect else [each.manifold for each in recipe.others]
    probes = (_probe(tool - first if adds else tool ^ first) for tool in tools)
    has_changed = all(_contains(shape, probe) == adds for probe in probes if probe is not None)
    return has_changed and BRepCheck_Analyzer(shape).IsValid()


def _batches(tools: Sequence[Csg]) -> list[list[Csg]]:
    """Group the tools so that none in a group meets another."""
    batches: list[list[Csg]] = []
    for tool in tools:
        apart = (each for each in batches if all((tool.manifold ^ other.manifold).is_empty() for other in each))
        if (batch := next(apart, None)) is None:
            batches.append(batch := [])
        batch.append(tool)
    return batches


class _BooleanError(Exception):
    """Open CASCADE could not follow a step of a recipe."""


class SolidBuilder:
    """Builds the parts of one chair, and remembers the blanks that their recipes share."""

    def __init__(self) -> None:
        self._built: dict[Csg, TopoDS_Shape] = {}

    def part(self, recipe: Csg, mesh: Mesh) -> TopoDS_Shape:
        """Return the part's solid. If its true surfaces cannot be cut to match its mesh, it has the mesh's facets."""
        with suppress(
            _BooleanError, Standard_ConstructionError, Standard_Failure, Standard_OutOfRange, StdFail_NotDone
        ):
            solid = max(subshapes(self._solid(recipe), TopAbs_SOLID), key=solid_volume, default=None)
            error = abs(solid_volume(solid) / volume(mesh.vertices, mesh.faces) - 1) if solid else 1.0
            if error < _VOLUME_TOLERANCE and BRepCheck_Analyzer(solid).IsValid():
                return solid
        return faceted_solid(mesh)

    def _solid(self, recipe: Csg) -> TopoDS_Shape:
        if recipe not in self._built:
            self._built[recipe] = self._build(recipe)
        return self._built[recipe]

    def _build(self, recipe: Csg) -> TopoDS_Shape:
        match recipe:
            case Primitive(Rod() as rod):
                return rod_solid(rod)
            case Primitive(Panel() as panel):
                return panel_solid(panel)
            case Moved(solid, matrix):
                return moved(self._solid(solid), matrix)
            case Combination():
                return self._combined(recipe)
        return faceted_solid(to_mesh(recipe.manifold))

    def _combined(self, recipe: Combination) -> TopoDS_Shape:
        """Apply together the tools that lie apart, which is quickest. Any that fail are applied one by one."""
        operation, first, tools = recipe.operation, recipe.first, recipe.others
        if len(batches := _batches(tools)) == 1:
            for nudge in _NUDGES_M if len(tools) == 1 else _NUDGES_M[:1]:
                solids = [self._solid(tool.shifted(nudge) if nudge.any() else tool) for tool in tools]
                shape = _boolean(operation, self._solid(first), solids)
                if shape is not None and _agrees(shape, recipe):
                    return shape
            if len(tools) == 1:
                raise _BooleanError
            batches = [[tool] for tool in tools]
        for batch in batches:
            first = Combination(operation, first, tuple(batch))
        return self._solid(first)
