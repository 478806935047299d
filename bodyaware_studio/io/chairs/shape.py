"""Scale-free analysis of a chair's shape: its symmetry, its rotation about the vertical and its stability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull, KDTree, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.sampled_mesh import SampledMesh

_SAMPLES, _MIRRORED_SAMPLES = 4000, 600
_SQUARE = np.radians(0.5)  # how closely a face's normal must follow an axis
_MIN_ANGLE = np.radians(1.5)  # designers leave chairs this far askew
_CLEAR_GAIN, _CLEARLY_SQUARE = 0.03, 0.42  # in symmetry plus squareness; with less, a chair is not rotated
_FEET_SHARE = 0.03  # the lowest share of the height, which counts as the feet


def margin_inside(feet: Array) -> float:
    """Return how far the origin lies inside the convex hull of (n, 2) points. Outside, the result is negative."""
    try:
        return float(-ConvexHull(feet).equations[:, 2].max())
    except (QhullError, ValueError):  # they are a point or a line
        return -float(np.linalg.norm(feet.mean(axis=0))) if len(feet) else 0.0


def _horizontal_direction(axis: int, angle: float) -> Array:
    """Return the direction perpendicular to `axis` that lies at `angle` from the next axis."""
    return np.roll([0.0, np.cos(angle), np.sin(angle)], axis)


def _azimuths(vectors: Array, axis: int) -> Array:
    return np.arctan2(vectors[:, (axis + 2) % 3], vectors[:, (axis + 1) % 3])


def _offset_from_square(angle: float) -> float:
    """Return the signed angle from the nearest multiple of 90°."""
    return (angle + np.pi / 4) % (np.pi / 2) - np.pi / 4


def _rotation_about(axis: int, angle: float) -> Array:
    """Return the (3, 3) rotation about `axis`, for row vectors."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.roll([[1, 0, 0], [0, cos, sin], [0, -sin, cos]], axis, axis=(0, 1))


