"""Imports a chair: separates it from its floor and any other objects in the file, and stands it up at its true size."""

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
from bodyaware_studio.io.chairs.choice import CLEAR_LEAD, choose_interpretation, contenders_among
from bodyaware_studio.io.chairs.export_marker import find_fingerprint
from bodyaware_studio.io.chairs.floor import FloorCandidate, floor_candidates
from bodyaware_studio.io.chairs.interpretations import ChairFile, FileFrame, Interpretation
from bodyaware_studio.io.chairs.objects import segment_objects
from bodyaware_studio.io.chairs.plausibility import has_table_top
from bodyaware_studio.io.chairs.programs import read_program
from bodyaware_studio.io.meshes.common import MAX_MEGABYTES, compact
from bodyaware_studio.io.meshes.formats import parse_mesh
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.io.suffixes import PROGRAM_SUFFIX, READ_FORMATS
from bodyaware_studio.text import join_and

_log = logging.getLogger(__name__)
_BROADEST_STOOL_M, _BROADEST_BACK_M = 0.7, 1.2  # assumed
_SAME_WAY_UP = 0.9  # a cosine
_MAX_OBJECTS = 12
_OFF_THE_FLOOR = 0.1  # of an object's height; what begins higher than this is carried by something else
_CONVERT_FBX = (
    "FBX files are not read. Convert it to GLB with Blender (File > Import > FBX, then File > Export > glTF 2.0), "
    "or with Assimp (assimp export chair.fbx chair.glb)."
)
_KEEP_ONE = "Delete all but one chair in a mesh editor."


@dataclass(frozen=True, eq=False)
class _Selection:
    """The part of a mesh that may be the chair, its interpretations, and what was left out of it."""

    candidates: list[Interpretation]
    faces: Array  # their indices in the surface from which they were selected
    left_out: tuple[str, ...] = ()
    refusal: str = ""  # why no part can be taken for the chair

    @cached_property
    def best(self) -> Interpretation | None:
        return next(iter(contenders_among(self.candidates)), None) if self.candidates else None


def _submesh(surface: SampledMesh, faces: Array) -> SampledMesh:
    return surface if faces.all() else SampledMesh(compact(surface.mesh.vertices, surface.mesh.faces[faces]))


def _select_object(file: ChairFile, surface: SampledMesh, floor_up: Array | None) -> _Selection:
    """Select the one chair among the separate objects of a surface."""
    owners = segment_objects(surface)
    scraps = ("loose pieces",) if owners.min() < 0 else ()

    def select(numbers: list[int]) -> _Selection:
        faces = np.isin(owners, numbers)
        return _Selection(file.interpretations(_submesh(surface, faces), floor_up), np.flatnonzero(faces), scraps)

    numbers = list(range(owners.max() + 1))
    if len(numbers) == 1:
        return select(numbers)
    if len(numbers) > _MAX_OBJECTS:
        return _Selection([], np.zeros(0, int), refusal=f"it holds {len(numbers)} separate objects.")
    alone = [select([number]) for number in numbers]
    plausible = [best for each in alone if (best := each.best)]
    unclear = f"it holds {len(numbers)} separate objects, and none is clearly the chair."
    if not plausible:
        whole = select(numbers)
        return whole if whole.best else replace(whole, refusal=unclear)
    up = min(plausible, key=lambda each: (not each.has_back, each.total_penalty)).orientation.up
    groups = _standing_groups([_submesh(surface, owners == number) for number in numbers], up)
    if len(groups) == 1:
        return select(numbers)
    selections = [alone[group[0]] if len(group) == 1 else select(group) for group in groups]
    chairs = [
        each for each in selections if each.best and each.best.has_back and each.best.orientation.up @ up > _SAME_WAY_UP
    ]
    if len(chairs) == 1:
        others = "another object" if len(groups) == 2 else f"{len(groups) - 1} other objects"
        return replace(chairs[0], left_out=(others, *scraps))
    if chairs:
        return replace(chairs[0], refusal=f"it holds {len(chairs)} chairs.")
    return replace(selections[0], refusal=unclear)


def _standing_groups(objects: list[SampledMesh], up: Array) -> list[list[int]]:
    """Group each object on the floor with those above it, since a scan may miss the column that joins them."""
    heights = [each.mesh.vertices @ up for each in objects]
    centres = np.array([each.mesh.bounds.mean(axis=0) for each in objects])
    floor, tallest = min(each.min() for each in heights), max(map(np.ptp, heights))
    standing = [number for number, each in enumerate(heights) if each.min() < floor + _OFF_THE_FLOOR * tallest]
    groups: dict[int, list[int]] = {number: [] for number in standing}
    for number, centre in enumerate(centres):
        nearest = standing[np.linalg.norm(centres[standing] - centre, axis=1).argmin()]
        groups[number if number in groups else nearest].append(number)
    return list(groups.values())


