"""What every generator offers, so that conditioning is written once."""

import math
from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.blueprint import PROPORTIONS, STYLE_SIZES, one_hot_styles, styles_numbered
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.networks import perceptron

STYLE_CODE_SIZE = 4
FORM_CODE_SIZE = len(PROPORTIONS)
CODE_SIZE = STYLE_CODE_SIZE + FORM_CODE_SIZE
STYLE_FEATURES = sum(STYLE_SIZES)
SURFACE_POINTS = 160


def code_for(seed: int) -> Tensor:
    """(1, CODE_SIZE): the latent code of a seed, the same on every machine."""
    return torch.tensor(np.random.default_rng(seed).standard_normal((1, CODE_SIZE)), dtype=torch.float32)


def spread_over(points: Tensor, present: Tensor) -> Tensor:
    """`SURFACE_POINTS` of the (batch, n, 3) points, taken evenly from those that are present."""
    order = torch.argsort(~present, dim=1, stable=True)
    spread = torch.arange(SURFACE_POINTS, device=order.device) * present.sum(dim=1, keepdim=True) // SURFACE_POINTS
    return points.gather(1, order.gather(1, spread)[..., None].expand(-1, -1, 3))


class Generator(nn.Module, ABC):
    """Maps a standard normal code to a chair.

    The code's first numbers choose the style, and the rest the form. A warp moves only the form, so
    an armchair stays that armchair.
    """

    def __init__(self) -> None:
        super().__init__()
        self.style_decoder = perceptron(STYLE_CODE_SIZE, 64, 64, math.prod(STYLE_SIZES))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def styles(self, codes: Tensor) -> Tensor:
        return styles_numbered(self.style_decoder(codes[:, :STYLE_CODE_SIZE]).argmax(dim=1))

    def form_and_style(self, codes: Tensor) -> Tensor:
        return torch.cat([codes[:, STYLE_CODE_SIZE:], one_hot_styles(self.styles(codes))], dim=1)

    @abstractmethod
    def surface_points(self, codes: Tensor) -> Tensor:
        """(batch, SURFACE_POINTS, 3) points on the left half of each chair, differentiable in the codes."""

    @abstractmethod
    def build(self, code: Tensor) -> Chair:
        """The chair of one (1, CODE_SIZE) code."""
