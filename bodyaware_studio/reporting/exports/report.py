"""A technical report: one person in one or two chairs, and a group's ranking if there is one."""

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
from bodyaware_studio.reporting.rendering.plots import figure_png, pressure_figure
from bodyaware_studio.reporting.rendering.sheets import encoded, sit_picture
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.client import foam_in_words
from bodyaware_studio.reporting.wording.groups import fit_in_words, range_in_words
from bodyaware_studio.reporting.wording.structure import assumed_materials, in_brief
from bodyaware_studio.reporting.wording.summary import advice_in_words, comparison_rows, in_words, what_could_be_better
from bodyaware_studio.reporting.wording.unmet import unmet_warning
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.text import listed, on_one_line, shortened

_CAVEAT = (
    "Pressures and discomfort come from a simulation of still postures. They compare chairs; they are not a "
    "clinical assessment, and differences under 10 % are a tie. Strength and tipping are calculations, not tests."
)


def _scores(results: Sequence[Assessment], titles: Sequence[str], units: Units) -> Table:
    count = len(results)
    rows, headings = [["", *titles, *["Change"] * (count - 1)]], [0]
    for group, members in groupby(comparison_rows((results[0], results[-1]), units), key=lambda row: row.group):
        headings.append(len(rows))
        rows += [[group], *([row.label, *row.cells[:count], *[row.change] * (count - 1)] for row in members)]
    return table(rows, [54, *[40] * (2 * count - 1)], headings)


def _measurements(body: Body, units: Units) -> Table:
    rows = [("Measurement", "Value", "Source")]
    for name, measurement in MEASUREMENTS.items():
        built = units.size(name, body.measured(name))
        if name in body.person.entered:
            source = f"entered, but could not be met: the body has {built}" if name in body.unmet else "entered"
            rows.append((measurement.label, units.as_entered(name, body.person.entered[name]), source))
        elif measurement.group in ("Main", "Seated"):
            rows.append((measurement.label, built, "estimated"))
    return table(rows, (54, 40, 80))


def _setting(support: Support, units: Units) -> str:
    surface, cushion = support.surface, support.cushion
    covering = foam_in_words(surface, units) if surface.foam_mm else "a bare, rigid surface"
    lengths = {"a table of": support.table_height, "soles of": support.shoe, "a footrest of": float(support.footrest)}
    things = [f"a cushion of {foam_in_words(cushion, units)}"] if cushion.foam_mm else []
    things += [f"{thing} {units.as_entered('', length)}" for thing, length in lengths.items() if length]
    return (
        f"{covering}, for {support.use} use"
        + ", barefoot" * (not support.shoe)
        + f", with {listed(things)}" * bool(things)
    )


def _group(standings: Sequence[RankedChair], sizes: Sequence[SizeRange], units: Units) -> list[Flowable]:
    count = len(standings[0].outcomes)
    ranking = [
        (
            each.chair,
            f"{len(each.seated)} of {count}",
            f"{each.fit_share:.0%}",
            str(each.failures),
            f"{each.mean_discomfort:.2f}" if each.seated else "–",
            each.worst_first[0].person,
        )
        for each in standings
    ]
    story: list[Flowable] = [
        paragraph("The group, best chair first", 13, True, 14),
        table(
            [("Chair", "Can sit", "Fits", "Fails under", "Mean discomfort", "Worst off"), *ranking],
            (48, 20, 14, 24, 32, 36),
        ),
        *(paragraph(range_in_words(each, units), 8.5, before=4) for each in sizes),
    ]
    for each in standings:
        rows = [
            (
                outcome.person,
                "cannot sit" if outcome.discomfort is None else f"{outcome.discomfort:.2f}",
                f"{fit_in_words(outcome, units)}. {outcome.warning}"
                if outcome.warning
                else fit_in_words(outcome, units),
            )
            for outcome in each.outcomes
        ]
        story += [paragraph(each.chair, 10, True, 10), table([("Person", "Discomfort", "Fit"), *rows], (54, 30, 90))]
    return story


def write_maps(path: Path, subject: Subject) -> None:
    figure = pressure_figure(subject.results, subject.titles, subject.units)
    if warning := unmet_warning(subject.result.body, subject.units, subject.personal):
        figure.supxlabel(warning, fontsize=7, wrap=True)
    write_bytes(path, figure_png(figure))


def write_report(path: Path, subject: Subject) -> None:
    results, titles, units, standings = subject.results[-2:], subject.titles[-2:], subject.units, subject.standings
    # The API can compare two people, or two settings: neither may be printed as the other's.
    bodies = {result.body.person: result.body for result in results}
    settings = dict.fromkeys(_setting(result.support, units) for result in results)
    first = results[0]
    pictures = [Image(io.BytesIO(encoded(sit_picture(result, (640, 720)))), 64 * mm, 72 * mm) for result in results]
    maps = pressure_figure(results, titles, units)
    heading = f"Seating report: {' and '.join(person.name[:120] for person in bodies)}"
    story: list[Flowable] = [
        paragraph(heading, 17, True),
        *(
            paragraph(f"{person.name[:120]}. {warning}" if len(bodies) > 1 else warning, bold=True)
            for person, body in bodies.items()
            if (warning := unmet_warning(body, units))
        ),
        paragraph(f"Simulated on {'; the second on '.join(settings)}."),
        paragraph(
            in_words(tuple(results), units)
            if len(results) == 2
            else what_could_be_better(first) or f"They cannot sit: {first.sit.reason}.",
            10.5,
        ),
        paragraph(advice_in_words(results[-1], units)),
        *(
            paragraph(f"{shortened(title, 80)}: {in_brief(result, units)}", 8.5, bold=not result.is_sound)
            for result, title in zip(results, titles, strict=True)
            if result is results[-1] or not result.is_sound
        ),
        Table([[paragraph(shortened(title, 80), 10, True) for title in titles], pictures], 80 * mm),
        Image(io.BytesIO(figure_png(maps)), *(maps.get_size_inches() * 19.5 * mm)),
        paragraph(" ".join(dict.fromkeys([_CAVEAT, *map(assumed_materials, results)])), 7.5, before=6),
    ]
    story = [
        KeepInFrame(0, 0, story),
        PageBreak(),
        paragraph("Scores and sizes", 13, True),
        _scores(results, titles, units),
    ]
    for person, body in bodies.items():
        whose = f"The body of {person.name[:120]}" if len(bodies) > 1 else "The body"
        story += [paragraph(whose, 13, True, 12), _measurements(body, units)]
    story += _group(standings, subject.sizes, units) if standings else []
    write_pages(path, story, on_one_line(heading), subject.page, (16, 12))
