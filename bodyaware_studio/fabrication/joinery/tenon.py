"""A tenon's sizes, and the solids of the tenon and of its mortise."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.geometry.csg import Csg, Primitive
from bodyaware_studio.geometry.mesh import Mesh, box
from bodyaware_studio.geometry.solids import to_mesh

_HAIR_M = 0.0002  # the solids are this much under size, so that none of their faces coincides with the part's


@dataclass(frozen=True, eq=False)
class Tenon:
    """The end of a part that is glued into another. A splice's is the length over which the fingers interlock."""

    root: Array  # where its middle line enters the host
    axes: Array  # (3, 3): into the host, along its width, and through its thickness. A wedge lies along the second.
    width: float  # at the root
    thickness: float
    length: float  # from the root to its furthest point
    held: float  # the length of its middle line that is glued
    slant: float  # how much sooner than the middle line its first edge enters
    shoulder: float  # beside each cheek
    is_round: bool
    drill: float = 0.0  # the bit that bores a round tenon's hole, before any reaming
    taper: float = 0.0  # the included angle in degrees, if the hole is reamed
    is_through: bool = False
    mitre: Array | None = None  # the outward normal of its end, if it is mitred to meet another; see `held`
    skew: float = 0.0  # the angle in degrees between the tenon and its part's grain
    horn: float = 0.0  # the spare length to leave on the host's nearer end until the joint is glued
    glue_room: float = 0.0  # by which its mortise is deeper than it is long
    # A notch in its end that clears another tenon: where it begins and ends along the width, and the length left there.
    notch: tuple[float, float, float] | None = None

    @property
    def depth(self) -> float:
        """The depth of a blind mortise."""
        return self.length + self.glue_room

    def width_at(self, distance: float) -> float:
        """Return the width at this distance past the root."""
        return self.width - 2 * distance * math.tan(math.radians(self.taper / 2))

    @property
    def tip_width(self) -> float:
        return self.width_at(self.held)

    @cached_property
    def mortise(self) -> Rod | Mesh:
        """The solid that is cut out of the host."""
        return self._to(self.depth)

    def _to(self, length: float) -> Rod | Mesh:
        back = self.slant + 0.002
        if self.is_round:
            # The ends of a rod are chamfered, which must not show where the hole enters or leaves.
            ends = np.array([-back - 0.002, length + (0.004 if self.is_through else 0.0)])
            sizes = np.array([self.width_at(each) for each in ends]) - _HAIR_M
            return Rod.along(self.root + np.outer(ends, self.axes[0]), self.axes[1], sizes, sizes)
        half = (np.array([self.width, self.thickness]) - _HAIR_M) / 2
        return self._placed(box((-back, *-half), (length, *half)))

    def _placed(self, block: Mesh) -> Mesh:
        return Mesh(self.root + block.vertices @ self.axes, block.faces)

    @cached_property
    def solid(self) -> Csg:
        """The tenon itself. A wedged one is as it is turned, before it is trimmed flush."""
        whole: Csg = Primitive(self._to(self.length))
        if self.notch:
            start, end, left = self.notch
            whole = whole.minus(Primitive(self._placed(box((left, start, -0.1), (0.1, end, 0.1)))))
        if self.mitre is None:
            return whole
        wide, block = orthogonal(self.mitre, self.axes[0]), box((0.0, -0.2, -0.2), (0.2, 0.2, 0.2))
        beyond = self.root + self.held * self.axes[0] + block.vertices @ [self.mitre, wide, cross(self.mitre, wide)]
        return whole.minus(Primitive(Mesh(beyond, block.faces)))

    @cached_property
    def mesh(self) -> Mesh:
        if self.mitre is not None or self.notch:
            return to_mesh(self.solid.manifold)
        whole = self._to(self.length)
        return whole if isinstance(whole, Mesh) else whole.mesh
