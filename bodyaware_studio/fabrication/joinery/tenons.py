"""Sizes each tenon by a joiner's rules, and makes it as long as its host and the tenons already there allow."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree

# The shoulder, the cover and the greatest lengths are an adult's chair's, and follow a chair's scale.
SHOULDER_M = 0.006  # at each edge of a flat tenon
_COVER_M = 0.004  # of wood left under a mortise, so that no tenon shows
_APART_M = 0.0015  # between two tenons in one part
_LONGEST_M = {JointKind.TENON: 0.045, JointKind.ROUND_TENON: 0.04, JointKind.HOUSING: 0.014}
_SHORTEST_M = 0.003
_ROUND_SHARE = 0.88  # of a stick's thickness that its tenon keeps
_LEAD_M = 0.045  # rays start this far back along the part, outside the host
# The offsets of the rays that probe the host, over a flat and a round tenon's section.
_SQUARE = np.array([(0, 0)] + [(wide, thick) for wide in np.linspace(-1, 1, 7) for thick in (-1, 1)], float)
_CIRCLE = np.array([(0, 0)] + [(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])


@dataclass(frozen=True, eq=False)
class Tenon:
    root: Array  # where its middle line enters the host
    axes: Array  # (3, 3): into the host, along its width, and through its thickness
    width: float
    thickness: float
    length: float
    slant: float  # how much sooner than the middle line its first edge enters
    shoulder: float  # beside each cheek
    is_round: bool

    @cached_property
    def mesh(self) -> Mesh:
        back = self.slant + 0.002
        if self.is_round:
            ends = self.root + np.outer([-back - 0.002, self.length], self.axes[0])
            return Rod.along(ends, self.axes[1], self.width, self.width).mesh
        half = np.array([self.width, self.thickness]) / 2
        block = box((-back, *-half), (self.length, *half))
        return Mesh(self.root + block.vertices @ self.axes, block.faces)


def fit_tenons(assembly: Assembly) -> dict[Joint, Tenon]:
    """Return the tenon of each joint that has one. The joints that were drafted first get the longest tenons."""
    tenons: dict[Joint, Tenon] = {}
    in_host: dict[Part, list[Tenon]] = defaultdict(list)
    bvhs: dict[Part, TriangleTree] = {}
    for joint in assembly.joints:
        if joint.kind in _LONGEST_M:
            if joint.host not in bvhs:
                bvhs[joint.host] = TriangleTree.of(joint.host.shape.mesh)
            near = [each.mesh for each in in_host[joint.host] if np.abs(each.root - joint.point).max() < 0.1]
            tenons[joint] = _fit_tenon(joint, bvhs[joint.host], near, assembly.blueprint.scale)
            in_host[joint.host].append(tenons[joint])
    return tenons


def _fit_tenon(joint: Joint, host: TriangleTree, neighbours: list[Mesh], scale: float) -> Tenon:
    """Return the longest tenon that stays inside its host and clear of its neighbours."""
    rod = joint.part.shape
    assert isinstance(rod, Rod)
    lead = scale * _LEAD_M
    end = 0 if rod.nearest(joint.point) < rod.length / 2 else -1
    inward = -rod.directions[0] if end == 0 else rod.directions[-1]
    through = rod.path[end]
    if joint.kind is JointKind.TENON and len(rod.path) > 2 and not joint.part.paired:
        # A curved rail's tenons run straight across the chair like the other rails', or the posts could not be pushed
        # on. They lie halfway between the middles of its shoulder and of the post, so that both keep wood round them.
        outside = through - lead * inward
        shoulder = outside + min(float(host.cast(outside[None], inward)[0][0]), lead) * inward
        inward, through = np.sign(inward) * [1, 0, 0], np.array([through[0], *(through + shoulder)[1:] / 2])
    (width, depth, _), wide = rod.sections[end], orthogonal(inward, rod.normal)
    if depth > width:
        width, depth, wide = depth, width, cross(inward, wide)
    axes, is_round = np.array([inward, wide, cross(inward, wide)]), joint.kind is JointKind.ROUND_TENON
    if is_round:
        sizes = np.full(2, round(_ROUND_SHARE * depth, 3))
    elif joint.kind is JointKind.TENON:
        sizes = np.array([max(width - 2 * scale * SHOULDER_M, width / 2), depth / 3]).round(3)
    else:
        sizes = np.array([width, depth]) - 0.0002  # a hair under, so that no two faces coincide

    start = through - lead * inward
    pattern = _CIRCLE if is_round else _SQUARE
    lines = start + (pattern * sizes / 2) @ axes[1:]
    entries = host.cast(lines, inward, 2.5 * lead)[0]
    entries = np.where(np.isfinite(entries), entries, entries[0] if np.isfinite(entries[0]) else lead)
    exits = entries + host.cast(lines + np.outer(entries + 1e-5, inward), inward, 1.0)[0]
    furthest = min(exits.min() - scale * _COVER_M, entries[0] + scale * _LONGEST_M[joint.kind])
    if neighbours:
        around = start + (pattern * (sizes / 2 + _APART_M / 2)) @ axes[1:]
        furthest = min(furthest, TriangleTree.of(join(neighbours)).cast(around, inward)[0].min() - _APART_M)
    length = max(np.floor(1000 * (furthest - entries[0])) / 1000, _SHORTEST_M)
    slant, shoulder = float(entries[0] - entries.min()), float(depth - sizes[1]) / 2
    root = start + entries[0] * inward
    return Tenon(root, axes, float(sizes[0]), float(sizes[1]), float(length), slant, shoulder, is_round)
