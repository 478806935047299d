"""A software rasteriser. It uses no OpenGL, so that reports and thumbnails need no display and can use any thread."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageColor
from scipy.ndimage import gaussian_filter

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.reporting.rendering.shading import Drawable

_OVERSAMPLING, _MARGIN = 2, 0.07  # the margin is a share of the picture, on each side
_KEY_LIGHT = unit(np.array([-0.35, 0.65, 0.68]))  # in the camera's frame
_LONG_LENS = 4.5  # a camera's distance over the scene's size; from nearer, a tall back looks too large for its legs
PORTRAIT_VIEW = (0.72, 0.3, 1.0)  # the direction from which a client is shown their chair
THREE_QUARTER_VIEW = (0.8, 0.42, 1.0)  # the direction from which a chair by itself is seen
Lighting = Callable[[Array, Array], Array]  # gives the brightness at (n, 3) points with (n, 3) normals


@dataclass(frozen=True)
class Camera:
    """A camera that looks at `centre` from the direction `towards`. `height` metres there fill the picture."""

    centre: tuple[float, float, float] = (0.0, 0.68, 0.12)
    towards: tuple[float, float, float] = (1.0, 0.3, 0.8)
    height: float = 1.65
    size: tuple[int, int] = (260, 320)
    distance: float = math.inf  # from the centre; infinity gives an orthographic view

    @classmethod
    def framing(cls, points: Array, towards: tuple[float, float, float], size: tuple[int, int]) -> "Camera":
        """Return a camera in gentle perspective that shows all the points, with a margin round them."""
        low, high = points.min(axis=0), points.max(axis=0)
        camera = cls(tuple((low + high) / 2), towards, 1.0, size, _LONG_LENS * float(np.linalg.norm(high - low)))
        for _ in range(2):
            pixels = camera.project(points)[:, :2]
            right, down = ((pixels.min(axis=0) + pixels.max(axis=0)) - size) / 2 * camera.height / size[1]
            height = camera.height * (np.ptp(pixels, axis=0) / size).max() / (1 - 2 * _MARGIN)
            camera = replace(camera, centre=tuple(camera.centre + [right, -down, 0] @ camera.frame), height=height)
        return camera

    @property
    def frame(self) -> Array:
        """The unit vectors that point right, up and towards the camera, as rows."""
        out = unit(np.array(self.towards))
        right = unit(np.cross([0.0, 1.0, 0.0], out))
        return np.array([right, np.cross(out, right), out])

    def enlargement(self, points: Array) -> Array:
        """Return the factor by which perspective magnifies each point."""
        return 1 / (1 - (points - self.centre) @ self.frame[2] / self.distance)

    def project(self, points: Array) -> Array:
        """Return each point's pixel, rightward and downward, and its nearness to the camera."""
        scale = self.size[1] / self.height * self.enlargement(points)[:, None]
        return (points - self.centre) @ self.frame.T * scale * [1, -1, 1] + [self.size[0] / 2, self.size[1] / 2, 0]


@kernel
def nearest_faces(points: Array, faces: Array, width: int, height: int) -> tuple[Array, Array]:
    """Return each pixel's nearest face, or -1, and its nearness (a z-buffer). `points` come from `Camera.project`."""
    face_at, nearness = np.full((height, width), -1, np.int32), np.full((height, width), -np.inf, np.float32)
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
                    face_at[y, x], nearness[y, x] = face, near
    return face_at, nearness


@kernel
def _interpolate(points: Array, enlargement: Array, corners: Array, pixels: Array, values: Array) -> Array:
    """Interpolate the vertices' `values`, in perspective, at each (row, column) pixel in the face of `corners`."""
    out = np.empty((len(corners), values.shape[1]), np.float32)
    for pixel, (a, b, c) in enumerate(corners):
        y, x = pixels[pixel, 0] - points[a, 1], pixels[pixel, 1] - points[a, 0]
        bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
        cx, cy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
        v, w = (x * cy - y * cx) / (bx * cy - by * cx), (bx * y - by * x) / (bx * cy - by * cx)
        u, v, w = (1 - v - w) * enlargement[a], v * enlargement[b], w * enlargement[c]
        for column in range(values.shape[1]):
            out[pixel, column] = (u * values[a, column] + v * values[b, column] + w * values[c, column]) / (u + v + w)
    return out


def scene_mesh(drawables: Iterable[Drawable]) -> Mesh:
    return join(Mesh(drawable.mesh.vertices, drawable.mesh.faces) for drawable in drawables)


def rasterise(drawables: Sequence[Drawable], camera: Camera, lighting: Lighting) -> Image.Image:
    """Render the drawables with their colours and textures, on a transparent background."""
    fine = replace(camera, size=(camera.size[0] * _OVERSAMPLING, camera.size[1] * _OVERSAMPLING))
    scene = scene_mesh(drawables)
    points, enlargement = fine.project(scene.vertices), fine.enlargement(scene.vertices)
    face_at = nearest_faces(points, scene.faces, *fine.size)[0]
    pixels = np.argwhere(face_at >= 0)
    faces = face_at[face_at >= 0]
    values = [
        np.column_stack([mesh.vertices, mesh.normals, mesh.vertices[:, :2] if mesh.uv is None else mesh.uv])
        for mesh in (drawable.mesh for drawable in drawables)
    ]
    samples = _interpolate(points, enlargement, scene.faces[faces], pixels, np.concatenate(values))
    normals = unit(samples[:, 3:6])
    normals *= np.where(normals @ camera.frame[2] < -0.3, -1, 1)[:, None]  # imported meshes are wound any way
    colours = np.repeat(lighting(samples[:, :3], normals).astype(np.float32)[:, None], 3, axis=1)
    owners = np.searchsorted(np.cumsum([len(drawable.mesh.faces) for drawable in drawables]), faces, side="right")
    for number, drawable in enumerate(drawables):
        own, colour = owners == number, np.array(ImageColor.getrgb(drawable.colour), np.float32)
        if drawable.texture is not None:
            columns, rows = (samples[own, 6:] % 1 * drawable.texture.shape[1::-1]).astype(int).T
            colour = colour / 255 * drawable.texture[rows % len(drawable.texture), columns % drawable.texture.shape[1]]
        colours[own] *= colour
    image = np.zeros((*face_at.shape, 4), np.uint8)
    image[face_at >= 0] = np.column_stack([np.minimum(colours, 255), np.full(len(colours), 255)])
    return Image.fromarray(image).reduce(_OVERSAMPLING)


def add_shadow(picture: Image.Image, darkness: Array) -> Image.Image:
    ground = Image.new("RGBA", picture.size)
    ground.putalpha(Image.fromarray((255 * darkness.clip(0, 1)).astype(np.uint8)))
    return Image.alpha_composite(ground, picture)


def render(drawables: Iterable[Drawable], camera: Camera, shadow: bool = True) -> Image.Image:
    """Render quickly with one light and, optionally, a blurred shadow straight below."""

    def lighting(_points: Array, normals: Array) -> Array:
        facing = normals @ camera.frame.T
        return 0.42 + 0.52 * np.maximum(facing @ _KEY_LIGHT, 0) + 0.14 * np.abs(facing[:, 2])

    picture = rasterise(drawables := list(drawables), camera, lighting)
    if not shadow:
        return picture
    scene = scene_mesh(drawables)
    under = nearest_faces(camera.project(scene.vertices * [1, 0, 1]), scene.faces, *camera.size)[0] >= 0
    return add_shadow(picture, gaussian_filter(0.18 * under, 0.02 * camera.size[1] / camera.height))
