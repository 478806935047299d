"""Carving chairs of which only a mesh is known, however its seat is made."""

import numpy as np
import pytest
import trimesh

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.design.carve import carve
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, box, face_area_vectors, join
from bodyaware_studio.geometry.vectors import DOWN
from bodyaware_studio.scoring.support import Support

TOP, HALF = 0.44, 0.22
LEGS = [box((x, 0, z), (x + 0.03, TOP - 0.05, z + 0.03)) for x in (-HALF, HALF - 0.03) for z in (-HALF, HALF - 0.03)]
UPRIGHT, LEAN = box((-HALF, 0, -0.03), (HALF, 0.45, 0)), np.array([[1, 0, 0], [0, 1, -0.2], [0, 0, 1]])
FRAME = join([*LEGS, Mesh(UPRIGHT.vertices @ LEAN + np.array([0, TOP - 0.05, -HALF]), UPRIGHT.faces)])


def board(thickness=0.05, rear=-HALF, front=HALF, top=TOP):
    return box((-HALF, top - thickness, rear), (HALF, top, front))


def sheet(height=TOP):
    whole = board(top=height)
    return Mesh(whole.vertices, whole.faces[face_area_vectors(whole.vertices, whole.faces)[:, 1] > 0])


def shaped(rise, rounds=3):
    """Return a board whose top is raised by `rise(x, z)`."""
    vertices, faces = board().vertices, board().faces
    for _ in range(rounds):
        vertices, faces = trimesh.remesh.subdivide(vertices, faces)
    x, y, z = vertices.T
    return Mesh(np.column_stack([x, y + rise(x, z) * (y > TOP - 1e-6), z]), faces)


def cylinder(radius, length, centre, along, sections=12):
    mesh = trimesh.creation.cylinder(
        radius, segment=np.add(centre, np.outer([-0.5, 0.5], along) * length), sections=sections
    )
    return Mesh(np.array(mesh.vertices), np.array(mesh.faces))


def chair_of(*seat):
    return MeshChair(join([FRAME, *seat]))


RAIL = box((0.05, TOP - 0.07, -HALF), (0.07, TOP - 0.025, HALF))  # under one sit bone
SEATS = {
    "board": lambda: [board()],
    "unwelded": lambda: [Mesh(board().triangles.reshape(-1, 3), np.arange(36).reshape(-1, 3))],
    "inside out": lambda: [Mesh(board().vertices, board().faces[:, ::-1])],
    "slats": lambda: [board(0.03, z, z + 0.045) for z in np.arange(-HALF, HALF - 0.04, 0.056)],
    "dowels": lambda: [cylinder(0.017, 2 * HALF, (0, TOP - 0.017, z), (1, 0, 0)) for z in np.arange(-0.2, 0.21, 0.04)],
    "fan of slivers": lambda: [cylinder(0.24, 0.05, (0, TOP - 0.025, 0), (0, 1, 0), 300)],
    "sloped": lambda: [shaped(lambda x, z: 0.15 * (z + HALF), 0)],
    "tilted sideways": lambda: [shaped(lambda x, z: 0.06 * x, 0)],
    "domed": lambda: [shaped(lambda x, z: 0.03 - 0.4 * (x * x + z * z))],
    "scanned": lambda: [shaped(lambda x, z: np.random.default_rng(0).normal(0, 0.001, len(x)), 7)],
    "sheet": lambda: [sheet()],
    "layers": lambda: [board(), board(), sheet(TOP + 0.0008)],
    "pad": lambda: [board(0.02, top=TOP - 0.03), box((-0.18, TOP - 0.035, -0.2), (0.18, TOP, 0.19))],
    "buttoned": lambda: [board(), box((0.05, TOP - 0.002, -0.11), (0.07, TOP + 0.004, -0.09))],
    "rail let in": lambda: [board(), RAIL],
}


def layers(chair, x, z, count=1):
    """Return the heights of the first few surfaces below the sitter at each point."""
    bvh, heights = chair.prepare().bvh, [np.full(np.broadcast(x, z).shape, TOP + 0.09)]
    for _ in range(count):
        start = np.maximum(heights[-1], -1) - 1e-6
        heights.append(start - bvh.cast(grid(x, start, z), DOWN)[0])
    return np.array(heights[1:])


def deepest_cut(chair):
    """Return the chair with the deepest carving that its seat allows, and the blank from which it is cut."""
    blank = chair.carving_blank({})
    return next(chair.carved(blank.carving(blank.depth_limits), blank, {})), blank


def open_edges(mesh):
    """Count the edges that have a face on one side only, once the vertices are welded as an STL's reader does."""
    return (np.bincount(trimesh.Trimesh(mesh.vertices.astype(np.float32), mesh.faces).edges_unique_inverse) % 2).sum()


X, Z = np.meshgrid(np.linspace(-0.17, 0.17, 101) + 1e-4, np.linspace(-0.17, 0.15, 97) + 2e-4)


@pytest.mark.parametrize("name", SEATS)
def test_the_peak_falls_and_the_seat_follows_the_carving(studio, man, name):
    chair = chair_of(*SEATS[name]())
    carved = carve(studio, chair, [man], Support())
    before, after = (studio.sit(man, MeshChair(each.surface)).scores.seat.peak_kpa for each in (chair, carved))
    assert after < 0.75 * before
    old, new = layers(chair, X, Z)[0], layers(carved, X, Z)[0]
    on_top = old > TOP - (0.004 if name == "dowels" else 0.02)
    assert np.abs(old[on_top] - new[on_top] - carved.carving.depth_at(X, Z)[on_top]).max() < 0.0015


