"""How each kind of part is shaped: sections to turn or plane to, forms to glue over, and bends."""

import numpy as np
from reportlab.platypus import Flowable, Spacer

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.bends import Bend, bends_of, tightest_radius
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.stock import strips_in
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, note
from bodyaware_studio.text import listed

_MOST_SECTIONS = 7
_PANELS = {
    Process.GLUED_UP: "Saw it to its template, hollow it to the depths that follow, then drill.",
    Process.PRESSED: "Press it {thickness} thick on its form, and trim it to its template.",
    Process.SHEET: "Saw it to its template, and fit it to the opening.",
}


def has_template(item: Item) -> bool:
    shape = item.part.shape
    return item.is_curved and not (isinstance(shape, Rod) and shape.wall and bends_of(shape) is not None)


def _sections(job: ShopJob, item: Item, rod: Rod) -> str:
    """Only what the finished size and the template do not tell."""
    rule, sections = job.half_rule, rod.sections
    is_round = np.abs(sections[:, :2].sum(axis=1) - 4 * sections[:, 2]) < 2e-4
    radii = (
        dict.fromkeys(map(job.rough_rule, np.percentile(sections[~is_round, 2], [0, 100])))
        if not is_round.all()
        else {}
    )
    edges = f"Round its edges to a radius of {' to '.join(radii)}." * bool(radii)
    sizes = [
        f"⌀{rule(each[0])}" if full else rule(*sorted(each[:2])[::-1])
        for each, full in zip(sections, is_round, strict=True)
    ]
    if len(set(sizes)) == 1:
        return f"Its section is {sizes[0]}. " * item.is_curved + edges
    if item.process is Process.SAWN and item.is_curved and not is_round.any():
        return edges
    rows = np.unique(np.linspace(0, len(sections) - 1, _MOST_SECTIONS).round().astype(int))
    places = item.local(rod.path)[:, 0].clip(0, item.size[0])
    return f"Its section is {listed([f'{sizes[row]} at X {job.rough_rule(places[row])}' for row in rows])}. {edges}"


def _bend_table(job: ShopJob, tube: Rod, length: float, bends: list[Bend]) -> list[Flowable]:
    rule, ends = job.rule, [0.0, *(bend.start + bend.length for bend in bends)]
    rows = [("Bend", "Straight before", "Starts at", "Angle", "Radius", "Turns")]
    for number, (bend, last) in enumerate(zip(bends, ends, strict=False), 1):
        way = "the same way as the first" if bend.angle * bends[0].angle > 0 else "the other way"
        angle = f"{abs(bend.angle):.1f}°"
        rows.append(
            (str(number), rule(bend.start - last), rule(bend.start), angle, rule(bend.radius), way * (number > 1))
        )
    return [
        note(
            f"Cut it {rule(length)} long, and measure along its middle line from the end at the left of the drawing. "
            f"All bends lie in one plane, and a straight of {rule(tube.length - ends[-1])} follows the last. "
            "Spring-back and stretch are not allowed for: try a bend on an offcut."
        ),
        table(rows, job.columns(14, 32, 24, 20, 22, 0)),
    ]


def _shaping(job: ShopJob, item: Item) -> list[Flowable]:
    shape, rule, length = item.part.shape, job.rule, job.blanks[item].finished[0]
    if isinstance(shape, Panel):
        return [note(_PANELS[item.process].format(thickness=rule(shape.thickness)))]
    if item.process is Process.TUBE:
        if bends := bends_of(shape):
            return _bend_table(job, shape, length, bends)
        rolled = " Roll it to its template." * has_template(item)
        return [note(f"Cut it {rule(length)} long, from tube with a {rule.gauge(shape.wall)} wall.{rolled}")]
    if item.process is Process.LAMINATED:
        strips, thickness = strips_in(shape), shape.sections[:, 1].max()
        inner = job.rough_rule(tightest_radius(shape) - thickness / 2)
        form = (
            f"Glue {strips} strips of {rule.gauge(thickness / strips)} over a form. The hollow side of the curve on "
            f"its template is the form's face, whose tightest radius is {inner}. Carry the form "
            f"{job.rough_rule(0.025)} past each end."
        )
        return [note(f"{form} {_sections(job, item, shape)}")]
    return [note(f"{'Saw it to its template. ' * item.is_curved}{_sections(job, item, shape)}")]


def how_to_make(job: ShopJob, item: Item) -> list[Flowable]:
    let_in = [(each.part, each.host) for each in job.tree.joints if each.kind is JointKind.SCREWS]
    fitted = [job.items[other].title for part, other in (*let_in, *job.tree.clearances) if part is item.part]
    scribed = (
        [note(f"Where it meets the {listed(list(dict.fromkeys(fitted)))}, scribe it and cut it back to fit.")]
        if fitted
        else []
    )
    return [Spacer(0, 3), *_shaping(job, item), *scribed]
