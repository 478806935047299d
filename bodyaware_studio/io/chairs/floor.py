"""Finds the floor in a chair's mesh file. A floor may be tilted, rough, and in one piece with the legs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.sampled_mesh import (
    SampledMesh,
    distance_outside,
    face_components,
    perpendicular_axes,
    principal_extents,
)
from bodyaware_studio.io.meshes.common import compact

_SAMPLES, _TRIALS, _MAX_PLANES = 1500, 60, 3
_MIN_SHARE = 0.08  # of the whole surface
_NEAR, _FLAT = 0.008, 1e-5  # of the surface's radius: a first guess at a floor's roughness, and the least
_THICKEST_SLAB, _THICKEST_RUG, _THICKEST_SHEET = 0.4, 0.05, 0.01  # of the height of what stands on the floor
# The share of a floor that must lie clear of the chair. What is thick and only a little wider is the chair's plinth.
_CLEAR_OF_SURFACE, _CLEAR_OF_SHEET, _CLEAR_OF_SLAB = 0.06, 0.2, 0.55
_MIN_CLEAR_PIECE = 0.02  # of all that is as low as the floor
_HEM = 0.02  # of the height: how far beyond the chair's outline still counts as under it
_PARALLEL = np.cos(np.radians(2))
_SPECK, _LEG = 0.003, 0.01  # of the area above the floor


@dataclass(frozen=True, eq=False)
class FloorCandidate:
    """A sheet or slab that reaches well beyond all that stands on it: a floor, or the top of an upturned stool."""

    up: Array
    centre: Array  # of its top
    width: float  # the lesser of its two sides
    has_thickness: bool  # as every board of a chair has, but not a scanned floor
    carried: SampledMesh  # all that stands on it
    carried_faces: Array  # their indices in the whole surface

    @property
    def is_certain(self) -> bool:
        """Whether the candidate is too broad to be a part of what it carries."""
        return bool(self.width > 1.5 * principal_extents(self.carried.sample(_SAMPLES)[0])[2])


@dataclass(frozen=True, eq=False)
class _Plane:
    normal: Array
    points: Array  # the samples that lie in it
    others: Array  # the rest of the samples
    roughness: float  # how far from it the surface may stray


def floor_candidates(surface: SampledMesh) -> Iterator[FloorCandidate]:
    """Yield the candidate floors. A rug under the chair is removed from what each one carries."""
    for floor in _floors(surface):
        rug = next((each for each in _floors(floor.carried) if _is_rug(each, floor)), None)
        yield (
            replace(floor, carried=rug.carried, carried_faces=floor.carried_faces[rug.carried_faces]) if rug else floor
        )


def _is_rug(upper: FloorCandidate, floor: FloorCandidate) -> bool:
    """Return whether `upper` is thin and lies on the floor, which the bed of a lounger does not."""
    height = np.ptp(upper.carried.mesh.vertices @ floor.up)
    return bool(
        upper.up @ floor.up > _PARALLEL and 0 <= (upper.centre - floor.centre) @ floor.up < _THICKEST_RUG * height
    )


def _floors(surface: SampledMesh) -> Iterator[FloorCandidate]:
    for plane in _large_planes(surface):
        for up in (plane.normal, -plane.normal):
            if not _cuts_through(plane, up) and (floor := _floor_from_plane(surface, plane, up)):
                yield floor


def _large_planes(surface: SampledMesh) -> Iterator[_Plane]:
    """Yield the surface's large planes, the largest first, found by RANSAC."""
    points, faces = surface.sample(_SAMPLES)
    normals, random = surface.normals(faces), np.random.default_rng(0)
    radius = np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1))
    for _ in range(_MAX_PLANES):
        if len(points) < _MIN_SHARE * _SAMPLES:
            return
        # A face's own normal finds a small, exact floor. Three points far apart find a rough one.
        a, b, c = random.integers(len(points), size=(3, _TRIALS))
        spanned = unit(np.cross(points[b] - points[a], points[c] - points[a]) / radius**2)
        trials, origins = np.vstack([normals[a], spanned]), np.tile(points[a], (2, 1))
        distances = np.abs(trials @ points.T - np.einsum("ij,ij->i", trials, origins)[:, None])
        closeness = np.maximum(1 - distances / (_NEAR * radius), 0) ** 2
        distances = distances[(closeness.sum(axis=1) * trials.any(axis=1)).argmax()]
        roughness = _NEAR * radius
        for _ in range(6):
            if (inside := distances <= roughness).sum() < _MIN_SHARE * _SAMPLES:
                break
            # The band narrows to the floor's own roughness, so that a chair's feet cannot tip an exact floor.
            roughness = np.clip(6 * np.median(distances[inside]), _FLAT * radius, 3 * _NEAR * radius)
            inside = distances <= roughness
            centred = points - points[inside].mean(axis=0)
            normal = np.linalg.eigh(centred[inside].T @ centred[inside])[1][:, 0]
            distances = np.abs(centred @ normal)
        else:
            yield _Plane(normal, points[inside], points[~inside], float(roughness))
        points, normals = points[~inside], normals[~inside]


