"""A picture for a client: in perspective, under a broad window and a soft sky, each of which casts shadows."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, zoom

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.reporting.rendering.picture import Camera, cut_out, joined, nearest_faces, on_shadow
from bodyaware_studio.reporting.rendering.shading import Drawable

_WINDOW_LIGHTS, _SKY_LIGHTS, _WINDOW_SPREAD = 20, 28, 0.26
_WINDOW, _SKY, _BOUNCED = 0.5, 0.62, 0.3  # of full brightness
_MAP_PIXELS, _FLOOR_STEP, _DARKEST_FLOOR = 640, 4, 0.5


def _disc(count: int) -> Array:
    """(count, 2) points spread evenly over the unit disc."""
    steps = np.arange(count) + 0.5
    turns = np.pi * (3 - np.sqrt(5)) * steps
    return np.sqrt(steps / count)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])


def _lights(camera: Camera) -> list[tuple[Array, float]]:
    """The direction to each, and its strength. The window is high on the camera's left."""
    right, _, out = camera.frame
    window = Camera(towards=tuple(unit(out * [1, 0, 1]) * 0.62 - 0.42 * right + [0, 0.85, 0])).frame
    sky = _disc(_SKY_LIGHTS) * 0.97
    return [
        *(
            (unit(window[2] + _WINDOW_SPREAD * at @ window[:2]), _WINDOW / _WINDOW_LIGHTS)
            for at in _disc(_WINDOW_LIGHTS)
        ),
        *((np.array([x, np.sqrt(1 - x * x - z * z), z]), _SKY / _SKY_LIGHTS) for x, z in sky),
    ]


@kernel
def _add_light(
    points: Array,
    normals: Array,
    frame: Array,
    centre: Array,
    scale: float,
    nearness: Array,
    strength: float,
    lit: Array,
) -> None:
    """A point is lifted off its surface by a pixel or two of the light's own picture, or it would shade itself."""
    half, lift = len(nearness) / 2, 1.6 / scale
    for point in range(len(points)):
        across = up = near = facing = 0.0
        for axis in range(3):
            offset = (points[point, axis] + lift * normals[point, axis] - centre[axis]) * scale
            across, up, near = (
                across + offset * frame[0, axis],
                up + offset * frame[1, axis],
                near + offset * frame[2, axis],
            )
            facing += normals[point, axis] * frame[2, axis]
        column, row = int(half + across + 0.5), int(half - up + 0.5)
        outside = min(row, column) < 0 or max(row, column) >= len(nearness)
        if facing > 0 and (outside or near + 0.5 >= nearness[row, column]):
            lit[point] += strength * facing


class _Room:
    def __init__(self, scene: Mesh, camera: Camera) -> None:
        self._out, self._views = camera.frame[2], []
        span = 1.02 * float(np.linalg.norm(np.ptp(scene.bounds, axis=0)))
        for towards, strength in _lights(camera):
            view = Camera(tuple(scene.bounds.mean(axis=0)), tuple(towards), span, (_MAP_PIXELS, _MAP_PIXELS))
            self._views.append(
                (view, nearest_faces(view.project(scene.vertices), scene.faces, *view.size)[1], strength)
            )
        self.on_open_floor = sum(strength * view.frame[2, 1] for view, _, strength in self._views)

    def direct(self, points: Array, normals: Array) -> Array:
        lit, points, normals = np.zeros(len(points)), *(np.ascontiguousarray(each, float) for each in (points, normals))
        for view, nearness, strength in self._views:
            _add_light(
                points, normals, view.frame, np.array(view.centre), _MAP_PIXELS / view.height, nearness, strength, lit
            )
        return lit

    def lighting(self, points: Array, normals: Array) -> Array:
        """What the floor and the walls throw back reaches upright faces most."""
        bounced = _BOUNCED * (1.05 - 0.35 * normals[:, 1] ** 2) + 0.13 * np.abs(normals @ self._out)
        return 1.1 * (bounced + 0.8 * self.direct(points, normals)) ** 0.9


def _floor_darkness(room: _Room, camera: Camera) -> Array:
    """It fades out before the picture's edges, so that the picture has none."""
    width, height = camera.size
    coarse = replace(camera, size=(width // _FLOOR_STEP, height // _FLOOR_STEP))
    down, across = np.meshgrid(*(np.linspace(-0.5, 0.5, count) for count in coarse.size[::-1]), indexing="ij")
    offsets = np.stack([across * width / height, -down], axis=-1).reshape(-1, 2) * camera.height
    eye = camera.centre + camera.distance * camera.frame[2]
    rays = camera.centre + offsets @ camera.frame[:2] - eye
    floor = eye + rays * (eye[1] / np.maximum(-rays[:, 1], 1e-6))[:, None]
    lit = room.direct(floor, np.broadcast_to([0.0, 1.0, 0.0], floor.shape)).reshape(down.shape)
    fade = np.clip((0.5 - np.maximum(np.abs(across), np.abs(down))) / 0.1, 0, 1)
    darkness = gaussian_filter(_DARKEST_FLOOR * (1 - lit / room.on_open_floor), 2.2) * fade - 0.025
    return zoom(darkness, np.divide((height, width), darkness.shape), order=1)


def photograph(things: Iterable[Drawable], towards: tuple[float, float, float], size: tuple[int, int]) -> Image.Image:
    """Framed to fill the picture, on a clear ground."""
    scene = joined(things := list(things))
    camera = Camera.framing(scene.vertices, towards, size)
    room = _Room(scene, camera)
    return on_shadow(cut_out(things, camera, room.lighting), _floor_darkness(room, camera))
