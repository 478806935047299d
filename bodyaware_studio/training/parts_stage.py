"""Trains the `parts` generator: a VAE over the corpus's blueprints."""

import math

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.blueprint import STYLE_SIZES, one_hot_styles, style_numbers
from bodyaware_studio.chairs.corpus import FAMILIES, Family, sample_corpus
from bodyaware_studio.chairs.generators.base import CODE_SIZE, FORM_CODE_SIZE, STYLE_CODE_SIZE, STYLE_FEATURES
from bodyaware_studio.chairs.generators.parts import PartsGenerator
from bodyaware_studio.networks import perceptron
from bodyaware_studio.training.run import Run

CORPUS = "The project's procedural chair corpus"
_CORPUS_SIZE = 60_000
_NOISE = 0.12  # the decoder's assumed error, in standard deviations
_STYLE_WEIGHT = 3.0


class _Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.style = nn.Embedding(math.prod(STYLE_SIZES), 2 * STYLE_CODE_SIZE)
        self.linear = nn.Linear(FORM_CODE_SIZE + STYLE_FEATURES, FORM_CODE_SIZE)
        self.curved = perceptron(FORM_CODE_SIZE + STYLE_FEATURES, 128, FORM_CODE_SIZE)
        self.log_spread = nn.Parameter(torch.full((FORM_CODE_SIZE,), -2.0))

    def forward(self, numbers: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        style_mean, style_log_spread = self.style(numbers).chunk(2, dim=1)
        log_spread = torch.cat([0.3 * style_log_spread - 1, self.log_spread.expand(len(inputs), -1)], dim=1)
        return torch.cat([style_mean, self.linear(inputs) + self.curved(inputs)], dim=1), log_spread


def train_vae(run: Run, name: str, families: tuple[Family, ...]) -> PartsGenerator:
    corpus, _ = sample_corpus(_CORPUS_SIZE, run.seed, families)
    generator, encoder = PartsGenerator(), _Encoder()
    generator.mean[:], generator.spread[:] = corpus.values.mean(dim=0), corpus.values.std(dim=0)
    # Starting from the identity keeps each number of the code about one proportion, so small moves stay small.
    for linear in (generator.linear, encoder.linear):
        nn.init.eye_(linear.weight)
    proportions = (corpus.values - generator.mean) / generator.spread

    def loss(_: float) -> Tensor:
        rows = torch.randint(_CORPUS_SIZE, (256,))
        styles, true = corpus.styles[rows].to(run.device), proportions[rows].to(run.device)
        features = one_hot_styles(styles)
        mean, log_spread = encoder(style_numbers(styles), torch.cat([true, features], dim=1))
        codes = mean + log_spread.exp() * torch.randn_like(mean)
        divergence = (0.5 * (mean**2 + (2 * log_spread).exp() - 1) - log_spread).sum(dim=1)
        rebuilt = generator.proportions(torch.cat([codes[:, STYLE_CODE_SIZE:], features], dim=1))
        wrong_style = nn.functional.cross_entropy(
            generator.style_decoder(codes[:, :STYLE_CODE_SIZE]), style_numbers(styles)
        )
        return (divergence + 0.5 * ((rebuilt - true) / _NOISE).square().sum(dim=1)).mean() + _STYLE_WEIGHT * wrong_style

    run.optimise(name, nn.ModuleList([generator, encoder]), loss, run.scaled(6000, 300), 4e-3)
    return generator.requires_grad_(False)


def parts_generator(run: Run) -> None:
    generator = train_vae(run, "parts-generator", FAMILIES)
    drawn, (real, _) = generator.blueprint(torch.randn(5000, CODE_SIZE)), sample_corpus(5000, run.seed + 1)
    scores = {
        "worst_mean_offset_in_deviations": round(
            float(((drawn.values.mean(dim=0) - real.values.mean(dim=0)) / generator.spread).abs().max()), 3
        ),
        "least_share_of_spread_kept": round(float((drawn.values.std(dim=0) / real.values.std(dim=0)).min()), 3),
        "styles_drawn": len(style_numbers(drawn.styles).unique()),
        "styles_in_corpus": len(style_numbers(real.styles).unique()),
    }
    run.publish("parts-generator", generator, CORPUS, scores)