def _cuts_through(plane: _Plane, up: Array) -> bool:
    """Return whether much of the mesh is far below the plane, as with a seat. This quick test uses only samples."""
    heights = (plane.others - plane.points.mean(axis=0)) @ up
    is_mostly_elsewhere = len(heights) > 0.7 * _SAMPLES
    return is_mostly_elsewhere and bool((heights < -_THICKEST_SLAB * heights.max()).mean() > 0.2)


def _floor_from_plane(surface: SampledMesh, plane: _Plane, up: Array) -> FloorCandidate | None:
    """Return the plane as a candidate floor with this direction up, or None if the plane cannot be a floor."""
    mesh, across = surface.mesh, perpendicular_axes(up)
    level = float(plane.points.mean(axis=0) @ up)
    heights = mesh.vertices @ up - level
    raised = heights > 2 * plane.roughness
    above = raised[mesh.faces[:, 0]] | raised[mesh.faces[:, 1]] | raised[mesh.faces[:, 2]]
    if not (area := surface.areas @ above):
        return None
    points, faces = surface.sample(_SAMPLES, above)
    solid = np.bincount(surface.pieces, surface.areas * above) > _SPECK * area
    points = points[solid[surface.pieces[faces]] & (points @ up - level > 3 * plane.roughness)]
    if len(points) < 10:
        return None
    height = (points @ up).max() - level
    # The legs under a lounger's bed count towards its thickness, but specks under a floor do not.
    underneath, faces = surface.sample(_SAMPLES, ~above)
    is_large = np.bincount(surface.pieces, surface.areas)[surface.pieces[faces]] > _LEG * area
    thickness = -np.quantile(np.where(is_large, underneath @ up - level, 0), 0.005) - 2 * plane.roughness
    # From below, a floor carries the specks under it, and the chair hangs from it.
    hanging = surface.areas @ (heights < -_THICKEST_SLAB * height)[mesh.faces[:, 0]]
    if thickness > _THICKEST_SLAB * height or hanging > area:
        return None

    def are_clear(positions: Array) -> Array:
        return distance_outside(positions @ across, points @ across) > _HEM * height

    min_clear = _CLEAR_OF_SHEET if thickness < _THICKEST_SHEET * height else _CLEAR_OF_SLAB
    if are_clear(plane.points).mean() < (min_clear if thickness > 0 else _CLEAR_OF_SURFACE):
        return None

    # Soles and glides are as low as the floor, but they are small pieces that lie under the chair.
    low = SampledMesh(compact(mesh.vertices, mesh.faces[~above]))
    piece_of = face_components(low.welded_faces(1e-5 * height))
    positions, faces = low.sample(_SAMPLES)
    kept = above.copy()
    clear_shares = np.bincount(piece_of[faces], are_clear(positions), piece_of.max() + 1) / _SAMPLES
    kept[~above] = clear_shares[piece_of] < _MIN_CLEAR_PIECE
    # Legs that were cut from the floor are drawn down to it.
    cut = np.intersect1d(mesh.faces[kept][~raised[mesh.faces[kept]]], mesh.faces[~kept])
    vertices = mesh.vertices.copy()
    vertices[cut] -= np.outer(heights[cut], up)
    width, carried = float(principal_extents(plane.points)[1]), SampledMesh(compact(vertices, mesh.faces[kept]))
    return FloorCandidate(up, plane.points.mean(axis=0), width, bool(thickness > 0), carried, np.flatnonzero(kept))
