"""Checks a drafted chair's finished parts as solids, with none of the drafting's own knowledge of its joints."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from bodyaware_studio.chairs.assembly import Assembly, Part, Role, both_sides
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.joinery.cutting import cut_parts, finished_size
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_TOUCHING_M, _SHOWING_M, _LOOK_FROM_M = 1e-4, 3e-4, 0.04


@dataclass(frozen=True)
class SolidChecks:
    overlap: float  # as a share of the parts' volume
    worst_overlap: tuple[str, str] | None
    lost: float  # the share of the sat-in chair's volume that the finished parts lack
    pieces: int
    closed: bool
    thickest_wood: float
    showing: list[str]  # the parts through which another shows


def how_they_meet(meshes: list[Mesh]) -> tuple[dict[tuple[int, int], float], int]:
    """The volume that each near pair shares, and the number of separate things that they make together."""
    solids, boxes = [to_solid(mesh) for mesh in meshes], [mesh.bounds for mesh in meshes]
    touching, overlaps = np.eye(len(solids), dtype=bool), {}
    for a, b in combinations(range(len(solids)), 2):
        if (boxes[a][0] < boxes[b][1] + _TOUCHING_M).all() and (boxes[b][0] < boxes[a][1] + _TOUCHING_M).all():
            overlaps[a, b] = (solids[a] ^ solids[b]).volume()
            touching[a, b] = overlaps[a, b] > 0 or solids[a].min_gap(solids[b], 2 * _TOUCHING_M) < _TOUCHING_M
    return overlaps, connected_components(touching, directed=False)[0]


def examine(tree: Assembly) -> SolidChecks:
    finished = cut_parts(tree)
    named = [(part.name, mesh) for part, one in finished.items() for mesh in both_sides(part, one)]
    solids, (overlaps, pieces) = [to_solid(mesh) for _, mesh in named], how_they_meet([mesh for _, mesh in named])
    volume, worst = sum(solid.volume() for solid in solids), max(overlaps, key=overlaps.__getitem__, default=None)
    whole = sum((to_solid(blank) for blank in tree.blanks[1:]), to_solid(tree.blanks[0]))
    return SolidChecks(
        overlap=sum(overlaps.values()) / volume,
        worst_overlap=worst and (named[worst[0]][0], named[worst[1]][0]),
        lost=1 - (volume - sum(overlaps.values())) / whole.volume(),
        pieces=pieces,
        closed=all(solid.volume() > 0 for solid in solids),
        thickest_wood=max(
            (finished_size(part, mesh)[2] for part, mesh in finished.items() if part.material.name in WOODS), default=0
        ),
        showing=[part.name for part in finished if _shows_another(tree, part, finished)],
    )


def _shows_another(tree: Assembly, part: Part, finished: dict[Part, Mesh]) -> bool:
    """Looks at a face that is sat or leaned on, from just in front, with and without the parts that carry it."""
    shape = part.shape
    if part.role is Role.ARM and not isinstance(shape, Panel):
        points = shape.at(np.linspace(0.08, shape.length - 0.01, 150))
        points, outward = points + shape.normal * shape.sections[0, 0] / 2, np.tile(shape.normal, (len(points), 1))
    elif isinstance(shape, Panel) and part.role is not Role.INFILL:
        across, along = (each.ravel() for each in np.meshgrid(np.linspace(0, 1, 40), np.linspace(0, 1, 80)))
        points = shape.form.points(across, along, 0.0)
        outward = unit(points - shape.form.points(across, along, 0.001))
        if part.role is Role.SEAT:  # posts and spindles stand behind this area, and the arms' posts beside it
            seat, back = tree.guides.seat, tree.guides.back
            rear = max(back.post_z(0.0), back.z(0.0, 0.0), seat.z(0.0)) + 0.06
            sat_on = (points[:, 2] > rear) & (points[:, 0] < tree.blueprint["seat_width"] / 2 - 0.01)
            points, outward = points[sat_on], outward[sat_on]
    else:
        return False
    others = join(
        mesh for other, mesh in finished.items() if other is not part and other.role in (Role.FRAME, Role.FOOT_RAIL)
    )
    starts = points + _LOOK_FROM_M * outward
    own, other = (TriangleTree.of(mesh).cast(starts, -outward, 2 * _LOOK_FROM_M)[0] for mesh in (shape.mesh, others))
    return bool((other[own < _LOOK_FROM_M + 0.002] < own[own < _LOOK_FROM_M + 0.002] + _SHOWING_M).any())
