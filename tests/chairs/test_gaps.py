import numpy as np
import pytest
import trimesh

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.gaps import find_gaps
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.solids import to_mesh, to_solid

STOOL = plain_chair(0.4, 0.4, 0.44, back_angle=None).surface


def gaps_of(*meshes):
    gaps = find_gaps(PreparedChair.of(join(meshes)))
    return [(gap.traps, gap.where, 1000 * gap.size, gap.count) for gap in gaps]


def back_with_slot(metres, lean=0.0, set_back=0.0):
    """Return two boards between two posts, with a level slot between the boards."""
    pieces = [box((x, -0.02, -0.02 - set_back), (x + 0.03, 0.6, 0)) for x in (-0.22, 0.19)]
    pieces.append(box((-0.2, -0.02, -0.02), (0.2, 0.2, 0)))
    pieces.append(box((-0.2, 0.2 + metres, -0.02 - set_back), (0.2, 0.6, -set_back)))
    back, cosine, sine = join(pieces), np.cos(np.radians(lean)), np.sin(np.radians(lean))
    return Mesh(back.vertices @ [[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]] + [0, 0.4, -0.39], back.faces)


@pytest.mark.parametrize("lean", [0, 25])
@pytest.mark.parametrize(
    ("size", "traps"),
    [(5, ""), (7.5, "finger"), (11.5, "finger"), (14, ""), (82, ""), (90, "head"), (225, "head"), (236, "")],
)
def test_a_slot_in_the_back_is_flagged_by_its_size(size, traps, lean):
    expected = (traps, "in the back", pytest.approx(size, abs=2.6 if traps == "head" else 0.1), 1)
    assert gaps_of(STOOL, back_with_slot(size / 1000, lean)) == ([expected] if traps else [])


def test_boards_that_only_line_up_make_no_finger_slot():
    assert gaps_of(STOOL, back_with_slot(0.009, set_back=0.05)) == []


def test_only_an_opening_that_is_closed_all_round_traps_a_head():
    low_stool = plain_chair(0.2, 0.4, 0.44, back_angle=None).surface
    assert gaps_of(low_stool) == []  # the floor does not close an opening
    stretchers = [box((x, 0.02, -0.4), (x + 0.03, 0.05, 0)) for x in (-0.22, 0.19)]
    assert gaps_of(low_stool, *stretchers) == [("head", "under the seat at the side", pytest.approx(120, abs=2.6), 2)]


def test_an_arm_on_one_side_is_found():
    arm = [box((-0.25, 0.55, -0.4), (-0.21, 0.58, 0))]
    arm += [box((-0.25, 0.37, z), (-0.21, 0.56, z + 0.03)) for z in (-0.4, -0.03)]
    assert gaps_of(STOOL, *arm) == [("head", "under an arm", pytest.approx(150, abs=2.6), 1)]


@pytest.mark.parametrize(("diameter", "is_trap"), [(5, False), (10, True), (16, False)])
def test_a_hole_in_the_seat_is_flagged_by_its_size(diameter, is_trap):
    drill = trimesh.creation.cylinder(diameter / 2000, segment=[(0.05, 0.3, -0.2), (0.05, 0.5, -0.2)])
    seat = to_solid(box((-0.22, 0.37, -0.4), (0.22, 0.4, 0))) - to_solid(Mesh(np.array(drill.vertices), drill.faces))
    legs = [box((x, 0, z), (x + 0.03, 0.38, z + 0.03)) for x in (-0.22, 0.19) for z in (-0.4, -0.03)]
    expected = ("finger", "in the seat", pytest.approx(diameter, abs=1), 1)
    assert gaps_of(to_mesh(seat), *legs) == ([expected] if is_trap else [])
