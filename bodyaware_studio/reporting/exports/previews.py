"""Previews an export before it is saved, by writing the file to a temporary folder and reading it back."""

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

from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, read_mesh
from bodyaware_studio.reporting.exports.ink import BLUE
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.layers import read_contour
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import font_warning, writer_of
from bodyaware_studio.reporting.rendering.chairs import plain_wood
from bodyaware_studio.reporting.rendering.fonts import main_font
from bodyaware_studio.reporting.rendering.pictures import (
    body_picture,
    chair_picture,
    contact_sheet,
    on_white,
    sit_picture,
)
from bodyaware_studio.reporting.rendering.rasteriser import THREE_QUARTER_VIEW, Camera, render
from bodyaware_studio.reporting.wording.ribs import describe_ribs

_Size = tuple[int, int]
Page = Callable[[_Size], Image.Image]  # drawn to fit that many pixels
_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
_PICTURE_PX, _TILE_PX, _SHEET_PX, _LABEL_PX, _MAX_ROWS = (900, 900), (420, 600), 1800, 50, 300


@dataclass(frozen=True, eq=False)
class ExportPreview:
    """An export as pages, a table or text, with a caption."""

    caption: str
    pages: Sequence[Page] = ()
    rows: Sequence[Sequence[str]] = ()
    text: str = ""


def _picture_page(picture: Image.Image) -> Page:
    return partial(ImageOps.contain, on_white(picture))


def _pdf_pages(content: bytes) -> list[Page]:
    def render_page(number: int, size: _Size) -> Image.Image:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(content) as document:
            page = document[number]
            return page.render(scale=min(np.divide(size, page.get_size()))).to_pil().convert("RGBA")

    with _PDFIUM_LOCK, pypdfium2.PdfDocument(content) as document:
        return [partial(render_page, number) for number in range(len(document))]


def _dxf_picture(path: Path) -> Image.Image:
    space = ezdxf.filemanagement.readfile(path).modelspace()
    loops = [read_contour(each).flattened(0.2) for each in space.query("LWPOLYLINE")]
    low, high = np.min(np.concatenate(loops), axis=0) - 20, np.max(np.concatenate(loops), axis=0) + 20
    scale = _SHEET_PX / (high - low).max()
    pen = ImageDraw.Draw(picture := Image.new("RGB", tuple((scale * (high - low)).astype(int).tolist()), "white"))
    for loop in loops:
        pen.polygon((scale * (loop - [low[0], high[1]]) * [1, -1]).ravel().tolist(), outline="black", width=2)
    font = ImageFont.truetype(main_font(), 14)
    for text in space.query('TEXT[layer=="LABEL"]'):
        x, y = scale * (np.array(text.dxf.align_point)[:2] - [low[0], high[1]]) * [1, -1]
        letters = Image.new("L", (2 * _LABEL_PX, 2 * _LABEL_PX))
        ImageDraw.Draw(letters).text((_LABEL_PX, _LABEL_PX), text.dxf.text, 255, font, "mm")
        pen.bitmap((x - _LABEL_PX, y - _LABEL_PX), letters.rotate(text.dxf.rotation), BLUE)
    return picture


def _mesh_picture(path: Path) -> Image.Image:
    mesh = read_mesh(path)[0]
    if path.suffix == ".stl":
        mesh = Mesh(mesh.vertices @ Y_UP_TO_Z_UP.T / 1000, mesh.faces)
    height = 1.1 * np.linalg.norm(np.ptp(mesh.bounds, axis=0))
    return render([plain_wood(mesh)], Camera(tuple(mesh.bounds.mean(axis=0)), THREE_QUARTER_VIEW, height, _PICTURE_PX))


def _ribs_beside_design(subject: Subject) -> Image.Image:
    ribs = subject.rib_version.result
    pictures = [*(sit_picture(each, _TILE_PX) for each in (subject.result, ribs)), chair_picture(ribs.chair, _TILE_PX)]
    return contact_sheet(list(zip(pictures, ("The design", "As plywood ribs", "Empty"), strict=True)), 3)


_READERS: dict[str, Callable[[Path], Image.Image]] = {
    "dxf": _dxf_picture,
    "glb": _mesh_picture,
    "stl": _mesh_picture,
    "png": Image.open,
}


def preview(kind: str, subject: Subject) -> ExportPreview:
    """Return the export's preview. A format that cannot be read back is shown as a picture of the chair."""
    entry = EXPORTS[kind]
    caption = "" if entry.shows_person else subject.verdict
    if entry.uses_ribs:
        caption = describe_ribs(subject.rib_version, subject.units)
    if kind in ("standing", "body"):  # not read back, which would lose a child's clothes
        skin = subject.result.seated_body if kind == "body" else subject.result.body.standing
        assert skin is not None
        return ExportPreview(caption, [_picture_page(body_picture(subject.result.body, skin, _PICTURE_PX))])
    suffix = "glb" if "glb" in entry.suffixes else entry.suffixes[0]
    if kind == "svg":  # the same writer also writes DXF, which can be read back
        suffix = "dxf"
    if suffix not in ("pdf", "csv", "txt", *_READERS):
        return ExportPreview(caption, [_picture_page(chair_picture(subject.result.chair, _PICTURE_PX))])
    with TemporaryDirectory() as folder:
        writer_of(kind)(path := Path(folder) / f"{kind}.{suffix}", subject)
        if suffix == "csv":
            return ExportPreview(caption, rows=list(csv.reader(path.read_text("utf-8-sig").splitlines()))[:_MAX_ROWS])
        if suffix == "txt":
            return ExportPreview(caption, text=path.read_text("utf-8"))
        if suffix == "pdf":
            return ExportPreview(f"{caption} {font_warning(subject)}".strip(), _pdf_pages(path.read_bytes()))
        pictures = [_ribs_beside_design(subject)] if entry.uses_ribs else []
        return ExportPreview(caption, [_picture_page(each) for each in (*pictures, _READERS[suffix](path))])
