"""Writes two pages for a client: their chair, what was fitted to them, and a place to sign."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PIL.Image import Image as Picture
from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, HRFlowable, Image, KeepInFrame, PageBreak, Spacer, Table
from reportlab.platypus.flowables import TopPadder

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.chairs.proportions import label
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.exports.page import PAPER, height_mm, paragraph, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.pictures import encode, on_white, set_picture, sit_drawables
from bodyaware_studio.reporting.rendering.setting import setting_drawables
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording import client
from bodyaware_studio.reporting.wording.fitting import legs_warning, table_conflict, what_was_fitted
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.reporting.wording.setting import describe_arms_at_table
from bodyaware_studio.reporting.wording.structure import assumed_materials
from bodyaware_studio.reporting.wording.unmet import PRIVATE_MEASUREMENTS, unmet_warning

_MARGIN_MM, _SIGNING_MM, _PIXELS_PER_MM, _MAX_NAME_LENGTH = 20, 24, 7, 80
_MIN_PORTRAIT_MM = 80
_ACCENT, _FAINT = colors.HexColor("#8a6238"), colors.HexColor("#6b7078")
_PORTRAIT_VIEW, _SITTING_VIEW = (0.72, 0.36, 1.0), (1.0, 0.26, 0.5)
_NO_LEFT_PADDING = ("LEFTPADDING", (0, 0), (-1, -1), 0)
_bullet = partial(paragraph, bullet="•")
_SMALL_PRINT = (
    "The pictures are drawn by computer, and real wood differs in colour and grain. What is said of comfort comes from "
    "a simulation of a body like yours, not from a trial or a clinical assessment."
)


def _pixels(width: float, height: float) -> tuple[int, int]:
    return round(width * _PIXELS_PER_MM), round(height * _PIXELS_PER_MM)


def _image(picture: Picture) -> Image:
    jpeg = encode(on_white(picture).convert("RGB"), "jpeg")
    return Image(io.BytesIO(jpeg), *(side / _PIXELS_PER_MM * mm for side in picture.size))


def _heading(text: str) -> Flowable:
    return paragraph(text, 12, True, 9, _ACCENT)


def _sizes(result: Assessment, units: Units, width: float) -> Table:
    across, height, depth = result.chair.surface.bounds[1] - result.chair.surface.bounds[0]
    overall = {"Overall height": height, "Overall width": across, "Overall depth": depth}
    sizes = {name: units.size("", size) for name, size in overall.items()}
    if result.chair.construction:
        sizes["Weighs about"] = units.size("weight", result.chair.construction.mass)
    for name, size in result.seat.dimensions.items() if result.seat else ():
        title = f"{label(name)} over seat" if name in ("back_height", "arm_height") else label(name)
        sizes[title] = units.size(name, size)
        if name == "seat_height" and result.scene and result.scene.cushion:
            sizes["With its cushion"] = units.size(name, result.scene.seat.height)
    cells = [[paragraph(name, 8, colour=_FAINT), paragraph(size, 12)] for name, size in sizes.items()]
    rows = [(cells[start : start + 4] + [""] * 3)[:4] for start in range(0, len(cells), 4)]
    style = [("LINEABOVE", (0, 0), (-1, -1), 0.3, colors.lightgrey), _NO_LEFT_PADDING]
    return Table(rows, width / 4 * mm, style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")])


def _measurements_note(result: Assessment, units: Units, personal: bool) -> str:
    entered, unmet = result.body.person.entered, result.body.unmet
    if not entered:
        return "No measurement has been taken yet: the figure is an average one."
    phrases = []
    for name, measurement in MEASUREMENTS.items():
        if name in entered and (personal or name not in PRIVATE_MEASUREMENTS):
            used = f"taken as {units.size(name, result.body.measured(name))}" if name in unmet else ""
            phrases.append(f"{measurement.label.lower()} {used or units.as_entered(name, entered[name])}")
    among = f" ({', '.join(phrases)})" if phrases else ""
    source = "the nearest real body to your measurements" if unmet else "your measurements"
    return f"Worked out from {source}{among}; those that were not taken are estimated."


def _verdict(subject: Subject) -> str:
    """Return the verdict, without the rated weight unless allowed, since that would reveal a heavy client's own."""
    if subject.personal or subject.result.strength is None or subject.warning:
        return subject.verdict
    return f"By calculation it holds you and stands steady. It has not been tested. {assumed_materials(subject.result)}"


def _warnings(subject: Subject) -> list[str]:
    """List the warnings that the client must see before signing."""
    result, units = subject.result, subject.units
    warnings = (
        subject.warning and f"Not to be built as it is. It {subject.warning}",
        "" if result.scores else "Our simulation could not seat you in it.",
        legs_warning(result, units),
        describe_gaps(result.gaps, units) if result.gaps else "",
        unmet_warning(result.body, units, subject.personal),
    )
    return [warning for warning in warnings if warning]


def _portrait(result: Assessment, width: float, height: float) -> Image:
    cushion = [drawable for name, drawable in setting_drawables(result).items() if name == "cushion"]
    drawables = [*chair_drawables(result.chair).values(), *cushion]
    return _image(photograph(drawables, _PORTRAIT_VIEW, _pixels(width, height)))


