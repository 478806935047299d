import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.materials import FRONT_TO_BACK, STACKED_PLYWOOD, STEEL, steam_bent
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.evaluation.making_checks import check_making
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.joinery.hardware import (
    SCREW_COVER_M,
    SCREW_LENGTHS_MM,
    HardwareKind,
    drill_sizes,
    hardware_of,
)
from bodyaware_studio.fabrication.joinery.movement import rail_of, seat_movement
from bodyaware_studio.fabrication.joinery.tenons import END_GRAIN_M, fit_tenons
from bodyaware_studio.fabrication.joinery.tooling import CHISELS, choose_drills
from bodyaware_studio.fabrication.joinery.wood_checks import wood_notes
from bodyaware_studio.fabrication.strength.joint_strength import tenon_capacity
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.training.parts_corpus import ANY_STYLE, FAMILIES, sample_corpus
from tests.fabrication.test_joinery import drafted, with_part

FRAME = Style("apron", "slats")
WINDSOR = Style("stretchers", "bow", "open", tradition="windsor")
DANISH = Style("braced", "crest", "open", seat="woven", tradition="danish")


@cache
def unpicked():
    """Return chairs of every kind, of which a third are children's."""
    blueprints = sample_corpus(18, 1, FAMILIES)[0] + sample_corpus(18, 1, ANY_STYLE)[0]
    return [draft(each.scaled((1.0, 1.0, 0.6)[number % 3])) for number, each in enumerate(blueprints)]


def tenon_of(assembly, part, host):
    tenons = fit_tenons(assembly).items()
    return next((joint, tenon) for joint, tenon in tenons if (joint.part.name, joint.host.name) == (part, host))


def is_whole_mm(size):
    return 1000 * size == pytest.approx(round(1000 * size), abs=1e-6)


def test_every_glued_joint_is_sized_for_standard_tools_and_fits_its_part():
    for assembly in unpicked():
        making = check_making(assembly)
        assert making.few_standard_drills and making.tubes_are_sold and making.bends_are_wide, assembly.blueprint
        for joint, tenon in fit_tenons(assembly).items():
            if joint.kind is not JointKind.SPLICE:
                assert all(map(is_whole_mm, (tenon.width, tenon.thickness, tenon.length))), joint.label
            if joint.kind is JointKind.TENON:
                assert round(1000 * tenon.thickness) in CHISELS
            if tenon.is_round:
                rod = joint.part.shape
                assert tenon.drill <= tenon.tip_width + 1e-9 and tenon.drill in drill_sizes(assembly)
                assert tenon.width <= rod.section_at(rod.nearest(tenon.root))[:2].min() + 1e-5, joint.label


def test_drills_are_shared_so_that_no_hole_is_too_large_and_the_important_ones_lose_least():
    holes = [(0.0095, 1), (0.012, 1), (0.017, 1), (0.0195, 1), (0.026, 1), (0.033, 1)]
    assert choose_drills(holes, 6) == [0.008, 0.011, 0.016, 0.019, 0.025, 0.032]
    assert choose_drills(holes, 3)[0] == 0.008 and 0.032 not in choose_drills(holes, 3)
    assert 0.032 in choose_drills([*holes, (0.033, 50)], 3)


def test_the_checks_of_tubes_can_fail():
    sled = drafted(Style("sled", "pad"))
    fatter = check_making(with_part(sled, "runner", lambda rod: replace(rod, sections=1.03 * rod.sections)))
    assert not check_making(sled).faults and not fatter.tubes_are_sold and not fatter.bends_are_wide


def test_a_hole_at_the_edge_of_its_host_is_found():
    stool = drafted(Style("legs", "none"))
    moved = with_part(stool, "front_leg", lambda rod: replace(rod, path=rod.path + (0.04, 0, 0)))
    assert (check_making(stool).breaking_out, check_making(moved).breaking_out) == ([], ["joint of seat to front leg"])


def test_a_wedged_leg_is_tapered_flush_and_wedged_across_the_grain():
    for grain in ("side-to-side", FRONT_TO_BACK):
        assembly = draft(replace(drafted(WINDSOR).blueprint, seat_grain=grain))
        joint, tenon = tenon_of(assembly, "front_leg", "seat")
        assert tenon.width - tenon.tip_width == pytest.approx(2 * tenon.held * math.tan(math.radians(3)))
        assert tenon.axes[1] @ assembly.seat.shape.stock_axes[0] == pytest.approx(0, abs=1e-6)
    leg, seat = to_solid(cut_parts(assembly)[joint.part]), to_solid(assembly.seat.shape.mesh)
    upper_half = leg.trim_by_plane(tenon.axes[0], tenon.axes[0] @ tenon.root + tenon.held / 2)
    assert (upper_half - seat).volume() < 1e-3 * upper_half.volume()
    assert upper_half.volume() == pytest.approx(math.pi / 8 * tenon.width_at(0.75 * tenon.held) ** 2 * tenon.held, 0.1)
    wedges = [each for each in hardware_of(assembly) if each.kind is HardwareKind.WEDGE]
    assert {each.joint for each in wedges} == {each for each in assembly.joints if each.kind is JointKind.WEDGED}


