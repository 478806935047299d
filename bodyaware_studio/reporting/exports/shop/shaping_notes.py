"""Says how each part is shaped, in the order of the work."""

import numpy as np
from reportlab.platypus import Flowable, Spacer

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import rail_of, seat_movement
from bodyaware_studio.fabrication.workshop.bends import Bend, bends_of, rolled_from
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, note
from bodyaware_studio.reporting.exports.shop.templates import has_shaped_outline, needs_bent_template, sawn_views
from bodyaware_studio.text import join_and

_MAX_SECTIONS, _EASED_M = 5, 0.0025
_LEVELLING_M = 0.01  # left on a turned leg's foot


def _sections(job: ShopJob, item: Item, rod: Rod) -> str:
    """Describe the rod's cross-sections between its shoulders, as far as its size and templates do not give them."""
    fmt, line = job.fmt, item.centre_line
    ends = [0.0, item.straight_length]
    for mark in (each for each in item.marks if each.tenon and not each.is_host):
        ends[item.along(mark) > item.straight_length / 2] = item.along(mark)
    places = np.linspace(ends[0], ends[1], _MAX_SECTIONS)
    sections = np.column_stack([np.interp(places, line.distances[1:-1], column) for column in rod.sections.T])
    is_round = np.abs(sections[:, :2].sum(axis=1) - 4 * sections[:, 2]) < 2e-4
    radius = float(np.median(sections[:, 2]))
    edges = f"Round its edges to a radius of {fmt(radius)}." if radius > _EASED_M else "Ease its edges."
    if np.median(sections[:, 2] / sections[:, :2].min(axis=1)) > 0.48:
        edges = "Shave it round." if is_round.all() else "Round its edges fully, to half its thickness."
    sizes = [f"⌀{fmt(row[0])}" if is_round[i] else fmt(*sorted(row[:2])[::-1]) for i, row in enumerate(sections)]
    if len(set(sizes)) == 1:
        return f"Its section is {sizes[0]}. {edges}" if item.is_curved else edges
    if not is_round.any() and (np.ptp(sections[:, 1]) < 0.001 if item.is_bent else sawn_views(item)):
        return edges
    xs = places if item.is_bent else [item.local(line.at(place))[0] for place in places]
    where = "{} along" if item.is_bent else "X {}"
    stations = [f"{size} at {where.format(fmt(max(x, 0)))}" for size, x in zip(sizes, xs, strict=True)]
    return f"Its section is {join_and(stations)}. {edges}"


def _bend_table(job: ShopJob, tube: Rod, length: float, bends: list[Bend]) -> list[Flowable]:
    fmt, ends = job.fmt, [0.0, *(bend.start + bend.length for bend in bends)]
    rows = [("Bend", "Straight before", "Starts at", "Angle", "Radius", "Turns")]
    for number, (bend, last_end) in enumerate(zip(bends, ends, strict=False), 1):
        way = "the same way as the first" if bend.angle * bends[0].angle > 0 else "the other way"
        angle, turns = f"{round(2 * abs(bend.angle)) / 2:g}°", way if number > 1 else ""
        rows.append((str(number), fmt(bend.start - last_end), fmt(bend.start), angle, fmt(bend.radius), turns))
    last = f"a straight of {fmt(tube.length - ends[-1])} follows the last."
    if rolled_from(tube) is not None:
        last = f"the {fmt(tube.length - ends[-1])} after the last is curved. Roll that to the template before bending."
    text = (
        f"Cut it {fmt(length)} long, and measure along its middle line from the end at the left of the drawing. "
        f"All bends lie in one plane, and {last} "
        "Spring-back and stretch are not allowed for: try a bend on an offcut."
    )
    return [note(text), table(rows, job.columns(14, 32, 24, 20, 22, 0))]


def _plank_steps(job: ShopJob, item: Item, plank: Plank) -> list[str]:
    steps = [f"Plane it flat on both faces, {job.fmt(item.size[2])} thick, and mark it out from its template."]
    if any(mark.tenon for mark in item.marks):
        steps.append("Drill every hole now, while there are flat faces to sight from: the depths count from them.")
    if any(mark.tenon and mark.tenon.taper for mark in item.marks):
        steps.append("Ream from the face that is named, checking the angle with the part itself as you go.")
    steps.append("Then saw it to the outline, and hollow it to the depths that follow.")
    if plank.bevel:
        steps.append(
            f"Bevel its underside all round, {job.fmt(plank.bevel)} in from the edge, to the dashed line on the "
            f"template, and halfway up the edge that the hollow leaves. Keep {job.fmt(plank.least_edge)} of that edge."
        )
    return steps


