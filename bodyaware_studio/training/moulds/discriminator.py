"""SP-GAN's discriminator, which scores a cloud as a whole and each of its points, and its least-squares losses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.moulded import LIMBS
from bodyaware_studio.networks import perceptron

_WIDTH, _ENLARGEMENT = 48, 2.0
_MIDDLE_M, _SCALE_M = (0.15, 0.45, 0.0), 0.12


class DiscriminatorScores(NamedTuple):
    shapes: Tensor
    points: Tensor  # of those that are present
    features: Tensor  # (batch, n): its first hidden layer


class Discriminator(nn.Module):
    """Each point comes from a known place on a known sphere. So where the paper pools its points, this reads the whole
    cloud in order; and it scores each point by its place, its position and what it made of the whole."""

    def __init__(self, points_per_limb: int) -> None:
        super().__init__()
        self.of_shape = perceptron(len(LIMBS) * (3 * points_per_limb + 1), 4 * _WIDTH, 4 * _WIDTH, _WIDTH)
        self.places = nn.Parameter(torch.randn(len(LIMBS), points_per_limb, _WIDTH))
        self.of_point = nn.Linear(3, _WIDTH)
        self.shape_score, self.point_score = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)

    def forward(self, points: Tensor, present: Tensor) -> DiscriminatorScores:
        """For (batch, limbs, n, 3) points."""
        points = (points - points.new_tensor(_MIDDLE_M)) / _SCALE_M * present[..., None, None]
        middles = points.mean(dim=2, keepdim=True)
        # Its first point gives way to the limb's middle. The rest are told from there, and enlarged.
        cloud = torch.cat([middles, _ENLARGEMENT * (points - middles)[:, :, 1:]], dim=2)
        features = self.of_shape[:2](torch.cat([cloud.flatten(1), present], dim=1))
        shape = self.of_shape[2:](features)
        chairs, limbs = present.nonzero(as_tuple=True)
        own = self.of_point(points[present]) + self.places[limbs] + shape[chairs, None]
        return DiscriminatorScores(
            self.shape_score(nn.functional.silu(shape))[:, 0], self.point_score(nn.functional.silu(own)), features
        )


def missed(scores: DiscriminatorScores, wanted: float) -> Tensor:
    """1 is wanted of the corpus's chairs, and 0 of the generator's."""
    return 0.5 * ((scores.shapes - wanted).square().mean() + (scores.points - wanted).square().mean())


def unlike(made: Tensor, real: Tensor) -> Tensor:
    """Feature matching (Salimans et al. 2016), of means and of mean squares. The gaps of two halves of the batch are
    multiplied, as a squared gap would also reward a lack of variety."""
    middle, spread = real.mean(dim=0), real.std(dim=0) + 0.1
    made, real = (torch.cat([z := (each - middle) / spread, 0.5 * z.square()], dim=1) for each in (made, real))
    first, second = (half.mean(dim=0) for half in (made - real).chunk(2))
    return (first * second).mean()
