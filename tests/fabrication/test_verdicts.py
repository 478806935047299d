"""A chair that is said to hold must hold: under other people, across the grain, and in ordinary materials."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.materials import SEAT_GRAINS, WOODS
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.rib_version import as_ribs
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.rating import try_rating
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.strength.check import AssemblyAnalysis, check_strength
from bodyaware_studio.fabrication.strength.load_cases import LoadSites, standard_cases
from bodyaware_studio.fabrication.strength.sizing import size_to_hold
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.fabrication.workshop.items import items_of
from bodyaware_studio.fabrication.workshop.stock import blank_of
from bodyaware_studio.geometry.mesh import box, join
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.structure import structural_advice, verdict
from bodyaware_studio.scoring.support import Support

FLAT = {"seat_cup": 0, "seat_dish": 0, "seat_roll": 0, "seat_slope": 0, "seat_flare": 1.0}


def under(assembly, name):
    """Return the analysis, the first standard case of this name, and the findings under it."""
    analysis = AssemblyAnalysis(assembly)
    case = next(each for each in standard_cases(LoadSites.of(assembly), analysis.model) if each.name == name)
    return analysis, case, {finding.where: finding for finding in analysis.findings([case])}


@pytest.mark.parametrize(
    "style",
    [
        {"base": "stretchers", "back": "slats", "arms": "none"},
        {"base": "legs", "back": "shell", "arms": "open"},
        {"base": "cantilever", "back": "pad", "arms": "none"},
    ],
)
def test_nobody_under_the_rating_breaks_or_tips_the_chair(studio, style):
    small, dining = Person("small", "female", {"stature": 1.58, "weight": 55.0}), Support(use="dining")
    original = studio.sit(small, studio.conditioned(Design(seed=3, style=style), small, dining), dining)
    trial = try_rating(original, 0)
    assert trial.rated_kg >= 110 and trial.seated >= 5 and not trial.failures
    too_heavy = Person("heavy", "male", {"stature": 2.1, "weight": trial.rated_kg + 2})
    over = studio.sit(too_heavy, original.chair, dining)
    assert not over.is_sound and over.strength.rated_kg == pytest.approx(trial.rated_kg)


def test_the_rating_stops_where_the_chair_would_tip(studio, man):
    strong = size_to_hold(draft(Blueprint.of(Style("stretchers", "ladder"), {"leg_rake": 10.0})), 200, ())
    result = studio.sit(man, PartsChair.of(strong))
    rated_kg = result.strength.rated_kg
    assert 110 < rated_kg < 190 < check_strength(strong, 80).rated_kg
    lighter, heavier = (check_tipping(result.chair, result.prepared, rated_kg + more) for more in (-1, 1))
    assert lighter.passes and not heavier.passes
    assert f"up to {math.floor(rated_kg / 0.45359237)} lb" in verdict(result, Units(imperial=True))


@pytest.mark.parametrize(("grain", "axis"), [("side-to-side", 2), ("front-to-back", 0)])
def test_a_plank_is_judged_by_its_strength_across_the_grain(grain, axis):
    """Statics gives the whole moment across the middle of a stool on sliding feet, and so the mean stress there."""
    blueprint = Blueprint.of(Style("legs", "none"), FLAT | {"seat_thickness": 0.04, "leg_splay": 10.0}, "white-pine")
    analysis, _, found = under(assembly := draft(replace(blueprint, seat_grain=grain)), "seat load")
    lever = np.abs(analysis.model.frame.nodes[analysis.model.frame.feet, axis]).mean() - 0.045
    mean_stress = 1300 / 2 * lever / (assembly.seat.shape.form.size[axis == 0] * 0.04**2 / 6)
    assert 1 < found["seat"].utilisation / (mean_stress / (0.35 * 2.1e6)) < 2
    assert found["seat"].utilisation > 1


def test_hankinsons_formula_meets_the_handbook():
    oak = WOODS["white-oak"]
    assert (oak.off_grain(0).rupture, oak.off_grain(1).rupture) == pytest.approx((105e6, 5.5e6))
    # The Wood Handbook gives 81 and 55 % of the bending strength at slopes of 1 in 10 and 1 in 5.
    shares = [oak.off_grain(math.sin(math.atan(slope))).rupture / oak.rupture for slope in (0.1, 0.2)]
    assert shares == pytest.approx([0.81, 0.55], abs=0.05)


def test_a_sawn_post_is_weaker_where_its_grain_runs_out():
    blueprint = Blueprint.of(Style("apron", "ladder"), {"back_angle": 115, "leg_rake": 20})
    beams = AssemblyAnalysis(draft(blueprint)).model.beams
    least = {
        name: min(b.material.rupture for b in beams if b.part and b.part.name == name)
        for name in ("rear_post", "side_rail")
    }
    assert least["side_rail"] == pytest.approx(105e6) and least["rear_post"] < 0.5 * 105e6


def test_the_grain_is_laid_as_the_load_needs_and_the_cut_list_follows():
    blueprint = Blueprint.of(Style("legs", "pad"), FLAT | {"seat_width": 0.4, "seat_depth": 0.48, "leg_rake": 20})
    assembly = size_to_hold(draft(blueprint), 110, ())
    assert assembly.blueprint.seat_grain == "front-to-back" and check_strength(assembly, 110).holds
    assert not check_strength(draft(replace(assembly.blueprint, seat_grain="side-to-side")), 110).holds
    blank = blank_of(items_of(PartsChair.of(assembly))[0])
    assert "front to back" in blank.grain and blank.finished[0] > 0.48 and blank.finished[1] < 0.42
    assert abs(assembly.seat.shape.stock_axes[0, 2]) > 0.99


def test_a_pine_seat_that_would_split_either_way_becomes_plywood_and_keeps_its_hollow(studio, man):
    blueprint = Blueprint.of(Style("legs", "pad"), {"leg_splay": 12, "leg_rake": 20}, "white-pine")
    as_written, assembly = studio.sit(man, PartsChair.of(draft(blueprint))), size_to_hold(draft(blueprint), 110, ())
    assert as_written.strength.weakest.where == "seat" and as_written.strength.rated_kg == 0
    assert "a seat of stacked plywood" in structural_advice(as_written, Units())
    assert assembly.blueprint.seat_grain == "plywood" and assembly.blueprint["seat_cup"] == blueprint["seat_cup"]
    assert verdict(studio.sit(man, PartsChair.of(assembly))).endswith("and all-birch plywood.")
    blank = blank_of(items_of(PartsChair.of(assembly))[0])
    assert blank.stock == ("plywood", 0.018, 0) and blank.finished[2] <= blank.rough[2] < blank.finished[2] + 0.018


@pytest.mark.parametrize("grain", SEAT_GRAINS)
def test_a_program_keeps_the_seats_grain_and_one_that_names_none_is_side_to_side(grain):
    program = PartsChair.of(draft(replace(Blueprint.of(Style("legs", "pad"), {}), seat_grain=grain))).program
    assert parse_program(program).seat_grain == grain
    assert parse_program(program.replace("seat_grain =", "# ")).seat_grain == "side-to-side"


def test_a_cantilever_stays_under_two_thirds_of_ordinary_tubes_yield(studio, man, tmp_path):
    result = studio.sit(man, studio.conditioned(Design(style={"base": "cantilever"}), man))
    tube = next(each for each in result.strength.findings if each.where == "side frame")
    diameter, wall = tube.place.shape.sections[0, 0], tube.place.shape.wall
    stress = tube.moment / (math.pi * (diameter**4 - (diameter - 2 * wall) ** 4) / 32 / diameter)
    assert 60e6 < stress < 0.66 * 220e6
    assert "E220" in verdict(result) and "birch veneer" in verdict(result)
    export("chair", tmp_path / "a.stl", Subject([result], ["a"]))
    assert b"E220 steel and birch plywood." in (tmp_path / "a.stl").read_bytes()[:80]


def test_a_verdict_names_only_the_materials_that_the_chair_has(studio, man):
    wooden = studio.sit(man, studio.conditioned(Design(style={"base": "apron", "back": "ladder", "arms": "none"}), man))
    assert verdict(wooden).endswith("Not tested.")
    assert verdict(as_ribs(wooden).result).endswith("The check assumes all-birch plywood.")


@pytest.mark.parametrize("style", [Style("legs", "shell"), Style("sled", "pad", "open"), Style("apron", "pad")])
def test_a_panels_screws_carry_force_and_no_moment(style):
    analysis, case, _ = under(draft(Blueprint.of(style, {})), "back load")
    model, frame = analysis.model, analysis.model.frame
    forces = frame.end_forces(frame.displacements(case.loads[None], [case.supports]))[0, :, 0]
    joints = [model.beams[twin].joint for twin in model.originals]
    screws = [
        bool(each and each.kind is JointKind.SCREWS and Panel in (type(each.part.shape), type(each.host.shape)))
        for each in joints
    ]
    assert np.abs(forces[screws, :3]).max() > 300 and np.abs(forces[screws, 3:]).max() < 1e-6


def test_an_arm_is_pushed_sideways():
    assembly = draft(Blueprint.of(Style("legs", "none", "open"), {"arm_post_size": 0.016}))
    _, _, findings = under(assembly, "sideways arm load")
    posts = [each for name, each in findings.items() if name.startswith("joint of seat to")]
    moments = [each.moment for each in posts if "arm post" in each.where]
    assert sum(moments) == pytest.approx(300 * assembly.blueprint["arm_height"], rel=0.15)
    assert not check_strength(assembly, 110).holds


def test_a_carving_between_the_grillages_nodes_weakens_the_seat():
    blueprint = Blueprint.of(Style("braced", "ladder"), FLAT | {"seat_thickness": 0.034})
    depths = np.zeros((ROWS, COLUMNS))
    depths[4:9, 1:5] = 0.025  # under the sit bones
    plain, carved = (draft(replace(blueprint, carving=each)) for each in (None, Carving.of(depths, 0.0)))
    before, after = (check_strength(assembly, 110).utilisation_of(assembly.seat) for assembly in (plain, carved))
    assert after > 1.5 * before


def test_carving_never_makes_a_sound_chair_fail(studio):
    heavy = Person("heavy", "male", {"stature": 1.9, "weight": 140.0})
    for seed in (0, 1):
        chair = studio.conditioned(Design(seed=seed, style={"base": "cantilever"}), heavy)
        carved = carve(studio, chair, [heavy], Support())
        assert carved.carving and studio.sit(heavy, carved).is_sound


def test_the_plywood_version_of_a_groups_chair_holds_the_heaviest(command, tmp_path):
    (tmp_path / "two.csv").write_text("name,stature_cm,weight_kg\nAda,155,48\nBo,188,135\n")
    options = "--together", "--tradition", "none", "--out", "a", "--export", "cnc", "--json"
    records = command("design", "two.csv", *options).records
    assert min(each["cnc"]["structure"]["rated_kg"] for each in records if each["variant"] == "conditioned") >= 135


def stool(*more, feet=((0.19, 0.19), (-0.19, 0.19), (0.19, -0.19), (-0.19, -0.19))):
    legs = [box((x - 0.01, 0, z - 0.01), (x + 0.01, 0.66, z + 0.01)) for x, z in feet]
    chair = MeshChair(join([box((-0.2, 0.66, -0.2), (0.2, 0.7, 0.2)), *legs, *more]))
    return check_tipping(chair, chair.prepare(), 80)


def test_a_foot_rail_ahead_of_the_feet_tips_the_chair():
    assert stool().passes and "by the foot rail" not in stool().margins
    inside, ahead = (stool(box((-0.2, 0.28, z - 0.01), (0.2, 0.3, z + 0.01))) for z in (0.17, 0.26))
    assert inside.passes and ahead.worst_case == "by the foot rail"
    assert ahead.margins["by the foot rail"] == pytest.approx(0.2 - (600 * 0.26 + 20 * 0.3) / (600 + 29.4), abs=0.003)


def test_a_seat_whose_corners_overhang_its_feet_tips():
    diamond = stool(feet=((0, 0.22), (0, -0.22), (0.22, 0), (-0.22, 0)))
    assert [case for case, margin in diamond.margins.items() if margin < 0] == ["over a front corner"]
