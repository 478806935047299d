"""Writes the one page that tells someone how to adapt their own chair."""

import math
from pathlib import Path

from reportlab.platypus import Flowable, KeepInFrame

from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.exports.accessories import footrest_of
from bodyaware_studio.reporting.exports.adaptation_drawing import adaptation_drawing
from bodyaware_studio.reporting.exports.kinds import check_ending
from bodyaware_studio.reporting.exports.length_format import LengthFormat
from bodyaware_studio.reporting.exports.page import paragraph, table, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.adapting import describe_changes, describe_checks, describe_gain, leg_changes
from bodyaware_studio.text import elide_middle

_MARGINS_MM, _DRAWING_MM, _COLUMNS_MM = (14, 12), (177, 98), (24, 41, 112)
_MAX_TITLE_LENGTH = 120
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
    story += [paragraph(text, 8, "FAILS" in text, bullet="•") for text in describe_checks(original, adaptation, units)]
    write_pages(path, [KeepInFrame(0, 0, story)], subject.title, page, _MARGINS_MM)


def _setting(original: Assessment, fmt: LengthFormat) -> str:
    support = original.support
    at_table = f" at a table of {fmt.with_unit(support.table_height)}" if support.table_height else ""
    feet = f"in shoes with soles of {fmt.with_unit(support.shoe)}" if support.shoe else "barefoot"
    return f"This is for {support.use} use{at_table}, {feet}."


def _steps(original: Assessment, adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    """Return the steps in the order in which to try them, which leaves what cannot be undone to the last."""
    footrests = footrest_of(adaptation.result, fmt) if adaptation.changes.footrest_mm else []
    height = fmt.with_unit(adaptation.changes.footrest_mm / 1000)
    return [
        *_back_pad(adaptation, fmt),
        *_seat_pad(original, adaptation, fmt),
        *(
            ("Footrest", f"{height} high", f"Use any firm box, or make one. {each.with_sizes(fmt)}")
            for each in footrests
        ),
        *sorted(_legs(adaptation, fmt), key=lambda step: step[1].startswith("Cut")),
    ]


def _foam_size(thickness: float, width: float, length: float, fmt: LengthFormat) -> str:
    return f"{fmt.with_unit(fmt.nominal(thickness))} thick, {fmt(width, length)} {fmt.unit}"


def _foam(ild: float) -> str:
    return f"Buy foam of ILD {ild:g} ({'medium' if ild < 38 else 'firm' if ild < 55 else 'very firm'})."


def _back_pad(adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    if not isinstance(adaptation.chair, AdaptedChair) or (pad := adaptation.chair.back_pad) is None:
        return []
    lower_edge = f"{fmt.with_unit(pad.above_seat)} above" if pad.above_seat > 0.02 else "on"
    backing = " Glue it to thin hardboard, since the back has wide gaps." if pad.needs_backing else ""
    how = (
        f"{_foam(pad.ild)}{backing} Tie it to the back with its lower edge {lower_edge} the seat, and trim its corners."
    )
    return [("Back pad", _foam_size(pad.thickness, pad.width, pad.length, fmt), f"{how} Its width is given first.")]


def _seat_pad(original: Assessment, adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    if not (thickness := adaptation.changes.seat_pad_mm / 1000) or (seat := adaptation.result.seat) is None:
        return []
    how = f"{_foam(adaptation.support.cushion.ild)} Trim it to the seat, level with its front edge, and tie it on."
    if original.support.cushion.foam_mm:
        how += " The cushion that the chair has now goes on top."
    width, depth = (round(side, 2) for side in (seat.width, seat.depth))
    return [("Seat pad", _foam_size(thickness, width, depth, fmt), f"{how} Its width is given first.")]


def _legs(adaptation: Adaptation, fmt: LengthFormat) -> list[_Step]:
    floor = adaptation.chair.floor if isinstance(adaptation.chair, AdaptedChair) else None
    degrees = math.degrees(floor.tilt) if floor else 0.0
    tilt = f" The chair will lean {abs(degrees):.1f}° {'back' if degrees > 0 else 'forward'}." if degrees else ""
    steps = []
    for legs, length in leg_changes(adaptation).items():
        name, size = legs.removeprefix("the ").capitalize(), fmt.with_unit(abs(length))
        if length > 0:
            how = "Use furniture raisers, or blocks wider than the foot with a socket that holds it. Fix them to the legs."
            steps.append((name, f"Raise by {size}", how + tilt))
        else:
            how = (
                "This cannot be undone, so do it last. With the chair on a level floor, mark the legs this far above "
                "the floor. Saw at the marks, and file the ends until they stand flat."
            )
            steps.append((name, f"Cut off {size}", how + tilt))
        tilt = ""
    return steps
