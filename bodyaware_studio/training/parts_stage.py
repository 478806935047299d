"""Trains the `parts` generator: a VAE over the corpus's blueprints."""

import math

import torch
from torch import Tensor

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import ERGONOMIC
from bodyaware_studio.generators.parts import LEARNED_PROPORTIONS, PartsGenerator
from bodyaware_studio.training.parts_corpus import ANY_STYLE, sample_corpus
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.vae import CORPUS, CORPUS_SIZE, Corpus, Encoder, train_vae

# The proportions that affect comfort must be reconstructed closely, because conditioning steers by them.
_COMFORT_NOISE, _OTHER_NOISE = 0.1, 0.25  # in standard deviations
_ANY_STYLE_SHARE = 0.3  # a user may choose a style that no seed would


def proportion_table(blueprints: list[Blueprint]) -> Tensor:
    """Return the (chairs, proportions) values, with NaN where a chair has no such proportion."""
    return torch.tensor([[each.values.get(name, math.nan) for name in LEARNED_PROPORTIONS] for each in blueprints])


def correlations(table: Tensor) -> Tensor:
    """Return the correlation between each two proportions, over the chairs that have both."""
    present = table.isfinite().float()
    centred = (table - table.nanmean(dim=0)).nan_to_num()
    squares = centred.square().T @ present
    return (centred.T @ centred / (squares * squares.T).sqrt())[*torch.triu_indices(len(squares), len(squares), 1)]


def train_parts_generator(run: Run) -> None:
    generator, count = PartsGenerator(), min(run.scaled(CORPUS_SIZE, 2000), CORPUS_SIZE)
    unusual = round(_ANY_STYLE_SHARE * count)
    blueprints = sample_corpus(count - unusual, run.seed)[0] + sample_corpus(unusual, run.seed + 1, ANY_STYLE)[0]
    numbers = torch.tensor([generator.style_index(each.style) for each in blueprints])
    noise = torch.tensor([_COMFORT_NOISE if name in ERGONOMIC else _OTHER_NOISE for name in LEARNED_PROPORTIONS])
    corpus = Corpus(numbers, proportion_table(blueprints), torch.arange(count) < count - unusual)
    train_vae(run, "parts-generator", generator, Encoder(generator), corpus, noise, 12000)

    tried = run.scaled(4000, 500)
    drawn = [generator.blueprint(code) for code in generator.random_codes(tried).split(1)]
    real = sample_corpus(tried, run.seed + 2)[0]
    ours, theirs = correlations(proportion_table(drawn)), correlations(proportion_table(real))
    offsets = (proportion_table(drawn).nanmean(dim=0) - proportion_table(real).nanmean(dim=0)) / generator.spread
    scores = {
        "worst_mean_offset_in_deviations": round(float(offsets.nan_to_num().abs().max()), 3),
        "mean_error_in_correlations": round(float((ours - theirs).abs().nanmean()), 3),
        "the_same_if_proportions_were_independent": round(float(theirs.abs().nanmean()), 3),
        "styles_drawn": len({each.style for each in drawn}),
        "styles_in_corpus": len({each.style for each in real}),
    }
    run.publish("parts-generator", generator, CORPUS, scores)
