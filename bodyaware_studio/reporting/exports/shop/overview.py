"""The pages about the whole chair: its parts drawn apart, its three views, what to cut, and its strength."""

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.fabrication.workshop.stock import WASTE, by_stock
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.exports.cut_list import accessory_to_buy, rough_size, to_buy
from bodyaware_studio.reporting.exports.drawing import main_sizes
from bodyaware_studio.reporting.exports.page import height_mm, paragraph, table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, Pen, spread
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.three_views import NOTES, ThreeViews
from bodyaware_studio.reporting.rendering.chairs import drawn_apart, exploded
from bodyaware_studio.reporting.rendering.picture import THREE_QUARTER_VIEW, Camera, draw
from bodyaware_studio.reporting.wording.structure import export_warning, mend
from bodyaware_studio.text import shortened

_PIXELS_PER_MM, _BALLOON_MM = 6.5, 3.2
_SPARE_MM, _TALLEST_VIEW_MM = 10, 195
_WEAKEST_SHOWN = 6


def _anchors(job: ShopJob, meshes: list[Mesh], camera: Camera) -> Array:
    """For each part, the pixel nearest to its middle at which it can be seen."""
    rays, towards, found = TriangleTree.of(join(meshes)), camera.frame[2], []
    for first in np.cumsum([0, *(item.quantity for item in job.items.values())])[:-1]:
        corners = meshes[first].triangles
        points = np.concatenate([corners.mean(axis=1), (corners[:, :2].sum(axis=1) * 0.49 + corners[:, 2] * 0.02)])
        pixels, hidden = camera.project(points)[:, :2], np.isfinite(rays.cast(points + 1e-3 * towards, towards)[0])
        off_middle = np.linalg.norm(pixels - (pixels.min(axis=0) + pixels.max(axis=0)) / 2, axis=1)
        found.append(pixels[(off_middle + 1e6 * hidden).argmin()])
    return np.array(found)


def _exploded_view(job: ShopJob, height: float) -> DrawingFlowable:
    things, width = list(exploded(job.subject.result.chair).values()), job.room[0]
    meshes = [mesh for _, mesh in drawn_apart(job.subject.result.chair)]
    frame = Camera(towards=THREE_QUARTER_VIEW).frame
    seen = join(meshes).vertices @ frame.T
    room = np.array([width - 8 * _BALLOON_MM, height])
    pixels, middle = (room * _PIXELS_PER_MM).astype(int).tolist(), (seen.min(axis=0) + seen.max(axis=0)) / 2 @ frame
    camera = Camera(
        tuple(middle), THREE_QUARTER_VIEW, 1.06 * height * (np.ptp(seen, axis=0)[:2] / room).max(), tuple(pixels)
    )
    anchors = _anchors(job, meshes, camera) / _PIXELS_PER_MM * [1, -1] + [4 * _BALLOON_MM, height]

    def paint(pen: Pen) -> None:
        picture = draw(things, camera, shadow=False)
        pen.canvas.drawImage(ImageReader(picture), 4 * _BALLOON_MM, 0, *room, mask="auto")
        on_left = anchors[:, 0] < np.quantile(anchors[:, 0], 0.35)
        for side, x in ((on_left, _BALLOON_MM), (~on_left, width - _BALLOON_MM)):
            rows = np.flatnonzero(side)[np.argsort(anchors[side, 1])]
            for row, y in zip(rows, spread(anchors[rows, 1], 2.4 * _BALLOON_MM), strict=True):
                pen.lines([[anchors[row], (x + np.sign(width / 2 - x) * _BALLOON_MM, y)]])
                pen.circle(anchors[row], 0.5, filled=True)
                pen.text((x, y), str(row + 1), size=3, bold=True)
                pen.circle((x, y), _BALLOON_MM)

    return DrawingFlowable((width, height), paint)


