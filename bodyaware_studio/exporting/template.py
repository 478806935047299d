"""A full-size template of the chair's side, as DXF or SVG, in millimetres."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import ezdxf.filemanagement
import numpy as np
from ezdxf import options, units

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.geometry.outlines import side_section, silhouette
from bodyaware_studio.sitting.seat import Seat

_MARGIN_MM = 70
_SCALE_BAR = np.array([[0, -26], [0, -32], [100, -32], [100, -26]])
_CAPTION = "100 mm. Full size, in millimetres."


@dataclass(frozen=True, eq=False)
class _Template:
    """The chair faces right, with its rearmost point over 0 and the floor at 0."""

    outline: list[Array]
    section: Array

    @classmethod
    def of(cls, chair: Chair, seat: Seat | None) -> "_Template":
        bounds = chair.solid.bounds
        shift = np.array([1000 * bounds[0, 2], 0])
        loops = silhouette(chair.solid, np.array([[0.0, 0, 1], [0, 1, 0]]))
        return cls(
            [loop - shift for loop in loops],
            side_section(chair.solid, seat.middle_x if seat else bounds[:, 0].mean()) - shift,
        )


def write_dxf(path: Path, chair: Chair, seat: Seat | None, verdict: str) -> None:
    with _undated():
        write_bytes(path, _dxf_text(_Template.of(chair, seat), verdict).encode())


@contextmanager
def _undated() -> Iterator[None]:
    """ezdxf otherwise stamps each file with the time and with random identifiers."""
    before, options.write_fixed_meta_data_for_testing = options.write_fixed_meta_data_for_testing, True
    try:
        yield
    finally:
        options.write_fixed_meta_data_for_testing = before


def _dxf_text(template: _Template, verdict: str) -> str:
    document = ezdxf.filemanagement.new(units=units.MM)
    space = document.modelspace()
    for name, colour in (("OUTLINE", 7), ("SECTION", 1), ("SCALE", 8)):
        document.layers.add(name, color=colour)
    for loop in template.outline:
        space.add_lwpolyline(loop.tolist(), close=True, dxfattribs={"layer": "OUTLINE"})
    for start, end in template.section.tolist():
        space.add_line(start, end, dxfattribs={"layer": "SECTION"})
    space.add_lwpolyline(_SCALE_BAR.tolist(), dxfattribs={"layer": "SCALE"})
    for words, y in ((_CAPTION, -46), (verdict, -58)):
        space.add_text(words, height=5, dxfattribs={"layer": "SCALE", "insert": (0, y)})
    for name in sorted(document.entitydb.dxf_types_in_use()):  # or ezdxf lists them in a set's changing order
        document.classes.add_class(name)
    text = io.StringIO()
    document.write(text)
    return text.getvalue()


def write_svg(path: Path, chair: Chair, seat: Seat | None, verdict: str) -> None:
    template = _Template.of(chair, seat)
    _, height, depth = np.ceil(1000 * np.ptp(chair.solid.bounds, axis=0)) + 2 * _MARGIN_MM
    box = f"{-_MARGIN_MM} {_MARGIN_MM - height:g} {depth:g} {height:g}"
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{depth:g}mm", height=f"{height:g}mm", viewBox=box)
    for name, lines, ending, colour in (
        ("outline", template.outline, "Z", "black"),
        ("section", template.section, "", "#c33"),
        ("scale", [_SCALE_BAR], "", "black"),
    ):
        steps = " ".join("M" + " L".join(f"{x:.2f},{-y:.2f}" for x, y in line) + ending for line in lines)
        SubElement(svg, "path", {"id": name, "d": steps, "fill": "none", "stroke": colour, "stroke-width": "0.4"})
    for words, y in ((_CAPTION, "46"), (verdict, "58")):
        SubElement(svg, "text", {"x": "0", "y": y, "font-size": "7", "font-family": "sans-serif"}).text = words
    write_bytes(path, tostring(svg, "utf-8", xml_declaration=True))
