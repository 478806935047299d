"""A linear body model in SMPL's layout: a mean T-pose skin, shape directions and a rig."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skinning import Binding
from bodyaware_studio.shipped import load_arrays

MODEL_RESOURCE = "body-model"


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

    def to_arrays(self) -> dict[str, Array]:
        return {
            "faces": self.faces.astype(np.int32),
            "vertices": self.vertices.astype(np.float32),
            "joints": self.joints.astype(np.float32),
            "vertex_directions": self.vertex_directions.astype(np.float16),
            "joint_directions": self.joint_directions.astype(np.float32),
            "bones": self.binding.bones.astype(np.uint8),
            "bone_weights": self.binding.weights.astype(np.float32),
            "male_shape": self.male_shape.astype(np.float32),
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
        )
