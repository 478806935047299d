"""Shows where each measurement is taken, as a tape on a small picture of the body."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor
from scipy.spatial import ConvexHull

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import STANDING_POSE
from bodyaware_studio.body.measurements import GIRTHS, MEASUREMENTS
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.mesh import box, smoothstep
from bodyaware_studio.reporting.rendering.mannequin import clothed_drawable
from bodyaware_studio.reporting.rendering.rasteriser import Camera, render
from bodyaware_studio.reporting.rendering.shading import Drawable, shade_creased

_WALL_COLOUR, _RULER_COLOUR, _CARD_COLOUR = "#d8d2c6", "#f5d76e", "#d9b584"
_CARD_M, _FLUTE_M, _DENT_M = 0.26, 0.011, 0.022  # the card's side, the pitch of its ridges, and a dent's radius


@dataclass(frozen=True, eq=False)
class TapeGuide:
    picture: Image.Image
    tape: Array  # (n, 2) float: a line through these pixels


def _girth(body: Body, name: str, camera: Camera) -> Array:
    """Return the points of the half of a girth's tape that faces the camera."""
    plane, standing = body.anatomy.girth_planes[name], body.reading.standing
    outline = plane.outline(standing)
    loop = outline[ConvexHull(outline).vertices] @ plane.frame[:2]
    near = loop @ camera.frame[2] > -0.25 * np.linalg.norm(loop, axis=1)
    start = np.argmax(near & ~np.roll(near, 1))
    return plane.centre(standing) + np.roll(loop, -start, axis=0)[: near.sum()]


def _length(body: Body, name: str) -> Array:
    """Return the two ends of a straight measurement's tape."""
    size, seat, seated = body.measured, body.reading.seat_level, body.reading.seated
    rear, under_knee = seated[seated[:, 1] < seat + 0.25 * body.size, 2].min(), size("popliteal_height")
    calf = rear + size("buttock_popliteal_length")
    knee, elbow = body.reading.seated_joints[[BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ELBOW]]
    half, aside, clear = size("seated_hip_breadth") / 2, 0.3 * body.size, 0.035 * body.size
    if name == "arm_length":
        standing, joints = body.figure.posed(STANDING_POSE)
        shift = (body.reading.standing - standing)[0]
        return np.array([standing[body.anatomy.acromion], joints[BodyJoint.LEFT_WRIST]]) + shift
    ends = {
        "stature": [(-aside, 0, 0), (-aside, size("stature"), 0)],
        "weight": [(-aside, 0, 0), (aside, 0, 0)],
        "inseam": [(0, 0, 0), (0, size("inseam"), 0)],
        "torso_length": [(0, size("inseam"), 0), (0, size("inseam") + size("torso_length"), 0)],
        "sitting_height": [(0, seat, rear - clear), (0, seat + size("sitting_height"), rear - clear)],
        "popliteal_height": [(0, 0, calf - clear), (0, under_knee, calf - clear)],
        "buttock_popliteal_length": [(0, under_knee, rear), (0, under_knee, calf)],
        "buttock_knee_length": [(0, knee[1], rear), (0, knee[1], rear + size("buttock_knee_length"))],
        "seated_hip_breadth": [(-half, seat + 2 * clear, 0), (half, seat + 2 * clear, 0)],
        "elbow_rest_height": [(0, seat, elbow[2]), (0, seat + size("elbow_rest_height"), elbow[2])],
    }
    return np.array(ends.get(name, np.empty((0, 3))))  # a measurement that is not listed is shown without a tape


def _tape_on(drawables: list[Drawable], camera: Camera, tape: Array) -> TapeGuide:
    return TapeGuide(render(drawables, camera), camera.project(tape)[:, :2])


def _against_wall(body: Body, size: tuple[int, int]) -> TapeGuide:
    """Show the upper body from the side, against a wall, with a ruler from the wall to the back of the head."""
    head = body.reading.standing[body.anatomy.skin_weight(BodyJoint.HEAD) > 0.5]
    (_, level, occiput), stature = head[head[:, 2].argmin()], body.measured("stature")
    wall, scale = occiput - body.measured("occiput_to_wall"), body.size
    props = {
        _WALL_COLOUR: box((-0.3, 0, wall - 0.06 * scale), (0.0, 2 * stature, wall)),
        _RULER_COLOUR: box((0.15, level - 0.016 * scale, wall), (0.152, level + 0.016 * scale, occiput + 0.07 * scale)),
    }
    drawables = [Drawable(shade_creased(mesh), colour) for colour, mesh in props.items()]
    camera = Camera((0, 0.78 * stature, wall + 0.2 * scale), (1, 0, 0), 0.52 * stature, size)
    tape = np.array([(0, level, wall), (0, level, occiput)])
    return _tape_on([clothed_drawable(body, body.standing), *drawables], camera, tape)


def _dented_card(width: float, size: tuple[int, int]) -> TapeGuide:
    """Show a piece of corrugated card from above, with the dents of sit bones that are `width` apart."""
    scale, middle = size[0] / (1.1 * _CARD_M), np.array(size) / 2
    x, y = np.meshgrid(*((np.arange(count) - count / 2) / scale for count in size))
    from_dent = np.hypot(np.abs(x) - width / 2, y / 1.25) / _DENT_M
    crushed = smoothstep(1.15, 0.85, from_dent)
    light = 1 - 0.09 * (1 + np.sin(2 * np.pi * y / _FLUTE_M)) * (1 - crushed) - 0.4 * crushed * (1 - 0.4 * from_dent)
    is_card = np.maximum(np.abs(x), np.abs(y)) < _CARD_M / 2
    pixels = np.dstack([light[..., None] * ImageColor.getrgb(_CARD_COLOUR), 255 * is_card])
    return TapeGuide(Image.fromarray(pixels.astype(np.uint8)), middle + scale * width / 2 * np.array([[-1, 0], [1, 0]]))


def tape_guide(body: Body, name: str, size: tuple[int, int] = (220, 260)) -> TapeGuide:
    """Return the guide to a measurement. Any other name, such as "age", gives the standing figure without a tape."""
    if name == "occiput_to_wall":
        return _against_wall(body, size)
    if name == "sit_bone_width":
        return _dented_card(body.measured(name), size)
    if name in MEASUREMENTS and MEASUREMENTS[name].group == "Seated":
        mesh, height = body.seated, 1.1 * body.reading.seated[:, 1].max()
        towards = (0, 0, -1) if name == "seated_hip_breadth" else (1, 0, 0)
        camera = Camera((0, 0.47 * height, 0.2 * body.size), towards, height, size)
    else:
        mesh, height = body.standing, 1.08 * body.measured("stature")
        camera = Camera((0, 0.47 * height, 0), (0.1, 0.2 if name in GIRTHS else 0.0, 1), height, size)
    tape = _girth(body, name, camera) if name in GIRTHS else _length(body, name)
    return _tape_on([clothed_drawable(body, mesh)], camera, tape)
