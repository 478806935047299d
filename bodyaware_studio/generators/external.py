"""Presents anyone's generator as one of ours, so that it can be conditioned. Only its meshes are seen."""

from collections.abc import Mapping
from functools import partial
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import DEFAULT_WOOD
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.style import BARE_SLOTS, Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.geometry.mesh import Mesh, box

LARGEST_LATENT_SIZE = 1024
_PROBES, _USUAL_KG = 12, 80.0
_NO_CHAIR = box((-0.01, 0.0, -0.01), (0.01, 0.01, 0.01))  # stands for a code that decodes to nothing


class MeshDecoder(Protocol):
    """What a generator must offer to be conditioned."""

    latent_size: int

    def decode(self, z: Array) -> tuple[Array, Array]:
        """Return the vertices and the triangles of a standard normal code's chair: in metres, Y up, facing +Z."""


def mesh_chair(vertices: Array, faces: Array) -> Chair:
    """Return an adult's chair of this mesh. An empty or a non-finite one, as a network may give, has no seat."""
    vertices, faces = np.ascontiguousarray(vertices, float), np.ascontiguousarray(faces, np.int64)
    if not faces.size or not np.isfinite(vertices).all():
        return MeshChair(_NO_CHAIR, scale=1.0)
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or not 0 <= faces.min() <= faces.max() < len(vertices):
        raise InputError("mesh: it must be (n, 3) vertices, and (m, 3) faces that count them from 0.")
    return MeshChair(Mesh(vertices, faces), scale=1.0)


def decoded_chair(decoder: MeshDecoder, z: Array) -> Chair:
    if not (isinstance(mesh := decoder.decode(z), tuple | list) and len(mesh) == 2):
        raise InputError("generator: `decode` must return two arrays, the vertices and the faces.")
    return mesh_chair(*mesh)


class ExternalGenerator(Generator):
    """A generator of one style, which is that of most of its chairs. A proxy reads its code, and needs no gradient."""

    code_limit = 3.5  # few generators have learned anything further out

    def __init__(self, decoder: MeshDecoder) -> None:
        size = getattr(decoder, "latent_size", None)
        if not (
            isinstance(size, int | np.integer)
            and 1 <= size <= LARGEST_LATENT_SIZE
            and callable(getattr(decoder, "decode", 0))
        ):
            raise InputError(f"generator: it needs a `latent_size` from 1 to {LARGEST_LATENT_SIZE}, and `decode(z)`.")
        chairs = [decoded_chair(decoder, z) for z in np.random.default_rng(0).standard_normal((_PROBES, size))]
        found = [(chair, prepared, seat) for chair in chairs if (seat := (prepared := chair.prepare()).seat)]
        if not found:
            raise InputError("generator: none of its chairs has a seat. They must be in metres, with Y up, facing +Z.")
        traits = [
            (seat.back is not None, any(seat.arms), check_tipping(chair, prepared, _USUAL_KG).passes)
            for chair, prepared, seat in found
        ]
        backed, armed, stands = np.mean(traits, axis=0) >= 0.5
        style = Style(back="pad" if backed else "none", arms="open" if armed else "none")
        super().__init__({slot: BARE_SLOTS[slot] for slot in ("back", "arms")}, (style,), int(size))
        # If hardly any of its chairs would stand, such as ones without legs, avoiding that would drown out comfort.
        self.must_stand, self._decode = bool(stands), partial(decoded_chair, decoder)

    def codes_of(self, z: Tensor) -> Tensor:
        """Return the codes of a batch of the decoder's own."""
        return torch.cat([z, self.style_features(torch.full((len(z),), self.style_index(self.styles[0])))], dim=1)

    def _from_noise(self, noise: Tensor) -> Tensor:
        return self.codes_of(noise[:, -self.geometry_size :])

    def with_default_style(self, codes: Tensor, default_style: Mapping[str, str]) -> Tensor:
        return codes

    def descriptors(self, codes: Tensor) -> Tensor:
        return codes[:, : self.geometry_size]

    def appearance(self, codes: Tensor) -> Tensor:
        return self.descriptors(codes)

    def build(self, code: Tensor, wood: str = DEFAULT_WOOD) -> Chair:
        return self._decode(code[0, : self.geometry_size].double().numpy())
