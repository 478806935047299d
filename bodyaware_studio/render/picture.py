"""Draws meshes without OpenGL, so that reports and thumbnails need no display and can use any thread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor
from scipy.ndimage import gaussian_filter

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.render.shading import Shaded

_OVERSAMPLING = 2
_KEY_LIGHT = unit(np.array([-0.35, 0.65, 0.68]))  # in the camera's frame
THREE_QUARTER_VIEW = (0.8, 0.42, 1.0)  # where a chair by itself is seen from


@dataclass(frozen=True)
class Camera:
    """Looks at `centre` from `towards`, without perspective. `height` is the metres that fill the picture."""

    centre: tuple[float, float, float] = (0.0, 0.68, 0.12)
    towards: tuple[float, float, float] = (1.0, 0.3, 0.8)
    height: float = 1.65
    size: tuple[int, int] = (260, 320)

    @property
    def frame(self) -> Array:
        out = unit(np.array(self.towards))
        right = unit(np.cross([0.0, 1.0, 0.0], out))
        return np.array([right, np.cross(out, right), out])

    def project(self, points: Array) -> Array:
        """Pixels right and down, and the nearness."""
        scale = self.size[1] / self.height
        return (points - self.centre) @ self.frame.T * [scale, -scale, scale] + [self.size[0] / 2, self.size[1] / 2, 0]


@kernel
def _fill(points: Array, faces: Array, values: Array, nearness: Array, image: Array) -> None:
    """Interpolates per-vertex `values` over each triangle, keeping the nearest."""
    for a, b, c in faces:
        ax, ay, bx, by, cx, cy = points[a, 0], points[a, 1], points[b, 0], points[b, 1], points[c, 0], points[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if abs(area) < 1e-9:
            continue
        for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(np.floor(max(ay, by, cy))) + 1, image.shape[0])):
            for x in range(
                max(int(np.ceil(min(ax, bx, cx))), 0), min(int(np.floor(max(ax, bx, cx))) + 1, image.shape[1])
            ):
                v, w = (
                    ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area,
                    ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area,
                )
                near = (1 - v - w) * points[a, 2] + v * points[b, 2] + w * points[c, 2]
                if min(v, w, 1 - v - w) >= -1e-6 and near > nearness[y, x]:
                    nearness[y, x] = near
                    for channel in range(values.shape[1]):
                        image[y, x, channel] = (
                            (1 - v - w) * values[a, channel] + v * values[b, channel] + w * values[c, channel]
                        )


def draw(things: Sequence[tuple[Shaded, str]], camera: Camera, shadow: bool = True) -> Image.Image:
    """Meshes in their colours, with a soft shadow, on a clear ground."""
    shape = (camera.size[1] * _OVERSAMPLING, camera.size[0] * _OVERSAMPLING)
    shade, flat = np.zeros((*camera.size[::-1], 1)), np.full(camera.size[::-1], -np.inf)
    image, nearness = np.zeros((*shape, 4)), np.full(shape, -np.inf)
    for thing, colour in things:
        normals = thing.normals @ camera.frame.T
        normals *= np.where(normals[:, 2:] < -0.3, -1, 1)  # imported meshes are wound any way
        light = 0.42 + 0.52 * np.maximum(normals @ _KEY_LIGHT, 0) + 0.14 * np.abs(normals[:, 2])
        colours = np.column_stack([np.outer(light, ImageColor.getrgb(colour)), np.full(len(light), 255)])
        _fill(camera.project(thing.vertices) * _OVERSAMPLING, thing.faces, colours, nearness, image)
        _fill(
            camera.project(thing.vertices * [1, 0, 1]),
            thing.faces,
            np.full((len(light), 1), 46.0 * shadow),
            flat,
            shade,
        )
    picture = Image.new("RGBA", camera.size)
    picture.putalpha(
        Image.fromarray(gaussian_filter(shade[..., 0], 0.02 * camera.size[1] / camera.height).astype(np.uint8))
    )
    return Image.alpha_composite(
        picture, Image.fromarray(np.minimum(image, 255).astype(np.uint8)).reduce(_OVERSAMPLING)
    )
