"""Makes drawables of a chair: in its materials, exploded or coloured by stress, with a mark on its weakest place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from PIL import ImageColor

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, Part, Role, both_sides
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.covered_boards import covered_boards
from bodyaware_studio.chairs.materials import DEFAULT_WOOD, PLYWOOD, STEEL
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.geometry.mesh import Mesh, convex_hull, join
from bodyaware_studio.reporting.rendering import palette
from bodyaware_studio.reporting.rendering.cloth import CLOTH_TILE_M
from bodyaware_studio.reporting.rendering.grain import grain_tile, grain_uv, unbent
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh, shade_creased
from bodyaware_studio.reporting.rendering.upholstery import fabric_drawable, in_fabric
from bodyaware_studio.reporting.rendering.weaving import weave_drawable

CHAIR_DRAWABLES = ("chair", "steel", "plywood", "weave", "end_grain", "fabric")  # those that make up a chair
_MARK_RADIUS_M, _JOINT_RADIUS_M, _MARK_POINTS = 0.036, 0.03, 120
_EXPLOSION = 0.55  # of each part's distance from the chair's middle
_SHARP_BEND_COSINE = 0.5  # between a bent part's ends; the grain of a gentler bend looks right if it is drawn straight
_CLOTH_SLANT = np.array([[0.8, 0.2], [0.2, 0.8], [-0.6, 0.6]])  # projects a cloth so that every face shows its weave
_Pieces = Sequence[tuple[Part, Mesh]]


def _shaded(pieces: _Pieces) -> tuple[ShadedMesh, Array]:
    """Join the pieces into one mesh, and return it with the index of the piece that each vertex belongs to."""
    shaded, counts = shade_creased(join(mesh for _, mesh in pieces)), [len(mesh.faces) for _, mesh in pieces]
    owners = np.zeros(len(shaded.vertices), int)
    owners[shaded.faces] = np.repeat(np.arange(len(pieces)), counts)[:, None]
    return replace(shaded, parts=np.repeat([part.name for part, _ in pieces], counts)), owners


def _in_wood(pieces: _Pieces, wood: str) -> Drawable:
    shaded, owners = _shaded(pieces)
    uv = np.empty((len(owners), 2))
    for board, (part, _) in enumerate(pieces):
        own, is_reflection = owners == board, board > 0 and pieces[board - 1][0] is part
        points, shape = shaded.vertices[own] * (MIRROR if is_reflection else 1), part.shape
        is_bent = part.material.splitting is None
        if is_bent and isinstance(shape, Rod) and shape.directions[0] @ shape.directions[-1] < _SHARP_BEND_COSINE:
            moved = (points.min(axis=0) + points.max(axis=0)) / 2 - shape.mesh.bounds.mean(axis=0)  # if exploded
            uv[own] = grain_uv(unbent(points - moved, shape), np.eye(3), board)
        else:
            uv[own] = grain_uv(points, shape.stock_axes, board)
    return Drawable(replace(shaded, uv=uv), palette.WOOD_COLOURS[wood], grain_tile(wood))


def _in_fabric(pieces: _Pieces, fabric: str) -> Drawable:
    shaded = _shaded(pieces)[0]
    return in_fabric(replace(shaded, uv=shaded.vertices @ _CLOTH_SLANT / CLOTH_TILE_M), fabric)


def _by_material(pieces: _Pieces, blueprint: Blueprint) -> dict[str, Drawable]:
    cushions = [each for each in pieces if each[0].role is Role.CUSHION]
    steel = [each for each in pieces if each[0].material is STEEL]
    stacked = [each for each in pieces if each[0].material is PLYWOOD and each[0].role is Role.SEAT]
    others = {part for part, _ in (*cushions, *steel, *stacked)}
    wooden = [each for each in pieces if each[0] not in others]
    drawables = {"chair": _in_wood(wooden, blueprint.wood)}
    if cushions:
        drawables["fabric"] = _in_fabric(cushions, blueprint.fabric)
    if steel:
        drawables["steel"] = Drawable(_shaded(steel)[0], palette.STEEL_COLOUR)
    if stacked:
        drawables["plywood"] = _in_wood(stacked, "birch")
    return drawables


def _uncut_parts(assembly: Assembly) -> _Pieces:
    """Return the blanks, but for a woven seat's and the cushions'."""
    parts = [part for part in assembly.parts[1 if assembly.weave else 0 :] if part.role is not Role.CUSHION]
    return [(part, mesh) for part in parts for mesh in both_sides(part, part.shape.mesh)]


def _tenon_ends(assembly: Assembly) -> dict[str, Drawable]:
    """Return the through-tenons, of which only the ends show. End grain takes a finish darker."""
    ends = [(each.part, mesh) for each in assembly.joints if each.tenon for mesh in both_sides(each, each.tenon.mesh)]
    wood = ImageColor.getrgb(palette.WOOD_COLOURS[assembly.blueprint.wood])
    darker = "#" + bytes(round(palette.END_GRAIN_SHADE * channel) for channel in wood).hex()
    return {"end_grain": Drawable(_shaded(ends)[0], darker)} if ends else {}


def plain_wood(mesh: Mesh) -> Drawable:
    return Drawable(shade_creased(mesh), palette.WOOD_COLOURS[DEFAULT_WOOD])


@lru_cache(maxsize=4)
def chair_drawables(chair: Chair) -> dict[str, Drawable]:
    """Return the assembled chair in its materials. The grain is drawn only if the chair's parts are known."""
    if isinstance(chair, AdaptedChair) and chair.back_pad:
        pad = Drawable(shade_creased(chair.back_pad.mesh), palette.SETTING_COLOURS["cushion"])
        return {"chair": plain_wood(join([chair.frame, *chair.blocks])), "back_pad": pad}
    if (assembly := chair.tree) is None:
        return {"chair": plain_wood(chair.surface)}
    wrapped = covered_boards(assembly)
    bare = [each for each in _uncut_parts(assembly) if each[0] not in wrapped]
    drawables = _by_material(bare, assembly.blueprint) | _tenon_ends(assembly)
    if assembly.blueprint.style.padded:
        drawables["fabric"] = fabric_drawable(assembly)
    return drawables | {"weave": weave_drawable(assembly)} if assembly.weave else drawables


