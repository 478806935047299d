"""Says how to weave a seat of tape or cord, or to stretch its webbing, with a plan of the pattern."""

import numpy as np
import shapely
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import CORD, TAPE, WEBBING
from bodyaware_studio.chairs.weave import (
    CORDS_IN_WARP_GROUP,
    CORDS_IN_WEFT_GROUP,
    WEBBING_WIDTH_M,
    WRAPS_BETWEEN_GROUPS,
    Weave,
)
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.fabrication.upholstering.needs import STAPLES_PER_STRAP_END
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note

_WARP_COLOUR, _CORNER_COLOUR, _WEFT_COLOUR = "#6f8fbd", "#27426b", "#f1e6cf"
_RAIL_COLOUR, _LEG_COLOUR = "#d9d9d9", "#a6a6a6"
_GAUGE_M, _POUND_KG = 0.2, 0.4536  # the first is the length over which a strap's stretch is measured
_PLAN_MM, _MARGIN_MM = (110, 88), 7.0


def _tape_steps(weave: Weave) -> list[str]:
    short = weave.corner_warps
    steps = [
        "Warp, in the first colour. Tack the tape's end, folded under, to the inside of a side rail, near the back. "
        f"Wind it right round the front and rear rails {weave.full_warps} times, square to them, edge to edge "
        "and centred on both. Pull it snug but not tight, since the weft tightens it. Tack the end to the "
        "other side rail.",
        "Weft, in the second colour. Tack its end inside the rear rail. Weave it across the top, over one and under "
        "one, round the side rail, and back across the underside in the same way. Start each row the opposite way to "
        f"the last, pull it hard, and push it straight against the last. Weave {weave.wefts} rows, and tack the end "
        "inside the front rail.",
    ]
    if short:
        steps.append(
            f"Fill each front corner with {short} more of the warp. Weave each length through the top, round the "
            "front rail and back through the underside, and tack both ends to the side rail, under the weft."
        )
    return steps


def _cord_steps(job: ShopJob, weave: Weave) -> list[str]:
    short, full = weave.corner_warps, weave.full_warps
    corners = f" Then lay {short} more in each front corner, to a nail in the side rail." if short else ""
    return [
        f"Drill fine pilot holes, and drive the L-shaped nails into the rails' inner faces, hooks up: {full} in the "
        f"rear rail and {weave.warps} in the front, {job.fmt.with_unit(weave.pitches[0])} apart and centred on each, "
        f"and {(weave.nails - weave.warps - full) // 2} evenly along each side rail, in two staggered rows.",
        f"Warp. Hook the cord on a front nail, and take a loop of it under, round and over the front rail, across the "
        f"seat, and over and round the rear rail to the nail opposite. That lays {CORDS_IN_WARP_GROUP} cords. Lay "
        f"{full} such groups, snug but not tight.{corners}",
        f"Wrap the front and rear rails with {WRAPS_BETWEEN_GROUPS} tight turns between each group and the next, "
        "and on out to the legs.",
        f"Weft. From the back, pass a loop of {CORDS_IN_WEFT_GROUP} cords over one group and under the next, round the "
        "side rail and onto a nail. Each nail takes two rows. Start each row the opposite way to the last, pull it "
        f"hard, and beat it straight. Weave {weave.wefts} rows, tie off on the last nail, and tap the nails over.",
    ]


def _fanned_pitch(weave: Weave) -> float:
    """Return the pitch of the straps on the front rail, which is longer than the rear one."""
    on_front, on_rear, _ = weave.clear_lengths
    return weave.pitches[0] * on_front / on_rear


def _webbing_steps(job: ShopJob, weave: Weave) -> list[str]:
    fmt, membrane, (pitch, row) = job.fmt, weave.membrane, weave.pitches
    pull_kg, stretch = membrane.pretension * pitch / GRAVITY, membrane.pretension / membrane.stretch_stiffness
    gauge = fmt.nominal(_GAUGE_M)
    pull = f"{pull_kg / _POUND_KG:.0f} lb" if fmt.imperial else f"{pull_kg:.0f} kg"
    return [
        f"Mark the middles of {weave.warps} straps on top of the rear rail, {fmt(pitch)} apart, and of the front rail, "
        f"{fmt(_fanned_pitch(weave))} apart. Mark {weave.wefts} on each side rail, {fmt(row)} apart. Centre each set "
        "between the legs.",
        f"Start in the middle. Fix a strap on top of the rear rail with {STAPLES_PER_STRAP_END} staples, in two "
        f"slanting rows. Pull it to {pull} on a spring balance, staple it on the front rail, and cut it off. The "
        f"{weave.specification} that was simulated then stretches by {stretch:.1%}, so that marks {fmt(gauge)} apart "
        f"move to {fmt(gauge * (1 + stretch))}. If yours stretches much more, use a firmer grade.",
        "Weave the side-to-side straps over one and under one, and fix them at the same pull.",
    ]


