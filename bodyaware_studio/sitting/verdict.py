"""Decides whether a body at rest is seated. Balance alone is no proof: a heap balances too."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import PARENTS, Joint, both_sides
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.sitting.contact import World
from bodyaware_studio.sitting.sit import Rest, Sit
from bodyaware_studio.sitting.sitter import Sitter
from bodyaware_studio.sitting.skin_layout import Region

# Half of what the product promises, so that rounding in files cannot break the promise.
_FORCE_TOLERANCE = 0.005  # of weight
_TORQUE_TOLERANCE_M = 0.005  # times weight
_MOST_DRIFT_M = 0.12
_MOST_FORWARD_LEAN, _MOST_SIDEWAYS_LEAN = 22.0, 10.0  # degrees
_CRUSHING_PA = 250e3
_BONES = {
    Joint.LEFT_KNEE: "thigh",
    Joint.LEFT_ANKLE: "shin",
    Joint.LEFT_ELBOW: "arm",
    Joint.LEFT_WRIST: "forearm",
    Joint.SPINE2: "trunk",
    Joint.NECK: "trunk",
}


def judge(sitter: Sitter, world: World, rest: Rest, steered_pose: Array) -> Sit:
    if not np.isfinite(rest.pose).all() or rest.loads.forces[:, 1].sum() <= 0:
        return Sit("not_converged", "the body found nothing to rest on")
    if problem := _posture_problem(sitter, world, rest, steered_pose):
        return Sit("cannot_sit", problem)
    force, torque = np.linalg.norm(rest.net_force) / rest.weight, np.linalg.norm(rest.net_torque) / rest.weight
    if force > _FORCE_TOLERANCE or torque > _TORQUE_TOLERANCE_M:
        return Sit(
            "not_converged",
            f"no balance was found: {force:.1%} of the weight and a torque of weight × {torque * 1000:.0f} mm are left",
        )
    if (share := rest.load_shares["seat"]) < 0.5:
        return Sit("cannot_sit", f"the seat would carry only {share:.0%} of the weight")
    return Sit("seated", rest=rest)


def _posture_problem(sitter: Sitter, world: World, rest: Rest, steered_pose: Array) -> str:
    sideways, up, forward = rest.joints[Joint.NECK] - rest.joints[Joint.PELVIS]
    drift = np.linalg.norm(rest.joints - bone_transforms(sitter.skeleton.joints, steered_pose)[1], axis=1)
    if drift[Joint.PELVIS] > _MOST_DRIFT_M / 2:
        return "the sitter slides on the seat: friction cannot hold them"
    if (
        drift[Joint.NECK] > _MOST_DRIFT_M
        or np.degrees(np.arctan2(forward, up)) > _MOST_FORWARD_LEAN
        or np.degrees(np.arctan2(abs(sideways), np.hypot(up, forward))) > _MOST_SIDEWAYS_LEAN
    ):
        return "the sitter topples: the seat does not hold them upright"
    for joint, name in _BONES.items():
        ends = both_sides([joint])
        # Foam lets a bone sink below the surface that was given.
        lifted = rest.joints + [0, world.surface.travel, 0]
        if (
            world.tree.crossings(rest.joints[PARENTS[ends]], rest.joints[ends])
            & world.tree.crossings(lifted[PARENTS[ends]], lifted[ends])
        ).any():
            return f"no room for the {name}: part of the chair is in the way"
    loads = rest.loads
    crushed = loads.pressures > _CRUSHING_PA
    if loads.areas[crushed].sum() > 10e-4:
        region = Region(loads.regions[loads.pressures.argmax()]).name.lower().replace("_", " ")
        return f"no room for the {region}: the chair would press on it with over {_CRUSHING_PA / 1000:.0f} kPa"
    return ""
