"""Shows an export before it is saved: the file itself is written aside and read back, wherever that is quick."""

import csv
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ezdxf.filemanagement
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFont, ImageOps

from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, read_mesh
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.pen import BLUE
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import font_warning, writer_of
from bodyaware_studio.reporting.rendering.chairs import whole
from bodyaware_studio.reporting.rendering.fonts import main_font
from bodyaware_studio.reporting.rendering.picture import THREE_QUARTER_VIEW, Camera, draw
from bodyaware_studio.reporting.rendering.sheets import chair_picture, contact_sheet, sit_picture
from bodyaware_studio.reporting.wording.ribs import ribs_in_words

_Size = tuple[int, int]
Page = Callable[[_Size], Image.Image]  # drawn to fit that many pixels
_ONE_AT_A_TIME = threading.Lock()  # PDFium may not be entered by two threads
_PICTURE, _TILE, _SHEET_PIXELS, _LABEL_PIXELS, _MOST_ROWS = (900, 900), (420, 600), 1800, 50, 300


@dataclass(frozen=True, eq=False)
class ExportPreview:
    """Pages, or a table, or text; and a sentence on it."""

    words: str
    pages: Sequence[Page] = ()
    rows: Sequence[Sequence[str]] = ()
    text: str = ""


def _still(picture: Image.Image) -> Page:
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return partial(ImageOps.contain, flat)


def _pdf_pages(content: bytes) -> list[Page]:
    def render(number: int, size: _Size) -> Image.Image:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(content) as document:
            page = document[number]
            return page.render(scale=min(np.divide(size, page.get_size()))).to_pil().convert("RGBA")

    with _ONE_AT_A_TIME, pypdfium2.PdfDocument(content) as document:
        return [partial(render, number) for number in range(len(document))]


def _polylines(path: Path) -> Image.Image:
    space = ezdxf.filemanagement.readfile(path).modelspace()
    loops = [np.array(each.get_points("xy")) for each in space.query("LWPOLYLINE")]  # type: ignore[attr-defined]
    low, high = np.min(np.concatenate(loops), axis=0) - 20, np.max(np.concatenate(loops), axis=0) + 20
    scale = _SHEET_PIXELS / (high - low).max()
    pen = ImageDraw.Draw(picture := Image.new("RGB", tuple((scale * (high - low)).astype(int).tolist()), "white"))
    for loop in loops:
        pen.polygon((scale * (loop - [low[0], high[1]]) * [1, -1]).ravel().tolist(), outline="black", width=2)
    font = ImageFont.truetype(main_font(), 14)
    for text in space.query('TEXT[layer=="LABEL"]'):
        x, y = scale * (np.array(text.dxf.align_point)[:2] - [low[0], high[1]]) * [1, -1]
        letters = Image.new("L", (2 * _LABEL_PIXELS, 2 * _LABEL_PIXELS))
        ImageDraw.Draw(letters).text((_LABEL_PIXELS, _LABEL_PIXELS), text.dxf.text, 255, font, "mm")
        pen.bitmap((x - _LABEL_PIXELS, y - _LABEL_PIXELS), letters.rotate(text.dxf.rotation), BLUE)
    return picture


def _mesh(path: Path) -> Image.Image:
    mesh = read_mesh(path)[0]
    if path.suffix == ".stl":
        mesh = Mesh(mesh.vertices @ Y_UP_TO_Z_UP.T / 1000, mesh.faces)
    camera = Camera(
        tuple(mesh.bounds.mean(axis=0)), THREE_QUARTER_VIEW, 1.1 * np.linalg.norm(np.ptp(mesh.bounds, axis=0)), _PICTURE
    )
    return draw(whole(MeshChair(mesh)).values(), camera)


def _ribs_beside_design(subject: Subject) -> Image.Image:
    ribs = subject.ribbed.result
    pictures = sit_picture(subject.result, _TILE), sit_picture(ribs, _TILE), chair_picture(ribs.chair, _TILE)
    return contact_sheet(list(zip(pictures, ("The design", "As plywood ribs", "Empty"), strict=True)), 3)


def preview(kind: str, subject: Subject) -> ExportPreview:
    about = EXPORTS[kind]
    words = "" if about.shows_person else subject.verdict
    if about.of_ribs:
        words = ribs_in_words(subject.ribbed, subject.units)
    suffix = "glb" if "glb" in about.suffixes else {"svg": "dxf"}.get(about.suffixes[0], about.suffixes[0])
    if suffix not in ("pdf", "png", "dxf", "glb", "stl", "csv", "txt"):
        return ExportPreview(words, [_still(chair_picture(subject.result.chair, _PICTURE))])
    with TemporaryDirectory() as folder:
        writer_of(kind)(path := Path(folder) / f"{kind}.{suffix}", subject)
        if suffix == "csv":
            return ExportPreview(words, rows=list(csv.reader(path.read_text("utf-8-sig").splitlines()))[:_MOST_ROWS])
        if suffix == "txt":
            return ExportPreview(words, text=path.read_text("utf-8"))
        if suffix == "pdf":
            return ExportPreview(f"{words} {font_warning(subject)}".strip(), _pdf_pages(path.read_bytes()))
        pictures = [_ribs_beside_design(subject)] if about.of_ribs else []
        pictures.append({"dxf": _polylines, "glb": _mesh, "stl": _mesh, "png": Image.open}[suffix](path))  # type: ignore[operator]
        return ExportPreview(words, [_still(picture) for picture in pictures])
