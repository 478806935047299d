"""Lists the bending forms, and says how to steam or laminate on them."""

import numpy as np
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.fabrication.workshop.forms import (
    RUN_ON_M,
    BendingForm,
    bent_thickness,
    needs_strap,
    steaming_minutes,
    strips_in,
    tightest_radius,
)
from bodyaware_studio.fabrication.workshop.items import Process
from bodyaware_studio.fabrication.workshop.stock import LEVERAGE_MM
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note


def _method(job: ShopJob, form: BendingForm) -> str:
    thickest = max(form.items, key=bent_thickness)
    if thickest.process is Process.LAMINATED:
        strips = strips_in(thickest)
        method = f"Glue {strips} strips of {job.fmt.gauge(bent_thickness(thickest) / strips)}"
    else:
        method = f"Steam for {steaming_minutes(thickest)} minutes"
        if needs_strap(thickest) and not form.is_reversed:  # a strap can only lie on the outside of one bend
            method += ", and bend with a steel strap and end stops"
    if form.is_reversed:
        method += ". The curve turns both ways: clamp with the form's offcut"
    return method


def bending(job: ShopJob) -> list[Flowable]:
    if not job.forms:
        return []
    fmt, rows = job.fmt, [("Form", "For", "Chord × rise × thickness", "Tightest radius", "Overbent by", "Method")]
    for number, form in enumerate(job.forms, 1):
        master, items, (chord, rise) = form.items[0], form.items, (form.face[-1, 0], np.ptp(form.face[:, 1]))
        thickness = max(job.blanks[item].rough[1] for item in items)
        sizes = fmt(chord, rise, thickness), fmt(tightest_radius(master) - bent_thickness(master) / 2)
        rows.append((str(number), job.title_of(items), *sizes, f"{100 * form.springback:.0f} %", _method(job, form)))
    texts = [
        f"Saw each form to its template, from layers of sheet. It runs {fmt(RUN_ON_M)} past each end of its longest "
        "part. Centre a part that crosses the chair on the form's middle line, and put any other part's 0 at the "
        "form's. The templates are overbent by an assumed amount, for springback: try one piece, and check it against "
        "the finished curve that its page or its template gives."
    ]
    if any(form.items[0].process is Process.STEAM_BENT for form in job.forms):
        texts.append(
            "To steam, use green or air-dried wood, split or sawn along the grain, and prepare the spare. Each blank "
            f"is {fmt(LEVERAGE_MM / 1000)} too long at each end, to pull on. Bend it within a minute of leaving the "
            "box, clamp it overnight, and then keep it tied or wedged to the curve until it is dry: a week for a slat, "
            "and two or more for a bow or a post. Bend these first, and make the other parts meanwhile."
        )
        if job.assembly.blueprint.wood == "white-pine":
            texts.append("Pine breaks when it is steamed and bent: make these parts of ash or oak.")
    return [KeepTogether([heading("Bending"), *map(note, texts), table(rows, job.columns(13, 32, 38, 18, 21, 0))])]
