import csv
import re

import numpy as np
import pytest
import shapely

from bodyaware_studio.chairs.assembly import Part
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.materials import WOODS, steam_bent
from bodyaware_studio.chairs.rods import UPWARD, Rod
from bodyaware_studio.evaluation.pack_checks import read_pages
from bodyaware_studio.evaluation.shop import check_shop_pack
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.workshop.forms import RUN_ON_M, forms_of, steaming_minutes
from bodyaware_studio.fabrication.workshop.items import Item, Process, items_of
from bodyaware_studio.fabrication.workshop.stock import blank_of
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.sketch import flat_pattern
from bodyaware_studio.reporting.exports.shop.templates import templates
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus

TRADITIONS = ("windsor", "shaker", "arts-and-crafts", "danish")
PHRASES = {
    "windsor": ("Drill every hole now", "reamed to", "the deck flat", "pommel", "Bevel its underside", "Wedge"),
    "shaker": ("Weaving the seat", "cotton chair tape", "tacks", "Steam for", "its profile, with its diameters"),
    "arts-and-crafts": ("right through", "proud", "Button", "Corner block", "swells and shrinks"),
    "danish": ("L-shaped nails", "paper cord", "Finger joint", "two templates"),
}


@pytest.fixture(scope="module")
def subjects(studio, man):
    """An armchair of each tradition. The Shaker's and the Dane's seats are woven."""
    chairs = {}
    for name, family in zip(TRADITIONS, FAMILIES, strict=False):
        seat = "woven" if name in ("shaker", "danish") else "solid"
        blueprints = sample_corpus(30, 1, (family,))[0]
        blueprint = next(each for each in blueprints if each.style.armed and each.style.seat == seat)
        chairs[name] = PartsChair(blueprint).sized_for(DesignLoad(110), {})
    return {name: Subject([studio.sit(man, chair)], [name]) for name, chair in chairs.items()}


def bent_slat(number, radius, length, height=0.05):
    angles = np.linspace(-0.5, 0.5, 31) * length / radius
    path = radius * np.column_stack([np.sin(angles), np.ones(31), np.cos(angles)])
    rod = Rod.along(path, UPWARD, height, 0.01, 0.001)
    return Item(number, Part("slat", rod, steam_bent(WOODS["ash"]), (), paired=False), rod.mesh, {})


@pytest.mark.parametrize("tradition", TRADITIONS)
def test_a_traditional_pack_can_be_read_and_built_from(subjects, tradition):
    assert [check for check, passed in check_shop_pack(subjects[tradition]).items() if not passed] == []


@pytest.mark.parametrize("tradition", TRADITIONS)
def test_a_pack_says_what_its_tradition_needs_in_whole_millimetres(subjects, tradition, tmp_path):
    export("shop", tmp_path / "shop.pdf", subjects[tradition])
    texts = [text for page in read_pages(tmp_path / "shop.pdf") for text in page.texts]
    assert [phrase for phrase in PHRASES[tradition] if phrase not in " ".join(texts)] == []
    assert [text for text in texts if re.search(r"(^|⌀|× )\d+\.\d( ×|,|$)", text)] == []


def test_slats_of_one_curve_share_a_form_that_is_overbent():
    slats = [bent_slat(1, 0.5, 0.36), bent_slat(2, 0.5, 0.4), bent_slat(3, 0.4, 0.4)]
    shared, tighter = forms_of(slats)
    assert ([item.number for item in shared.items], tighter.items) == ([2, 1], slats[2:])
    radius, angle = 0.85 * 0.5, (0.4 + 2 * RUN_ON_M) / (0.85 * 0.5)
    face = shapely.LineString(shared.face)
    assert face.length == pytest.approx((radius - 0.005) * angle, abs=0.002)
    assert shared.face[:, 1].max() == pytest.approx((radius - 0.005) * (1 - np.cos(angle / 2)), abs=0.002)


def test_a_steam_bend_is_listed_and_drawn_flat():
    slat = bent_slat(1, 0.3, 0.4, 0.05 + 0.02 * np.sin(np.linspace(0, np.pi, 31)))
    blank, (outline,) = blank_of(slat), flat_pattern(slat).visible
    assert blank.finished == pytest.approx((0.4, 0.07, 0.01)) and blank.rough[0] == pytest.approx(0.55)
    assert (blank.stock.material, steaming_minutes(slat)) == ("ash", 25) and "riven" in blank.made_from
    convex_face = 0.4 * (0.3 + 0.005) / 0.3
    assert shapely.Polygon(outline).area == pytest.approx(convex_face * (0.05 + 0.04 / np.pi), rel=0.01)


def test_a_turnings_stations_describe_it_and_agree_with_its_tenon(subjects):
    leg = next(item for item in items_of(subjects["windsor"].result.chair) if item.part.name == "front_leg")
    profile, (tenon,) = Profile.of(leg), [mark.tenon for mark in leg.marks if not mark.is_host]
    assert np.abs(np.interp(profile.body[:, 0], *profile.stations.T) - profile.body[:, 1]).max() < 0.004
    assert profile.stations[:, 1].max() == leg.part.shape.sections[:, 0].max()
    assert profile.tenons[1][:, 1] == pytest.approx([tenon.width, tenon.tip_width], abs=0.001)
    assert profile.stations[-1, 0] == profile.tenons[1][0, 0]


def test_a_seat_is_drilled_from_its_flat_faces(subjects):
    seat = items_of(subjects["windsor"].result.chair)[0]
    assert {round(mark.point[2] / seat.size[2], 6) for mark in seat.marks} == {0, 1}
    assert max(mark.overburden for mark in seat.marks) > 0


def test_a_notched_seats_template_has_one_outline_with_every_depth_inside(subjects):
    seat = templates(ShopJob(subjects["arts-and-crafts"]))[0]
    half = shapely.polygonize(
        [shapely.union_all([*map(shapely.LineString, seat.lines["visible"] + seat.lines["guide"])])]
    )
    (half,) = half.geoms
    assert half.area < 0.995 * half.convex_hull.area and len(seat.depths) > 50
    assert all(half.distance(shapely.Point(point)) < 1e-5 for point, _ in seat.depths)


def test_weaving_gets_no_timber_or_template_and_the_cut_list_has_the_hardware(subjects, tmp_path):
    rows = {}
    for name in ("shaker", "windsor"):
        export("cut-list", tmp_path / "a.csv", subjects[name])
        rows[name] = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    job, seat = ShopJob(subjects["shaker"]), rows["shaker"][0]
    assert seat["material"] == "cotton tape" and f": {job.assembly.weave.length:g} m" in seat["buy"]
    assert all(item.process is not Process.WOVEN for item in job.blanks)
    assert not [each for each in templates(job) if each.name.startswith("seat")]
    assert {row["material"] for row in rows["shaker"][1:]} == {"white-oak"}
    listed = [int(count) for row in rows["windsor"] for count in re.findall(r"(\d+) × [a-z]", row["hardware"])]
    assert sum(listed) == sum(each.count for each in hardware_of(subjects["windsor"].result.chair.tree)) >= 4
