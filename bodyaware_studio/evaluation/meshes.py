"""`evaluate meshes`: how often the importer reads a real chair correctly when it is tilted, cluttered or mis-sized."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.geometry.mesh import Mesh, box, join, unit
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import UNITS
from bodyaware_studio.io.meshes.formats import read_mesh, write_mesh
from bodyaware_studio.io.quantities import LENGTH_UNITS
from bodyaware_studio.training.workers import Workers

_Random = np.random.Generator
OUTCOMES = RIGHT, REFUSED, NO_SEAT, WRONG = "Right", "Refused", "No seat", "Silently wrong"
_LARGE_METRIC, _LARGE_IN_INCHES = "1.3 to 3 times its size, in m, cm or mm", "1.3 to 3 times its size, in inches"
# Too large in inches can be just right in centimetres, so the two are counted apart.
_UNITS_OF = {_LARGE_METRIC: ("m", "cm", "mm"), _LARGE_IN_INCHES: ("in",)}
_MAX_ERROR_M, _MAX_TURN_DEG = 0.01, 2.0
_ANY_FRONT_M = 0.03  # how closely the outline of a backless seat must match, whichever way it faces
_UP = np.array([0.0, 1.0, 0.0])


def _moved(mesh: Mesh, turn: Rotation, offset: Array | float = 0.0) -> Mesh:
    return Mesh(mesh.vertices @ turn.as_matrix().T + offset, mesh.faces)


def _heading(random: _Random) -> Rotation:
    return Rotation.from_rotvec(random.uniform(0, 2 * np.pi) * _UP)


def _tilted(mesh: Mesh, random: _Random) -> Mesh:
    """Tilt by 1 to 15 degrees. Half are turned about the vertical first, and a third lean straight along an axis."""
    if random.random() < 0.5:
        mesh = _moved(mesh, _heading(random))
    lean = random.integers(4) * np.pi / 2 if random.random() < 1 / 3 else random.uniform(0, 2 * np.pi)
    axis = np.array([np.cos(lean), 0, np.sin(lean)])
    return _moved(mesh, Rotation.from_rotvec(random.uniform(1, 15) * axis, degrees=True))


def _any_way_up(mesh: Mesh, random: _Random) -> Mesh:
    return _moved(mesh, Rotation.random(rng=random))


def _with_specks(mesh: Mesh, random: _Random) -> Mesh:
    """Add one to twenty cubes of 2 to 30 mm. The first is 20 to 150 mm under the feet, and the rest are all round."""
    low, high = mesh.bounds
    places = random.uniform(low - 0.5, high + 0.5, (200, 3))
    places = places[((places < low - 0.05) | (places > high + 0.05)).any(axis=1)][: random.integers(20)]
    halves = random.uniform(0.001, 0.015, len(places) + 1)
    below = random.uniform(low, high) * [1, 0, 1] - (random.uniform(0.02, 0.15) + halves[0]) * _UP
    specks = [box(place - half, place + half) for place, half in zip([below, *places], halves, strict=True)]
    return join([mesh, *specks])


def _on_a_floor(mesh: Mesh, random: _Random) -> Mesh:
    """Add a floor that reaches 0.2 to 1.5 m beyond the chair on each side: a sheet, a slab or a rough grid."""
    low, high = mesh.bounds + random.uniform(0.2, 1.5, (2, 3)) * [[-1], [1]]
    kind = random.choice(["sheet", "slab", "rough"])
    if kind == "slab":
        return join([mesh, box((low[0], -random.uniform(0.005, 0.1), low[2]), (high[0], 0, high[2]))])
    side, roughness = (60, 0.001) if kind == "rough" else (2, 0.0)
    x, z = np.meshgrid(np.linspace(low[0], high[0], side), np.linspace(low[2], high[2], side))
    vertices = np.column_stack([x.ravel(), random.normal(0, roughness, side**2), z.ravel()])
    corners = np.arange(side**2).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return join([mesh, Mesh(vertices, np.vstack([corners + [0, side, 1], corners + [1, side, side + 1]]))])


def _at_a_table(mesh: Mesh, random: _Random) -> Mesh:
    """Add a table whose edge is from 150 mm over the chair's front to 300 mm before it. The two may intersect."""
    low, high = mesh.bounds
    half, near = max(high[0], -low[0]) + random.uniform(0.15, 0.5), high[2] + random.uniform(-0.15, 0.3)
    legs = [box((x, 0, z), (x + 0.05, 0.71, z + 0.05)) for x in (-half, half - 0.05) for z in (near, near + 0.75)]
    return join([mesh, box((-half, 0.71, near), (half, 0.74, near + 0.8)), *legs])


def _with_its_twin(mesh: Mesh, random: _Random) -> Mesh:
    """Add a second chair 50 to 800 mm away in any direction, which faces the same way or any other."""
    twin = _moved(mesh, _heading(random)) if random.random() < 0.5 else mesh
    away = unit(random.normal(size=3) * [1, 0, 1])
    distance = (mesh.vertices @ away).max() - (twin.vertices @ away).min() + random.uniform(0.05, 0.8)
    return join([mesh, Mesh(twin.vertices + distance * away, twin.faces)])


