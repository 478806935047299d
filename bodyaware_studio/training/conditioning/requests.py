"""Draws the requests that the warps are trained on: random people, poses, settings and locks, such as users give."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import ADULT_AGE, AGE_RANGE, BMI_RANGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.body.pose import (
    JOINT_LIMITS,
    POSE_SIZE,
    POSTURE_ANGLES,
    PRESETS,
    clamp_to_limits,
    rotations,
    set_both_sides,
)
from bodyaware_studio.body.skeleton import SPINE, BodyJoint
from bodyaware_studio.generators.conditioning import SIZES
from bodyaware_studio.scoring.support import SETTING_RANGES, Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.training.surveys import Survey, read_ansur, read_nhanes
from bodyaware_studio.training.surveys_by_age import read_all_ages, read_snyder

CHILD_SHARE, _OLD_AGE = 0.25, 60.0
_OWN_TABLE_SHARE = 0.4  # of children sit at a table of their own size
_MOVED_SLIDERS, _MOVED_JOINTS = 0.6, 0.2  # the chance that each is moved
_JOINT_SPREAD = 0.12  # a standard deviation, as a share of the joint's range
_POSTURE_SPREADS = {  # standard deviations, in degrees
    "recline": 6.0,
    "slump": 4.0,
    "thigh_rise": 5.0,
    "thigh_spread": 2.0,
    "shin_forward": 5.0,
    "arm_spread": 5.0,
    "elbow_bend": 12.0,
}
_PLAIN_SHARE = 0.5  # of the settings: the use's own table, ordinary shoes and no padding
_COUNTER_SHARE, _COUNTER_M, _BAR_M = 0.25, 0.914, 1.067  # the share is of the tables that are not plain
_APRONS_M = (0.015, 0.16)  # from a glass top to a table with drawers
_LOCKED_SHARE, _EACH_LOCK_SHARE, _LOCK_SPREAD = 0.3, 0.3, 1.2


def training_people(data: Path, count: int, random: np.random.Generator) -> list[Person]:
    """Draw children, old people, soldiers and civilians of the training split, and adults of every size served."""
    by_age = read_all_ages(data).training()
    sources: list[tuple[Survey | None, float]] = [
        (read_snyder(data).training(), 0.7 * CHILD_SHARE),
        (by_age.rows(by_age.ages < ADULT_AGE), 0.3 * CHILD_SHARE),
        (by_age.rows(by_age.ages >= _OLD_AGE), 0.14),
        (read_ansur(data).training(), 0.28),
        (read_nhanes(data).training(), 0.13),
    ]
    sources.append((None, 1 - sum(share for _, share in sources)))
    people = []
    for source in random.choice(len(sources), count, p=[share for _, share in sources]):
        survey = sources[source][0]
        if survey is None:
            person = _adult_of_any_size(random)
        else:
            row = int(random.integers(len(survey)))
            person = survey.person(row) if survey.age(row) is None else survey.person(row, ("stature", "weight"))
        people.append(person if person.is_child else _older_or_stooped(person, random))
    return people


def invented_adults(count: int, random: np.random.Generator) -> list[Person]:
    """Draw adults without a survey: most of usual sizes, and the rest of any size that is served."""

    def usual() -> Person:
        sex = int(random.integers(2))
        stature = float(np.clip(random.normal((1.62, 1.76)[sex], 0.07), 1.42, 2.05))
        bmi = float(np.clip(random.lognormal(np.log(27), 0.18), *BMI_RANGE))
        return Person("", SEXES[sex], {"stature": stature, "weight": bmi * stature**2})

    return [usual() if random.random() < 0.65 else _adult_of_any_size(random) for _ in range(count)]


def _adult_of_any_size(random: np.random.Generator) -> Person:
    stature = random.uniform(MEASUREMENTS["stature"].low, MEASUREMENTS["stature"].high)
    sex = None if random.random() < 0.13 else SEXES[int(stature + random.normal(0, 0.1) > 1.7)]
    return Person("", sex, {"stature": stature, "weight": np.exp(random.uniform(*np.log(BMI_RANGE))) * stature**2})


def _older_or_stooped(person: Person, random: np.random.Generator) -> Person:
    """Spread the oldest people up to the greatest age served, and give a stoop to some, most often to the old."""
    age = person.age and (person.age if person.age < 80 else random.uniform(80, AGE_RANGE[1]))
    is_stooped = random.random() < (0.55 if age else 0.08)
    stoop = {"occiput_to_wall": min(random.gamma(2.5, 0.038), 0.25)} if is_stooped else {}
    return replace(person, age=age, entered={**person.entered, **stoop})


def varied_presets(count: int, random: np.random.Generator) -> Array:
    """Return (count, 69) poses, such as a user makes by picking a preset and moving its sliders."""
    poses = []
    for row in range(count):
        preset, scale = list(PRESETS.values())[row % len(PRESETS)], random.uniform(0, 1.3)
        changes = {
            name: getattr(preset, name) + scale * random.normal(0, spread) for name, spread in _POSTURE_SPREADS.items()
        }
        poses.append(replace(preset, **changes).pose())
    return np.array(poses)


def _by_plain_sliders(random: np.random.Generator) -> Array:
    pose = list(PRESETS.values())[random.integers(len(PRESETS))].pose()
    for angle in POSTURE_ANGLES.values():
        if random.random() < _MOVED_SLIDERS:
            pose = angle.set(pose, np.radians(random.uniform(*angle.degrees)))
    return pose


def _joint_by_joint(random: np.random.Generator) -> Array:
    """Return a pose set from zero: the pelvis, hips and knees turned about one axis, and the arms let down."""
    pose, back = np.zeros(POSE_SIZE), random.uniform(-0.1, 0.75)
    rise, forward = np.radians([random.uniform(-25, 25), random.uniform(-13, 40)])
    rotations(pose)[BodyJoint.PELVIS, 0], rotations(pose)[list(SPINE), 0] = -back, max(random.uniform(-0.1, 0.1), 0)
    set_both_sides(pose, BodyJoint.LEFT_HIP, (back - np.pi / 2 - rise, 0, 0))
    set_both_sides(pose, BodyJoint.LEFT_KNEE, (np.pi / 2 + rise - forward, 0, 0))
    set_both_sides(pose, BodyJoint.LEFT_SHOULDER, (0, 0, -random.uniform(1.15, np.pi / 2)))
    set_both_sides(pose, BodyJoint.LEFT_ELBOW, (0, -max(random.uniform(-1, 1.6), 0), 0))
    return pose


def slider_poses(count: int, random: np.random.Generator) -> Array:
    """Return (count, 69) seated poses, by turns from the plain sliders' whole ranges and set joint by joint.

    In half of them, some other joints are then turned as well, on one side alone.
    """
    poses = []
    for row in range(count):
        pose = _joint_by_joint(random) if row % 2 else _by_plain_sliders(random)
        turns = _JOINT_SPREAD * (JOINT_LIMITS[1] - JOINT_LIMITS[0]) * random.normal(size=JOINT_LIMITS[0].shape)
        moved = (random.random((len(turns), 1)) < _MOVED_JOINTS) & (random.random() < 0.5)
        rotations(pose)[1:] += (turns * moved)[1:]
        poses.append(clamp_to_limits(pose))
    return np.array(poses)


def random_support(random: np.random.Generator, size: float = 1.0) -> Support:
    """Draw a setting for a sitter of this size."""
    use, plain = list(USES)[random.integers(len(USES))], random.random() < _PLAIN_SHARE

    def sometimes(share: float) -> bool:
        return not plain and random.random() < share

    def foam(share: float) -> Surface:
        thickness, ild = np.exp(random.uniform(np.log([10, 15]), np.log([120, 80])))
        return Surface(thickness, ild) if sometimes(share) else Surface()

    def fixed_footrest() -> float:
        height = min(random.exponential(0.08), 0.3)
        return height if sometimes(0.2) else 0.0

    table = USES[use].table
    if sometimes(0.65 if table else 0.1):
        table = random.normal(0.73, 0.045) if random.random() < 0.7 else random.uniform(0.5, 1.15)
    if USES[use].table and sometimes(_COUNTER_SHARE):
        table = random.normal(_COUNTER_M if random.random() < 0.65 else _BAR_M, 0.025)
    if table and size < 1:  # a small child seldom sits at a bar
        table = (
            max(size * table, SETTING_RANGES["table"][0]) if random.random() < _OWN_TABLE_SHARE else min(table, 0.92)
        )
    best_footrest = not sometimes(0.4) if table else sometimes(0.08)
    surface = foam(0.25)
    footrest: float | Literal["auto"] = "auto" if best_footrest else fixed_footrest()
    shoe = min(max(random.normal(0.025, 0.035), 0.0), SETTING_RANGES["shoe"][1]) if sometimes(0.5) else 0.025
    under_table = table - size * random.uniform(*_APRONS_M) if table and sometimes(0.7) else None
    return Support(surface, footrest, use, table, shoe, cushion=foam(0.3), under_table=under_table)


def random_locks(count: int) -> Tensor:
    """Return (count, `SIZES`) locked values, with NaN where a size is free."""
    usual, spread = torch.tensor(list(SIZES.values())).T
    locked = (torch.rand(count, 1) < _LOCKED_SHARE) & (torch.rand(count, len(SIZES)) < _EACH_LOCK_SHARE)
    return torch.where(locked, usual + _LOCK_SPREAD * spread * torch.randn(count, len(SIZES)).clamp(-2, 3), torch.nan)
