"""Reads ANSUR II and NHANES into the product's quantities, split by subject."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, INDEX, QUANTITIES, SEXES, Person, bmi_range
from bodyaware_studio.errors import InputError

ANSUR_COLUMNS = {
    "stature": "stature",
    "weight": "weightkg",
    "neck": "neckcircumference",
    "chest": "chestcircumference",
    "waist": "waistcircumference",
    "hip": "buttockcircumference",
    "thigh": "thighcircumference",
    "lower_thigh": "lowerthighcircumference",
    "calf": "calfcircumference",
    "ankle": "anklecircumference",
    "wrist": "wristcircumference",
    "inseam": "crotchheight",
    "arm_length": "sleeveoutseam",
    "sitting_height": "sittingheight",
    "popliteal_height": "poplitealheight",
    "elbow_rest_height": "elbowrestheight",
    "buttock_popliteal_length": "buttockpopliteallength",
    "buttock_knee_length": "buttockkneelength",
    "seated_hip_breadth": "hipbreadthsitting",
    "waist_height": "waistheightomphalion",
    "chest_height": "chestheight",
    "knee_height": "lateralfemoralepicondyleheight",
    "shoulder_height": "acromialheight",
    "shoulder_elbow_length": "shoulderelbowlength",
    "shoulder_breadth": "bideltoidbreadth",
    "seated_knee_height": "kneeheightsitting",
    "thigh_clearance": "thighclearance",
    "foot_length": "footlength",
    "head_girth": "headcircumference",
    "seated_waist_depth": "abdominalextensiondepthsitting",
    "hip_breadth": "hipbreadth",
    "hip_depth": "buttockdepth",
    "waist_breadth": "waistbreadth",
    "waist_depth": "waistdepth",
    "chest_depth": "chestdepth",
}
# ANSUR II takes these with the muscle flexed. The share left when relaxed is our assumption.
_FLEXED = {"biceps": "bicepscircumferenceflexed", "forearm": "forearmcircumferenceflexed"}
_RELAXED_SHARE = 0.95
TAPE_UNDER_ARMPIT_M = 0.012  # how far below the armpit the upper chest is measured
THIGHS_OVER_HIPS = 1.03  # assumed: without it a thick thigh bulges sideways in a ridge
_NHANES_COLUMNS = {"weight": "BMXWT", "stature": "BMXHT", "hip": "BMXHIP"}
_HELD_OUT_DIGIT = 5  # the last of a subject's number
TAILORS_SEVEN = ("stature", "weight", "chest", "waist", "hip", "thigh", "inseam")


@dataclass(frozen=True, eq=False)
class Survey:
    """A survey's subjects, a row for each. `values` is (n, quantities), with NaN where nothing was measured."""

    values: Array
    is_male: Array
    ids: Array
    # Our waist is ANSUR II's, at the navel. NHANES takes its own at the crest of the hip bone.
    crest_girths: Array
    crest_rises: Array  # of the crest above the navel
    ages: Array  # NaN where the subjects count as adults of any age

    @classmethod
    def of(cls, values: Array, is_male: Array, ids: Array, **others: Array) -> "Survey":
        """Return a survey in which the columns that are not given were not measured."""
        unmeasured = {name: np.full(len(ids), np.nan) for name in ("crest_girths", "crest_rises", "ages")}
        return cls(values, is_male, ids, **(unmeasured | others))

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, chosen: Array) -> "Survey":
        return Survey(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, surveys: Iterable["Survey"]) -> "Survey":
        return cls(*map(np.concatenate, zip(*(vars(survey).values() for survey in surveys), strict=True)))

    def training(self) -> "Survey":
        return self.rows(self.ids % 10 != _HELD_OUT_DIGIT)

    def held_out(self) -> "Survey":
        """Return the tenth of the subjects that no fitting or training may use."""
        return self.rows(self.ids % 10 == _HELD_OUT_DIGIT)

    def sample(self, count: int, seed: int) -> "Survey":
        return self.rows(np.random.default_rng(seed).permutation(len(self))[:count])

    def person(self, row: int, names: tuple[str, ...] = tuple(CORE_MEASUREMENTS)) -> Person:
        values = {name: float(self.values[row, INDEX[name]]) for name in names}
        entered = {name: value for name, value in values.items() if not np.isnan(value)}
        return Person(str(self.ids[row]), SEXES[int(self.is_male[row])], entered, self.age(row))

    def age(self, row: int) -> float | None:
        return None if np.isnan(self.ages[row]) else float(self.ages[row])


