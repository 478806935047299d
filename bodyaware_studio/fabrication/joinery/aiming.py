"""Aims each tenon: along its part, unless the chair could then not be put together, or it is nearly square."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.rods import SIDEWAYS, Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.tooling import REAMER_DEGREES
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.triangle_tree import TriangleTree

ROUND = (JointKind.ROUND_TENON, JointKind.WEDGED)
FLAT = (JointKind.TENON, JointKind.THROUGH_TENON)
GLUED = (*ROUND, *FLAT, JointKind.HOUSING, JointKind.SPLICE)
_NEARLY_SQUARE = np.sin(np.radians(2.0))
_BOW_FOOT_LEAN = np.sin(np.radians(REAMER_DEGREES / 2))
_GREATEST_SKEW = np.radians(8.0)  # between a tenon that is angled by choice and its part's grain
_LEAD_M = 0.045  # rays start this far back along the part, outside the host


@dataclass(frozen=True, eq=False)
class Aim:
    """The middle line of a tenon."""

    root: Array  # where it enters the host
    inward: Array
    rod: Rod  # the part's shape
    host: TriangleTree
    lead: float  # how far before the root a ray is sure to be outside the host

    @property
    def section(self) -> Array:
        """The part's width, depth and corner radius at the shoulder."""
        return self.rod.section_at(self.rod.nearest(self.root))

    def probe(self, offsets: Array) -> tuple[Array, Array]:
        """Return how far past the root the lines at these (n, 3) offsets from it enter the host, and leave it."""
        starts = self.root - self.lead * self.inward + offsets
        entries = self.host.cast(starts, self.inward, 2.5 * self.lead)[0]
        entries = np.where(np.isfinite(entries), entries, self.lead)
        inside = self.host.cast(starts + np.outer(entries + 1e-5, self.inward), self.inward, 1.0)[0]
        return entries - self.lead, entries - self.lead + inside


def direction_at(rod: Rod, point: Array) -> Array:
    """Return the direction of the rod's path where it passes the point."""
    return rod.directions[min(int(np.searchsorted(rod.distances[1:], rod.nearest(point))), len(rod.directions) - 1)]


def grain_at(part: Part, point: Array) -> Array:
    """Return the direction of a part's grain, which follows its curve only if it is bent or laminated."""
    if isinstance(part.shape, Rod) and part.material.splitting is None:
        return direction_at(part.shape, point)
    return part.shape.stock_axes[0]


def runs_fore_and_aft(part: Part) -> bool:
    return part.paired and int(np.abs(part.shape.stock_axes[0]).argmax()) == 2


def end_at(rod: Rod, point: Array) -> tuple[Array, Array]:
    """Return the end of the rod that is nearer to the point, and the direction in which the rod runs out there."""
    if rod.nearest(point) < rod.length / 2:
        return rod.path[0], -rod.directions[0]
    return rod.path[-1], rod.directions[-1]


def aim_tenons(assembly: Assembly) -> dict[Joint, Aim]:
    """Return the middle line of the tenon of every glued joint."""
    tree_of = cache(lambda host: TriangleTree.of(host.shape.mesh))
    aims = {}
    for joint in assembly.joints:
        if joint.kind in GLUED:
            aims[joint] = _along_part(joint, tree_of(joint.host), assembly.blueprint.scale)
    parallel, across = _in_sides(assembly, aims) | _under_arms(aims) | _in_runner(aims), _of_curved_rails(aims)
    for joint, aim in aims.items():
        if joint in parallel:
            aims[joint] = _turned(aim, parallel[joint])
        elif joint in across:
            aims[joint] = _turned(aim, across[joint], joint.point)
        elif joint.kind is JointKind.TENON:
            aims[joint] = _turned(aim, _squared(aim, joint.host))
        elif joint.kind is JointKind.HOUSING and abs(aim.inward[0]) > 0.7:  # a slat's arch does not tilt its mortise
            aims[joint] = _turned(aim, orthogonal(aim.rod.normal, aim.inward))
        elif joint.part.role is Role.ARM and joint.kind in ROUND and not joint.host.paired:
            aims[joint] = _turned(aim, _into_bow(joint, aim), joint.point)
        elif joint.kind is JointKind.WEDGED and joint.host is assembly.seat and not joint.part.paired and joint.paired:
            # A bow's feet go into the seat together, so they may lean apart by no more than their taper allows.
            sideways = np.clip(aim.inward[0], -_BOW_FOOT_LEAN, _BOW_FOOT_LEAN)
            aims[joint] = _turned(aim, unit(np.array([sideways, *aim.inward[1:]])))
    return aims


def _along_part(joint: Joint, host: TriangleTree, scale: float) -> Aim:
    rod, lead = joint.part.shape, scale * _LEAD_M
    assert isinstance(rod, Rod)
    through, inward = end_at(rod, joint.point)
    if joint.kind is JointKind.SPLICE:
        assert isinstance(joint.host.shape, Rod)
        return Aim(end_at(joint.host.shape, joint.point)[0], inward, rod, host, lead)
    if joint.tenon:
        through, inward = joint.tenon.path[0], joint.tenon.directions[0]
    if joint.kind in (JointKind.WEDGED, JointKind.THROUGH_TENON):  # the blank may reach the host's far face
        lead *= 2
    return _entering(Aim(through, inward, rod, host, lead))


