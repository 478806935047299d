"""Finds what makes a mesh the design that it is: its sections, straight lines, joints, clearances and feet.

Many meshes weld a whole frame into one piece, so these are found on the surface, and not part by part.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.reshaping.pieces import Pieces, Samples
from bodyaware_studio.geometry.creases import StraightCreases
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.proximity import faces_hit, nearest_on_others

# The lengths are an adult's chair's, and are assumed.
# A thinner one is a sheet that is drawn twice. A broader one is a panel or a cushion, and may be resized.
_THINNEST_SECTION_M, _THICKEST_SECTION_M = 0.002, 0.13
_OPPOSITE = 0.8  # the cosine within which the two faces of a section are parallel
_OFF_SURFACE_M = 1e-4
SHORTEST_STRAIGHT_M, _STRAIGHT_WITHIN_M, _STRIDE_M, _STRIDES = 0.12, 0.001, 0.02, 50
_TOUCHING_M, _PROBE_SPACING_M, _MOST_PROBES = 0.003, 0.005, 120_000
_NEAR_M, _WIDEST_CLEARANCE_M = 0.012, 0.15
ON_FLOOR_M = 0.01  # the legs of real models are seldom quite level
PATCH_M = 0.02  # a joint or a foot is represented by one point in each cube of this size


class Gauges(NamedTuple):
    """Measures that are linear in a displacement: each is a weighted sum over k points, along one direction."""

    points: Array  # (n, k, 3)
    faces: Array  # (n, k), on which those lie
    coefficients: Array  # (n, k)
    directions: Array  # (n, 3)
    areas: Array  # (n,), that each stands for

    def rows(self, chosen: Array) -> Self:
        return type(self)(*(column[chosen] for column in self))

    def sums(self, mesh: Mesh) -> sparse.csr_array:
        """Return the matrix that takes values at the mesh's vertices to the weighted sums."""
        corners = mesh.faces[self.faces]
        a, b, c = np.moveaxis(mesh.vertices[corners] - self.points[:, :, None], 2, 0)
        opposite = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=2)
        shares = np.linalg.norm(opposite, axis=3) + 1e-20
        shares *= (self.coefficients / shares.sum(axis=2))[:, :, None]
        starts = np.arange(len(corners) + 1) * 3 * self.faces.shape[1]
        return sparse.csr_array((shares.ravel(), corners.ravel(), starts), shape=(len(corners), len(mesh.vertices)))

    def read(self, mesh: Mesh, displacements: Array) -> Array:
        """Return the (n, fields) readings for (vertices, 3, fields) displacements of the mesh."""
        sums = self.sums(mesh) @ displacements.reshape(len(displacements), -1)
        return np.einsum("naf,na->nf", sums.reshape(-1, *displacements.shape[1:]), self.directions)


def _between(start: Samples, ends: Array, end_faces: Array, directions: Array, per: Array | float) -> Gauges:
    """Return gauges of how far the ends move away from the starts, for each unit of `per`."""
    coefficients = np.array([-1.0, 1.0]) / np.broadcast_to(per, len(ends))[:, None]
    points, faces = np.stack([start.points, ends], axis=1), np.column_stack([start.faces, end_faces])
    return Gauges(points, faces, coefficients, directions, start.areas)


def _one_in_each_patch(points: Array, *labels: Array) -> Array:
    return np.unique(np.column_stack([np.round(points / PATCH_M), *labels]), axis=0, return_index=True)[1]


