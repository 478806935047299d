"""Segments a mesh into separate objects, and leaves out specks.

A chair is often many pieces that do not quite meet, so pieces are joined across gaps, the nearest first. Two bodies
that could each be furniture are joined only if they touch, interlock, or face each other as a sofa's sections do.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.sampled_mesh import SampledMesh, components, distance_outside, principal_extents

_SAMPLES, _NEIGHBOURS, _MAX_PROBES = 4000, 6, 400
_MAIN_PART, _LARGE, _SMALL = 0.1, 0.02, 0.003  # of the whole area; what is small is a fitting or a speck
# These are shares of the least extent of all the furniture, which is about a chair's width.
_TOUCHING, _FLOATING, _NARROW_GAP, _WIDEST_GAP = 0.008, 0.03, 0.06, 0.6
_THINNEST_BODY, _SHORTEST_PART = 0.3, 0.3
# The gap across which a piece belongs to a chair: a part's over its length, and a fitting's over the root of its area.
_PART_REACH, _FITTING_REACH = 1.5, 0.15
_BROAD_SIDE = 0.45  # the area that faces a neighbour across a narrow gap, over the product of the two lesser extents
_ENCLOSED_SHARE = 0.6  # of a frame's surface, inside the outline of the body that it holds
_WALL = 1.5  # a flat piece that is this many times as broad as a body is no part of it


@dataclass(frozen=True, eq=False)
class _Cloud:
    """Points on some of a surface's faces."""

    surface: SampledMesh
    points: Array
    faces: Array

    def subset(self, chosen: Array) -> "_Cloud":
        return _Cloud(self.surface, self.points[chosen], self.faces[chosen])

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False, compact_nodes=False)

    @cached_property
    def bounds(self) -> Array:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def extents(self) -> Array:
        return principal_extents(self.points)

    def distances(self, points: Array, nearest: Array) -> Array:
        """Return each point's distance to the whole face under its `nearest` sample, as faces may dwarf the gaps."""
        from trimesh.triangles import closest_point

        mesh = self.surface.mesh
        triangles = mesh.vertices[mesh.faces[self.faces[nearest]]] - points[:, None]
        scale = np.abs(triangles).max(axis=(1, 2)) + 1e-30  # trimesh's tolerances are absolute
        with np.errstate(all="ignore"):  # a face with no area gives NaN
            exact = np.linalg.norm(closest_point(triangles / scale[:, None, None], 0 * points), axis=1) * scale
        return np.fmin(exact, np.linalg.norm(self.points[nearest] - points, axis=1))

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """Return each point's distance from the sampled faces, and the sample that is on the nearest face."""
        samples = self.tree.query(points, range(1, min(_NEIGHBOURS, len(self.points)) + 1))[1]
        distances = self.distances(np.repeat(points, samples.shape[1], axis=0), samples.ravel()).reshape(samples.shape)
        return distances.min(axis=1), samples[np.arange(len(points)), distances.argmin(axis=1)]

    def gap(self, other: "_Cloud", limit: float) -> float:
        """Return the least distance between the two clouds, or inf if that is well over `limit`."""
        if (self.bounds[0] - other.bounds[1]).max() > limit or (other.bounds[0] - self.bounds[1]).max() > limit:
            return np.inf
        gaps = [np.inf]
        for one, another in ((self, other), (other, self)):
            rough = another.tree.query(one.points, distance_upper_bound=limit)[0]
            if len(probes := np.argsort(rough)[: min(np.isfinite(rough).sum(), _MAX_PROBES)]):
                gaps.append(another.nearest(one.points[probes])[0].min())
        return float(min(gaps))


def _sample_cloud(surface: SampledMesh) -> _Cloud:
    """Sample the surface evenly, and then at vertices, where pieces meet. Every piece gets at least one sample."""
    points, faces = surface.sample(_SAMPLES)
    mesh, pieces = surface.mesh, surface.pieces
    one_each = np.zeros(pieces.max() + 1, int)
    one_each[pieces] = np.arange(len(pieces))
    more = np.union1d(one_each, np.linspace(0, len(pieces) - 1, _SAMPLES).astype(int))
    return _Cloud(surface, np.vstack([points, mesh.vertices[mesh.faces[more, more % 3]]]), np.append(faces, more))


def _breadth(cloud: _Cloud) -> float:
    """Return the least extent of the main pieces, ignoring specks. A basket has no main piece, and is taken whole."""
    surface = cloud.surface
    shares = np.bincount(surface.pieces, surface.areas)[surface.pieces[cloud.faces]] / surface.areas.sum()
    selections = (shares > threshold for threshold in (_LARGE, _SMALL, -1))
    main = next(chosen for chosen in selections if chosen[:_SAMPLES].mean() > 0.5)
    return float(cloud.subset(main).extents[0])


def _touching_groups(cloud: _Cloud, tolerance: float) -> Array:
    """Return a group number for each face, shared by pieces that plainly touch. This cheaply joins most of a chair."""
    pieces = cloud.surface.pieces
    own, neighbours = pieces[cloud.faces], cloud.tree.query(cloud.points, _NEIGHBOURS)[1]
    rows, columns = np.nonzero(own[neighbours] != own[:, None])
    others = neighbours[rows, columns]
    touch = cloud.distances(cloud.points[rows], others) <= tolerance if len(rows) else np.zeros(0, bool)
    return components(pieces.max() + 1, own[rows[touch]], own[others[touch]])[pieces]


