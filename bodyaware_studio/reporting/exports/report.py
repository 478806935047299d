"""Writes the technical report: one person in one or two chairs, and a group's ranking if there is one."""

import io
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, KeepInFrame, PageBreak, Table

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.few_sizes import SizeRange
from bodyaware_studio.design.groups import RankedChair
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.reporting.exports.page import paragraph, table, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.rendering.pictures import encode, sit_picture
from bodyaware_studio.reporting.rendering.plots import figure_png, pressure_figure
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.age import describe_age
from bodyaware_studio.reporting.wording.client import describe_foam
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.reporting.wording.groups import describe_fit, describe_size_range
from bodyaware_studio.reporting.wording.setting import sitting_warning
from bodyaware_studio.reporting.wording.structure import assumed_materials, describe_structure
from bodyaware_studio.reporting.wording.summary import (
    comparison_rows,
    describe_advice,
    describe_comparison,
    describe_complaints,
)
from bodyaware_studio.reporting.wording.unmet import unmet_warning
from bodyaware_studio.reporting.wording.upholstery import padded_blueprint
from bodyaware_studio.text import elide_middle, join_and, single_line

_CAVEAT = (
    "Pressures and discomfort come from a simulation of still postures. They compare chairs; they are not a "
    "clinical assessment, and differences under 10 % are a tie. Strength and tipping are calculations, not tests."
)


def _scores(results: Sequence[Assessment], titles: Sequence[str], units: Units) -> Table:
    is_pair = len(results) == 2
    rows, headings = [["", *titles, "Change"] if is_pair else ["", *titles]], [0]
    for group, members in groupby(comparison_rows((results[0], results[-1]), units), key=lambda row: row.group):
        headings.append(len(rows))
        rows.append([group])
        rows += [[row.label, *row.cells, row.change] if is_pair else [row.label, row.cells[0]] for row in members]
    return table(rows, (54, 40, 40, 40) if is_pair else (54, 40), headings)


def _measurements(body: Body, units: Units) -> Table:
    rows = [("Measurement", "Value", "Source")]
    rows += [("Age", describe_age(body.person.age), "entered")] if body.person.age else []
    for name, measurement in MEASUREMENTS.items():
        built = units.size(name, body.measured(name))
        if name in body.person.entered:
            source = f"entered, but could not be met: the body has {built}" if name in body.unmet else "entered"
            rows.append((measurement.label, units.as_entered(name, body.person.entered[name]), source))
        elif measurement.group in ("Main", "Seated"):
            rows.append((measurement.label, built, "estimated"))
    return table(rows, (54, 40, 80))


def _setting(result: Assessment, units: Units) -> str:
    support, own = result.support, "its own upholstery" if padded_blueprint(result) else "a bare, rigid surface"
    surface, cushion = support.surface, support.cushion
    covering = describe_foam(surface, units) if surface.foam_mm else own
    lengths = {
        "a table of": support.table_height,
        "its lowest edge at": support.under_table,
        "soles of": support.shoe,
        "a footrest of": float(support.footrest),
    }
    items = [f"a cushion of {describe_foam(cushion, units)}"] if cushion.foam_mm else []
    items += [f"{item} {units.as_entered('', length)}" for item, length in lengths.items() if length]
    text = f"{covering}, for {support.use} use" + ("" if support.shoe else ", barefoot")
    return f"{text}, with {join_and(items)}" if items else text


def _group(ranking: Sequence[RankedChair], sizes: Sequence[SizeRange], units: Units) -> list[Flowable]:
    rows = [("Chair", "Can sit", "Fits", "Fails under", "Mean discomfort", "Worst off")]
    details: list[Flowable] = []
    for each in ranking:
        seated, worst = f"{len(each.discomforts)} of {len(ranking[0].outcomes)}", each.worst_first[0].person
        mean = f"{each.mean_discomfort:.2f}" if each.discomforts else "–"
        rows.append((each.chair, seated, f"{each.fit_share:.0%}", str(each.failures), mean, worst))
        people = [("Person", "Discomfort", "Fit")]
        for sit in each.outcomes:
            discomfort = "cannot sit" if sit.discomfort is None else f"{sit.discomfort:.2f}"
            fit = describe_fit(sit, units)
            people.append((sit.person, discomfort, f"{fit}. {sit.warning}" if sit.warning else fit))
        details += [paragraph(each.chair, 10, True, 10), table(people, (54, 30, 90))]
    overview = [paragraph("The group, best chair first", 13, True, 14), table(rows, (48, 20, 14, 24, 32, 36))]
    return [*overview, *(paragraph(describe_size_range(each, units), 8.5, before=4) for each in sizes), *details]


def write_maps(path: Path, subject: Subject) -> None:
    figure = pressure_figure(subject.results, subject.titles, subject.units)
    if warning := unmet_warning(subject.result.body, subject.units, subject.personal):
        figure.supxlabel(warning, fontsize=7, wrap=True)
    write_bytes(path, figure_png(figure))


def write(path: Path, subject: Subject) -> None:
    results, titles, units = subject.results[-2:], subject.titles[-2:], subject.units
    # The API can compare two people or two settings, so each result keeps its own.
    bodies = {result.body.person: result.body for result in results}
    settings = dict.fromkeys(_setting(result, units) for result in results)
    pictures = [Image(io.BytesIO(encode(sit_picture(result, (640, 720)))), 64 * mm, 72 * mm) for result in results]
    maps = pressure_figure(results, titles, units)
    heading = f"Seating report: {' and '.join(person.name[:120] for person in bodies)}"
    if len(results) == 2:
        summary = describe_comparison(tuple(results), units)
    else:
        complaints = f"{sitting_warning(results[0])} {describe_complaints(results[0])}".strip()
        summary = complaints or f"They cannot sit: {results[0].sit.reason}."
    front = [paragraph(heading, 17, True)]
    for person, body in bodies.items():
        if warning := unmet_warning(body, units):
            front.append(paragraph(f"{person.name[:120]}. {warning}" if len(bodies) > 1 else warning, bold=True))
    front.append(paragraph(f"Simulated on {'; the second on '.join(settings)}."))
    front += [paragraph(summary, 10.5), paragraph(describe_advice(results[-1], units))]
    for result, title in zip(results, titles, strict=True):
        if result is results[-1] or not result.is_sound or result.gaps:
            text = f"{elide_middle(title, 80)}: {describe_structure(result, units)} {describe_gaps(result.gaps, units)}"
            front.append(paragraph(text.strip(), 8.5, bold=not result.is_sound))
    front.append(Table([[paragraph(elide_middle(title, 80), 10, True) for title in titles], pictures], 80 * mm))
    front.append(Image(io.BytesIO(figure_png(maps)), *(maps.get_size_inches() * 19.5 * mm)))
    front.append(paragraph(" ".join(dict.fromkeys([_CAVEAT, *map(assumed_materials, results)])), 7.5, before=6))

    story = [KeepInFrame(0, 0, front), PageBreak()]
    story += [paragraph("Scores and sizes", 13, True), _scores(results, titles, units)]
    for person, body in bodies.items():
        title = f"The body of {person.name[:120]}" if len(bodies) > 1 else "The body"
        story += [paragraph(title, 13, True, 12), _measurements(body, units)]
    if subject.standings:
        story += _group(subject.standings, subject.sizes, units)
    write_pages(path, story, single_line(heading), subject.page, (16, 12))
