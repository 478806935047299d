"""Blinn et al.'s warp F(z, c), which moves a latent code towards chairs that suit a body in a use or a pose."""

from typing import Literal, Self

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.latent import LatentSpace
from bodyaware_studio.networks import mlp

Condition = Literal["shape", "pose", "paper"]
_CONDITION_SIZES: dict[Condition, int] = {"shape": 47, "pose": 18 + 57, "paper": 47}  # see conditioning.py
_WIDTH, _LAYERS = 128, 3


class Warp(nn.Module):
    """A residual network that shifts a code's geometry. The condition modulates each of its layers, by FiLM."""

    def __init__(self, latent: LatentSpace, condition_size: int, moved: int) -> None:
        super().__init__()
        inputs, self._limit = latent.code_size, latent.code_limit
        self.film = mlp(condition_size, _WIDTH, 2 * _WIDTH * _LAYERS)
        self.layers = nn.ModuleList(nn.Linear(_WIDTH if layer else inputs, _WIDTH) for layer in range(_LAYERS))
        self.step = nn.Linear(_WIDTH + inputs + condition_size, moved)
        nn.init.zeros_(self.step.weight)
        nn.init.zeros_(self.step.bias)

    @classmethod
    def for_condition(cls, latent: LatentSpace, condition: Condition) -> Self:
        """Return an untrained warp. The paper's moves the whole geometry, and the others leave the look alone."""
        moved = latent.geometry_size if condition == "paper" else latent.warped_size
        return cls(latent, _CONDITION_SIZES[condition], moved)

    def forward(self, codes: Tensor, condition: Tensor) -> Tensor:
        hidden = codes
        films = self.film(condition).chunk(2 * _LAYERS, dim=1)
        for layer, scale, shift in zip(self.layers, films[::2], films[1::2], strict=True):
            hidden = nn.functional.silu(layer(hidden) * (1 + scale) + shift)
        step = self.step(torch.cat([hidden, codes, condition], dim=1))
        geometry, kept = codes.tensor_split([step.shape[1]], dim=1)
        # The bound is soft, because a hard clamp has no gradient beyond its limit.
        geometry = (geometry + step) / (1 + ((geometry + step) / self._limit).abs().clamp(max=100) ** 6) ** (1 / 6)
        return torch.cat([geometry, kept], dim=1)