@pytest.mark.parametrize("name", SEATS)
def test_the_deepest_carving_folds_nothing_opens_nothing_and_can_be_filled(name):
    chair = chair_of(*SEATS[name]())
    carved, blank = deepest_cut(chair)
    before, after = blank.mesh, carved.surface
    assert carved.carving.deepest > 0.01 and len(after.faces) < len(chair.surface.faces) + 70_000
    assert np.allclose(after.triangles[: len(FRAME.faces)], FRAME.triangles, atol=1e-5)
    assert name in ("sheet", "layers") or open_edges(after) == 0
    old, new = (face_area_vectors(mesh.vertices, mesh.faces) for mesh in (before, after))
    assert np.einsum("ij,ij->i", old, new).min() >= 0
    again = carved.carving_blank({}).mesh
    errors = np.abs(again.vertices[: len(before.vertices)] - before.vertices).max(axis=1)
    is_flank = (before.vertices[:, 1] < TOP - 0.003) & (name == "dowels")  # a carved dowel's section is only estimated
    assert errors[~is_flank].max() < 0.001 and errors.max() < 0.006
    assert len(again.faces) < 1.05 * len(before.faces)


@pytest.mark.parametrize("thickness", [0.013, 0.02, 0.03])
@pytest.mark.parametrize("rail", [[], [RAIL]], ids=["plain", "railed"])
def test_ten_millimetres_remain_and_nothing_under_the_top_moves(thickness, rail):
    chair = chair_of(board(thickness), *rail)
    old, new = layers(chair, X, Z, 4), layers(deepest_cut(chair)[0], X, Z, 4)
    assert np.allclose(old[1:], new[1:], atol=1e-9)
    assert (new[0] - new[1]).min() == pytest.approx(0.01, abs=5e-4)


def test_a_rail_that_shows_between_slats_is_left_alone():
    rail = box((0.04, TOP - 0.06, -HALF), (0.08, TOP - 0.03, HALF))
    carved, _ = deepest_cut(chair_of(*SEATS["slats"](), rail))
    assert carved.carving.depth_at(0.06, 0.0) > 0.019
    assert np.array_equal(carved.surface.triangles[-12:], rail.triangles)


def test_a_sheet_sinks_freely_but_clears_a_rail_below_it():
    carved, _ = deepest_cut(chair_of(sheet(), RAIL))
    assert carved.carving.deepest > 0.024
    assert layers(carved, np.linspace(0.051, 0.069, 5), Z[:, :1])[0].min() > TOP - 0.0155
    assert np.array_equal(carved.surface.triangles[-12:], RAIL.triangles)


def test_a_shell_too_thin_to_carve_is_left_as_it_is(studio, man):
    chair = chair_of(board(0.006))
    assert carve(studio, chair, [man], Support()) is chair


def test_a_chair_off_centre_gets_the_same_hollow_under_its_sitter(studio, man):
    centred = chair_of(board())
    moved = MeshChair(Mesh(centred.surface.vertices + np.array([0.31, 0, -0.7]), centred.surface.faces))
    one, other = (carve(studio, chair, [man], Support()) for chair in (centred, moved))
    assert np.abs(layers(one, X, Z) - layers(other, X + 0.31, Z - 0.7)).max() < 0.001
    assert other.carving.deepest == pytest.approx(one.carving.deepest, abs=0.001) and one.carving.deepest > 0.02


def test_carving_for_another_sitter_starts_from_the_uncarved_seat(studio, man):
    chair, woman = chair_of(board()), Person("woman", "female", {"stature": 1.62, "weight": 55.0})
    once = carve(studio, chair, [man], Support())
    direct, second = (carve(studio, each, [woman], Support()) for each in (chair, once))
    assert np.abs(layers(direct, X, Z) - layers(once, X, Z)).max() > 0.003
    assert np.abs(layers(direct, X, Z) - layers(second, X, Z)).max() < 0.0005


def test_a_childs_chair_is_carved_in_proportion(studio):
    child = Person("child", "female", {"stature": 1.1, "weight": 19.0}, 5)
    carved = carve(studio, chair_of(board()).scaled(0.6), [child], Support())
    assert carved.scale == carved.carving.scale == 0.6 and 0.008 < carved.carving.deepest <= 0.6 * 0.025


def test_locks_hold_on_a_carved_mesh(studio, man):
    chair = chair_of(board())
    locks = Locks({name: round(chair.parameters[name], 3) for name in ("seat_height", "seat_slope", "seat_depth")})
    carved = carve(studio, chair, [man], Support(), locks)
    assert carved.carving and not studio.unmet_locks(carved, locks)


def test_the_appearance_follows_the_subdivided_seat(studio, man):
    mesh = chair_of(board()).surface
    is_seat = np.arange(len(mesh.faces)) >= len(FRAME.faces)
    appearance = Appearance(is_seat.astype(int), {"uv": mesh.triangles[..., [0, 2]]})
    carved = carve(studio, MeshChair(mesh, appearance=appearance), [man], Support())
    for chair, factor in ((carved, 1.0), (carved.scaled(0.8), 0.8)):
        assert np.allclose(factor * chair.appearance.corner_values["uv"], chair.surface.triangles[..., [0, 2]])
        assert chair.appearance.face_groups.sum() == len(chair.surface.faces) - len(FRAME.faces) > 1000
    assert carved.with_parameters({"seat_height": 0.47}, {}).appearance is carved.appearance


def test_a_seat_of_countless_slivers_is_refused():
    with pytest.raises(InputError, match="too many long, thin faces"):
        chair_of(cylinder(0.24, 0.05, (0, TOP - 0.025, 0), (0, 1, 0), 20_000)).carving_blank({})
