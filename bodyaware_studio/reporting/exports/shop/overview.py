"""The pages about the whole chair: an exploded view, three views, the cut list and the strength check."""

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.chairs.materials import standard_sitter_kg
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.fabrication.climbing import climber_kg
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.fabrication.upholstering.needs import upholstery_needs
from bodyaware_studio.fabrication.workshop.items import Item
from bodyaware_studio.fabrication.workshop.stock import WASTE, by_stock
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.exports.cut_list import (
    describe_accessory_purchase,
    describe_form_purchase,
    describe_purchase,
    finished_size,
    rough_size,
)
from bodyaware_studio.reporting.exports.drawing import main_sizes
from bodyaware_studio.reporting.exports.page import height_mm, paragraph, table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, Pen, spread
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.supplies import (
    describe_cover_purchases,
    describe_foam_purchases,
    describe_weave_purchase,
)
from bodyaware_studio.reporting.exports.three_views import NOTES, ThreeViews
from bodyaware_studio.reporting.rendering.chairs import exploded_drawables, exploded_parts
from bodyaware_studio.reporting.rendering.rasteriser import THREE_QUARTER_VIEW, Camera, render
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.reporting.wording.structure import export_warning, structural_advice
from bodyaware_studio.text import elide_middle

_PIXELS_PER_MM, _BALLOON_MM = 6.5, 3.2
_SPARE_MM, _TALLEST_VIEW_MM = 10, 195
_WEAKEST_SHOWN = 6


def _framing(job: ShopJob) -> list[Item]:
    """Return the items of the exploded view. Cushions would hide the frame, and have their own pages."""
    return [item for item in job.items.values() if item.part.role is not Role.CUSHION]


def _anchors(job: ShopJob, meshes: list[Mesh], camera: Camera) -> Array:
    """Return, for each part, the visible pixel nearest to its middle, at which its balloon's leader ends."""
    rays, towards, anchors = TriangleTree.of(join(meshes)), camera.frame[2], []
    for first in np.cumsum([0, *(item.quantity for item in _framing(job))])[:-1]:
        corners = meshes[first].triangles
        points = np.concatenate([corners.mean(axis=1), (corners[:, :2].sum(axis=1) * 0.49 + corners[:, 2] * 0.02)])
        pixels, hidden = camera.project(points)[:, :2], np.isfinite(rays.cast(points + 1e-3 * towards, towards)[0])
        off_middle = np.linalg.norm(pixels - (pixels.min(axis=0) + pixels.max(axis=0)) / 2, axis=1)
        anchors.append(pixels[(off_middle + 1e6 * hidden).argmin()])
    return np.array(anchors)


def _exploded_view(job: ShopJob, height: float) -> DrawingFlowable:
    chair, items, width = job.subject.result.chair, _framing(job), job.room[0]
    drawables = [drawable for name, drawable in exploded_drawables(chair).items() if name != "fabric"]
    meshes = [mesh for part, mesh in exploded_parts(chair) if part.role is not Role.CUSHION]
    frame = Camera(towards=THREE_QUARTER_VIEW).frame
    in_view = join(meshes).vertices @ frame.T
    room = np.array([width - 8 * _BALLOON_MM, height])
    pixels = (room * _PIXELS_PER_MM).astype(int).tolist()
    middle = (in_view.min(axis=0) + in_view.max(axis=0)) / 2 @ frame
    view_height = 1.06 * height * (np.ptp(in_view, axis=0)[:2] / room).max()
    camera = Camera(tuple(middle), THREE_QUARTER_VIEW, view_height, tuple(pixels))
    anchors = _anchors(job, meshes, camera) / _PIXELS_PER_MM * [1, -1] + [4 * _BALLOON_MM, height]

    def paint(pen: Pen) -> None:
        picture = render(drawables, camera, shadow=False)
        pen.canvas.drawImage(ImageReader(picture), 4 * _BALLOON_MM, 0, *room, mask="auto")
        on_left = anchors[:, 0] < np.quantile(anchors[:, 0], 0.35)
        for side, x in ((on_left, _BALLOON_MM), (~on_left, width - _BALLOON_MM)):
            rows = np.flatnonzero(side)[np.argsort(anchors[side, 1])]
            for row, y in zip(rows, spread(anchors[rows, 1], 2.4 * _BALLOON_MM), strict=True):
                pen.lines([[anchors[row], (x + np.sign(width / 2 - x) * _BALLOON_MM, y)]])
                pen.circle(anchors[row], 0.5, filled=True)
                pen.text((x, y), str(items[row].number), size=3, bold=True)
                pen.circle((x, y), _BALLOON_MM)

    return DrawingFlowable((width, height), paint)


def _how_measured(job: ShopJob, seat: Seat) -> str:
    text = (
        "These are measured on what the sitter meets, so build to the parts' sizes, which differ. The seat's height is "
        "to the top of its front half, and its slope and width are those of the sitting surface."
    )
    if job.assembly.blueprint.style.padded:
        text += " They are to the outside of the foam, with nobody on it."
    if seat.back:
        text += " Its depth runs from the front edge to the line of the back. The back's height is from the seat."
    if tops := [arm.top_y for arm in seat.arms if arm]:
        text += (
            f" The arm's height is from the seat under the elbow, and its top is {job.fmt(max(tops))} above the floor."
        )
    return text


