"""The springs of each stage of sitting down. Stiffness is in N·m/rad for a person of strength 1."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.body.skeleton import PARENTS, SPINE, Joint
from bodyaware_studio.sitting.equilibrium import Springs
from bodyaware_studio.sitting.placing import Placement

X, Y, Z = 0, 1, 2
_TRUNK_STIFFNESS = 260.0
_LEANING_TORQUE = 3.0  # N·m with which people settle against a back
_MOST_LETTING_DOWN = np.radians(7)
_HOLDING_STIFFNESS = 1200.0
_STEERED_JOINTS = {
    (Joint.PELVIS, Y): 3000.0,
    (Joint.PELVIS, Z): 1500.0,
    **{(joint, X): 900.0 for joint in SPINE},
    (Joint.NECK, X): 60.0,
    (Joint.LEFT_HIP, X): 3.0,
    (Joint.LEFT_HIP, Z): 150.0,
    (Joint.LEFT_KNEE, X): 3.0,
    (Joint.LEFT_ANKLE, X): 2.0,
    (Joint.LEFT_ANKLE, Z): 4.0,
}
_STEERED_PITCHES = {Joint.LEFT_KNEE: 400.0, Joint.LEFT_ANKLE: 30.0}  # of the shin and the sole, in the world


def number(joint: int, axis: int) -> int:
    """Where one component of a joint's rotation stands in a pose."""
    return 3 + 3 * joint + axis


_TILT = number(Joint.PELVIS, X)


def _on_both_sides(stiffness: dict[tuple[Joint, int], float]) -> dict[int, float]:
    return {number(each, axis): value for (joint, axis), value in stiffness.items() for each in (joint, joint.twin)}


def _diagonal(stiffness: dict[int, float]) -> Array:
    values = np.zeros(POSE_SIZE)
    values[list(stiffness)] = list(stiffness.values())
    return np.diag(values)


def _pitch(joint: int) -> Array:
    """The row that gives a bone's forward pitch in the world, as the sum of its chain's."""
    row = np.zeros(POSE_SIZE)
    while joint >= 0:
        row[number(joint, X)] = 1
        joint = PARENTS[joint]
    return row


class Steering:
    """Guides the body into its posture. Hips are slack, so the legs lie with their own weight."""

    def __init__(self, placement: Placement, gravity: Array, strength: float) -> None:
        self._leans_back = placement.leans_back
        self._tilt_stiffness = strength * _TRUNK_STIFFNESS * (1 if placement.leans_back else 4)
        self._tilt = self._first_tilt = placement.pose[_TILT]
        # Behind the balance point the trunk falls onto the back; in front of it, it must be drawn there.
        self._draw = max(placement.forward_torque, 0) + strength * _LEANING_TORQUE * placement.leans_back

        joints = {X: 2e4, Y: 0.0, Z: 0.0, _TILT: 0.0} | _on_both_sides(_STEERED_JOINTS)
        # The seat holds the buttocks, not the pelvis's centre, so the pelvis rolls about them.
        buttocks = np.eye(POSE_SIZE)[Z] - placement.pelvis_height * _pitch(Joint.PELVIS)
        rows = [(buttocks, 1.5e4), (_pitch(Joint.PELVIS), self._tilt_stiffness / strength)]
        if not placement.legs_up:
            rows += [(_pitch(each), value) for joint, value in _STEERED_PITCHES.items() for each in (joint, joint.twin)]
        stiffness = _diagonal(joints) + sum(value * np.outer(row, row) for row, value in rows)
        preload = np.zeros(POSE_SIZE)
        upper = [number(joint, X) for joint in (*SPINE, Joint.NECK)]
        preload[upper] = np.maximum(gravity[upper], 0)  # the back's muscles keep it from sagging
        self._springs = Springs(np.array(sorted(joints)), placement.pose, strength * stiffness, preload)

    def springs_at(self, pose: Array) -> Springs:
        if self._leans_back:  # the trunk is let down until the back, not a muscle, stops it
            self._tilt = np.clip(pose[_TILT], self._first_tilt - _MOST_LETTING_DOWN, self._first_tilt)
        torque = self._draw + self._tilt_stiffness * (pose[_TILT] - self._tilt)
        on_trunk = self._draw + self._tilt_stiffness * (self._first_tilt - self._tilt)
        # Only hip muscles can tilt the trunk, so the thighs get the opposite torque.
        on_thighs = -torque * (_pitch(Joint.LEFT_HIP) + _pitch(Joint.RIGHT_HIP)) / 2
        return self._springs._replace(preload=self._springs.preload + on_trunk * _pitch(Joint.PELVIS) + on_thighs)


def _arm_stiffness(resting: list[bool]) -> dict[int, float]:
    stiffness: dict[int, float] = {}
    for side, on_armrest in enumerate(resting):
        stiffness |= {number(Joint.LEFT_SHOULDER + side, axis): 25.0 if on_armrest else 60.0 for axis in (X, Y, Z)}
        stiffness |= {number(Joint.LEFT_ELBOW + side, Y): 10.0, number(Joint.LEFT_WRIST + side, Z): 2.5}
        if on_armrest:  # the shoulder lets go, so that the rest takes the arm's weight
            stiffness[number(Joint.LEFT_COLLAR + side, Z)] = 25.0
    return stiffness


def slack_arms(pose: Array, resting: list[bool], strength: float) -> Springs:
    joints = _arm_stiffness(resting)
    return Springs(np.array(sorted(joints)), pose, strength * _diagonal(joints), np.zeros(POSE_SIZE))


def holding(pose: Array, load: Array, resting: list[bool], strength: float) -> Springs:
    """Muscles alone: they carry the `load` on each joint, and nothing acts on the root."""
    firm = _HOLDING_STIFFNESS
    joints = _on_both_sides(
        {
            **{(joint, X): firm for joint in (*SPINE, Joint.LEFT_HIP)},
            (Joint.LEFT_HIP, Z): firm / 2,
            (Joint.NECK, X): 60,
            (Joint.LEFT_KNEE, X): 25,
            (Joint.LEFT_ANKLE, X): 25,
        }
    )
    joints |= {key: 2 * value for key, value in _arm_stiffness(resting).items()}
    preload = np.zeros(POSE_SIZE)
    preload[list(joints)] = load[list(joints)]
    return Springs(np.array([*range(6), *sorted(joints)]), pose, strength * _diagonal(joints), preload)