def test_a_splices_fingers_interlock_and_fill_the_joint():
    assembly = drafted(DANISH)
    joint, tenon = tenon_of(assembly, "arm", "crest")
    arm, crest = (to_solid(cut_parts(assembly)[part]) for part in (joint.part, joint.host))
    along, start = tenon.axes[0], tenon.axes[0] @ tenon.root + tenon.length / 2
    near = to_solid(tenon.mesh).trim_by_plane(along, start - 0.001).trim_by_plane(-along, -start - 0.001)
    whole = (near ^ to_solid(joint.host.shape.mesh)).volume()
    assert [(near ^ each).volume() / whole for each in (arm, crest)] == pytest.approx([0.5, 0.5], abs=0.1)
    assert (arm ^ crest).volume() < 1e-9


def test_tenons_that_meet_are_mitred_and_a_mortise_near_an_end_gets_a_horn():
    assembly = drafted(FRAME)
    (joint, side), (_, front) = (tenon_of(assembly, rail, "front_leg") for rail in ("side_rail", "front_rail"))
    assert min(side.length, front.length) >= 0.024 and (to_solid(side.mesh) ^ to_solid(front.mesh)).volume() == 0
    assert front.horn >= 0.02 and tenon_of(assembly, "rear_rail", "rear_post")[1].horn == 0
    leg = joint.host.shape
    assert leg.length - leg.nearest(front.root) - front.width / 2 >= END_GRAIN_M - 0.001
    assert is_whole_mm(front.root[1] - leg.mesh.bounds[0, 1])


def test_a_mortise_that_is_nearly_square_is_made_square():
    def leans(slope):
        assembly = with_part(drafted(FRAME), "side_rail", lambda rod: _sloped(rod, slope))
        return math.degrees(math.asin(abs(tenon_of(assembly, "side_rail", "front_leg")[1].axes[0, 1])))

    assert [leans(1.4), leans(4.0)] == pytest.approx([0, 4], abs=0.05)


def _sloped(rod, degrees):
    path = rod.path.copy()
    path[0, 1] = path[1, 1] - math.tan(math.radians(degrees)) * np.linalg.norm((path[1] - path[0])[[0, 2]])
    return replace(rod, path=path)


def test_a_plank_is_fixed_to_one_rail_and_slides_by_what_its_wood_moves():
    oak = drafted(FRAME)
    movement, depth = seat_movement(oak), np.ptp(oak.seat.shape.mesh.vertices[:, 2])
    assert movement.total == pytest.approx(0.00365 * 4 * depth, rel=0.02)
    fixings = {
        (rail_of(each.joint).name, each.kind.value) for each in hardware_of(oak) if each.joint not in fit_tenons(oak)
    }
    assert {each for each in fixings if each[1] != "screw"} == {
        ("rear_rail", "cleat"), ("side_rail", "button"), ("front_rail", "button"),
    }  # fmt: skip
    assert max(each.travel for each in hardware_of(oak)) == pytest.approx(movement.total / 2, abs=0.001)
    assert sum(each.count for each in hardware_of(oak) if each.kind is HardwareKind.CORNER_BLOCK) == 4
    assert seat_movement(draft(replace(oak.blueprint, wood="cherry"))).total < 0.7 * movement.total
    assert seat_movement(draft(replace(oak.blueprint, seat_grain=STACKED_PLYWOOD))) is None
    assert abs(seat_movement(draft(replace(oak.blueprint, seat_grain=FRONT_TO_BACK))).across[0]) == pytest.approx(1)


def test_screws_are_sold_bite_and_cannot_come_through():
    screws = [each for chair in unpicked() for each in hardware_of(chair) if each.kind is HardwareKind.SCREW]
    assert all(round(1000 * each.size[1]) in SCREW_LENGTHS_MM and each.bite >= 0.006 for each in screws)
    for thickness in (0.010, 0.014, 0.02):
        sled = drafted(Style("sled", "none"), shell_thickness=thickness, leg_size=0.025)
        for screw in hardware_of(sled):
            assert screw.joint.host.material is STEEL
            past_tube = screw.size[1] + screw.sunk - screw.joint.host.shape.sections[0, 0]
            assert 0.005 <= past_tube <= thickness - SCREW_COVER_M
    thin = draft(drafted(Style("sled", "none")).blueprint.scaled(0.5))
    assert {each.kind for each in hardware_of(thin)} == {HardwareKind.BOLT}


def test_short_grain_and_wide_glue_lines_are_noted_and_weaken_the_joint():
    def notes(**values):
        return [f"{note.part.name}: {note.text}" for note in wood_notes(drafted(Style("apron", "pad"), **values))]

    assert notes(leg_rake=3, back_angle=95, back_lumbar=0) == []
    assert any(each.startswith("rear_post: Short grain") for each in notes(leg_rake=28))
    assert any(each.startswith("side_rail: Glue only the middle") for each in notes(apron_height=0.125))
    joint, tenon = tenon_of(drafted(WINDSOR), "front_leg", "seat")
    straight, skewed = (tenon_capacity(joint, replace(tenon, skew=skew), 1.0).strong for skew in (0, 15))
    assert skewed / straight == pytest.approx(0.45, abs=0.01)  # Hankinson's formula for white oak
    bent = replace(joint, part=replace(joint.part, material=steam_bent(joint.part.material)))
    assert tenon_capacity(bent, replace(tenon, skew=15), 1.0).strong < skewed