def cover(job: ShopJob) -> list[Flowable]:
    result, units = job.subject.result, job.subject.units
    labels = (f"{item.number} {item.part.label}".replace(" ", "\N{NO-BREAK SPACE}") for item in job.items.values())
    sizes = "; ".join(f"{name.lower()} {size}" for name, size in main_sizes(result.seat, job.fmt))
    is_padded = job.assembly.blueprint.style.padded
    count = sum(item.quantity for item in job.items.values())
    above = [
        paragraph(elide_middle(job.subject.title, 160), 16, True),
        paragraph(f"{count} parts, about {units.size('weight', job.assembly.mass)}: {sizes}."),
        *([note(_how_measured(job, result.seat))] if result.seat else []),
        *(paragraph(text, bold=True) for text in (job.subject.verdict, *job.subject.cautions)),
        *(paragraph(accessory.instructions) for accessory in job.subject.accessories),
    ]
    below = paragraph(",  ".join(labels) + (". The cushions are not shown." if is_padded else ""), 9, before=4)
    free_height = job.room[1] - height_mm([*above, below], job.room[0]) - _SPARE_MM
    return [*above, _exploded_view(job, min(free_height, _TALLEST_VIEW_MM)), below]


def three_views(job: ShopJob) -> list[Flowable]:
    views = ThreeViews.of(job.subject.result.chair, job.subject.result.seat, job.fmt)
    scale = views.scale_in(job.room - [0, 26])
    return [
        heading(f"Three views, at 1:{scale:g}", before=0),
        note(NOTES),
        DrawingFlowable(views.size_at(scale), lambda pen: views.draw(pen, np.zeros(2), scale)),
    ]


def cut_list(job: ShopJob) -> list[Flowable]:
    fmt, blanks = job.fmt, list(job.blanks.values())
    rows, accessories, needs = [], job.subject.accessories, upholstery_needs(job.assembly)
    if weave := job.assembly.weave:
        how = "straps" if job.assembly.blueprint.style.webbed else "woven"
        rows.append(("1", job.assembly.seat.label, "1", weave.material.name, how, ""))
    for item, blank in job.blanks.items():
        sizes = finished_size(blank, fmt), rough_size(blank, fmt)
        rows.append((str(item.number), item.part.label, str(item.quantity), item.part.material.name, *sizes))
    for foam in needs.foam if needs else ():
        sizes = fmt(*foam.finished, foam.thickness), fmt(*foam.rough, fmt.nominal(foam.thickness))
        number = str(job.items[foam.cushion].number)
        rows.append((number, foam.label, str(foam.quantity), f"foam of ILD {foam.ild:g}", *sizes))
    extras = [(accessory, piece) for accessory in accessories for piece in accessory.pieces]
    for place, (accessory, piece) in enumerate(extras, len(job.items) + 1):
        rows.append(
            (str(place), piece.name, str(piece.quantity), accessory.material, fmt(*piece.size), fmt(*piece.rough))
        )
    purchases = [describe_purchase(group, job.fmt) for group in by_stock(blanks).values()]
    purchases += [describe_accessory_purchase(accessory, job.fmt) for accessory in accessories]
    if job.forms:
        purchases.append(describe_form_purchase(job.forms, fmt))
    if weave:
        purchases.append(describe_weave_purchase(weave, fmt))
    if needs:
        purchases += [*describe_foam_purchases(needs, fmt).values(), *describe_cover_purchases(needs, fmt)]
    others = "glue and finish"
    if any(accessory.material == "foam" for accessory in accessories):
        others = "glue, finish, and cloth to cover the foam"
    return [
        heading("Cut list", before=0),
        note("Length × width × thickness, with the tenons. The grain runs along the length. Bent parts are laid flat."),
        table([("No.", "Part", "Qty", "Material", "Finished", "Rough"), *rows], job.columns(10, 38, 11, 0, 46, 42)),
        heading("To buy"),
        note(f"Wood includes {WASTE:.0%} for waste. Add {others}."),
        *(note(f"• {purchase}") for purchase in purchases),
    ]


def strength(job: ShopJob) -> list[Flowable]:
    """Report the checks for this sitter if the chair fails them, and otherwise for the standard sitter."""
    result, fmt, units = job.subject.result, job.fmt, job.subject.units
    if export_warning(result):
        check, tipping = result.strength, result.tipping
        sitter, advice = "this sitter", structural_advice(result, units)
    else:
        standard, climber = (
            standard_sitter_kg(result.chair.scale),
            0.0 if job.subject.shared else climber_kg(result.body),
        )
        check = check_strength(job.assembly, standard)
        tipping = check_tipping(result.chair, result.prepared, standard, None, climber) if result.seat else None
        sitter, advice = f"a sitter of {units.size('weight', standard)}", ""
    assert check is not None
    header = (f"The weakest places, for {sitter}", "Load case", "Load over allowed")
    rows = dict.fromkeys((each.where.capitalize(), each.case, f"{each.utilisation:.0%}") for each in check.findings)
    margins = ", ".join(f"{case} {fmt.with_unit(size)}" for case, size in (tipping.margins.items() if tipping else ()))
    return [
        heading("Strength and tipping"),
        paragraph(f"{job.subject.verdict} {advice}", 9, True),
        table([header, *list(rows)[:_WEAKEST_SHOWN]], job.columns(0, 66, 36)),
        paragraph(f"How far inside the feet the loads meet the floor: {margins}." if margins else "", 8.3, before=4),
        note(
            "These are calculations for clear, straight-grained wood and well-glued joints: no test, and no claim "
            "that it complies with a standard. Screws, knots and splitting at a socket are not checked."
        ),
        *([note(describe_gaps(result.gaps, units))] if result.gaps is not None and not job.subject.shared else []),
    ]
