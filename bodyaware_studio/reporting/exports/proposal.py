"""Writes a client's proposal: their chair or set, what was fitted to them, the price, and a place to sign."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from PIL.Image import Image as Picture
from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, HRFlowable, Image, KeepInFrame, KeepTogether, PageBreak, Spacer, Table
from reportlab.platypus.flowables import TopPadder

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.chairs.proportions import ANGLES, label
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.exports.lettering import font_name
from bodyaware_studio.reporting.exports.page import PAPER, height_mm, paragraph, write_pages
from bodyaware_studio.reporting.exports.subject import Subject, client_name
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.pictures import encode, on_white, set_picture, sit_drawables
from bodyaware_studio.reporting.rendering.rasteriser import PORTRAIT_VIEW
from bodyaware_studio.reporting.rendering.setting import setting_drawables
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording import client
from bodyaware_studio.reporting.wording.fitting import legs_warning, table_conflict, what_was_fitted
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.reporting.wording.prices import describe_left_out, money
from bodyaware_studio.reporting.wording.rocking import describe_rocking
from bodyaware_studio.reporting.wording.setting import describe_arms_at_table, sitting_warning
from bodyaware_studio.reporting.wording.structure import assumed_materials
from bodyaware_studio.reporting.wording.unmet import PRIVATE_MEASUREMENTS, unmet_warning
from bodyaware_studio.reporting.wording.upholstery import describe_cushions, padded_blueprint
from bodyaware_studio.text import join_and

_MARGIN_MM, _SIGNING_MM, _PIXELS_PER_MM = 20, 24, 7
_MIN_PORTRAIT_MM, _MAX_NAMES_IN_TITLE = 80, 3
_ACCENT, _FAINT = colors.HexColor("#8a6238"), colors.HexColor("#6b7078")
_SITTING_VIEW = (1.0, 0.26, 0.5)
_NO_LEFT_PADDING = ("LEFTPADDING", (0, 0), (-1, -1), 0)
_bullet = partial(paragraph, bullet="•")
_OF_A_SET = "The chairs match, and each seat is its sitter's own."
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
        sizes[f"{title}, empty" if name in ANGLES and result.chair.is_rocker else title] = units.size(name, size)
        if name == "seat_height" and result.scene and result.scene.cushion:
            sizes["With its cushion"] = units.size(name, result.scene.seat.height)
        if name == "seat_height" and padded_blueprint(result) and (loaded := result.loaded_seat_height):
            sizes["With you on it"] = units.size(name, loaded)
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
        sitting_warning(result),
        legs_warning(result, units),
        describe_gaps(result.gaps, units) if result.gaps else "",
        unmet_warning(result.body, units, subject.personal),
    )
    return [warning for warning in warnings if warning]


def _portrait(result: Assessment, width: float, height: float) -> Image:
    cushion = [drawable for name, drawable in setting_drawables(result).items() if name == "cushion"]
    drawables = [*chair_drawables(result.chair).values(), *cushion]
    return _image(photograph(drawables, PORTRAIT_VIEW, _pixels(width, height)))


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
    if cushions := describe_cushions(result, unfitted, units):
        story += [_heading("Inside the cushions"), paragraph(cushions)]
    if rocking := describe_rocking(result, units):
        story += [_heading("How it rocks"), paragraph(rocking)]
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
    if padded_blueprint(result):
        return f"{_SMALL_PRINT} Choose the fabric from a sample, since print cannot match it."
    if result.chair.construction or result.support.surface.foam_mm:
        return _SMALL_PRINT
    return f"{_SMALL_PRINT} The chair's own surfaces are taken to be hard."


def _seat_list(household: Sequence[Assessment], units: Units) -> list[Flowable]:
    return [
        _bullet(
            f"{client_name(each)}: {client.describe_seat_height(each, units)}, {units.size('', each.seat.depth)} deep"
        )
        for each in household
        if each.seat
    ]


def _set_section(household: Sequence[Assessment], units: Units, width: float) -> Table:
    text = [Spacer(0, 4 * mm), _heading("The set"), paragraph(_OF_A_SET), *_seat_list(household, units)]
    picture = _image(set_picture(household, _pixels(0.58 * width, 60)))
    return _columns(KeepInFrame(0.4 * width * mm, 60 * mm, text), picture, width, 0.42)


def _columns(left: object, right: object, width: float, share: float) -> Table:
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), _NO_LEFT_PADDING, ("RIGHTPADDING", (0, 0), (-1, -1), 0)]
    return Table([[left, right]], [share * width * mm, (1 - share) * width * mm], style=style)


def _room(subject: Subject) -> tuple[float, float]:
    """Return the width and the height within a page's margins, in millimetres."""
    width, height = (side / mm - 2 * _MARGIN_MM - 5 for side in PAPER[subject.page])
    return width, height


def _title(subject: Subject) -> str:
    kind = client.kind_of_chair(subject.result)
    return f"{'An' if kind[0].lower() in 'aeiou' else 'A'} {kind} for {subject.client or 'you'}"


