"""Every kind of chair must keep the promises of `Chair`. A new kind is added to `KINDS`."""

from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.chair import Chair, DesignLoad
from bodyaware_studio.chairs.mesh_chair import MeshChair, SegmentedChair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.reshaped_chair import ReshapedChair
from bodyaware_studio.fabrication.ribs.chair import RibChair
from bodyaware_studio.fabrication.ribs.drafting import draft_kit
from bodyaware_studio.fabrication.ribs.layout import SIZE_RANGES
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.tracing import trace
from bodyaware_studio.geometry.mesh import join
from bodyaware_studio.io.chairs.programs import parse_program


def as_ribs(chair):
    prepared, sizes = chair.prepare(), {name: least for name, (least, _) in SIZE_RANGES.items()}
    return RibChair(draft_kit(trace(prepared.bvh, prepared.seat), Plywood(), sizes))


KINDS = {
    PartsChair: lambda chair: chair,
    MeshChair: lambda chair: MeshChair(chair.surface),
    SegmentedChair: lambda chair: SegmentedChair(chair.parts),
    RibChair: as_ribs,
    ReshapedChair: lambda chair: ReshapedChair.of(chair, chair.prepare()),
    AdaptedChair: lambda chair: AdaptedChair(chair, True, chair.surface),
}


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__)
def chair(request):
    # A token carving gives the seat a mesh that is fine enough to carve.
    depths = np.zeros((ROWS, COLUMNS))
    depths[5, 0] = 0.0001
    blueprint = Blueprint.of(Style("braced", "pad"), {"seat_thickness": 0.04})
    return KINDS[request.param](PartsChair(replace(blueprint, carving=Carving.of(depths, 0.0))))


def measure(chair):
    return chair.prepare().seat.dimensions


def test_every_kind_is_tested():
    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}

    assert {kind for kind in descendants(Chair) if kind.__module__.startswith("bodyaware_studio")} == KINDS.keys()


def test_with_parameters_gives_a_copy_that_measures_the_new_value(chair):
    before = dict(chair.parameters)
    higher = chair.with_parameters({"seat_height": 0.5}, {})
    assert measure(higher)["seat_height"] == pytest.approx(0.5, abs=0.002)
    assert higher.parameters["seat_height"] == pytest.approx(0.5, abs=0.002)
    assert chair.parameters == before and measure(chair)["seat_height"] < 0.46


def test_sized_for_keeps_a_locked_size_and_strengthens_only_a_chair_of_parts(chair):
    height = round(measure(chair)["seat_height"], 3)
    sized = chair.sized_for(DesignLoad(170), {"seat_height": height})
    assert measure(sized)["seat_height"] == pytest.approx(height, abs=0.002)
    assert (sized.check_strength(170) is None) == (sized.construction is None)
    if chair.tree:
        assert sized.check_strength(170).holds and not chair.check_strength(170).holds
    else:
        assert sized is chair


def test_carved_lowers_the_seat_by_the_carvings_depth(chair):
    blank = chair.carving_blank({})
    carving = Carving.of(np.minimum(blank.depth_limits, 0.006), blank.rear_z)
    carved = next(chair.carved(carving, blank, {}))
    above = np.array([[0.05, 0.6, blank.rear_z + 0.2]])
    before, after = (each.prepare().bvh.cast(above, (0.0, -1.0, 0.0))[0][0] for each in (chair, carved))
    assert carved.carving == carving and after - before == pytest.approx(carving.depth_at(*above[0, ::2]), abs=5e-4)
    assert carving.deepest > 0.0015


def test_the_stored_meshes_or_else_the_program_give_the_surface_back(chair):
    if chair.stored_meshes:
        restored = join(mesh for _, mesh in chair.stored_meshes)
    else:
        restored = PartsChair(parse_program(chair.program)).surface
    assert measure(MeshChair(restored)) == pytest.approx(measure(chair), abs=1e-3)
    assert chair.has_parts == bool(chair.parts)
