"""A fast, differentiable stand-in for the simulator's score, used only to train warps."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import FEATURES, SIZES, standardise
from bodyaware_studio.networks import mlp
from bodyaware_studio.scoring.discomfort import COMPONENTS
from bodyaware_studio.scoring.objective import FAILED_COST, chair_cost

_WIDTH, _BLOCKS = 192, 3
_CLEARANCE_SCALE_M = 0.025  # clearances are linear within about this much, and compressed beyond
_CLEARANCES = 8
_LOCK_WEIGHT = 0.1
# Every generator must have these slots, each with "none" as its first choice. So many of their choices are shared.
_SHARED_SLOTS = {"back": 5, "arms": 3}


class ComfortPrediction(NamedTuple):
    terms: Tensor  # the discomfort's `COMPONENTS`; that for rising is not yet weighted by the use
    failure: Tensor  # the logit of the chance that the chair cannot be sat in, or tips

    def failure_loss(self, failed: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self.failure, failed)


class ComfortProxy(nn.Module):
    """Predicts a sitter's discomfort from a chair's descriptors, and the features of a body and setting.

    `gauge` predicts the chair's measured sizes. Only it and `of_traits` depend on the generator.
    """

    def __init__(self, generator: Generator) -> None:
        super().__init__()
        descriptors = generator.descriptors(generator.code(0)).shape[1]
        choices = sum(_SHARED_SLOTS.values())
        self.gauge = nn.ModuleList([nn.Linear(descriptors, len(SIZES)), mlp(descriptors, 96, 96, len(SIZES))])
        self.of_traits = nn.Linear(descriptors, _WIDTH, bias=False)
        nn.init.zeros_(self.of_traits.weight)
        self.of_fit = nn.Linear(len(SIZES) + choices + len(FEATURES) + _CLEARANCES, _WIDTH)
        self.blocks = nn.ModuleList(mlp(_WIDTH, _WIDTH, _WIDTH) for _ in range(_BLOCKS))
        self.head = nn.Linear(_WIDTH, len(COMPONENTS) + 1)

    def sizes(self, descriptors: Tensor) -> Tensor:
        """Return the predicted `SIZES`, in metres and degrees."""
        usual, spread = descriptors.new_tensor(list(SIZES.values())).T
        return usual + spread * (self.gauge[0](descriptors) + self.gauge[1](descriptors))

    def forward(self, descriptors: Tensor, style: Tensor, sizes: Tensor, features: Tensor) -> ComfortPrediction:
        """Predict each sit. `sizes` are NaN where a chair has no such part."""
        # The weight of rising is hidden from the network, because `discomfort_of` applies it afterwards.
        inputs = standardise(features, FEATURES) * features.new_tensor([name != "rising" for name in FEATURES])
        fit = torch.cat([standardise(sizes, SIZES).nan_to_num(), style, inputs, _clearances(sizes, features)], dim=1)
        hidden = self.of_fit(fit) + self.of_traits(descriptors)
        for block in self.blocks:
            hidden = hidden + block(nn.functional.silu(hidden))
        outputs = self.head(hidden)
        return ComfortPrediction(nn.functional.softplus(outputs[:, 1:] - 1), outputs[:, 0] - 4)

    def of_codes(self, generator: Generator, codes: Tensor, features: Tensor) -> tuple[ComfortPrediction, Tensor]:
        """Return the prediction for each code, and the sizes on which it rests."""
        sizes = with_absent_parts(generator, codes, self.sizes(descriptors := generator.descriptors(codes)))
        return self(descriptors, shared_style(generator, codes), sizes, features), sizes

    def with_locks(
        self, generator: Generator, codes: Tensor, features: Tensor, locked: Tensor
    ) -> tuple[ComfortPrediction, Tensor, Tensor]:
        """Predict with the locked sizes in force. Also return the sizes, and a loss for the locks that codes miss."""
        own = self.sizes(descriptors := generator.descriptors(codes))
        enforced = torch.where(locked.isfinite(), locked, own)
        sizes = with_absent_parts(generator, codes, enforced)
        errors = nn.functional.huber_loss(
            standardise(own, SIZES), standardise(enforced, SIZES), reduction="none", delta=0.5
        )
        prediction = self(descriptors, shared_style(generator, codes), sizes, features)
        return prediction, sizes, _LOCK_WEIGHT * (errors * sizes.isfinite()).sum(dim=1)


def shared_style(generator: Generator, codes: Tensor) -> Tensor:
    """Return the one-hot features of each code's back and arms."""
    return torch.cat([codes[:, generator.columns_of(slot)][:, :count] for slot, count in _SHARED_SLOTS.items()], dim=1)


def with_absent_parts(generator: Generator, codes: Tensor, sizes: Tensor) -> Tensor:
    """Return the sizes, with NaN for those of a back or of arms that the style lacks."""
    backless, armless = (codes[:, generator.columns_of(slot).start] > 0.5 for slot in _SHARED_SLOTS)
    lacks = {"back_angle": backless, "back_height": backless, "arm_height": armless}
    absent = torch.stack([lacks.get(name, torch.zeros_like(armless)) for name in SIZES], dim=1)
    return sizes.masked_fill(absent, torch.nan)


def by_name(sizes: Tensor, features: Tensor) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """Split the columns of the sizes and of the features into two dictionaries."""
    return dict(zip(SIZES, sizes.T, strict=True)), dict(zip(FEATURES, features.T, strict=True))


def _clearances(sizes: Tensor, features: Tensor) -> Tensor:
    """Return the clearances to which comfort is most sensitive, since a network is slow to learn them by itself."""
    size, feature = by_name(sizes, features)
    raised = feature["cushion"] - feature["cushion_sink"] - feature["foam_sink"]
    over_knee = size["seat_height"] + raised - feature["popliteal_height"] - feature["shoe"] - feature["footrest"]
    under_table = feature["table"] - size["seat_height"] - raised
    differences = [
        over_knee,
        over_knee - feature["best_footrest"] * torch.relu(over_knee + 0.012),
        size["seat_depth"] - 0.87 * feature["buttock_popliteal_length"],
        size["seat_width"] - 1.2 * feature["seated_hip_breadth"],
        size["arm_height"] - raised - feature["elbow_rest_height"],
        feature["at_table"] * (under_table - feature["elbow_rest_height"] - 0.025),
        feature["at_table"] * (under_table - feature["apron"] - feature["thigh_clearance"] - 0.025),
        feature["at_table"] * (feature["table"] - feature["apron"] - size["seat_height"] - size["arm_height"]),
    ]
    return torch.asinh(torch.stack(differences, dim=1).nan_to_num() / _CLEARANCE_SCALE_M)


def discomfort_of(terms: Tensor, features: Tensor) -> Tensor:
    """Sum the terms, with that for rising weighted by the use."""
    rising = features[:, list(FEATURES).index("rising")]
    return terms.sum(dim=1) + (rising - 1) * terms[:, list(COMPONENTS).index("rising")]


def expected_cost(
    prediction: ComfortPrediction, sizes: Tensor, features: Tensor, pose_error_cm: Tensor | None = None
) -> Tensor:
    """Return each chair's cost, plus the cost of a failure weighted by its chance."""
    cost: Tensor = chair_cost(discomfort_of(prediction.terms, features), *by_name(sizes, features), pose_error_cm)
    return cost + prediction.failure.sigmoid() * FAILED_COST
