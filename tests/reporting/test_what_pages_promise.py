import csv
import re
from dataclasses import replace

import ezdxf
import pypdf
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.pack_checks import read_pages
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.client import describe_materials, kind_of_chair
from bodyaware_studio.reporting.wording.fitting import footrest_needed, what_was_fitted
from bodyaware_studio.reporting.wording.structure import assumed_materials
from bodyaware_studio.reporting.wording.summary import comparison_rows, describe_advice, describe_comparison
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

SMALL = Person("Ada", "female", {"stature": 1.52, "weight": 49.0})
MISTYPED = Person("Ada", "female", {"stature": 1.55, "weight": 52.0, "popliteal_height": 0.53, "waist": 1.63})
DINING = Support(use="dining", footrest="auto")
PADDED = replace(DINING, cushion=Surface(60, 35), surface=Surface(20, 50), table=0.8)
BUILT_FROM = ["proposal", "shop", "cut-list", "drawing", "cnc"]


@pytest.fixture
def text_of(tmp_path):
    def read(kind, subject):
        export(kind, path := tmp_path / f"{kind}.{EXPORTS[kind].suffixes[0]}", subject)
        if path.suffix == ".pdf":
            text = " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
        elif path.suffix == ".dxf":
            text = " ".join(each.dxf.text for each in ezdxf.readfile(path).modelspace().query("TEXT"))
        else:
            text = path.read_bytes().decode(errors="ignore")
        return " ".join(text.split())

    return read


def fitted(studio, person, support, **design):
    return Subject([studio.sit(person, studio.conditioned(Design(**design), person, support), support)], ["chair"])


@pytest.fixture(scope="module")
def padded(studio):
    return fitted(studio, SMALL, PADDED, style={"base": "sled", "back": "pad", "arms": "open"})


@pytest.mark.parametrize("kind", [*BUILT_FROM, "report"])
def test_a_page_gives_the_size_that_was_used_and_keeps_girths_private(studio, text_of, kind):
    subject = fitted(studio, MISTYPED, Support())
    body, text = subject.result.body, text_of(kind, subject)
    assert {"popliteal_height", "waist"} <= set(body.unmet)
    assert f"popliteal height (530 mm entered, {1000 * body.measured('popliteal_height'):.0f} mm used)" in text
    assert "waist" in text and "popliteal height 530" not in text
    assert ("1630 mm" in text) == (kind == "report")
    if kind in ("proposal", "shop"):
        assert ("1630 mm" in text_of(kind, replace(subject, personal=True))) == (kind == "proposal")


def test_legs_that_do_not_fit_are_told_wherever_advice_is_given(studio, man, text_of):
    high = fitted(studio, man, DINING, locks=Locks({"seat_height": 0.7}))
    result, advice = high.result, high.result.scores.advice
    assert advice.legs_fit is False and 0.8 < advice.under_table < 0.95
    texts = [describe_advice(result, Units()), describe_comparison((result, result), Units())]
    texts += [text_of(kind, high) for kind in ("proposal", "report", "shop")]
    assert all("legs do not fit" in text and "use a footrest" not in text for text in texts)
    assert ("Legs fit", ("NO", "NO")) in [(row.label, row.cells) for row in comparison_rows((result, result), Units())]


def test_legs_fit_from_the_height_that_is_advised(studio, man):
    chair = plain_chair(0.52, 0.43, back_angle=100)

    def advice(table):
        return studio.sit(man, chair, Support(use="dining", table=table, footrest=0.06)).scores.advice

    first = advice(0.74)
    least_top = first.under_table + 0.035
    assert [advice(top).legs_fit for top in (least_top - 0.01, least_top + 0.01, first.table)] == [False, True, True]
    without_table = studio.sit(man, chair).scores.advice
    assert without_table.legs_fit is None and without_table.under_table == pytest.approx(first.under_table, abs=0.04)


def test_a_proposal_states_the_clear_height_and_promises_no_leg_room(padded, text_of):
    text = text_of("proposal", padded)
    assert f"at least {1000 * padded.result.scores.advice.under_table:.0f} mm clear" in text and "apron" in text
    assert "room for your legs" not in text


@pytest.mark.parametrize("kind", BUILT_FROM)
def test_padding_and_a_footrest_are_on_every_page_that_is_built_from(padded, text_of, kind):
    text, footrest = text_of(kind, padded), round(1000 * padded.result.support.footrest)
    assert footrest > 36 and re.search(rf"[Ff]ootrest[:,] {footrest} mm high", text)
    assert re.search("[Cc]ushion[^.]*ILD 35", text) and re.search("[Cc]overing[^.]*ILD 50", text)
    assert "60 mm" in text and "20 mm" in text


