"""Writes a full-size template of the chair's side. It faces right, with its rearmost point and the floor at 0."""

import textwrap
from pathlib import Path

import numpy as np

from bodyaware_studio.geometry.outlines import side_section, silhouette
from bodyaware_studio.reporting.exports.layers import DrawingLayer, TextLabel, write_layers
from bodyaware_studio.reporting.exports.subject import Subject

_SCALE_BAR = np.array([[0.0, -26], [0, -32], [100, -32], [100, -26]])


def write(path: Path, subject: Subject) -> None:
    solid, seat = subject.result.chair.solid, subject.result.seat
    shift = np.array([1000 * solid.bounds[0, 2], 0])
    outline = silhouette(solid, np.array([[0.0, 0, 1], [0, 1, 0]]))
    section = side_section(solid, seat.middle_x if seat else solid.bounds[:, 0].mean())
    lines = ["100 mm. Full size, in millimetres."]
    lines += [line for note in subject.chair_notes for line in textwrap.wrap(note, 100)]
    labels = [TextLabel(line, (0, -46 - 12 * row), 5) for row, line in enumerate(lines)]
    outline, section = ([loop - shift for loop in loops] for loops in (outline, section))
    scale = DrawingLayer("SCALE", "grey", [_SCALE_BAR], labels)
    write_layers(path, [DrawingLayer("OUTLINE", "black", outline), DrawingLayer("SECTION", "red", section), scale])