def _masthead(subject: Subject) -> Flowable:
    maker = subject.prices.maker if subject.prices else ""
    return paragraph(f"PROPOSAL from {maker}" if maker else "PROPOSAL", 8.5, True, colour=_ACCENT)


def _price_section(subject: Subject) -> list[Flowable]:
    """Return each chair's price and the total. Costs and the margin are never shown, nor is a total that lacks any."""
    if not (subject.prices and (quote := subject.quote) and (sums := quote.sums)):
        return []
    amount, rows = partial(money, currency=subject.prices.currency), []
    for result, chair in zip(subject.order, quote.chairs, strict=True):
        assert chair.sums is not None
        name = f"{client_name(result)}’s {client.kind_of_chair(result)}"
        copies = f": {quote.copies} at {amount(chair.sums.net)} each" if quote.copies > 1 else ""
        rows.append((name + copies, quote.copies * chair.sums.net))
    if sums.tax:
        rows.append((f"Tax at {100 * (subject.prices.assumption('tax') or 0):.4g} %", sums.tax))
    rows.append((f"Total for {quote.count} chairs" if quote.count > 1 else "Total", sums.total))
    cells = [[paragraph(name, bold=row == len(rows)), amount(cost)] for row, (name, cost) in enumerate(rows, 1)]
    style = [
        ("LINEBELOW", (0, 0), (-1, -2), 0.3, colors.lightgrey),
        ("FONT", (1, 0), (1, -2), font_name(), 9.5),
        ("FONT", (1, -1), (1, -1), font_name(True), 9.5),
        ("ALIGN", (1, 0), (1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        _NO_LEFT_PADDING,
    ]
    prices = Table(cells, [share * _room(subject)[0] * mm for share in (0.7, 0.3)], style=style)
    note = describe_left_out(subject.order)
    return [_heading("The price"), prices, *([paragraph(note, 8.5, before=3)] if note else [])]


def _agreement(subject: Subject) -> list[Flowable]:
    """Return the price, the terms and the place to sign, which go on one page if they can."""
    terms = [paragraph(text, 8.5) for text in subject.prices.terms] if subject.prices else []
    story = [*_price_section(subject), *([_heading("Terms"), *terms] if terms else [])]
    signatures = _signatures(_room(subject)[0])
    return [KeepTogether([*story, Spacer(0, 14 * mm), signatures]) if story else TopPadder(signatures)]


def _chair_pages(subject: Subject) -> list[Flowable]:
    """Return two pages on one chair. A long name or a long list shrinks its page."""
    result, units, (width, height) = subject.result, subject.units, _room(subject)
    above = [
        _masthead(subject),
        paragraph(_title(subject), 23),
        paragraph(client.describe_materials(result), 11, colour=_FAINT),
    ]
    below = [_sizes(result, units, width)]
    if accessories := client.list_accessories(result, units):
        below += [_heading("What goes with it"), *map(_bullet, accessories)]
    below += [paragraph(warning, 9, True, 4) for warning in _warnings(subject)]
    portrait = _portrait(result, width, max(height - height_mm([*above, *below], width), _MIN_PORTRAIT_MM))
    picture_height = 108 if subject.household or subject.prices else 140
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
    first_page = KeepInFrame(0, 0, [*above, portrait, *below])
    return [first_page, PageBreak(), KeepInFrame(0, (height - _SIGNING_MM) * mm, second)]


def write(path: Path, subject: Subject) -> None:
    story = [*_chair_pages(subject), *_agreement(subject)]
    write_pages(path, story, _title(subject), subject.page, (_MARGIN_MM, _MARGIN_MM))


def write_set(path: Path, subject: Subject) -> None:
    """Write one proposal for a whole set. Everyone in the household reads it, so it gives no one's weight or girths."""
    if not (household := subject.household):
        return write(path, subject)
    members = [
        replace(subject, results=[result], unfitted=unfitted, household=(), personal=False, shared=False)
        for result, unfitted in zip_longest(household, subject.household_unfitted)
    ]
    names, (width, _) = [each.client for each in members], _room(subject)
    title = f"A set for {join_and(names)}" if len(names) <= _MAX_NAMES_IN_TITLE else f"A set of {len(names)} chairs"
    story = [
        _masthead(subject),
        paragraph(title, 23),
        paragraph(_OF_A_SET, 11, colour=_FAINT),
        _image(set_picture(household, _pixels(width, 0.55 * width))),
        Spacer(0, 3 * mm),
        *_seat_list(household, subject.units),
        *(paragraph(f"{each.client}: {warning}", 9, True, 4) for each in members for warning in _warnings(each)),
        *_agreement(subject),
    ]
    for member in members:
        story += [PageBreak(), *_chair_pages(member)]
    write_pages(path, story, title, subject.page, (_MARGIN_MM, _MARGIN_MM))
