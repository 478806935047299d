"""`evaluate mixing`: what the discriminator does for the `points` generator, and chairs with another's back."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.shape_distances import (
    StyleClassifier,
    frechet_distance,
    point_cloud,
)
from bodyaware_studio.evaluation.tables import print_table, share
from bodyaware_studio.evaluation.use_trials import shared_studio
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.points import PointGenerator
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.networks import load_weights
from bodyaware_studio.reporting.rendering.sheets import chair_picture, contact_sheet, write_picture
from bodyaware_studio.shipped import load_arrays
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.moulds.drafting import meshes
from bodyaware_studio.training.workers import Workers

_WAYS = {"By regression alone": "points-by-regression", "Then against the discriminator": "points-generator"}
_PER_JOB, _CORPUS_OVER_SAMPLES, _CLASSIFIER_CHAIRS, _RESAMPLES = 100, 4, 800, 200
_DRAWS, _DRAWN, _NEIGHBOURS = 200_000, 7, 10


@cache
def _generator(resource: str) -> Generator:
    return load_weights(PointGenerator(len(load_arrays(resource)["trunk.0.bias"])), resource)


def _in_proportion(styles: Tensor, count: int) -> Tensor:
    """Rows in which each style has its share of the whole. Left to chance, the number of stools swamps all else."""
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
    """Each code's cloud, and whether its chair is one solid."""
    made = (_generator(job[0]).build(code).surface for code in torch.tensor(job[1]).split(1))
    clouds, whole = zip(*((point_cloud(mesh), len(pieces(mesh)) == 1) for mesh in made), strict=True)
    return np.array(clouds), np.array(whole)


def _mixes(seeds: range) -> list[bool]:
    studio = shared_studio()
    chairs = (studio.unconditioned(Design("points", seed, back_from=seed + 1_000_000)) for seed in seeds)
    return [len(pieces(chair.surface)) == 1 for chair in chairs]


def _draw(out: Path) -> None:
    """A row for each seat, and a column for each back, from the first seeds."""
    studio, seats, backs = shared_studio(), range(_DRAWN - 2), range(_DRAWN, 2 * _DRAWN)
    designs = [
        (Design("points", seat, back_from=back) if seat is not None else Design("points", back or 0), seat, back)
        for seat in (None, *seats)
        for back in (None, *backs)
    ]
    tiles = []
    for design, seat, back in designs:
        picture = chair_picture(studio.unconditioned(design), (180, 190))
        words = f"seed {design.seed}" if None in (seat, back) else f"{seat} with the back of {back}"
        tiles.append((picture, words) if (seat, back) != (None, None) else (picture.point(lambda _: 0), ""))
    write_picture(out / "mixes.jpg", contact_sheet(tiles, _DRAWN + 1))


def evaluate_mixing(count: int, workers: Workers, out: Path | None) -> None:
    batches = [range(first, min(first + _PER_JOB, count)) for first in range(0, count, _PER_JOB)]
    classifier, random = StyleClassifier(_CLASSIFIER_CHAIRS), np.random.default_rng(0)
    corpus = classifier.features(_corpus(_CORPUS_OVER_SAMPLES * count, 202))
    features, rows = [], []
    for way, resource in _WAYS.items():
        codes = _codes(resource, count)
        clouds, whole = map(
            np.concatenate, zip(*workers.map(_samples, [(resource, codes[each]) for each in batches], way), strict=True)
        )
        features.append(classifier.features(clouds))
        rows.append([way, f"{frechet_distance(features[-1], corpus):.3f}", share(whole)])
    floor = frechet_distance(classifier.features(_corpus(count, 203)), corpus)
    mixes = np.concatenate(workers.map(_mixes, batches[: -(-len(batches) // 10)], "Mixing"))
    rows += [
        ["Other chairs of the corpus", f"{floor:.3f}", ""],
        [f"With another's back ({len(mixes)})", "", share(mixes)],
    ]
    print_table(f"The points generator ({count} chairs)", ["", "Fréchet distance to the corpus", "One solid"], rows)
    # Each chair is redrawn from its neighbours, which are of its style.
    draws = np.arange(count) // _NEIGHBOURS * _NEIGHBOURS + random.integers(_NEIGHBOURS, size=(_RESAMPLES, count))
    gains = [
        frechet_distance(features[0][each], corpus) - frechet_distance(features[1][each], corpus) for each in draws
    ]
    print("The discriminator lowers it by {:.3f} to {:.3f}, at 95 %.\n".format(*np.quantile(gains, [0.025, 0.975])))
    if out:
        _draw(out)
