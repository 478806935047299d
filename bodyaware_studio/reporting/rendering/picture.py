"""Draws meshes without OpenGL, so that reports and thumbnails need no display and can use any thread."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageColor
from scipy.ndimage import gaussian_filter

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.reporting.rendering.shading import Drawable

_OVERSAMPLING = 2
KEY_LIGHT = unit(np.array([-0.35, 0.65, 0.68]))  # in the camera's frame
THREE_QUARTER_VIEW = (0.8, 0.42, 1.0)  # where a chair by itself is seen from
Lighting = Callable[[Array, Array], Array]
"""How bright each of (n, 3) points with (n, 3) normals is."""


@dataclass(frozen=True)
class Camera:
    """Looks at `centre` from `towards`. `height` is the metres there that fill the picture."""

    centre: tuple[float, float, float] = (0.0, 0.68, 0.12)
    towards: tuple[float, float, float] = (1.0, 0.3, 0.8)
    height: float = 1.65
    size: tuple[int, int] = (260, 320)
    distance: float = math.inf  # without perspective

    @classmethod
    def framing(
        cls, points: Array, towards: tuple[float, float, float], size: tuple[int, int], margin: float = 0.07
    ) -> "Camera":
        """In gentle perspective, with all the points in view and that share of the picture clear on each side."""
        low, high = points.min(axis=0), points.max(axis=0)
        camera = cls(tuple((low + high) / 2), towards, 1.0, size, 2.6 * float(np.linalg.norm(high - low)))
        for _ in range(2):
            pixels = camera.project(points)[:, :2]
            right, down = ((pixels.min(axis=0) + pixels.max(axis=0)) - size) / 2 * camera.height / size[1]
            height = camera.height * (np.ptp(pixels, axis=0) / size).max() / (1 - 2 * margin)
            camera = replace(camera, centre=tuple(camera.centre + [right, -down, 0] @ camera.frame), height=height)
        return camera

    @property
    def frame(self) -> Array:
        out = unit(np.array(self.towards))
        right = unit(np.cross([0.0, 1.0, 0.0], out))
        return np.array([right, np.cross(out, right), out])

    def enlargement(self, points: Array) -> Array:
        return 1 / (1 - (points - self.centre) @ self.frame[2] / self.distance)

    def project(self, points: Array) -> Array:
        """Pixels right and down, and the nearness."""
        scale = self.size[1] / self.height * self.enlargement(points)[:, None]
        return (points - self.centre) @ self.frame.T * scale * [1, -1, 1] + [self.size[0] / 2, self.size[1] / 2, 0]


@kernel
def nearest_faces(points: Array, faces: Array, width: int, height: int) -> tuple[Array, Array]:
    """For each pixel: the nearest face, or -1, and its nearness. `points` are as `Camera.project` gives them."""
    seen, nearness = np.full((height, width), -1, np.int32), np.full((height, width), -np.inf, np.float32)
    for face in range(len(faces)):
        a, b, c = np.uint64(faces[face, 0]), np.uint64(faces[face, 1]), np.uint64(faces[face, 2])  # to index quicker
        ax, ay, bx, by, cx, cy = points[a, 0], points[a, 1], points[b, 0], points[b, 1], points[c, 0], points[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        top, bottom = max(np.ceil(min(ay, by, cy)), 0.0), min(np.floor(max(ay, by, cy)), height - 1.0)
        left, right = max(np.ceil(min(ax, bx, cx)), 0.0), min(np.floor(max(ax, bx, cx)), width - 1.0)
        if not (top <= bottom) & (left <= right) & (abs(area) >= 1e-9):
            continue
        for y in range(int(top), int(bottom) + 1):
            for x in range(int(left), int(right) + 1):
                v = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area
                w = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area
                near = (1 - v - w) * points[a, 2] + v * points[b, 2] + w * points[c, 2]
                if min(v, w, 1 - v - w) >= -1e-6 and near > nearness[y, x]:
                    seen[y, x], nearness[y, x] = face, near
    return seen, nearness


@kernel
def _interpolated(points: Array, enlargement: Array, corners: Array, pixels: Array, values: Array) -> Array:
    """The vertices' `values` at each of the pixels (row, column), which lies in the face of those `corners`."""
    found = np.empty((len(corners), values.shape[1]), np.float32)
    for pixel, (a, b, c) in enumerate(corners):
        y, x = pixels[pixel, 0] - points[a, 1], pixels[pixel, 1] - points[a, 0]
        bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
        cx, cy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
        v, w = (x * cy - y * cx) / (bx * cy - by * cx), (bx * y - by * x) / (bx * cy - by * cx)
        u, v, w = (1 - v - w) * enlargement[a], v * enlargement[b], w * enlargement[c]
        for column in range(values.shape[1]):
            found[pixel, column] = (u * values[a, column] + v * values[b, column] + w * values[c, column]) / (u + v + w)
    return found


