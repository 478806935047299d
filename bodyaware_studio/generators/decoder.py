"""The decoder of a VAE over chairs' proportions."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.style import Style
from bodyaware_studio.generators.latent import LatentSpace
from bodyaware_studio.networks import perceptron

_CLAMP_ROUNDING = 0.15  # in standard deviations; a hard clamp would leave a warp no gradient to return by


class ProportionDecoder(LatentSpace):
    mean: Tensor
    spread: Tensor

    def __init__(
        self, slots: Mapping[str, tuple[str, ...]], styles: tuple[Style, ...], form_size: int, proportions: int
    ) -> None:
        super().__init__(slots, styles, form_size)
        self.linear = nn.Linear(self.code_size, proportions)
        self.curved = perceptron(self.code_size, 128, 128, proportions)
        self.register_buffer("mean", torch.zeros(proportions))
        self.register_buffer("spread", torch.ones(proportions))

    def standardised(self, codes: Tensor) -> Tensor:
        """In standard deviations of the corpus."""
        return self.linear(codes) + self.curved(codes)

    def between(self, codes: Tensor, low: Tensor, high: Tensor) -> Tensor:
        values, rounding = self.mean + self.spread * self.standardised(codes), _CLAMP_ROUNDING * self.spread
        softplus = nn.functional.softplus
        return low + rounding * (softplus((values - low) / rounding) - softplus((values - high) / rounding))
