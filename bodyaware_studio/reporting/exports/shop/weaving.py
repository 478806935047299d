"""Says how to weave a seat of tape or cord, with a plan of the pattern."""

import numpy as np
import shapely
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import TAPE
from bodyaware_studio.chairs.weave import CORDS_IN_WARP_GROUP, CORDS_IN_WEFT_GROUP, WRAPS_BETWEEN_GROUPS, Weave
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note

_WARP_COLOUR, _WEFT_COLOUR, _RAIL_COLOUR = "#6f8fbd", "#f1e6cf", "#d9d9d9"
_PLAN_MM, _MARGIN_MM = (110, 88), 7.0


def _pitch(weave: Weave) -> float:
    return float(2 * weave.front[0] - weave.rail_width) / weave.warps


def _short_warps(weave: Weave) -> int:
    """Return the number of warps on each side for which the rear rail, which is the shorter, has no room."""
    return max(round(float(weave.front[0] - weave.rear[0]) / _pitch(weave)), 0)


def _tape_steps(weave: Weave) -> list[str]:
    short = _short_warps(weave)
    steps = [
        "Warp, in the first colour. Tack the tape's end, folded under, to the inside of a side rail, near the back. "
        f"Wind it right round the front and rear rails {weave.warps - 2 * short} times, square to them, edge to edge "
        "and centred on the front rail. Pull it snug but not tight, since the weft tightens it. Tack the end to the "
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
    short, rear_groups = _short_warps(weave), weave.warps - 2 * _short_warps(weave)
    corners = f" The outer {short} on each side end on the side rail's nails." if short else ""
    return [
        f"Drill fine pilot holes, and drive the L-shaped nails into the rails' inner faces, hooks up: {weave.warps} "
        f"in the front rail and {rear_groups} in the rear, {job.fmt.with_unit(_pitch(weave))} apart, and "
        f"{(weave.nails - weave.warps - rear_groups) // 2} evenly along each side rail, in two staggered rows.",
        f"Warp. Hook the cord on a front nail, and take a loop of it under, round and over the front rail, across the "
        f"seat, and over and round the rear rail to the nail opposite. That lays {CORDS_IN_WARP_GROUP} cords. Lay "
        f"{weave.warps} such groups, snug but not tight.{corners}",
        f"Wrap the front and rear rails with {WRAPS_BETWEEN_GROUPS} tight turns between each group and the next.",
        f"Weft. From the back, pass a loop of {CORDS_IN_WEFT_GROUP} cords over one group and under the next, round the "
        "side rail and onto a nail. Each nail takes two rows. Start each row the opposite way to the last, pull it "
        f"hard, and beat it straight. Weave {weave.wefts} rows, tie off on the last nail, and tap the nails over.",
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
    """Draw the seat from above, with its front at the bottom, and the weft woven a little past halfway."""
    rear, front, depth, rail = weave.rear[0], weave.front[0], weave.depth, weave.rail_width
    middles = shapely.Polygon([(-front, 0), (front, 0), (rear, depth), (-rear, depth)])
    outer, inner = (middles.buffer(side * rail / 2, join_style="mitre") for side in (1, -1))
    low, high = np.reshape(outer.bounds, (2, 2))
    scale = scale_to_fit(high - low, _PLAN_MM)
    view = DrawingView(_MARGIN_MM - 1000 * low / scale, scale)
    pitch, row = _pitch(weave), (depth - rail) / weave.wefts
    half = pitch / 2
    if weave.material is not TAPE:
        half *= CORDS_IN_WARP_GROUP / (CORDS_IN_WARP_GROUP + WRAPS_BETWEEN_GROUPS)
    xs = pitch * (np.arange(weave.warps) - (weave.warps - 1) / 2)
    tops = depth - rail / 2 - row * np.arange(round(0.6 * weave.wefts))
    overs = [shapely.box(x - half, top - row, x + half, top) for i, top in enumerate(tops) for x in xs[i % 2 :: 2]]
    layers = [
        (_RAIL_COLOUR, [outer]),
        ("white", [inner]),
        (_WARP_COLOUR, [shapely.box(x - half, -1, x + half, 1) for x in xs]),
        (_WEFT_COLOUR, [shapely.box(-1, top - row, 1, top) for top in tops]),
        (_WARP_COLOUR, list(shapely.intersection(overs, inner))),
    ]

    def paint(pen: Pen) -> None:
        for colour, shapes in layers:
            for shape in shapely.intersection(shapes, outer):
                if shape.area:
                    _fill(pen, view(shapely.get_coordinates(shape)), colour)
        right = view(high)[0] + 4
        pen.text(view([0, high[1]]) + [0, 3], "Rear rail")
        pen.text(view([0, low[1]]) - [0, 3], "Front rail")
        pen.text((right, view([0, 0.75 * depth])[1]), f"Weft: {weave.wefts} rows, from the back", 0)
        pen.text((right, view([0, 0.2 * depth])[1]), f"Warp: {weave.warps} across the front", 0)

    return DrawingFlowable((job.room[0], view(high)[1] + _MARGIN_MM), paint)


def weaving(job: ShopJob) -> list[Flowable]:
    if (weave := job.assembly.weave) is None:
        return []
    steps = _tape_steps(weave) if weave.material is TAPE else _cord_steps(job, weave)
    intro = "Weave last, when the glue has cured and the finish is dry. Ease any sharp edge of the four seat rails."
    title = heading(f"Weaving the {job.items[job.assembly.seat].title}")
    return [KeepTogether([title, note(intro), _plan(job, weave), job.step_table(steps)])]