def _signatures(width: float) -> Table:
    names = ("Agreed by the client", "", "For the maker", "", "Date")
    lines = [("LINEABOVE", (column, 0), (column, 0), 0.5, _FAINT) for column in (0, 2, 4)]
    widths = [share * width * mm for share in (0.37, 0.04, 0.37, 0.04, 0.18)]
    cells = [[paragraph(name, 8, colour=_FAINT) for name in names]]
    return Table(cells, widths, style=[*lines, _NO_LEFT_PADDING])


def _fitting_section(subject: Subject) -> list[Flowable]:
    result, unfitted, units = subject.result, subject.unfitted, subject.units
    story: list[Flowable] = []
    if benefits := client.list_benefits(result, unfitted, units):
        story += [_heading("How it suits you"), *map(_bullet, benefits)]
    if changed := unfitted and what_was_fitted(unfitted, result, units):
        text = f"Beside the same design at its standard sizes, {changed[0].lower()}{changed[1:]}"
        story += [_heading("What was changed for you"), paragraph(text)]
    if table := client.describe_table(result, units):
        story += [_heading("Your table"), paragraph(f"{table} {describe_arms_at_table(result, units)}".strip())]
    cautions = client.list_drawbacks(result)
    if not (result.support.footrest or result.legs_do_not_fit) and (remedies := table_conflict(result, units)):
        cautions.append(remedies)
    if cautions:
        story += [_heading("Worth knowing"), *map(_bullet, cautions)]
    return story


def _second_title(subject: Subject) -> str:
    result = subject.result
    if subject.unfitted and result.scores and not result.legs_do_not_fit:
        return "Made to fit you"
    return "You on this seat" if result.seat and not result.seat.back else "You in this chair"


def _small_print(result: Assessment) -> str:
    """Return the disclaimer. A mesh has no materials, so any upholstery of its own is unknown to the simulator."""
    if result.chair.construction or result.support.surface.foam_mm:
        return _SMALL_PRINT
    return f"{_SMALL_PRINT} The chair's own surfaces are taken to be hard."


def _set_section(household: Sequence[Assessment], units: Units, width: float) -> Table:
    text = [Spacer(0, 4 * mm), _heading("The set"), paragraph("The chairs match, and each seat is its sitter's own.")]
    for each in household:
        if each.seat:
            name, depth = each.body.person.name[:_MAX_NAME_LENGTH], units.size("", each.seat.depth)
            text.append(_bullet(f"{name}: {client.describe_seat_height(each, units)}, {depth} deep"))
    picture = _image(set_picture(household, _pixels(0.58 * width, 60)))
    return _columns(KeepInFrame(0.4 * width * mm, 60 * mm, text), picture, width, 0.42)


def _columns(left: object, right: object, width: float, share: float) -> Table:
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), _NO_LEFT_PADDING, ("RIGHTPADDING", (0, 0), (-1, -1), 0)]
    return Table([[left, right]], [share * width * mm, (1 - share) * width * mm], style=style)


def write(path: Path, subject: Subject) -> None:
    result, units = subject.result, subject.units
    width, height = (side / mm - 2 * _MARGIN_MM - 5 for side in PAPER[subject.page])
    kind = client.kind_of_chair(result)
    title = f"{'An' if kind[0] in 'aeiou' else 'A'} {kind} for {subject.client or 'you'}"
    above = [
        paragraph("PROPOSAL", 8.5, True, colour=_ACCENT),
        paragraph(title, 23),
        paragraph(client.describe_materials(result), 11, colour=_FAINT),
    ]
    below = [_sizes(result, units, width)]
    if accessories := client.list_accessories(result, units):
        below += [_heading("What goes with it"), *map(_bullet, accessories)]
    below += [paragraph(warning, 9, True, 4) for warning in _warnings(subject)]
    portrait = _portrait(result, width, max(height - height_mm([*above, *below], width), _MIN_PORTRAIT_MM))
    picture_height = 108 if subject.household else 140
    seated = _image(photograph(sit_drawables(result), _SITTING_VIEW, _pixels(0.47 * width, picture_height)))
    second = [
        paragraph(_second_title(subject), 17),
        HRFlowable("100%", 0.6, color=_ACCENT, spaceAfter=4),
        _columns(_fitting_section(subject), seated, width, 0.53),
        *([_set_section(subject.household, units, width)] if subject.household else []),
        Spacer(0, 4 * mm),
        paragraph(f"{_measurements_note(result, units, subject.personal)} {_verdict(subject)}", 8.5),
        paragraph(_small_print(result), 7.5, colour=_FAINT),
    ]
    # A long name or a long list shrinks its page, so that there are always two.
    first_page = KeepInFrame(0, 0, [*above, portrait, *below])
    second_page = KeepInFrame(0, (height - _SIGNING_MM) * mm, second)
    story = [first_page, PageBreak(), second_page, TopPadder(_signatures(width))]
    write_pages(path, story, title, subject.page, (_MARGIN_MM, _MARGIN_MM))
