"""Loads each registered generator and its warps once, by name."""

import pkgutil
from functools import cache

from torch import nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.generators.warp import Condition


@cache
def load_generator(name: str, device: str = "cpu") -> Generator:
    network: type[Generator] = pkgutil.resolve_name(GENERATORS[name].network)
    return network.load(name).to(device)


@cache
def load_warp(name: str, condition: Condition, device: str = "cpu") -> nn.Module:
    return load_generator(name).load_warp(name, condition).to(device)
