"""Decides whether a body at rest is properly seated. Balance alone is no proof, since a fallen body balances too."""

import math

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.skeleton import PARENTS, BodyJoint
from bodyaware_studio.geometry.triangle_tree import TriangleTree, new_stack, segment_hits
from bodyaware_studio.geometry.vectors import UP, add_scaled, row_of
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import BodyAtRest, Posture, Sit, SitFailure
from bodyaware_studio.simulation.skin_layout import Region

# These are half the promised tolerances, which leaves room for rounding in the exported files.
_FORCE_TOLERANCE = 0.005  # of weight
_TORQUE_TOLERANCE_M = 0.005  # times weight
_MAX_DRIFT = 0.07  # of stature, after the body is released
_MAX_FORWARD_LEAN, _MAX_SIDEWAYS_LEAN = math.radians(28), math.radians(10)
_CRUSHING_PA = 250e3
_MIN_ON_SEAT = 0.5  # of weight
_MIN_ON_SEAT_OTHERWISE = 0.2  # lying back, or in a posture that was asked for
_BONES = {
    BodyJoint.LEFT_KNEE: "thigh",
    BodyJoint.LEFT_ANKLE: "shin",
    BodyJoint.LEFT_ELBOW: "arm",
    BodyJoint.LEFT_WRIST: "forearm",
    BodyJoint.SPINE2: "trunk",
    BodyJoint.NECK: "trunk",
}
_BONE_NAMES = {end: name for joint, name in _BONES.items() for end in (joint, joint.opposite)}
_BONE_ENDS = np.array(list(_BONE_NAMES))


def check_seated(scene: Scene, rest: BodyAtRest, settled_joints: Array, stature: float) -> Sit:
    """Return the sit, or the first check that it fails. `settled_joints` are the joints before the body's release."""
    if not np.isfinite(rest.pose).all() or rest.loads.forces[:, 1].sum() <= 0:
        return Sit.failed(SitFailure.NO_SUPPORT)
    drift = np.linalg.norm(rest.joints - settled_joints, axis=1) / stature
    if drift[BodyJoint.PELVIS] > _MAX_DRIFT / 2:
        return Sit.failed(SitFailure.SLIDES)
    sideways, up, forward = rest.joints[BodyJoint.NECK] - rest.joints[BodyJoint.PELVIS]
    leans_aside = abs(sideways) > math.tan(_MAX_SIDEWAYS_LEAN) * math.hypot(up, forward)
    askew = leans_aside or math.atan2(forward, up) > _MAX_FORWARD_LEAN
    if drift[BodyJoint.NECK] > _MAX_DRIFT or up < 0 or (askew and rest.posture is not Posture.AS_ASKED):
        return Sit.failed(SitFailure.TOPPLES)
    give = scene.seat_material.travel + rest.sag.depths.max(initial=0.0)
    if (bone := _bone_through_chair(scene.bvh, rest.joints, give)) >= 0:
        return Sit.failed(SitFailure.IN_THE_WAY, _BONE_NAMES[BodyJoint(bone)])
    loads = rest.loads
    if loads.areas[loads.pressures > _CRUSHING_PA].sum() > 10e-4:
        region = Region(loads.regions[loads.pressures.argmax()]).name.lower().replace("_", " ")
        return Sit.failed(SitFailure.CRUSHES, region, _CRUSHING_PA / 1000)
    force, torque = np.linalg.norm(rest.net_force) / rest.weight, np.linalg.norm(rest.net_torque) / rest.weight
    if force > _FORCE_TOLERANCE or torque > _TORQUE_TOLERANCE_M:
        return Sit.failed(SitFailure.NO_BALANCE, force, 1000 * torque)
    # The back and the feet may take over from the seat, but only when the trunk leans on them.
    shares, upright = rest.load_shares, -forward < 0.35 * up and rest.posture is not Posture.AS_ASKED
    if shares["seat"] < (_MIN_ON_SEAT if upright else _MIN_ON_SEAT_OTHERWISE):
        return Sit.failed(SitFailure.NOT_CARRIED, shares["seat"])
    return Sit(rest)


@kernel
def _bone_through_chair(bvh: TriangleTree, joints: Array, give: float) -> int:
    """Return the end joint of the first bone that pierces the chair, or -1. The seat may `give` under it."""
    stack = new_stack()
    for joint in _BONE_ENDS:
        start, end = row_of(joints, PARENTS[joint]), row_of(joints, joint)
        lifted = segment_hits(bvh, stack, add_scaled(start, UP, give), add_scaled(end, UP, give))
        if lifted and segment_hits(bvh, stack, start, end):
            return joint
    return -1
