"""Builds an assembly's beam model. The left half is built, and then mirrored.

A rod is a chain of beams along its path. A panel is a grillage. A joint is one short beam from its part's shoulder
to its host's nearest node, and that beam's force is the joint's. A woven seat has no beams: it only loads its rails.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.materials import STEEL, Material
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import UPWARD, Rod, cross
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.fabrication.strength.beams import SpaceFrame
from bodyaware_studio.fabrication.strength.grillage import Grillage
from bodyaware_studio.fabrication.strength.net_section import net_shares
from bodyaware_studio.fabrication.strength.sections import Sections
from bodyaware_studio.fabrication.strength.weave_loads import WovenSeat, woven_rails
from bodyaware_studio.geometry.mesh import unit

STATIONS = np.linspace(0, 1, 4)  # the shares of each beam's length at which its stress is evaluated
_MERGED_M = 0.008  # nodes closer than this along a rod become one
_TURN_PER_BEAM = np.radians(32)
_MAX_BOW_M = 0.004  # the furthest that a rod strays from its beams, so that they follow a gentle curve too
_STIFF_LINK = (0.02, 0.02, 0.01, 0.0)  # a round section of steel, stiff enough to add no displacement of its own
_ANY_DIRECTION = np.array([0.31, 0.57, 0.76])  # serves as a round link's width, as no link runs along it
_RIGID, _PINNED = (False, False, False), (True, True, True)
_UNDER_WEAVE = tuple(np.arange(1, 8) / 8)  # the shares of a rail's length at which a woven seat loads it
_ALONG_RUNNER = tuple(np.arange(13) / 12)  # the same, at which the floor may bear on a runner
_SOCKET_SHARE = 0.5  # of its stiffness that a round tenon keeps in a seat's leg or a runner, as it beds in; assumed
_ON_MIDDLE_M = 1e-7
_SHORTEST_LINK_M = 0.001  # a shoulder at the very end of a rod could lie on its host's node, and leave no beam between


@dataclass(frozen=True, eq=False)
class Beam:
    ends: tuple[int, int]  # a joint's beam begins at the joint's part
    width_axis: Array
    sizes: Array  # (stations, 4): see `Sections.of`
    material: Material
    part: Part | None  # the part whose stress it gives; None for a joint's beam
    joint: Joint | None = None
    hinges: tuple[bool, bool, bool] = _RIGID  # see `SpaceFrame`

    @property
    def in_plate(self) -> bool:
        return self.part is not None and isinstance(self.part.shape, Panel)


@dataclass(frozen=True, eq=False)
class BeamModel:
    """A whole chair's frame, with the part or joint that each of its beams stands for."""

    frame: SpaceFrame
    beams: list[Beam]  # of the left half only
    originals: Array  # for each beam of the frame, its index in `beams`
    reflected: Array  # bool: whether each beam of the frame is a mirror image
    sections: Sections  # (beams, stations), of the frame
    roles: list[Role]  # of the nodes
    net_shares: Array  # (nodes, 3): what any mortise there leaves of a rod; see `net_shares`
    tenons: dict[Joint, Tenon]
    weave: WovenSeat | None = None


def _following(rod: Rod, stations: Array, scale: float) -> Array:
    """Return the sorted distances along a rod, with more of them wherever its path strays from their chords."""
    inner = rod.distances[(rod.distances > stations[0]) & (rod.distances < stations[-1])]
    while len(inner):
        on_chords = np.column_stack([np.interp(inner, stations, column) for column in rod.at(stations).T])
        strays = np.linalg.norm(rod.at(inner) - on_chords, axis=1)
        strays *= np.abs(inner[:, None] - stations).min(axis=1) > scale * _MERGED_M
        if strays.max() <= scale * _MAX_BOW_M:
            break
        stations = np.sort(np.append(stations, inner[strays.argmax()]))
    return stations


