"""The chair paper's mapping F(z, c): moves a latent code towards chairs that suit a body or a pose."""

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.generators.base import FORM_CODE_SIZE, STYLE_CODE_SIZE, STYLE_FEATURES, Generator
from bodyaware_studio.networks import perceptron

_WIDTH, _LAYERS = 128, 3


class Warp(nn.Module):
    def __init__(self, condition_size: int) -> None:
        super().__init__()
        inputs = FORM_CODE_SIZE + STYLE_FEATURES
        self.film = perceptron(condition_size, _WIDTH, 2 * _WIDTH * _LAYERS)
        self.layers = nn.ModuleList(nn.Linear(_WIDTH if layer else inputs, _WIDTH) for layer in range(_LAYERS))
        self.step = nn.Linear(_WIDTH + inputs + condition_size, FORM_CODE_SIZE)
        nn.init.zeros_(self.step.weight)
        nn.init.zeros_(self.step.bias)

    def forward(self, generator: Generator, codes: Tensor, condition: Tensor) -> Tensor:
        hidden = inputs = generator.form_and_style(codes)
        films = self.film(condition).chunk(2 * _LAYERS, dim=1)
        for layer, scale, shift in zip(self.layers, films[::2], films[1::2], strict=True):
            hidden = nn.functional.silu(layer(hidden) * (1 + scale) + shift)
        return codes + nn.functional.pad(self.step(torch.cat([hidden, inputs, condition], dim=1)), (STYLE_CODE_SIZE, 0))
