from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import JointKind, Role
from bodyaware_studio.chairs.blueprint import MIDDLE_ONLY, Blueprint
from bodyaware_studio.chairs.drafting.chair import BASES, draft
from bodyaware_studio.chairs.materials import THICKEST_WOOD_M
from bodyaware_studio.chairs.proportions import DEFAULTS, MEASURED, PROPORTIONS, ranges
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.style import EVERY_STYLE, STYLES, Style
from bodyaware_studio.evaluation.solid_checks import check_solids
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.joinery.tenons import SHOULDER_M, fit_tenons
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.training.parts_corpus import ANY_STYLE, sample_corpus

CONSTRUCTIONS = [
    Style("braced", "slats", "open"),
    Style("apron", "pad", "solid", "bar", "pad"),
    Style("stretchers", "slats", "open", "bar"),
    Style("legs", "ladder", "solid", headrest="pad"),
    Style("legs", "shell", "open", headrest="pad"),
    Style("sled", "slats", "open", "bar"),
    Style("cantilever", "pad"),
    Style("pedestal", "shell", "solid", "bar"),
    Style("apron", "none"),
]


def drafted(style, **values):
    return draft(Blueprint.of(style, values))


def with_part(assembly, name, change):
    """Return the assembly with one part's shape changed."""
    old = next(part for part in assembly.parts if part.name == name)
    new = replace(old, shape=change(old.shape))

    def swapped(part):
        return new if part is old else part

    return replace(
        assembly,
        parts=tuple(map(swapped, assembly.parts)),
        joints=tuple(replace(joint, part=swapped(joint.part), host=swapped(joint.host)) for joint in assembly.joints),
        clearances=tuple((swapped(first), swapped(second)) for first, second in assembly.clearances),
    )


def test_every_style_is_drafted_on_the_floor_with_one_seat_and_no_loose_part():
    for style in EVERY_STYLE:
        assembly = drafted(style)
        assert np.isfinite(assembly.surface.vertices).all(), style
        assert assembly.surface.bounds[0, 1] == pytest.approx(0, abs=1e-6), style
        frame = [part for part in assembly.parts if part.role is not Role.CUSHION]  # a cushion is glued and stapled on
        assert [part.name.startswith("seat") for part in frame].count(True) == 1
        assert {part for joint in assembly.joints for part in (joint.part, joint.host)} == set(frame), style


@pytest.mark.parametrize(
    "blueprint", [Blueprint.of(each, {}) for each in CONSTRUCTIONS] + sample_corpus(12, 3, ANY_STYLE)[0]
)
def test_the_finished_parts_make_the_chair_that_was_sat_in(blueprint):
    found = check_solids(draft(blueprint))
    assert found.closed and found.pieces == 1 and found.showing == []
    assert found.overlap < 0.001 and abs(found.lost) < 0.004  # a plank's notches leave it room to move
    assert found.thickest_wood < THICKEST_WOOD_M + 4e-4


def test_the_two_parts_of_every_joint_meet():
    bulging = Blueprint.of(Style("apron", "pad", "open"), {"back_cup": 0.0, "back_lumbar": 0.035, "seat_width": 0.345})
    for blueprint in [bulging, replace(bulging, lumbar_span=MIDDLE_ONLY), *sample_corpus(60, 4, ANY_STYLE)[0]]:
        for joint in draft(blueprint).joints:
            overlap = to_solid(joint.part.shape.mesh) ^ to_solid(joint.host.shape.mesh)
            assert overlap.volume() > 0, (blueprint, joint.label)


def test_the_checks_of_solids_can_fail():
    assembly = drafted(Style("apron", "none"))

    def moved(name, step):
        return check_solids(with_part(assembly, name, lambda rod: replace(rod, path=rod.path + step)))

    assert moved("front_rail", (0, 0.05, -0.05)).showing == ["seat"]
    assert moved("front_rail", (0, 0, -0.1)).overlap > 0.0001
    assert check_solids(replace(assembly, joints=())).overlap > 0.01
    apart = with_part(replace(assembly, joints=()), "front_rail", lambda rod: replace(rod, path=rod.path + (0, 0, 0.3)))
    assert check_solids(apart).pieces == 2