@dataclass(frozen=True, eq=False)
class ShapeAnalysis:
    """Points spread evenly over a surface, so that a query costs the same however fine the mesh is.

    The points are measured from the surface's centroid, in units of their root mean square distance from the centroid.
    """

    points: Array
    normals: Array  # their sign means nothing, as meshes may be wound any way
    corners: Array  # of the mesh's convex hull, measured likewise
    radius: float  # in the mesh's units

    @classmethod
    def of(cls, surface: SampledMesh) -> "ShapeAnalysis":
        points, faces = surface.sample(_SAMPLES)
        centre, radius = points.mean(axis=0), np.sqrt(points.var(axis=0).sum())
        corners = (surface.hull_corners - centre) / radius
        return cls((points - centre) / radius, surface.normals(faces), corners, float(radius))

    def rotated(self, rotation: Array) -> "ShapeAnalysis":
        return ShapeAnalysis(self.points @ rotation, self.normals @ rotation, self.corners @ rotation, self.radius)

    @cached_property
    def _kd_tree(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False, compact_nodes=False)

    def _mirror(self, across: Array, offset: float) -> tuple[Array, Array, Array]:
        """Mirror some points. Return the images that land near the surface, the normals there, and the gaps."""
        subset = self.points[np.linspace(0, _SAMPLES - 1, _MIRRORED_SAMPLES).astype(int)]
        images = subset - 2 * np.outer(subset @ across - offset, across)
        distances, nearest = self._kd_tree.query(images, distance_upper_bound=0.1)
        images, nearest = images[np.isfinite(distances)], nearest[np.isfinite(distances)]
        normals = self.normals[nearest]
        return images, normals, np.einsum("ij,ij->i", images - self.points[nearest], normals)

    def symmetry(self, across: Array) -> float:
        """Return roughly the share of the surface that has a mirror image in the direction `across`."""
        gaps = self._mirror(across, 0.0)[2]
        return float(np.exp(-((gaps / 0.03) ** 2)).sum() / _MIRRORED_SAMPLES)

    @cached_property
    def _symmetries(self) -> Array:
        return np.array([self.symmetry(across) for across in np.eye(3)])

    def _squareness(self, axis: int, angle: float) -> float:
        """Return the share of the upright surface that faces along `angle` or at right angles to that direction."""
        upright = 1 - self.normals[:, axis] ** 2
        square = np.abs(np.sin(2 * (_azimuths(self.normals, axis) - angle))) < 2 * _SQUARE
        return float(upright @ square / (upright.sum() + 1e-9))

    def _squarest_angle(self, axis: int) -> float:
        azimuths, upright = _azimuths(self.normals, axis) % (np.pi / 2), 1 - self.normals[:, axis] ** 2
        peak = (np.bincount((azimuths / _SQUARE).astype(int), upright).argmax() + 0.5) * _SQUARE
        near = azimuths[(np.abs(azimuths - peak) < _SQUARE) & (upright > 0.1)]
        return float(np.median(near)) if len(near) else 0.0

    def _mirror_angle(self, axis: int) -> float:
        """Return the angle of the normal of the best mirror plane through `axis`, to about a degree."""
        # A ring about the axis matches its own mirror image where its convolution with itself peaks.
        heights, radii = self.points[:, axis], np.hypot(self.points[:, axis - 1], self.points[:, axis - 2])
        ring = (11.99 * (heights - heights.min()) / (np.ptp(heights) + 1e-9)).astype(int) * 8
        ring += (7.99 * radii / (radii.max() + 1e-9)).astype(int)
        sector = np.floor(_azimuths(self.points, axis) / np.radians(2)).astype(int) % 180
        rings = np.bincount(ring * 180 + sector, minlength=96 * 180).reshape(96, 180)
        match = np.fft.irfft((np.fft.rfft(rings)[:, :24] ** 2).sum(axis=0), 720)
        return float(np.radians(match.argmax() / 4 + 1) + np.pi / 2)

    def _refine_mirror_angle(self, axis: int, angle: float) -> float:
        """Refine the mirror plane's angle by Gauss-Newton steps, giving less and less weight to outliers."""
        offset = 0.0
        for tolerance in (0.05, 0.03, 0.02, 0.01, 0.005, 0.003):
            across, along = _horizontal_direction(axis, angle), _horizontal_direction(axis, angle + np.pi / 2)
            images, normals, gaps = self._mirror(across, offset)
            by_angle = (images @ across - offset) * (normals @ along) - (images @ along) * (normals @ across)
            weights = 1 / (1 + (gaps / tolerance) ** 2)
            jacobian = 2 * np.column_stack([by_angle, normals @ across]) * weights[:, None]
            angle, offset = (angle, offset) - np.linalg.lstsq(jacobian, gaps * weights, rcond=1e-3)[0]
        return float(angle)

    def square_axes(self, axis: int, as_drawn: bool) -> tuple[Array, Array]:
        """Return the chair's own axes with `axis` up, as rows nearest to x, y and z, and its symmetry across each.

        The axes follow both the mirror plane and the flat faces, since a round shell has no flat face and a corner sofa
        has its mirror plane on the diagonal. A chair that stands `as_drawn`, without having been levelled, is rotated
        only for a clear gain.
        """

        def score(angle: float) -> tuple[float, Array, Array]:
            axes = _rotation_about(axis, angle)
            symmetries = np.array([self.symmetry(row) for row in axes]) if angle else self._symmetries
            return np.delete(symmetries, axis).max() + 0.75 * self._squareness(axis, angle), axes, symmetries

        min_angle, min_gain = (_MIN_ANGLE, _CLEAR_GAIN) if as_drawn else (_SQUARE / 2, 0.0)
        angles, mirror = [self._squarest_angle(axis)], self._mirror_angle(axis)
        may_be_rotated = not as_drawn or abs(_offset_from_square(mirror)) > _MIN_ANGLE / 2
        if may_be_rotated and self.symmetry(_horizontal_direction(axis, mirror)) > 0.4:
            angles.append(self._refine_mirror_angle(axis, mirror))
        as_given = score(0.0)
        rotated = [score(angle) for angle in map(_offset_from_square, angles) if abs(angle) > min_angle]
        best = max(rotated, key=lambda each: each[0], default=as_given)
        is_better = best[0] > max(as_given[0] + min_gain, _CLEARLY_SQUARE)
        return best[1:] if is_better else as_given[1:]

    def stability(self, up: Array) -> float:
        """Return how far inside the feet the centroid lies with this direction up. If negative, the chair topples."""
        heights = self.corners @ up
        lowest = heights.min() + _FEET_SHARE * np.ptp(heights)
        feet = np.concatenate([self.corners[heights < lowest], self.points[self.points @ up < lowest]])
        return margin_inside(np.delete(feet, np.abs(up).argmax(), axis=1))

    def top(self, up: Array) -> Array:
        """Return the centre of the highest part, which on a chair is the back."""
        heights = self.points @ up
        return self.points[heights >= heights.max() - 0.2 * np.ptp(heights)].mean(axis=0)
