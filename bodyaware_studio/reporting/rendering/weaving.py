"""Draws a woven seat as a sheet that can sag and the wrapping of its rails, in one texture; and webbing as straps."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from PIL import ImageColor

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, both_sides
from bodyaware_studio.chairs.materials import TAPE, WEBBING
from bodyaware_studio.chairs.weave import (
    CORDS_IN_WARP_GROUP,
    CORDS_IN_WEFT_GROUP,
    WEBBING_WIDTH_M,
    WRAPS_BETWEEN_GROUPS,
    Weave,
)
from bodyaware_studio.fabrication.strength.weave_loads import woven_rails
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.geometry.rounded_box import triangulate_grid
from bodyaware_studio.reporting.rendering.palette import CORD_COLOUR, WEBBING_COLOURS, WOVEN_TAPE_COLOURS
from bodyaware_studio.reporting.rendering.shading import Drawable, shade_smooth
from bodyaware_studio.simulation.scene import Sag

_CELLS = 32  # along each side of the sheet
_WRAPPING_M = 0.0015  # how far it stands off a rail
_TAPE_PIXELS, _CORD_PIXELS = 24, 4  # across one strand
_STRAP_STEPS, _STRAP_M = 24, 0.002  # along a strap, and its thickness
_MARGIN = 2  # strands' widths round the woven middle of the texture, where the warp or the weft runs on alone


def _rounded(place: Array, flatness: float) -> Array:
    """Return the brightness across strands that each fill one unit of `place`. It falls towards their edges."""
    return 1 - np.abs(2 * (place % 1) - 1) ** flatness


def _tape(across: Array, along: Array, warp_only: Array, weft_only: Array) -> Array:
    warp_on_top = ((np.floor(across) + np.floor(along)) % 2 == 0) & ~weft_only | warp_only
    over, lengthwise = np.where(warp_on_top, across, along), np.where(warp_on_top, along, across)
    dips = np.where(warp_only | weft_only, 1.0, 0.8 + 0.2 * _rounded(lengthwise, 3))
    warp, weft = (np.array(ImageColor.getrgb(colour)) for colour in WOVEN_TAPE_COLOURS)
    return np.where(warp_on_top[..., None], warp, weft) * (dips * (0.5 + 0.5 * _rounded(over, 10)))[..., None]


def _cord(across: Array, along: Array, warp_only: Array, weft_only: Array) -> Array:
    pitch = CORDS_IN_WARP_GROUP + WRAPS_BETWEEN_GROUPS
    height = np.where(weft_only, 1.0, np.sin(np.pi * (across + np.floor(along))))  # of the weft
    on_warp = (np.abs(across % 1 - 0.5) < CORDS_IN_WARP_GROUP / pitch / 2) & (height < 0) | warp_only
    weft = (0.74 + 0.26 * height) * (0.75 + 0.25 * _rounded(CORDS_IN_WEFT_GROUP * along, 2))
    brightness = np.where(on_warp, 0.75 + 0.25 * _rounded(pitch * across, 2), weft)
    return np.array(ImageColor.getrgb(CORD_COLOUR)) * brightness[..., None]


@lru_cache(maxsize=8)
def _texture(is_tape: bool, warps: int, wefts: int) -> Array:
    """Return the weave as seen from above, with rows from the rear to the front."""
    cords = np.array([CORDS_IN_WARP_GROUP + WRAPS_BETWEEN_GROUPS, CORDS_IN_WEFT_GROUP])
    wide, long = (_TAPE_PIXELS, _TAPE_PIXELS) if is_tape else _CORD_PIXELS * cords
    # The pattern repeats, so it is worked out for two strands each way and a margin, and then laid out.
    across, along = np.meshgrid(*((np.arange(3 * pixels) + 0.5) / pixels for pixels in (wide, long)))
    tile = (_tape if is_tape else _cord)(across, along, along > 2, (across > 2) & (along < 2)).astype(np.uint8)

    def laid_out(count: int, pixels: int) -> Array:
        strands = np.pad(np.arange(count) % 2, _MARGIN, constant_values=2)
        return (pixels * strands[:, None] + np.arange(pixels)).ravel()

    return tile.take(laid_out(wefts, long), axis=0).take(laid_out(warps, wide), axis=1)


def _uv(weave: Weave, points: Array) -> Array:
    """Return the texture coordinates at (n, 3) points. The woven middle fills the opening between the rails."""
    (rear_half, _, rear), (front_half, _, front), rail = weave.rear, weave.front, weave.rail_width
    across = 0.5 + points[:, 0] / (2 * np.interp(points[:, 2], (rear, front), (rear_half, front_half)) - rail)
    along = (points[:, 2] - rear - rail / 2) / (front - rear - rail)
    counts = np.array([weave.warps, weave.wefts])
    return (np.column_stack([across, along]) * counts + _MARGIN) / (counts + 2 * _MARGIN)


def _sheet(weave: Weave) -> Mesh:
    """Return the unloaded top, which runs from each rail's centre line to the opposite one's."""
    along = np.linspace(0, 1, _CELLS + 1)[:, None, None]
    points = np.repeat(weave.rear + along * (weave.front - weave.rear), _CELLS + 1, axis=1)
    points[..., 0] *= np.linspace(-1, 1, _CELLS + 1)
    faces = triangulate_grid(np.arange((_CELLS + 1) ** 2).reshape(points.shape[:2]))
    return Mesh(points.reshape(-1, 3), faces)


@cache
def _strap_tile() -> Array:
    plain, stripe = map(ImageColor.getrgb, WEBBING_COLOURS)
    return np.array([[stripe if column in (5, 10) else plain for column in range(16)]], np.uint8)


def _straps(weave: Weave) -> tuple[Mesh, Array]:
    """Return the unloaded straps, which pass over and under each other, and their texture coordinates."""
    steps, meshes = np.linspace(0, 1, _STRAP_STEPS + 1), []
    faces = triangulate_grid(np.arange(2 * len(steps)).reshape(-1, 2))
    for is_warp, count, crossed in ((True, weave.warps, weave.wefts), (False, weave.wefts, weave.warps)):
        for number in range(count):
            place = np.full(len(steps), (number + 1) / (count + 1))
            across, along = (place, steps) if is_warp else (steps, place)
            line = weave.rear + along[:, None] * (weave.front - weave.rear)
            line[:, 0] *= 2 * across - 1
            weaves = np.cos(np.pi * ((crossed + 1) * steps + number + is_warp))
            line[:, 1] += _STRAP_M * (weaves - 1) / 2
            aside = unit(np.array([1.0, 0, 0]) if is_warp else (weave.rear - weave.front) * [0, 1, 1])
            edges = line[:, None] + np.outer([-0.5, 0.5], WEBBING_WIDTH_M * aside)
            meshes.append(Mesh(edges.reshape(-1, 3), faces))
    straps = join(meshes)
    return straps, np.tile([[0.001, 0.5], [0.999, 0.5]], (len(straps.vertices) // 2, 1))


def _webbing_drawable(weave: Weave, sag: Sag | None, name: str) -> Drawable:
    straps, uv = _straps(weave)
    shaded = shade_smooth(sag.lowered(straps) if sag else straps)
    return Drawable(replace(shaded, uv=uv, parts=np.full(len(shaded.faces), name)), "white", _strap_tile())


def weave_drawable(assembly: Assembly, sag: Sag | None = None, with_rails: bool = True) -> Drawable:
    """Return the assembly's woven seat or its webbing, unloaded or with this sag."""
    weave = assembly.weave
    assert weave is not None
    if weave.material is WEBBING:
        return _webbing_drawable(weave, sag, assembly.seat.name)
    sheet = _sheet(weave)
    meshes, uv = [sag.lowered(sheet) if sag else sheet], [_uv(weave, sheet.vertices)]
    counts = np.array([weave.warps, weave.wefts]) + 2 * _MARGIN
    for rail in woven_rails(assembly) if with_rails else ():
        for mesh in both_sides(rail, rail.shape.mesh):
            meshes.append(Mesh(mesh.vertices + _WRAPPING_M * shade_smooth(mesh).normals, mesh.faces))
            uv.append(_uv(weave, mesh.vertices))
            # Only the weft goes round a side rail, and only the warp round the others.
            uv[-1][:, 0 if rail.paired else 1] = 0.0
    within = np.concatenate(uv).clip(0.5 / counts, 1 - 0.5 / counts)
    shaded = shade_smooth(join(meshes))
    shaded = replace(shaded, uv=within, parts=np.full(len(shaded.faces), assembly.seat.name))
    return Drawable(shaded, "white", _texture(weave.material is TAPE, weave.warps, weave.wefts))
