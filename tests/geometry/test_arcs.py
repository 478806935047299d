import numpy as np
import pytest
import shapely

from bodyaware_studio.geometry.arcs import ArcPath, fit_arcs


def kinks_deg(path: ArcPath):
    chords = np.diff(path.points, axis=0) @ [1, 1j]
    leaving, arriving = chords * np.exp(-0.5j * path.sweeps), chords * np.exp(0.5j * path.sweeps)
    return np.degrees(np.abs(np.angle(leaving[1:] / arriving[:-1])))


def test_a_rounded_rectangle_is_four_lines_and_four_quarter_circles():
    path = fit_arcs(shapely.get_coordinates(shapely.box(0, 0, 80, 30).buffer(5, 8))[:-1], 0.05)
    assert sorted(path.lengths) == pytest.approx([2.5 * np.pi] * 4 + [30, 30, 80, 80])
    assert sorted(np.degrees(np.abs(path.sweeps))) == pytest.approx([0] * 4 + [90] * 4)
    assert (path.points[0] == path.points[-1]).all()


def test_a_circle_keeps_its_radius():
    path = fit_arcs(shapely.get_coordinates(shapely.Point(3, 4).buffer(10, 16))[:-1], 0.05)
    assert len(path.bulges) <= 4 and path.lengths.sum() == pytest.approx(20 * np.pi, rel=1e-3)
    assert np.linalg.norm(path.flattened(0.001) - [3, 4], axis=1) == pytest.approx(10, abs=0.05)


def test_corners_and_the_lines_between_them_do_not_move():
    slotted = np.array([[0, 0], [100, 0], [100, 50], [58.1, 50], [58.1, 20], [40, 20], [40, 50], [0, 50.0]])
    dense = shapely.get_coordinates(shapely.LinearRing(slotted).segmentize(0.7))[:-1]
    path = fit_arcs(np.roll(dense, 9, axis=0), 0.2)
    assert not path.bulges.any() and sorted(path.points[:-1].tolist()) == sorted(slotted.tolist())


@pytest.mark.parametrize("tolerance", [0.02, 0.2])
def test_an_open_curve_is_followed_by_few_arcs_that_are_tangent(tolerance):
    x = np.linspace(0, 600, 900)
    points = np.column_stack([x, 40 * np.sin(x / 70) + 10 * np.cos(x / 31)])
    path = fit_arcs(points, tolerance, closed=False)
    assert shapely.distance(shapely.points(points), shapely.LineString(path.flattened(1e-4))).max() < 1.01 * tolerance
    assert len(path.bulges) < 70 and kinks_deg(path).max() < 1.01
    assert path.points[[0, -1]].tolist() == points[[0, -1]].tolist()


@pytest.mark.parametrize("length", [0.01, 50.0])
def test_a_sliver_stays_closed(length):
    path = fit_arcs(np.array([[0, 0], [length, 0], [length, 0], [length, 0.01], [0, 0.01]]), 0.2)
    assert (path.points[0] == path.points[-1]).all() and path.lengths.sum() == pytest.approx(2 * length, abs=0.03)
