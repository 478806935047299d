import csv
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.rods import Rod, bent_path
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.pack_checks import Page, check_dimension_chains, read_pages, rebuild_errors
from bodyaware_studio.evaluation.shop import check_shop_pack
from bodyaware_studio.fabrication.workshop.bends import bends_of, rolled_from
from bodyaware_studio.fabrication.workshop.items import JointAngles, items_of
from bodyaware_studio.reporting.exports.shop.reliefs import depths
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.scoring.support import Support

PLAIN = {"tradition": "none", "seat": "solid"}
STYLES = {
    "frame": PLAIN | {"base": "braced", "back": "slats", "arms": "open"},
    "stick": PLAIN | {"base": "stretchers", "back": "slats", "arms": "open"},
    "tube": PLAIN | {"base": "cantilever", "back": "shell", "arms": "open"},
}


@pytest.fixture(scope="module")
def subjects(studio, man):
    chairs = {name: studio.conditioned(Design(seed=3, style=style), man) for name, style in STYLES.items()}
    chairs["tube"] = carve(studio, chairs["tube"], [man], Support())
    return {name: Subject([studio.sit(man, chair)], ["=1+1 <b>\n&amp;"]) for name, chair in chairs.items()}


def read_pack(subject, folder):
    export("shop", folder / "shop.pdf", subject)
    return read_pages(folder / "shop.pdf")


def text_of(pages):
    return " ".join(text for page in pages for text in page.texts)


