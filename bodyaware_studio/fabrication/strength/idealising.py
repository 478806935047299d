"""Turns a tree into beams. The left half is built, and then reflected.

A rod is a chain of beams along its line. A panel is a grillage. A joint is one short beam from its part's shoulder
to its host's nearest node, whose force is the joint's.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.materials import STEEL, Material
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod, cross
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.fabrication.strength.beams import Frame
from bodyaware_studio.fabrication.strength.grillage import Grillage
from bodyaware_studio.fabrication.strength.sections import Sections
from bodyaware_studio.geometry.mesh import unit

STATIONS = np.linspace(0, 1, 4)  # along each beam, where its stress is read
_MERGED_M = 0.008
_TURN_PER_BEAM = np.radians(32)
_STIFF_LINK = (0.02, 0.02, 0.01, 0.0)  # a round section of steel, stiff enough to add no movement of its own
_ANY_DIRECTION = np.array([0.31, 0.57, 0.76])  # serves as a round link's width, as no link runs along it
_RIGID, _PINNED = (False, False, False), (True, True, True)
_ON_MIDDLE_M = 1e-7


@dataclass(frozen=True, eq=False)
class Beam:
    ends: tuple[int, int]  # a joint's begins at its part
    wide: Array
    sizes: Array  # (stations, 4): see `Sections.of`
    material: Material
    part: Part | None  # whose stress it stands for, if any's
    joint: Joint | None = None
    hinges: tuple[bool, bool, bool] = _RIGID  # see `Frame`

    @property
    def in_plate(self) -> bool:
        return self.part is not None and isinstance(self.part.shape, Panel)


@dataclass(frozen=True, eq=False)
class BeamModel:
    """`beams` are those of the left half. `twins` says which of them each of the frame's is, and the side."""

    frame: Frame
    beams: list[Beam]
    twins: Array
    reflected: Array  # bool
    sections: Sections  # (beams, stations), of the frame
    roles: list[Role]  # of the nodes
    mortised: Array  # bool, of the nodes
    tenons: dict[Joint, Tenon]


class _Half:
    def __init__(self) -> None:
        self.nodes: list[Array] = []
        self.owners: list[Part] = []
        self.beams: list[Beam] = []
        self.feet: list[int] = []

    def add_nodes(self, part: Part, points: Array) -> Array:
        self.nodes += list(points)
        self.owners += [part] * len(points)
        return np.arange(len(self.nodes) - len(points), len(self.nodes))

    def add_rod(self, part: Part, rod: Rod, fixed: dict[Joint, float], shoulders: list[float]) -> dict[Joint, int]:
        crosses_middle = not part.paired and rod.path[0, 0] > _ON_MIDDLE_M
        start = max([0.0, *(each for each in shoulders if each < rod.length / 2)])
        end = min([rod.length / (1 + crosses_middle), *(each for each in shoulders if each > rod.length / 2)])
        grounded = rod.distances[rod.path[:, 1] < (0.51 * rod.sections[0, 1] if rod.wall else 1e-9)]
        turned = np.arccos((rod.directions[1:] * rod.directions[:-1]).sum(axis=1).clip(-1, 1)).cumsum()
        bends = rod.distances[1:-1][np.diff(np.floor(turned / _TURN_PER_BEAM + 0.7), prepend=0) > 0]
        loaded = {Role.BACK: (0.33, 0.67), Role.ARM: (0.5, 0.85)}.get(part.role, ())
        kept = [start, end]
        for station in (*fixed.values(), *grounded, *bends, *(share * rod.length for share in loaded)):
            if start < station < end and min(abs(station - each) for each in kept) > _MERGED_M:
                kept.append(station)
        stations = np.sort(kept)
        nodes = self.add_nodes(part, rod.at(stations))
        sections = rod.section_at(stations[:-1, None] + np.diff(stations)[:, None] * STATIONS)
        sizes = np.concatenate([sections, np.full_like(sections[..., :1], rod.wall)], axis=2)
        # A curved part that is sawn from a plank has short grain wherever it leaves the plank's line.
        sines = np.linalg.norm(cross(unit(np.diff(rod.at(stations), axis=0)), rod.stock_axes[0]), axis=1)
        for first, size, sine in zip(nodes[:-1].tolist(), sizes, sines.tolist(), strict=True):
            self.beams.append(Beam((first, first + 1), rod.normal, size, part.material.off_grain(sine), part))
        self.feet += [int(nodes[np.abs(stations - each).argmin()]) for each in grounded]
        return {joint: int(nodes[np.abs(stations - station).argmin()]) for joint, station in fixed.items()}

    def add_panel(self, part: Part, panel: Panel, fixed: dict[Joint, int]) -> dict[Joint, int]:
        """`fixed` has the other part's node at each joint. Returns the panel's own."""
        grid = Grillage.of(panel, STATIONS)
        nodes, across_grain = self.add_nodes(part, grid.nodes), part.material.off_grain(1.0)
        sizes = np.zeros((len(grid.ends), len(STATIONS), 4))
        sizes[..., :2] = grid.sizes
        for ends, wide, size, crosswise in zip(
            nodes[grid.ends].tolist(), grid.wide, sizes, grid.crosswise, strict=True
        ):
            material = across_grain if crosswise == panel.lengthwise_grain else part.material
            self.beams.append(Beam(tuple(ends), wide, size, material, part))
        return {
            joint: int(nodes[np.linalg.norm(grid.nodes - self.nodes[other], axis=1).argmin()])
            for joint, other in fixed.items()
        }

    def add_link(self, joint: Joint, ends: tuple[int, int]) -> None:
        """`ends` are the nodes of the joint's part and of its host."""
        shape, host = joint.part.shape, joint.host.shape
        size: tuple[float, ...] = _STIFF_LINK
        wide, material, hinges = _ANY_DIRECTION, STEEL, _RIGID
        if joint.kind is not JointKind.SCREWS:
            assert isinstance(shape, Rod)
            if isinstance(host, Rod):
                size = (*shape.section_at(shape.nearest(joint.point)), shape.wall)
                wide, material = shape.normal, joint.part.material
        elif isinstance(shape, Rod) and isinstance(host, Rod):
            # Screws are pins, but a rail or an arm lies against its post, and so cannot roll about its own length.
            wide, hinges = shape.stock_axes[0], (True, False, True)
        else:
            ends, hinges = ends if isinstance(shape, Rod) else ends[::-1], _PINNED  # the pin is at the rod
        self.beams.append(Beam(ends, wide, np.tile(size, (len(STATIONS), 1)), material, None, joint, hinges))


