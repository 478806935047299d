"""A full-size template of the chair's side. It faces right, with its rearmost point over 0 and the floor at 0."""

import textwrap
from pathlib import Path

import numpy as np

from bodyaware_studio.geometry.outlines import side_section, silhouette
from bodyaware_studio.reporting.exports.layers import Layer, Words, write_layers
from bodyaware_studio.reporting.exports.subject import Subject

_SCALE_BAR = np.array([[0.0, -26], [0, -32], [100, -32], [100, -26]])


def template_layers(subject: Subject) -> list[Layer]:
    solid, seat = subject.result.chair.solid, subject.result.seat
    shift = np.array([1000 * solid.bounds[0, 2], 0])
    outline = silhouette(solid, np.array([[0.0, 0, 1], [0, 1, 0]]))
    section = side_section(solid, seat.middle_x if seat else solid.bounds[:, 0].mean())
    lines = ["100 mm. Full size, in millimetres."]
    lines += [line for note in subject.chair_notes for line in textwrap.wrap(note, 100)]
    return [
        Layer("OUTLINE", "black", [loop - shift for loop in outline]),
        Layer("SECTION", "red", [loop - shift for loop in section]),
        Layer("SCALE", "grey", [_SCALE_BAR], [Words(line, (0, -46 - 12 * row), 5) for row, line in enumerate(lines)]),
    ]


def write_template(path: Path, subject: Subject) -> None:
    write_layers(path, template_layers(subject))
