"""Tabulates the joints on a part: by their place in its box or, on a round part, along it and round it."""

import numpy as np
from reportlab.platypus import Flowable

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.cutting import FINGER_PITCH_M
from bodyaware_studio.fabrication.joinery.hardware import HardwareKind
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.workshop.contacts import shoulder_angles
from bodyaware_studio.fabrication.workshop.items import Item, JointAngles, JointMark, Process
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob

# A joint that leans by less is cut square. Across a tenon 30 mm long, 1.5° is under a millimetre.
_SQUARE_MORTISE_DEGREES, _SQUARE_HOLE_DEGREES = 1.5, 0.75
_UNDER_SEAT = (HardwareKind.BUTTON, HardwareKind.CLEAT)


def _half_degrees(angle: float) -> str:
    return f"{round(2 * angle) / 2:g}°"


def is_sighted(mark: JointMark) -> bool:
    """Return whether the joint is a hole that leans, and so has a sightline."""
    is_hole = mark.is_host and mark.tenon is not None and mark.tenon.is_round
    return is_hole and JointAngles.of(mark.outward).resultant >= _SQUARE_HOLE_DEGREES


def is_measured_along(item: Item) -> bool:
    """Return whether the part's joints are set out along it and round it, because it has no flat face."""
    return item.is_round and (item.is_bent or item.process is Process.TURNED)


def resultant(mark: JointMark) -> str:
    return _half_degrees(JointAngles.of(mark.outward).resultant)


def _angle(mark: JointMark) -> str:
    """Say how a joint leans from square to its face: along a sightline if it is drilled, or else along each axis."""
    angles = JointAngles.of(mark.outward)
    if is_sighted(mark):
        return f"{resultant(mark)} on sightline {round(angles.sightline) % 360}°"
    normal = "XYZ".index(angles.face[1])
    leans = np.degrees(np.arctan2(mark.outward, abs(mark.outward[normal])))
    phrases = [
        f"{abs(lean):.0f}° to {'−' if lean < 0 else '+'}{'XYZ'[axis]}"
        for axis, lean in enumerate(leans)
        if axis != normal and abs(lean) >= _SQUARE_MORTISE_DEGREES
    ]
    return ", ".join(phrases) or "square"


def _width_direction(mark: JointMark) -> str:
    """Say which way a flat tenon's width runs, in the face that the tenon points out of."""
    normal = JointAngles.of(mark.outward).face[1]
    first, second = np.delete(mark.wide, "XYZ".index(normal))
    angle = np.degrees(np.arctan2(second, first)) % 180
    if abs(angle - 90 * round(angle / 90)) < _SQUARE_MORTISE_DEGREES:
        return f"along {'XYZ'.replace(normal, '')[round(angle / 90) % 2]}"
    return f"at {angle:.0f}°"


def _shoulders(job: ShopJob, mark: JointMark, tenon: Tenon) -> list[str]:
    """Say how a flat tenon's shoulders differ from square ones."""
    host = mark.joint.host.shape
    if isinstance(host, Rod):
        width, depth, radius = host.section_at(host.nearest(tenon.root))
        if radius > 0.4 * min(width, depth):
            return [f"cope its shoulders to ⌀{job.fmt(2 * radius)}"]
    angles = zip(shoulder_angles(mark.joint, tenon), ("width", "thickness"), strict=True)
    slopes = [f"{angle:.0f}° across its {side}" for angle, side in angles if angle >= _SQUARE_MORTISE_DEGREES]
    return [f"shoulders {' and '.join(slopes)}"] if slopes else []


