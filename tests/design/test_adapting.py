import math
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.adapted_chair import with_back_pad, with_legs
from bodyaware_studio.chairs.back_pad import cut_back_pad
from bodyaware_studio.chairs.boards import board_chair, plain_chair
from bodyaware_studio.chairs.legs import BaseKind, find_base
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design import adapt as adapting
from bodyaware_studio.design.adapt import Changes, adapt
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import Cancelled, InputError
from bodyaware_studio.geometry.mesh import Mesh, box, join, volume
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

SHORT = Person("short", "female", {"stature": 1.5, "weight": 50.0})
TALL = Person("tall", "male", {"stature": 1.98, "weight": 95.0})
CHILD = Person("child", "female", {"stature": 1.1}, age=5)
CORNERS = [(x, z) for x in (-0.21, 0.21) for z in (-0.02, -0.4)]


def on_base(*base):
    """Return a seat 470 mm high and its back, on these meshes."""
    seat, back = box((-0.23, 0.44, -0.42), (0.23, 0.47, 0)), box((-0.23, 0.44, -0.45), (0.23, 0.9, -0.42))
    return MeshChair(join([seat, back, *base]))


def legs(bottom=0.0, rake=0.0):
    """Return four legs. The rear ones reach `rake` further back at the floor than at the seat."""
    made = [box((x - 0.015, bottom, z - 0.015), (x + 0.015, 0.45, z + 0.015)) for x, z in CORNERS]
    for leg in made[1::2]:
        leg.vertices[:, 2] -= rake * (1 - leg.vertices[:, 1] / 0.45)
    return made


def side_rails(bottom):
    return [box((x - 0.01, bottom, -0.4), (x + 0.01, bottom + 0.02, 0)) for x in (-0.21, 0.21)]


def wheels(shape):
    shape.apply_transform(trimesh.transformations.rotation_matrix(math.pi / 2, (0, 1, 0)))
    stems = [box((x - 0.005, 0.03, z - 0.005), (x + 0.005, 0.07, z + 0.005)) for x, z in CORNERS]
    return [*(Mesh(shape.vertices + (x, 0.025, z), shape.faces) for x, z in CORNERS), *stems, *legs(0.06)]


def base_of(chair):
    return find_base(chair.surface, chair.prepare().seat)


@pytest.mark.parametrize(
    ("base", "kind"),
    [
        ([*legs(), *side_rails(0.0)], BaseKind.OTHER),
        ([box((-0.2, 0, -0.4), (0.2, 0.45, 0))], BaseKind.OTHER),
        ([box((-0.03, 0, -0.24), (0.03, 0.45, -0.18)), box((-0.3, 0, -0.5), (0.3, 0.02, 0.1))], BaseKind.PEDESTAL),
        (wheels(trimesh.creation.cylinder(0.025, 0.02)), BaseKind.CASTORS),
        (wheels(trimesh.creation.icosphere(2, 0.025)), BaseKind.CASTORS),
    ],
)
def test_a_base_without_legs_is_neither_cut_nor_raised(studio, base, kind):
    found = adapt(studio, on_base(*base), SHORT, pads=False)
    assert found.base.kind is kind and found.changes[:2] == (0, 0) and found.changes.footrest_mm > 0


@pytest.mark.parametrize(("rail", "longest"), [(0.03, (0, 0.005)), (0.08, (0.045, 0.055)), (0.2, (0.1, 0.1))])
def test_a_cut_stops_short_of_a_stretcher(rail, longest):
    base = base_of(on_base(*legs(), *side_rails(rail)))
    assert base.kind is BaseKind.LEGS and longest[0] <= base.longest_cut <= longest[1]


def test_the_search_cuts_only_as_far_as_the_base_allows_and_only_if_it_may(studio, monkeypatch):
    for name, price in {"_CUT_PRICE": 0.01, "_BLOCKS_PRICE": 1.0, "_REVERSIBLE_PRICE": 1.0}.items():
        monkeypatch.setattr(adapting, name, price)
    chair = on_base(*legs(rake=0.15), *side_rails(0.08))
    found = adapt(studio, chair, SHORT, pads=False)
    assert found.changes.cuts and min(found.changes[:2]) >= -55
    assert not adapt(studio, chair, SHORT, pads=False, cutting=False).changes.cuts


@pytest.mark.parametrize(("front", "rear"), [(-0.04, -0.04), (0.0, -0.03), (-0.05, -0.02), (0.03, 0.0), (0.02, -0.01)])
def test_on_other_legs_the_chair_tilts_whole_and_stands_on_the_floor(front, rear):
    chair = on_base(*legs(rake=0.1))
    before, base = chair.prepare(), base_of(chair)
    changed = with_legs(chair, before, base, front, rear)
    vertices, after = changed.surface.vertices, changed.prepare().seat
    feet = vertices[vertices[:, 1] < 0.003]
    assert vertices[:, 1].min() == 0 and {(x > 0, z > -0.2) for x, _, z in feet} == {
        (a, b) for a in (0, 1) for b in (0, 1)
    }
    assert after.slope == pytest.approx(math.atan2(front - rear, 0.48 + 0.1 * min(rear, 0) / 0.45), abs=0.002)
    assert after.height == pytest.approx(0.47 + front, abs=0.025 if front < rear else 0.004)
    upper = np.flatnonzero(chair.surface.vertices[:, 1] > 0.4)
    spans = [np.linalg.norm(each[upper] - each[upper[0]], axis=1) for each in (chair.surface.vertices, vertices)]
    assert spans[0] == pytest.approx(spans[1])
    if front == rear:  # a raked leg that is cut stands nearer the seat
        assert feet[:, 2].min() == pytest.approx(-0.515 + 0.1 * 0.04 / 0.45, abs=0.001)