def _select_chair(file: ChairFile, surface: SampledMesh) -> _Selection:
    whole = cache(lambda: _select_object(file, surface, None))
    if selection := _select_on_floor(file, surface, whole):
        return selection
    # Specks widen the outline that a floor must reach beyond, so it is looked for again without them.
    rest = whole()
    is_trimmed = rest.left_out and rest.candidates and not rest.refusal
    if is_trimmed and (selection := _select_on_floor(file, SampledMesh(rest.candidates[0].source), whole)):
        left_out = tuple(dict.fromkeys(selection.left_out + rest.left_out))
        return replace(selection, faces=rest.faces[selection.faces], left_out=left_out)
    return rest


def _select_on_floor(file: ChairFile, surface: SampledMesh, whole: Callable[[], _Selection]) -> _Selection | None:
    for floor in floor_candidates(surface):
        selection = _select_object(file, floor.carried, floor.up)
        if (selection.candidates and floor.is_certain) or (
            (best := selection.best) and _is_floor(floor, best, file.frame, lambda: whole().best)
        ):
            faces = floor.carried_faces[selection.faces]
            return replace(selection, faces=faces, left_out=("its floor", *selection.left_out))
    return None


def _is_floor(
    floor: FloorCandidate, on_floor: Interpretation, frame: FileFrame, with_floor: Callable[[], Interpretation | None]
) -> bool:
    """Tell a floor from a stool's top or a chair's back, which are also flat with everything else on one side."""
    width = floor.width * on_floor.scale
    if not on_floor.has_back:
        is_upright = on_floor.up == frame.up or on_floor.has_common_up
        if not is_upright or (floor.has_thickness and width < _BROADEST_STOOL_M):
            return False
    if width > _BROADEST_BACK_M or (rival := with_floor()) is None:
        return True
    is_another_way_up = rival.has_back and rival.orientation.up @ on_floor.orientation.up < _SAME_WAY_UP
    return not is_another_way_up or on_floor.penalty < rival.penalty - CLEAR_LEAD


def read_chair(path: Path, frame: FileFrame | None = None, remark: Callable[[str], object] = _log.warning) -> Chair:
    """Read a chair's mesh or program. A mesh with no seat keeps the format's usual frame, for the solver to refuse."""
    if path.suffix.lower() == f".{PROGRAM_SUFFIX}":
        return PartsChair.of(draft(read_program(path, remark)))
    if path.suffix.lower() == ".fbx":
        raise InputError(f"{path}: {_CONVERT_FBX}")
    if path.suffix.lower().lstrip(".") not in READ_FORMATS:
        endings = ", ".join(f".{each}" for each in READ_FORMATS)
        raise InputError(f"{path}: a mesh file must end in {endings}, and a chair's program in .{PROGRAM_SUFFIX}.")
    content = read_bytes(path, MAX_MEGABYTES)
    parsed = parse_mesh(path, content)
    mesh, appearance = parsed.mesh, parsed.appearance
    file = ChairFile(path, frame or FileFrame(), parsed.unit, parsed.up, find_fingerprint(content))
    del content  # a scan may be hundreds of megabytes
    if parsed.left_out:
        remark(f"{path}: left out {join_and(list(parsed.left_out))}.")
    if exported := file.as_exported(mesh):
        return MeshChair(exported, appearance=appearance)
    selection = _select_chair(file, SampledMesh(mesh))
    if selection.refusal:
        raise InputError(f"{path}: {selection.refusal} {_KEEP_ONE}")
    chosen = choose_interpretation(file, selection.candidates)
    if chosen.seat and has_table_top(chosen.chair, chosen.seat):
        raise InputError(f"{path}: the chair touches a table or something like one. {_KEEP_ONE}")
    if selection.left_out:
        remark(f"{path}: left out {join_and(list(selection.left_out))}.")
    if (tilt := np.degrees(chosen.orientation.tilt)) >= 0.5:
        remark(f"{path}: it was tilted by {tilt:.0f}°, and has been levelled.")
    if appearance and len(selection.faces) < len(mesh.faces):
        appearance = appearance.of_faces(selection.faces)
    return MeshChair(chosen.chair.mesh, appearance=appearance and appearance.rotated(chosen.axes))


def read_chair_folder(folder: Path) -> list[Chair]:
    paths = sorted(path for path in folder.glob("*") if path.suffix[1:].lower() in READ_FORMATS)
    if not paths:
        raise InputError(f"{folder}: there are no mesh files in it.")
    return [read_chair(path) for path in paths]
