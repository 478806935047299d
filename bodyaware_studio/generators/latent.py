"""The latent space of a generator, and the operations on its codes."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.style import Style, styles_with
from bodyaware_studio.networks import perceptron

STYLE_LATENT_SIZE = 4


class LatentSpace(nn.Module):
    """A space of codes: a standard normal form, and then the style as one-hot features.

    A seed's style is decoded from a few more normal numbers. A warp moves only the form, so an armchair stays one.
    """

    _features: Tensor
    reach = math.inf  # how far from 0 a number of the form may go, and still give a chair

    def __init__(self, slots: Mapping[str, tuple[str, ...]], styles: tuple[Style, ...], form_size: int) -> None:
        super().__init__()
        self.slots, self.styles, self.form_size = slots, styles, form_size
        self._sizes = [len(choices) for choices in slots.values()]
        self.code_size = form_size + sum(self._sizes)
        self.style_decoder = perceptron(STYLE_LATENT_SIZE, 64, 64, math.prod(self._sizes))
        places = torch.cartesian_prod(*map(torch.arange, self._sizes)).unbind(dim=1)
        self.register_buffer(
            "_features", torch.cat([nn.functional.one_hot(each) for each in places], dim=1).float(), persistent=False
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def number_of(self, style: Style) -> int:
        """Its place among all the combinations of the slots' choices."""
        places = [choices.index(getattr(style, slot)) for slot, choices in self.slots.items()]
        return int(np.ravel_multi_index(places, self._sizes))

    def style_features(self, numbers: Tensor) -> Tensor:
        return self._features[numbers]

    def choices(self, codes: Tensor) -> Tensor:
        """(batch, slots) int."""
        return torch.stack([each.argmax(dim=1) for each in codes[:, self.form_size :].split(self._sizes, dim=1)], dim=1)

    def columns_of(self, slot: str) -> slice:
        place = list(self.slots).index(slot)
        start = self.form_size + sum(self._sizes[:place])
        return slice(start, start + self._sizes[place])

    def equipped(self, codes: Tensor, needs: Mapping[str, str]) -> Tensor:
        """Each of these slots gets its choice, in the codes that have none."""
        codes = codes.clone()
        for slot, choice in needs.items():
            none, wanted = (self.columns_of(slot).start + self.slots[slot].index(each) for each in ("none", choice))
            codes[:, wanted] += codes[:, none]
            codes[:, none] = 0
        return codes

    def style_of(self, code: Tensor) -> Style:
        places = zip(self.slots.items(), self.choices(code)[0].tolist(), strict=True)
        return Style(**{slot: choices[place] for (slot, choices), place in places})

    def code(self, seed: int, chosen: Mapping[str, str] | None = None) -> Tensor:
        """(1, size), the same on every machine."""
        normal = np.random.default_rng(seed).standard_normal((1, STYLE_LATENT_SIZE + self.form_size))
        code = self._decoded(torch.tensor(normal, dtype=torch.float32, device=self.device))
        return self.restyled(code, chosen) if chosen else code

    def restyled(self, code: Tensor, chosen: Mapping[str, str]) -> Tensor:
        """Of the styles that have what is `chosen`, it takes the nearest to its own."""
        own = self.style_of(code)
        possible = [each for each in styles_with(self.styles, chosen) if each.backed or each.headrest == "none"]
        nearest = max(possible, key=lambda style: sum(map(str.__eq__, style, own)))
        return torch.cat([code[:, : self.form_size], self.style_features(torch.tensor([self.number_of(nearest)]))], 1)

    def blended(self, first: Tensor, second: Tensor, share: float) -> Tensor:
        """The form goes evenly from one code to the other; the style changes halfway."""
        style = (first if share <= 0.5 else second)[:, self.form_size :]
        return torch.cat([torch.lerp(first, second, share)[:, : self.form_size], style], dim=1)

    def random_codes(self, count: int, spread: Tensor | float = 1.0, chosen_share: float = 0.0) -> Tensor:
        """`chosen_share` of them have styles drawn evenly, as a user may choose one that no seed would."""
        codes = self._decoded(spread * torch.randn(count, STYLE_LATENT_SIZE + self.form_size, device=self.device))
        rows = (torch.rand(count) < chosen_share).nonzero()[:, 0]
        numbers = [self.number_of(self.styles[row]) for row in torch.randint(len(self.styles), (len(rows),)).tolist()]
        codes[rows, self.form_size :] = self.style_features(torch.tensor(numbers, dtype=torch.long)).to(codes)
        return codes

    def _decoded(self, normal: Tensor) -> Tensor:
        numbers = self.style_decoder(normal[:, :STYLE_LATENT_SIZE]).argmax(dim=1)
        return torch.cat([normal[:, STYLE_LATENT_SIZE:], self.style_features(numbers)], dim=1)
