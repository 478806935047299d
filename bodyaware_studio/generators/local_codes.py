"""The local latent codes of the `points` generator: one for the seat, one for the back, and one for the rest.

A region also reads the codes of those that it is fixed to, or it would come away from them. So the seat reads only
its own, and a new back leaves it as it was.
"""

import torch
from torch import Tensor

from bodyaware_studio.generators.moulded import FORM_SIZE, LIMBS

SEAT, BACK, REST = range(3)
REGION_OF_AXIS = (*[SEAT] * 10, *[BACK] * 12, *[REST] * 8, SEAT)  # the last is the roundness of all edges
REGION_OF_LIMB = tuple({"seat_board": SEAT, "back_shell": BACK, "back_pad": BACK}.get(name, REST) for name in LIMBS)


def as_each_region_reads(codes: Tensor) -> Tensor:
    """(regions, batch, size) codes, with zeros for what the region does not read. Each reads the style."""
    regions = torch.tensor([*REGION_OF_AXIS, *[SEAT] * (codes.shape[1] - FORM_SIZE)], device=codes.device)
    return codes * (regions <= torch.arange(REST + 1, device=codes.device)[:, None, None])
