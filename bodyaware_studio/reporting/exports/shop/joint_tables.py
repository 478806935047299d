"""Tabulates the joints on a part: by their place in its box or, on a round part, along it and round it."""

from collections import defaultdict

import numpy as np
from reportlab.platypus import Flowable

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.aiming import FLAT
from bodyaware_studio.fabrication.joinery.cutting import FINGER_PITCH_M
from bodyaware_studio.fabrication.joinery.hardware import HardwareKind
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.workshop.contacts import cope_angle, mitre_of, shoulder_angles, wood_beyond
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item, JointAngles, JointMark
from bodyaware_studio.reporting.exports.page import paragraph, table
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.sketch import from_middle
from bodyaware_studio.text import join_and

# A joint that leans by less is cut square. Across a tenon 30 mm long, 1.5° is under a millimetre.
_SQUARE_DEGREES = 1.5
_IN_LINE_DEGREES = 2.0  # a tenon that is no further off its part's axis is cut along it
_TRIMMED_M = 0.006
_LEAD_SCREW_M = 0.012  # how far the point of an auger bit may reach past its cutters; assumed
_UNDER_SEAT = (HardwareKind.BUTTON, HardwareKind.CLEAT)


def _half_degrees(angle: float) -> str:
    return f"{round(2 * angle) / 2:g}°"


def _snapped(angle: float) -> int:
    """Round an angle to whole degrees, or to a right angle if it is nearly one."""
    square = 90 * round(angle / 90)
    return square if abs(angle - square) < _SQUARE_DEGREES else round(angle)


def is_sighted(mark: JointMark) -> bool:
    """Return whether the joint is a hole that leans, and so has a sightline."""
    is_hole = mark.is_host and mark.tenon is not None and mark.tenon.is_round
    return is_hole and JointAngles.of(mark.outward).resultant >= _SQUARE_DEGREES


def resultant(mark: JointMark) -> str:
    return _half_degrees(JointAngles.of(mark.outward).resultant)


def _angle(mark: JointMark) -> str:
    """Say how a joint leans from square to its face: along a sightline if it is drilled, or else along each axis."""
    angles = JointAngles.of(mark.outward)
    if is_sighted(mark):
        return f"{resultant(mark)} on sightline {round(angles.sightline) % 360}°"
    normal = "XYZ".index(angles.face[1])
    leans = np.degrees(np.arctan2(mark.outward, abs(mark.outward[normal])))
    step, least = (1.0, _SQUARE_DEGREES) if mark.tenon else (0.5, 0.5)  # no shoulder sets a weld or a screw
    phrases = [
        f"{step * round(abs(lean) / step):g}° to {'−' if lean < 0 else '+'}{'XYZ'[axis]}"
        for axis, lean in enumerate(leans)
        if axis != normal and abs(lean) >= least
    ]
    return ", ".join(phrases) or "square"


def _width_direction(mark: JointMark) -> str:
    """Say which way a flat tenon's width runs, in the face that the tenon points out of."""
    normal = JointAngles.of(mark.outward).face[1]
    first, second = np.delete(mark.wide, "XYZ".index(normal))
    angle = _snapped(np.degrees(np.arctan2(second, first))) % 180
    return f"at {angle}°" if angle % 90 else f"along {'XYZ'.replace(normal, '')[angle // 90]}"


def _cope(job: ShopJob, mark: JointMark, tenon: Tenon) -> str:
    """Say how a flat tenon's shoulders are hollowed to fit a round leg, if they are."""
    host = mark.joint.host.shape
    if tenon.is_round or mark.joint.kind not in FLAT or not isinstance(host, Rod):
        return ""
    width, depth, radius = host.section_at(host.nearest(tenon.root))
    if radius <= 0.4 * min(width, depth):
        return ""
    angle, slope = cope_angle(host, tenon), "square to the tenon"
    if abs(angle) >= _SQUARE_DEGREES:
        edge = "upper" if angle > 0 else "lower"
        slope = f"{_half_degrees(abs(angle))} off square to the tenon, with the {edge} edge the longer"
    return (
        f"Cope the shoulders at {{}} to ⌀{job.fmt(2 * radius)}, {slope}. X is to the bottom of the cope, halfway up, "
        "so leave wood beyond it at each side."
    )


def _shoulders(job: ShopJob, mark: JointMark, tenon: Tenon) -> list[str]:
    """Say how a flat tenon's shoulders differ from square ones."""
    if _cope(job, mark, tenon):
        return ["coped"]
    angles = zip(shoulder_angles(mark.joint, tenon), ("width", "thickness"), strict=True)
    slopes = [f"{angle:.0f}° across its {side}" for angle, side in angles if angle >= _SQUARE_DEGREES]
    return [f"shoulders {' and '.join(slopes)}"] if slopes else []


