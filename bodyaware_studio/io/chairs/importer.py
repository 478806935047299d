"""Imports a chair: picks it out from its floor and whatever else is in the file, and stands it up at its size."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.sampled_mesh import SampledMesh
from bodyaware_studio.io.chairs.choice import CLEAR_LEAD, choose, contenders_among
from bodyaware_studio.io.chairs.floor import Floor, possible_floors
from bodyaware_studio.io.chairs.interpretations import ChairFile, FileFrame, Interpretation
from bodyaware_studio.io.chairs.objects import objects_of
from bodyaware_studio.io.chairs.plausibility import has_table_top
from bodyaware_studio.io.chairs.programs import read_program
from bodyaware_studio.io.meshes.common import compact
from bodyaware_studio.io.meshes.formats import read_mesh
from bodyaware_studio.io.suffixes import PROGRAM_SUFFIX, READ_FORMATS
from bodyaware_studio.text import listed

_log = logging.getLogger(__name__)
_BROADEST_STOOL_M, _BROADEST_BACK_M = 0.7, 1.2
_SAME_WAY_UP = 0.9  # a cosine
_MOST_OBJECTS = 12
_OFF_THE_FLOOR = 0.1  # of an object's height; what begins higher than this is carried by something else
_KEEP_ONE = "Delete all but one chair in a mesh editor."


@dataclass(frozen=True, eq=False)
class _Find:
    """The part of a file that may be its chair, the ways to read that part, and what was left out."""

    readings: list[Interpretation]
    left_out: tuple[str, ...] = ()
    refusal: str = ""  # why no part can be taken

    @cached_property
    def best(self) -> Interpretation | None:
        return next(iter(contenders_among(self.readings)), None) if self.readings else None


def _part(surface: SampledMesh, faces: Array) -> SampledMesh:
    return surface if faces.all() else SampledMesh(compact(surface.mesh.vertices, surface.mesh.faces[faces]))


def _among_objects(file: ChairFile, surface: SampledMesh, floor_up: Array | None) -> _Find:
    """The one chair among the separate objects of a surface."""
    owners = objects_of(surface)
    scraps = ("loose pieces",) if owners.min() < 0 else ()

    def find(numbers: list[int]) -> _Find:
        return _Find(file.readings(_part(surface, np.isin(owners, numbers)), floor_up), scraps)

    numbers = list(range(owners.max() + 1))
    if len(numbers) == 1:
        return find(numbers)
    if len(numbers) > _MOST_OBJECTS:
        return _Find([], refusal=f"it holds {len(numbers)} separate objects.")
    alone = [find([number]) for number in numbers]
    believed = [best for each in alone if (best := each.best)]
    unclear = f"it holds {len(numbers)} separate objects, and none is clearly the chair."
    if not believed:
        whole = find(numbers)
        return whole if whole.best else replace(whole, refusal=unclear)
    up = min(believed, key=lambda each: (not each.backed, each.doubt)).stance.up
    groups = _standing_groups([_part(surface, owners == number) for number in numbers], up)
    if len(groups) == 1:
        return find(numbers)
    finds = [alone[group[0]] if len(group) == 1 else find(group) for group in groups]
    chairs = [each for each in finds if each.best and each.best.backed and each.best.stance.up @ up > _SAME_WAY_UP]
    if len(chairs) == 1:
        others = "another object" if len(groups) == 2 else f"{len(groups) - 1} other objects"
        return replace(chairs[0], left_out=(others, *scraps))
    if chairs:
        return replace(chairs[0], refusal=f"it holds {len(chairs)} chairs.")
    return replace(finds[0], refusal=unclear)


def _standing_groups(objects: list[SampledMesh], up: Array) -> list[list[int]]:
    """Each object that stands on the floor, with those above it: a scan may miss the column that joins them."""
    heights = [each.mesh.vertices @ up for each in objects]
    centres = np.array([each.mesh.bounds.mean(axis=0) for each in objects])
    floor, tallest = min(each.min() for each in heights), max(map(np.ptp, heights))
    standing = [number for number, each in enumerate(heights) if each.min() < floor + _OFF_THE_FLOOR * tallest]
    groups: dict[int, list[int]] = {number: [] for number in standing}
    for number, centre in enumerate(centres):
        nearest = standing[np.linalg.norm(centres[standing] - centre, axis=1).argmin()]
        groups[number if number in groups else nearest].append(number)
    return list(groups.values())


def _find_chair(file: ChairFile, surface: SampledMesh) -> _Find:
    whole = cache(lambda: _among_objects(file, surface, None))
    if found := _on_a_floor(file, surface, whole):
        return found
    # Specks widen the outline that a floor must reach beyond, so it is looked for again without them.
    rest = whole()
    is_trimmed = rest.left_out and rest.readings and not rest.refusal
    if is_trimmed and (found := _on_a_floor(file, SampledMesh(rest.readings[0].source), whole)):
        return replace(found, left_out=tuple(dict.fromkeys(found.left_out + rest.left_out)))
    return rest


def _on_a_floor(file: ChairFile, surface: SampledMesh, whole: Callable[[], _Find]) -> _Find | None:
    for floor in possible_floors(surface):
        found = _among_objects(file, floor.carried, floor.up)
        if (found.readings and floor.is_certain) or (
            (best := found.best) and _is_floor(floor, best, file.frame, lambda: whole().best)
        ):
            return replace(found, left_out=("its floor", *found.left_out))
    return None


def _is_floor(
    floor: Floor, on_it: Interpretation, frame: FileFrame, with_it: Callable[[], Interpretation | None]
) -> bool:
    """A stool's top and a chair's back are as flat as a floor, and have all the rest on one side of them too."""
    width = floor.width * on_it.scale
    if not on_it.backed:
        is_upright = on_it.up == frame.up or (on_it.up in ("y", "z") and on_it.stance.follows_axis)
        if not is_upright or (floor.has_thickness and width < _BROADEST_STOOL_M):
            return False
    if width > _BROADEST_BACK_M or (rival := with_it()) is None:
        return True
    is_another_way_up = rival.backed and rival.stance.up @ on_it.stance.up < _SAME_WAY_UP
    return not is_another_way_up or on_it.oddness < rival.oddness - CLEAR_LEAD


def read_chair(path: Path, frame: FileFrame | None = None, remark: Callable[[str], object] = _log.warning) -> Chair:
    """A mesh, or a program. A mesh with no seat is returned in the format's usual frame, for the solver to refuse."""
    if path.suffix.lower() == f".{PROGRAM_SUFFIX}":
        return PartsChair.of(draft(read_program(path, remark)))
    if path.suffix.lower().lstrip(".") not in READ_FORMATS:
        endings = ", ".join(f".{each}" for each in READ_FORMATS)
        raise InputError(f"{path}: a mesh file must end in {endings}, and a chair's program in .{PROGRAM_SUFFIX}.")
    mesh, stated_unit = read_mesh(path)
    file = ChairFile(path, frame or FileFrame(), stated_unit)
    if exported := file.as_exported(mesh):
        return MeshChair(exported)
    found = _find_chair(file, SampledMesh(mesh))
    if found.refusal:
        raise InputError(f"{path}: {found.refusal} {_KEEP_ONE}")
    reading = choose(file, found.readings)
    if reading.seat and has_table_top(reading.chair, reading.seat):
        raise InputError(f"{path}: the chair touches a table or something like one. {_KEEP_ONE}")
    if found.left_out:
        remark(f"{path}: left out {listed(list(found.left_out))}.")
    if (tilt := np.degrees(reading.stance.tilt)) >= 0.5:
        remark(f"{path}: it was tilted by {tilt:.0f}°, and has been levelled.")
    return MeshChair(reading.chair.mesh)


def read_chair_folder(folder: Path) -> list[Chair]:
    paths = sorted(path for path in folder.glob("*") if path.suffix[1:].lower() in READ_FORMATS)
    if not paths:
        raise InputError(f"{folder}: there are no mesh files in it.")
    return [read_chair(path) for path in paths]
