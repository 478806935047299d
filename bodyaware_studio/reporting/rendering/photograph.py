"""Renders a picture for a client, in perspective, lit by a broad window and a soft sky that both cast shadows."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, zoom

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.reporting.rendering.rasteriser import Camera, add_shadow, nearest_faces, rasterise, scene_mesh
from bodyaware_studio.reporting.rendering.shading import Drawable

_WINDOW_LIGHTS, _SKY_LIGHTS, _WINDOW_SPREAD = 20, 28, 0.26
_WINDOW, _SKY, _BOUNCED = 0.5, 0.62, 0.3  # of full brightness
_MAP_PIXELS, _FLOOR_STEP, _DARKEST_FLOOR = 640, 4, 0.5


def _disc(count: int) -> Array:
    """Return (count, 2) points spread evenly over the unit disc."""
    steps = np.arange(count) + 0.5
    angles = np.pi * (3 - np.sqrt(5)) * steps
    return np.sqrt(steps / count)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _lights(camera: Camera) -> list[tuple[Array, float]]:
    """Return each light's direction and power. The window is high on the camera's left."""
    right, _, out = camera.frame
    window = Camera(towards=tuple(unit(out * [1, 0, 1]) * 0.62 - 0.42 * right + [0, 0.85, 0])).frame
    panes = [unit(window[2] + _WINDOW_SPREAD * at @ window[:2]) for at in _disc(_WINDOW_LIGHTS)]
    sky = [np.array([x, np.sqrt(1 - x * x - z * z), z]) for x, z in _disc(_SKY_LIGHTS) * 0.97]
    return [(pane, _WINDOW / _WINDOW_LIGHTS) for pane in panes] + [(patch, _SKY / _SKY_LIGHTS) for patch in sky]


@kernel
def _add_light(
    points: Array, normals: Array, frame: Array, centre: Array, scale: float, nearness: Array, power: float, lit: Array
) -> None:
    """Add one light's brightness to `lit` at the points that its shadow map, `nearness`, leaves unshaded."""
    half, lift = len(nearness) / 2, 1.6 / scale  # lifted by a pixel or two, or a point would shade itself
    for point in range(len(points)):
        across = up = near = facing = 0.0
        for axis in range(3):
            offset = (points[point, axis] + lift * normals[point, axis] - centre[axis]) * scale
            across += offset * frame[0, axis]
            up += offset * frame[1, axis]
            near += offset * frame[2, axis]
            facing += normals[point, axis] * frame[2, axis]
        column, row = int(half + across + 0.5), int(half - up + 0.5)
        outside = min(row, column) < 0 or max(row, column) >= len(nearness)
        if facing > 0 and (outside or near + 0.5 >= nearness[row, column]):
            lit[point] += power * facing


class _Room:
    """The lights round a scene, each with its shadow map."""

    def __init__(self, scene: Mesh, camera: Camera) -> None:
        self._out, self._views = camera.frame[2], []
        span = 1.02 * float(np.linalg.norm(np.ptp(scene.bounds, axis=0)))
        for towards, power in _lights(camera):
            view = Camera(tuple(scene.bounds.mean(axis=0)), tuple(towards), span, (_MAP_PIXELS, _MAP_PIXELS))
            nearness = nearest_faces(view.project(scene.vertices), scene.faces, *view.size)[1]
            self._views.append((view, nearness, power))
        self.on_open_floor = sum(power * view.frame[2, 1] for view, _, power in self._views)

    def direct(self, points: Array, normals: Array) -> Array:
        lit, points, normals = np.zeros(len(points)), *(np.ascontiguousarray(each, float) for each in (points, normals))
        for view, nearness, power in self._views:
            scale = _MAP_PIXELS / view.height
            _add_light(points, normals, view.frame, np.array(view.centre), scale, nearness, power, lit)
        return lit

    def lighting(self, points: Array, normals: Array) -> Array:
        """Return each point's brightness. Light bounced off the floor and the walls reaches upright faces most."""
        bounced = _BOUNCED * (1.05 - 0.35 * normals[:, 1] ** 2) + 0.13 * np.abs(normals @ self._out)
        return 1.1 * (bounced + 0.8 * self.direct(points, normals)) ** 0.9


def _floor_darkness(room: _Room, camera: Camera) -> Array:
    """Return the shadow on the floor at each pixel. It fades out before the picture's edges."""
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


def photograph(
    drawables: Iterable[Drawable], towards: tuple[float, float, float], size: tuple[int, int]
) -> Image.Image:
    """Render the drawables so that they fill the picture, on a transparent background."""
    scene = scene_mesh(drawables := list(drawables))
    camera = Camera.framing(scene.vertices, towards, size)
    room = _Room(scene, camera)
    return add_shadow(rasterise(drawables, camera, room.lighting), _floor_darkness(room, camera))
