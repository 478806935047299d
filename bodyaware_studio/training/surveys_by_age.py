"""Reads the surveys that give ages, Snyder et al.'s children and NHANES, and fills in what the children lack."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.growth import GROWN_AGE
from bodyaware_studio.body.measurements import INDEX, QUANTITIES
from bodyaware_studio.training.surveys import (
    TAPE_UNDER_ARMPIT_M,
    THIGHS_OVER_HIPS,
    Survey,
    numbers,
    read_table,
    within_served_range,
)

SNYDER_COLUMNS = {
    "stature": "stature",
    "weight": "weight",
    "neck": "neck circumference",
    "upper_chest": "chest circumference",  # it is taken at the armpits
    "waist": "waist circumference",
    "hip": "hip circumference",
    "thigh": "upper thigh circumference",
    "calf": "calf circumference",
    "ankle": "ankle circumference",
    "biceps": "upper arm circumference",
    "forearm": "forearm circumference",
    "wrist": "wrist circumference",
    "sitting_height": "erect sitting height",
    "buttock_knee_length": "buttock-knee length",
    "seated_hip_breadth": "maximum hip breadth (seated)",
    "waist_height": "waist height",
    "shoulder_height": "suprasternale height",  # in ANSUR II, it is level with the shoulder's tip on average
    "shoulder_elbow_length": "shoulder-elbow length",
    "shoulder_breadth": "shoulder breadth",
    "seated_knee_height": "knee height",
    "thigh_clearance": "thigh clearence",
    "foot_length": "foot length",
    "head_girth": "head circumference",
    "hip_breadth": "hip breadth at trochanter",
    "waist_breadth": "waist breadth",
}
# In centimetres, but for the weight. NHANES takes the waist at the hip's crest, so it serves only for trends with age.
NHANES_BY_AGE_COLUMNS = {
    "stature": "bmxht",
    "weight": "bmxwt",
    "waist": "bmxwaist",
    "hip": "bmxhip",
    "biceps": "bmxarmc",
    "shoulder_elbow_length": "bmxarml",
}
_OLDEST_IN_NHANES = 80, 84.0  # it gives all older people this age, and we assume the second to be their mean
_CROTCH_OVER_FOLD = 0.016  # of stature, from the fold under the buttock; assumed
_KNEE_OVER_TIBIALE = 1.05  # as in ANSUR II
_MODEL_STATURE_M = 1.7
_TODAYS_CHILDREN = 1400  # of NHANES, who are heavier than those of 1977
_OUTLIER_DEVIATIONS = 5.0
_STATURE, _WEIGHT = INDEX["stature"], INDEX["weight"]
# The survey has nothing behind the knee. Each such size is its counterpart over the knee, less the leg's thickness.
_BEHIND_KNEE = {"popliteal_height": "seated_knee_height", "buttock_popliteal_length": "buttock_knee_length"}


def read_snyder(data: Path) -> Survey:
    """Read the children's survey, in which each child has only some of the measurements."""
    table = {name: numbers(column) for name, column in read_table(data / "children" / "snyder1977.csv").items()}
    found = {name: table[column] / (10 if name == "weight" else 1000) for name, column in SNYDER_COLUMNS.items()}
    found |= {
        "inseam": table["gluteal furrow height"] / 1000 + _CROTCH_OVER_FOLD * found["stature"],
        "arm_length": (table["acromion-radiale length"] + table["radiale-stylion length"]) / 1000,
        "knee_height": _KNEE_OVER_TIBIALE * table["tibiale height"] / 1000,
        "upper_chest_height": table["chest height at axilla"] / 1000
        - TAPE_UNDER_ARMPIT_M * found["stature"] / _MODEL_STATURE_M,
    }
    return _survey(found, table["sex"], table["id"], table["age in years"] / 1000)


def read_all_ages(data: Path) -> Survey:
    """Read NHANES with its ages. They are in completed years, so half a year is added."""
    table = {name: numbers(column) for name, column in read_table(data / "nhanes" / "all-ages.csv").items()}
    found = {name: table[column] / (1 if name == "weight" else 100) for name, column in NHANES_BY_AGE_COLUMNS.items()}
    years, (top, oldest) = table["ridageyr"], _OLDEST_IN_NHANES
    return _survey(found, table["riagendr"], table["seqn"], np.where(years < top, years + 0.5, oldest))


def _survey(found: dict[str, Array], sexes: Array, ids: Array, ages: Array) -> Survey:
    values = np.column_stack([found.get(name, np.full(len(ids), np.nan)) for name in QUANTITIES])
    return within_served_range(Survey.of(values, sexes == 1, ids.astype(int), ages=ages).rows(ages >= 3))


def training_children(snyder: Survey, all_ages: Survey, adults: Survey, seed: int) -> Survey:
    """Return the children to train on, all with the same measurements. Of NHANES's, only the size is their own."""
    random, today = np.random.default_rng(seed), all_ages.training()
    today = today.rows(today.ages < GROWN_AGE - 2).sample(_TODAYS_CHILDREN, seed)
    sizes_only = np.where(np.isin(np.arange(len(QUANTITIES)), (_STATURE, _WEIGHT)), today.values, np.nan)
    children = Survey.joined([snyder.training(), replace(today, values=sizes_only)])
    values = children.values.copy()
    for male in (False, True):
        rows = children.is_male == male
        values[rows] = np.exp(_imputed(np.log(values[rows]), children.ages[rows], random))
    models = adults.values[random.integers(len(adults), size=len(values))]
    for behind, over in _BEHIND_KNEE.items():
        per_calf = (models[:, INDEX[over]] - models[:, INDEX[behind]]) / models[:, INDEX["calf"]]
        values[:, INDEX[behind]] = values[:, INDEX[over]] - per_calf * values[:, INDEX["calf"]]
    values[:, INDEX["seated_volume_share"]] = 1.0
    values[:, INDEX["thighs_breadth"]] = THIGHS_OVER_HIPS * values[:, INDEX["hip_breadth"]]
    return replace(children, values=values)


def _imputed(logs: Array, ages: Array, random: np.random.Generator) -> Array:
    """Fill each column's gaps and misprints in turn, by regression on the fuller columns, with the residual scatter."""
    logs, counts, age = logs.copy(), np.isfinite(logs).sum(axis=0), (ages[:, None] - 11) / 5
    sizes = logs[:, [_STATURE, _WEIGHT]]
    predictors = np.hstack([age ** np.arange(4), sizes, sizes * age])
    for column in np.argsort(-counts, kind="stable"):
        if column in (_STATURE, _WEIGHT) or not counts[column]:
            continue
        trusted = np.isfinite(logs[:, column])
        for _ in range(2):
            predicted = predictors @ np.linalg.lstsq(predictors[trusted], logs[trusted, column])[0]
            residuals = logs[:, column] - predicted
            trusted &= np.abs(residuals) <= _OUTLIER_DEVIATIONS * residuals[trusted].std()
        logs[~trusted, column] = predicted[~trusted] + random.choice(residuals[trusted], (~trusted).sum())
        predictors = np.column_stack([predictors, logs[:, column]])
    return logs
