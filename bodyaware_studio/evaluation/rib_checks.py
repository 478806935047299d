"""Checks a slotted chair from its files, as the router's operator and whoever assembles it would meet them."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import ezdxf.filemanagement
import numpy as np
import shapely
import trimesh

from bodyaware_studio.evaluation.solid_checks import overlaps_and_pieces
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.reporting.exports.layers import read_contour

_UNCUT_MM2 = 0.3  # the most that the cutter may leave at a corner; a 6 mm one leaves 1.9 at a square corner


@dataclass(frozen=True)
class SheetChecks:
    """What a DXF of nested pieces is found to hold."""

    audited: bool  # the DXF passes ezdxf's audit
    closed: bool
    inside: bool  # each outline lies on a sheet
    least_gap_mm: float
    cuttable: bool  # the cutter reaches into every corner
    labelled: bool
    sheets: int
    volume: float  # of all that is cut out


def examine_sheets(path: Path, plywood: Plywood) -> SheetChecks:
    document = ezdxf.filemanagement.readfile(path)
    space, radius = document.modelspace(), 500 * plywood.cutter
    lines = [each for each in space if each.dxftype() != "TEXT"]
    sheets, outlines, holes, trials = (
        [shapely.Polygon(read_contour(each).flattened(0.002)) for each in lines if each.dxf.layer == layer]
        for layer in ("STOCK", "CUT", "HOLES", "TEST")
    )
    pieces = [outline.difference(shapely.union_all(holes)) for outline in outlines]
    uncut = shapely.get_parts([piece.buffer(radius).buffer(-radius).difference(piece.buffer(0.03)) for piece in pieces])
    labels = [shapely.Point(each.dxf.align_point.vec2) for each in space.query('TEXT[layer=="LABEL"]')]
    return SheetChecks(
        audited=not (audit := document.audit()).has_errors and not audit.has_fixes,
        closed=all(getattr(each, "closed", False) for each in lines) and all(shapely.is_valid([*outlines, *holes])),
        inside=all(shapely.contains_properly(sheets, outline).any() for outline in outlines + trials),
        least_gap_mm=min(first.distance(second) for first, second in combinations(outlines + trials, 2)),
        cuttable=shapely.area(uncut).max(initial=0) < _UNCUT_MM2,
        labelled=all(shapely.contains(piece, labels).sum() == 1 for piece in pieces),
        sheets=len(sheets),
        volume=sum(piece.area for piece in pieces) / 1e6 * plywood.thickness,
    )


def short_segment_share(path: Path) -> float:
    """Return the share of a DXF's lines and arcs that are shorter than 1 mm, at which a router must slow down."""
    polylines = ezdxf.filemanagement.readfile(path).modelspace().query("LWPOLYLINE")
    return float((np.concatenate([read_contour(each).lengths for each in polylines]) < 1).mean())


def examine_assembled(path: Path) -> tuple[float, float, int]:
    """Return an assembled model's volume, how much of that overlaps, and its number of connected pieces."""
    meshes = [Mesh(each.vertices, each.faces) for each in trimesh.load_scene(path).geometry.values()]
    overlaps, count = overlaps_and_pieces(meshes)
    return sum(to_solid(mesh).volume() for mesh in meshes), sum(overlaps.values()), count
