"""Finds regions, landmarks and girth levels on a body model, from its rig and its geometry."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.figure import STANDING_POSE
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.skeleton import BodyJoint, both_sides, joint_subtree
from bodyaware_studio.body.skinning import bone_transforms, skin
from bodyaware_studio.geometry.mesh import diffuse, neighbour_mean, unit, vertex_area_vectors
from bodyaware_studio.geometry.sections import hull_perimeter, plane_frame, section

_UP = np.array([0.0, 1.0, 0.0])
_NECK_AXIS = np.array([0.0, 1.0, 0.3])  # the neck leans forward, and the tape with it
_NAVEL_HEIGHT, _CERVICALE_HEIGHT = 0.602, 0.861  # shares of stature, averaged over ANSUR II's men and women


@dataclass(frozen=True, eq=False)
class GirthPlane:
    """The plane in which a girth is taken. Its centre is a weighted mean of vertices, so it follows the skin."""

    frame: Array  # see plane_frame
    faces: Array  # (k, 3) int: the faces that the plane may cut
    vertices: Array
    weights: Array

    def centre(self, standing: Array) -> Array:
        return self.weights @ standing[self.vertices]

    def outline(self, standing: Array) -> Array:
        """Return the (k, 2) points of the section, to the front and the side of the centre."""
        return section(standing, self.faces, self.centre(standing), self.frame)[0].reshape(-1, 2)


class Anatomy:
    """The regions and landmarks of a body model, found once on its mean body in the standing pose."""

    def __init__(self, model: BodyModel) -> None:
        self.model = model
        transforms, self.joints = bone_transforms(model.joints, STANDING_POSE)
        self.standing = skin(model.vertices, model.binding, transforms)
        self.stature = float(np.ptp(self.standing[:, 1]))
        self.neighbours = neighbour_mean(model.faces, len(model.vertices))
        self.normals = self.smooth_normals(self.standing)
        self.rest_normals = self.smooth_normals(model.vertices)
        self._bone_weights = model.binding.dense()

        x, y, _ = self.standing.T
        self.arms = self.skin_weight(BodyJoint.LEFT_SHOULDER) > 0.5
        self.feet = np.flatnonzero(self.skin_weight(BodyJoint.LEFT_ANKLE) > 0.5)
        self.hips = np.flatnonzero(~self.arms & (np.abs(y / self.stature - 0.52) < 0.14))
        midline = np.abs(x) < 0.004
        self.crotch = np.flatnonzero(midline & (y < y[midline].min() + 0.03))
        self.crotch_height = float(y[self.crotch].min())
        behind_neck = np.flatnonzero(midline & (self.standing[:, 2] < self.joints[BodyJoint.NECK, 2]))
        # The cervicale is the bone at the back of the neck, and the acromion is the tip of the shoulder.
        self.cervicale = behind_neck[np.abs(y[behind_neck] - self._level(_CERVICALE_HEIGHT)).argmin()]
        shoulder = self.joints[BodyJoint.LEFT_SHOULDER]
        self.acromion = np.linalg.norm(self.standing - shoulder - [0.0, 0.06, -0.005], axis=1).argmin()

        leg = (x > 0) & ~self.arms & (y < self.crotch_height + 0.06)
        arm = (x > 0) & (self.skin_weight(BodyJoint.LEFT_SHOULDER) > 0.3)
        self.part_faces = {
            "torso": self.faces_within(~self.arms & (y > self.crotch_height - 0.06) & (y < self._level(0.92))),
            "leg": self.faces_within(leg & (y > self.joints[BodyJoint.LEFT_ANKLE, 1] - 0.02)),
            "arm": self.faces_within(arm & (self.skin_weight(BodyJoint.LEFT_HAND) < 0.1)),
        }
        self.girth_planes = self._torso_planes() | self._leg_planes() | self._arm_planes()
        head = self.faces_within(self.skin_weight(BodyJoint.HEAD) > 0.5)
        self.girth_planes["head_girth"] = self._girth_plane(head, _UP * self._level(0.958), np.array([0.0, 1.0, -0.15]))

    def skin_weight(self, joint: BodyJoint) -> Array:
        """Return each vertex's total skinning weight on this joint and its descendants, on both sides."""
        return self._bone_weights[:, both_sides(joint_subtree(joint))].sum(axis=1)

    def faces_within(self, vertex_mask: Array) -> Array:
        return self.model.faces[vertex_mask[self.model.faces].all(axis=1)]

    def smooth_normals(self, vertices: Array) -> Array:
        return unit(diffuse(unit(vertex_area_vectors(vertices, self.model.faces)), self.neighbours, 6))

    def _level(self, share_of_stature: float) -> float:
        return float(self.standing[:, 1].min() + share_of_stature * self.stature)

    def _girth_plane(self, faces: Array, point: Array, normal: Array) -> GirthPlane:
        frame = plane_frame(normal)
        heights = (self.standing - point) @ frame[2]
        near = faces[np.abs(heights[faces]).min(axis=1) < 0.07]
        segments, cut = section(self.standing, near, point, frame)
        lengths = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1)
        # Each cut face contributes the midpoint of its segment, in barycentric coordinates.
        barycentric = np.zeros((len(cut), 3))
        corners = heights[near[cut]]
        for a, b in ((0, 1), (1, 2), (2, 0)):
            crossed = (corners[:, a] > 0) != (corners[:, b] > 0)
            along = corners[crossed, a] / (corners[crossed, a] - corners[crossed, b])
            barycentric[crossed, a] += (1 - along) / 2
            barycentric[crossed, b] += along / 2
        return GirthPlane(frame, near, near[cut].ravel(), (barycentric * lengths[:, None]).ravel() / lengths.sum())

    def _girths_along(self, faces: Array, points: Array, normal: Array) -> Array:
        frame = plane_frame(normal)
        return np.array([hull_perimeter(section(self.standing, faces, p, frame)[0].reshape(-1, 2)) for p in points])

    def _armpit(self) -> Array:
        """Return the top of the arch between the left arm and the trunk."""
        shoulder = self.joints[BodyJoint.LEFT_SHOULDER]
        offsets = self.standing - shoulder
        under = (np.abs(offsets[:, 2]) < 0.015) & (np.linalg.norm(offsets, axis=1) < 0.16) & (offsets[:, 1] < 0)
        arch = self.standing[under & (self.normals[:, 1] < -0.3)]
        return arch[arch[:, 1].argmax()]

    def _torso_planes(self) -> dict[str, GirthPlane]:
        x, y, z = self.standing.T
        buttocks = (y > self.crotch_height + 0.03) & (y < self._level(0.56)) & ~self.arms
        breast = (np.abs(np.abs(x) - 0.09) < 0.03) & (y > self._level(0.70)) & (y < self._level(0.76))
        armpit = self._armpit()[1]
        chest = min(np.average(y[breast], weights=np.exp(z[breast] / 0.003)), armpit - 0.04)
        levels = {
            "hip": min(np.average(y[buttocks], weights=np.exp(-z[buttocks] / 0.003)), self.crotch_height + 0.06),
            "waist": self._level(_NAVEL_HEIGHT),
            "underbust": chest - 0.038 * self.stature,
            "chest": chest,
            "upper_chest": armpit - 0.012,
        }
        faces = self.part_faces["torso"]
        planes = {name: self._girth_plane(faces, _UP * level, _UP) for name, level in levels.items()}
        neck = np.linspace(self.joints[BodyJoint.NECK], self.joints[BodyJoint.HEAD], 12)[:8]
        narrowest = neck[self._girths_along(faces, neck, _NECK_AXIS).argmin()]
        return planes | {"neck": self._girth_plane(faces, narrowest, _NECK_AXIS)}

    def _leg_planes(self) -> dict[str, GirthPlane]:
        faces = self.part_faces["leg"]
        knee, ankle = self.joints[BodyJoint.LEFT_KNEE], self.joints[BodyJoint.LEFT_ANKLE]
        shank = np.linspace(knee, ankle, 41)
        girths = self._girths_along(faces, shank[:39], _UP)
        thigh, lower_thigh = self.crotch_height - 0.018, knee[1] + 0.027 * self.stature
        levels = {
            "thigh": thigh,
            "mid_thigh": (thigh + lower_thigh) / 2,
            "lower_thigh": lower_thigh,
            "knee": knee[1],
            "calf": shank[9 + girths[9:20].argmax(), 1],
            "ankle": shank[25 + girths[25:].argmin(), 1],
        }
        return {name: self._girth_plane(faces, _UP * level, _UP) for name, level in levels.items()}

    def _arm_planes(self) -> dict[str, GirthPlane]:
        shoulder, elbow, wrist = self.joints[[BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST]]
        axis = unit(shoulder - wrist)
        top = shoulder + axis * ((self._armpit() - shoulder) @ axis - 0.04)
        points = {
            "top_of_arm": top,
            "biceps": top + 0.33 * (elbow - top),
            "elbow": elbow,
            "forearm": elbow + 0.2 * (wrist - elbow),
            "wrist": wrist + 0.008 * axis,
        }
        return {name: self._girth_plane(self.part_faces["arm"], point, axis) for name, point in points.items()}
