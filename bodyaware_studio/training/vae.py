"""Trains a VAE over a corpus's styles and proportions."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.latent import STYLE_LATENT_SIZE, ProportionDecoder
from bodyaware_studio.networks import mlp
from bodyaware_studio.training.run import Run

CORPUS = "The project's procedural chair corpus"
CORPUS_SIZE = 60_000
_BATCH, _STYLE_WEIGHT = 256, 3.0


@dataclass(frozen=True, eq=False)
class Corpus:
    styles: Tensor  # (chairs,) int: see `LatentSpace.style_index`
    values: Tensor  # (chairs, proportions), NaN where a chair has no such number
    typical: Tensor  # (chairs,) bool: its style is one that seeds should draw


class Encoder(nn.Module):
    """The VAE's encoder, which gives the mean and the log standard deviation of a chair's style and geometry."""

    def __init__(self, decoder: ProportionDecoder) -> None:
        super().__init__()
        inputs = len(decoder.mean) + decoder.code_size - decoder.geometry_size
        self.style = nn.Embedding(math.prod(map(len, decoder.slots.values())), 2 * STYLE_LATENT_SIZE)
        self.linear = nn.Linear(inputs, decoder.geometry_size)
        self.curved = mlp(inputs, 128, decoder.geometry_size)
        self.log_spread = nn.Parameter(torch.full((decoder.geometry_size,), -2.0))

    def forward(self, indices: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        style_mean, style_log_spread = self.style(indices).chunk(2, dim=1)
        log_spread = torch.cat([0.3 * style_log_spread - 1, self.log_spread.expand(len(inputs), -1)], dim=1)
        return torch.cat([style_mean, self.linear(inputs) + self.curved(inputs)], dim=1), log_spread


def train_vae(
    run: Run, name: str, decoder: ProportionDecoder, encoder: Encoder, corpus: Corpus, noise: Tensor, steps: int
) -> None:
    """Train the pair. `noise` is the decoder's assumed error in each proportion, in standard deviations."""
    decoder.mean[:] = corpus.values.nanmean(dim=0)
    decoder.spread[:] = (corpus.values - decoder.mean).square().nanmean(dim=0).sqrt()
    standardised = (corpus.values - decoder.mean) / decoder.spread

    def loss(_: float) -> Tensor:
        rows = torch.randint(len(standardised), (_BATCH,))
        indices, true, typical = (each[rows].to(run.device) for each in (corpus.styles, standardised, corpus.typical))
        features = decoder.style_features(indices)
        mean, log_spread = encoder(indices, torch.cat([true.nan_to_num(), features], dim=1))
        style, geometry = (mean + log_spread.exp() * torch.randn_like(mean)).tensor_split([STYLE_LATENT_SIZE], dim=1)
        divergence = 0.5 * (mean**2 + (2 * log_spread).exp() - 1) - log_spread
        errors = (decoder.standardised(torch.cat([geometry, features], dim=1)) - true.nan_to_num()) * true.isfinite()
        of_sizes = divergence[:, STYLE_LATENT_SIZE:].sum(dim=1) + 0.5 * (errors / noise.to(errors)).square().sum(dim=1)
        style_error = nn.functional.cross_entropy(decoder.style_decoder(style), indices, reduction="none")
        of_style = divergence[:, :STYLE_LATENT_SIZE].sum(dim=1) + _STYLE_WEIGHT * style_error
        return (of_sizes + typical * of_style).mean()

    run.optimise(name, nn.ModuleList([decoder, encoder]), loss, run.scaled(steps, 300), 4e-3)
    decoder.requires_grad_(False)