def sections(pieces: Pieces, samples: Samples) -> Gauges:
    """Return gauges of the strain through each thin place: across a leg, a rail, a tube or a shell."""
    inward = -pieces.normals(samples.faces)
    starts = samples.points + _OFF_SURFACE_M * inward
    distances, faces = pieces.cast_at_own(samples.faces, starts, inward, _THICKEST_SECTION_M)
    thickness = distances + _OFF_SURFACE_M
    longest = np.ptp(pieces.connected.bounds, axis=0).max(axis=1)[pieces.connected.of_faces[samples.faces]]
    is_across = np.abs((pieces.normals(faces) * inward).sum(axis=1)) > _OPPOSITE
    is_across &= pieces.parts.of_faces[faces] == pieces.parts.of_faces[samples.faces]
    is_length = thickness > np.maximum(0.8 * longest, 0.05)  # as of a stub leg
    gauges = _between(samples, samples.points + thickness[:, None] * inward, faces, inward, thickness)
    return gauges.rows((faces >= 0) & is_across & ~is_length & (thickness > _THINNEST_SECTION_M))


def _straight_reach(pieces: Pieces, points: Array, faces: Array, along: Array) -> tuple[Array, Array]:
    """Return how far the surface runs straight from each point in its direction, and the face on which that ends."""
    reach, ends, going = np.zeros(len(points)), faces.copy(), np.arange(len(points))
    normals, labels = pieces.normals(faces), pieces.parts.of_faces
    for distance in _STRIDE_M * np.arange(1, _STRIDES):
        above = points[going] + distance * along[going] + _STRAIGHT_WITHIN_M * normals[going]
        hit = pieces.cast_at_own(faces[going], above, -normals[going], 2 * _STRAIGHT_WITHIN_M)[1]
        goes_on = (hit >= 0) & (labels[hit] == labels[faces[going]])
        going = going[goes_on]
        reach[going], ends[going] = distance, hit[goes_on]
    return reach, ends


def _directions_to_try(pieces: Pieces, samples: Samples) -> Array:
    """Return (4, n, 3) directions: along each face's edges, and that in which the normals round about change least."""
    corners, normals = pieces.mesh.vertices[pieces.mesh.faces[samples.faces]], pieces.normals(samples.faces)
    apart = samples.points + 10.0 * pieces.parts.of_faces[samples.faces, None]  # so that neighbours are of one part
    near = normals[KDTree(apart).query(apart, min(10, len(apart)))[1]]
    axis = np.linalg.eigh(near.transpose(0, 2, 1) @ near)[1][:, :, 0]
    axis -= (axis * normals).sum(axis=1, keepdims=True) * normals
    return unit(1e3 * np.stack([*(corners - np.roll(corners, 1, axis=1)).transpose(1, 0, 2), axis]))


def straight_lines(pieces: Pieces, samples: Samples) -> Gauges:
    """Return gauges of the bow, in metres, of a straight line of the surface through each sample that has one."""
    along = _directions_to_try(pieces, samples)
    tried, count = along.shape[:2]
    points, faces = np.tile(samples.points, (2 * tried, 1)), np.tile(samples.faces, 2 * tried)
    reaches, ends = _straight_reach(pieces, points, faces, np.concatenate([-along, along]).reshape(-1, 3))
    reaches, ends = reaches.reshape(2, tried, count), ends.reshape(2, tried, count)
    # The samples take turns among the longer lines, so that a flat panel is held in several directions.
    lengths = reaches.sum(axis=0) * (reaches.min(axis=0) > 0)
    turns = 1 + 0.6 * (np.arange(tried)[:, None] == np.arange(count) % tried)
    chosen = (lengths * turns).argmax(axis=0), np.arange(count)
    (back, ahead), (first, last) = reaches[:, *chosen], ends[:, *chosen]
    places = np.column_stack([-back, np.zeros(count), ahead])
    gauges = Gauges(
        samples.points[:, None] + places[:, :, None] * along[chosen][:, None],
        np.column_stack([first, samples.faces, last]),
        np.column_stack([-ahead, back + ahead, -back]) / np.maximum(back + ahead, _STRIDE_M)[:, None],
        pieces.normals(samples.faces),
        samples.areas,
    )
    return gauges.rows(lengths[chosen] >= SHORTEST_STRAIGHT_M)


