"""Sums the pressure that each part of the body feels, at rest and in four small movements.

Nobody sits still, so a shape that suits only one exact position must not win. Three times the body is shifted along
the seat and the back, and sinks or rises until each part carries what it did at rest. Once the legs are stretched
out, so that the thighs come down on the seat with half of what the feet carried.
"""

import math

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.simulation.contact import ContactSearch, contact_depth, contact_response, find_contacts
from bodyaware_studio.simulation.sagging import rest_on_weave
from bodyaware_studio.simulation.samples import Flesh, Record
from bodyaware_studio.simulation.scene import Colliders, Sag
from bodyaware_studio.simulation.sit import ARMS, BACK, FEET, SEAT, Site
from bodyaware_studio.simulation.skin_layout import Region

# These are assumed, and the lengths are shares of stature.
_SHIFT = 0.008
_DIRECTIONS = np.radians([0, 120, 240])  # from straight ahead on the seat, or straight down the back
_HANDED_OVER, _MAX_KNEE_DROP = 0.5, 0.05
_STRETCHED_TIME = 2.0  # relative to the time in each of the other positions; tuned
_MAX_STEP_M, _TOLERANCE_M = 0.004, 0.0004
_RUMP, _SHANK, _TRUNK = int(Region.RUMP), int(Region.SHANK), int(Region.TRUNK)
_BUTTOCKS, _THIGHS, _BACK, _HIPS, _ARMS = map(int, Site)
_FEET = len(Site)
_PARTS = 2 * (len(Site) + 1)
_HIP, _KNEE = int(BodyJoint.LEFT_HIP), int(BodyJoint.LEFT_KNEE)


@inner_kernel
def _part_of(contact: Record, middle_x: float) -> int:
    """Return twice the contact's `Site`, or twice `_FEET`, plus 1 on the right side."""
    site = _FEET if contact.support == FEET else _BACK
    if contact.support == SEAT:
        site = _BUTTOCKS if contact.region == _RUMP else _THIGHS
    elif contact.support == ARMS:
        site = _HIPS if contact.region <= _TRUNK else _ARMS
    return 2 * site + (1 if contact.point[0] < middle_x else 0)


@kernel
def _sums(contacts: Array, support: int, middle_x: float, sunk: Array, levers: Array) -> Array:
    """Return each part's load, its stiffness and its felt pressure, when its contacts sink by `sunk` × `levers`."""
    sums = np.zeros((3, _PARTS))
    for row in range(len(contacts)):
        contact, lever = contacts[row], levers[row]
        part = _part_of(contact, middle_x)
        depth = contact_depth(contact) + lever * sunk[part]
        if contact.support == support and depth > 0:
            pressure, stiffness, _ = contact_response(contact, depth)
            sums[0, part] += contact.area * pressure * lever
            sums[1, part] += contact.area * stiffness * lever**2
            sums[2, part] += contact.area * (contact.sensitivity * pressure) ** 2
    return sums


@kernel
def _felt_when_shifted(contacts: Array, support: int, middle_x: float, forces: Array, size: float) -> Array:
    """Return each part's felt pressure on a support, once it has sunk in far enough to carry its force."""
    sunk, levers = np.zeros(_PARTS), np.ones(len(contacts))
    for _ in range(6):  # Newton's method
        sums, longest = _sums(contacts, support, middle_x, sunk, levers), 0.0
        for part in range(_PARTS):
            if sums[1, part] > 0:
                step = min((forces[part] - sums[0, part]) / sums[1, part], size * _MAX_STEP_M)
                sunk[part], longest = sunk[part] + step, max(longest, abs(step))
        if longest < size * _TOLERANCE_M:
            break
    return sums[2] * (forces / np.maximum(sums[0], 1e-9)) ** 2