class _Segmenter:
    """Merges groups of touching pieces into objects."""

    def __init__(self, surface: SampledMesh) -> None:
        self._cloud = cloud = _sample_cloud(surface)
        self._area = surface.areas.sum()
        self._breadth = _breadth(cloud)
        self._group_of_face = _touching_groups(cloud, _TOUCHING * self._breadth)
        self._group_of_sample = self._group_of_face[cloud.faces]
        self._areas = np.bincount(self._group_of_face, surface.areas)

    def _samples(self, groups: list[int]) -> _Cloud:
        return self._cloud.subset(np.isin(self._group_of_sample, groups))

    def _reach(self, area: Array) -> Array:
        return np.maximum(_FITTING_REACH * np.sqrt(area), _TOUCHING * self._breadth)

    def _is_body(self, cloud: _Cloud) -> bool:
        return bool(cloud.extents[0] > _THINNEST_BODY * self._breadth)

    def _is_part(self, groups: list[int]) -> bool:
        """Return whether the groups are a chair's board or rod and no scrap: long, and large or one of a pair."""
        thickness, _, length = self._samples(groups).extents
        area = self._areas[groups].sum()
        is_paired = np.isclose(self._areas, self._areas[groups].max(), rtol=0.05, atol=0).sum() > 1
        is_long = length > max(_SHORTEST_PART * self._breadth, 2 * thickness)
        return bool(is_long and (is_paired or area > _MAIN_PART * self._area))

    def _fit_together(self, one: list[int], other: list[int]) -> bool:
        """Return whether the smaller body lies within the larger, as a frame does, or faces it with a broad side."""
        smaller, larger = sorted((one, other), key=lambda groups: self._areas[groups].sum())
        even = self._cloud.subset(np.flatnonzero(np.isin(self._group_of_sample[:_SAMPLES], smaller)))
        host, narrow = self._samples(larger), _NARROW_GAP * self._breadth
        if (distance_outside(even.points, host.points) < 2 * narrow).mean() > _ENCLOSED_SHARE:
            return True
        normals = even.surface.normals(even.faces[host.nearest(even.points)[0] < narrow])
        towards = np.linalg.eigh(normals.T @ normals)[1][:, 2]  # the way that most of the near surface faces
        facing = (np.abs(normals @ towards) > 0.7).sum() * self._area / _SAMPLES
        return bool(facing > _BROAD_SIDE * self._samples(smaller).extents[:2].prod())

    def _belong_together(self, one: list[int], other: list[int], gap: float, is_bridged: bool) -> bool:
        if gap <= _TOUCHING * self._breadth:
            return True
        thin, thick = sorted(map(self._samples, (one, other)), key=lambda each: each.extents[0])
        if self._is_body(thin):
            return gap <= _NARROW_GAP * self._breadth and (is_bridged or self._fit_together(one, other))
        if self._is_body(thick) and thin.extents[1] > _WALL * thick.extents[1]:
            return False
        smaller = min(one, other, key=lambda groups: self._areas[groups].sum())
        if self._is_part(smaller):
            return bool(gap <= _PART_REACH * self._samples(smaller).extents[2])
        return bool(gap <= self._reach(self._areas[smaller].sum()))

    def _clusters(self, groups: list[int]) -> list[list[int]]:
        clouds, limit = {group: self._samples([group]) for group in groups}, _WIDEST_GAP * self._breadth
        gaps = sorted((clouds[a].gap(clouds[b], limit), a, b) for a, b in combinations(groups, 2))
        cluster_of = {group: [group] for group in groups}
        min_gaps = {group: gap for gap, *pair in reversed(gaps) for group in pair}
        for gap, a, b in gaps:
            one, other = cluster_of[a], cluster_of[b]
            if gap > limit or one is other:
                continue
            # A slat that is as near to one support as to the other joins them.
            is_bridged = any(
                not self._is_body(clouds[each]) and gap <= min_gaps[each] + _TOUCHING * self._breadth / 2
                for each in (a, b)
            )
            if self._belong_together(one, other, gap, is_bridged):
                cluster_of |= dict.fromkeys(joined := one + other, joined)
        return [cluster for group, cluster in cluster_of.items() if group == cluster[0]]

    def _attach_fittings(self, owners: Array, small: Array) -> None:
        """Give each small group the owner of what it lies against, so that a castor's wheel goes with its fork."""
        while len(loose := np.flatnonzero((small & (owners < 0))[self._group_of_sample])):
            owned = np.flatnonzero(owners[self._group_of_sample] >= 0)
            points, groups = self._cloud.points[loose], self._group_of_sample[loose]
            distances, samples = self._cloud.subset(owned).nearest(points)
            near = distances <= self._reach(self._areas[groups])
            # Screw heads often float a little. Inside the outline, they cannot move the floor or the chair's bounds.
            if len(floating := np.flatnonzero(~near & (distances <= _FLOATING * self._breadth))):
                outside = distance_outside(points[floating], self._cloud.points[owned])
                near[floating] = outside <= _TOUCHING * self._breadth
            if not near.any():
                return
            owners[groups[near]] = owners[self._group_of_sample[owned[samples[near]]]]

    def objects(self) -> Array:
        small = self._areas <= _SMALL * self._area
        if len(small) == 1 or self._areas[small].sum() > self._area / 2:
            return np.zeros_like(self._group_of_face)
        clusters = self._clusters(np.flatnonzero(~small).tolist())
        clusters.sort(key=lambda cluster: -self._areas[cluster].sum())
        bodies = [each for each in clusters if self._is_body(self._samples(each))]
        owners = np.full(len(small), -1)
        for number, groups in enumerate(bodies or [np.flatnonzero(~small).tolist()]):
            owners[groups] = number
        self._attach_fittings(owners, small)
        return owners[self._group_of_face]


def segment_objects(surface: SampledMesh) -> Array:
    """Return each face's object number, the largest object first, or -1 for specks, walls and loose scraps."""
    if not surface.pieces.any():
        return surface.pieces
    return _Segmenter(surface).objects()