def test_a_frame_chairs_rear_posts_run_from_the_floor_to_the_top():
    assembly = drafted(Style("apron", "slats"))
    post = next(mesh for part, mesh in cut_parts(assembly).items() if part.name == "rear_post")
    assert post.bounds[:, 1] == pytest.approx(assembly.surface.bounds[:, 1], abs=0.012)


@pytest.mark.parametrize("style", CONSTRUCTIONS[:5])
def test_tenons_have_shoulders_are_blind_and_never_collide(style):
    tenons = fit_tenons(drafted(style))
    for joint, tenon in tenons.items():
        if joint.kind is JointKind.TENON:
            assert tenon.shoulder >= SHOULDER_M - 3e-4 and tenon.held >= 0.008
            assert tenon.thickness == pytest.approx((tenon.thickness + 2 * tenon.shoulder) / 3, abs=0.0015)
        if tenon.is_through:
            continue
        tip = to_solid(tenon.mesh).trim_by_plane(tenon.axes[0], tenon.axes[0] @ tenon.root + 0.8 * tenon.held)
        assert (tip - to_solid(joint.host.shape.mesh)).volume() < 0.02 * tip.volume(), joint.label
    for first, second in combinations(tenons.values(), 2):
        assert (to_solid(first.mesh) ^ to_solid(second.mesh)).volume() < 1e-12


def test_a_curved_rails_mortises_are_square_unless_its_grain_would_run_out_of_the_tenon():
    def tenons(cup):
        found = fit_tenons(drafted(Style("apron", "ladder"), back_cup=cup))
        return [tenon for joint, tenon in found.items() if joint.part.name == "rung"]

    assert [tenon.axes[0, 0] for tenon in tenons(0.015)] == [1] * 4
    assert all(tenon.axes[0, 0] < 0.98 and tenon.skew < 10 for tenon in tenons(0.055))


def test_a_rail_too_curved_for_a_plank_is_laminated():
    def materials(cup):
        parts = drafted(Style("apron", "ladder"), back_cup=cup).parts
        return {part.material.name for part in parts if part.name == "rung"}

    assert (materials(0.015), materials(0.055)) == ({"white-oak"}, {"laminated white-oak"})


@pytest.mark.parametrize("style", CONSTRUCTIONS)
def test_a_chair_measures_what_its_blueprint_says(style):
    blueprint = Blueprint.of(style, {"seat_height": 0.47, "seat_slope": 5.0, "back_angle": 107.0, "seat_dish": 0.012})
    sizes = PreparedChair.of(draft(blueprint).surface).seat.dimensions
    for name in blueprint.values.keys() & set(MEASURED):
        within = 1.0 if DEFAULTS[name] > 1 else 0.0005 if name == "seat_height" else 0.007
        assert sizes[name] == pytest.approx(blueprint[name], abs=within), name


@pytest.mark.parametrize("style", CONSTRUCTIONS)
def test_every_number_that_a_style_offers_changes_its_chair(style):
    blueprint = Blueprint.of(style, {"seat_height": 0.7, "foot_rail_drop": 0.3})
    before = draft(blueprint).surface.vertices

    def changes(name, value):
        after = draft(blueprint.with_values({name: value}, {name})).surface.vertices
        return after.shape != before.shape or np.abs(after - before).max() > 1e-4

    assert [name for name, ends in ranges(style).items() if not any(changes(name, end) for end in ends)] == []


def test_where_numbers_clash_the_locked_one_stays():
    deep = {"seat_cup": 0.02, "seat_dish": 0.015, "seat_thickness": 0.02}
    assert Blueprint.of(Style(), deep)["seat_thickness"] == pytest.approx(0.047)
    thin = Blueprint.of(Style(), deep, locked={"seat_thickness"})
    assert thin["seat_thickness"] == 0.02 and thin.violated_constraints() == []


def test_every_base_has_a_drafting_function_and_the_documented_names_exist():
    assert BASES.keys() == set(STYLES["base"]) >= {"legs", "stretchers", "apron", "sled", "cantilever", "pedestal"}
    assert {*MEASURED, "leg_size"} <= PROPORTIONS.keys()