def _enlarged(mesh: Mesh, random: _Random) -> Mesh:
    return Mesh(mesh.vertices * random.uniform(1.3, 3), mesh.faces)


_Change = Callable[[Mesh, _Random], Mesh]
# `--count` is shared among the `SCANS`. Each of the `OTHERS` has one copy of every chair.
SCANS: dict[str, tuple[_Change, ...]] = {
    "Tilted by 1° to 15°": (_tilted,),
    "Any way up": (_any_way_up,),
    "With specks": (_with_specks,),
    "On a floor, tilted": (_on_a_floor, _tilted),
    "With specks, on a floor, tilted": (_with_specks, _on_a_floor, _tilted),
}
OTHERS: dict[str, tuple[_Change, ...]] = {
    "Unchanged": (),
    "At a table": (_at_a_table,),
    "With a second chair": (_with_its_twin,),
    _LARGE_METRIC: (_enlarged,),
    _LARGE_IN_INCHES: (_enlarged,),
}


@dataclass(frozen=True)
class Copy:
    """A real chair with one kind of distortion."""

    chair: Path
    kind: str
    seed: tuple[int, ...]

    def write(self, folder: Path) -> Path:
        """Write the copy as a PLY with Y up or an STL with Z up, in a random unit."""
        mesh, random = read_mesh(self.chair)[0], np.random.default_rng(self.seed)
        for change in (SCANS | OTHERS)[self.kind]:
            mesh = change(mesh, random)
        suffix, usual_unit = ("stl", 0.001) if random.integers(2) else ("ply", 1.0)
        units = random.choice(_UNITS_OF.get(self.kind, UNITS))
        write_mesh(path := folder / f"copy.{suffix}", mesh, usual_unit / LENGTH_UNITS[units])
        return path


def _is_the_same(found: Mesh, original: Mesh, has_front: bool) -> bool:
    """Return whether only the chair came back, at its own size, on the floor, level and facing the right way."""
    if len(found.faces) != len(original.faces):
        return False
    ours, theirs = found.triangles.reshape(-1, 3), original.triangles.reshape(-1, 3)
    if np.abs(ours[:, 1] - theirs[:, 1]).max() > _MAX_ERROR_M:
        return False
    if not has_front:
        return bool(np.abs(np.ptp(ours, axis=0) - np.ptp(theirs, axis=0)).max() < _ANY_FRONT_M)
    turn = Rotation.align_vectors(ours - ours.mean(axis=0), theirs - theirs.mean(axis=0))[0]
    return bool(np.degrees(turn.magnitude()) <= _MAX_TURN_DEG)


@cache
def _unchanged(chair: Path) -> PreparedChair:
    return PreparedChair.of(read_chair(chair, remark=lambda _: None).surface)


def outcome_of(copy: Copy) -> str:
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = read_chair(copy.write(Path(folder)), remark=lambda _: None).surface
        except InputError:
            return REFUSED
    original = _unchanged(copy.chair)
    if _is_the_same(found, original.mesh, bool(original.seat and original.seat.back)):
        return RIGHT
    return WRONG if PreparedChair.of(found).seat else NO_SEAT


def evaluate_meshes(data: Path, count: int, workers: Workers) -> None:
    """Print a table for each half of the real chairs, which are taken in turn by name."""
    chairs = sorted((data / "chairs" / "metric").glob("*.ply"), key=lambda path: path.name)
    if not chairs:
        raise InputError(f"{data}: there are no PLY files in its folder chairs/metric.")
    order, scans = np.random.default_rng(0).permutation(len(chairs)), list(SCANS)
    pairs = [(chairs[order[number % len(chairs)]], scans[number * len(scans) // count]) for number in range(count)]
    pairs += [(chair, kind) for kind in OTHERS for chair in chairs]
    copies = [Copy(chair, kind, (0, number)) for number, (chair, kind) in enumerate(pairs)]
    outcomes = dict(zip(copies, workers.map(outcome_of, copies, "Importing copies"), strict=True))
    for title, half in (("Chairs that the importer was tuned on", chairs[::2]), ("Chairs set aside", chairs[1::2])):
        rows = []
        for kind in SCANS | OTHERS:
            found = [outcome for copy, outcome in outcomes.items() if copy.kind == kind and copy.chair in half]
            rows.append([kind, str(len(found)), *(str(found.count(each)) for each in OUTCOMES)])
        print_table(title, ["Copy", "Copies", *OUTCOMES], rows)
    wrong = [copy for copy, outcome in outcomes.items() if outcome == WRONG]
    names = {kind: ", ".join(copy.chair.stem for copy in wrong if copy.kind == kind) for kind in SCANS | OTHERS}
    print_table(WRONG, ["Copy", "Chairs"], [[kind, listed] for kind, listed in names.items() if listed])