def test_a_back_pad_is_a_closed_slab_of_foam_that_shortens_the_seat(studio):
    chair = plain_chair(0.44, 0.48, back_angle=100, back_height=0.45)
    pad = cut_back_pad(prepared := chair.prepare(), 0.05, 30)
    assert trimesh.Trimesh(pad.mesh.vertices, pad.mesh.faces).is_volume and not pad.needs_backing
    assert volume(pad.mesh.vertices, pad.mesh.faces) == pytest.approx(0.05 * pad.width * pad.length, rel=0.01)
    padded = with_back_pad(chair, prepared, pad)
    assert prepared.seat.depth - padded.prepare().seat.depth == pytest.approx(0.051, abs=0.001)
    assert MeshChair(padded.surface).prepare().seat.depth == pytest.approx(padded.prepare().seat.depth, abs=0.005)
    soft = studio.sit(SHORT, padded)
    hard = assess(studio.sitter(SHORT), padded, replace(padded.prepare(), padding=None), Support())
    assert soft.scores.back.peak_kpa < 0.8 * hard.scores.back.peak_kpa


def test_a_pad_over_wide_gaps_needs_a_backing_and_a_stool_takes_none():
    seat, posts = box((-0.23, 0.44, -0.42), (0.23, 0.47, 0)), legs()
    rails = [box((-0.23, y, -0.44), (0.23, y + 0.05, -0.42)) for y in (0.6, 0.82)]
    pad = cut_back_pad(MeshChair(join([seat, *posts, *rails])).prepare(), 0.025, 30)
    assert pad.needs_backing and pad.above_seat == pytest.approx(0.13, abs=0.01)
    assert cut_back_pad(MeshChair(join([seat, *posts])).prepare(), 0.025, 30) is None


@pytest.mark.parametrize(
    ("person", "support"),
    [
        (SHORT, Support()),
        (TALL, Support(use="easy-rise")),
        (CHILD, Support(use="dining", footrest=0)),
        (SHORT, Support(use="desk", cushion=Surface(30, 40))),
    ],
)
def test_a_board_chair_is_adapted_in_sizes_that_can_be_made(studio, person, support):
    chair = board_chair(seat_height=0.45, seat_depth=0.46)
    before, found = studio.sit(person, chair, support), adapt(studio, chair, person, support)
    after, changes = studio.sit(person, found.chair, found.support), found.changes
    assert after.discomfort == pytest.approx(found.result.discomfort) and after.discomfort < 0.95 * before.discomfort
    assert found.base.kind is BaseKind.UNKNOWN and found.base.has_legs and after.is_stable
    assert after.legs_do_not_fit <= before.legs_do_not_fit
    assert not any(mm % 5 for mm in changes[:2]) and not any(mm % 25 for mm in changes[2:4])
    assert found.support.cushion.foam_mm == support.cushion.foam_mm + changes.seat_pad_mm
    assert found.support.footrest == changes.footrest_mm / 1000


def test_a_short_person_gains_without_any_foam(studio):
    chair = board_chair(seat_height=0.48)
    found = adapt(studio, chair, SHORT, pads=False)
    assert found.changes[2:4] == (0, 0) and found.result.discomfort < 0.9 * studio.sit(SHORT, chair).discomfort


def test_a_chair_that_suits_is_left_alone(studio, man):
    support = Support()
    chair = studio.conditioned(Design(seed=1), man, support)
    found = adapt(studio, chair, man, support, pads=False)
    assert found.changes == Changes() and found.chair is chair and found.support == support


def test_a_tilt_that_would_tip_the_chair_is_not_prescribed(studio, monkeypatch):
    chair = on_base(*legs(rake=0.02))  # its upright back is better for being tilted, but it only just stands
    assert studio.sit(SHORT, chair).is_stable
    assert adapt(studio, chair, SHORT, pads=False).result.is_stable
    monkeypatch.setattr(adapting, "_is_as_stable", lambda after, before: True)
    assert not adapt(studio, chair, SHORT, pads=False).result.is_stable


def test_a_chair_of_parts_keeps_its_check_of_strength_only_on_its_own_legs(studio, man):
    chair = studio.unconditioned(Design(seed=3, style={"base": "apron"}))
    prepared = chair.prepare()
    padded = with_back_pad(chair, prepared, cut_back_pad(prepared, 0.025, 30))
    tilted = with_legs(chair, prepared, base_of(chair), 0.02, 0.0)
    assert studio.sit(man, padded).strength.holds and studio.sit(man, tilted).strength is None
    assert tilted.construction.centre_of_mass[2] < chair.construction.centre_of_mass[2]
    with pytest.raises(InputError, match="adapted already"):
        adapt(studio, tilted, man)


def test_what_has_no_seat_gets_nothing_and_a_search_can_be_cancelled(studio):
    assert adapt(studio, MeshChair(box((0, 0, 0), (0.05, 1, 0.05))), SHORT).changes == Changes()
    (progress := Progress()).cancel()
    with pytest.raises(Cancelled):
        adapt(studio, board_chair(), SHORT, None, progress)


def test_a_soft_pad_is_never_bought_with_hanging_feet(studio, monkeypatch):
    frail = Person("frail", "female", {"stature": 1.5, "weight": 55.0}, 88)
    chair, dining = board_chair(seat_height=0.44, seat_depth=0.39), Support(use="dining", footrest=0.0)
    hung = studio.sit(frail, chair, dining).sit.rest.feet_gap
    assert adapt(studio, chair, frail, dining).result.sit.rest.feet_gap <= hung + 0.005
    monkeypatch.setattr(adapting, "_FEET_WITHIN_M", 1.0)
    assert adapt(studio, chair, frail, dining).result.sit.rest.feet_gap > hung + 0.005