def joined(things: Iterable[Drawable]) -> Mesh:
    return join(Mesh(thing.mesh.vertices, thing.mesh.faces) for thing in things)


def cut_out(things: Sequence[Drawable], camera: Camera, lighting: Lighting) -> Image.Image:
    """The things in their colours and patterns, on a clear ground."""
    fine, scene = replace(camera, size=(camera.size[0] * _OVERSAMPLING, camera.size[1] * _OVERSAMPLING)), joined(things)
    points, enlargement = fine.project(scene.vertices), fine.enlargement(scene.vertices)
    seen = nearest_faces(points, scene.faces, *fine.size)[0]
    pixels = np.argwhere(seen >= 0)
    faces = seen[seen >= 0]
    values = [
        np.column_stack([mesh.vertices, mesh.normals, mesh.vertices[:, :2] if mesh.uv is None else mesh.uv])
        for mesh in (thing.mesh for thing in things)
    ]
    found = _interpolated(points, enlargement, scene.faces[faces], pixels, np.concatenate(values))
    normals = unit(found[:, 3:6])
    normals *= np.where(normals @ camera.frame[2] < -0.3, -1, 1)[:, None]  # imported meshes are wound any way
    colours = np.repeat(lighting(found[:, :3], normals).astype(np.float32)[:, None], 3, axis=1)
    owners = np.searchsorted(np.cumsum([len(thing.mesh.faces) for thing in things]), faces, side="right")
    for number, thing in enumerate(things):
        own, colour = owners == number, np.array(ImageColor.getrgb(thing.colour), np.float32)
        if thing.pattern is not None:
            columns, rows = (found[own, 6:] % 1 * thing.pattern.shape[1::-1]).astype(int).T
            colour = colour / 255 * thing.pattern[rows % len(thing.pattern), columns % thing.pattern.shape[1]]
        colours[own] *= colour
    image = np.zeros((*seen.shape, 4), np.uint8)
    image[seen >= 0] = np.column_stack([np.minimum(colours, 255), np.full(len(colours), 255)])
    return Image.fromarray(image).reduce(_OVERSAMPLING)


def on_shadow(picture: Image.Image, darkness: Array) -> Image.Image:
    ground = Image.new("RGBA", picture.size)
    ground.putalpha(Image.fromarray((255 * darkness.clip(0, 1)).astype(np.uint8)))
    return Image.alpha_composite(ground, picture)


def draw(things: Iterable[Drawable], camera: Camera, shadow: bool = True) -> Image.Image:
    """Quickly, with a blur of shadow straight under it."""

    def lighting(_points: Array, normals: Array) -> Array:
        facing = normals @ camera.frame.T
        return 0.42 + 0.52 * np.maximum(facing @ KEY_LIGHT, 0) + 0.14 * np.abs(facing[:, 2])

    picture = cut_out(things := list(things), camera, lighting)
    if not shadow:
        return picture
    scene = joined(things)
    under = nearest_faces(camera.project(scene.vertices * [1, 0, 1]), scene.faces, *camera.size)[0] >= 0
    return on_shadow(picture, gaussian_filter(0.18 * under, 0.02 * camera.size[1] / camera.height))
