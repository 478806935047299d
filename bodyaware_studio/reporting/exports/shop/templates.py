"""Decides which full-size templates a chair needs, and what each shows."""

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Role
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.bends import bends_of, rolled_from
from bodyaware_studio.fabrication.workshop.forms import BendingForm
from bodyaware_studio.fabrication.workshop.items import Item, JointAngles, Process
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.reporting.exports.pen import clip_lines
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.joint_tables import is_sighted, resultant
from bodyaware_studio.reporting.exports.shop.reliefs import contours, depths, drill_step, underside
from bodyaware_studio.reporting.exports.shop.sketch import (
    EDGE,
    FACE,
    Sketch,
    faired,
    flat_pattern,
    has_shoulders,
    pattern,
    turned_pattern,
)
from bodyaware_studio.reporting.exports.shop.tiling import Template

_SIGHTLINE_M = (-0.06, 0.04)  # its ends, from the hole, in the way that the hole leans
_FORM_SHOWN_M = 0.015  # of the form that is drawn behind its face
_SHAPED_M = 0.001  # by which an outline must change its width to need a template
_SAME_M = 0.0005
_END_M = 0.015  # the shape of this much of an end is left to the part's drawing
_HALF = "half: flip it on the middle line"


def _template(name: str, caption: str, sketch: Sketch, is_halved: bool = False) -> Template:
    """Return the sketch as a template. Of a symmetrical one, only the half towards +X is drawn."""
    template, start = Template(name, f"{caption} ({_HALF})" if is_halved else caption), -1.0
    if is_halved:
        start = sketch.size[0] / 2
        heights = np.concatenate(clip_lines(sketch.visible, (start - 1e-3, -9, start + 1e-3, 9)))[:, 1]
        template.lines["guide"].append(np.array([[start, heights.min() - 0.004], [start, heights.max() + 0.004]]))
    for style, lines in (("visible", sketch.visible), ("hidden", sketch.hidden)):
        template.lines[style] += clip_lines(lines, (start, -9, 9, 9))
    template.marks += [(at, letter) for letter, at in sketch.marks.items() if at[0] > start - 1e-4]
    return template


def _rolled_end(item: Item, tube: Rod) -> Template:
    """Return the template of a tube's end, from its last bend on. A table gives the bends before that."""
    middle = faired(item.local(tube.path[tube.distances > bends_of(tube)[-1].start - 1e-6])[:, :2])
    template = Template(item.title, "its face, from the start of its last bend")
    outline = shapely.LineString(middle).buffer(tube.sections[0, 0] / 2, cap_style="flat")
    template.lines["visible"].append(shapely.get_coordinates(outline))
    template.lines["guide"].append(middle)
    return template


def _circle(centre: Array, diameter: float) -> Array:
    return shapely.get_coordinates(shapely.Point(centre).buffer(diameter / 2, quad_segs=12))


def _panel(job: ShopJob, item: Item) -> Template:
    """Return half of a seat or a pressed panel, with its holes and their sightlines, and the depths of its hollow."""
    face = pattern(item)
    usage = "to lay on its curved face" if item.process is Process.PRESSED else "from above"
    template = _template(item.title, usage, Sketch(face.size, face.visible, underside(item), {}), is_halved=True)
    template.lines["contour"] = [line for lines in contours(job, item).values() for line in lines]
    for mark in item.marks:
        is_on_rails = job.assembly.blueprint.style.framed and item.part is job.assembly.seat and not mark.tenon
        if (at := face.marks[mark.letter])[0] < face.size[0] / 2 - 1e-4 or is_on_rails:
            continue
        angles, label = JointAngles.of(mark.outward), mark.letter
        if mark.tenon and mark.is_host and mark.tenon.is_round:
            is_below = angles.face == "−Z"
            template.lines["hidden" if is_below else "sightline"].append(_circle(at, mark.tenon.drill))
            label += f" ⌀{job.fmt(mark.tenon.drill)}" + (f", {resultant(mark)}" if is_sighted(mark) else "")
            label += ", from below" if is_below else ""
        if is_sighted(mark):
            lean = np.exp(1j * np.radians(angles.sightline))
            tip = _SIGHTLINE_M[1] * lean
            arrow = np.array([_SIGHTLINE_M[0] * lean, tip, tip - lean * (0.004 + 0.0015j), tip])
            arrow = np.append(arrow, tip - lean * (0.004 - 0.0015j))
            template.lines["sightline"].append(at + np.column_stack([arrow.real, arrow.imag]))
        template.marks.append((at, label))
    if grid := depths(item, drill_step(job)):
        for row, column in np.argwhere(np.nan_to_num(grid.values) > job.fmt.resolution / 2):
            point = np.array([face.size[0] / 2 + grid.outward[column], grid.ys[row]])
            template.depths.append((point, job.fmt(grid.values[row, column])))
    return template


