"""`evaluate mixing`: what the discriminator does for the `points` generator, and chairs with another's back."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.shape_distances import StyleClassifier, frechet_distance, point_cloud
from bodyaware_studio.evaluation.tables import batches, format_share, print_table
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.points import PointGenerator
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.networks import load_weights
from bodyaware_studio.reporting.rendering.pictures import chair_picture, contact_sheet, write_picture
from bodyaware_studio.shipped import load_arrays
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.moulds.drafting import meshes
from bodyaware_studio.training.workers import Workers

_METHODS = {"By regression alone": "points-by-regression", "Then against the discriminator": "points-generator"}
_PER_JOB, _CORPUS_OVER_SAMPLES, _CLASSIFIER_CHAIRS, _RESAMPLES = 100, 4, 800, 200
_DRAWS, _DRAWN, _NEIGHBOURS = 200_000, 7, 10


@cache
def _generator(resource: str) -> Generator:
    return load_weights(PointGenerator(len(load_arrays(resource)["trunk.0.bias"])), resource)


def _in_proportion(styles: Tensor, count: int) -> Tensor:
    """Choose rows so that each style has its share of the whole. By chance, the number of stools would dominate."""
    order = torch.argsort(styles @ torch.tensor([100, 10, 1]), stable=True)
    return order[((torch.arange(count) + 0.5) * len(order) / count).long()]


def _corpus(count: int, seed: int) -> Array:
    moulds = sample_moulds(_DRAWS, seed)
    return np.array([point_cloud(mesh) for mesh in meshes(moulds.rows(_in_proportion(moulds.styles, count)))])


def _codes(resource: str, count: int) -> Array:
    torch.manual_seed(0)
    codes = (generator := _generator(resource)).random_codes(_DRAWS)
    return codes[_in_proportion(generator.choices(codes), count)].numpy()


def _samples(job: tuple[str, Array]) -> tuple[Array, Array]:
    """Return each code's point cloud, and whether its chair is one solid."""
    surfaces = (_generator(job[0]).build(code).surface for code in torch.tensor(job[1]).split(1))
    clouds, whole = zip(*((point_cloud(mesh), len(pieces(mesh)) == 1) for mesh in surfaces), strict=True)
    return np.array(clouds), np.array(whole)


def _mixes(seeds: Sequence[int]) -> list[bool]:
    studio = shared_studio()
    chairs = (studio.unconditioned(Design("points", seed, back_from=seed + 1_000_000)) for seed in seeds)
    return [len(pieces(chair.surface)) == 1 for chair in chairs]


def _draw(out: Path) -> None:
    """Draw a row for each seat and a column for each back, headed by the chairs that they come from."""
    tiles = []
    for seat, back in product((None, *range(_DRAWN - 2)), (None, *range(_DRAWN, 2 * _DRAWN))):
        design = Design("points", back or 0) if seat is None else Design("points", seat, back_from=back)
        picture = chair_picture(shared_studio().unconditioned(design), (180, 190))
        words = f"seed {design.seed}" if None in (seat, back) else f"{seat} with the back of {back}"
        tiles.append((picture, words) if (seat, back) != (None, None) else (picture.point(lambda _: 0), ""))
    write_picture(out / "mixes.jpg", contact_sheet(tiles, _DRAWN + 1))


def evaluate_mixing(count: int, workers: Workers, out: Path | None) -> None:
    jobs = batches(range(count), _PER_JOB)
    classifier, random = StyleClassifier(_CLASSIFIER_CHAIRS), np.random.default_rng(0)
    corpus = classifier.features(_corpus(_CORPUS_OVER_SAMPLES * count, 202))
    features, rows = [], []
    for method, resource in _METHODS.items():
        codes = _codes(resource, count)
        samples = workers.map(_samples, [(resource, codes[each]) for each in jobs], method)
        clouds, whole = map(np.concatenate, zip(*samples, strict=True))
        features.append(classifier.features(clouds))
        rows.append([method, f"{frechet_distance(features[-1], corpus):.3f}", format_share(whole)])
    floor = frechet_distance(classifier.features(_corpus(count, 203)), corpus)
    mixes = np.concatenate(workers.map(_mixes, jobs[: math.ceil(len(jobs) / 10)], "Mixing"))
    rows.append(["Other chairs of the corpus", f"{floor:.3f}", ""])
    rows.append([f"With another's back ({len(mixes)})", "", format_share(mixes)])
    print_table(f"The points generator ({count} chairs)", ["", "Fréchet distance to the corpus", "One solid"], rows)
    # A stratified bootstrap: each chair is redrawn from its neighbours, which are of its style.
    draws = np.arange(count) // _NEIGHBOURS * _NEIGHBOURS + random.integers(_NEIGHBOURS, size=(_RESAMPLES, count))
    before, after = features
    gains = [frechet_distance(before[each], corpus) - frechet_distance(after[each], corpus) for each in draws]
    print("The discriminator lowers it by {:.3f} to {:.3f}, at 95 %.\n".format(*np.quantile(gains, [0.025, 0.975])))
    if out:
        _draw(out)
