"""What the `implicit` and `points` generators share: a chair as limbs that melt into one casting."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.generators.base import FORM_CODE_SIZE, STYLE_FEATURES, Generator
from bodyaware_studio.geometry.level_set import Block, melt
from bodyaware_studio.networks import perceptron

# The left half of each limb that a moulded chair can have: its points when meshed and for a proxy.
LIMBS = {
    "seat_board": (1300, 75), "back_shell": (1300, 60), "back_pad": (800, 36), "back_post": (420, 8),
    "seat_rail": (260, 3), "armrest": (380, 8), "arm_post": (160, 3), "arm_side": (1100, 12), "front_leg": (360, 4),
    "rear_leg": (360, 4), "runner": (360, 3), "front_upright": (300, 3), "rear_upright": (300, 3),
    "seat_tube": (260, 0), "heel_tube": (170, 0), "column": (240, 3), "mounting_plate": (200, 0),
    "front_spoke": (260, 4), "rear_spoke": (260, 0),
}  # fmt: skip


class MouldedGenerator(Generator):
    """A trunk network turns the code into each limb's own code, and says which limbs there are."""

    fillet: float  # metres over which limbs blend
    probe_places: Tensor
    probe_limbs: Tensor

    def __init__(self, limb_code_size: int, width: int) -> None:
        super().__init__()
        inputs = FORM_CODE_SIZE + STYLE_FEATURES
        self.trunk = perceptron(inputs, width, width, width)
        self.to_limbs = nn.Linear(width + inputs, len(LIMBS) * limb_code_size)
        nn.init.zeros_(self.to_limbs.weight)
        nn.init.zeros_(self.to_limbs.bias)
        self.presence = perceptron(STYLE_FEATURES, 32, len(LIMBS))
        counts = torch.tensor([probes for _, probes in LIMBS.values()])
        self.register_buffer("probe_limbs", torch.arange(len(LIMBS)).repeat_interleave(counts), persistent=False)
        self.register_buffer("probe_places", torch.zeros(int(counts.sum()), 3))

    def limb_codes(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, limbs, size) codes, and (batch, limbs) logits of their presence."""
        inputs = self.form_and_style(codes)
        limbs = self.to_limbs(torch.cat([nn.functional.silu(self.trunk(inputs)), inputs], dim=1))
        return limbs.reshape(len(codes), len(LIMBS), -1), self.presence(inputs[:, FORM_CODE_SIZE:])

    @abstractmethod
    def blocks(self, limb_codes: Tensor, limbs: list[int]) -> Iterator[Block]:
        """The signed distance round each of these limbs of one chair."""

    @abstractmethod
    def misses(self, codes: Tensor, points: Tensor) -> Tensor:
        """(batch, n): how far points on the left half are from each chair's surface."""

    @torch.inference_mode()
    def build(self, code: Tensor) -> Chair:
        limb_codes, presence = self.limb_codes(code.to(self.device))
        return Chair(melt(list(self.blocks(limb_codes[0], (presence[0] > 0).nonzero()[:, 0].tolist())), self.fillet))


def as_array(tensor: Tensor) -> Array:
    return np.ascontiguousarray(tensor.cpu().numpy(), float)
