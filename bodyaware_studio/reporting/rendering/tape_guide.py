"""Shows where each measurement is taken, as a tape on a small picture of the body."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import STANDING_POSE
from bodyaware_studio.body.measurements import GIRTHS, MEASUREMENTS
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.reporting.rendering.mannequin import clothed_drawable
from bodyaware_studio.reporting.rendering.rasteriser import Camera, render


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
    rear, under_knee = seated[seated[:, 1] < seat + 0.25, 2].min(), size("popliteal_height")
    calf = rear + size("buttock_popliteal_length")
    knee, elbow = body.reading.seated_joints[[BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ELBOW]]
    half = size("seated_hip_breadth") / 2
    if name == "arm_length":
        standing, joints = body.figure.posed(STANDING_POSE)
        shift = (body.reading.standing - standing)[0]
        return np.array([standing[body.anatomy.acromion], joints[BodyJoint.LEFT_WRIST]]) + shift
    ends = {
        "stature": [(-0.3, 0, 0), (-0.3, size("stature"), 0)],
        "weight": [(-0.3, 0, 0), (0.3, 0, 0)],
        "inseam": [(0, 0, 0), (0, size("inseam"), 0)],
        "torso_length": [(0, size("inseam"), 0), (0, size("inseam") + size("torso_length"), 0)],
        "sitting_height": [(0, seat, rear - 0.04), (0, seat + size("sitting_height"), rear - 0.04)],
        "popliteal_height": [(0, 0, calf - 0.03), (0, under_knee, calf - 0.03)],
        "buttock_popliteal_length": [(0, under_knee, rear), (0, under_knee, calf)],
        "buttock_knee_length": [(0, knee[1], rear), (0, knee[1], rear + size("buttock_knee_length"))],
        "seated_hip_breadth": [(-half, seat + 0.07, 0), (half, seat + 0.07, 0)],
        "elbow_rest_height": [(0, seat, elbow[2]), (0, seat + size("elbow_rest_height"), elbow[2])],
    }
    return np.array(ends.get(name, np.empty((0, 3))))  # a measurement that is not listed is shown without a tape


def tape_guide(body: Body, name: str, size: tuple[int, int] = (220, 260)) -> TapeGuide:
    if MEASUREMENTS[name].group == "Seated":
        mesh, height = body.seated, 1.1 * body.reading.seated[:, 1].max()
        towards = (0, 0, -1) if name == "seated_hip_breadth" else (1, 0, 0)
        camera = Camera((0, 0.47 * height, 0.2), towards, height, size)
    else:
        mesh, height = body.standing, 1.08 * body.measured("stature")
        camera = Camera((0, 0.47 * height, 0), (0.1, 0.2 if name in GIRTHS else 0.0, 1), height, size)
    tape = _girth(body, name, camera) if name in GIRTHS else _length(body, name)
    return TapeGuide(render([clothed_drawable(body.anatomy, mesh)], camera), camera.project(tape)[:, :2])
