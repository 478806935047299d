"""The allowable loads of tenons and welds."""

import math
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Joint, JointKind
from bodyaware_studio.chairs.materials import cut_across
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import widest_glued
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.strength.sections import Sections

REPEATED_SHARE = 0.57  # of its strength that a glued joint keeps under repeated load: the least that Eckelman found
# A cheek's area, times the wood's shear strength, times this, is the moment that parts the glue. It is set so that
# Eckelman's (2016) white oak tenon, 32 mm long and 38 wide, gives his lower limit of 240 N·m. It follows the
# chair's scale, so that a small joint is no stronger for its size.
_GLUE_LEVER_M = 0.0143
_WELD_SHARE = 0.8  # of the tube's own strength; assumed
_SPLICE_SHARE = 0.75  # of the wood's own strength that a finger joint keeps; assumed
GLUE_SHARE = 1 / 3  # of a glue line that works when a tenon is pulled, as the stress gathers at its mouth; assumed


class JointCapacity(NamedTuple):
    axes: Array  # (3, 3): into the host, along the joint's width, and through its thickness
    strong: float  # N·m about the third axis
    weak: float  # N·m about the other two
    pull: float  # N
    by_section: tuple[bool, bool] = (False, False)  # whether the part's section alone sets `strong`, and `weak`

    def utilisation(self, force: Array, moment: Array) -> Array:
        """Return the utilisation under the (..., 3) force and moment that the part exerts on its host."""
        twist, weak, strong = (moment @ self.axes.T).T
        bending = np.hypot(strong / self.strong, np.hypot(twist, weak) / self.weak)
        return (bending + np.maximum(-force @ self.axes[0], 0).T / self.pull).T

    def breaks_off(self, moment: Array) -> bool:
        """Return whether this (3,) moment loads the joint mostly in a way that no larger host would help."""
        twist, weak, strong = self.axes @ moment
        shares = np.array([abs(strong) / self.strong, math.hypot(twist, weak) / self.weak])
        return bool(shares @ self.by_section > 0.8 * shares.sum())


def tenon_capacity(joint: Joint, tenon: Tenon, scale: float) -> JointCapacity:
    wood = cut_across(joint.part.material, tenon.skew)
    if joint.kind is JointKind.SPLICE:
        along_grain = _SPLICE_SHARE * min(joint.part.material.rupture, joint.host.material.rupture)
        allowed = wood.working_share * min(along_grain, wood.rupture)
        force = (
            allowed * tenon.width * tenon.thickness * math.pi / 4
        )  # as an ellipse, which any rounded section exceeds
        return JointCapacity(tenon.axes, force * tenon.width / 8, force * tenon.thickness / 8, force)
    rupture = REPEATED_SHARE * wood.rupture
    shear = REPEATED_SHARE * min(joint.part.material.shear_strength, joint.host.material.shear_strength)
    width, thickness, length = tenon.width, tenon.thickness, tenon.held
    if tenon.is_round:  # a hole shallower than it is wide crushes before the tenon breaks
        moment = rupture * math.pi * width**3 / 32 * min(length / width, 1)
        is_free = length >= width and not isinstance(joint.host.shape, Rod)  # a rod limits the width of its holes
        pull = GLUE_SHARE * shear * math.pi * width * length
        return JointCapacity(tenon.axes, moment, moment, pull, (is_free, is_free))
    glued = min(width, widest_glued(joint.part.material))
    unglued = shear * glued * length * min(scale * _GLUE_LEVER_M, length)
    # Bent about its weak axis, the tenon pivots on a shoulder.
    weak = rupture * width * (thickness + tenon.shoulder) ** 2 / 6 * min(length / thickness, 1)
    broken = rupture * thickness * width**2 / 6
    by_section = broken < unglued, length >= thickness
    return JointCapacity(tenon.axes, min(broken, unglued), weak, GLUE_SHARE * shear * 2 * glued * length, by_section)


def weld_capacity(joint: Joint, axes: Array) -> JointCapacity:
    tube, steel = joint.part.shape, joint.part.material
    assert isinstance(tube, Rod)
    section = Sections.of(np.append(tube.sections[0], tube.wall))
    allowed = _WELD_SHARE * steel.working_share * steel.rupture
    moment = float(allowed * section.inertia_y / (section.depth / 2))
    return JointCapacity(axes, moment, moment, float(allowed * section.area))