def _fill(pen: Pen, corners: Array, colour: str) -> None:
    path = pen.canvas.beginPath()
    path.moveTo(*corners[0])
    for corner in corners[1:]:
        path.lineTo(*corner)
    pen.canvas.setFillColor(colour)
    pen.canvas.setStrokeColor(ink.GREY)
    pen.canvas.setLineWidth(ink.THIN_MM)
    pen.canvas.drawPath(path, fill=1)


def _plan(job: ShopJob, weave: Weave) -> DrawingFlowable:
    """Draw the finished seat from above, with its front at the bottom."""
    rear, front, depth, rail = weave.rear[0], weave.front[0], weave.depth, weave.rail_width
    middles = shapely.Polygon([(-front, 0), (front, 0), (rear, depth), (-rear, depth)])
    outer, inner = (middles.buffer(side * rail / 2, join_style="mitre") for side in (1, -1))
    legs = [
        shapely.Point(side * x, y).buffer(max(size, rail) / 2, cap_style="square")
        for x, y, size in ((front, 0, weave.front_leg), (rear, depth, weave.rear_leg))
        for side in (1, -1)
    ]
    low, high = np.reshape(shapely.total_bounds([outer, *legs]), (2, 2))
    scale = scale_to_fit(high - low, _PLAN_MM)
    view = DrawingView(_MARGIN_MM - 1000 * low / scale, scale)
    pitch, row = weave.pitches
    half = pitch / 2
    if weave.material is CORD:
        half *= CORDS_IN_WARP_GROUP / (CORDS_IN_WARP_GROUP + WRAPS_BETWEEN_GROUPS)
    xs = pitch * (np.arange(weave.warps) - (weave.warps - 1) / 2)
    tops = legs[2].bounds[1] - row * np.arange(weave.wefts)
    is_full = np.abs(xs) < pitch * weave.full_warps / 2
    warps = np.array(
        [shapely.box(x - half, -1, x + half, 1 if full else tops[0]) for x, full in zip(xs, is_full, strict=True)]
    )
    rows = np.array([shapely.box(-1, top - row, 1, top) for top in tops])
    labels = [f"Weft: {weave.wefts} rows, from the back", f"Warp: {weave.full_warps} from rail to rail"]
    if weave.material is WEBBING:
        fanned = [[(x * _fanned_pitch(weave) / pitch, 0), (x, depth)] for x in xs]
        level = [[(-1, y), (1, y)] for y in depth / 2 + row * (np.arange(weave.wefts) - (weave.wefts - 1) / 2)]
        warps, rows = (shapely.buffer(shapely.linestrings(each), WEBBING_WIDTH_M / 2) for each in (fanned, level))
        labels = [f"{weave.wefts} straps from side to side", f"{weave.warps} from back to front"]
    is_over = np.add.outer(np.arange(weave.wefts), np.arange(weave.warps)) % 2 == 0
    overs = shapely.intersection(shapely.intersection(rows[:, None], warps), inner)
    layers = [
        (_RAIL_COLOUR, [outer]),
        ("white", [inner]),
        (_WARP_COLOUR, shapely.intersection(warps[is_full], outer)),
        (_CORNER_COLOUR, shapely.intersection(warps[~is_full], outer)),
        (_WEFT_COLOUR, shapely.intersection(rows, outer)),
        (_WARP_COLOUR, overs[is_over & is_full]),
        (_CORNER_COLOUR, overs[is_over & ~is_full]),
        (_LEG_COLOUR, legs),
    ]
    if weave.corner_warps:
        labels.append(f"Dark: {weave.corner_warps} more in each front corner")

    def paint(pen: Pen) -> None:
        for colour, shapes in layers:
            for shape in shapes:
                if shape.area:
                    _fill(pen, view(shapely.get_coordinates(shape)), colour)
        on_front, on_rear, _ = map(job.fmt, weave.clear_lengths)
        pen.text(view([0, high[1]]) + [0, 3], f"Rear rail: {on_rear} between the legs")
        pen.text(view([0, low[1]]) - [0, 3], f"Front rail: {on_front} between the legs")
        for number, label in enumerate(labels):
            pen.text((view(high)[0] + 4, view([0, 0.6 * depth])[1] - 6 * number), label, 0)

    return DrawingFlowable((job.room[0], view(high)[1] + _MARGIN_MM), paint)


def weaving(job: ShopJob) -> list[Flowable]:
    if (weave := job.assembly.weave) is None or weave.material is WEBBING:
        return []
    steps = _tape_steps(weave) if weave.material is TAPE else _cord_steps(job, weave)
    intro = "Weave last, when the glue has cured and the finish is dry. Ease any sharp edge of the four seat rails."
    title = heading(f"Weaving the {job.items[job.assembly.seat].title}")
    return [KeepTogether([title, note(intro), _plan(job, weave), job.step_table(steps)])]


def webbing(job: ShopJob) -> list[Flowable]:
    if (weave := job.assembly.weave) is None or weave.material is not WEBBING:
        return []
    title = heading(f"Webbing the {job.items[job.assembly.seat].title}", 11)
    return [KeepTogether([title, _plan(job, weave), job.step_table(_webbing_steps(job, weave))])]
