import csv

import numpy as np
import pytest

from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, INDEX, SEXES
from bodyaware_studio.training.fit_bodies import fit_bodies
from bodyaware_studio.training.surveys import ANSUR_COLUMNS, read_ansur
from bodyaware_studio.training.workers import Workers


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
            (folder / survey).mkdir(exist_ok=True)
            with (folder / survey / f"{sex}.csv").open("w", newline="") as stream:
                csv.writer(stream).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return folder


@pytest.fixture(scope="session")
def fitted_bodies(data):
    return fit_bodies(read_ansur(data).sample(6, 0), 0, Workers(1))
