"""The parameters of a moulded chair: three choices of style and a list of proportions."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from bodyaware_studio.generators.moulded import SLOTS

# Name: the least and the most that can be built. Metres, degrees, or a share.
# Their order is that of the geometry code. Those of slats and stretchers shape nothing here.
MOULD_PROPORTIONS = {
    "seat_height": (0.26, 0.62),
    "seat_depth": (0.30, 0.66),
    "seat_width": (0.33, 0.82),
    "seat_slope": (-5.0, 16.0),
    "seat_flare": (0.96, 1.22),
    "seat_cup": (0.0, 0.06),
    "seat_dish": (0.0, 0.035),
    "seat_roll": (0.0, 0.04),
    "seat_thickness": (0.018, 0.11),
    "seat_corner": (0.008, 0.16),
    "back_recline": (0.0, 36.0),
    "back_height": (0.27, 0.82),
    "back_flare": (0.72, 1.15),
    "back_cup": (0.0, 0.11),
    "back_lumbar": (0.0, 0.04),
    "lumbar_height": (0.13, 0.30),
    "back_thickness": (0.014, 0.09),
    "back_corner": (0.006, 0.17),
    "back_opening": (0.25, 0.62),
    "rail_height": (0.045, 0.11),
    "slat_count": (1.5, 4.49),
    "slat_share": (0.25, 0.65),
    "arm_height": (0.14, 0.33),
    "arm_reach": (0.62, 0.92),
    "arm_width": (0.035, 0.10),
    "leg_size": (0.02, 0.065),
    "leg_taper": (0.5, 1.0),
    "leg_splay": (0.0, 0.09),
    "leg_roundness": (0.12, 1.0),
    "stretcher_height": (0.45, 0.72),
    "edge_roundness": (0.12, 1.0),
}
PROPORTION_RANGES = torch.tensor(list(MOULD_PROPORTIONS.values())).T


@dataclass(frozen=True, eq=False)
class Moulds:
    """A batch of chairs: (batch, 3) int `styles` and (batch, proportions) float `values`."""

    styles: Tensor
    values: Tensor

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def _columns(self) -> dict[str, Tensor]:
        return dict(zip(MOULD_PROPORTIONS, self.values.unbind(dim=1), strict=True))

    def __getitem__(self, name: str) -> Tensor:
        return self._columns[name]

    def rows(self, chosen: Tensor | slice) -> "Moulds":
        return Moulds(self.styles[chosen], self.values[chosen])

    def has(self, slot: str, *choices: str) -> Tensor:
        """Return for each chair whether its slot holds one of these choices."""
        chosen = self.styles[:, list(SLOTS).index(slot)]
        return torch.stack([chosen == SLOTS[slot].index(choice) for choice in choices]).any(dim=0)
