"""Keeps a STEP file small. Open CASCADE traces each cut with hundreds of points, and writes them to 14 digits."""

import re
from collections.abc import Iterable

import numpy as np
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Curve
from OCP.GeomAbs import GeomAbs_BSplineCurve
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_FORWARD
from OCP.TopoDS import TopoDS, TopoDS_Shape

from bodyaware_studio.reporting.exports.cad.faces import curve, subshapes
from bodyaware_studio.reporting.exports.cad.splines import Basis, approximated

_EDGE_TOLERANCE_MM = 0.005
_FEW_POLES, _SAMPLES = 8, 90
_DECIMALS = 4  # of a millimetre
_ENTITY = re.compile(r"#(\d+) = ((?:[^;']+|'[^']*')*+);\s*")
_GEOMETRY = re.compile(r"[^']*(?:''[^']*)*")  # an entity that holds no text
_SHARED = ("CARTESIAN_POINT", "DIRECTION")
_NUMBER, _REFERENCE = re.compile(r"-?\d+\.\d*(?:E[-+]\d+)?"), re.compile(r"'[^']*'|#(\d+)")


def simplify_edges(solid: TopoDS_Shape) -> None:
    """Refit the edges of a solid that is in millimetres. It is then fit only to be written."""
    uses = (
        (TopoDS.Edge(edge), TopoDS.Face(face))
        for face in subshapes(solid, TopAbs_FACE)
        for edge in subshapes(face, TopAbs_EDGE)
    )
    # An edge lies between two faces, which use it in opposite directions, unless it is a seam.
    for edge in (
        edge for edge, face in uses if edge.Orientation() == TopAbs_FORWARD and not BRep_Tool.IsClosed_s(edge, face)
    ):
        old = BRepAdaptor_Curve(edge)
        if not old.Is3DCurve() or old.GetType() != GeomAbs_BSplineCurve or old.NbPoles() <= _FEW_POLES:
            continue
        first, last = old.FirstParameter(), old.LastParameter()
        points = np.array([old.Value(each).Coord() for each in np.linspace(first, last, _SAMPLES).tolist()])
        inward = np.array([old.DN(first, 1).Coord(), old.DN(last, 1).Reversed().Coord()])
        most = min(2 * old.NbPoles() // 3, _SAMPLES // 3)
        if inward.any(axis=1).all() and (found := approximated(points, inward, _EDGE_TOLERANCE_MM, most)):
            poles, basis = found
            poles[2:-2] = poles[2:-2].round(_DECIMALS)  # not the ends, by which a reader finds a closed edge's start
            new = curve(poles, Basis(basis.degree, np.interp(basis.knots, [0, 1], [first, last])))
            BRep_Builder().UpdateEdge(edge, new, 2 * _EDGE_TOLERANCE_MM)


def compacted(text: str) -> str:
    """Return a STEP file with its control points rounded, each point and direction written once, and no indentation."""
    start, end = text.index("\nDATA;\n") + len("\nDATA;\n"), text.rindex("ENDSEC;")
    bodies = {
        number: "".join(body.split()) if _GEOMETRY.fullmatch(body) else body
        for number, body in _ENTITY.findall(text, start, end)
    }
    # Only surfaces are rounded. Readers expect a vertex to lie on its cone, and a seam on its face, to the last digit.
    rounded = _referred_to(bodies, (body for body in bodies.values() if "B_SPLINE_SURFACE" in body))
    rounded -= _referred_to(bodies, (body for body in bodies.values() if "B_SPLINE" not in body))
    numbers: dict[str, str] = {}  # by the old number
    kept: dict[str, tuple[str, str]] = {}  # the new number and the text: by that text if it is shared
    for number, body in bodies.items():
        if body in rounded:
            body = _NUMBER.sub(lambda found: f"{float(found[0]):z.{_DECIMALS}f}".rstrip("0"), body)
        numbers[number] = kept.setdefault(body if body.startswith(_SHARED) else number, (f"#{len(kept) + 1}", body))[0]
    lines = [f"{number}={_renumbered(body, numbers)};\n" for number, body in kept.values()]
    return text[:start] + "".join(lines) + text[end:]


def _referred_to(bodies: dict[str, str], users: Iterable[str]) -> set[str]:
    return {bodies[number] for body in users for number in _REFERENCE.findall(body) if number}


def _renumbered(body: str, numbers: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda found: numbers[found[1]] if found[1] else found[0], body)
