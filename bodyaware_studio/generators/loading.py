"""The shipped generators and their warps, by name."""

from functools import cache
from typing import Literal

import torch

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.implicit import ImplicitGenerator
from bodyaware_studio.generators.parts import PartsGenerator
from bodyaware_studio.generators.points import PointGenerator
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.networks import load_weights
from bodyaware_studio.shipped import load_arrays

Condition = Literal["shape", "pose", "paper"]
_CONDITION_SIZES: dict[Condition, int] = {"shape": 41, "pose": 18 + 57, "paper": 41}  # see generators/conditioning.py


@cache
def load_generator(name: str, device: str = "cpu") -> Generator:
    resource = f"{name}-generator"
    if name == "parts":
        generator: Generator = PartsGenerator()
    else:  # `train --width` may have scaled it up
        generator = {"implicit": ImplicitGenerator, "points": PointGenerator}[name](
            len(load_arrays(resource)["trunk.0.bias"])
        )
    return load_weights(generator, resource).to(torch.device(device))


def new_warp(name: str, condition: Condition) -> Warp:
    return Warp(load_generator(name), _CONDITION_SIZES[condition])


@cache
def load_warp(name: str, condition: Condition, device: str = "cpu") -> Warp:
    return load_weights(new_warp(name, condition), f"{name}-{condition}-warp").to(torch.device(device))
