import csv
import re

import numpy as np
import pytest
import shapely

from bodyaware_studio.chairs.assembly import JointKind, Part
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.materials import WOODS, steam_bent
from bodyaware_studio.chairs.rods import UPWARD, Rod
from bodyaware_studio.evaluation.pack_checks import read_pages
from bodyaware_studio.evaluation.shop import check_shop_pack
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.workshop.assembly_order import AssemblyStep, glue_ups
from bodyaware_studio.fabrication.workshop.contacts import cope_angle, mitre_of
from bodyaware_studio.fabrication.workshop.forms import RUN_ON_M, forms_of, offsets_from_chord, steaming_minutes
from bodyaware_studio.fabrication.workshop.items import Item, Process, items_of
from bodyaware_studio.fabrication.workshop.levelling import levelling_marks
from bodyaware_studio.fabrication.workshop.stock import blank_of
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.sections import describe_sections
from bodyaware_studio.reporting.exports.shop.sketch import flat_pattern, from_middle, pattern
from bodyaware_studio.reporting.exports.shop.templates import templates
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus

TRADITIONS = ("windsor", "shaker", "arts-and-crafts", "danish")
PHRASES = {
    "windsor": (
        "Drill every hole now",
        "reamed to",
        "the deck flat",
        "pommel",
        "Bevel its underside",
        "Wedge",
        "one glue-up",
        "6° included",
        "no lead screw",
    ),
    "shaker": (
        "Weaving the seat",
        "cotton chair tape",
        "tacks",
        "Steam for",
        "a spare back post",
        "only then shape the finial",
        "stands off the string",
        "own axis",
        "its profile, with its diameters",
    ),
    "arts-and-crafts": (
        "right through",
        "proud",
        "Button",
        "Corner block",
        "swells and shrinks",
        "evenly from both sides",
        "Level it",
        "Mitre the tenon",
    ),
    "danish": (
        "L-shaped nails",
        "paper cord",
        "Finger joint",
        "two templates",
        "bottom of the cope",
        "the strips for the crest",
    ),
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


@pytest.fixture(scope="module")
def slat_backs():
    """The parts of three Arts and Crafts chairs with bent top rails. The last one's tenons lean in the posts."""
    blueprints = [each for each in sample_corpus(30, 1, FAMILIES[2:3])[0] if each.style.back == "slats"]
    return [{item.part.name: item for item in items_of(PartsChair(each))} for each in blueprints[:3]]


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


def item_named(subject, name):
    return next(item for item in items_of(subject.result.chair) if item.part.name == name)


@pytest.mark.parametrize("tradition", ["shaker", "danish"])
def test_the_strands_fit_between_the_rails_shoulders(subjects, tradition):
    weave = subjects[tradition].result.chair.tree.weave
    warp, weft = weave.pitches
    for name, count, pitch, unused in (
        ("rear_rail", weave.full_warps, warp, warp),
        ("front_rail", weave.warps, warp, 2 * warp),
        ("side_rail", weave.wefts, weft, weft),
    ):
        room = np.linalg.norm(np.subtract(*(mark.point for mark in item_named(subjects[tradition], name).marks)))
        assert room - unused - 0.004 < count * pitch <= room + 0.0005


def test_a_template_has_each_mortises_mouth_at_its_own_size(slat_backs):
    post = slat_backs[-1]["rear_post"]
    view = int(abs(post.axes[1, 0]) > 0.7)  # from the side
    mouths = [shapely.Polygon(line) for line in pattern(post, view).hidden if len(line) > 2]
    marks = [mark for mark in post.marks if mark.plug and abs(mark.outward[2 - view]) > 0.7]
    assert min(abs(mark.outward[2 - view]) for mark in marks) < np.cos(np.radians(3))
    for mouth, mark in zip(mouths, marks, strict=True):
        assert mouth.area == pytest.approx(mark.tenon.width * mark.tenon.thickness, rel=0.06)
        assert mouth.centroid.coords[0] == pytest.approx(mark.point[[0, 1 + view]])


def test_a_wrapped_template_has_no_shoulder_and_agrees_with_the_table(subjects, slat_backs):
    for rail in (each["top_rail"] for each in slat_backs):
        runs = np.concatenate([np.diff(line, axis=0) for line in flat_pattern(rail).visible])
        assert np.abs(runs[:, 1]).max() < 0.005 and np.abs(runs[:, 0]).sum() > 1.6 * rail.straight_length
    comb = item_named(subjects["danish"], "crest")
    sketch, holes = flat_pattern(comb), [mark for mark in comb.marks if mark.plug]
    on_template = [abs(sketch.marks[mark.letter][0] - sketch.size[0] / 2) for mark in holes]
    assert holes and [from_middle(comb, mark) for mark in holes] == pytest.approx(on_template, abs=0.001)


def test_a_chamfer_is_not_described_as_a_taper(subjects):
    job = ShopJob(subjects["arts-and-crafts"])
    post = next(item for item in job.blanks if item.part.name == "rear_post")
    text, tip = describe_sections(job, post, post.part.shape), job.fmt(*post.part.shape.sections[-1, :2])
    assert re.search("Chamfer its far end all round, [67] along and 8 in", text) and tip not in text


def test_the_offsets_of_an_arc_are_those_of_its_circle():
    chord, offsets = offsets_from_chord(bent_slat(1, 0.3, 0.4), np.array([0.1, 0.2]))
    assert chord == pytest.approx(0.6 * np.sin(2 / 3), abs=0.001)
    assert offsets == pytest.approx(0.3 * (np.cos([1 / 3, 0]) - np.cos(2 / 3)), abs=0.001)


def test_a_mitre_and_a_cope_are_given_as_the_finished_rail_has_them(subjects):
    rail = item_named(subjects["danish"], "side_rail")
    for mark in rail.marks:
        tenon, leg = mark.tenon, mark.joint.host.shape
        heights = tenon.root[1] + np.array([-0.015, 0.015])
        low, high = leg.at(np.array([leg.distance_at_height(each) for each in heights])) @ tenon.axes[0]
        assert cope_angle(leg, tenon) == pytest.approx(np.degrees(np.arcsin((high - low) / 0.03)), abs=1)
    tenons = [
        mark.tenon for subject in subjects.values() for item in items_of(subject.result.chair) for mark in item.marks
    ]
    mitred = [each for each in tenons if each and each.mitre is not None]
    assert mitred
    for tenon in mitred:
        along = (tenon.mesh.vertices - tenon.root) @ tenon.axes[0]
        assert mitre_of(tenon).short == pytest.approx(along[along > 0].min(), abs=0.001)


def test_what_must_still_move_is_not_glued_early(subjects):
    def steps(assembly, *names):
        return {step for joint, step in glue_ups(assembly).items() if joint.part.name in names}

    windsor, shaker = (subjects[name].result.chair.tree for name in ("windsor", "shaker"))
    assert steps(windsor, "front_leg", "rear_leg", "side_stretcher", "cross_stretcher") == {AssemblyStep.UNDER_SEAT}
    (wedged,) = [step for joint, step in glue_ups(shaker).items() if joint.kind is JointKind.WEDGED]
    assert wedged is AssemblyStep.FORE_AND_AFT
    trees = (PartsChair(each).tree for each in sample_corpus(30, 1, FAMILIES[:1])[0])
    bent = next(
        tree for tree in trees if all(each.material.splitting is None for each in tree.parts if each.name == "spindle")
    )
    assert len(steps(bent, "spindle")) == 1 and steps(bent, "spindle") != {AssemblyStep.ON_SEAT}


def test_the_levelling_marks_lie_on_the_chair(subjects):
    tree = subjects["windsor"].result.chair.tree
    marks, plank = levelling_marks(tree), tree.seat.shape.form
    aheads = plank.seat.depth - marks.inset - np.array([0, marks.apart])
    assert [marks.front, marks.rear] == pytest.approx(plank.underside(aheads), abs=0.0005)
    marks = levelling_marks(subjects["shaker"].result.chair.tree)
    tops = [item_named(subjects["shaker"], name).finished.bounds[1, 1] for name in ("front_rail", "rear_rail")]
    assert [marks.front, marks.rear] == pytest.approx(tops, abs=0.001)
