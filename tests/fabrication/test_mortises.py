"""What holes and mortises leave of the parts that they are cut in."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.rods import SIDEWAYS, Rod
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.evaluation.making_checks import check_making
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.strength.net_section import net_shares
from bodyaware_studio.fabrication.strength.sizing import size_to_hold
from bodyaware_studio.geometry.solids import to_solid
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from tests.fabrication.test_joinery import drafted
from tests.fabrication.test_sound_joinery import tenon_of, unpicked

SHAKER = Style("braced", "ladder", seat="woven", tradition="shaker")
MISSION = Style("braced", "slats", tradition="arts-and-crafts")


def test_a_through_mortise_leaves_what_the_handbooks_sections_have():
    post = Rod.along([(0, 0.1, 0), (0, 1, 0)], SIDEWAYS, 0.04, 0.04, 0.0)
    axes = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])
    slot = Tenon(np.array([0, 0.5, -0.02]), axes, 0.05, 0.028, 0.045, 0.04, 0.0, 0.0, False)
    assert net_shares(post, slot, [slot]) == pytest.approx([0.3, 0.3, 1 - 0.7**3], abs=0.01)
    aside = replace(slot, root=np.array([-0.02, 0.6, 0]), axes=axes[[2, 1, 0]] * [[-1], [1], [1]])
    assert net_shares(post, slot, [slot, aside]) == pytest.approx(net_shares(post, slot, [slot]))
    crossing = replace(aside, root=np.array([-0.02, 0.5, 0]))
    assert net_shares(post, slot, [slot, crossing])[0] == pytest.approx(0.3**2, abs=0.01)


def test_a_shaker_post_is_sized_by_what_its_rails_holes_leave():
    slim = drafted(SHAKER, leg_size=0.039, apron_height=0.035)
    weakest = check_strength(slim, 110).weakest
    assert weakest.where == "back post" and weakest.utilisation > 1.2
    assert weakest.moment / (math.pi * 0.039**3 / 32) < 0.8 * 0.35 * weakest.place.material.rupture
    sound = size_to_hold(slim, 110, ())
    assert check_strength(sound, 110).holds and sound.blueprint["leg_size"] <= 0.046
    assert {tenon_of(sound, rail, "back_post")[1].width for rail in ("side_rail", "rear_rail")} == {0.019}


def test_a_slat_is_notched_for_an_arm_whose_tenon_stays_whole():
    notches = []
    for height in np.arange(0.17, 0.27, 0.01):
        assembly = drafted(SHAKER._replace(arms="open"), arm_height=height, leg_size=0.041)
        arm = tenon_of(assembly, "arm", "back_post")[1]
        assert arm.mitre is None and arm.held == pytest.approx(1.5 * arm.width, abs=0.001)
        for joint, slat in fit_tenons(assembly).items():
            if joint.kind is JointKind.HOUSING:
                assert slat.length >= 0.02 and (to_solid(slat.mesh) ^ to_solid(arm.mesh)).volume() == 0
                notches += [slat.notch[1] - slat.notch[0]] if slat.notch else []
    assert min(notches) < 0.015 < max(notches) < 0.035


def test_blind_mortises_leave_wood_under_their_corners_and_room_for_glue():
    for assembly in unpicked():
        scale = assembly.blueprint.scale
        for joint, tenon in fit_tenons(assembly).items():
            if joint.kind is JointKind.TENON:
                assert tenon.depth - tenon.length == pytest.approx(0.001)
            elif joint.kind is JointKind.ROUND_TENON:
                assert tenon.length <= max(1.5 * tenon.width, 0.022 * scale) + 1e-6
            else:
                continue
            ways = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]) * [tenon.width, tenon.thickness] / 2
            bottom = tenon.root + tenon.depth * tenon.axes[0] + ways @ tenon.axes[1:]
            under = TriangleTree.of(joint.host.shape.mesh).cast(bottom, tenon.axes[0])[0]
            assert 0.0058 * scale < under.min() and np.isfinite(under).all(), joint.label


def test_a_bevel_leaves_an_edge_where_the_seat_is_hollowed():
    windsor = Style("stretchers", "bow", tradition="windsor")
    seat = drafted(windsor, seat_cup=0.03, seat_dish=0.0, seat_roll=0.0, seat_thickness=0.042).seat.shape
    top, bevel, underside = (
        seat.form.points(np.linspace(-1, 1, 41), np.zeros(41), share * seat.thickness) for share in (0, 0.5, 1)
    )
    assert (top - underside)[:, 1].min() < 0.02 and (top - bevel)[:, 1].min() >= 0.01
    assert (bevel[:, 1] > underside[:, 1]).all()


def test_the_screws_of_a_hollowed_seat_bite_well():
    hollowed = drafted(MISSION, seat_cup=0.013, seat_dish=0.019, dish_position=0.059)
    assert min(each.bite for each in hardware_of(hollowed) if each.bite) >= 0.012


def test_a_tenon_that_would_break_off_thickens_its_rail_and_not_the_posts():
    small = {"seat_height": 0.373, "seat_depth": 0.346, "seat_width": 0.332, "leg_size": 0.045, "post_size": 0.046}
    back = {"back_angle": 108, "back_height": 0.583, "back_lumbar": 0.028, "lumbar_height": 0.3, "back_cup": 0.029}
    before = drafted(MISSION._replace(seat="woven"), **small, **back, leg_rake=11)
    assert check_strength(before, 110).weakest.where == "joint of rear post to low rail"
    after = size_to_hold(before, 110, ()).blueprint
    assert after["back_thickness"] > before.blueprint["back_thickness"] and after["leg_size"] == 0.045


def test_a_cross_tube_under_a_deep_shell_is_not_bent_too_tightly():
    deep = {"seat_width": 0.39, "seat_depth": 0.55, "seat_cup": 0.036, "seat_dish": 0.041, "dish_position": 0.05}
    pedestal = drafted(Style("pedestal", "shell"), **deep, seat_roll=0.0, leg_size=0.04, shell_thickness=0.024)
    assert check_making(pedestal).bends_are_wide
