"""A linear body model in SMPL's layout: a mean T-pose skin, shape directions and a rig."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.growth import age_weights
from bodyaware_studio.body.skinning import Binding
from bodyaware_studio.shipped import load_arrays

MODEL_RESOURCE = "body-model"


@dataclass(frozen=True, eq=False)
class AgeShapes:
    """How the mean body at each of several ages differs from an adult's of the same stature."""

    ages: Array
    vertices: Array  # (ages, n, 3) float
    joints: Array  # (ages, 24, 3) float

    def at(self, age: float) -> tuple[Array, Array]:
        """Return the displacements of the vertices and of the joints at this age."""
        weights = age_weights(self.ages, age)
        return np.tensordot(weights.astype(np.float32), self.vertices, 1), np.tensordot(weights, self.joints, 1)


@dataclass(frozen=True, eq=False)
class BodyModel:
    """A body model. Its shape coefficients are in standard deviations, and are not SMPL's betas."""

    faces: Array  # (m, 3) int
    vertices: Array  # (n, 3) float, soles on y = 0
    joints: Array  # (24, 3) float
    vertex_directions: Array  # (shapes, n, 3) float
    joint_directions: Array  # (shapes, 24, 3) float
    binding: Binding
    male_shape: Array  # (shapes,) float: the average man; the average woman is its negative
    by_age: AgeShapes | None = None  # a model of adults alone has none

    def to_arrays(self) -> dict[str, Array]:
        assert self.by_age is not None
        return {
            "faces": self.faces.astype(np.int32),
            "vertices": self.vertices.astype(np.float32),
            "joints": self.joints.astype(np.float32),
            "vertex_directions": self.vertex_directions.astype(np.float16),
            "joint_directions": self.joint_directions.astype(np.float32),
            "bones": self.binding.bones.astype(np.uint8),
            "bone_weights": self.binding.weights.astype(np.float32),
            "male_shape": self.male_shape.astype(np.float32),
            "ages": self.by_age.ages.astype(np.float32),
            "age_vertices": self.by_age.vertices.astype(np.float16),
            "age_joints": self.by_age.joints.astype(np.float32),
        }

    @classmethod
    def load(cls) -> "BodyModel":
        arrays = load_arrays(MODEL_RESOURCE)
        weights = arrays["bone_weights"].astype(float)
        return cls(
            faces=arrays["faces"].astype(np.int64),
            vertices=arrays["vertices"].astype(float),
            joints=arrays["joints"].astype(float),
            vertex_directions=arrays["vertex_directions"].astype(np.float32),
            joint_directions=arrays["joint_directions"].astype(float),
            binding=Binding(arrays["bones"].astype(np.int64), weights / weights.sum(axis=1, keepdims=True)),
            male_shape=arrays["male_shape"].astype(float),
            by_age=AgeShapes(
                arrays["ages"].astype(float),
                arrays["age_vertices"].astype(np.float32),
                arrays["age_joints"].astype(float),
            ),
        )
