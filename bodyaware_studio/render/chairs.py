"""A chair in its materials, whole or exploded, and the mark on its weakest place."""

from functools import cache, lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.joinery.tree import both_sides
from bodyaware_studio.chairs.materials import STEEL, USUAL_WOOD
from bodyaware_studio.geometry.mesh import Mesh, convex_hull, join
from bodyaware_studio.render.look import STEEL_COLOUR, WOOD_COLOURS
from bodyaware_studio.render.shading import Shaded, creased

_MARK_RADIUS_M, _MARK_POINTS = 0.036, 120
_EXPLOSION = 0.55  # of each part's distance from the chair's middle


def colours_of(chair: Chair) -> dict[str, str]:
    return {"chair": WOOD_COLOURS[chair.tree.blueprint.wood if chair.tree else USUAL_WOOD], "steel": STEEL_COLOUR}


@lru_cache(maxsize=4)
def by_material(chair: Chair) -> dict[str, Shaded]:
    """Under the names of `colours_of`."""
    if chair.tree is None:
        return {"chair": creased(chair.surface)}
    meshes: dict[str, list[Mesh]] = {}
    for part in chair.tree.parts:
        meshes.setdefault("steel" if part.material is STEEL else "chair", []).extend(both_sides(part, part.shape.mesh))
    return {name: creased(join(each)) for name, each in meshes.items()}


def painted(chair: Chair) -> list[tuple[Shaded, str]]:
    return [(mesh, colours_of(chair)[name]) for name, mesh in by_material(chair).items()]


def exploded(chair: Chair) -> list[tuple[Shaded, str]]:
    """Its finished parts, drawn apart so that the joints show."""
    middle, colours = chair.surface.bounds.mean(axis=0) * [1, 0, 1], colours_of(chair)
    return [
        (
            creased(Mesh(mesh.vertices + _EXPLOSION * (mesh.bounds.mean(axis=0) - middle), mesh.faces)),
            colours["steel" if part.material is STEEL else "chair"],
        )
        for part, one in chair.finished.items()
        for mesh in both_sides(part, one)
    ]


@cache
def _ball() -> Mesh:
    up, turn = np.linspace(-1, 1, _MARK_POINTS), np.pi * (3 - np.sqrt(5)) * np.arange(_MARK_POINTS)
    points = np.column_stack([np.sqrt(1 - up**2) * np.cos(turn), up, np.sqrt(1 - up**2) * np.sin(turn)])
    return Mesh(points, convex_hull(points))


def mark_at(point: Array) -> Shaded:
    """On the sitter's left, which faces the camera: a chair is as weak on one side as on the other."""
    ball = _ball()
    return Shaded([abs(point[0]), *point[1:]] + _MARK_RADIUS_M * ball.vertices, ball.faces, ball.vertices)
