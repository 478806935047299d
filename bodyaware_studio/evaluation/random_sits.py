"""Seats random people in random chairs and settings, and checks each successful sit independently of the solver."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.body.skeleton import PARENTS, BodyJoint, both_sides
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.training.workers import Workers

_PEOPLE, _CHAIRS = 10, 25  # in a job: each sits in each
_MAX_UNDER_FLOOR_M = 0.03
# Each bone that must not pass through the chair, by the joint at its far end.
_BONES = [BodyJoint.SPINE2, BodyJoint.NECK, *both_sides([BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE])]


def _person(random: np.random.Generator) -> Person:
    stature = random.uniform(1.45, 2.0)
    return Person("", SEXES[random.integers(2)], {"stature": stature, "weight": random.uniform(17, 42) * stature**2})


def _chair(random: np.random.Generator, real: list[Chair]) -> Chair:
    kind, between = random.integers(3), random.uniform
    if kind == 0:
        return real[random.integers(len(real))]
    if kind == 1:
        generator = load_generator(DEFAULT_GENERATOR)
        return generator.build(1.3 * generator.code(int(random.integers(1 << 30))))
    back, arms = (between(*bounds) if random.random() < 0.7 else None for bounds in ((80, 160), (0.05, 0.45)))
    height, depth, width = between(0.2, 0.8), between(0.2, 0.7), between(0.3, 0.7)
    return plain_chair(height, depth, width, back, arms, slope=between(-10, 30), back_height=between(0.05, 0.9))


def random_setting(random: np.random.Generator) -> Support:
    def foam() -> Surface:
        return Surface(random.uniform(10, 100), random.uniform(15, 60)) if random.random() < 0.25 else Surface()

    surface, cushion = foam(), foam()
    pose = tuple(list(PRESETS.values())[random.integers(len(PRESETS))].pose()) if random.random() < 0.1 else None
    height = random.uniform(0, 0.3)
    footrest = height if random.random() < 0.25 else 0.0
    use = list(USES)[random.integers(len(USES))]
    return Support(surface, footrest, use, shoe=random.uniform(0, 0.06), cushion=cushion, pose=pose)


@lru_cache(maxsize=1)
def _triangles(chair: Chair) -> Array:
    """Return the chair's triangles stored axis by axis, which makes the bounding-box test quick."""
    return np.asfortranarray(chair.surface.triangles)


def _passes_through(triangles: Array, start: Array, end: Array) -> bool:
    """Return whether a segment crosses any triangle. This uses signed volumes, and not the solver's ray caster."""
    (x, y, z), along = triangles.T, end - start
    low, high = np.minimum(start, end), np.maximum(start, end)
    apart = [(each < low[axis]).all(axis=0) | (each > high[axis]).all(axis=0) for axis, each in enumerate((x, y, z))]
    corners = triangles[~np.any(apart, axis=0)] - start
    sides = np.cross(corners, np.roll(corners, -1, axis=1))
    turns = sides @ along
    volume, swept = (sides[:, 0] * corners[:, 2]).sum(axis=1), turns.sum(axis=1)
    inside = (turns > 0).all(axis=1) | (turns < 0).all(axis=1)
    return bool((inside & (volume * swept > 0) & (np.abs(volume) < np.abs(swept))).any())


def find_fault(result: Assessment) -> str | None:
    """Return what is wrong with a sit that the solver reported as seated, if anything."""
    rest, scores, scene = result.sit.rest, result.scores, result.scene
    assert rest and scores and scene
    joints = result.roll.inverse.points(rest.joints)  # a rocker's mesh is as it rests empty
    starts, ends = joints[np.array(PARENTS)[_BONES]], joints[_BONES]
    sunk = np.array([0, scene.seat_material.travel + rest.sag.depths.max(initial=0), 0])  # as far as the seat gives
    triangles, pelvis = _triangles(result.chair), rest.joints[BodyJoint.PELVIS]
    faults = {
        "a score that is not a number": not np.isfinite(list(scores.terms.values())).all(),
        "a negative share or pressure": min(scores.load_shares.values()) < 0 or rest.loads.pressures.min() < 0,
        "out of balance": np.linalg.norm(rest.net_force) > 0.01 * rest.weight
        or np.linalg.norm(rest.net_torque) > 0.01 * rest.weight,
        "the head below the hips": rest.joints[BodyJoint.HEAD, 1] < pelvis[1],
        "the hips off the seat": abs(pelvis[1] - scene.seat.level_at(pelvis[2])) > 0.3,
        "skin under the floor": result.body.figure.posed(rest.pose)[0][:, 1].min() < -_MAX_UNDER_FLOOR_M,
        "a bone through the chair": any(
            _passes_through(triangles, start, end) and _passes_through(triangles, start + sunk, end + sunk)
            for start, end in zip(starts, ends, strict=True)
        ),
    }
    return next((name for name, present in faults.items() if present), None)


def outcome_of(sit: Callable[[], Assessment]) -> str:
    """Return the status of a sit, or else what went wrong with it."""
    try:
        result = sit()
    except Exception as error:  # counting these is the purpose
        return f"**exception:** {error!r}"
    fault = result.scores and find_fault(result)
    return f"**wrongly seated:** {fault}" if fault else f"`{result.sit.status}`"


def print_outcomes(what: str, counts: Iterable[Counter[str]]) -> None:
    outcomes = sum(counts, Counter[str]())
    rows = [[name, f"{number:,}"] for name, number in outcomes.most_common()]
    print_table(f"{outcomes.total():,} {what}", ["Outcome", "Sits"], rows)


def _outcomes(job: tuple[int, list[Chair]]) -> Counter[str]:
    seed, real = job
    random, outcomes = np.random.default_rng(seed), Counter[str]()
    sitters = [shared_studio().sitter(_person(random)) for _ in range(_PEOPLE)]
    for _ in range(_CHAIRS):
        chair = _chair(random, real)
        prepared = chair.prepare()
        for sitter in sitters:
            support = random_setting(random)
            outcomes[outcome_of(partial(assess, sitter, chair, prepared, support))] += 1
    return outcomes


def print_random_sits(real: list[Chair], count: int, workers: Workers) -> None:
    jobs = [(seed, real[seed % 8 :: 8]) for seed in range(max(count // (_PEOPLE * _CHAIRS), 1))]
    print_outcomes("random sits", workers.map(_outcomes, jobs, "Random sits"))
