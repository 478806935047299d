"""The training stages that make the body: its model, its tetrahedra, its population and its slice networks."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.growth import youth
from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, INDEX
from bodyaware_studio.body.model import MODEL_RESOURCE, BodyModel
from bodyaware_studio.body.population import POPULATION_RESOURCE, Population
from bodyaware_studio.body.rig_fit import JACOBIAN_RESOURCE, rig_jacobian
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.slice_networks import SLICE_NETWORKS_RESOURCE, SliceNetworks, circles, context_of
from bodyaware_studio.body.slices import BODY_PARTS, SLICES_PER_PART
from bodyaware_studio.errors import StudioError
from bodyaware_studio.geometry.tetrahedra import boundary_faces, tetrahedron_volumes
from bodyaware_studio.scoring.paper_loss import TETRAHEDRA_RESOURCE
from bodyaware_studio.training.bake_body import bake_body_model
from bodyaware_studio.training.fit_bodies import UNSURVEYED_NOISE, FittedBodies, fit_bodies
from bodyaware_studio.training.population import adult_statistics, derive_population
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.surveys import read_ansur, read_nhanes, with_civilians
from bodyaware_studio.training.surveys_by_age import read_all_ages, read_snyder, training_children

_SURVEYS = "Bodies fitted to the training subjects of ANSUR II, NHANES 2017-2020 and Snyder et al. 1977 (all public)"
_FACES = 200  # on the surface of the tetrahedra, as in the paper
_FIRST_TOLERANCE = 0.0115  # fTetWild's, as a share of the body's diagonal
_MAX_TRIES = 100


def make_body_model(run: Run) -> None:
    model = bake_body_model(run.seed)
    scores = {"vertices": len(model.vertices), "shape_numbers": len(model.vertex_directions)}
    run.publish(MODEL_RESOURCE, model.to_arrays(), "Anny (Apache-2.0), from MakeHuman's assets (CC0)", scores)


def _training_bodies(run: Run) -> FittedBodies:
    def fit() -> dict[str, Array]:
        civilians = read_nhanes(run.data).training().sample(2500, run.seed)
        subjects = with_civilians(read_ansur(run.data).training(), civilians, run.seed)
        adults = fit_bodies(subjects.sample(run.scaled(len(subjects), 240), run.seed), run.seed, run.workers)
        young = training_children(read_snyder(run.data), read_all_ages(run.data), subjects, run.seed)
        young = young.sample(run.scaled(len(young), 240), run.seed)
        children = fit_bodies(young, run.seed, run.workers, adult_statistics(adults).control_means)
        return {name: np.concatenate([column, vars(children)[name]]) for name, column in vars(adults).items()}

    return FittedBodies(**run.cached_arrays("population-bodies", fit))


def make_population(run: Run) -> None:
    bodies = _training_bodies(run)
    lengths = [INDEX[name] for name in CORE_MEASUREMENTS if name != "weight"]
    error = np.nanmean(np.abs(bodies.measured - bodies.surveyed)[:, lengths])
    scores = {"bodies": len(bodies.controls), "mean_fitting_error_mm": round(1000 * float(error), 2)}
    population = derive_population(bodies, read_all_ages(run.data).training())
    run.publish(POPULATION_RESOURCE, vars(population), _SURVEYS, scores)


def make_slopes(run: Run) -> None:
    jacobian = rig_jacobian(Anatomy(BodyModel.load()), Population.load().control_means.mean(axis=0))
    run.publish(JACOBIAN_RESOURCE, {"jacobian": jacobian.astype(np.float32)}, "The body model and the population", {})


def split_radii(radii: Tensor) -> list[Tensor]:
    """Split flattened slices into one (batch, 50, angles) tensor for each part of the body."""
    pieces = radii.split([SLICES_PER_PART * part.angles for part in BODY_PARTS], dim=1)
    return [piece.reshape(len(radii), SLICES_PER_PART, -1) for piece in pieces]


def _perimeter(radii: Tensor) -> Tensor:
    following = radii.roll(1, dims=-1)
    cosine = np.cos(2 * np.pi / radii.shape[-1])
    return (radii**2 + following**2 - 2 * radii * following * cosine).sqrt().sum(dim=-1)


def train_slice_networks(run: Run) -> None:
    """Train the slice networks on what each person measured, which is what they are given in use.

    The fitted body's own values would leak more: its volume, for one, gives away how round its sections are.
    """
    bodies = _training_bodies(run)
    unsurveyed, youths = (
        np.isnan(bodies.surveyed),
        np.array([0 if np.isnan(age) else youth(age) for age in bodies.ages]),
    )
    own, entered = (
        torch.tensor(context_of(values, bodies.is_male, youths)).float()
        for values in (bodies.measured, np.where(unsurveyed, bodies.measured, bodies.surveyed))
    )
    noise = torch.tensor(np.pad(UNSURVEYED_NOISE * unsurveyed[:, : len(CORE_MEASUREMENTS)], ((0, 0), (0, 2)))).float()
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
        context = context + noise[first].to(context) * torch.randn_like(context)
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
    scores = {}
    with torch.no_grad():
        for each, true in zip(networks.parts, split_radii(radii[:500]), strict=True):
            error = (networks.stages(each, own[:500])[2] / true - 1).abs().mean()
            scores[f"{each.part.name}_training_error"] = round(float(error), 4)
    run.publish(SLICE_NETWORKS_RESOURCE, networks, _SURVEYS, scores)


def _fill(vertices: Array, faces: Array, scratch: str) -> tuple[Array, Array]:
    """Mesh a closed surface. Call this in a new process: pytetwild holds the GIL and writes into the working folder."""
    try:
        import pytetwild
    except ImportError as error:
        raise StudioError('This stage needs pytetwild: run `pip install ".[train]"` in the clone.') from error
    import pyvista

    os.chdir(scratch)
    skin = pyvista.PolyData.from_regular_faces(vertices, faces)
    coarse = skin.decimate(1 - _FACES / len(faces), volume_preservation=True)
    points, triangles = np.array(coarse.points, float), coarse.regular_faces.astype(np.int32)
    # fTetWild remeshes the surface too, and at random, so its tolerance is steered back to the paper's count.
    tolerance, tried = _FIRST_TOLERANCE, []
    for _ in range(_MAX_TRIES):
        corners, cells = pytetwild.tetrahedralize(
            points, triangles, edge_length_fac=0.2, coarsen=True, epsilon=tolerance, num_threads=1
        )
        count = len(boundary_faces(cells))
        tried.append((abs(count - _FACES), corners, cells))
        if count == _FACES:
            break
        tolerance *= (count / _FACES) ** 0.5
    return min(tried, key=lambda each: each[0])[1:]


def make_tetrahedra(run: Run) -> None:
    """Fill the mean body with tetrahedra, for Blinn et al.'s comfort loss."""
    anatomy = Anatomy(BodyModel.load())
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        corners, cells = process.submit(_fill, anatomy.standing, anatomy.model.faces, scratch).result()
    inside_out = tetrahedron_volumes(corners, cells) < 0
    cells[inside_out] = cells[inside_out][:, [1, 0, 2, 3]]
    arrays = {
        "corners_over_stature": (corners - anatomy.joints[BodyJoint.PELVIS] * [1, 0, 1]) / anatomy.stature,
        "tetrahedra": cells.astype(np.int32),
    }
    scores = {
        "tetrahedra": len(cells),
        "surface_faces": len(boundary_faces(cells)),
        "litres": round(1000 * float(tetrahedron_volumes(corners, cells).sum()), 1),
    }
    run.publish(TETRAHEDRA_RESOURCE, arrays, "The mean of the body model, meshed by fTetWild", scores)
