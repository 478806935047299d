"""A fast, differentiable stand-in for the simulator's score, used only to train warps."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import FEATURES, SIZES, scaled
from bodyaware_studio.networks import perceptron
from bodyaware_studio.scoring.discomfort import TERMS
from bodyaware_studio.scoring.objective import FAILED_COST, chair_cost

_WIDTH, _BLOCKS = 192, 3
_NOTICED_M = 0.025
_CLEARANCES = 7
_SHARED_SLOTS = ("back", "arms")  # every generator has the same choices for these


class Felt(NamedTuple):
    terms: Tensor  # as in `TERMS`, with getting up before the use's weight
    failure: Tensor  # the logit of the chance that the chair cannot be sat in, or tips


class ComfortProxy(nn.Module):
    """`gauge` tells what a chair will measure. The rest reads those sizes against the body, and is the same for any
    generator, but for the layer that takes in its own traits."""

    def __init__(self, generator: Generator) -> None:
        super().__init__()
        traits = generator.traits(generator.code(0)).shape[1]
        choices = sum(len(generator.slots[slot]) for slot in _SHARED_SLOTS)
        self.gauge = nn.ModuleList([nn.Linear(traits, len(SIZES)), perceptron(traits, 96, 96, len(SIZES))])
        self.of_traits = nn.Linear(traits, _WIDTH, bias=False)
        nn.init.zeros_(self.of_traits.weight)
        self.of_fit = nn.Linear(len(SIZES) + choices + len(FEATURES) + _CLEARANCES, _WIDTH)
        self.blocks = nn.ModuleList(perceptron(_WIDTH, _WIDTH, _WIDTH) for _ in range(_BLOCKS))
        self.head = nn.Linear(_WIDTH, len(TERMS) + 1)

    def sizes(self, traits: Tensor) -> Tensor:
        """As in `SIZES`, in metres and degrees."""
        usual, spread = traits.new_tensor(list(SIZES.values())).T
        return usual + spread * (self.gauge[0](traits) + self.gauge[1](traits))

    def forward(self, traits: Tensor, style: Tensor, sizes: Tensor, facts: Tensor) -> Felt:
        """`sizes` are NaN where a chair has no such part."""
        told = scaled(facts, FEATURES) * facts.new_tensor([name != "rising" for name in FEATURES])
        fit = torch.cat([scaled(sizes, SIZES).nan_to_num(), style, told, _clearances(sizes, facts)], dim=1)
        hidden = self.of_fit(fit) + self.of_traits(traits)
        for block in self.blocks:
            hidden = hidden + block(nn.functional.silu(hidden))
        outputs = self.head(hidden)
        return Felt(nn.functional.softplus(outputs[:, 1:] - 1), outputs[:, 0] - 4)

    def of_codes(self, generator: Generator, codes: Tensor, facts: Tensor) -> tuple[Felt, Tensor]:
        """With the sizes that it took them to have."""
        sizes = with_absent_parts(generator, codes, self.sizes(traits := generator.traits(codes)))
        return self(traits, shared_style(generator, codes), sizes, facts), sizes


def shared_style(generator: Generator, codes: Tensor) -> Tensor:
    return torch.cat([codes[:, generator.columns_of(slot)] for slot in _SHARED_SLOTS], dim=1)


def with_absent_parts(generator: Generator, codes: Tensor, sizes: Tensor) -> Tensor:
    """NaN for the sizes of a back or of arms that the style lacks."""
    backless, armless = (codes[:, generator.columns_of(slot).start] > 0.5 for slot in _SHARED_SLOTS)
    lacks = {"back_angle": backless, "back_height": backless, "arm_height": armless}
    absent = torch.stack([lacks.get(name, torch.zeros_like(armless)) for name in SIZES], dim=1)
    return sizes.masked_fill(absent, torch.nan)


def by_name(sizes: Tensor, facts: Tensor) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    return dict(zip(SIZES, sizes.T, strict=True)), dict(zip(FEATURES, facts.T, strict=True))


def _clearances(sizes: Tensor, facts: Tensor) -> Tensor:
    """The differences on which comfort turns within a few centimetres, which a network is slow to find for itself."""
    size, fact = by_name(sizes, facts)
    raised = fact["cushion"] - fact["cushion_sink"] - fact["foam_sink"]
    over_knee = size["seat_height"] + raised - fact["popliteal_height"] - fact["shoe"] - fact["footrest"]
    under_table = fact["table"] - size["seat_height"] - raised
    differences = [
        over_knee,
        over_knee - fact["best_footrest"] * torch.relu(over_knee + 0.012),
        size["seat_depth"] - 0.87 * fact["buttock_popliteal_length"],
        size["seat_width"] - 1.2 * fact["seated_hip_breadth"],
        size["arm_height"] - raised - fact["elbow_rest_height"],
        fact["at_table"] * (under_table - fact["elbow_rest_height"] - 0.025),
        fact["at_table"] * (under_table - fact["thigh_clearance"] - 0.06),
    ]
    return torch.asinh(torch.stack(differences, dim=1).nan_to_num() / _NOTICED_M)


def discomfort_of(terms: Tensor, facts: Tensor) -> Tensor:
    rising = facts[:, list(FEATURES).index("rising")]
    return terms.sum(dim=1) + (rising - 1) * terms[:, list(TERMS).index("rising")]


def expected_cost(felt: Felt, sizes: Tensor, facts: Tensor, pose_error_cm: Tensor | None = None) -> Tensor:
    cost: Tensor = chair_cost(discomfort_of(felt.terms, facts), *by_name(sizes, facts), pose_error_cm)
    return cost + felt.failure.sigmoid() * FAILED_COST