def creases(mesh: Mesh, straight: StraightCreases) -> tuple[Gauges, Gauges]:
    """Return gauges of the bow of the straight creases, two at each place, and of how unevenly those stretch."""
    points = mesh.vertices[straight.vertices]
    along = unit(chord := points[:, 2] - points[:, 0])
    share = ((points[:, 1] - points[:, 0]) * chord).sum(axis=1) / (chord * chord).sum(axis=1)
    coefficients = np.column_stack([share - 1, np.ones(len(share)), -share])
    uneven = Gauges(points, straight.faces, coefficients, along, np.full(len(share), PATCH_M**2))
    uneven = uneven.rows(_one_in_each_patch(points[:, 1] / 2, *np.round(3 * np.abs(along)).T))
    across = unit(np.cross(uneven.directions, np.eye(3)[np.abs(uneven.directions).argmin(axis=1)]))
    twice = uneven.rows(np.tile(np.arange(len(across)), 2))
    return twice._replace(directions=np.concatenate([across, np.cross(uneven.directions, across)])), uneven


def joints_and_clearances(pieces: Pieces, samples: Samples) -> tuple[Gauges, Gauges]:
    """Return gauges of the opening, in metres, where parts touch, and of the strain in the gaps where they do not."""
    points, faces = pieces.sample_edges(_PROBE_SPACING_M, _MOST_PROBES if len(pieces.parts.areas) > 1 else 1)
    own = pieces.parts.of_faces[faces]
    nearest, others = nearest_on_others(pieces.bvh, pieces.parts.of_faces, points, own, _NEAR_M)
    apart = np.linalg.norm(points - nearest, axis=1)
    rows = np.flatnonzero(others >= 0)[np.argsort(apart[others >= 0], kind="stable")]  # the nearest stands for a patch
    rows = rows[_one_in_each_patch(points[rows], own[rows], pieces.parts.of_faces[others[rows]])]
    on_other = Samples(nearest[rows], others[rows], np.full(len(rows), PATCH_M**2))
    touches = apart[rows] < _TOUCHING_M
    # A fused seam cannot open, so the smaller part need only stay on the larger one's surface.
    is_seam = pieces.connected.of_faces[faces] == pieces.connected.of_faces[others]
    facing = np.where(is_seam & (own < pieces.parts.of_faces[others]), faces, others)[rows]
    joints = _between(on_other, points[rows], faces[rows], pieces.normals(facing), 1.0).rows(touches)
    narrow = _between(on_other, points[rows], faces[rows], unit(points - nearest)[rows], apart[rows] + 1e-9)

    # Rays find the wider gaps, and those between the limbs of one part.
    outward = pieces.normals(samples.faces)
    distances, hit = faces_hit(pieces.bvh, samples.points + _OFF_SURFACE_M * outward, outward, _WIDEST_CLEARANCE_M)
    wide = _between(samples, samples.points + distances[:, None] * outward, hit, outward, distances + 1e-9)
    both = narrow.rows(~touches), wide.rows((hit >= 0) & (distances > _TOUCHING_M))
    gaps = Gauges(*map(np.concatenate, zip(*both, strict=True)))
    joined = np.zeros((len(pieces.parts.areas),) * 2, bool)
    joined[*pieces.parts.of_faces[joints.faces].T] = True
    return joints, gaps.rows(~(joined | joined.T)[*pieces.parts.of_faces[gaps.faces].T])


def feet(pieces: Pieces) -> Gauges:
    """Return gauges of how far the vertices on the floor rise."""
    vertices, faces = pieces.mesh.vertices, pieces.mesh.faces
    on_face, corner = np.nonzero((vertices[:, 1] < ON_FLOOR_M)[faces])
    points = vertices[faces[on_face, corner]]
    rows = _one_in_each_patch(
        points * [2, 5, 2], pieces.parts.of_faces[on_face]
    )  # small patches, as a foot may be sloped
    ones = np.ones((len(rows), 1))
    return Gauges(points[rows, None], on_face[rows, None], ones, ones * [0, 1, 0], ones[:, 0] * PATCH_M**2)
