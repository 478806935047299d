"""The `parts` generator, after ShapeAssembly: a VAE's decoder fills in a chair program."""

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.assembly.drafting import draft
from bodyaware_studio.chairs.blueprint import PROPORTION_RANGES, PROPORTIONS, Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.generators.base import FORM_CODE_SIZE, STYLE_FEATURES, Generator, spread_over
from bodyaware_studio.networks import perceptron

_CLAMP_ROUNDING = 0.15  # in standard deviations; a hard clamp would leave a warp no gradient to return by


class PartsGenerator(Generator):
    mean: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(FORM_CODE_SIZE + STYLE_FEATURES, len(PROPORTIONS))
        self.curved = perceptron(FORM_CODE_SIZE + STYLE_FEATURES, 128, 128, len(PROPORTIONS))
        self.register_buffer("mean", torch.zeros(len(PROPORTIONS)))
        self.register_buffer("spread", torch.ones(len(PROPORTIONS)))

    def proportions(self, form_and_style: Tensor) -> Tensor:
        """In standard deviations of the corpus."""
        return self.linear(form_and_style) + self.curved(form_and_style)

    def blueprint(self, codes: Tensor) -> Blueprint:
        values = self.mean + self.spread * self.proportions(self.form_and_style(codes))
        low, high = PROPORTION_RANGES.to(values)
        rounding = _CLAMP_ROUNDING * self.spread
        softplus = nn.functional.softplus
        return Blueprint(
            self.styles(codes),
            low + rounding * (softplus((values - low) / rounding) - softplus((values - high) / rounding)),
        )

    def surface_points(self, codes: Tensor) -> Tensor:
        return spread_over(*draft(self.blueprint(codes)).probes())

    @torch.inference_mode()
    def build(self, code: Tensor) -> Chair:
        plan = self.blueprint(code.to(self.device))
        program = draft(Blueprint(plan.styles.cpu(), plan.values.cpu()))
        return Chair.of_parts(tuple(program.solids()), program.text())
