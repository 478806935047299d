"""Nguyen et al.'s slice networks: circles become primary slices, which are interpolated and then refined by a CNN."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.growth import youth
from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, INDEX
from bodyaware_studio.body.population import Estimate
from bodyaware_studio.body.slices import BODY_PARTS, SLICES_PER_PART, BodyPart, Slices

SLICE_NETWORKS_RESOURCE = "slice-networks"
_CONTEXT_SIZE = len(CORE_MEASUREMENTS) + 2
_HIDDEN = 64
_CHANNELS = 12


def context_of(values: Array, maleness: Array | float, youth: Array | float = 0.0) -> Array:
    """Return the networks' input beside the circles: the core measurements' logs at the model size, sex and youth."""
    others = np.stack(np.broadcast_arrays(maleness, youth), axis=-1)
    return np.concatenate([np.log(values[..., : len(CORE_MEASUREMENTS)]), others], axis=-1)


def circles(part: BodyPart, context: Tensor) -> Tensor:
    """Return the (batch, girths, angles) radii of circles that have the part's girths."""
    girths = context[:, [INDEX[name] for name in part.girths]].exp()
    return (girths / (2 * torch.pi))[..., None].expand(-1, -1, part.angles)


class PartNetworks(nn.Module):
    """The networks of one body part. Each primary slice has its own, with one hidden ReLU layer."""

    interpolation: Tensor

    def __init__(self, part: BodyPart) -> None:
        super().__init__()
        self.part = part
        girths, inputs = len(part.girths), part.angles + _CONTEXT_SIZE
        self.hidden_weights = nn.Parameter(torch.randn(girths, inputs, _HIDDEN) / inputs**0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(girths, 1, _HIDDEN))
        self.output_weights = nn.Parameter(torch.zeros(girths, _HIDDEN, part.angles))
        self.output_bias = nn.Parameter(torch.zeros(girths, 1, part.angles))
        self.register_buffer("interpolation", torch.tensor(part.interpolation()).float(), persistent=False)
        # A convolution cannot tell where it is, so the CNN also sees a learned positional embedding.
        self.place = nn.Parameter(0.1 * torch.randn(1, _CHANNELS, SLICES_PER_PART, part.angles))
        self.tint = nn.Linear(_CONTEXT_SIZE, _CHANNELS)  # a bias for each channel
        self.first = nn.Conv2d(1, _CHANNELS, 3, dilation=(3, 1))
        self.second = nn.Conv2d(_CHANNELS, _CHANNELS, 3, dilation=(3, 1))
        self.last = nn.Conv2d(_CHANNELS, 1, 3)

    def primary(self, circle: Tensor, context: Tensor) -> Tensor:
        """Return the (batch, girths, angles) radii of the primary slices, from circles and the whitened context."""
        inputs = torch.cat([circle, context[:, None].expand(-1, circle.shape[1], -1)], dim=-1).transpose(0, 1)
        hidden = torch.relu(inputs @ self.hidden_weights + self.hidden_bias)
        return circle * (1 + 0.1 * (hidden @ self.output_weights) + self.output_bias).transpose(0, 1)

    def refine(self, interpolated: Tensor, context: Tensor) -> Tensor:
        """Return the (batch, 50, angles) radii, corrected by the CNN."""
        radii = interpolated[:, None]
        relative = 5 * (radii / radii.mean(dim=(2, 3), keepdim=True) - 1)
        bias = self.tint(context)[..., None, None]
        features = torch.relu(self.first(_pad(relative, 3)) + self.place + 0.3 * bias)
        features = torch.relu(self.second(_pad(features, 3)) + self.place)
        return (radii * (1 + 0.1 * self.last(_pad(features, 1))))[:, 0]


def _pad(grid: Tensor, rows: int) -> Tensor:
    """Pad a grid of radii by wrapping round each slice and reflecting along the part."""
    wrapped = torch.cat([grid[..., -1:], grid, grid[..., :1]], dim=-1)
    return functional.pad(wrapped, (0, 0, rows, rows), mode="reflect")


class SliceNetworks(nn.Module):
    context_mean: Tensor
    context_whitening: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.parts = [PartNetworks(part) for part in BODY_PARTS]
        for networks in self.parts:
            self.add_module(networks.part.name, networks)
        self.register_buffer("context_mean", torch.zeros(_CONTEXT_SIZE))
        self.register_buffer("context_whitening", torch.eye(_CONTEXT_SIZE))

    def whiten(self, context: Tensor) -> Tensor:
        return (context - self.context_mean) @ self.context_whitening

    def stages(self, networks: PartNetworks, context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return a part's primary, interpolated and refined slices."""
        whitened = self.whiten(context)
        primary = networks.primary(circles(networks.part, context), whitened)
        interpolated = networks.interpolation @ primary
        return primary, interpolated, networks.refine(interpolated, whitened)

    @torch.inference_mode()
    def predict(self, estimate: Estimate) -> Slices:
        """Return the slices at the model size."""
        context = torch.tensor(context_of(estimate.at_model_size, estimate.maleness, youth(estimate.age))[None]).float()
        return {each.part.name: self.stages(each, context)[2][0].double().numpy() for each in self.parts}