def _shoulder(joint: Joint, tenon: Tenon | None) -> float:
    """How far along its part the joint begins."""
    rod, host = joint.part.shape, joint.host.shape
    assert isinstance(rod, Rod)
    if tenon:
        return rod.nearest(tenon.root)
    assert isinstance(host, Rod)
    radius = float(host.sections[0, 0]) / 2
    return radius if rod.nearest(joint.point) < rod.length / 2 else rod.length - radius


def idealise(tree: Assembly) -> BeamModel:
    half, tenons = _Half(), fit_tenons(tree)
    joints = [joint for joint in tree.joints if Role.INFILL not in (joint.part.role, joint.host.role)]
    of_part: dict[Part, list[Joint]] = defaultdict(list)
    for joint in joints:
        of_part[joint.part].append(joint)
        of_part[joint.host].append(joint)
    at: dict[Part, dict[Joint, int]] = {}
    for part, own in of_part.items():
        if isinstance(rod := part.shape, Rod):
            cut = [joint for joint in own if joint.part is part and joint.kind is not JointKind.SCREWS]
            shoulders = {joint: _shoulder(joint, tenons.get(joint)) for joint in cut}
            fixed = {joint: rod.nearest(joint.point) for joint in own if joint not in shoulders} | shoulders
            at[part] = half.add_rod(part, rod, fixed, list(shoulders.values()))
    for part, own in of_part.items():
        if isinstance(part.shape, Panel):
            others = {joint: at[joint.host if joint.part is part else joint.part][joint] for joint in own}
            at[part] = half.add_panel(part, part.shape, others)
    for joint in joints:
        half.add_link(joint, (at[joint.part][joint], at[joint.host][joint]))
    return _whole(half, [at[joint.host][joint] for joint in tenons if isinstance(joint.host.shape, Rod)], tenons)


def _whole(half: _Half, mortised: list[int], tenons: dict[Joint, Tenon]) -> BeamModel:
    nodes, ends = np.array(half.nodes), np.array([beam.ends for beam in half.beams])
    aside = nodes[:, 0] > _ON_MIDDLE_M
    twin_node = np.where(aside, len(nodes) + aside.cumsum() - 1, np.arange(len(nodes)))
    doubled = np.flatnonzero(aside[ends].any(axis=1))
    twins, wide = np.concatenate([np.arange(len(ends)), doubled]), np.array([beam.wide for beam in half.beams])
    sizes, in_plate = np.array([beam.sizes for beam in half.beams]), np.array([beam.in_plate for beam in half.beams])
    sections = Sections.of(sizes.mean(axis=1), in_plate)
    moduli = np.array([(beam.material.stiffness, beam.material.rigidity) for beam in half.beams])
    frame = Frame(
        np.concatenate([nodes, nodes[aside] * MIRROR]),
        np.concatenate([ends, twin_node[ends[doubled]]]),
        np.concatenate([wide, wide[doubled] * MIRROR]),
        np.column_stack([moduli, sections.area, sections.about_y, sections.about_z, sections.torsion])[twins],
        np.unique([*half.feet, *twin_node[half.feet]]),
        np.array([beam.hinges for beam in half.beams])[twins],
    )
    owners = half.owners + [owner for owner, has_twin in zip(half.owners, aside, strict=True) if has_twin]
    weakened = np.isin(np.arange(len(owners)), [*mortised, *twin_node[mortised]])
    roles = [owner.role for owner in owners]
    at_stations = Sections.of(sizes[twins], in_plate[twins, None])
    return BeamModel(frame, half.beams, twins, np.arange(len(twins)) >= len(ends), at_stations, roles, weakened, tenons)
