"""The latent space of a generator, the operations on its codes, and a decoder from codes to proportions."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.style import Style, nearest_style, styles_with
from bodyaware_studio.networks import mlp

STYLE_LATENT_SIZE = 4
_MOST_STYLE_DRAWS = 100
_CLAMP_SOFTNESS = 0.15  # in standard deviations; a hard clamp would give a warp no gradient outside the range
Slots = Mapping[str, tuple[str, ...]]  # the choices for each field of a `Style`


class LatentSpace(nn.Module):
    """A space of codes. A code is standard normal numbers for the geometry, and then the style as one-hot features.

    A seed's style is decoded from a few more normal numbers. A warp moves only the geometry, so an armchair stays one.
    """

    _features: Tensor
    code_limit = math.inf  # how far from 0 a geometry number may go and still give a chair

    def __init__(self, slots: Slots, styles: tuple[Style, ...], geometry_size: int) -> None:
        super().__init__()
        self.slots, self.styles, self.geometry_size = slots, styles, geometry_size
        self.warped_size = geometry_size  # how many of those numbers, from the first, fitting may move
        self._sizes = [len(choices) for choices in slots.values()]
        self.code_size = geometry_size + sum(self._sizes)
        self.style_decoder = mlp(STYLE_LATENT_SIZE, 64, 64, math.prod(self._sizes))
        indices = torch.cartesian_prod(*map(torch.arange, self._sizes)).unbind(dim=1)
        one_hot = torch.cat([nn.functional.one_hot(each) for each in indices], dim=1).float()
        self.register_buffer("_features", one_hot, persistent=False)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def style_index(self, style: Style) -> int:
        """Return the style's index among all combinations of the slots' choices."""
        indices = [choices.index(getattr(style, slot)) for slot, choices in self.slots.items()]
        return int(np.ravel_multi_index(indices, self._sizes))

    def style_features(self, indices: Tensor) -> Tensor:
        return self._features[indices]

    def choices(self, codes: Tensor) -> Tensor:
        """Return the (batch, slots) indices of the codes' choices."""
        one_hots = codes[:, self.geometry_size :].split(self._sizes, dim=1)
        return torch.stack([each.argmax(dim=1) for each in one_hots], dim=1)

    def columns_of(self, slot: str) -> slice:
        index = list(self.slots).index(slot)
        start = self.geometry_size + sum(self._sizes[:index])
        return slice(start, start + self._sizes[index])

    def with_default_style(self, codes: Tensor, default_style: Mapping[str, str]) -> Tensor:
        """Return the codes with these choices, such as a back, filled into the slots that are "none"."""
        codes = codes.clone()
        for slot in default_style.keys() & self.slots.keys():
            choice = default_style[slot]
            none, wanted = (self.columns_of(slot).start + self.slots[slot].index(each) for each in ("none", choice))
            codes[:, wanted] += codes[:, none]
            codes[:, none] = 0
        return codes

    def style_of(self, code: Tensor) -> Style:
        indices = zip(self.slots.items(), self.choices(code)[0].tolist(), strict=True)
        return Style(**{slot: choices[index] for (slot, choices), index in indices})

    def code(self, seed: int, chosen: Mapping[str, str] | None = None) -> Tensor:
        """Return a seed's (1, size) code, which is the same on every machine."""
        code = self._code_like(seed, styles_with(self.styles, chosen or {}))
        return self.with_style(code, chosen) if chosen else code

    def _code_like(self, seed: int, styles: Sequence[Style]) -> Tensor:
        """Draw a seed's styles until one is in a tradition of these. It has none only if none of them has one."""
        random = np.random.default_rng(seed)
        noise = random.standard_normal((1, STYLE_LATENT_SIZE + self.geometry_size))
        code = self._from_noise(torch.tensor(noise, dtype=torch.float32, device=self.device))
        traditions = {style.tradition for style in styles} - {"none"} or {"none"}
        for _ in range(_MOST_STYLE_DRAWS):
            if (style := self.style_of(code)).tradition in traditions and style.is_drawn_by_seeds():
                break
            noise[:, :STYLE_LATENT_SIZE] = random.standard_normal(STYLE_LATENT_SIZE)
            code = self._from_noise(torch.tensor(noise, dtype=torch.float32, device=self.device))
        return code

    def with_style(self, code: Tensor, chosen: Mapping[str, str]) -> Tensor:
        """Return the code with the style nearest to its own that has the `chosen` parts."""
        nearest = nearest_style(styles_with(self.styles, chosen), self.style_of(code))
        style = self.style_features(torch.tensor([self.style_index(nearest)]))
        return torch.cat([code[:, : self.geometry_size], style], dim=1)

    def interpolate(self, first: Tensor, second: Tensor, share: float) -> Tensor:
        """Interpolate the geometry linearly from one code to the other. The style changes halfway."""
        style = (first if share <= 0.5 else second)[:, self.geometry_size :]
        return torch.cat([torch.lerp(first, second, share)[:, : self.geometry_size], style], dim=1)

    def random_codes(self, count: int, spread: Tensor | float = 1.0, chosen_share: float = 0.0) -> Tensor:
        """Draw codes, of which `chosen_share` get uniformly random styles: a user may choose one that no seed gives."""
        noise = torch.randn(count, STYLE_LATENT_SIZE + self.geometry_size, device=self.device)
        codes = self._from_noise(spread * noise)
        rows = (torch.rand(count) < chosen_share).nonzero()[:, 0]
        indices = [self.style_index(self.styles[row]) for row in torch.randint(len(self.styles), (len(rows),)).tolist()]
        codes[rows, self.geometry_size :] = self.style_features(torch.tensor(indices, dtype=torch.long)).to(codes)
        return codes

    def _from_noise(self, noise: Tensor) -> Tensor:
        indices = self.style_decoder(noise[:, :STYLE_LATENT_SIZE]).argmax(dim=1)
        return torch.cat([noise[:, STYLE_LATENT_SIZE:], self.style_features(indices)], dim=1)


class ProportionDecoder(LatentSpace):
    """The decoder of a VAE over chairs' proportions."""

    mean: Tensor
    spread: Tensor

    def __init__(self, slots: Slots, styles: tuple[Style, ...], geometry_size: int, count: int) -> None:
        super().__init__(slots, styles, geometry_size)
        self.linear = nn.Linear(self.code_size, count)
        self.curved = mlp(self.code_size, 128, 128, count)
        self.register_buffer("mean", torch.zeros(count))
        self.register_buffer("spread", torch.ones(count))

    def standardised(self, codes: Tensor) -> Tensor:
        """Decode the proportions, in standard deviations from the corpus's mean."""
        return self.linear(codes) + self.curved(codes)

    def decode_within(self, codes: Tensor, low: Tensor, high: Tensor) -> Tensor:
        """Decode the proportions in their own units, softly clamped between `low` and `high`."""
        values, softness = self.mean + self.spread * self.standardised(codes), _CLAMP_SOFTNESS * self.spread
        softplus = nn.functional.softplus
        return low + softness * (softplus((values - low) / softness) - softplus((values - high) / softness))