def cover(job: ShopJob) -> list[Flowable]:
    result, units = job.subject.result, job.subject.units
    parts = ",  ".join(
        f"{item.number} {item.part.label}".replace(" ", "\N{NO-BREAK SPACE}") for item in job.items.values()
    )
    sizes = "; ".join(f"{name.lower()} {size}" for name, size in main_sizes(result.seat, job.rough_rule))
    count = sum(item.quantity for item in job.items.values())
    above = [
        paragraph(shortened(job.subject.title, 160), 16, True),
        paragraph(f"{count} parts, about {units.size('weight', job.tree.mass)}: {sizes}."),
        *(paragraph(words, bold=True) for words in (job.subject.verdict, *job.subject.cautions)),
        *(paragraph(accessory.instructions) for accessory in job.subject.accessories),
    ]
    below = paragraph(parts, 9, before=4)
    left = job.room[1] - height_mm([*above, below], job.room[0]) - _SPARE_MM
    return [*above, _exploded_view(job, min(left, _TALLEST_VIEW_MM)), below]


def three_views(job: ShopJob) -> list[Flowable]:
    views = ThreeViews.of(job.subject.result.chair, job.subject.result.seat, job.rough_rule)
    scale = views.scale_in(job.room - [0, 26])
    return [
        heading(f"Three views, at 1:{scale:g}", before=0),
        note(NOTES),
        DrawingFlowable(views.size_at(scale), lambda pen: views.draw(pen, np.zeros(2), scale)),
    ]


def cut_list(job: ShopJob) -> list[Flowable]:
    rule, blanks = job.rule, list(job.blanks.values())
    rows = [
        (
            str(item.number),
            item.part.label,
            str(item.quantity),
            item.part.material.name,
            rule(*blank.finished),
            rough_size(blank, rule),
        )
        for item, blank in job.blanks.items()
    ]
    accessories = job.subject.accessories
    for accessory in accessories:
        for piece in accessory.pieces:
            sizes = job.rough_rule(*piece.size), job.rough_rule(*piece.rough)
            rows.append((str(len(rows) + 1), piece.name, str(piece.quantity), accessory.material, *sizes))
    purchases = [to_buy(group, job.rough_rule) for group in by_stock(blanks).values()]
    purchases += [accessory_to_buy(accessory, job.rough_rule) for accessory in accessories]
    others = "glue, screws and finish"
    if any(accessory.material == "foam" for accessory in accessories):
        others = "glue, screws, finish, and cloth to cover the foam"
    return [
        heading("Cut list", before=0),
        note("Length × width × thickness, with the tenons. The grain runs along the length. Bent parts are laid flat."),
        table([("No.", "Part", "Qty", "Material", "Finished", "Rough"), *rows], job.columns(10, 30, 11, 0, 50, 48)),
        heading("To buy"),
        note(f"Wood includes {WASTE:.0%} for waste. Add {others}."),
        *(note(f"• {purchase}") for purchase in purchases),
    ]


def strength(job: ShopJob) -> list[Flowable]:
    """Of a chair that passes, it is the same whoever sits in it."""
    result, rule, units = job.subject.result, job.rough_rule, job.subject.units
    found, tipping, whose = result.strength, result.tipping, "this sitter"
    if not export_warning(result):
        found, whose = (
            check_strength(job.tree, STANDARD_SITTER_KG),
            f"a sitter of {units.size('weight', STANDARD_SITTER_KG)}",
        )
        tipping = check_tipping(result.chair, result.prepared, STANDARD_SITTER_KG) if result.seat else None
    assert found is not None
    rows = dict.fromkeys((each.where.capitalize(), each.case, f"{each.utilisation:.0%}") for each in found.findings)
    margins = [f"{case} {rule(margin)} {rule.unit}" for case, margin in (tipping.margins.items() if tipping else ())]
    return [
        heading("Strength and tipping"),
        paragraph(f"{job.subject.verdict} {mend(result, units) * bool(export_warning(result))}", 9, True),
        table(
            [(f"The weakest places, for {whose}", "Load case", "Load over allowed"), *list(rows)[:_WEAKEST_SHOWN]],
            job.columns(0, 66, 36),
        ),
        paragraph(
            f"How far inside the feet the loads meet the floor: {', '.join(margins)}." * bool(margins), 8.3, before=4
        ),
        note(
            "These are calculations for clear, straight-grained wood and well-glued joints: no test, and no claim "
            "that it complies with a standard. Screws, knots and splitting at a socket are not checked."
        ),
    ]
