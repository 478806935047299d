"""Measures a rigged body as the surveys measure a person: standing, then seated on a hard seat."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import STANDING_POSE, RiggedBody
from bodyaware_studio.body.measurements import BODY_DENSITY, QUANTITIES
from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.stoop import Stoop
from bodyaware_studio.geometry.mesh import smoothstep, volume
from bodyaware_studio.geometry.sections import hull_perimeter, section

_LEVEL = np.array([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])  # a level cut, as z and x
_ACROSS = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])  # a cut across the thigh, as y and x


def _hard_seat_sink(bmi: float) -> float:
    """Return how far the buttocks flatten on a hard seat, at the model size. The simulator's tissue agrees."""
    return 0.021 + 0.0006 * (bmi - 22)


def _min_on_section(vertices: Array, faces: Array, frame: Array, level: float) -> float:
    """Return the least coordinate, along the frame's first axis, of the faces' section at this level."""
    levels = vertices[faces.ravel()] @ frame[2]
    level = min(max(level, levels.min() + 1e-4), levels.max() - 1e-4)  # or the plane could miss an unusual limb
    return float(section(vertices, faces, level * frame[2], frame)[0][..., 0].min())


@dataclass(frozen=True, eq=False)
class TapeReading:
    """Everything measured on a body, and the two skins, soles on y = 0, on which it was measured."""

    by_name: dict[str, float]
    values: Array  # in the order of `QUANTITIES`
    standing: Array
    seated: Array
    seated_joints: Array
    seat_level: float
    seated_posture: PoseAngles


