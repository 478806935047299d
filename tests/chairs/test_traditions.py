"""The four traditions have the features by which they are known, and can be made."""

from collections import Counter

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.proportions import FITTED
from bodyaware_studio.chairs.style import TRADITIONS, Style
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.parts import SLIMMED
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.training.parts_corpus import ANY_STYLE, FAMILIES, sample_corpus


def chairs_of(tradition, count=6, families=FAMILIES):
    own = tuple(family for family in families if family.tradition == (tradition,))
    return [PartsChair(blueprint) for blueprint in sample_corpus(count, 11, own)[0]]


def rods(chair, name):
    return [part.shape for part in chair.tree.parts if part.name == name]


@pytest.mark.parametrize("tradition", TRADITIONS)
@pytest.mark.parametrize("scale", [1.0, 0.6])
def test_any_style_of_a_tradition_measures_as_drafted_and_holds(tradition, scale):
    for chair in chairs_of(tradition, 5, ANY_STYLE):
        kg = 110 * scale**2
        sized = chair.scaled(scale).sized_for(DesignLoad(kg), {})
        measured = sized.prepare().seat.dimensions
        assert sized.check_strength(kg).holds, sized.blueprint.style
        assert ("arm_height" in measured) == sized.blueprint.style.armed
        for name in measured.keys() & {"seat_height", "seat_width", "back_height", "arm_height"}:
            assert measured[name] == pytest.approx(sized.blueprint[name], abs=0.012), (name, sized.blueprint.style)
        assert parse_program(sized.program).style == sized.blueprint.style


def test_a_windsor_seat_has_a_flat_deck_and_a_pommel():
    for chair in chairs_of("windsor"):
        seat = chair.tree.guides.seat
        feet = np.array([rod.path[0] for rod in rods(chair, "spindle")])
        ahead = feet[:, 2] + seat.depth / 2
        assert np.abs(seat.y(feet[:, 0], ahead) - seat.rim(ahead)).max() < 0.001
        front = 0.9 * seat.depth
        assert seat.y(0.0, front) - seat.y(0.09, front) > 0.4 * seat.cup


def test_wood_is_left_round_every_hole_in_a_windsor_seat():
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    for chair in chairs_of("windsor", 12):
        assembly = chair.sized_for(DesignLoad(110), {}).tree
        plank = TriangleTree.of(assembly.seat.shape.mesh)
        for joint, tenon in fit_tenons(assembly).items():
            if joint.host is assembly.seat:
                ring = (tenon.width / 2 + 0.01) * np.column_stack([np.cos(turns), np.zeros(16), np.sin(turns)])
                for along in (0.0, tenon.held):
                    above = tenon.root + along * tenon.axes[0] + ring + [0, 0.2, 0]
                    assert np.isfinite(plank.cast(above, (0, -1, 0))[0]).all(), joint.label
                assert (joint.kind is JointKind.WEDGED) == ("spindle" not in joint.part.name)


def test_shaker_slats_are_graded_and_share_one_curve_and_the_posts_bend_gently():
    for chair in chairs_of("shaker"):
        slats = rods(chair, "slat")
        assert (np.diff([slat.sections[:, 0].max() for slat in slats]) < 0).all()
        assert np.ptp([np.ptp(slat.path @ slat.stock_axes[2]) for slat in slats]) < 0.0005
        (post,) = rods(chair, "back_post")
        turned = np.arccos((post.directions[1:] * post.directions[:-1]).sum(axis=1).clip(-1, 1))
        assert turned.sum() > 0.1 and (turned / np.diff(post.distances)[1:]).max() < 1 / (9 * post.sections.max())


def test_the_through_tenons_of_arts_and_crafts_stand_proud():
    for chair in chairs_of("arts-and-crafts"):
        joints = [joint for joint in chair.tree.joints if joint.tenon]
        assert len(joints) >= 4
        for joint in joints:
            inward = -joint.tenon.directions[0]
            (gap,), _ = TriangleTree.of(joint.host.shape.mesh).cast(joint.tenon.path[-1:], inward)
            assert 0.002 < gap < 0.012, joint.label


def test_a_danish_arm_continues_its_crest():
    armed = [chair for chair in chairs_of("danish", 10) if chair.blueprint.style.armed]
    assert armed
    for chair in armed:
        (arm,), (crest,) = rods(chair, "arm"), rods(chair, "crest")
        assert arm.directions[0] @ -crest.directions[0] > 0.999
        assert np.allclose(arm.sections[0], crest.sections[0])


def test_a_program_with_parts_that_its_tradition_lacks_is_refused():
    program = PartsChair(Blueprint.of(Style("braced", "ladder", seat="woven", tradition="shaker"), {})).program
    with pytest.raises(InputError, match="line .*shaker tradition has no back 'bow', only ladder"):
        parse_program(program.replace("back = ladder", "back = bow"))


def test_seeds_draw_every_tradition_and_keep_it_when_a_part_is_chosen():
    generator = load_generator("parts")
    styles = [generator.style_of(generator.code(seed)) for seed in range(60)]
    assert min(Counter(style.tradition for style in styles)[name] for name in TRADITIONS) >= 5
    for seed, style in enumerate(styles[:12]):
        assert generator.style_of(generator.code(seed, {"arms": "open"})) == style._replace(arms="open")
    asked = {generator.style_of(generator.code(seed, {"tradition": "windsor"})) for seed in range(20)}
    assert {style.back for style in asked} == {"bow", "slats"} and {style.base for style in asked} == {"stretchers"}
    assert all(generator.style_of(generator.code(seed, {"tradition": "shaker"})).woven for seed in range(20))


def test_fitting_changes_only_what_the_body_needs(studio, man):
    for seed in range(8):
        design = Design(seed=seed)
        own, fitted = (studio.raw_chair(design, studio.code(design, who)).parameters for who in (None, man))
        changed = {name for name in own if own[name] != fitted[name]}
        assert "seat_height" in changed or "seat_depth" in changed
        assert changed <= {*FITTED, *SLIMMED, "back_height", "seat_thickness"}  # a deeper hollow needs a thicker plank
        assert fitted["back_height"] == pytest.approx(own["back_height"], rel=0.2)