def _mortise(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    fmt, mate = job.fmt, job.items[mark.mate].title
    depth = "right through" if tenon.is_through else f"{fmt(tenon.length + mark.overburden)} deep"
    if item.is_bent and item.crosses_the_chair and not item.is_round:
        mate += f", {fmt(abs(item.along(mark) - item.straight_length / 2))} along from the middle"
    if not tenon.is_round:
        return f"Mortise {_flat_size(job, item, mark, tenon)}, {depth}, for {mate}"
    reamed = f", reamed to ⌀{fmt(tenon.width_at(-mark.overburden))} at this face" if tenon.taper else ""
    return f"Hole ⌀{fmt(tenon.drill)}, {depth}{reamed}, for {mate}"


def _flat_size(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    direction = "lengthwise" if is_measured_along(item) and mark.is_host else _width_direction(mark)
    return f"{job.fmt(tenon.width, tenon.thickness)} {direction}"


def _tenon(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    fmt, kind = job.fmt, mark.joint.kind
    size = f"⌀{fmt(tenon.width)}" if tenon.is_round else _flat_size(job, item, mark, tenon)
    if tenon.taper:
        size += f" tapering to ⌀{fmt(tenon.width_at(tenon.length))}"
    name, way = "End" if kind is JointKind.HOUSING else "Tenon", "through" if tenon.is_through else "into"
    phrases = [f"{name} {size}, {fmt(tenon.length)} long, {way} {job.items[mark.mate].title}"]
    if kind is JointKind.WEDGED:
        phrases.append("wedged")
    if kind is JointKind.THROUGH_TENON:
        phrases.append(f"it stands {fmt(tenon.length - tenon.held)} proud, so chamfer its end")
    if tenon.mitre is not None:
        phrases.append("mitre its end to clear the other tenon there")
    if not tenon.is_round and kind is not JointKind.HOUSING:
        phrases += _shoulders(job, mark, tenon)
    return "; ".join(phrases)


def _describe(job: ShopJob, item: Item, mark: JointMark) -> str:
    fmt, tenon, kind, mate = job.fmt, mark.tenon, mark.joint.kind, job.items[mark.mate].title
    if tenon and kind is JointKind.SPLICE:
        return f"Finger joint to {mate}: fingers {fmt(tenon.length)} long, at a pitch of {fmt(FINGER_PITCH_M)}"
    if tenon:
        return _mortise(job, item, mark, tenon) if mark.is_host else _tenon(job, item, mark, tenon)
    tube, is_screwed = item.part.shape, kind is JointKind.SCREWS
    action = "Screw to" if is_screwed else "Weld for" if mark.is_host else "Cope and weld to"
    if held_by := [each.kind for each in job.hardware if each.joint is mark.joint and each.kind in _UNDER_SEAT]:
        action = f"{held_by[0].value.capitalize()}s (see Hardware) about here, for"
    if isinstance(tube, Rod) and tube.wall and (mark.is_host or is_screwed):
        return f"{action} {mate}, {fmt(tube.nearest(item.in_chair(mark.point)))} along"
    return f"{action} {mate}"


def _round_and_lean(item: Item, mark: JointMark) -> tuple[str, str]:
    """Return how far round a round part a joint lies, from +Z towards +Y, and how it leans along the part."""
    tangent = item.axes @ item.centre_line.direction_at(item.along(mark))
    lean = np.degrees(np.arcsin(np.clip(mark.outward @ tangent, -1, 1)))
    if abs(lean) > 80:
        return "–", "in line"
    facing = orthogonal(tangent, (0.0, 0.0, 1.0))
    turn = round(np.degrees(np.arctan2(mark.outward @ cross(facing, tangent), mark.outward @ facing))) % 360
    if abs(lean) < _SQUARE_HOLE_DEGREES:
        return f"{turn}°", "square"
    return f"{turn}°", f"{_half_degrees(abs(lean))} to {'−' if lean < 0 else '+'}X"


def joint_table(job: ShopJob, item: Item) -> Flowable:
    fmt, width = job.fmt, 18 if job.fmt.imperial else 12
    rows: list[tuple[str, ...]]
    if is_measured_along(item):
        rows = [("", "Joint", "Along", "Round", "Angle")]
        for mark in sorted(item.marks, key=item.along):
            rows.append((mark.letter, _describe(job, item, mark), fmt(item.along(mark)), *_round_and_lean(item, mark)))
        return table(rows, job.columns(10, 0, 20, 18, 38))
    rows = [("", "Joint", "X", "Y", "Z", "Face", "Angle")]
    for mark in item.marks:
        face = JointAngles.of(mark.outward).face
        rows.append((mark.letter, _describe(job, item, mark), *map(fmt, mark.point), face, _angle(mark)))
    return table(rows, job.columns(10, 0, width, width, width, 12, 38))