@pytest.mark.parametrize("kind", ["dxf", "svg", "program"])
def test_a_file_of_the_shape_alone_names_the_padding(padded, text_of, kind):
    assert "Cushion: foam of ILD 35, 60 mm thick" in text_of(kind, padded)


def test_the_cut_list_has_rows_that_make_the_cushion_and_the_footrest(padded, tmp_path):
    export("cut-list", tmp_path / "a.csv", padded)
    listed = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    rows, seat = {row["part"]: row for row in listed}, padded.result.seat
    assert [int(row["number"]) for row in listed] == list(range(1, len(listed) + 1))
    foam = {name: float(row["thickness_mm"]) for name, row in rows.items() if row["material"] == "foam"}
    assert foam == {"seat covering": 20, "back covering": 20, "arm covering": 20, "seat cushion": 60}
    sides = [float(rows["seat cushion"][side]) for side in ("width_mm", "length_mm")]
    assert sides == pytest.approx(sorted([1000 * seat.width, 1000 * seat.depth]), abs=0.1)
    height = float(rows["footrest top"]["thickness_mm"]) + float(rows["footrest side"]["width_mm"])
    assert height == pytest.approx(1000 * padded.result.support.footrest)


def test_a_footrest_is_needed_under_hanging_feet_but_not_under_a_seat_made_high_for_rising(studio):
    hanging = studio.sit(SMALL, plain_chair(0.5, 0.37, back_angle=100))
    assert footrest_needed(hanging) == hanging.scores.advice.footrest > 0.08
    for_rising = studio.sit(SMALL, plain_chair(0.415, 0.37, back_angle=100), Support(use="easy-rise"))
    assert for_rising.scores.advice.footrest >= 0.04 and footrest_needed(for_rising) == 0


@pytest.mark.parametrize("kind", ["proposal", "report", "shop", "cut-list", "drawing", "dxf", "program", "parts"])
def test_every_export_names_the_materials_that_the_verdict_assumes(padded, text_of, kind):
    assert "steel" in assumed_materials(padded.result) and assumed_materials(padded.result) in text_of(kind, padded)


@pytest.mark.parametrize("kind", ["proposal", "report", "shop", "drawing"])
def test_a_page_in_inches_has_no_metric_size(padded, text_of, kind):
    text = text_of(kind, replace(padded, units=Units(imperial=True), personal=True))
    assert " lb" in text and not re.search(r"\b(kg|mm|cm|m²|N·m)", text.replace("100 mm, or 3 15/16 in", ""))


@pytest.mark.parametrize("kind", ["shop", "drawing"])
def test_long_warnings_wrap_and_stay_on_the_page(studio, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(Subject, "verdict", "A long verdict. " * 22 + "Its end.")
    subject = fitted(studio, replace(MISTYPED, name="Long " * 40), PADDED)
    export(kind, tmp_path / "a.pdf", subject)
    first, *others = read_pages(tmp_path / "a.pdf")
    assert "Its end." in " ".join(first.texts) and "Cushion:" in " ".join(first.texts)
    assert not any(page.overlapping or page.clipped for page in (first, *others))
    assert not others or others[0].texts[2].startswith("Three views")


@pytest.mark.parametrize("use", ["everyday", "dining", "lounge"])
def test_a_stools_proposal_does_not_speak_of_a_back(studio, man, text_of, use):
    text = text_of("proposal", fitted(studio, man, Support(use=use), style={"back": "none"}))
    assert "stool for man" in text and "nothing to lean on" in text and not re.search(r"\b[Bb]ack\b", text)


def test_no_change_to_a_stool_is_said_to_be_for_its_back(studio, man):
    deep, shallow = (studio.sit(man, plain_chair(0.44, depth, back_angle=None)) for depth in (0.46, 0.4))
    before = deep.scores.components
    eased = replace(shallow.scores, components=before | {"back_effort": before["back_effort"] - 0.2})
    assert what_was_fitted(deep, replace(shallow, scores=eased)) == "The seat is 60 mm shallower."


def test_a_chair_is_called_what_it_is(studio, man):
    assert kind_of_chair(studio.sit(man, plain_chair(0.44, 0.45, 1.5, 100, 0.22))) == "sofa"
    steel = fitted(studio, man, Support(), style={"base": "sled", "back": "none", "arms": "none"}, wood="walnut")
    assert describe_materials(steel.result) == "In laminated veneers, on a steel sled."