def _turning(job: ShopJob, item: Item) -> Template:
    sketch, profile = turned_pattern(item), Profile.of(item)
    template = _template(item.title, "its profile, with its diameters", sketch)
    middle = sketch.size[1] / 2
    template.lines["guide"].append(np.array([[0, middle], [sketch.size[0], middle]]))
    for x, diameter in profile.stations:
        template.lines["station"].append(np.array([[x, middle + diameter / 2], [x, -0.003]]))
        template.diameters.append((np.array([x, -0.003]), f"⌀{job.fmt(diameter)}"))
    for x, diameter in np.vstack([profile.tenons[0][:1], profile.tenons[1][1:]]):
        template.diameters.append((np.array([x, -0.003]), f"⌀{job.fmt(diameter)}"))
    template.lines["station"].append(np.array([[0, middle], [0, -0.012]]))  # and so leaves room for the labels
    return template


def _form(job: ShopJob, form: BendingForm) -> Template:
    face, master = faired(form.face), form.items[0]
    inner = shapely.get_coordinates(shapely.LineString(face).offset_curve(-_FORM_SHOWN_M))
    sketch = Sketch(np.array([face[-1, 0], np.ptp(face[:, 1])]), [face], [np.vstack([face[0], inner, face[-1]])], {})
    template = _template(
        job.form_name(master), "saw to the full line; the form is on the dashed side", sketch, master.crosses_the_chair
    )
    if master.crosses_the_chair:  # a long middle line, so that it can be flipped without turning
        top = face[:, 1].max()
        template.lines["guide"] = [np.column_stack([np.full(2, face[-1, 0] / 2), [min(top - 0.05, 0), top + 0.004]])]
    else:
        template.marks.append((form.start, "0"))
    return template


def _edges(rod: Rod, across: Array) -> Array:
    """Return the (n, 2) places in this direction of a rod's two sides, at even steps along it."""
    steps = np.linspace(_END_M, rod.length - _END_M, 25)
    sizes = rod.section_at(steps)[:, 0 if abs(across @ rod.normal) > 0.7 else 1]
    return (rod.at(steps) @ across)[:, None] + np.outer(sizes, [-0.5, 0.5])


def _is_curved(edges: Array) -> bool:
    return bool(np.abs(edges - np.linspace(edges[0], edges[-1], len(edges))).max() > _SHAPED_M)


def has_shaped_outline(item: Item) -> bool:
    """Return whether a bent part's edges are curved while it is still flat."""
    rod = item.part.shape
    assert isinstance(rod, Rod)
    return _is_curved(_edges(rod, rod.normal))


def sawn_views(item: Item) -> list[int]:
    """Return the views to whose templates a rod is sawn. There are none if all its sides are flat."""
    rod = item.part.shape
    assert isinstance(rod, Rod)
    edges = {view: _edges(rod, item.axes[1 + view]) for view in (FACE, EDGE)}
    if not any(map(_is_curved, edges.values())):
        return []
    return [view for view, each in edges.items() if np.ptp(each, axis=0).max() > _SHAPED_M]


def needs_bent_template(item: Item) -> bool:
    """Return whether a bent part has flat tenons or mortises, which are marked out from its finished curve.

    A runner's curve decides how the chair rocks, so it always has one.
    """
    kinds = (JointKind.TENON, JointKind.THROUGH_TENON, JointKind.SPLICE)
    is_jointed = not item.is_round and any(mark.joint.kind in kinds for mark in item.marks)
    return is_jointed or item.part.role is Role.RUNNER


def _templates_of(job: ShopJob, item: Item) -> list[Template]:
    shape, halved = item.part.shape, item.crosses_the_chair
    if isinstance(shape, Panel):
        if item.process is not Process.SHEET:
            return [_panel(job, item)]
        return [_template(item.title, "its face", pattern(item), item.is_under_cushion)]
    if item.process is Process.TUBE:
        if rolled_from(shape) is None:
            return []
        return [_rolled_end(item, shape) if bends_of(shape) else _template(item.title, "its face", pattern(item))]
    if item.is_measured_along:
        return [_turning(job, item)] if Profile.of(item).is_shaped else []
    templates = []
    if item.is_bent:
        if has_shaped_outline(item):
            shown = "only the edges" if has_shoulders(item) else "the outline"
            templates.append(_template(item.title, f"{shown} of its convex face", flat_pattern(item), halved))
        if needs_bent_template(item):
            bend = EDGE if abs(item.axes[1] @ shape.normal) > 0.7 else FACE
            templates.append(_template(item.title, "after bending", pattern(item, bend), halved))
    else:
        for view in sawn_views(item):
            templates.append(_template(item.title, ("its face", "its edge")[view], pattern(item, view), halved))
    return templates


def _is_same(first: Template, second: Template) -> bool:
    outlines = [shapely.MultiLineString(each.lines["visible"] + each.lines["hidden"]) for each in (first, second)]
    return first.caption == second.caption and bool(shapely.hausdorff_distance(*outlines) < _SAME_M)


def templates(job: ShopJob) -> list[Template]:
    """Return the parts' templates, and then the forms'. Parts of one name and one outline share a template."""
    users: dict[Template, list[Item]] = {}
    for item in job.blanks:
        for template in _templates_of(job, item):
            alike = (each for each, (first, *_) in users.items() if first.part.name == item.part.name)
            users.setdefault(next((each for each in alike if _is_same(each, template)), template), []).append(item)
    for template, items in users.items():
        template.name = job.title_of(items)
    return [*users, *(_form(job, form) for form in job.forms)]
