"""Writes closed contours of lines and arcs, and text, on named layers, in millimetres, as DXF or SVG."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import ezdxf.filemanagement
import numpy as np
from ezdxf import options, units, zoom
from ezdxf.entities.dxfentity import DXFEntity
from ezdxf.entities.lwpolyline import LWPolyline
from ezdxf.enums import TextEntityAlignment

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.arcs import ArcPath, fit_arcs
from bodyaware_studio.io.atomic import write_bytes

_DXF_COLOURS = {"black": 7, "red": 1, "blue": 5, "grey": 8, "green": 3, "magenta": 6}
_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_MARGIN_MM = 20
_LETTER_WIDTH, _CAPITAL_HEIGHT = 0.8, 0.72  # as shares of the text's height, and of the font's size
_OPTIONS_LOCK = threading.Lock()


class TextLabel(NamedTuple):
    text: str
    at: tuple[float, float]
    height: float
    centred: bool = False  # if not, the text starts at `at`
    rotation: float = 0.0  # degrees anticlockwise


@dataclass(frozen=True, eq=False)
class DrawingLayer:
    name: str
    colour: str
    loops: Sequence[Array] = ()  # each (n, 2), without its first point repeated
    labels: Sequence[TextLabel] = ()
    tolerance: float = 0.2  # within which lines and arcs replace the loops' points; finer than a pencil line

    @cached_property
    def contours(self) -> list[ArcPath]:
        return [fit_arcs(loop, self.tolerance) for loop in self.loops]


def read_contour(polyline: DXFEntity) -> ArcPath:
    """Return the lines and arcs of a DXF file's closed polyline."""
    assert isinstance(polyline, LWPolyline)
    rows = np.array(polyline.get_points("xyb"))
    return ArcPath(np.vstack([rows, rows[0]])[:, :2], rows[:, 2])


def _extent(layers: Sequence[DrawingLayer]) -> Array:
    """Return the lower left and upper right corners of the drawing, with a margin."""
    points = [point for layer in layers for loop in layer.loops for point in (loop.min(axis=0), loop.max(axis=0))]
    for each in (label for layer in layers for label in layer.labels if not label.centred):
        points += [np.array(each.at), each.at + each.height * np.array([_LETTER_WIDTH * len(each.text), 1])]
    return np.array([np.floor(np.min(points, axis=0)) - _MARGIN_MM, np.ceil(np.max(points, axis=0)) + _MARGIN_MM])


def write_layers(path: Path, layers: Sequence[DrawingLayer]) -> None:
    write_bytes(path, _dxf(layers) if path.suffix.lower() == ".dxf" else _svg(layers))


@contextmanager
def _without_timestamps() -> Iterator[None]:
    """Stop ezdxf from stamping files with the time and with random identifiers."""
    with _OPTIONS_LOCK:
        before, options.write_fixed_meta_data_for_testing = options.write_fixed_meta_data_for_testing, True
        try:
            yield
        finally:
            options.write_fixed_meta_data_for_testing = before


@_without_timestamps()
def _dxf(layers: Sequence[DrawingLayer]) -> bytes:
    document = ezdxf.filemanagement.new(units=units.MM)
    space = document.modelspace()
    for layer in layers:
        document.layers.add(layer.name, color=_DXF_COLOURS[layer.colour])
        on_layer = {"layer": layer.name}
        for contour in layer.contours:
            rows = np.column_stack([contour.points[:-1].round(4), contour.bulges.round(8)])
            space.add_lwpolyline(rows.tolist(), "xyb", close=True, dxfattribs=on_layer)
        for each in layer.labels:
            text = space.add_text(each.text, height=each.height, rotation=each.rotation, dxfattribs=on_layer)
            text.set_placement(each.at, align=TextEntityAlignment["MIDDLE_CENTER" if each.centred else "LEFT"])
    zoom.window(space, *_extent(layers).tolist())
    for name in sorted(document.entitydb.dxf_types_in_use()):  # or ezdxf lists them in a set's changing order
        document.classes.add_class(name)
    stream = io.StringIO()
    document.write(stream)
    return stream.getvalue().encode()


def _svg_steps(contour: ArcPath) -> str:
    """Return the commands of an SVG path, whose y runs down the page."""
    first, *ends = (f"{x:.3f},{-y:.3f}" for x, y in contour.points)
    steps = [f"M{first}"]
    for end, sweep, length in zip(ends, contour.sweeps.tolist(), contour.lengths.tolist(), strict=True):
        if abs(sweep) < 1e-6:
            steps.append(f"L{end}")
        else:
            radius = length / abs(sweep)
            steps.append(f"A{radius:.4f},{radius:.4f} 0 {abs(sweep) > np.pi:d} {sweep < 0:d} {end}")
    return " ".join([*steps, "Z"])


def _svg(layers: Sequence[DrawingLayer]) -> bytes:
    (left, _), (_, top) = corners = _extent(layers)
    width, height = corners[1] - corners[0]
    size = {"width": f"{width:g}mm", "height": f"{height:g}mm", "viewBox": f"{left:g} {-top:g} {width:g} {height:g}"}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "xmlns:inkscape": _INKSCAPE} | size)
    for layer in layers:
        group = SubElement(svg, "g", {"id": layer.name, "inkscape:groupmode": "layer", "inkscape:label": layer.name})
        for steps in map(_svg_steps, layer.contours):
            SubElement(group, "path", {"d": steps, "fill": "none", "stroke": layer.colour, "stroke-width": "0.4"})
        for each in layer.labels:
            place = f"translate({each.at[0]:g} {-each.at[1]:g}) rotate({-each.rotation:g})"
            style = {"font-size": f"{each.height / _CAPITAL_HEIGHT:.1f}", "font-family": "sans-serif"}
            anchor = {"text-anchor": "middle", "dominant-baseline": "central"} if each.centred else {}
            SubElement(group, "text", {"transform": place} | style | anchor).text = each.text
    return bytes(tostring(svg, "utf-8", xml_declaration=True))
