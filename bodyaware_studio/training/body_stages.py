"""The training stages that make the body: its model, its population and its slice networks."""

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.measurements import INDEX, MEASUREMENTS
from bodyaware_studio.body.model import MODEL_RESOURCE, BodyModel
from bodyaware_studio.body.population import POPULATION_RESOURCE, Population
from bodyaware_studio.body.rig_fit import SLOPES_RESOURCE, rig_slopes
from bodyaware_studio.body.slice_networks import SLICE_NETWORKS_RESOURCE, SliceNetworks, circles, context_of
from bodyaware_studio.body.slices import PARTS, SLICES_PER_PART
from bodyaware_studio.training.bake_body import bake_body_model
from bodyaware_studio.training.fit_bodies import (
    UNSURVEYED_NOISE,
    FittedBodies,
    derive_population,
    fit_bodies,
    with_civilians,
)
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.surveys import read_ansur, read_nhanes

_SURVEYS = "Bodies fitted to the training subjects of ANSUR II and NHANES 2017-2020 (both public)"


def bake(run: Run) -> None:
    model = bake_body_model(run.seed)
    scores = {"vertices": len(model.vertices), "shape_numbers": len(model.vertex_directions)}
    run.publish(MODEL_RESOURCE, model.to_arrays(), "Anny (Apache-2.0), from MakeHuman's assets (CC0)", scores)


def _training_bodies(run: Run) -> FittedBodies:
    def fit() -> dict[str, Array]:
        civilians = read_nhanes(run.data).training().sample(2500, run.seed)
        subjects = with_civilians(read_ansur(run.data).training(), civilians, run.seed)
        return vars(fit_bodies(subjects.sample(run.scaled(len(subjects), 240), run.seed), run.seed, run.workers))

    return FittedBodies(**run.kept("population-bodies", fit))


def population(run: Run) -> None:
    bodies = _training_bodies(run)
    lengths = [INDEX[name] for name in MEASUREMENTS if name != "weight"]
    error = np.nanmean(np.abs(bodies.measured - bodies.surveyed)[:, lengths])
    scores = {"bodies": len(bodies.controls), "mean_fitting_error_mm": round(1000 * float(error), 2)}
    run.publish(POPULATION_RESOURCE, vars(derive_population(bodies)), _SURVEYS, scores)


def slopes(run: Run) -> None:
    jacobian = rig_slopes(Anatomy(BodyModel.load()), Population.load().control_means.mean(axis=0))
    run.publish(SLOPES_RESOURCE, {"jacobian": jacobian.astype(np.float32)}, "The body model and the population", {})


def split_radii(radii: Tensor) -> list[Tensor]:
    """Flattened slices back to one (batch, 50, angles) tensor a part."""
    pieces = radii.split([SLICES_PER_PART * part.angles for part in PARTS], dim=1)
    return [piece.reshape(len(radii), SLICES_PER_PART, -1) for piece in pieces]


def _perimeter(radii: Tensor) -> Tensor:
    following = radii.roll(1, dims=-1)
    cosine = np.cos(2 * np.pi / radii.shape[-1])
    return (radii**2 + following**2 - 2 * radii * following * cosine).sqrt().sum(dim=-1)


def slice_networks(run: Run) -> None:
    """The networks are given what the person measured, as they will be in use. The fitted body's own values would
    tell them more: its volume, for one, gives away how round its sections are."""
    bodies = _training_bodies(run)
    unsurveyed = np.isnan(bodies.surveyed)
    own, entered = (
        torch.tensor(context_of(values, bodies.is_male)).float()
        for values in (bodies.measured, np.where(unsurveyed, bodies.measured, bodies.surveyed))
    )
    noise = torch.tensor([*(UNSURVEYED_NOISE * unsurveyed[0, : len(MEASUREMENTS)]), 0.0]).float()
    radii = torch.tensor(bodies.radii)
    networks = SliceNetworks()
    # Only half whitened: the faintest directions are noise, which must not steer a slice.
    variances, axes = torch.linalg.eigh(torch.cov(entered.T))
    networks.context_mean[:] = entered.mean(dim=0)
    networks.context_whitening[:] = 0.5 * axes / (variances + 0.03**2).sqrt()

    def batch(size: int) -> tuple[Tensor, list[Tensor]]:
        # A quarter are blends of two bodies, so that people of unstated sex are no surprise.
        first, second = torch.randint(len(entered), (2, size))
        blend = torch.rand(size, 1) * (torch.arange(size)[:, None] < size // 4)
        context, fitted = (torch.lerp(each[first], each[second], blend).to(run.device) for each in (entered, own))
        context = context + noise.to(context) * torch.randn_like(context)
        true = torch.lerp(radii[first].log(), radii[second].log(), blend).exp().to(run.device)
        return context, [  # each at the girths given
            slices * (each.interpolation @ (circles(each.part, context) / circles(each.part, fitted)))
            for each, slices in zip(networks.parts, split_radii(true), strict=True)
        ]

    def primary_loss(_: float) -> Tensor:
        context, parts = batch(128)
        losses = []
        for each, true_slices in zip(networks.parts, parts, strict=True):
            true = true_slices[:, list(each.part.primary_rows)]
            predicted = each.primary(circles(each.part, context), networks.whiten(context))
            girth_error = (_perimeter(predicted) - _perimeter(true)) / (2 * np.pi)
            losses.append((predicted - true).square().mean() + girth_error.square().mean())
        return 1e4 * torch.stack(losses).sum()

    def refining_loss(_: float) -> Tensor:
        context, parts = batch(16)
        whitened, losses = networks.whiten(context), []
        for each, true in zip(networks.parts, parts, strict=True):
            interpolated = each.interpolation @ each.primary(circles(each.part, context), whitened).detach()
            losses.append((each.refine(interpolated, whitened) - true).square().mean() / true.mean() ** 2)
        return 1e2 * torch.stack(losses).sum()

    run.optimise("slices-primary", networks, primary_loss, run.scaled(10000), 3e-3)
    run.optimise("slices-cnn", networks, refining_loss, run.scaled(2000), 1e-2)
    with torch.no_grad():
        scores = {
            f"{each.part.name}_training_error": round(
                float((networks.stages(each, own[:500])[2] / true - 1).abs().mean()), 4
            )
            for each, true in zip(networks.parts, split_radii(radii[:500]), strict=True)
        }
    run.publish(SLICE_NETWORKS_RESOURCE, networks, _SURVEYS, scores)