class _HalfModel:
    def __init__(self, assembly: Assembly, rails: list[Part]) -> None:
        blueprint, self.woven_rails = assembly.blueprint, rails
        under_plank = (each for each in assembly.joints if each.kind is JointKind.SCREWS and each.host is assembly.seat)
        self.seat_rails = {*rails, *(each.part for each in under_plank)}
        # Where three or more tapered sticks carry a part, it needs no moment from their tips.
        self.has_pinned_tips = blueprint.style.windsor or (blueprint.style.danish and blueprint.style.armed)
        self.scale = blueprint.scale  # of the chair; a small chair is divided into as many beams as a large one
        self.nodes: list[Array] = []
        self.owners: list[Part] = []
        self.beams: list[Beam] = []
        self.feet: list[int] = []

    def add_nodes(self, part: Part, points: Array) -> Array:
        self.nodes += list(points)
        self.owners += [part] * len(points)
        return np.arange(len(self.nodes) - len(points), len(self.nodes))

    def add_rod(self, part: Part, rod: Rod, fixed: dict[Joint, float], shoulders: list[float]) -> dict[Joint, int]:
        """Add a rod's beams between its shoulders. Return the node of each joint, whose distance is in `fixed`."""
        crosses_middle = not part.paired and rod.path[0, 0] > _ON_MIDDLE_M
        start = max([0.0, *(each for each in shoulders if each < rod.length / 2)])
        length = rod.length / 2 if crosses_middle else rod.length
        end = min([length, *(each for each in shoulders if each > rod.length / 2)])
        grounded = rod.distances[rod.path[:, 1] < (0.51 * rod.sections[0, 1] if rod.wall else 1e-9)]
        if part.role is Role.RUNNER:
            grounded = np.array(_ALONG_RUNNER) * rod.length
        turned = np.arccos((rod.directions[1:] * rod.directions[:-1]).sum(axis=1).clip(-1, 1)).cumsum()
        bends = rod.distances[1:-1][np.diff(np.floor(turned / _TURN_PER_BEAM + 0.7), prepend=0) > 0]
        loaded: tuple[float, ...] = {Role.BACK: (0.33, 0.67), Role.ARM: (0.5, 0.85)}.get(part.role, ())
        if part in self.woven_rails:
            loaded = _UNDER_WEAVE
        steps = np.diff(rod.sections[:, 1])
        necks = rod.distances[1:-1][(steps[:-1] < 0) & (steps[1:] > 0)]  # a turning is weakest in its coves
        kept = [start, end]
        for station in (*fixed.values(), *grounded, *bends, *necks, *(share * rod.length for share in loaded)):
            if start < station < end and min(abs(station - each) for each in kept) > self.scale * _MERGED_M:
                kept.append(station)
        stations = _following(rod, np.sort(kept), self.scale)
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
        """Add a panel's grillage. Return its node at each joint, which is the nearest to the one in `fixed`."""
        grid = Grillage.of(panel, STATIONS, self.scale)
        nodes, across_grain = self.add_nodes(part, grid.nodes), part.material.off_grain(1.0)
        sizes = np.zeros((len(grid.ends), len(STATIONS), 4))
        sizes[..., :2] = grid.sizes
        pairs = nodes[grid.ends].tolist()
        for ends, width_axis, size, crosswise in zip(pairs, grid.width_axis, sizes, grid.crosswise, strict=True):
            material = across_grain if crosswise == panel.lengthwise_grain else part.material
            self.beams.append(Beam(tuple(ends), width_axis, size, material, part))
        distances = {joint: np.linalg.norm(grid.nodes - self.nodes[other], axis=1) for joint, other in fixed.items()}
        return {joint: int(nodes[each.argmin()]) for joint, each in distances.items()}

    def add_link(self, joint: Joint, ends: tuple[int, int], tenon: Tenon | None) -> None:
        """Add a joint's beam, between `ends`: the node of the joint's part and that of its host."""
        shape, host = joint.part.shape, joint.host.shape
        size: tuple[float, ...] = _STIFF_LINK
        width_axis, material, hinges = _ANY_DIRECTION, STEEL, _RIGID
        if joint.kind is not JointKind.SCREWS:
            assert isinstance(shape, Rod)
            is_tip = joint.host.role in (Role.BACK, Role.ARM) and joint.part.role is not Role.ARM
            if self.has_pinned_tips and is_tip and joint.kind is JointKind.ROUND_TENON:
                hinges = _PINNED  # a stick's thin tip gives in its socket, so its foot must carry the moment
            if isinstance(host, Rod):
                size = (*shape.section_at(shape.nearest(joint.point)), shape.wall)
                width_axis, material = shape.normal, joint.part.material
            if tenon and tenon.is_round and joint.part in self.seat_rails:
                # The rail's end is only its slim tenon, which gives in its socket, and freely to a weave's pull.
                size, width_axis, hinges = (tenon.width, tenon.width, tenon.width / 2, 0), UPWARD, (False, True, False)
                material = replace(material, elastic_modulus=_SOCKET_SHARE * material.elastic_modulus)
            if tenon and joint.host.role is Role.RUNNER:
                size = (tenon.width, tenon.width, tenon.width / 2, 0)
                material = replace(material, elastic_modulus=_SOCKET_SHARE * material.elastic_modulus)
        elif isinstance(shape, Rod) and isinstance(host, Rod):
            # Screws are pins, but a rail or an arm lies against its post, and so cannot roll about its own length.
            width_axis, hinges = shape.stock_axes[0], (True, False, True)
        else:
            hinges = _PINNED
            if not isinstance(shape, Rod):  # the pin is at the beam's first end, which must be on the rod
                ends = ends[::-1]
        self.beams.append(Beam(ends, width_axis, np.tile(size, (len(STATIONS), 1)), material, None, joint, hinges))


