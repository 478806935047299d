"""Writes the plywood rib version of a chair as sheets for a CNC router."""

import textwrap
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from shapely.affinity import translate

from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.trial_slots import trial_widths
from bodyaware_studio.reporting.exports.layers import DrawingLayer, TextLabel, write_layers
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.wording.ribs import describe_ribs

_BETWEEN_SHEETS_MM, _LABEL_MM, _NOTE_MM = 100, 8.0, 16
_TOLERANCE_MM = 0.05  # of the arcs; the slots' walls are straight, and do not move
_NO_UPHOLSTERY = (
    "The ribs are bare, and take the place of the design's upholstery. They follow the outside of its foam, lowered by "
    "as far as the sitter's thighs sink into the seat."
)


def _label(name: str, outline: shapely.Polygon) -> TextLabel:
    """Place a piece's name as far inside its outline as possible, horizontal or vertical, whichever has more room."""
    half_length, inside = 0.42 * _LABEL_MM * len(name), outline.simplify(0.5)
    candidates = []
    for angle, along in ((0, np.array([half_length, 0])), (90, np.array([0, half_length]))):
        room = shapely.intersection_all([translate(inside, *(end * along)) for end in (-1, 0, 1)])
        if room.area > 0:
            circle = shapely.maximum_inscribed_circle(room.buffer(0), 1.0)
            candidates.append((round(min(circle.length, 1.5 * _LABEL_MM)), -angle, circle.coords[0]))
    _, angle, at = max(candidates, default=(0, 0, outline.point_on_surface().coords[0]))
    return TextLabel(name, at, _LABEL_MM, True, -angle)


def _cuts(name: str, colour: str, rings: list[shapely.LinearRing]) -> DrawingLayer:
    return DrawingLayer(name, colour, [np.array(ring.coords[:-1]) for ring in rings], tolerance=_TOLERANCE_MM)


def _cutting_notes(plywood: Plywood, has_holes: bool) -> list[str]:
    tight, own, loose = (f"{1000 * width:g}" for width in trial_widths(plywood))
    order = (
        "Then cut HOLES, inside the line, and last CUT, outside it"
        if has_holes
        else "Then cut the outlines on CUT, outside the line"
    )
    return [
        f"Millimetres. Plywood measured at {1000 * plywood.thickness:g}, a clearance of {1000 * plywood.clearance:g}, "
        f"slots of {own}, and a cutter of {1000 * plywood.cutter:g} or less.",
        f"Start with TEST alone, outside the line. From its clipped corner, its slots are {tight}, {own} and {loose}. "
        "An offcut should push into the middle one by hand. If another fits better, change the clearance or the "
        "thickness by the difference, and export again.",
        f"{order}, with tabs.",
    ]


def write(path: Path, subject: Subject) -> None:
    """Write the sheets one above another, with the first one's corner at the origin."""
    ribs, plywood = subject.rib_version, subject.plywood
    length, width = 1000 * plywood.length, 1000 * plywood.width
    corners = np.outer(np.arange(ribs.sheets), [0, width + _BETWEEN_SHEETS_MM])
    *outlines, trial = (
        translate(shapely.transform(each.outline, lambda xy: 1000 * xy), *corners[each.sheet])
        for each in (*ribs.placements, ribs.trial)
    )
    holes = [hole for outline in outlines for hole in outline.interiors]
    as_built = replace(subject, results=[ribs.result])
    notes = [
        *_cutting_notes(plywood, bool(holes)),
        describe_ribs(ribs, subject.units),
        *([_NO_UPHOLSTERY] if ribs.original.prepared.padding else []),
        *as_built.cautions,
        *(f"Not on these sheets. {each.with_sizes(subject.length_format)}" for each in as_built.accessories),
        *(f"{number}. {step}" for number, step in enumerate(ribs.kit.steps, 1)),
    ]
    lines = [line for note in notes for line in textwrap.wrap(note, 150)]
    sheet = np.array([[0, 0], [length, 0], [length, width], [0, width]])
    labels = [_label(piece.name, outline) for piece, outline in zip(ribs.kit.pieces, outlines, strict=True)]
    layers = [
        DrawingLayer("STOCK", "grey", [corner + sheet for corner in corners]),
        _cuts("CUT", "black", [outline.exterior for outline in outlines]),
        _cuts("HOLES", "red", holes),
        _cuts("TEST", "magenta", [trial.exterior]),
        DrawingLayer("LABEL", "blue", (), labels),
        DrawingLayer(
            "NOTES", "green", (), [TextLabel(line, (0, -50 - 30 * row), _NOTE_MM) for row, line in enumerate(lines)]
        ),
    ]
    write_layers(path, layers)