class Tape:
    """Finds the regions that are measured once on the mean body, and then measures any body of that model."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy, self.stoop = anatomy, Stoop(anatomy)
        x, y, _ = anatomy.standing.T
        joints = anatomy.joints
        knee, hip = joints[BodyJoint.LEFT_KNEE, 1], joints[BodyJoint.LEFT_HIP, 1]
        trunk_and_legs = ~anatomy.arms
        down_thigh = (hip - y) / (hip - knee)
        self._buttocks = np.flatnonzero(trunk_and_legs & (down_thigh > -0.2) & (down_thigh < 0.55))
        self._flattened = np.flatnonzero(trunk_and_legs & (down_thigh > -0.2) & (down_thigh < 0.8))
        self._flattening = smoothstep(0.8, 0.6, down_thigh[self._flattened])
        self._lap = np.flatnonzero(trunk_and_legs & (down_thigh > 0.38) & (down_thigh < 0.65))
        self._knee = np.flatnonzero(trunk_and_legs & (np.abs(y - knee) < 0.07))
        back_of_leg = (x > 0) & trunk_and_legs & (anatomy.normals[:, 2] < -0.2)
        self._under_thigh = anatomy.faces_within(back_of_leg & (y > knee + 0.01) & (down_thigh > 0.2))
        self._calf = anatomy.faces_within(back_of_leg & (y < knee - 0.02) & (y > knee / 2))
        self._flanks = np.flatnonzero(trunk_and_legs & (np.abs(y / anatomy.stature - 0.655) < 0.035))
        self._elbow = self._near(BodyJoint.LEFT_ELBOW, 0.08)
        self._deltoid = self._near(BodyJoint.LEFT_SHOULDER, 0.09)

    def _near(self, joint: BodyJoint, radius: float) -> Array:
        return np.flatnonzero(np.linalg.norm(self._anatomy.standing - self._anatomy.joints[joint], axis=1) < radius)

    def stand(self, figure: RiggedBody) -> Array:
        """Return the skin in the standing pose, with the soles on y = 0."""
        standing = figure.posed(STANDING_POSE if figure.at_wall is None else figure.at_wall)[0]
        standing[:, 1] -= standing[self._anatomy.feet, 1].min()
        return standing

    def read(self, figure: RiggedBody) -> TapeReading:
        anatomy = self._anatomy
        standing = self.stand(figure)
        # A tape goes square round a bent neck or chest, so it reads what it would on the same body upright.
        sizes = self._girths_and_levels(self.stand(figure.upright) if figure.upright else standing)
        sizes["stature"] = standing[:, 1].max()
        sizes["weight"] = BODY_DENSITY * volume(standing, figure.faces)
        sizes["torso_length"] = standing[anatomy.cervicale, 1] - sizes["inseam"]
        posture = PoseAngles(arm_spread=self._arm_clearance(figure, sizes["elbow"]))
        seated, joints = figure.posed(posture.pose())
        floor = seated[anatomy.feet, 1].min()
        seated[:, 1] -= floor
        joints[:, 1] -= floor
        sink = figure.size * _hard_seat_sink(sizes["weight"] / sizes["stature"] ** 2 / figure.size)
        seat = seated[self._buttocks, 1].min() + sink
        seated[self._flattened, 1] += self._flattening * np.maximum(seat - seated[self._flattened, 1], 0)
        sizes |= self._seated_values(seated, joints, seat, sizes["stature"], figure.size)
        sizes["seated_volume_share"] = BODY_DENSITY * volume(seated, figure.faces) / sizes["weight"]
        sizes["shoulder_height"] = sizes["stature"] - (seated[:, 1].max() - seated[anatomy.acromion, 1])
        sizes["occiput_to_wall"] = 0.0 if figure.at_wall is None else self.stoop.occiput_to_wall(standing)
        values = np.array([sizes[name] for name in QUANTITIES])
        return TapeReading(sizes, values, standing, seated, joints, seat, posture)

    def _arm_clearance(self, figure: RiggedBody, elbow_girth: float) -> float:
        """Return the degrees by which the hanging upper arms must spread to clear the flanks."""
        shoulder, elbow = figure.joints[[BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW]]
        needed = figure.rest[self._flanks, 0].max() + elbow_girth / (2 * np.pi) - shoulder[0]
        return float(np.degrees(np.arcsin(np.clip(needed / np.linalg.norm(elbow - shoulder), 0.03, 0.6))))

    def _girths_and_levels(self, standing: Array) -> dict[str, float]:
        anatomy, planes = self._anatomy, self._anatomy.girth_planes
        outlines = {name: plane.outline(standing) for name, plane in planes.items()}
        sizes = {name: hull_perimeter(outline) for name, outline in outlines.items()}
        for name in ("hip", "waist", "chest"):
            sizes[f"{name}_depth"], sizes[f"{name}_breadth"] = np.ptp(outlines[name], axis=0)
        for name in ("waist", "chest", "upper_chest", "knee"):
            sizes[f"{name}_height"] = planes[name].centre(standing)[1]
        sizes["thighs_breadth"] = 2 * (planes["thigh"].centre(standing)[0] + outlines["thigh"][:, 1].max())
        sizes["inseam"] = standing[anatomy.crotch, 1].min()
        sizes["foot_length"] = np.ptp(standing[anatomy.feet, 2])
        return sizes

    def _seated_values(
        self, seated: Array, joints: Array, seat: float, stature: float, size: float
    ) -> dict[str, float]:
        rear = seated[self._buttocks, 2].min()
        knee = joints[BodyJoint.LEFT_KNEE]
        # The back of the knee is a corner: take the calf just under it and the thigh just behind it.
        calf = _min_on_section(seated, self._calf, _LEVEL, knee[1] - 0.047 * stature)
        elbow = seated[self._elbow, 1].min()
        shoulder, elbow_joint, wrist = joints[[BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST]]
        upper_arm = seated[self._anatomy.acromion, 1] - shoulder[1] + np.linalg.norm(elbow_joint - shoulder)
        return {
            "sitting_height": seated[:, 1].max() - seat,
            "popliteal_height": _min_on_section(seated, self._under_thigh, _ACROSS, calf - 0.015 * size),
            "buttock_popliteal_length": calf - rear,
            "buttock_knee_length": seated[self._knee, 2].max() - rear,
            "seated_hip_breadth": np.ptp(seated[self._buttocks, 0]),
            "elbow_rest_height": elbow - seat,
            "arm_length": upper_arm + np.linalg.norm(wrist - elbow_joint),
            "shoulder_elbow_length": upper_arm + elbow_joint[1] - elbow,
            "shoulder_breadth": 2 * seated[self._deltoid, 0].max(),
            "seated_knee_height": seated[self._knee, 1].max(),
            "seated_waist_depth": np.ptp(seated[self._anatomy.girth_planes["waist"].vertices, 2]),
            "thigh_clearance": seated[self._lap, 1].max() - seat,
        }