def _round_steps(job: ShopJob, item: Item, rod: Rod) -> list[str]:
    if item.process is Process.LAMINATED:
        steps = [f"Laminate it square on {job.form_name(item)}, then shave it round to these diameters."]
    elif item.is_bent:
        steps = [
            f"Turn or shave it straight, to these diameters, with the spare length left on. Bend it on "
            f"{job.form_name(item)}. When it is dry, cut it to length and size any tenon."
        ]
        if rod.sections[-1, 0] < 0.3 * rod.sections[:, 0].max():
            steps.append("Part off the finial's tip last, and keep the clamps off it.")
    else:
        steps = ["Turn it to these diameters."]
    if any(mark.is_host and mark.tenon for mark in item.marks):
        steps.append("Then hold it in V-blocks, and cut the joints that enter it.")
    if rod.path[0, 1] < 1e-9:
        steps.append(f"Leave {job.fmt(_LEVELLING_M)} more on its foot, before 0, until the chair is levelled.")
    return steps


def _bent_steps(job: ShopJob, item: Item) -> list[str]:
    """Shaping comes after bending, since a blank with straight edges bends evenly and can be clamped."""
    verb = "Laminate it" if item.process is Process.LAMINATED else "Plane it to its greatest section, and bend it"
    steps = [f"{verb} on {job.form_name(item)}, with the spare length left on."]
    if has_shaped_outline(item):
        steps.append("When it has set, wrap the template of its outline round its convex face, and saw to that.")
    marked = ", marked from the template of its finished curve" if needs_bent_template(item) else ""
    if any(mark.is_host and mark.tenon for mark in item.marks):
        marked += ". Before cutting for a part that enters it, fit the chair dry and sight along that part"
    return [*steps, f"Cut it to length, and cut its joints{marked}."]


def _sawn_steps(item: Item) -> list[str]:
    if not (views := sawn_views(item)):
        return []
    steps = ["Lay out the joints while the blank is square."] if any(mark.tenon for mark in item.marks) else []
    if len(views) == 1:
        return [*steps, "Saw it to its template."]
    return [
        *steps,
        "Mark two neighbouring sides of the blank from its two templates, with their ends level. Saw the face's "
        "outline, tape the offcuts back on, and saw the edge's.",
    ]


def _steps(job: ShopJob, item: Item) -> list[str]:
    shape = item.part.shape
    if isinstance(shape, Panel):
        if isinstance(shape.form, Plank):
            return _plank_steps(job, item, shape.form)
        if item.process is Process.SHEET:
            return ["Saw it to its template, and fit it to the opening."]
        return [f"Press it {job.fmt(shape.thickness)} thick on its form, and trim it to its template."]
    if item.process is Process.TUBE:
        rolled = "" if rolled_from(shape) is None else " Roll it to its template."
        length, wall = job.fmt(job.blanks[item].finished[0]), job.fmt.gauge(shape.wall)
        return [f"Cut it {length} long, from tube with a {wall} wall.{rolled}"]
    if item.is_measured_along:
        return _round_steps(job, item, shape)
    return [*(_bent_steps(job, item) if item.is_bent else _sawn_steps(item)), _sections(job, item, shape)]


def how_to_make(job: ShopJob, item: Item) -> list[Flowable]:
    shape, story = item.part.shape, [Spacer(0, 3)]
    if isinstance(shape, Rod) and shape.wall and (bends := bends_of(shape)):
        story, steps = [*story, *_bend_table(job, shape, job.blanks[item].finished[0], bends)], []
    else:
        steps = _steps(job, item)
    for end, horn in item.horns.items():
        where = "beyond its far end" if end else "before 0"
        steps.append(f"Leave a horn of {job.fmt(horn)} {where} until its joints are glued. Then finish that end.")
    if any(mark.joint.kind is JointKind.SPLICE for mark in item.marks):
        steps.append("Cut its fingers while its end is still square, and fair the joint after it is glued.")
    if any(each.slot and rail_of(each.joint) is item.part for each in job.hardware):
        steps.append("Cut the slots for its buttons now; see Hardware.")
    screwed = [(each.part, each.host) for each in job.assembly.joints if each.kind is JointKind.SCREWS]
    others = [job.items[other] for part, other in (*screwed, *job.assembly.clearances) if part is item.part]
    if neighbours := join_and(list(dict.fromkeys(each.title for each in others if each in job.blanks))):
        if item.part is job.assembly.seat and seat_movement(job.assembly):
            steps.append(f"Check that its notches clear the {neighbours}, with room to move.")
        else:
            steps.append(f"Where it meets the {neighbours}, scribe it and cut it back to fit.")
    steps += [each.text for each in job.wood_notes if each.part is item.part]
    return [*story, note(" ".join(steps))]
