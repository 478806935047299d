"""Dense correspondence for the moulded corpus: the same places on each limb of every chair."""

from dataclasses import dataclass

import numpy as np
import torch
import trimesh
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.generators.moulded import LIMBS
from bodyaware_studio.training.moulds.blueprint import Moulds
from bodyaware_studio.training.moulds.drafting import draft_limbs
from bodyaware_studio.training.moulds.limbs import Limb, PanelLimb


@dataclass(frozen=True, eq=False)
class LimbPattern:
    """Evenly spread points on a limb's left half, as barycentric weights of its mesh's vertices."""

    corners: Tensor  # (n, 3) int
    weights: Tensor  # (n, 3) float
    places: Tensor  # (n, 3) float: where each lies in the limb's own cube, -1 to 1
    probe_places: Tensor  # a few on the side that a sitter meets


def _limbs(moulds: Moulds) -> list[Limb]:
    limbs = {limb.name: limb for limb in draft_limbs(moulds)}
    return [limbs[name] for name in LIMBS]


def _farthest_points(points: Array, count: int) -> Array:
    chosen, gaps = np.zeros(count, int), np.full(len(points), np.inf)
    for slot in range(1, count):
        gaps = np.minimum(gaps, ((points - points[chosen[slot - 1]]) ** 2).sum(axis=1))
        chosen[slot] = gaps.argmax()
    return chosen


def limb_patterns(moulds: Moulds, seed: int) -> list[LimbPattern]:
    patterns = []
    for limb, (count, probes) in zip(_limbs(moulds), LIMBS.values(), strict=True):
        vertices, faces = limb.solid()
        mesh = trimesh.Trimesh(vertices[limb.present].mean(dim=0).numpy(), faces, process=False)
        points, face = trimesh.sample.sample_surface(mesh, 24 * count, seed=seed)[:2]
        points, face = points[points[:, 0] > 0], face[points[:, 0] > 0]
        chosen = _farthest_points(points, count)
        corners = torch.tensor(mesh.faces[face[chosen]])
        barycentric = trimesh.triangles.points_to_barycentric(mesh.triangles[face[chosen]], points[chosen])
        weights = torch.tensor(barycentric).float()
        places = (limb.places()[limb.present].mean(dim=0)[corners] * weights[..., None]).sum(dim=1)
        if isinstance(limb, PanelLimb):
            facing = np.flatnonzero(places[:, 2] < -0.97)
        else:
            facing = np.flatnonzero(mesh.face_normals[face[chosen]] @ [-0.5, 0.7, 0.5] > 0.4)
        spread = facing[_farthest_points(points[chosen][facing], probes)]
        patterns.append(LimbPattern(corners, weights, places, places[spread[np.lexsort(places[spread, :2].numpy().T)]]))
    return patterns


@dataclass(frozen=True, eq=False)
class LimbSamples:
    """Points on limbs, in tensors of shape (chairs, limbs, n, ...). `chosen` indexes each limb's pattern."""

    points: Tensor
    normals: Tensor
    places: Tensor
    half_sizes: Tensor
    present: Tensor
    chosen: Tensor

    def rows(self, rows: Tensor, device: torch.device) -> "LimbSamples":
        each_chair = (self.points, self.normals, self.places, self.half_sizes, self.present)
        return LimbSamples(*(values[rows].to(device) for values in each_chair), chosen=self.chosen)  # type: ignore[misc]


def sample_limbs(moulds: Moulds, patterns: list[LimbPattern], count: int) -> LimbSamples:
    columns = []
    for limb, pattern in zip(_limbs(moulds), patterns, strict=True):
        chosen = torch.randint(len(pattern.corners), (count,))
        corners, weights = pattern.corners[chosen], pattern.weights[chosen, :, None]
        triangles = limb.solid()[0][:, corners]
        normals = torch.linalg.cross(triangles[:, :, 1] - triangles[:, :, 0], triangles[:, :, 2] - triangles[:, :, 0])
        places = (limb.places()[:, corners] * weights).sum(dim=2)
        normals = torch.nn.functional.normalize(normals, dim=-1, eps=1e-20)
        columns.append(
            ((triangles * weights).sum(dim=2), normals, places, limb.half_size(), limb.present, chosen[None])
        )
    stacked = (torch.stack(column, dim=1) for column in zip(*columns, strict=True))
    points, normals, places, half_sizes, present, chosen = stacked
    return LimbSamples(points, normals, places, half_sizes, present, chosen[0])
