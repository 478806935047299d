"""SP-GAN's discriminator, which scores a cloud as a whole and each of its points, and its least-squares losses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.moulded import LIMBS
from bodyaware_studio.networks import mlp

_WIDTH, _ENLARGEMENT = 48, 2.0
_MIDDLE_M, _SCALE_M = (0.15, 0.45, 0.0), 0.12


class DiscriminatorScores(NamedTuple):
    shapes: Tensor
    points: Tensor  # of those that are present
    features: Tensor  # (batch, n): the first hidden layer

    def loss(self, target: float) -> Tensor:
        """Return the least-squares loss against a target, which is 1 for real chairs and 0 for generated ones."""
        return 0.5 * ((self.shapes - target).square().mean() + (self.points - target).square().mean())


class Discriminator(nn.Module):
    """Scores clouds whose points each come from a known place on a limb.

    So where the paper pools its points, this network reads the whole cloud in order.
    """

    def __init__(self, points_per_limb: int) -> None:
        super().__init__()
        self.of_shape = mlp(len(LIMBS) * (3 * points_per_limb + 1), 4 * _WIDTH, 4 * _WIDTH, _WIDTH)
        self.places = nn.Parameter(torch.randn(len(LIMBS), points_per_limb, _WIDTH))
        self.of_point = nn.Linear(3, _WIDTH)
        self.shape_score, self.point_score = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)

    def forward(self, points: Tensor, present: Tensor) -> DiscriminatorScores:
        """Score (batch, limbs, n, 3) points."""
        points = (points - points.new_tensor(_MIDDLE_M)) / _SCALE_M * present[..., None, None]
        middles = points.mean(dim=2, keepdim=True)
        # Each limb's first point is replaced by its middle. The rest are relative to that, and enlarged.
        cloud = torch.cat([middles, _ENLARGEMENT * (points - middles)[:, :, 1:]], dim=2)
        features = self.of_shape[:2](torch.cat([cloud.flatten(1), present], dim=1))
        shape = self.of_shape[2:](features)
        chairs, limbs = present.nonzero(as_tuple=True)
        own = self.of_point(points[present]) + self.places[limbs] + shape[chairs, None]
        return DiscriminatorScores(
            self.shape_score(nn.functional.silu(shape))[:, 0], self.point_score(nn.functional.silu(own)), features
        )


def feature_matching(fake: Tensor, real: Tensor) -> Tensor:
    """Return the feature-matching loss (Salimans et al. 2016) of means and of mean squares."""
    middle, spread = real.mean(dim=0), real.std(dim=0) + 0.1
    fake, real = (torch.cat([z := (each - middle) / spread, 0.5 * z.square()], dim=1) for each in (fake, real))
    # The gaps of the batch's two halves are multiplied, as a squared gap would also reward a lack of variety.
    first, second = (half.mean(dim=0) for half in (fake - real).chunk(2))
    return (first * second).mean()