def _entering(aim: Aim) -> Aim:
    """Return the aim with its root moved along its line to the host's face."""
    root = aim.root + aim.probe(np.zeros((1, 3)))[0][0] * aim.inward
    return Aim(root, aim.inward, aim.rod, aim.host, aim.lead)


def _turned(aim: Aim, inward: Array, end: Array | None = None) -> Aim:
    """Turn the line about its root, or about the point halfway to the part's `end`, to keep wood all round it."""
    if np.allclose(inward, aim.inward):
        return aim
    pivot = aim.root if end is None else (aim.root + end_at(aim.rod, end)[0]) / 2
    return _entering(Aim(pivot, inward, aim.rod, aim.host, aim.lead))


def _squared(aim: Aim, host: Part) -> Array:
    """Return the tenon's direction without any lean from square to the host's face that is too slight to set out."""
    if not isinstance(host.shape, Rod):
        return aim.inward
    along = direction_at(host.shape, aim.root)
    wide = orthogonal(along, host.shape.normal)
    axes = np.array([along, wide, cross(along, wide)])
    shares = axes @ aim.inward
    return unit(np.where(np.abs(shares) < _NEARLY_SQUARE, 0, shares) @ axes)


def _of_curved_rails(aims: dict[Joint, Aim]) -> dict[Joint, Array]:
    """Return one direction for the tenons of all the back's curved rails, which slats may have joined into a panel.

    It is straight across the chair, which makes the mortises square, unless a bent rail's grain would run out of them.
    """
    joints = [joint for joint, aim in aims.items() if joint.kind is JointKind.TENON and len(aim.rod.path) > 2]
    if not (joints := [joint for joint in joints if not joint.part.paired]):
        return {}
    grains = [grain_at(joint.part, aims[joint].root) for joint in joints]
    grain = unit(np.sum([np.sign(each[0]) * each for each in grains], axis=0))
    lean = np.arccos(min(grain[0], 1)) - _GREATEST_SKEW
    if np.sin(lean) < _NEARLY_SQUARE:
        return dict.fromkeys(joints, SIDEWAYS)
    lean = np.radians(np.round(np.degrees(lean)))
    return dict.fromkeys(joints, np.cos(lean) * SIDEWAYS + np.sin(lean) * orthogonal(SIDEWAYS, grain))


def _into_bow(joint: Joint, aim: Aim) -> Array:
    """Return the direction of an arm's tenon into a bow: as far outward as its grain allows.

    The bow goes straight down, while the arm moves inward as it goes down onto a post that leans out.
    """
    grain = grain_at(joint.part, aim.root)
    outward = np.arctan(grain[0] / grain[2]) + _GREATEST_SKEW
    return unit(np.array([np.tan(outward) * aim.inward[2], *aim.inward[1:]]))


def _in_sides(assembly: Assembly, aims: dict[Joint, Aim]) -> dict[Joint, Array]:
    """Return one direction for the tenons that join a frame's front leg to its rear one."""
    joints = [joint for joint in aims if joint.kind in (*FLAT, *ROUND) and runs_fore_and_aft(joint.part)]
    if not assembly.blueprint.style.framed or len({joint.part for joint in joints}) < 2:
        return {}
    # A through tenon shows, and a rung's is turned on it, so these keep their lines, and the others follow them.
    fixed = [joint for joint in joints if joint.tenon or (joint.kind in ROUND and joint.part.role is not Role.ARM)]
    shared = aims[fixed[0]].inward if fixed else _squared(aims[joints[0]], joints[0].host)
    return {joint: np.sign(shared @ aims[joint].inward) * shared for joint in joints if joint not in fixed}


def _in_runner(aims: dict[Joint, Aim]) -> dict[Joint, Array]:
    """Return one direction for the tenons of a rocker's two legs, since a runner goes onto both at once."""
    joints = [joint for joint in aims if joint.host.role is Role.RUNNER]
    return dict.fromkeys(joints, unit(np.sum([aims[joint].inward for joint in joints], axis=0))) if joints else {}


def _under_arms(aims: dict[Joint, Aim]) -> dict[Joint, Array]:
    """Return one direction for the tenons that an arm goes down onto, with any crest that it is spliced to."""
    spliced = {part for joint in aims if joint.kind is JointKind.SPLICE for part in (joint.part, joint.host)}
    arms = {joint.host for joint in aims if joint.host.role is Role.ARM} - {joint.part for joint in aims}
    joints = [joint for joint in aims if joint.host in spliced | arms and joint.kind is not JointKind.SPLICE]
    if len(joints) < 2:
        return {}
    return dict.fromkeys(joints, unit(sum(aims[joint].inward for joint in joints) * np.array([not spliced, 1, 1])))
