import ezdxf
import numpy as np
import pytest
import shapely

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.ribs.fairing import fair_curve_under
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.sliding import blocked_pieces
from bodyaware_studio.reporting.exports.layers import read_contour
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export


def sheets(subject, folder):
    export("cnc", folder / "a.dxf", subject)
    space = ezdxf.readfile(folder / "a.dxf").modelspace()
    return space, " ".join(each.dxf.text for each in space.query('TEXT[layer=="NOTES"]'))


def slot_widths(polyline):
    """Return the width of each slot whose end is a line between two dog-bones."""
    contour = read_contour(polyline)
    points, relieved = contour.points[:-1], np.abs(contour.sweeps) > 2.8
    ends = np.flatnonzero(np.roll(relieved, 1) & np.roll(relieved, -1))
    return np.linalg.norm(points[ends - 1] - points[(ends + 2) % len(points)], axis=1).tolist()


@pytest.mark.parametrize("clearance", [0.0, 0.35])
def test_the_slots_have_the_clearance_and_the_test_piece_brackets_it(studio, man, tmp_path, clearance):
    plywood = Plywood(0.0174, clearance=clearance / 1000)
    subject = Subject([studio.sit(man, plain_chair(0.45, 0.42, 0.48, 100.0))], ["a"], plywood=plywood)
    space, notes = sheets(subject, tmp_path)
    widths = [width for each in space.query('LWPOLYLINE[layer=="CUT"]') for width in slot_widths(each)]
    assert len(widths) == 2 * len(subject.rib_version.kit.laps)
    assert widths == pytest.approx([17.4 + clearance] * len(widths), abs=0.02)
    (trial,) = space.query('LWPOLYLINE[layer=="TEST"]')
    assert sorted(slot_widths(trial)) == pytest.approx(17.4 + clearance + np.array([-0.2, 0, 0.2]), abs=0.02)
    assert f"slots of {17.4 + clearance:g}," in notes and not blocked_pieces(subject.rib_version.kit)


@pytest.mark.parametrize(("height", "tied"), [(0.45, True), (0.2, False)])
def test_legs_are_tied_if_there_is_room_and_holes_are_named_only_if_there_are_any(studio, man, tmp_path, height, tied):
    subject = Subject([studio.sit(man, plain_chair(height, 0.42, 0.48, 100.0))], ["a"])
    space, notes = sheets(subject, tmp_path)
    assert ("tie_2" in notes) == ("HOLES" in notes) == bool(space.query('LWPOLYLINE[layer=="HOLES"]')) == tied
    assert subject.rib_version.result.is_sound


def test_a_sides_rear_edge_bends_only_one_way_behind_a_lumbar_curve(studio, man):
    chair = studio.conditioned(Design(seed=5, style={"base": "apron", "back": "slats"}), man)
    side = Subject([studio.sit(man, chair)], ["a"]).rib_version.kit.pieces[0].outline
    heights = np.linspace(0.02, side.bounds[3] - 0.06, 14)
    rear = [side.intersection(shapely.LineString([(-9, y), (9, y)])).bounds[0] for y in heights]
    assert np.diff(rear, 2).max() < 2e-4


def test_a_fair_curve_keeps_a_fair_edge_and_passes_under_a_lump():
    x = np.linspace(0, 1, 50)
    arch = x * (1 - x)
    assert fair_curve_under(x, arch)(x) == pytest.approx(arch, abs=1e-6)
    lumpy = arch + 0.02 * np.sin(25 * x)
    faired = fair_curve_under(x, lumpy, [0.3, 0.6])(x)
    assert (faired <= lumpy + 1e-7).all() and np.diff(faired, 2).max() < 1e-7 and (lumpy - faired).max() < 0.045


@pytest.mark.parametrize("clearance", [-0.0001, 0.0011, float("nan")])
def test_a_clearance_out_of_range_is_refused(clearance):
    with pytest.raises(InputError, match="clearance must be from 0 to 1 mm"):
        Plywood(clearance=clearance)
