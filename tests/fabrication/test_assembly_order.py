from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import MIRROR
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.joinery.closing import plan_closing
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.workshop.assembly_order import AssemblyStep, assembly_stages, sprung_joints
from bodyaware_studio.geometry.solids import to_solid
from tests.fabrication.test_joinery import drafted, with_part
from tests.fabrication.test_sound_joinery import DANISH, unpicked

SHAKER = Style("braced", "ladder", "open", seat="woven", tradition="shaker")
ARTS_AND_CRAFTS = Style("braced", "slats", "open", tradition="arts-and-crafts")


def stage_of(assembly, step):
    return next(stage for stage in assembly_stages(assembly) if stage.step is step)


def worst_clash(assembly, stage):
    """Slide the finished parts along the stage's move, and return the greatest volume that two of them share."""
    starts = dict(stage.closing.starts)
    starts |= {part: starts[stage.joints[0].host] * [0, 1, 1] for part in stage.set_in}
    solids = [(to_solid(cut_parts(assembly)[part]), start, part.paired) for part, start in starts.items()]
    bodies = [(solid, start) for solid, start, _ in solids]
    bodies += [(solid.mirror((1, 0, 0)), start * MIRROR) for solid, start, paired in solids if paired]
    moving = [pair for pair in combinations(bodies, 2) if np.abs(pair[0][1] - pair[1][1]).max() > 1e-6]
    in_stage = [(first.translate(share * a) ^ second.translate(share * b)).volume()
                for (first, a), (second, b) in moving for share in (0.2, 0.6)]  # fmt: skip
    return max(in_stage)


def test_unpicked_chairs_go_together_with_every_joint_in_one_stage():
    for assembly in unpicked():
        assert not sprung_joints(assembly), assembly.blueprint
        staged = [joint for stage in assembly_stages(assembly) for joint in stage.joints]
        assert len(staged) == len(assembly.joints) and set(staged) == set(assembly.joints)


@pytest.mark.parametrize("style", [Style("braced", "slats", "open"), ARTS_AND_CRAFTS, DANISH])
def test_the_solids_pass_each_other_as_the_sides_are_pushed_on(style):
    assembly = drafted(style, seat_slope=6.0)
    stage = stage_of(assembly, AssemblyStep.ACROSS)
    assert worst_clash(assembly, stage) < 3e-7
    askew = {part: start + [0, 0.012 * part.paired, 0] for part, start in stage.closing.starts.items()}
    assert worst_clash(assembly, replace(stage, closing=replace(stage.closing, starts=askew))) > 1e-6


def test_tenons_in_line_with_a_sloping_rail_and_a_level_stretcher_would_be_sprung():
    assembly = drafted(Style("braced", "slats"), seat_slope=8.0)
    joints, tenons = list(stage_of(assembly, AssemblyStep.FORE_AND_AFT).joints), dict(fit_tenons(assembly))
    assert not plan_closing(joints, [], tenons).sprung
    for joint in joints:
        axes = joint.part.shape.stock_axes
        tenons[joint] = replace(tenons[joint], axes=axes * np.sign(axes[0] @ tenons[joint].axes[0]))
    assert 0.001 < max(plan_closing(joints, [], tenons).sprung.values()) < 0.015


def test_a_stout_rung_that_is_far_from_parallel_is_sprung():
    def tilted(rod):
        return replace(rod, path=rod.path + np.outer(rod.distances / rod.length, [0, 0.13, 0]))

    assembly = drafted(SHAKER, stretcher_size=0.04, leg_size=0.045, seat_slope=0.0)
    assert not sprung_joints(assembly) and sprung_joints(with_part(assembly, "lower_side_stretcher", tilted))


def test_splayed_legs_go_home_as_their_stretchers_close():
    assembly = drafted(Style("stretchers", "none"), leg_splay=15.0)
    closing, tenons = stage_of(assembly, AssemblyStep.UNDER_SEAT).closing, fit_tenons(assembly)
    leg = next(tenon for joint, tenon in tenons.items() if joint.part.name == "front_leg")
    across = next(short for joint, short in closing.eased.items() if joint.part.name == "cross_stretcher")
    assert not closing.sprung and across == pytest.approx(leg.held * abs(leg.axes[0, 0]), rel=0.5)
    upright = drafted(Style("stretchers", "none"), leg_splay=0.0, leg_rake=0.0)
    assert not stage_of(upright, AssemblyStep.UNDER_SEAT).closing.eased
