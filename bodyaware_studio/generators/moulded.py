"""The base of the `implicit` and `points` generators, whose chairs are limbs (seat, back, legs...) blended into one."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import DEFAULT_WOOD
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import FITTED, MEASURED, PROPORTIONS
from bodyaware_studio.chairs.style import MOULDED_STYLES
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.geometry.level_set import DistanceBlock, mesh_smooth_union
from bodyaware_studio.networks import load_weights, mlp
from bodyaware_studio.shipped import load_arrays

# The left half of each limb that a moulded chair can have, with its numbers of points for meshing and for the proxies.
LIMBS = {
    "seat_board": (1300, 75), "back_shell": (1300, 60), "back_pad": (800, 36), "back_post": (420, 8),
    "seat_rail": (260, 3), "armrest": (380, 8), "arm_post": (160, 3), "arm_side": (1100, 12), "front_leg": (360, 4),
    "rear_leg": (360, 4), "runner": (360, 3), "front_upright": (300, 3), "rear_upright": (300, 3),
    "seat_tube": (260, 0), "heel_tube": (170, 0), "column": (240, 3), "mounting_plate": (200, 0),
    "front_spoke": (260, 4), "rear_spoke": (260, 0),
}  # fmt: skip
# The layout of the style features that the networks read. They were trained only on `MOULDED_STYLES`.
SLOTS = {
    "base": ("legs", "stretchers", "apron", "sled", "cantilever", "pedestal"),
    "back": ("none", "shell", "pad", "slats", "ladder"),
    "arms": ("none", "open", "solid"),
}
GEOMETRY_SIZE = 31
# Each axis of the geometry code is roughly one proportion. These are the axes of those that affect comfort.
GEOMETRY_AXES = {
    "seat_height": 0, "seat_depth": 1, "seat_width": 2, "seat_slope": 3, "seat_cup": 5, "seat_dish": 6, "seat_roll": 7,
    "back_angle": 10, "back_height": 11, "back_cup": 13, "back_lumbar": 14, "lumbar_height": 15, "arm_height": 22,
    "arm_reach": 23,
}  # fmt: skip


class MouldedGenerator(Generator):
    """A generator whose trunk network gives each limb a code of its own. The style decides which limbs are present."""

    code_limit = 3.5  # the networks learned little beyond this, and their chairs fall apart there
    fillet: float  # metres over which limbs blend
    probe_places: Tensor
    probe_limbs: Tensor

    def __init__(self, limb_code_size: int, width: int) -> None:
        super().__init__(SLOTS, MOULDED_STYLES, GEOMETRY_SIZE)
        inputs = self.code_size
        self.trunk = mlp(inputs, width, width, width)
        self.to_limbs = nn.Linear(width + inputs, len(LIMBS) * limb_code_size)
        nn.init.zeros_(self.to_limbs.weight)
        nn.init.zeros_(self.to_limbs.bias)
        self.presence = mlp(inputs - GEOMETRY_SIZE, 32, len(LIMBS))
        counts = torch.tensor([probes for _, probes in LIMBS.values()])
        self.register_buffer("probe_limbs", torch.arange(len(LIMBS)).repeat_interleave(counts), persistent=False)
        self.register_buffer("probe_places", torch.zeros(int(counts.sum()), 3))

    @classmethod
    def load(cls, name: str) -> Self:
        resource = f"{name}-generator"
        width = len(load_arrays(resource)["trunk.0.bias"])  # `train --width` may have changed it
        return load_weights(cls(width=width), resource)  # type: ignore[call-arg]

    def limb_codes(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the limbs' (batch, limbs, size) codes, and the (batch, limbs) logits of their presence."""
        return self.decode_limbs(codes)

    def decode_limbs(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Run the part of `limb_codes` that is learned by regression."""
        limbs = self.to_limbs(torch.cat([nn.functional.silu(self.trunk(codes)), codes], dim=1))
        return limbs.reshape(len(codes), len(LIMBS), -1), self.presence(codes[:, GEOMETRY_SIZE:])

    def descriptors(self, codes: Tensor) -> Tensor:
        return codes

    def appearance(self, codes: Tensor) -> Tensor:
        """Return the geometry but the main sizes. Contours count, or conditioning would make every seat a bucket."""
        fitted = {axis for name, axis in GEOMETRY_AXES.items() if name in FITTED and name in (*MEASURED, "arm_reach")}
        return codes[:, [axis for axis in range(GEOMETRY_SIZE) if axis not in fitted]]

    @abstractmethod
    def blocks(self, limb_codes: Tensor, limbs: list[int]) -> Iterator[DistanceBlock]:
        """Yield the signed distances round each of these limbs of one chair."""

    @abstractmethod
    def surface_distances(self, codes: Tensor, points: Tensor) -> Tensor:
        """Return the (batch, n) distances from points on the left half to each chair's surface."""

    @torch.inference_mode()
    def build(self, code: Tensor, wood: str = DEFAULT_WOOD) -> Chair:
        limb_codes, presence = self.limb_codes(code.to(self.device))
        limbs = (presence[0] > 0).nonzero()[:, 0].tolist()
        return MeshChair(mesh_smooth_union(list(self.blocks(limb_codes[0], limbs)), self.fillet), scale=1.0)

    def searchable(self, sizes: Collection[str]) -> Collection[str]:
        groups = {PROPORTIONS[name].group for name in sizes}
        return [name for name in GEOMETRY_AXES if PROPORTIONS[name].group in groups]

    def perturbed(self, code: Tensor, chair: Chair, moves: Mapping[str, float], locked: Mapping[str, float]) -> Chair:
        """Move the code itself, which also reaches the contours that stretching a mesh cannot."""
        code, axes = code.clone(), [GEOMETRY_AXES[name] for name in moves]
        code[0, axes] = (code[0, axes] + code.new_tensor(list(moves.values()))).clamp(-self.code_limit, self.code_limit)
        return self.build(code).scaled(chair.scale).with_parameters({}, locked)


def as_array(tensor: Tensor) -> Array:
    return np.ascontiguousarray(tensor.cpu().numpy(), float)
