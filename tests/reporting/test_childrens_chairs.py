from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import MAX_DEPTH_M
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.carve import carve
from bodyaware_studio.evaluation.pack_checks import read_pages
from bodyaware_studio.evaluation.shop import check_ribs, check_shop_pack
from bodyaware_studio.fabrication import climbing
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.reporting.records import sit_record
from bodyaware_studio.scoring.support import Support

CHILD = Person("Kim", "female", {"stature": 1.04, "weight": 17.0}, age=4)
SCALE, HEAD_GAP = 0.6, "A child's head could be trapped"


@pytest.fixture(scope="module")
def chair():
    design = PartsChair(Blueprint.of(Style("braced", "pad", "open"), {})).scaled(SCALE)
    return design.sized_for(DesignLoad(17, climber_kg=17), {})


@pytest.fixture(scope="module")
def subject(studio, chair):
    return Subject([studio.sit(CHILD, chair)], ["Small chair"])


def failed(checks):
    return [check for check, passed in checks.items() if not passed]


def test_a_childs_record_has_the_gaps_and_the_climbing_and_still_passes(subject):
    record = sit_record(subject.result, "")
    assert subject.result.is_sound and record["scale"] == SCALE and 39 <= record["structure"]["rated_kg"] < 70
    assert {("head", "in the back"), ("head", "under an arm")} <= {(g["traps"], g["where"]) for g in record["gaps"]}
    assert record["tipping_margins_mm"][climbing.OVER_ARM] > 0


@pytest.mark.parametrize(("age", "climbs", "has_gaps"), [(11, True, True), (13, False, True), (15, False, False)])
def test_the_checks_end_with_childhood(studio, chair, age, climbs, has_gaps):
    result = studio.sit(Person("a", "male", {"stature": 1.52}, age=age), MeshChair(chair.scaled(0.9).surface))
    assert (climbing.OVER_BACK in result.tipping.margins, result.gaps is not None) == (climbs, has_gaps)


def test_an_adult_overloads_it(studio, chair, man):
    result = studio.sit(man, chair)
    assert not result.strength.holds and 39 < result.strength.rated_kg < 70 and "gaps" not in sit_record(result, "")


@pytest.mark.parametrize("kind", [kind for kind, each in EXPORTS.items() if not each.missing_extra])
def test_every_export_is_written(subject, kind, tmp_path):
    export(kind, path := tmp_path / f"a.{EXPORTS[kind].suffixes[0]}", subject)
    if path.suffix == ".pdf" and not kind.endswith("quote"):  # a list of costs says nothing of the chair's safety
        text = " ".join(text for page in read_pages(path) for text in page.texts)
        assert HEAD_GAP in text and "110 kg" not in text and "110.0 kg" not in text
    elif kind == "cut-list":
        assert HEAD_GAP in path.read_text("utf-8-sig")
    else:
        assert path.stat().st_size > 500


def test_the_pack_and_the_plywood_version_can_be_built(subject):
    assert failed(check_shop_pack(subject)) == [] and failed(check_ribs(subject)) == []
    ribs = subject.rib_version
    assert ribs.result.is_sound and ribs.result.chair.scale == SCALE
    assert [piece.name for piece in ribs.kit.pieces if "outrigger" in piece.name] == ["outrigger_1", "outrigger_2"]


@pytest.mark.parametrize("suffix", ["glb", "obj", "stl"])
def test_its_mesh_comes_back_at_its_size_and_sits_alike(studio, subject, suffix, tmp_path):
    export("chair", path := tmp_path / f"a.{suffix}", subject)
    again = studio.sit(CHILD, read_chair(path))
    assert np.allclose(again.chair.surface.bounds, subject.result.chair.surface.bounds, atol=1e-4)
    assert again.discomfort == pytest.approx(subject.result.discomfort, rel=0.1)
    assert {gap.where for gap in again.gaps} == {gap.where for gap in subject.result.gaps}


def test_the_table_names_the_gaps(command, subject, tmp_path):
    export("program", tmp_path / "small.txt", subject)
    (tmp_path / "kim.json").write_text('{"name": "Kim", "age": 4, "stature_cm": 104}')
    done = command("sit", "kim.json", "small.txt")
    assert done.status == 0 and HEAD_GAP in done.out


def test_a_carving_is_in_proportion_and_follows_the_sit_bones(studio, chair):
    x, z = np.meshgrid(np.arange(0, 0.1, 0.001), np.arange(-0.13, 0.0, 0.002))
    hollows = []
    for width in (0.06, 0.09):
        child = replace(CHILD, entered={**CHILD.entered, "sit_bone_width": width})
        carved = carve(studio, chair, [child], Support())
        before, after = (studio.sit(child, each) for each in (chair, carved))
        assert 0.003 < carved.carving.deepest <= SCALE * MAX_DEPTH_M
        assert after.is_sound and after.scores.seat.peak_kpa < 0.9 * before.scores.seat.peak_kpa
        hollows.append(2 * x.flat[carved.carving.depth_at(x, z).argmax()])
    assert hollows == pytest.approx([0.06, 0.09], abs=0.014)
