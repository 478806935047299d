import csv

import numpy as np
import pytest

from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, INDEX, SEXES
from bodyaware_studio.training.fit_bodies import fit_bodies
from bodyaware_studio.training.surveys import ANSUR_COLUMNS, read_ansur
from bodyaware_studio.training.surveys_by_age import NHANES_BY_AGE_COLUMNS, SNYDER_COLUMNS
from bodyaware_studio.training.workers import Workers


def write_columns(path, columns):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([list(columns), *zip(*columns.values(), strict=True)])


def drawn_in_mm(population, ages, random):
    """Return the measurements of people of these ages, who are women and men by turns."""
    groups = map(population.at, ages)
    logs = [random.multivariate_normal(x.log_means[n % 2], x.log_covariances[n % 2]) for n, x in enumerate(groups)]
    return dict(zip(INDEX, 1000 * np.exp(logs).T, strict=True))


def write_surveys_by_age(folder, population, random):
    ages = random.uniform(3, 18, 260)
    mm = drawn_in_mm(population, ages, random)
    snyder = {column: mm[name] for name, column in SNYDER_COLUMNS.items()} | {
        "id": np.arange(260),
        "sex": 2 - np.arange(260) % 2,
        "age in years": 1000 * ages,
        "weight": mm["weight"] / 100,
        "gluteal furrow height": mm["inseam"] - 0.016 * mm["stature"],
        "acromion-radiale length": 0.56 * mm["arm_length"],
        "radiale-stylion length": 0.44 * mm["arm_length"],
        "tibiale height": mm["knee_height"] / 1.05,
        "chest height at axilla": mm["upper_chest_height"] + 9,
    }
    write_columns(folder / "children" / "snyder1977.csv", snyder)
    ages = random.integers(3, 81, 200)
    mm = drawn_in_mm(population, ages, random)
    nhanes = {column: mm[name] / (1000 if name == "weight" else 10) for name, column in NHANES_BY_AGE_COLUMNS.items()}
    who = {"seqn": np.arange(200), "riagendr": 2 - np.arange(200) % 2, "ridageyr": ages}
    write_columns(folder / "nhanes" / "all-ages.csv", who | nhanes)
    for name in ("ansur1988", "korea2015"):
        mm = drawn_in_mm(population, [None] * 20, random)
        lengths = {f"{each}_mm": mm[each] for each in CORE_MEASUREMENTS if each != "weight"}
        others = {"sex": SEXES * 10, "weight_kg": mm["weight"] / 1000}
        write_columns(folder / "other-surveys" / f"{name}.csv", others | lengths)


@pytest.fixture(scope="session")
def data(studio, tmp_path_factory):
    """Invented people, drawn from the shipped statistics, in the surveys' own layouts."""
    folder, population, random = tmp_path_factory.mktemp("data"), studio.builder.population, np.random.default_rng(0)
    for row, sex in enumerate(SEXES):
        values = np.exp(random.multivariate_normal(population.log_means[row], population.log_covariances[row], 110))
        for name, known in CORE_MEASUREMENTS.items():  # with room for the tests that alter them
            values[:, INDEX[name]] = values[:, INDEX[name]].clip(known.low, known.high / 1.02)
        mm = {name: 1000 * values[:, index] for name, index in INDEX.items()}
        ansur = {column: mm[name] for name, column in ANSUR_COLUMNS.items()} | {
            "SubjectId": np.arange(110) + 1000 * row,
            "weightkg": mm["weight"] / 100,
            "cervicaleheight": mm["inseam"] + mm["torso_length"],
            "iliocristaleheight": mm["waist_height"] + 30,
            "axillaheight": mm["upper_chest_height"] + 12,
            "bicepscircumferenceflexed": mm["biceps"] / 0.95,
            "forearmcircumferenceflexed": mm["forearm"] / 0.95,
        }
        nhanes = {
            "BMXWT": mm["weight"] / 1000,
            "BMXHT": mm["stature"] / 10,
            "BMXHIP": mm["hip"] / 10,
            "BMXWAIST": mm["waist"] / 10,
        }
        for survey, columns in (("ansur2", ansur), ("nhanes", nhanes)):
            write_columns(folder / survey / f"{sex}.csv", columns)
    write_surveys_by_age(folder, population, random)
    return folder


@pytest.fixture(scope="session")
def fitted_bodies(data):
    return fit_bodies(read_ansur(data).sample(6, 0), 0, Workers(1))
