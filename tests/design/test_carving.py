import re
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.carving import MAX_DEPTH_M, control_grid, seat_top, stock_depth
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.samples import Pair
from bodyaware_studio.evaluation.searches import carving_trial
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.project.document import Document
from bodyaware_studio.scoring.support import Support
from tests.project.files import open_project, save_project

DESIGNS = {
    "frame": Design(seed=0, style={"base": "apron", "back": "slats", "tradition": "none"}),
    "stick": Design(seed=1, style={"base": "stretchers", "back": "slats"}),
    "shell": Design(seed=1, style={"base": "sled", "back": "shell"}),
    "moulded": Design("points", 1),
}


@pytest.fixture(scope="module")
def carved(studio, man):
    plain = {name: studio.conditioned(design, man) for name, design in DESIGNS.items()}
    return {name: (chair, carve(studio, chair, [man], Support())) for name, chair in plain.items()}


@pytest.mark.parametrize("name", DESIGNS)
def test_it_only_takes_wood_away_smoothly_and_within_the_stock(studio, man, carved, name):
    before, after = (studio.prepared(chair) for chair in carved[name])
    x, z = control_grid(carved[name][1].carving.rear_z, 4)
    cut = seat_top(before.bvh, x, z, before.seat.height) - seat_top(after.bvh, x, z, before.seat.height)
    hollow = carved[name][1].carving.depth_at(x, z) > 0.002
    assert 0.008 < cut[hollow].max() <= MAX_DEPTH_M + 0.001 and cut[hollow].min() > 0
    assert stock_depth(after.bvh, x, z, before.seat.height)[hollow].min() > 0.008
    assert 0.035 < carved[name][1].carving.tightest_radius < 0.3
    assert studio.sit(man, carved[name][1]).is_sound


@pytest.mark.parametrize("name", ["frame", "moulded"])
def test_the_peak_stays_low_when_the_sitter_shifts_and_in_the_exported_mesh(man, name):
    peaks = carving_trial(Pair(DESIGNS[name], man))
    assert peaks["centred"] < peaks["worst"] < min(0.5 * peaks["flat"], 0.85 * peaks["uncarved"])
    assert peaks["exported"] == pytest.approx(peaks["centred"], rel=0.1)


def test_locks_and_a_locked_thickness_hold(studio, man):
    locks = Locks({"seat_slope": 3.0, "seat_height": 0.44, "seat_thickness": 0.04})
    chair = carve(studio, studio.conditioned(replace(DESIGNS["frame"], locks=locks), man), [man], Support(), locks)
    assert chair.carving and not locks.unmet(studio.sizes(chair))


def test_carving_again_goes_no_deeper(studio, man, carved):
    once, shown = carved["moulded"][1], []
    twice = carve(studio, once, [man], Support(), progress=Progress(on_show=shown.append))
    assert np.abs(twice.surface.vertices - once.surface.vertices).max() < 0.002
    assert shown[-1].mat.kpa.max() < 0.7 * shown[0].mat.kpa.max()


def test_a_carving_is_saved_and_its_program_reads_back(carved, tmp_path):
    save_project(tmp_path / "a.bodyaware", Document(kept_chairs={name: chair for name, (_, chair) in carved.items()}))
    for name, opened in open_project(tmp_path / "a.bodyaware").kept_chairs.items():
        assert (opened.carving, opened.carving.rear_z) == (carved[name][1].carving, carved[name][1].carving.rear_z)
        assert opened.surface.vertices == pytest.approx(carved[name][1].surface.vertices, abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"carving_6 = .*", "carving_6 = 30 1", "deeper than 25 mm"),
        (r"carving_6 = .*", "carving_6 = 3 -1", "takes 1 to 13 depths"),
        (r"carving_6 = .*", "carving_6 = nan", "takes 1 to 13 depths"),
        (r"shell_thickness = \d+", "shell_thickness = 10", "come through the seat"),
    ],
)
def test_a_mistake_in_a_carving_gets_its_line(carved, old, new, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        parse_program(re.sub(old, new, carved["shell"][1].program))


def test_a_carving_that_costs_too_much_comfort_is_not_kept(studio, man, carved, monkeypatch):
    plain, kept = carved["frame"]
    monkeypatch.setattr("bodyaware_studio.design.carve.TIE_THRESHOLD", -0.5)  # no carving gains that much
    assert kept.carving and carve(studio, plain, [man], Support()) is plain


def test_a_carved_seat_is_weaker_than_a_whole_one(studio, man, carved):
    flat = carved["frame"][1].tree.blueprint.with_values({"seat_cup": 0, "seat_dish": 0, "seat_thickness": 0.03})
    depths = np.zeros_like(flat.carving.depths)
    depths[3:14, :8] = 0.015  # broad, so that the seat's weakest place moves into the hollow
    deep = flat.carving.of(depths, flat.carving.rear_z)
    chair, whole = (PartsChair.of(draft(replace(flat, carving=each))) for each in (deep, None))

    def of_seat(chair):
        findings = studio.sit(man, chair).strength.findings
        return max(each.utilisation for each in findings if each.place is chair.tree.parts[0])

    assert of_seat(chair) > 1.2 * of_seat(whole)
