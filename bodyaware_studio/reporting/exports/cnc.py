"""The slotted version of a chair: its sheets side by side for a router, and its pieces in place."""

import textwrap
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from shapely.affinity import translate

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.exports.layers import Layer, Words, write_layers
from bodyaware_studio.reporting.exports.models import write_parts_with_note
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.wording.ribs import ribs_in_words

_BETWEEN_SHEETS_MM, _LABEL_MM, _NOTE_MM = 100, 8.0, 16


def _label(name: str, outline: shapely.Polygon) -> Words:
    """As deep inside the piece as it can lie, along whichever direction leaves it most room."""
    reach, inside = 0.42 * _LABEL_MM * len(name), outline.simplify(0.5)
    found = []
    for turn, along in ((0, np.array([reach, 0])), (90, np.array([0, reach]))):
        room = shapely.intersection_all([translate(inside, *(end * along)) for end in (-1, 0, 1)])
        if room.area > 0:
            circle = shapely.maximum_inscribed_circle(room.buffer(0), 1.0)
            found.append((round(min(circle.length, 1.5 * _LABEL_MM)), -turn, circle.coords[0]))
    _, turn, at = max(found, default=(0, 0, outline.point_on_surface().coords[0]))
    return Words(name, at, _LABEL_MM, True, -turn)


def _loop(ring: shapely.LinearRing) -> Array:
    return shapely.get_coordinates(ring)[:-1]


def sheet_layers(subject: Subject) -> list[Layer]:
    """The first sheet's corner is at the origin, and each further one lies above the last."""
    ribbed, plywood = subject.ribbed, subject.plywood
    length, width = 1000 * plywood.length, 1000 * plywood.width
    corners = np.outer(np.arange(ribbed.sheets), [0, width + _BETWEEN_SHEETS_MM])
    outlines = [
        translate(shapely.transform(each.outline, lambda xy: 1000 * xy), *corners[each.sheet])
        for each in ribbed.placements
    ]
    as_built = replace(subject, results=[ribbed.result])
    notes = [
        f"Millimetres. Plywood measured at {1000 * plywood.thickness:g}, slots of {1000 * plywood.slot:g}, and a "
        f"cutter of {1000 * plywood.cutter:g} or less. Cut HOLES first, inside the line; then CUT, outside it, with "
        "tabs.",
        ribs_in_words(ribbed, subject.units),
        *as_built.cautions,
        *(f"Not on these sheets. {each.with_sizes(subject.rule)}" for each in as_built.accessories),
        *(f"{number}. {step}" for number, step in enumerate(ribbed.kit.steps, 1)),
    ]
    lines = [line for note in notes for line in textwrap.wrap(note, 150)]
    return [
        Layer(
            "STOCK",
            "grey",
            [corner + np.array([[0, 0], [length, 0], [length, width], [0, width]]) for corner in corners],
        ),
        Layer("CUT", "black", [_loop(outline.exterior) for outline in outlines]),
        Layer("HOLES", "red", [_loop(hole) for outline in outlines for hole in outline.interiors]),
        Layer(
            "LABEL",
            "blue",
            (),
            [_label(piece.name, each) for piece, each in zip(ribbed.kit.pieces, outlines, strict=True)],
        ),
        Layer("NOTES", "green", (), [Words(line, (0, -50 - 30 * row), _NOTE_MM) for row, line in enumerate(lines)]),
    ]


def write_sheets(path: Path, subject: Subject) -> None:
    write_layers(path, sheet_layers(subject))


def write_assembled(path: Path, subject: Subject) -> None:
    write_parts_with_note(path, subject.ribbed.result)
