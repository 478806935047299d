"""Says how each part is shaped, in the order of the work."""

from collections import defaultdict

import numpy as np
from reportlab.platypus import Flowable, Spacer

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import rail_of, seat_movement
from bodyaware_studio.fabrication.workshop.bends import Bend, bends_of, rolled_from
from bodyaware_studio.fabrication.workshop.forms import SHRINKAGE, offsets_from_chord
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.stock import LEVELLING_M
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, note
from bodyaware_studio.reporting.exports.shop.sections import describe_sections
from bodyaware_studio.reporting.exports.shop.sketch import has_shoulders
from bodyaware_studio.reporting.exports.shop.templates import has_shaped_outline, needs_bent_template, sawn_views
from bodyaware_studio.text import join_and

_LEAST_DRY_M = 0.003  # glue would spread over a narrower margin
_FOR_CLOTH_M = 0.002
_OFFSETS = 7  # by which a finished bend is checked
# Lines along a plank's edges, short of its rounded corners, as places across and along it.
_PLANK_EDGES: dict[str, tuple[Array | float, Array | float]] = {
    "along the front": (np.linspace(0, 0.8, 9), 0.0),
    "at the sides": (1.0, np.linspace(0.2, 0.8, 9)),
    "at the back": (np.linspace(0, 0.8, 9), 1.0),
}

_OFF_AXIS_DEGREES = 1.5  # a tenon that leans less is given as straight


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


def _bevel(job: ShopJob, item: Item, plank: Plank) -> str:
    """Say how far up the edge the bevel runs, which is less where the top is hollowed."""
    edges, depths = defaultdict(list), np.linspace(0, plank.thickness, 101)[:, None]
    for where, (across, along) in _PLANK_EDGES.items():
        points = plank.points(*np.broadcast_arrays(across, along, depths))
        is_square = np.linalg.norm((points - points[0])[..., ::2], axis=2) < 1e-4
        heights = np.where(is_square, item.local(points)[..., 2], np.inf).min(axis=0)
        edges[" to ".join(dict.fromkeys(map(job.fmt, (heights.min(), heights.max()))))].append(where)
    rises = ", and ".join(f"{height} {join_and(places)}" for height, places in edges.items())
    return (
        f"Bevel its underside all round, {job.fmt(plank.bevel)} in from the edge, to the dashed line on the template. "
        f"Up the edge, it reaches {rises}: about half of what the hollow leaves, but keep "
        f"{job.fmt(plank.least_edge)} of edge above it."
    )


def _plank_steps(job: ShopJob, item: Item, plank: Plank) -> list[str]:
    steps = [f"Plane it flat on both faces, {job.fmt(item.size[2])} thick, and mark it out from its template."]
    if any(mark.tenon for mark in item.marks):
        steps.append("Drill every hole now, while there are flat faces to sight from: the depths count from them.")
    if any(mark.tenon and mark.tenon.taper for mark in item.marks):
        steps.append("Ream from the face that is named, checking the angle with the part itself as you go.")
    steps.append("Then saw it to the outline, and hollow it to the depths that follow.")
    if plank.bevel:
        steps.append(_bevel(job, item, plank))
    return steps


def _oversize() -> str:
    return f"{100 * SHRINKAGE:.0f} % oversize if it is green, for shrinkage"


def _finished_curve(job: ShopJob, item: Item) -> str:
    places = np.linspace(0, item.straight_length, _OFFSETS + 2)[1:-1]
    chord, offsets = offsets_from_chord(item, places)
    stations = [f"{job.fmt(offset)} at {job.fmt(place)}" for offset, place in zip(offsets, places, strict=True)]
    return (
        f"To check the bend after springback, stretch a string between the middles of its finished ends, which should "
        f"be {job.fmt(chord)} apart. Its middle line stands off the string by {join_and(stations)} along the part."
    )


def _round_steps(job: ShopJob, item: Item, rod: Rod) -> list[str]:
    if item.process is Process.LAMINATED:
        steps = [f"Laminate it square on {job.form_name(item)}, then shave it round to these diameters."]
    elif item.is_bent:
        has_finial = rod.sections[-1, 0] < 0.3 * rod.sections[:, 0].max()
        has_tenon = any(mark.tenon and not mark.is_host for mark in item.marks)
        ends = join_and([name for name, has in (("each tenon", has_tenon), ("the finial", has_finial)) if has])
        steps = [
            f"Turn or shave it straight, {_oversize()}, with the spare length left on.",
            *([f"Leave {ends} as thick as the wood beside it, to take the clamps."] if ends else []),
            f"Bend it on {job.form_name(item)}. When it is dry, cut it to length and shave it to these diameters"
            + (f", and only then shape {ends}." if ends else "."),
        ]
    else:
        steps = ["Turn it to these diameters."]
        if any(mark.tenon and not mark.is_host and mark.tenon.skew > _OFF_AXIS_DEGREES for mark in item.marks):
            steps.append(
                "Leave the end full where the table gives a tenon an angle, and turn that on an offset centre. Before "
                "you glue, twist the part in its other hole until the tenon points at its own."
            )
    if any(mark.is_host and mark.tenon for mark in item.marks):
        steps.append("Then hold it in V-blocks, and cut the joints that enter it.")
    return steps


def _bent_steps(job: ShopJob, item: Item) -> list[str]:
    """Shaping comes after bending, since a blank with straight edges bends evenly and can be clamped."""
    verb = "Laminate it"
    if item.process is Process.STEAM_BENT:
        verb = f"Plane it to its greatest section ({_oversize()}), and bend it"
    steps = [f"{verb} on {job.form_name(item)}, with the spare length left on."]
    if has_shaped_outline(item):
        sawn = "its edges" if has_shoulders(item) else "its outline"
        steps.append(f"When it has set, wrap the template of {sawn} round its convex face, and saw to that.")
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
        if item.is_under_cushion:
            return ["Saw it to its template, and round over its edges. It stays flat, under the foam."]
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
    return [*(_bent_steps(job, item) if item.is_bent else _sawn_steps(item)), describe_sections(job, item, shape)]


def how_to_make(job: ShopJob, item: Item) -> list[Flowable]:
    shape, story = item.part.shape, [Spacer(0, 3)]
    if isinstance(shape, Rod) and shape.wall and (bends := bends_of(shape)):
        story, steps = [*story, *_bend_table(job, shape, job.blanks[item].finished[0], bends)], []
    else:
        steps = _steps(job, item)
    if (layers := job.blanks[item].layers) > 1:
        each = job.fmt(job.blanks[item].finished[2] / layers + job.fmt.resolution / 4)  # a half rounds up
        steps.insert(0, f"Plane its {layers} layers to {each} each, and glue them with their grain the same way.")
    if item.is_bent and not needs_bent_template(item):
        steps.append(_finished_curve(job, item))
    if isinstance(shape, Rod) and not shape.wall and shape.path[0, 1] < 1e-9:
        steps.append(f"Leave {job.fmt(LEVELLING_M)} more on its foot, before 0, until the chair is levelled.")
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
        if item.is_under_cushion or item.part.name == "back_board":
            steps.append(f"Open each notch out to the edge, and leave {job.fmt(_FOR_CLOTH_M)} in it for the cover.")
    for wood_note in (each for each in job.wood_notes if each.part is item.part):
        dry = job.fmt.with_unit(max(wood_note.dry_edge, _LEAST_DRY_M))
        steps.append(wood_note.text + (f" Leave {dry} dry at each edge." if wood_note.dry_edge else ""))
    return [*story, note(" ".join(steps))]
