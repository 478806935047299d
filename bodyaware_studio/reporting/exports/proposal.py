"""Two pages for a client: their chair, what was fitted to them, and a place to sign."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image as Pictures
from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, HRFlowable, Image, KeepInFrame, PageBreak, Spacer, Table
from reportlab.platypus.flowables import TopPadder

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.chairs.proportions import label
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.exports.page import PAPER, bullet, height_mm, paragraph, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.rendering.chairs import whole
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.setting import setting_things
from bodyaware_studio.reporting.rendering.sheets import encoded, set_picture, sit_things
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.client import (
    kind_of_chair,
    made_of,
    seat_height_in_words,
    table_needed,
    what_goes_with_it,
    what_suits,
    worth_knowing,
)
from bodyaware_studio.reporting.wording.fitting import floor_or_table, legs_warning, what_was_fitted
from bodyaware_studio.reporting.wording.structure import assumed_materials
from bodyaware_studio.reporting.wording.unmet import PRIVATE_MEASUREMENTS, unmet_warning

_MARGIN_MM, _SIGNING_MM, _PIXELS_PER_MM, _LONGEST_NAME = 20, 24, 7, 80
_LEAST_PORTRAIT_MM = 80
_ACCENT, _FAINT = colors.HexColor("#8a6238"), colors.HexColor("#6b7078")
_PORTRAIT_VIEW, _SITTING_VIEW = (0.72, 0.36, 1.0), (1.0, 0.26, 0.5)
_SMALL_PRINT = (
    "The pictures are drawn by computer, and real wood differs in colour and grain. What is said of comfort comes from "
    "a simulation of a body like yours, not from a trial or a clinical assessment."
)


def _pixels(width: float, height: float) -> tuple[int, int]:
    return round(width * _PIXELS_PER_MM), round(height * _PIXELS_PER_MM)


def _placed(picture: Pictures.Image) -> Image:
    flat = Pictures.alpha_composite(Pictures.new("RGBA", picture.size, "white"), picture).convert("RGB")
    return Image(io.BytesIO(encoded(flat, "jpeg")), *(side / _PIXELS_PER_MM * mm for side in picture.size))


def _heading(words: str) -> Flowable:
    return paragraph(words, 12, True, 9, _ACCENT)


def _sizes(result: Assessment, units: Units, width: float) -> Table:
    across, height, depth = result.chair.surface.bounds[1] - result.chair.surface.bounds[0]
    overall = {"Overall height": height, "Overall width": across, "Overall depth": depth}
    sizes = {name: units.size("", size) for name, size in overall.items()}
    sizes |= {"Weighs about": units.size("weight", result.chair.tree.mass)} if result.chair.tree else {}
    for name, size in result.seat.dimensions.items() if result.seat else ():
        sizes[label(name) + " over seat" * (name in ("back_height", "arm_height"))] = units.size(name, size)
        if name == "seat_height" and result.scene and result.scene.cushion:
            sizes["With its cushion"] = units.size(name, result.scene.seat.height)
    cells = [[paragraph(name, 8, colour=_FAINT), paragraph(size, 12)] for name, size in sizes.items()]
    rows = [(cells[start : start + 4] + [""] * 3)[:4] for start in range(0, len(cells), 4)]
    style = [("LINEABOVE", (0, 0), (-1, -1), 0.3, colors.lightgrey), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    return Table(rows, width / 4 * mm, style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")])


def _measured(result: Assessment, units: Units, personal: bool) -> str:
    entered, unmet = result.body.person.entered, result.body.unmet
    if not entered:
        return "No measurement has been taken yet: the figure is an average one."
    told = [
        f"{MEASUREMENTS[name].label.lower()} taken as {units.size(name, result.body.measured(name))}"
        if name in unmet
        else f"{MEASUREMENTS[name].label.lower()} {units.as_entered(name, entered[name])}"
        for name in MEASUREMENTS
        if name in entered and (personal or name not in PRIVATE_MEASUREMENTS)
    ]
    among = f" ({', '.join(told)})" if told else ""
    source = "the nearest real body to your measurements" if unmet else "your measurements"
    return f"Worked out from {source}{among}; those that were not taken are estimated."


def _soundness(subject: Subject) -> str:
    """The weight that a chair is rated for would give a heavy client's away."""
    if subject.personal or subject.result.strength is None or subject.warning:
        return subject.verdict
    return f"By calculation it holds you and stands steady. It has not been tested. {assumed_materials(subject.result)}"


def _warnings(subject: Subject) -> list[str]:
    """List what the client must not sign without seeing."""
    result, units = subject.result, subject.units
    found = (
        subject.warning and f"Not to be built as it is. It {subject.warning}",
        "" if result.scores else "Our simulation could not seat you in it.",
        legs_warning(result, units),
        unmet_warning(result.body, units, subject.personal),
    )
    return [warning for warning in found if warning]