def cut_list(subject, folder):
    export("cut-list", folder / "a.csv", subject)
    return list(csv.DictReader((folder / "a.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("construction", STYLES)
def test_a_pack_can_be_read_and_built_from(subjects, construction):
    assert [check for check, passed in check_shop_pack(subjects[construction]).items() if not passed] == []


def test_the_checks_notice_a_wrong_figure_and_a_crowded_label(subjects, tmp_path):
    subject = subjects["stick"]
    pages = read_pack(subject, tmp_path)
    cut_list(subject, tmp_path)
    page, row = next((page, page.texts.index("−Z")) for page in pages if "−Z" in page.texts)
    page.texts[row - 3] = str(int(page.texts[row - 3]) + 25)  # the X of a leg's hole
    assert max(rebuild_errors(subject.result.chair, pages, tmp_path / "a.csv").values()) > 0.005
    boxes = np.array([[20, 20, 30, 23], [29, 22, 35, 25], [195, 40, 205, 43.0]])
    crowded = Page(np.array([210, 297]), ["1 1/2", "2", "3 3/4 overall"], boxes, [])
    assert (check_dimension_chains(crowded), crowded.overlapping, crowded.clipped) == (
        [False],
        [("1 1/2", "2")],
        ["3 3/4 overall"],
    )


def test_each_construction_gets_its_own_instructions_and_a_name_stays_text(subjects, tmp_path):
    wanted = {
        "frame": ("Mortise", "Hollowing the seat (1)", "Rear post (3): its edge", "in place first", "Button"),
        "stick": ("on sightline", "Drill every hole now", "Hole ⌀", "drive the legs home"),
        "tube": ("Straight before", "Form for the seat shell (1)", "Hollowing the seat shell (1)", "then weld"),
    }
    for name, phrases in wanted.items():
        text = text_of(read_pack(subjects[name], tmp_path))
        assert [each for each in (*phrases, "=1+1 <b> &amp;", "Calculated to hold") if each not in text] == []


def test_every_page_of_a_failing_chair_says_so(studio, tmp_path):
    heavy = Person("Heavy", "male", {"stature": 1.85, "weight": 140.0})
    design = Design(style=PLAIN | {"base": "legs"}, locks=Locks({"leg_size": 0.02}), wood="white-pine")
    pages = read_pack(Subject([studio.sit(heavy, studio.conditioned(design, heavy))], ["x" * 500]), tmp_path)
    assert all("FAILS" in text_of([page]) and not page.overlapping and not page.clipped for page in pages)


@pytest.mark.parametrize("construction", ["stick", "tube"])
def test_the_drill_depths_are_those_of_the_seat(studio, man, subjects, construction):
    chair = subjects[construction].result.chair
    seat = items_of(chair)[0]
    deepest = np.nanmax(depths(seat, 0.004).values)
    if chair.carving:
        assert deepest == pytest.approx(chair.carving.deepest, abs=5e-4)
    else:
        x, y, z = seat.to_local(seat.part.shape.mesh).vertices[seat.part.shape.places[:, 2] == -1].T
        assert deepest == pytest.approx(seat.size[2] - z.min(), abs=0.006) and deepest > 0.005


@pytest.mark.parametrize("generator", ["parts", "points"])
def test_the_seat_goes_out_alone_face_up(studio, man, tmp_path, generator):
    plain = studio.conditioned(Design(generator, style={"back": "pad"}), man)
    for name, chair in (("plain", plain), ("carved", carved := carve(studio, plain, [man], Support()))):
        export("seat", tmp_path / f"{name}.stl", Subject([studio.sit(man, chair)], ["a"]))
    seat = trimesh.load_mesh(tmp_path / "carved.stl")
    assert (
        seat.is_volume
        and seat.bounds[0] == pytest.approx(0, abs=0.01)
        and seat.extents[2] < 120 < 300 < min(seat.extents[:2])
    )
    hollows = seat.face_normals[:, 2] > 0.5
    steepest = np.degrees(np.arccos(seat.face_normals[hollows & (seat.triangles_center[:, 1] > 200), 2])).max()
    assert carved.carving.deepest > 0.005 and steepest > 10


def test_the_cut_list_buys_enough(subjects, tmp_path):
    rows = cut_list(subjects["frame"], tmp_path)
    for thickness in {row["rough_thickness_mm"] for row in rows if row["material"] == "white-oak"}:
        alike = [row for row in rows if row["rough_thickness_mm"] == thickness and row["material"] == "white-oak"]
        (purchase,) = [row["buy"] for row in rows if f"sawn {float(thickness):g} mm" in row["buy"]]
        rough = sum(
            int(row["quantity"]) * float(row["rough_length_mm"]) * float(row["rough_width_mm"]) for row in alike
        )
        assert float(purchase.split(": ")[1].split()[0]) >= 1.29 * rough / 1e6
        assert all("along its length" in row["grain"] for row in alike)
    inches = cut_list(replace(subjects["frame"], units=Units(imperial=True)), tmp_path)
    assert inches[0]["length_mm"] == rows[0]["length_mm"] and "board feet" in inches[0]["buy"]
    assert inches[0]["finished_in"].split(" × ")[0] == LengthFormat(imperial=True)(float(rows[0]["length_mm"]) / 1000)


@pytest.mark.parametrize(
    ("metres", "inches", "millimetres"),
    [
        (0.0, "0", "0"),
        (0.0254, "1", "25.4"),
        (0.43656, "17 3/16", "436.6"),
        (0.0253, "1", "25.3"),
        (-0.00635, "−1/4", "−6.4"),
    ],
)
def test_a_rule_reads_in_sixteenths_or_tenths(metres, inches, millimetres):
    assert (LengthFormat(imperial=True)(metres), LengthFormat()(metres + 1e-9 * np.sign(metres))) == (
        inches,
        millimetres,
    )


def test_bends_are_read_off_a_tube():
    path = bent_path([(0, 0, 0), (0, 0, 0.4), (0, 0.5, 0.4), (0, 0.8, 0.7)], 0.06)
    first, second = bends_of(Rod.along(path, (1, 0, 0), 0.02, 0.02, wall=0.002))
    assert (first.start, first.radius, abs(first.angle)) == pytest.approx((0.34, 0.06, 90))
    assert second.angle == pytest.approx(-first.angle / 2)
    x = np.linspace(-0.2, 0.2, 13)
    rolled = Rod.along(np.column_stack([x, x**2, 0 * x]), (0, 0, 1), 0.02, 0.02, wall=0.002)
    assert bends_of(rolled) == [] and rolled_from(rolled) == 0


def test_a_tube_keeps_its_table_of_bends_up_to_the_lumbar_curve():
    straight, curved = (
        draft(Blueprint.of(Style("cantilever", "pad"), {"back_lumbar": lumbar})).parts[1].shape for lumbar in (0, 0.025)
    )
    assert len(bends_of(straight)) == len(bends_of(curved)) == 3 and rolled_from(straight) is None
    assert rolled_from(curved) == pytest.approx(bends_of(curved)[-1].start + bends_of(curved)[-1].length)


def test_a_sightline_and_a_resultant_follow_from_rake_and_splay():
    face, resultant, sightline = JointAngles.of(np.array([np.tan(np.radians(10)), np.tan(np.radians(15)), -1]))
    assert (face, resultant, sightline) == ("−Z", pytest.approx(17.78, abs=0.01), pytest.approx(56.65, abs=0.01))
