"""The list of what to cut, for a spreadsheet."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.joinery.cutting import finished_size
from bodyaware_studio.chairs.joinery.panels import Panel
from bodyaware_studio.chairs.joinery.tree import Part
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.files.text import write_csv
from bodyaware_studio.geometry.mesh import Mesh

_PLANKS_MM = (13, 19, 25, 32, 38, 50)
_PLANED_OFF_MM, _SPARE_WIDTH_MM, _SPARE_LENGTH_MM = 3, 6, 25
_SIZES = ("length_mm", "width_mm", "thickness_mm")
_HEADER = ("part", "quantity", "material", *_SIZES, *(f"rough_{size}" for size in _SIZES), "stock", "note")

_Blank = tuple[str | float | None, ...]  # a row, without its quantity and its note


def write_cut_list(path: Path, chair: Chair, verdict: str) -> None:
    blanks = Counter(_loose_blanks(chair) if chair.loose else ())
    for part, mesh in chair.finished.items():
        blanks[_blank(part, mesh)] += 1 + part.paired
    write_csv(path, [_HEADER, *((name, count, *rest, verdict) for (name, *rest), count in blanks.items())])


def _blank(part: Part, mesh: Mesh) -> _Blank:
    shape, material = part.shape, part.material.name
    size: tuple[float, ...]
    size, stock = finished_size(part, mesh), "plank, with the grain along its length"
    if isinstance(shape, Panel) and material in WOODS:
        stock = "planks glued edge to edge, with the grain along its length"
    elif isinstance(shape, Panel):
        size = (*shape.laid_flat, shape.thickness)
        stock = "sheet" if material == "plywood" else "cross-banded veneers, pressed over a form; sizes laid flat"
    elif shape.wall:
        size, stock = (
            (shape.length, *shape.sections[0, :2]),
            f"tube with a {1000 * shape.wall:g} mm wall; length before bending",
        )
    elif material not in WOODS:
        straightened = size[0] + shape.length - float(np.linalg.norm(shape.path[-1] - shape.path[0]))
        size, stock = (straightened, *shape.sections[:, :2].max(axis=0)), "strips, glued over a form; sizes laid flat"
    length, width, thickness = (round(1000 * float(each), 1) for each in size)
    rough = [math.ceil(length) + _SPARE_LENGTH_MM, width, thickness]
    if material != "steel":
        rough[1] = math.ceil(width) + _SPARE_WIDTH_MM
    if material in WOODS:
        rough[2] = next(plank for plank in _PLANKS_MM if plank >= round(thickness) + _PLANED_OFF_MM)
    return part.name, material, length, width, thickness, *rough, stock


def _loose_blanks(chair: Chair) -> Iterator[_Blank]:
    """Of a chair that release 0.1.0 saved, all that is known is the smallest box round each part."""
    for name, mesh in chair.parts:
        vertices = mesh.vertices * [-1 if mesh.vertices[:, 0].max() < 0 else 1, 1, 1]  # a reflection is the same blank
        size = np.sort(trimesh.bounds.oriented_bounds(vertices, angle_digits=2)[1] * 1000).round(1)[::-1]
        yield name, None, *size.tolist(), None, None, None, None
