"""Helpers for every neural network: choosing a device, loading shipped weights and limiting threads."""

import logging
from collections.abc import Callable
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits
from torch import nn

from bodyaware_studio.errors import InputError, ResourceError
from bodyaware_studio.shipped import load_arrays, weights_path

_log = logging.getLogger(__name__)
_Network = TypeVar("_Network", bound=nn.Module)
_Value = TypeVar("_Value")


def available_devices() -> list[str]:
    """Return the devices that torch can use here, best first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [name for name, found in present.items() if found]


def choose_device(name: str = "auto") -> torch.device:
    devices = available_devices()
    if name != "auto" and name not in devices:
        raise InputError(f"--device: this machine has no '{name}'; use {' or '.join(devices)}.")
    return torch.device(devices[0] if name == "auto" else name)


def with_cpu_fallback(work: Callable[[torch.device], _Value], device: torch.device) -> tuple[_Value, torch.device]:
    """Return the work's result, and the device to go on with: the CPU, if the GPU failed or was full."""
    try:
        return work(device), device
    except RuntimeError as error:  # MPS has no error classes of its own; a fault of ours will recur on the CPU
        if device.type == "cpu":
            raise
        _log.warning("The GPU failed (%s). Carrying on with the CPU.", str(error).partition("\n")[0])
    cpu = torch.device("cpu")
    return work(cpu), cpu


def load_weights(network: _Network, name: str) -> _Network:
    """Fill a network from `resources/` and freeze it."""
    state = {key: torch.from_numpy(value) for key, value in load_arrays(name).items()}
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        message = f"{weights_path(name)} belongs to another version of Body-Aware Studio. Reinstall it, or run `train`."
        raise ResourceError(message) from error
    return network.eval().requires_grad_(False)


def mlp(*widths: int) -> nn.Sequential:
    """Return a multilayer perceptron: linear layers of these widths with SiLU between them."""
    layers: list[nn.Module] = []
    for inputs, outputs in zip(widths, widths[1:], strict=False):
        layers += [nn.Linear(inputs, outputs), nn.SiLU()]
    return nn.Sequential(*layers[:-1])


def use_one_thread() -> None:
    """Limit torch and BLAS to one thread: the matrices are small, so more threads only take the window's core."""
    torch.set_num_threads(1)
    threadpool_limits(1)