def _explosion(chair: Chair, mesh: Mesh) -> Array:
    return _EXPLOSION * (mesh.bounds.mean(axis=0) - chair.surface.bounds.mean(axis=0) * [1, 0, 1])


@lru_cache(maxsize=1)
def exploded_parts(chair: Chair) -> _Pieces:
    """Return the finished parts, moved out from the chair's middle so that the joints show."""
    return [
        (part, Mesh(mesh.vertices + _explosion(chair, mesh), mesh.faces))
        for part, one in (cut_parts(chair.tree) if chair.tree else {}).items()
        for mesh in both_sides(part, one)
    ]


@lru_cache(maxsize=2)
def exploded_drawables(chair: Chair) -> dict[str, Drawable]:
    if (assembly := chair.tree) is None:
        return chair_drawables(chair)
    if assembly.weave is None:
        return _by_material(exploded_parts(chair), assembly.blueprint)
    frame, weave = (
        [each for each in exploded_parts(chair) if each[0] is not assembly.seat],
        weave_drawable(assembly, with_rails=False),
    )
    moved = replace(weave.mesh, vertices=weave.mesh.vertices + _explosion(chair, assembly.seat.shape.mesh))
    return _by_material(frame, assembly.blueprint) | {"weave": replace(weave, mesh=moved)}


def stress_drawables(chair: Chair, strength: StrengthCheck | None) -> dict[str, Drawable]:
    """Colour each part, and a ball at each joint, by its highest utilisation. Whatever is not checked is grey.

    Cushions carry no load, and are left out so that the frame shows.
    """
    if chair.tree is None or strength is None:
        mesh = _shaded(_uncut_parts(chair.tree))[0] if chair.tree else shade_creased(chair.surface)
        return {"chair": Drawable(mesh, palette.UNCHECKED_COLOUR)}
    worst = {finding.place: finding for finding in reversed(strength.findings)}
    pieces = _uncut_parts(chair.tree)
    checked, others = ([each for each in pieces if (each[0] in worst) == wanted] for wanted in (True, False))
    utilisations = [worst[part].utilisation for part, _ in checked]
    for joint, finding in worst.items():
        if isinstance(joint, Joint):
            balls = both_sides(joint, _ball(joint.point, _JOINT_RADIUS_M))
            checked += [(replace(joint.part, name=joint.label), ball) for ball in balls]
            utilisations += [finding.utilisation] * len(balls)
    shaded, owners = _shaded(checked)
    on_scale = np.clip(np.array(utilisations)[owners] / palette.MAX_UTILISATION, 0.005, 0.995)
    uv = np.column_stack([on_scale, np.full(len(owners), 0.5)])
    drawables = {"chair": Drawable(replace(shaded, uv=uv), "white", palette.stress_table()[None])}
    return drawables | ({"steel": Drawable(_shaded(others)[0], palette.UNCHECKED_COLOUR)} if others else {})


@cache
def _unit_ball() -> Mesh:
    up, turn = np.linspace(-1, 1, _MARK_POINTS), np.pi * (3 - np.sqrt(5)) * np.arange(_MARK_POINTS)
    points = np.column_stack([np.sqrt(1 - up**2) * np.cos(turn), up, np.sqrt(1 - up**2) * np.sin(turn)])
    return Mesh(points, convex_hull(points))


def _ball(centre: Array, radius: float) -> Mesh:
    return Mesh(centre + radius * _unit_ball().vertices, _unit_ball().faces)


def weakest_mark(strength: StrengthCheck) -> dict[str, Drawable]:
    """Return a ball at the weakest place, on the sitter's left, which faces the camera. Both sides are alike."""
    point, name = strength.weakest.point, "weakest" if strength.holds else "failing"
    ball = _ball(np.array([abs(point[0]), *point[1:]]), _MARK_RADIUS_M)
    return {name: Drawable(ShadedMesh(ball.vertices, ball.faces, _unit_ball().vertices), palette.MARK_COLOURS[name])}
