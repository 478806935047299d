"""The smallest complete generator: a board chair whose code sets the height and the depth of its seat."""

import torch
from torch import nn

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.materials import DEFAULT_WOOD
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.generators.base import SURFACE_POINTS, Generator, sample_present
from bodyaware_studio.generators.conditioning import FEATURES

STYLE = Style(base="legs", back="pad")


class ToyGenerator(Generator):
    def __init__(self):
        super().__init__({"base": (STYLE.base,), "back": (STYLE.back,)}, (STYLE,), 2)

    def build(self, code, wood=DEFAULT_WOOD):
        height, depth = self._seat(code)[0].tolist()
        return plain_chair(height, depth, back_angle=100)

    def surface_points(self, codes):
        height, depth = self._seat(codes).split(1, dim=1)
        along = torch.linspace(0, 1, SURFACE_POINTS)
        points = torch.stack(torch.broadcast_tensors(0.1 + 0 * along, height, -along * depth), dim=-1)
        return sample_present(points, torch.ones(points.shape[:2], dtype=torch.bool))

    def descriptors(self, codes):
        return codes

    def appearance(self, codes):
        return 0 * codes

    def _seat(self, codes):
        return torch.tensor([0.43, 0.41]) + 0.035 * codes[:, :2]

    # A real generator inherits the next two methods, which load its trained weights.
    @classmethod
    def load(cls, name):
        return cls()

    def load_warp(self, name, condition):
        return FollowTheLegs()


class FollowTheLegs(nn.Module):
    def forward(self, codes, condition):
        legs = [list(FEATURES).index(name) for name in ("popliteal_height", "buttock_popliteal_length")]
        return torch.cat([condition[:, legs], codes[:, 2:]], dim=1)