def read_table(path: Path) -> dict[str, tuple[str, ...]]:
    try:
        lines = path.read_text(encoding="latin-1").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. --data must name the folder with the surveys.") from error
    header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {name.lower(): column for name, column in zip(header, zip(*rows, strict=True), strict=True)}


def numbers(column: Iterable[str]) -> Array:
    """Return a column's numbers, with NaN for its empty cells."""
    return np.array([cell or "nan" for cell in column], float)


def within_served_range(survey: Survey) -> Survey:
    def is_served(row: int) -> bool:
        (stature, weight), age = survey.values[row, [INDEX["stature"], INDEX["weight"]]], survey.age(row)
        thinnest, heaviest = bmi_range(age)
        return bool(CORE_MEASUREMENTS["stature"].allows(stature, age) and thinnest <= weight / stature**2 <= heaviest)

    return survey.rows(np.array([is_served(row) for row in range(len(survey))], bool))


def read_ansur(data: Path) -> Survey:
    by_sex = []
    for sex in SEXES:
        table = read_table(data / "ansur2" / f"{sex}.csv")
        values = np.full((len(table["stature"]), len(QUANTITIES)), np.nan)
        for name, column in (ANSUR_COLUMNS | _FLEXED).items():
            scale = 0.1 if name == "weight" else 0.001 * (_RELAXED_SHARE if name in _FLEXED else 1)
            values[:, INDEX[name]] = np.array(table[column], float) * scale
        values[:, INDEX["torso_length"]] = np.array(table["cervicaleheight"], float) / 1000 - values[:, INDEX["inseam"]]
        values[:, INDEX["seated_volume_share"]] = 1.0
        values[:, INDEX["upper_chest_height"]] = np.array(table["axillaheight"], float) / 1000 - TAPE_UNDER_ARMPIT_M
        values[:, INDEX["thighs_breadth"]] = values[:, INDEX["hip_breadth"]] * THIGHS_OVER_HIPS
        rises = np.array(table["iliocristaleheight"], float) / 1000 - values[:, INDEX["waist_height"]]
        ids = np.array(table["subjectid"], int)
        by_sex.append(Survey.of(values, np.full(len(values), sex == "male"), ids, crest_rises=rises))
    return within_served_range(Survey.joined(by_sex))


def read_nhanes(data: Path) -> Survey:
    """Read NHANES. Its files have no subject numbers, so a subject's id is their row."""
    by_sex = []
    for sex in SEXES:
        table = read_table(data / "nhanes" / f"{sex}.csv")
        values = np.full((len(table["bmxwt"]), len(QUANTITIES)), np.nan)
        for name, column in _NHANES_COLUMNS.items():
            values[:, INDEX[name]] = np.array(table[column.lower()], float) * (1 if name == "weight" else 0.01)
        girths = np.array(table["bmxwaist"], float) / 100
        by_sex.append(
            Survey.of(values, np.full(len(values), sex == "male"), np.arange(len(values)), crest_girths=girths)
        )
    return within_served_range(Survey.joined(by_sex))


def with_civilians(soldiers: Survey, civilians: Survey, seed: int) -> Survey:
    """Join the surveys, drawing what NHANES lacks from ANSUR II's people of the same size.

    A civilian's waist is only a first guess here. Fitting reads the true one from their body.
    """
    random = np.random.default_rng(seed)
    filled, rises = civilians.values.copy(), np.empty(len(civilians))
    filled[:, INDEX["waist"]] = civilians.crest_girths
    given = ~np.isnan(filled[0])
    lacking = ~np.isnan(soldiers.values[0]) & ~given
    for male in (False, True):
        alike, rows = soldiers.rows(soldiers.is_male == male), civilians.is_male == male
        logs = np.log(alike.values)
        predictors = np.column_stack([logs[:, given], np.ones(len(logs))])
        wanted = np.column_stack([logs[:, lacking], alike.crest_rises])
        regression = np.linalg.lstsq(predictors, wanted)[0]
        scatter = random.choice(wanted - predictors @ regression, rows.sum())
        drawn = np.column_stack([np.log(filled[rows][:, given]), np.ones(rows.sum())]) @ regression + scatter
        filled[np.ix_(rows, lacking)], rises[rows] = np.exp(drawn[:, :-1]), drawn[:, -1]
    return Survey.joined([soldiers, replace(civilians, values=filled, crest_rises=rises)])