def _mortise(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    fmt, mate = job.fmt, job.items[mark.mate].title
    depth = "right through" if tenon.is_through else f"{fmt(tenon.depth + mark.overburden)} deep"
    if item.is_bent and item.crosses_the_chair and not item.is_round:
        mate += f", {fmt(from_middle(item, mark))} from the middle"
    if not tenon.is_round:
        return f"Mortise {_flat_size(job, item, mark, tenon)}, {depth}, for {mate}"
    reamed = f", reamed to ⌀{fmt(tenon.width_at(-mark.overburden))} at this face" if tenon.taper else ""
    return f"Hole ⌀{fmt(tenon.drill)}, {depth}{reamed}, for {mate}"


def _flat_size(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    direction = "lengthwise" if item.is_measured_along and mark.is_host else _width_direction(mark)
    return f"{job.fmt(tenon.width, tenon.thickness)} {direction}"


def _tenon(job: ShopJob, item: Item, mark: JointMark, tenon: Tenon) -> str:
    fmt, kind = job.fmt, mark.joint.kind
    size = f"⌀{fmt(tenon.width)}" if tenon.is_round else _flat_size(job, item, mark, tenon)
    name, way = "End" if kind is JointKind.HOUSING else "Tenon", "through" if tenon.is_through else "into"
    length = tenon.length
    if item.is_measured_along:  # as its drawing has it, without what is trimmed off
        length = min(item.along(mark), item.straight_length - item.along(mark), key=lambda each: abs(each - length))
        if not tenon.is_through:  # the corner of a slanting one reaches further along the part than its hole is deep
            length = min(length, tenon.length)
    if tenon.taper:
        size += f" tapering to ⌀{fmt(tenon.width_at(length))}"
    phrases = [f"{name} {size}, {fmt(length)} long, {way} {job.items[mark.mate].title}"]
    if kind is JointKind.WEDGED:
        phrases.append(f"wedged, so add {fmt(_TRIMMED_M)} to trim off")
    if kind is JointKind.THROUGH_TENON:
        phrases.append(f"it stands {fmt(tenon.length - tenon.held)} proud, so chamfer its end")
    if tenon.mitre is not None:
        phrases.append("mitred")
    if tenon.notch:
        start, end, left = tenon.notch
        above = tenon.width / 2 - (end if tenon.axes[1, 1] > 0 else -start)
        place = f"{fmt(above)} below its top edge" if above > 0.001 else "at its top edge"
        phrases.append(
            f"notch it {fmt(end - start)} wide and {fmt(tenon.length - left)} deep, {place}, to clear the arm"
        )
    if not tenon.is_round and kind is not JointKind.HOUSING:
        phrases += _shoulders(job, mark, tenon)
    return "; ".join(phrases)


def _describe(job: ShopJob, item: Item, mark: JointMark) -> str:
    fmt, tenon, kind, mate = job.fmt, mark.tenon, mark.joint.kind, job.items[mark.mate].title
    if tenon and kind is JointKind.SPLICE:
        cuts = "level" if abs(tenon.axes[1, 1]) > abs(tenon.axes[2, 1]) else "upright"
        return f"Finger joint to {mate}: {fmt(tenon.length)} long, at a pitch of {fmt(FINGER_PITCH_M)}, sawn {cuts}"
    if tenon:
        return _mortise(job, item, mark, tenon) if mark.is_host else _tenon(job, item, mark, tenon)
    tube, is_screwed = item.part.shape, kind is JointKind.SCREWS
    action = "Screw to" if is_screwed else "Weld for" if mark.is_host else "Cope and weld to"
    if held_by := [each.kind for each in job.hardware if each.joint is mark.joint and each.kind in _UNDER_SEAT]:
        action = f"{held_by[0].value.capitalize()}s (see Hardware) about here, for"
    if isinstance(tube, Rod) and tube.wall and (mark.is_host or is_screwed):
        return f"{action} {mate}, {fmt(tube.nearest(item.in_chair(mark.point)))} along"
    return f"{action} {mate}"


def _tangent(item: Item, mark: JointMark) -> Array:
    return item.axes @ item.centre_line.direction_at(item.along(mark))


def _round_and_lean(item: Item, mark: JointMark) -> tuple[int | None, str]:
    """Return the degrees round a round part at which a joint lies, from +Z towards +Y, and how it leans."""
    tangent = _tangent(item, mark)
    lean = np.degrees(np.arcsin(np.clip(mark.outward @ tangent, -1, 1)))
    if 90 - abs(lean) < _IN_LINE_DEGREES:
        return None, "in line"
    facing = orthogonal(tangent, (0.0, 0.0, 1.0))
    turn = np.degrees(np.arctan2(mark.outward @ cross(facing, tangent), mark.outward @ facing))
    turn = _snapped(turn) % 360
    if abs(lean) > 45 and not mark.is_host:
        return turn, f"{_half_degrees(90 - abs(lean))} off its axis"
    if abs(lean) < _SQUARE_DEGREES:
        return turn, "square"
    return turn, f"{_half_degrees(abs(lean))} to {'−' if lean < 0 else '+'}X"


def _round_table(job: ShopJob, item: Item, marks: list[JointMark]) -> Flowable:
    rows = [("", "Joint", "Along", "Round: left, right" if is_handed(item) else "Round", "Angle")]
    for mark in sorted(marks, key=item.along):
        turn, lean = _round_and_lean(item, mark)
        turns = "–" if turn is None else f"{turn}°"
        if turn is not None and is_handed(item):  # a bent part is mirrored in the plane of its bend
            turns += f", {((180 if item.is_bent else 0) - turn) % 360}°"
        rows.append((mark.letter, _describe(job, item, mark), job.fmt(item.along(mark)), turns, lean))
    return table(rows, job.columns(10, 0, 20, 33, 30))


def _box_table(job: ShopJob, item: Item, marks: list[JointMark]) -> Flowable:
    rows: list[tuple[str, ...]] = [("", "Joint", "X", "Y", "Z", "Face", "Angle")]
    width = 18 if job.fmt.imperial else 12
    for mark in marks:
        face, angle = JointAngles.of(mark.outward).face, _angle(mark)
        follows_curve = item.is_bent and abs(mark.outward @ _tangent(item, mark)) > np.cos(np.radians(_IN_LINE_DEGREES))
        if follows_curve or mark.joint.kind is JointKind.SPLICE:
            angle = "in line with its curve"
        rows.append((mark.letter, _describe(job, item, mark), *map(job.fmt, mark.point), face, angle))
    return table(rows, job.columns(10, 0, width, width, width, 12, 44))


def is_handed(item: Item) -> bool:
    """Return whether the two of a pair differ. A straight, round part does only if its joints face several ways."""
    if not item.is_measured_along:
        return item.part.paired
    turns = {_round_and_lean(item, mark)[0] for mark in item.marks} - {None}
    return item.part.paired and bool(turns - ({90, 270} if item.is_bent else {0, 180}))


def _joint_notes(job: ShopJob, item: Item, marks: list[JointMark]) -> list[str]:
    """Say what the table has no room for. Joints that need the same words share them."""
    fmt, letters, left = job.fmt, defaultdict(list), {}
    for mark, tenon in ((each, each.tenon) for each in marks if each.tenon):
        if mark.is_host:
            if tenon.is_round and not tenon.is_through and (wood := wood_beyond(mark.joint, tenon)) < _LEAD_SCREW_M:
                left[mark.letter] = wood
            continue
        if cope := _cope(job, mark, tenon):
            letters[cope].append(mark.letter)
        if mitre := mitre_of(tenon):
            text = f"Mitre the tenon at {{}} {mitre.angle:.0f}° off square, to leave it {fmt(mitre.short)} long"
            letters[f"{text} on the side that faces into the corner."].append(mark.letter)
    notes = [text.format(join_and(each)) for text, each in letters.items()]
    if left:
        notes.append(
            f"As little as {fmt(min(left.values()))} of wood is left beyond {join_and(sorted(left))}: use a depth "
            "stop, and a bit with no lead screw."
        )
    if item.is_bent and item.is_measured_along and any(mark.is_host for mark in marks):
        notes.append("Each angle is from square to the bent part's own axis at that joint, not to its chord.")
    elif item.is_bent and item.crosses_the_chair and any(mark.is_host for mark in marks):
        notes.append(
            "X is measured in a straight line, once it is bent. A distance from the middle is measured with a tape, "
            "round the convex face."
        )
    return notes


def joint_table(job: ShopJob, item: Item) -> list[Flowable]:
    """Return the table of a part's joints. Of one that crosses the chair, it has only those on the left."""
    marks = [mark for mark in item.marks if not (item.crosses_the_chair and ON_THE_RIGHT in mark.letter)]
    if not marks:
        return []
    story = [_round_table(job, item, marks) if item.is_measured_along else _box_table(job, item, marks)]
    notes = _joint_notes(job, item, marks)
    if len(marks) < len(item.marks):
        notes.insert(0, f"Each joint marked {ON_THE_RIGHT} mirrors its letter about the middle.")
    return [*story, paragraph(" ".join(notes), 8, before=2)] if notes else story
