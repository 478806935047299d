"""Checks a drafted chair's finished parts as solids, with none of the drafting's own knowledge of its joints."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from bodyaware_studio.chairs.assembly import Assembly, Part, Role, both_sides
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.joinery.cutting import cut_parts, finished_size, notched_legs
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_TOUCHING_M, _SHOWING_M, _LOOK_FROM_M = 1e-4, 3e-4, 0.04


@dataclass(frozen=True)
class SolidChecks:
    overlap: float  # as a share of the parts' volume
    lost: float  # the share of the simulated chair's volume that the finished parts lack
    pieces: int  # connected ones
    closed: bool
    thickest_wood: float
    showing: list[str]  # the parts through which another shows


def overlaps_and_pieces(meshes: list[Mesh]) -> tuple[dict[tuple[int, int], float], int]:
    """Return the volume that each pair of nearby solids shares, and the number of connected pieces that they make."""
    solids, boxes = [to_solid(mesh) for mesh in meshes], [mesh.bounds for mesh in meshes]
    touching, overlaps = np.eye(len(solids), dtype=bool), {}
    for a, b in combinations(range(len(solids)), 2):
        if (boxes[a][0] < boxes[b][1] + _TOUCHING_M).all() and (boxes[b][0] < boxes[a][1] + _TOUCHING_M).all():
            overlaps[a, b] = (solids[a] ^ solids[b]).volume()
            touching[a, b] = overlaps[a, b] > 0 or solids[a].min_gap(solids[b], 2 * _TOUCHING_M) < _TOUCHING_M
    return overlaps, connected_components(touching, directed=False)[0]


def check_solids(assembly: Assembly) -> SolidChecks:
    """Cut the assembly's joints, and check the finished parts."""
    finished = cut_parts(assembly)
    meshes = [mesh for part, one in finished.items() for mesh in both_sides(part, one)]
    volumes, (overlaps, pieces) = [to_solid(mesh).volume() for mesh in meshes], overlaps_and_pieces(meshes)
    whole = sum((to_solid(blank) for blank in assembly.blanks[1:]), to_solid(assembly.blanks[0]))
    thicknesses = [min(finished_size(part, mesh)) for part, mesh in finished.items() if part.material.name in WOODS]
    return SolidChecks(
        overlap=sum(overlaps.values()) / sum(volumes),
        lost=1 - (sum(volumes) - sum(overlaps.values())) / whole.volume(),
        pieces=pieces,
        closed=min(volumes) > 0,
        thickest_wood=max(thicknesses, default=0),
        showing=[part.name for part in finished if _shows_another(assembly, part, finished)],
    )


def _shows_another(assembly: Assembly, part: Part, finished: dict[Part, Mesh]) -> bool:
    """Return whether a frame part pokes through a face that is sat or leaned on, by casting rays from in front."""
    shape = part.shape
    if part.role is Role.ARM and not isinstance(shape, Panel):
        points = shape.at(np.linspace(0.08, shape.length - 0.01, 150))
        points, outward = points + shape.normal * shape.sections[0, 0] / 2, np.tile(shape.normal, (len(points), 1))
    elif isinstance(shape, Panel) and part.role is not Role.INFILL and not (assembly.weave and part is assembly.seat):
        across, along = (each.ravel() for each in np.meshgrid(np.linspace(0, 1, 40), np.linspace(0, 1, 80)))
        points = shape.form.points(across, along, 0.0)
        outward = unit(points - shape.form.points(across, along, 0.001))
        if part.role is Role.SEAT:  # posts and spindles stand behind this area, and the arms' posts beside it
            seat, back = assembly.guides.seat, assembly.guides.back
            rear = max(back.post_z(0.0), back.z(0.0, 0.0), seat.z(0.0)) + 0.06
            sat_on = (points[:, 2] > rear) & (points[:, 0] < assembly.blueprint["seat_width"] / 2 - 0.01)
            points, outward = points[sat_on], outward[sat_on]
    else:
        return False
    frame = (Role.FRAME, Role.FOOT_RAIL)
    # A tenon that passes through is meant to show, as are a stick that stands in the seat and a leg at its corner.
    tenons = fit_tenons(assembly).items()
    meant = {joint.part for joint, tenon in tenons if joint.host is part and (tenon.is_through or tenon.axes[0, 1] < 0)}
    meant |= {part, *(notched_legs(assembly) if part is assembly.seat else ())}
    if part.name == "seat_cushion":
        meant |= {leg for seat, leg in assembly.clearances if seat is assembly.seat}
    if not (rest := [mesh for other, mesh in finished.items() if other not in meant and other.role in frame]):
        return False
    starts = points + _LOOK_FROM_M * outward
    own, other = (
        TriangleTree.of(mesh).cast(starts, -outward, 2 * _LOOK_FROM_M)[0] for mesh in (shape.mesh, join(rest))
    )
    return bool((other[own < _LOOK_FROM_M + 0.002] < own[own < _LOOK_FROM_M + 0.002] + _SHOWING_M).any())