def _portrait(result: Assessment, width: float, height: float) -> Image:
    cushion = [thing for name, thing in setting_things(result).items() if name == "cushion"]
    return _placed(photograph([*whole(result.chair).values(), *cushion], _PORTRAIT_VIEW, _pixels(width, height)))


def _signatures(width: float) -> Table:
    names = ("Agreed by the client", "", "For the maker", "", "Date")
    lines = [("LINEABOVE", (column, 0), (column, 0), 0.5, _FAINT) for column in (0, 2, 4)]
    widths = [share * width * mm for share in (0.37, 0.04, 0.37, 0.04, 0.18)]
    cells = [[paragraph(name, 8, colour=_FAINT) for name in names]]
    return Table(cells, widths, style=[*lines, ("LEFTPADDING", (0, 0), (-1, -1), 0)])


def _fitting(subject: Subject) -> list[Flowable]:
    result, unfitted, units = subject.result, subject.unfitted, subject.units
    story: list[Flowable] = []
    if suits := what_suits(result, unfitted, units):
        story += [_heading("How it suits you"), *map(bullet, suits)]
    if changed := unfitted and what_was_fitted(unfitted, result, units):
        words = f"Beside the same design at its standard sizes, {changed[0].lower()}{changed[1:]}"
        story += [_heading("What was changed for you"), paragraph(words)]
    if table := table_needed(result, units):
        story += [_heading("Your table"), paragraph(table)]
    cautions = worth_knowing(result)
    if not (result.support.footrest or result.legs_do_not_fit) and (ways_out := floor_or_table(result, units)):
        cautions.append(ways_out)
    if cautions:
        story += [_heading("Worth knowing"), *map(bullet, cautions)]
    return story


def _second_title(subject: Subject) -> str:
    result = subject.result
    if subject.unfitted and result.scores and not result.legs_do_not_fit:
        return "Made to fit you"
    return "You on this seat" if result.seat and not result.seat.back else "You in this chair"


def _small_print(result: Assessment) -> str:
    """A mesh does not say what it is made of, so its own upholstery is unknown to the simulator."""
    if result.chair.tree or result.support.surface.foam_mm:
        return _SMALL_PRINT
    return f"{_SMALL_PRINT} The chair's own surfaces are taken to be hard."


def _the_set(household: Sequence[Assessment], units: Units, width: float) -> Table:
    seats = [
        bullet(f"{name}: {seat_height_in_words(each, units)}, {units.size('', each.seat.depth)} deep")
        for name, each in ((each.body.person.name[:_LONGEST_NAME], each) for each in household)
        if each.seat
    ]
    words = [
        Spacer(0, 4 * mm),
        _heading("The set"),
        paragraph("The chairs match, and each seat is its sitter's own."),
        *seats,
    ]
    picture = _placed(set_picture(household, _pixels(0.58 * width, 60)))
    return _columns(KeepInFrame(0.4 * width * mm, 60 * mm, words), picture, width, 0.42)


def _columns(left: object, right: object, width: float, share: float) -> Table:
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")),
    ]
    return Table([[left, right]], [share * width * mm, (1 - share) * width * mm], style=style)


def write_proposal(path: Path, subject: Subject) -> None:
    result, units = subject.result, subject.units
    width, height = (side / mm - 2 * _MARGIN_MM - 5 for side in PAPER[subject.page])
    kind = kind_of_chair(result)
    title = f"{'An' if kind[0] in 'aeiou' else 'A'} {kind} for {subject.client or 'you'}"
    above = [
        paragraph("PROPOSAL", 8.5, True, colour=_ACCENT),
        paragraph(title, 23),
        paragraph(made_of(result), 11, colour=_FAINT),
    ]
    below = [_sizes(result, units, width)]
    if things := what_goes_with_it(result, units):
        below += [_heading("What goes with it"), *map(bullet, things)]
    below += [paragraph(warning, 9, True, 4) for warning in _warnings(subject)]
    portrait = _portrait(result, width, max(height - height_mm([*above, *below], width), _LEAST_PORTRAIT_MM))
    tall = 108 if subject.household else 140
    seated = _placed(photograph(sit_things(result), _SITTING_VIEW, _pixels(0.47 * width, tall)))
    second = [
        paragraph(_second_title(subject), 17),
        HRFlowable("100%", 0.6, color=_ACCENT, spaceAfter=4),
        _columns(_fitting(subject), seated, width, 0.53),
        *([_the_set(subject.household, units, width)] if subject.household else []),
        Spacer(0, 4 * mm),
        paragraph(f"{_measured(result, units, subject.personal)} {_soundness(subject)}", 8.5),
        paragraph(_small_print(result), 7.5, colour=_FAINT),
    ]
    # A long name or a long list shrinks its page, so that there are always two.
    story = [
        KeepInFrame(0, 0, [*above, portrait, *below]),
        PageBreak(),
        KeepInFrame(0, (height - _SIGNING_MM) * mm, second),
    ]
    write_pages(path, [*story, TopPadder(_signatures(width))], title, subject.page, (_MARGIN_MM, _MARGIN_MM))
