"""Writes the one page that tells someone how to adapt their own chair."""

import math
from pathlib import Path

import numpy as np
from reportlab.platypus import Flowable, KeepInFrame

from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.exports.adaptation_drawing import adaptation_drawing
from bodyaware_studio.reporting.exports.kinds import check_ending
from bodyaware_studio.reporting.exports.page import paragraph, table, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.adapting import describe_changes, describe_checks, describe_gain, leg_changes
from bodyaware_studio.simulation.footing import FOOTREST_SIZE_M
from bodyaware_studio.text import elide_middle

_MARGINS_MM, _DRAWING_MM, _COLUMNS_MM = (14, 12), (177, 98), (23, 58, 96)
_MAX_TITLE_LENGTH = 120
_RAISING = "Use furniture raisers, or blocks that are wider than the foot and have a socket for it. Fix them in place."
_CUTTING = (
    "This cannot be undone, so do it last. With the chair on a level floor, mark all the legs before you cut any, "
    "measuring straight up from the floor. Saw at the marks, and file the ends until they stand flat."
)
_Step = tuple[str, str, str]  # what is changed, its size, and how


def write_adaptation_page(
    path: Path,
    original: Assessment,
    adaptation: Adaptation,
    title: str = "your chair",
    units: Units | None = None,
    page: str = "a4",
) -> None:
    """Write the prescription as a PDF of one page. `original` is the sit in the chair as it is, which `title` names."""
    check_ending(path, ("pdf",))
    subject = Subject([original], [title], units or Units(), page=page)
    fmt, units = subject.length_format, subject.units
    story: list[Flowable] = [
        paragraph("Adapting a chair", 18, True),
        paragraph(elide_middle(subject.title, _MAX_TITLE_LENGTH), 10),
        paragraph(describe_changes(original, adaptation, units), 11, True, before=2),
        paragraph(f"{describe_gain(original, adaptation)} {_setting(original, fmt)}", 9),
        adaptation_drawing(original, adaptation, fmt, _DRAWING_MM),
    ]
    if steps := _steps(original, adaptation, fmt):
        story.append(table([("What", "Size", "How"), *steps], _COLUMNS_MM))
    story.append(paragraph("What is checked, and what is not", 10, True, before=8))
    story += [paragraph(text, 9, "FAILS" in text, bullet="•") for text in describe_checks(original, adaptation, units)]
    write_pages(path, [KeepInFrame(0, 0, story)], subject.title, page, _MARGINS_MM)


def _setting(original: Assessment, fmt: LengthFormat) -> str:
    support = original.support
    at_table = f" at a table of {fmt.with_unit(support.table_height)}" if support.table_height else ""
    feet = f"in shoes with soles of {fmt.with_unit(support.shoe)}" if support.shoe else "barefoot"
    return f"This is for {support.use} use{at_table}, {feet}."


def _steps(original: Assessment, adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    """Return the steps in the order in which to try them, which leaves what cannot be undone to the last."""
    loose = [_back_pad(adaptation, fmt), _seat_pad(original, adaptation, fmt), _footrest(adaptation, fmt)]
    return [*filter(None, loose), *_legs(adaptation, fmt)]


def _pad_size(thickness: float, width: float, length: float, third: str, fmt: LengthFormat) -> str:
    return f"{fmt.with_unit(fmt.nominal(thickness))} thick, {fmt(width)} wide and {fmt(length)} {third}"


def _foam(ild: float) -> str:
    return f"Buy foam of ILD {ild:g} ({'medium' if ild < 38 else 'firm' if ild < 55 else 'very firm'})."


def _back_pad(adaptation: Adaptation, fmt: LengthFormat) -> _Step | None:
    if (pad := adaptation.back_pad) is None:
        return None
    lower_edge = f"{fmt.with_unit(pad.above_seat)} above" if pad.above_seat > 0.02 else "on"
    backing = " Glue it to thin hardboard, since the back has wide gaps." if pad.needs_backing else ""
    how = f"{_foam(pad.ild)}{backing} Tie it to the back with its lower edge {lower_edge} the seat, and trim it to fit."
    return "Back pad", _pad_size(pad.thickness, pad.width, pad.length, "high", fmt), how


def _seat_pad(original: Assessment, adaptation: Adaptation, fmt: LengthFormat) -> _Step | None:
    scene = adaptation.result.scene
    if not (thickness := adaptation.changes.seat_pad_mm / 1000) or scene is None or scene.cushion is None:
        return None
    how = f"{_foam(adaptation.support.cushion.ild)} Trim it to the seat, level with its front edge, and tie it on."
    if original.support.cushion.foam_mm:
        how += " The cushion that the chair has now goes on top."
    width, _, depth = np.ptp(scene.cushion.bounds, axis=0).round(2)
    return "Seat pad", _pad_size(thickness, width, depth, "deep", fmt), how


def _footrest(adaptation: Adaptation, fmt: LengthFormat) -> _Step | None:
    if not (height := adaptation.changes.footrest_mm / 1000):
        return None
    how = f"Use a firm box or stool that does not slide, with a level top of about {fmt(*FOOTREST_SIZE_M)} {fmt.unit}."
    return "Footrest", f"{fmt.with_unit(height)} high", how


def _legs(adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    floor = adaptation.chair.floor if isinstance(adaptation.chair, AdaptedChair) else None
    degrees = math.degrees(floor.tilt) if floor else 0.0
    tilt = f" The chair will lean {abs(degrees):.1f}° {'back' if degrees > 0 else 'forward'}." if degrees else ""
    rows = sorted(leg_changes(adaptation).items(), key=lambda each: each[1] < 0)
    steps: list[_Step] = []
    for number, (legs, length) in enumerate(rows, 1):
        verb, how = ("Cut off", _CUTTING) if length < 0 else ("Raise by", _RAISING)
        how = ("Do the same." if steps and steps[0][2] == how else how) + (tilt if number == len(rows) else "")
        steps.append((legs.removeprefix("the ").capitalize(), f"{verb} {fmt.with_unit(abs(length))}", how))
    return steps
