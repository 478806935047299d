"""How far shapes are from each other: the Chamfer distance, and the Fréchet distance between sets."""

from itertools import combinations

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors
from bodyaware_studio.networks import mlp
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.moulds.drafting import meshes
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus

_POINTS, _FEATURES = 512, 16


def point_cloud(mesh: Mesh) -> Array:
    """Return random points on a mesh, at true size and centred over the origin."""
    random, areas = np.random.default_rng(0), np.linalg.norm(face_area_vectors(mesh.vertices, mesh.faces), axis=1)
    corners = mesh.vertices[mesh.faces[random.choice(len(areas), _POINTS, p=areas / areas.sum())]]
    points = np.einsum("nk,nkd->nd", random.dirichlet(np.ones(3), _POINTS), corners)
    return (points - mesh.bounds.mean(axis=0) * [1, 0, 1]).astype(np.float32)


def mean_chamfer_distance(clouds: Array) -> float:
    """Return the mean Chamfer distance between each two clouds, which measures their variety."""
    pairs = combinations([KDTree(cloud) for cloud in clouds], 2)
    return float(np.mean([a.query(b.data)[0].mean() + b.query(a.data)[0].mean() for a, b in pairs]))


def corpus_clouds(count: int, seed: int) -> tuple[Array, Tensor]:
    """Return clouds of random chairs of parts from the corpus, and the index of each chair's family."""
    plans, numbers = sample_corpus(count, seed)
    return np.array([point_cloud(draft(plan).surface) for plan in plans]), torch.tensor(numbers)


def moulded_clouds(count: int, seed: int) -> Array:
    return np.array([point_cloud(mesh) for mesh in meshes(sample_moulds(count, seed))])


class StyleClassifier(nn.Module):
    """A small PointNet that tells the corpus's families apart. It trains when made, from a fixed seed."""

    def __init__(self, chairs: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.of_point, self.of_shape = mlp(3, 32, 64), mlp(64, 64, _FEATURES)
        self.head = nn.Linear(_FEATURES, len(FAMILIES))
        clouds, families = corpus_clouds(chairs, 101)
        optimiser = torch.optim.Adam(self.parameters(), 3e-3)
        for rows in torch.randint(chairs, (chairs, 32)):
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(self.head(self(clouds[rows.numpy()])), families[rows]))
            optimiser.step()
        self.requires_grad_(False)

    def forward(self, clouds: Array) -> Tensor:
        return self.of_shape(self.of_point(5 * (torch.tensor(clouds) - torch.tensor([0, 0.45, 0]))).max(dim=1).values)

    def features(self, clouds: Array) -> Array:
        return np.concatenate([self(each).double().numpy() for each in np.split(clouds, range(500, len(clouds), 500))])


def frechet_distance(a: Array, b: Array) -> float:
    """Return the Fréchet distance between Gaussians that are fitted to two (n, features) sets."""
    shared = np.sqrt(np.abs(np.linalg.eigvals(np.cov(a.T) @ np.cov(b.T)))).sum()
    return float(((a.mean(axis=0) - b.mean(axis=0)) ** 2).sum() + np.trace(np.cov(a.T) + np.cov(b.T)) - 2 * shared)
