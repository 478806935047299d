"""The stages from a person to a scored sit, each cached."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.body.builder import Body, BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.chairs.catalogue import load_generator, load_warp
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.generators.base import code_for
from bodyaware_studio.networks import choose_device, with_cpu_fallback
from bodyaware_studio.pipeline.assessment import Assessment, assess
from bodyaware_studio.pipeline.conditioning import condition_vector, symmetric
from bodyaware_studio.pipeline.request import Design, Support
from bodyaware_studio.sitting.seat import PreparedChair
from bodyaware_studio.sitting.sitter import Sitter

_Value = TypeVar("_Value")
_KEPT_BODIES, _KEPT_CHAIRS = 12, 12


class Studio:
    """Use one from one thread at a time. `model` replaces the open body with another in SMPL's layout."""

    def __init__(self, model: BodyModel | None = None, device: str = "auto") -> None:
        self._model, self._device = model, choose_device(device).type
        self.body: Callable[[Person], Body] = lru_cache(_KEPT_BODIES)(lambda person: self.builder.build(person))
        self.sitter: Callable[[Person], Sitter] = lru_cache(_KEPT_BODIES)(lambda person: Sitter.of(self.body(person)))
        self.prepared: Callable[[Chair], PreparedChair] = lru_cache(_KEPT_CHAIRS)(
            lambda chair: PreparedChair.of(chair.surface)
        )
        self._chair = lru_cache(_KEPT_CHAIRS)(
            lambda design, person: self.build(design.generator, self.code(design, person))
        )
        self._sit = lru_cache(4)(
            lambda person, chair, support: assess(self.sitter(person), chair, self.prepared(chair), support)
        )

    @cached_property
    def builder(self) -> BodyBuilder:
        return BodyBuilder(self._model)

    def unconditioned(self, design: Design) -> Chair:
        return self._chair(Design(design.generator, design.seed), None)

    def conditioned(self, design: Design, person: Person) -> Chair:
        return self._chair(design, person)

    def sit(self, person: Person, chair: Chair, support: Support | None = None) -> Assessment:
        return self._sit(person, chair, support or Support())

    def sit_in_each(self, person: Person, chairs: Iterable[Chair], support: Support) -> tuple[Assessment, ...]:
        """Two at a time: sits share nothing that changes, and their compiled loops release the interpreter.

        If `chairs` makes them one by one, the first is sat in while the next is made.
        """
        self.sitter(person)  # or both threads would make it
        with ThreadPoolExecutor(2) as pool:
            return tuple(pool.map(lambda chair: self.sit(person, chair, support), chairs))

    def code(self, design: Design, person: Person | None) -> Tensor:
        """The seed's latent code, warped for the person if there is one."""
        return code_for(design.seed) if person is None else self.warped_codes(design, [self.body(person)])

    def warped_codes(self, design: Design, bodies: Sequence[Body]) -> Tensor:
        """A row for each body, from the warp's one forward pass."""
        codes = code_for(design.seed).expand(len(bodies), -1)
        poses = None if design.target is None else np.tile(symmetric(design.target), (len(bodies), 1))
        condition = condition_vector(np.array([body.shape_vector for body in bodies]), poses)

        def warp(device: str) -> Tensor:
            network = load_warp(design.generator, "shape" if poses is None else "pose", device)
            return network(load_generator(design.generator, device), codes.to(device), condition.to(device)).cpu()

        return torch.lerp(codes, self._on_device(warp), design.strength)

    def build(self, generator: str, code: Tensor) -> Chair:
        return self._on_device(lambda device: load_generator(generator, device).build(code))

    def _on_device(self, work: Callable[[str], _Value]) -> _Value:
        value, device = with_cpu_fallback(lambda device: work(device.type), torch.device(self._device))
        self._device = device.type
        return value
