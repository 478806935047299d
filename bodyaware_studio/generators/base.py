"""The interface that every generator implements, so that conditioning and refining are written once."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Self

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import DEFAULT_WOOD
from bodyaware_studio.chairs.proportions import PROPORTIONS, scaled_value
from bodyaware_studio.generators.latent import LatentSpace
from bodyaware_studio.generators.warp import Condition, Warp
from bodyaware_studio.networks import load_weights

SURFACE_POINTS = 160
# The proportions that refining searches, with their standard deviations among generated chairs.
SEARCH_SPREADS = {
    "seat_height": 0.02, "seat_depth": 0.03, "seat_width": 0.03, "seat_slope": 2.8, "seat_cup": 0.01,
    "seat_dish": 0.006, "seat_roll": 0.006, "back_angle": 5.0, "back_height": 0.02, "back_cup": 0.015,
    "back_lumbar": 0.008, "lumbar_height": 0.026, "back_opening": 0.07, "rail_height": 0.012,
    "headrest_height": 0.015, "arm_height": 0.027, "arm_reach": 0.05, "arm_width": 0.01, "dish_position": 0.02,
    "headrest_reach": 0.04,
}  # fmt: skip


def sample_present(points: Tensor, present: Tensor) -> Tensor:
    """Return `SURFACE_POINTS` of the (batch, n, 3) points, taken evenly from those that are present."""
    order = torch.argsort(~present, dim=1, stable=True)
    picks = torch.arange(SURFACE_POINTS, device=order.device) * present.sum(dim=1, keepdim=True) // SURFACE_POINTS
    return points.gather(1, order.gather(1, picks)[..., None].expand(-1, -1, 3))


class Generator(LatentSpace, ABC):
    """A network that turns latent codes into chairs. An entry in `GENERATORS` registers it."""

    search_generations = 2  # of CMA-ES in refining; more are affordable if chairs are quick to make
    must_stand = True  # whether conditioning counts a chair that tips as a failure

    @classmethod
    def load(cls, name: str) -> Self:
        """Return the trained network that is registered under this name."""
        return load_weights(cls(), f"{name}-generator")  # type: ignore[call-arg]

    def load_warp(self, name: str, condition: Condition) -> nn.Module:
        """Return the trained network that maps a batch of codes and conditions to conditioned codes."""
        return load_weights(Warp.for_condition(self, condition), f"{name}-{condition}-warp")

    def surface_points(self, codes: Tensor) -> Tensor:
        """Return (batch, SURFACE_POINTS, 3) points on the left half of each chair, differentiable in the codes.

        Only conditioning on a pose needs them.
        """
        raise NotImplementedError

    @abstractmethod
    def descriptors(self, codes: Tensor) -> Tensor:
        """Return (batch, n) numbers of about unit size that fully describe each chair, differentiable in the codes."""

    @abstractmethod
    def appearance(self, codes: Tensor) -> Tensor:
        """Return the descriptors of each chair's appearance, which conditioning should change as little as it can."""

    @abstractmethod
    def build(self, code: Tensor, wood: str = DEFAULT_WOOD) -> Chair:
        """Return the chair of one (1, size) code, before anything is locked or sized."""

    def fitted_out(self, chair: Chair, seed: int, chosen: Mapping[str, str], fabric: str) -> Chair:
        """Return a chair that `build` made, with those of the chosen parts that no code holds, such as upholstery."""
        return chair

    def searchable(self, sizes: Collection[str]) -> Collection[str]:
        """Return the proportions that `perturbed` can move in a chair that has these sizes."""
        return sizes

    def perturbed(self, code: Tensor, chair: Chair, moves: Mapping[str, float], locked: Mapping[str, float]) -> Chair:
        """Return the code's chair with some proportions moved, each by a number of standard deviations."""
        values = {
            name: PROPORTIONS[name].unit.rounded(
                chair.parameters[name] + move * scaled_value(name, SEARCH_SPREADS[name], chair.scale)
            )
            for name, move in moves.items()
        }
        return chair.with_parameters(values, locked)

    def with_back_of(self, code: Tensor, other: Tensor) -> Tensor:
        """Return the code with the shape of the other's back. Only generators with local codes implement this."""
        raise NotImplementedError