@kernel
def _stretch_legs(
    contacts: Array, joints: Array, middle_x: float, forces: Array, stature: float, size: float
) -> tuple[Array, float]:
    """Turn the thighs down. Return each part's felt pressure, and the moment that the seat did not take."""
    hip_z = (joints[_HIP, 2] + joints[_HIP + 1, 2]) / 2
    thigh = max((joints[_KNEE, 2] + joints[_KNEE + 1, 2]) / 2 - hip_z, 0.1 * stature)
    levers = np.zeros(len(contacts))
    for row in range(len(contacts)):
        contact = contacts[row]
        if contact.region != _SHANK:  # the calves swing clear
            levers[row] = contact.normal[1] * max(contact.point[2] - hip_z, 0.0) / thigh
    drops, left_over = np.zeros(_PARTS), np.zeros(2)
    first = sums = _sums(contacts, SEAT, middle_x, drops, levers)
    for _ in range(10):
        longest = 0.0
        for side in range(2):
            rump, leg = 2 * _BUTTOCKS + side, 2 * _THIGHS + side
            gained = sums[0, rump] + sums[0, leg] - first[0, rump] - first[0, leg]
            left_over[side] = _HANDED_OVER * forces[2 * _FEET + side] - gained
            step = left_over[side] / max(sums[1, rump] + sums[1, leg], 1.0)
            drop = min(drops[leg] + min(step, 8 * size * _MAX_STEP_M), _MAX_KNEE_DROP * stature)
            longest, drops[rump], drops[leg] = max(longest, abs(drop - drops[leg])), drop, drop
        if longest < size * _TOLERANCE_M:
            break
        sums = _sums(contacts, SEAT, middle_x, drops, levers)
    return sums[2], thigh * (max(left_over[0], 0.0) + max(left_over[1], 0.0))


@kernel
def _let_weave_follow(sag: Sag, contacts: Array, size: float) -> None:
    """Let a woven seat take the shape of the moved body, without losing the sag that it has at rest."""
    if len(sag.depths):
        rest_on_weave(Sag(sag.elements, sag.depths.copy(), sag.tension, sag.padding), contacts, size)


@kernel
def fidget(
    colliders: Colliders,
    at_rest: Array,
    flesh: Flesh,
    groups: tuple[Array, Array],
    joints: Array,
    pose: Array,
    search: ContactSearch,
    stature: float,
) -> tuple[Array, float]:
    """Return the two fields of a `Fidgeting`.

    `at_rest` are the solved contacts. `groups` are the masks of the samples that the seat and the back may touch.
    Each movement gives the `search` a margin of its own.
    """
    (corner, up, ahead), copies, size = colliders.seat_frame, search.copies, search.size
    forces, felt, shift = np.zeros(_PARTS), np.zeros(_PARTS), _SHIFT * stature
    for row in range(len(at_rest)):
        contact = at_rest[row]
        if contact.normal_force > 0:
            part = _part_of(contact, corner[0])
            forces[part] += contact.normal_force
            felt[part] += (contact.sensitivity * contact.normal_force) ** 2 / contact.area

    search = ContactSearch(_MAX_KNEE_DROP * stature, copies, False, size)
    contacts = find_contacts(colliders, flesh, joints, pose, pose, search, groups[SEAT].copy())
    _let_weave_follow(colliders.sag, contacts, size)
    moved, unsupported = _stretch_legs(contacts, bone_transforms(joints, pose)[1], corner[0], forces, stature, size)
    total = felt + _STRETCHED_TIME * np.where(moved > 0, moved, felt)  # what a movement does not reach stays as it was
    search = ContactSearch(shift / 2, copies, False, size)
    for angle in _DIRECTIONS:
        moved, aside, along = np.zeros(_PARTS), shift * math.sin(angle), shift * math.cos(angle)
        for support in range(SEAT, BACK + 1):
            shifted, normal = pose.copy(), up if support == SEAT else ahead
            shifted[0] += aside
            shifted[1] -= along * normal[2]
            shifted[2] += along * normal[1]
            contacts = find_contacts(colliders, flesh, joints, shifted, shifted, search, groups[support].copy())
            if support == SEAT:
                _let_weave_follow(colliders.sag, contacts, size)
            moved += _felt_when_shifted(contacts, support, corner[0] + aside, forces, size)
        total += np.where(moved > 0, moved, felt)
    return (total[0 : 2 * _FEET : 2] + total[1 : 2 * _FEET : 2]) / (1 + _STRETCHED_TIME + len(_DIRECTIONS)), unsupported
