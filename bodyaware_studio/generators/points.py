"""The `points` generator, after SP-GAN: fixed spheres of points are deformed by per-point codes.

Each limb has a sphere, and each point takes its limb's code, which comes from the local codes of its region. Moving
least squares meshes the cloud.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import spread_over
from bodyaware_studio.generators.local_codes import BACK, REGION_OF_AXIS, REGION_OF_LIMB, as_each_region_reads
from bodyaware_studio.generators.moulded import FORM_SIZE, LIMBS, MouldedGenerator, as_array
from bodyaware_studio.geometry.level_set import Block, moving_least_squares
from bodyaware_studio.networks import perceptron

_FEATURES = 20
_EMBEDDING = 12


class PointGenerator(MouldedGenerator):
    fillet = 0.012
    cloud_places: Tensor
    cloud_limbs: Tensor

    def __init__(self, width: int = 192) -> None:
        super().__init__(6 * _FEATURES, width)
        self.embedding = nn.Embedding(len(LIMBS), _EMBEDDING)
        self.features = perceptron(12 + _EMBEDDING, 96, 96, _FEATURES - 4)
        self.mapping = perceptron(self.code_size, 64, FORM_SIZE)
        for weights in self.mapping[-1].parameters():
            nn.init.zeros_(weights)
        counts = torch.tensor([points for points, _ in LIMBS.values()])
        self.register_buffer("cloud_limbs", torch.arange(len(LIMBS)).repeat_interleave(counts), persistent=False)
        self.register_buffer("cloud_places", torch.zeros(int(counts.sum()), 3))

    def with_back_of(self, code: Tensor, other: Tensor) -> Tensor:
        mixed, axes = code.clone(), [axis for axis, region in enumerate(REGION_OF_AXIS) if region == BACK]
        mixed[:, axes] = other[:, axes]
        return mixed

    def limb_codes(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """The mapping starts as nothing, and learns from the discriminator alone."""
        regions = torch.tensor(REGION_OF_AXIS, device=codes.device).expand(1, len(codes), -1)
        moves = self.mapping(as_each_region_reads(codes)).gather(0, regions)[0]
        return self.decoded(torch.cat([codes[:, :FORM_SIZE] + moves, codes[:, FORM_SIZE:]], dim=1))

    def decoded(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        read = as_each_region_reads(codes)
        hidden = torch.cat([nn.functional.silu(self.trunk(read)), read], dim=2)
        # The limbs of a region stand together, so each region needs only its own rows of the last layer.
        sizes = [6 * _FEATURES * REGION_OF_LIMB.count(region) for region in range(len(read))]
        rows = zip(hidden, self.to_limbs.weight.split(sizes), self.to_limbs.bias.split(sizes), strict=True)
        limbs = torch.cat([nn.functional.linear(*each) for each in rows], dim=1)
        return limbs.reshape(len(codes), len(LIMBS), -1), self.presence(codes[:, FORM_SIZE:])

    def deform(self, limb_codes: Tensor, limbs: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """Points and unit normals, each (batch, n, 3), for n `places` on the unit cubes of sorted `limbs`."""
        sphere = nn.functional.normalize(places, dim=-1)
        rim = places.sign() * places.abs() ** 12  # tells the edges, where the normal turns fast
        learned = self.features(
            torch.cat([sphere, torch.sin(3 * places), torch.cos(3 * places), 2 * rim, self.embedding(limbs)], dim=-1)
        )
        features = torch.cat([torch.ones_like(places[:, :1]), places, learned], dim=1)
        present, counts = limbs.unique_consecutive(return_counts=True)
        maps = limb_codes.unflatten(-1, (_FEATURES, 6))
        outputs = torch.cat(
            [own @ maps[:, limb] for limb, own in zip(present.tolist(), features.split(counts.tolist()), strict=True)],
            dim=1,
        )
        return 0.1 * outputs[..., :3], nn.functional.normalize(outputs[..., 3:], dim=-1, eps=1e-3)

    def surface_points(self, codes: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        return spread_over(
            self.deform(limb_codes, self.probe_limbs, self.probe_places)[0], presence[:, self.probe_limbs] > 0
        )

    def misses(self, codes: Tensor, points: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        cloud = self.deform(limb_codes, self.cloud_limbs[::3], self.cloud_places[::3])[0]
        return torch.cdist(points, cloud).masked_fill(presence[:, None, self.cloud_limbs[::3]] < 0, 1.0).amin(dim=2)

    def blocks(self, limb_codes: Tensor, limbs: list[int]) -> Iterator[Block]:
        points, normals = self.deform(limb_codes[None], self.cloud_limbs, self.cloud_places)
        for limb in limbs:
            own = self.cloud_limbs == limb
            yield moving_least_squares(as_array(points[0, own]), as_array(normals[0, own]))