def _shoulder(joint: Joint, tenon: Tenon | None) -> float:
    """Return the distance along the joint's part at which the joint begins."""
    rod, host = joint.part.shape, joint.host.shape
    assert isinstance(rod, Rod)
    if tenon:
        return min(max(rod.nearest(tenon.root), _SHORTEST_LINK_M), rod.length - _SHORTEST_LINK_M)
    assert isinstance(host, Rod)
    radius = float(host.sections[0, 0]) / 2
    return radius if rod.nearest(joint.point) < rod.length / 2 else rod.length - radius


def build_beam_model(assembly: Assembly) -> BeamModel:
    rails = woven_rails(assembly)
    half, tenons = _HalfModel(assembly, rails), fit_tenons(assembly)
    joints = [each for each in assembly.joints if Role.INFILL not in (each.part.role, each.host.role)]
    joints = [each for each in joints if each.kind is not JointKind.WRAPPED]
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
        half.add_link(joint, (at[joint.part][joint], at[joint.host][joint]), tenons.get(joint))
    shares = np.ones((len(half.nodes), 3))
    for joint, tenon in tenons.items():
        if isinstance(rod := joint.host.shape, Rod) and joint.kind is not JointKind.SPLICE:
            node, in_host = at[joint.host][joint], (tenons[each] for each in tenons if each.host is joint.host)
            shares[node] = np.minimum(shares[node], net_shares(rod, tenon, in_host))
    model = _mirror(half, shares, tenons)
    if assembly.weave is None:
        return model
    under_weave = np.flatnonzero([model.beams[number].part in rails for number in model.originals])
    return replace(model, weave=WovenSeat(assembly.weave.membrane, model.frame, under_weave))


def _mirror(half: _HalfModel, shares: Array, tenons: dict[Joint, Tenon]) -> BeamModel:
    nodes, ends = np.array(half.nodes), np.array([beam.ends for beam in half.beams])
    off_centre = nodes[:, 0] > _ON_MIDDLE_M
    mirror_node = np.where(off_centre, len(nodes) + off_centre.cumsum() - 1, np.arange(len(nodes)))
    doubled = np.flatnonzero(off_centre[ends].any(axis=1))
    originals = np.concatenate([np.arange(len(ends)), doubled])
    width_axis = np.array([beam.width_axis for beam in half.beams])
    sizes, in_plate = np.array([beam.sizes for beam in half.beams]), np.array([beam.in_plate for beam in half.beams])
    sections = Sections.of(sizes.mean(axis=1), in_plate)
    moduli = np.array([(beam.material.elastic_modulus, beam.material.shear_modulus) for beam in half.beams])
    frame = SpaceFrame(
        np.concatenate([nodes, nodes[off_centre] * MIRROR]),
        np.concatenate([ends, mirror_node[ends[doubled]]]),
        np.concatenate([width_axis, width_axis[doubled] * MIRROR]),
        np.column_stack([moduli, sections.area, sections.inertia_y, sections.inertia_z, sections.torsion])[originals],
        np.unique([*half.feet, *mirror_node[half.feet]]),
        np.array([beam.hinges for beam in half.beams])[originals],
    )
    owners = half.owners + [owner for owner, has_twin in zip(half.owners, off_centre, strict=True) if has_twin]
    shares = np.concatenate([shares, shares[off_centre]])
    roles = [owner.role for owner in owners]
    at_stations = Sections.of(sizes[originals], in_plate[originals, None])
    reflected = np.arange(len(originals)) >= len(ends)
    return BeamModel(frame, half.beams, originals, reflected, at_stations, roles, shares, tenons)
