"""Trains the `parts` generator: a VAE over the corpus's blueprints."""

import math

import torch
from torch import Tensor

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import FELT, PROPORTIONS
from bodyaware_studio.generators.parts import PartsGenerator
from bodyaware_studio.training.parts_corpus import ANY_STYLE, sample_corpus
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.vae import CORPUS, CORPUS_SIZE, Corpus, Encoder, train_vae

# What a sitter feels must come through the code closely, as fitting steers by it. The rest need only suit.
_FELT_NOISE, _OTHER_NOISE = 0.1, 0.25
_ANY_STYLE_SHARE = 0.3  # a user may choose a style that no seed would


def table_of(plans: list[Blueprint]) -> Tensor:
    return torch.tensor([[plan.values.get(name, math.nan) for name in PROPORTIONS] for plan in plans])


def correlations(table: Tensor) -> Tensor:
    """Between each two proportions, over the chairs that have both."""
    present = table.isfinite().float()
    centred = (table - table.nanmean(dim=0)).nan_to_num()
    squares = centred.square().T @ present
    return (centred.T @ centred / (squares * squares.T).sqrt())[*torch.triu_indices(len(squares), len(squares), 1)]


def parts_generator(run: Run) -> None:
    generator, count = PartsGenerator(), min(run.scaled(CORPUS_SIZE, 2000), CORPUS_SIZE)
    unusual = round(_ANY_STYLE_SHARE * count)
    plans = sample_corpus(count - unusual, run.seed)[0] + sample_corpus(unusual, run.seed + 1, ANY_STYLE)[0]
    numbers = torch.tensor([generator.number_of(plan.style) for plan in plans])
    noise = torch.tensor([_FELT_NOISE if name in FELT else _OTHER_NOISE for name in PROPORTIONS])
    corpus = Corpus(numbers, table_of(plans), torch.arange(count) < count - unusual)
    train_vae(run, "parts-generator", generator, Encoder(generator), corpus, noise, 12000)

    tried = run.scaled(4000, 500)
    drawn, real = (
        [generator.blueprint(code) for code in generator.random_codes(tried).split(1)],
        sample_corpus(tried, run.seed + 2)[0],
    )
    ours, theirs = correlations(table_of(drawn)), correlations(table_of(real))
    offsets = (table_of(drawn).nanmean(dim=0) - table_of(real).nanmean(dim=0)) / generator.spread
    scores = {
        "worst_mean_offset_in_deviations": round(float(offsets.nan_to_num().abs().max()), 3),
        "mean_error_in_correlations": round(float((ours - theirs).abs().nanmean()), 3),
        "the_same_if_proportions_were_independent": round(float(theirs.abs().nanmean()), 3),
        "styles_drawn": len({plan.style for plan in drawn}),
        "styles_in_corpus": len({plan.style for plan in real}),
    }
    run.publish("parts-generator", generator, CORPUS, scores)
