"""Random settings and locks, such as users ask for."""

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.generators.conditioning import SIZES
from bodyaware_studio.scoring.support import SETTING_RANGES, Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface

_PLAIN_SHARE = 0.5  # of the settings: the use's own table, ordinary shoes and no padding
_LOCKED_SHARE, _EACH_LOCK_SHARE, _LOCK_SPREAD = 0.3, 0.3, 1.2


def random_support(random: np.random.Generator) -> Support:
    use, plain = list(USES)[random.integers(len(USES))], random.random() < _PLAIN_SHARE

    def sometimes(share: float) -> bool:
        return not plain and random.random() < share

    def foam(share: float) -> Surface:
        thickness, ild = np.exp(random.uniform(np.log([10, 15]), np.log([120, 80])))
        return Surface(thickness, ild) if sometimes(share) else Surface()

    table = USES[use].table
    if sometimes(0.65 if table else 0.1):
        table = random.normal(0.73, 0.045) if random.random() < 0.7 else random.uniform(0.5, 1.15)
    best_footrest = not sometimes(0.4) if table else sometimes(0.08)
    return Support(
        surface=foam(0.25),
        footrest="auto" if best_footrest else min(random.exponential(0.08), 0.3) * sometimes(0.2),
        use=use,
        table=table,
        shoe=min(max(random.normal(0.025, 0.035), 0.0), SETTING_RANGES["shoe"][1]) if sometimes(0.5) else 0.025,
        cushion=foam(0.3),
    )


def random_locks(count: int) -> Tensor:
    """As in `SIZES`; NaN where a size is free."""
    usual, spread = torch.tensor(list(SIZES.values())).T
    locked = (torch.rand(count, 1) < _LOCKED_SHARE) & (torch.rand(count, len(SIZES)) < _EACH_LOCK_SHARE)
    return torch.where(locked, usual + _LOCK_SPREAD * spread * torch.randn(count, len(SIZES)).clamp(-2, 3), torch.nan)
