"""Renders pictures of chairs and sits, singly and as contact sheets."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.reporting.rendering.chairs import chair_drawables, exploded_drawables
from bodyaware_studio.reporting.rendering.fonts import main_font, needs_shaping
from bodyaware_studio.reporting.rendering.household import SET_VIEW, arrange_set
from bodyaware_studio.reporting.rendering.mannequin import shape_drawable
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.rasteriser import THREE_QUARTER_VIEW, Camera, render
from bodyaware_studio.reporting.rendering.setting import occupied_drawables
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.text import elide_middle, single_line

_CAPTION_PIXELS, _CAPTION_LINE_PIXELS, _CAPTION_COLOUR = 12, 14, "#333333"
_TALLEST_CHAIR_M = 1.15
Tile = tuple[Image.Image, str]


def chair_picture(chair: Chair, size: tuple[int, int] = (220, 250)) -> Image.Image:
    """Render the chair at a fixed scale, so that sizes can be compared. Only one too tall for that is drawn smaller."""
    (x, _, z), shrinking = chair.surface.bounds.mean(axis=0), max(chair.surface.bounds[1, 1] / _TALLEST_CHAIR_M, 1.0)
    camera = Camera((x, 0.54 * shrinking, z), THREE_QUARTER_VIEW, 1.48 * shrinking, size)
    return render(chair_drawables(chair).values(), camera)


def exploded_picture(chair: Chair, size: tuple[int, int] = (520, 640)) -> Image.Image:
    x, y, z = chair.surface.bounds.mean(axis=0)
    height = max(0.62 + 2.7 * y, 2.9 * np.ptp(chair.surface.vertices[:, 0]))
    return render(exploded_drawables(chair).values(), Camera((x, 1.45 * y, z), THREE_QUARTER_VIEW, height, size))


def body_picture(body: Body, skin: Mesh, size: tuple[int, int]) -> Image.Image:
    return render([shape_drawable(body, skin)], Camera.framing(skin.vertices, THREE_QUARTER_VIEW, size))


def sit_drawables(result: Assessment) -> list[Drawable]:
    return list((chair_drawables(result.chair) | occupied_drawables(result)).values())


def set_picture(results: Sequence[Assessment], size: tuple[int, int] = (1400, 800)) -> Image.Image:
    """Render a matching set's empty chairs round their table."""
    return photograph(arrange_set(results, with_sitters=False).values(), SET_VIEW, size)


def sit_picture(result: Assessment, size: tuple[int, int] = (240, 300)) -> Image.Image:
    framed = result.seated_body or result.chair.surface
    (x, _, z), (_, top, _), length = framed.bounds.mean(axis=0), framed.bounds[1], np.ptp(framed.vertices[:, 2])
    top = max(top, result.chair.surface.bounds[1, 1])
    height = max(1.68 * result.body.size, top + 0.3, 0.95 * length * size[1] / size[0])
    return render(sit_drawables(result), Camera((x, height / 2 - 0.17, z), height=height, size=size))


def sit_tile(result: Assessment, chair: str) -> Tile:
    score = f"discomfort {result.discomfort:.1f}" if result.scores else result.sit.reason
    lines = [single_line(result.body.person.name), single_line(chair), score]
    warnings = {
        "FAILS the calculated checks": not result.is_sound,
        "legs do not fit under the table": result.legs_do_not_fit,
        "a measurement was not met": result.body.unmet,
    }
    return sit_picture(result), "\n".join([*lines, *(warning for warning, applies in warnings.items() if applies)])


def contact_sheet(tiles: Sequence[Tile], columns: int) -> Image.Image:
    """Lay the pictures out in a grid, each with its caption below."""
    width, height = tiles[0][0].size
    caption = 6 + _CAPTION_LINE_PIXELS * max(text.count("\n") + 1 for _, text in tiles)
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGB", (width * min(columns, len(tiles)), (height + caption) * rows), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(main_font(), _CAPTION_PIXELS)
    for number, (picture, text) in enumerate(tiles):
        left, top = width * (number % columns), (height + caption) * (number // columns)
        sheet.paste(picture, (left, top), picture)
        for row, line in enumerate(text.splitlines()):
            corner = (left + 8, top + height + row * _CAPTION_LINE_PIXELS)
            if needs_shaping(line):
                pen.bitmap(corner, _shaped_caption(line, width - 12), _CAPTION_COLOUR)
            else:
                pen.text(corner, elide_middle(line, width // 7), _CAPTION_COLOUR, font)
    return sheet


def _shaped_caption(line: str, width: int) -> Image.Image:
    from bodyaware_studio.reporting.rendering.shaping import shorten_to_width, text_mask

    line = shorten_to_width(line, width, _CAPTION_PIXELS)
    return text_mask(line, _CAPTION_PIXELS, (width, 2 * _CAPTION_LINE_PIXELS), _CAPTION_PIXELS)


def on_white(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))


def encode(picture: Image.Image, kind: str = "png") -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, quality=88)
    return stream.getvalue()


def write_picture(path: Path, picture: Image.Image) -> None:
    write_bytes(path, encode(picture, "png" if path.suffix.lower() == ".png" else "jpeg"))
