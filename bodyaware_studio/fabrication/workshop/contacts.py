"""Letters each joint, and finds where and in which direction its two parts meet."""

from itertools import product
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.aiming import direction_at
from bodyaware_studio.fabrication.joinery.contact import contact_patch
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"  # none that reads as a digit or an axis
_NAMES = [*_LETTERS, *map("".join, product(_LETTERS, repeat=2))]
_LEAD_M = 0.02  # rays start this far outside a mortise


class JointContact(NamedTuple):
    """A joint's letter, position and direction, in the chair's coordinates."""

    letter: str
    point: Array
    inward: Array  # into its host
    tenon: Tenon | None


class Mitre(NamedTuple):
    """The sloping end of a tenon that meets another."""

    angle: float  # in degrees from square
    short: float  # the tenon's length on the side that faces the other


def _contact(joint: Joint, tenon: Tenon | None) -> tuple[Array, Array]:
    if tenon:
        return tenon.root, tenon.axes[0]
    if joint.kind is JointKind.WELD and isinstance(rod := joint.part.shape, Rod):
        at_start = np.linalg.norm(rod.path[[0, -1]] - joint.point, axis=1).argmin() == 0
        return joint.point, -rod.directions[0] if at_start else rod.directions[-1]
    return contact_patch(joint)


def contacts_of(assembly: Assembly) -> dict[Joint, JointContact]:
    """Return the contact of each joint that is cut, screwed or welded. Weaving is none of these."""
    tenons, joints = fit_tenons(assembly), [each for each in assembly.joints if each.kind is not JointKind.WRAPPED]
    return {
        joint: JointContact(letter, *_contact(joint, tenons.get(joint)), tenons.get(joint))
        for letter, joint in zip(_NAMES, joints, strict=False)
    }


def mitre_of(tenon: Tenon) -> Mitre | None:
    if tenon.mitre is None:
        return None
    along, *across = np.abs(tenon.axes @ tenon.mitre)
    reach = tenon.width * np.hypot(*across) if tenon.is_round else np.dot(across, [tenon.width, tenon.thickness])
    return Mitre(float(np.degrees(np.arccos(min(along, 1)))), float(tenon.held - reach / 2 / along))


def cope_angle(host: Rod, tenon: Tenon) -> float:
    """Return the degrees by which a round leg is off square to a tenon: positive if the upper edge is the longer."""
    axis = direction_at(host, tenon.root)
    return float(np.degrees(np.arcsin(np.sign(axis[1]) * axis @ tenon.axes[0])))


def wood_beyond(joint: Joint, tenon: Tenon) -> float:
    """Return the wood that is left past the middle of the bottom of a blind hole."""
    bottom = tenon.root + tenon.depth * tenon.axes[0]
    return float(TriangleTree.of(joint.host.shape.mesh).cast(bottom[None], tenon.axes[0])[0][0])


def shoulder_angles(joint: Joint, tenon: Tenon) -> Array:
    """Return the degrees by which a tenon's shoulders are off square, across its width and across its thickness."""
    sizes = np.array([tenon.width, tenon.thickness])
    edges = np.array([-0.5, 0.5])[:, None, None] * sizes[:, None] * tenon.axes[1:]
    starts = tenon.root - _LEAD_M * tenon.axes[0] + edges
    entries = TriangleTree.of(joint.host.shape.mesh).cast(starts, tenon.axes[0])[0].clip(0, 2 * _LEAD_M)
    return np.degrees(np.arctan(np.abs(entries[1] - entries[0]) / sizes))
