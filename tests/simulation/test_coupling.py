"""The shear layer between neighbouring samples of the skin."""

import numpy as np
import pytest

from bodyaware_studio.arrays import Array
from bodyaware_studio.simulation.coupling import Neighbourhoods, couple


def _sheet(spacing: float, normal: float = -1.0, height: float = 0.0) -> tuple[Array, Array, Array]:
    """Return the points, normals and areas of a level skin that is sampled unevenly, left side first."""
    x, z = np.meshgrid(np.arange(spacing / 2, 0.25, spacing), np.arange(-0.25, 0.25, spacing))
    left = np.column_stack([x.ravel(), np.full(x.size, height), z.ravel()])
    left[:, ::2] += np.random.default_rng(0).uniform(-0.3, 0.3, (x.size, 2)) * spacing
    points = np.vstack([left, left * [-1, 1, 1]])
    return points, np.tile([0.0, normal, 0.0], (len(points), 1)), np.full(len(points), spacing**2)


def _dent(points: Array, centre: float = 0.0) -> Array:
    return 0.03 - ((np.abs(points[:, 0]) - centre) ** 2 + points[:, 2] ** 2) / 0.2


def _coupled(neighbourhoods: Neighbourhoods, depths: Array, mirrored: bool = False, sink: float = 0.0) -> Array:
    """Return the compression of each spring of full thickness, after the skin has sunk further by `sink`."""
    offsets, factors, _ = couple(neighbourhoods, np.arange(len(depths)), depths, np.zeros(len(depths)), mirrored)
    return (depths + sink + offsets) * factors


def test_an_even_depth_is_left_alone() -> None:
    skin = _sheet(0.02)
    assert _coupled(Neighbourhoods.of(*skin), np.full(len(skin[0]), 0.01)) == pytest.approx(0.01)


def test_the_middle_of_a_dent_takes_load_from_its_rim() -> None:
    points, _, areas = skin = _sheet(0.009)
    depths = _dent(points)
    change = _coupled(Neighbourhoods.of(*skin), depths) - depths
    assert change[depths > 0.027].min() > 0.005
    assert change[np.abs(depths) < 0.001].max() < -0.002
    assert change @ areas == pytest.approx(0, abs=1e-12)


def test_coarse_and_fine_skins_agree() -> None:
    volumes = []
    for spacing in (0.0045, 0.009, 0.02, 0.032):
        points, _, areas = skin = _sheet(spacing)
        volumes.append(
            _coupled(Neighbourhoods.of(*skin), _dent(points)).clip(min=0) @ areas / (_dent(points).clip(min=0) @ areas)
        )
    assert min(volumes) > 1.1
    assert volumes == pytest.approx([volumes[0]] * 4, rel=0.04)


def test_the_left_half_stands_for_both() -> None:
    skin = _sheet(0.012)
    neighbourhoods, depths, half = Neighbourhoods.of(*skin), _dent(skin[0], 0.03), len(skin[0]) // 2
    both = _coupled(neighbourhoods, depths)[:half]
    assert _coupled(neighbourhoods, depths[:half], mirrored=True) == pytest.approx(both)
    assert np.abs(_coupled(neighbourhoods, depths[:half]) - both).max() > 0.005


def test_the_result_holds_while_a_narrow_rail_sinks_further() -> None:
    skin = _sheet(0.009)
    neighbourhoods, on_rail = Neighbourhoods.of(*skin), np.abs(skin[0][:, 2]) < 0.01
    foreseen = _coupled(neighbourhoods, np.where(on_rail, 0.01, -1.0), sink=0.005)
    found = _coupled(neighbourhoods, np.where(on_rail, 0.015, -1.0))
    assert foreseen[on_rail] == pytest.approx(found[on_rail])
    assert found[on_rail].min() > 1.5 * 0.015


def test_the_far_side_of_a_limb_is_no_neighbour() -> None:
    under, over = _sheet(0.012), _sheet(0.012, normal=1.0, height=0.06)
    neighbourhoods = Neighbourhoods.of(*map(np.concatenate, zip(under, over, strict=True)))
    assert _coupled(neighbourhoods, np.full(len(under[0]), 0.01)) == pytest.approx(0.01, rel=0.05)
