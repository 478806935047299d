"""The `points` generator, after SP-GAN: each limb's code deforms a fixed sphere of points, which is then meshed.

The latent code is three local codes, one for each region: the seat, the back and the rest. A region also reads the
codes of the regions before it, so that it stays attached to them. So a new back leaves the seat as it was.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import sample_present
from bodyaware_studio.generators.moulded import GEOMETRY_SIZE, LIMBS, MouldedGenerator, as_array
from bodyaware_studio.geometry.level_set import DistanceBlock, moving_least_squares
from bodyaware_studio.networks import mlp

_FEATURES, _EMBEDDING = 20, 12
SEAT, BACK, REST = range(3)
REGION_OF_AXIS = (*[SEAT] * 10, *[BACK] * 12, *[REST] * 8, SEAT)  # the last is the roundness of all edges
REGION_OF_LIMB = tuple({"seat_board": SEAT, "back_shell": BACK, "back_pad": BACK}.get(name, REST) for name in LIMBS)


def mask_by_region(codes: Tensor) -> Tensor:
    """Return (regions, batch, size) codes, zeroed where a region does not read them. Every region reads the style."""
    regions = torch.tensor([*REGION_OF_AXIS, *[SEAT] * (codes.shape[1] - GEOMETRY_SIZE)], device=codes.device)
    return codes * (regions <= torch.arange(REST + 1, device=codes.device)[:, None, None])


class PointGenerator(MouldedGenerator):
    fillet = 0.012
    cloud_places: Tensor
    cloud_limbs: Tensor

    def __init__(self, width: int = 192) -> None:
        super().__init__(6 * _FEATURES, width)
        self.embedding = nn.Embedding(len(LIMBS), _EMBEDDING)
        self.features = mlp(12 + _EMBEDDING, 96, 96, _FEATURES - 4)
        self.mapping = mlp(self.code_size, 64, GEOMETRY_SIZE)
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
        """Apply the mapping, which starts at zero and learns from the discriminator alone, then decode the limbs."""
        regions = torch.tensor(REGION_OF_AXIS, device=codes.device).expand(1, len(codes), -1)
        moves = self.mapping(mask_by_region(codes)).gather(0, regions)[0]
        return self.decode_limbs(torch.cat([codes[:, :GEOMETRY_SIZE] + moves, codes[:, GEOMETRY_SIZE:]], dim=1))

    def decode_limbs(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        masked = mask_by_region(codes)
        hidden = torch.cat([nn.functional.silu(self.trunk(masked)), masked], dim=2)
        # The limbs of a region are adjacent, so each region needs only its own rows of the last layer.
        sizes = [6 * _FEATURES * REGION_OF_LIMB.count(region) for region in range(len(masked))]
        rows = zip(hidden, self.to_limbs.weight.split(sizes), self.to_limbs.bias.split(sizes), strict=True)
        limbs = torch.cat([nn.functional.linear(*each) for each in rows], dim=1)
        return limbs.reshape(len(codes), len(LIMBS), -1), self.presence(codes[:, GEOMETRY_SIZE:])

    def deform(self, limb_codes: Tensor, limbs: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """Return points and unit normals, each (batch, n, 3), for n `places` on the unit cubes of sorted `limbs`."""
        sphere = nn.functional.normalize(places, dim=-1)
        rim = places.sign() * places.abs() ** 12  # marks the edges, where the normal turns fast
        encoded = [sphere, torch.sin(3 * places), torch.cos(3 * places), 2 * rim, self.embedding(limbs)]
        learned = self.features(torch.cat(encoded, dim=-1))
        features = torch.cat([torch.ones_like(places[:, :1]), places, learned], dim=1)
        present, counts = limbs.unique_consecutive(return_counts=True)
        maps = limb_codes.unflatten(-1, (_FEATURES, 6))
        by_limb = zip(present.tolist(), features.split(counts.tolist()), strict=True)
        outputs = torch.cat([rows @ maps[:, limb] for limb, rows in by_limb], dim=1)
        return 0.1 * outputs[..., :3], nn.functional.normalize(outputs[..., 3:], dim=-1, eps=1e-3)

    def surface_points(self, codes: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        points, _ = self.deform(limb_codes, self.probe_limbs, self.probe_places)
        return sample_present(points, presence[:, self.probe_limbs] > 0)

    def surface_distances(self, codes: Tensor, points: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        cloud = self.deform(limb_codes, self.cloud_limbs[::3], self.cloud_places[::3])[0]
        return torch.cdist(points, cloud).masked_fill(presence[:, None, self.cloud_limbs[::3]] < 0, 1.0).amin(dim=2)

    def blocks(self, limb_codes: Tensor, limbs: list[int]) -> Iterator[DistanceBlock]:
        points, normals = self.deform(limb_codes[None], self.cloud_limbs, self.cloud_places)
        for limb in limbs:
            rows = self.cloud_limbs == limb
            yield moving_least_squares(as_array(points[0, rows]), as_array(normals[0, rows]))
