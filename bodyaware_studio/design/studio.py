"""The stages from a person to a scored sit, each cached."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.body.builder import Body, BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import STRUCTURAL
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.stretching import reshaped
from bodyaware_studio.chairs.style import styles_with
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.request import Design, Support
from bodyaware_studio.fabrication.parts_chair import SeatIn, make_chair, prepared_afresh
from bodyaware_studio.fabrication.strength.load_cases import design_weight
from bodyaware_studio.generators.conditioning import (
    condition_features,
    locked_sizes,
    pose_condition,
    symmetric,
    use_condition,
)
from bodyaware_studio.generators.loading import Condition, load_generator, load_warp
from bodyaware_studio.generators.local_codes import with_back_of
from bodyaware_studio.generators.parts import PartsGenerator
from bodyaware_studio.networks import choose_device, with_cpu_fallback
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.sitter import Sitter

if TYPE_CHECKING:
    from bodyaware_studio.project.comparison import Comparison

_Value = TypeVar("_Value")
_KEPT_BODIES, _KEPT_CHAIRS = 12, 6
_KEPT_FACES = 400_000  # of prepared chairs: dozens of parts, or a few moulded ones
AVERAGE_PERSON = Person("Average person")  # with nothing known, midway between the average woman and man


class _PreparedChairs:
    """The last few, counted by their size. Two threads may ask at once."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Chair, PreparedChair] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, chair: Chair) -> PreparedChair:
        prepared = self._kept.get(chair) or prepared_afresh(chair)
        with self._lock:
            self._kept[chair] = prepared
            self._kept.move_to_end(chair)
            while len(self._kept) > 2 and sum(len(each.surface.faces) for each in self._kept) > _KEPT_FACES:
                self._kept.popitem(last=False)
        return prepared


class Studio:
    """Use one from one thread at a time. `model` replaces the open body with another in SMPL's layout."""

    def __init__(self, model: BodyModel | None = None, device: str = "auto") -> None:
        self._model, self._device = model, choose_device(device).type
        self.body: Callable[[Person], Body] = lru_cache(_KEPT_BODIES)(lambda person: self.builder.build(person))
        self.sitter: Callable[[Person], Sitter] = lru_cache(_KEPT_BODIES)(lambda person: Sitter.of(self.body(person)))
        self.prepared: Callable[[Chair], PreparedChair] = _PreparedChairs()
        self.last: Comparison | None = None  # from which a preview starts
        self._unconditioned = lru_cache(_KEPT_CHAIRS)(
            lambda design, kg: self._built(design, self.code(design, None), kg)
        )
        self._fitted = lru_cache(_KEPT_CHAIRS)(
            lambda design, body, person, support: self.build(
                design, self.warped_codes(design, [body], support), [person], support
            )
        )
        self._sit = lru_cache(4)(
            lambda person, chair, support: assess(self.sitter(person), chair, self.prepared(chair), support)
        )

    @cached_property
    def builder(self) -> BodyBuilder:
        return BodyBuilder(self._model)

    @cached_property
    def average_body(self) -> Body:
        return self.builder.build(AVERAGE_PERSON)

    def unconditioned(self, design: Design, person: Person | None = None) -> Chair:
        """It is fitted to nobody, but is made strong enough for `person`, if they outweigh the standard sitter."""
        mass = self.body(person).mass if person and design.generator == "parts" else 0.0
        return self._unconditioned(replace(design, strength=1.0, pose=None, aim="use"), design_weight(mass))

    def conditioned(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """Fitted to the person, in that use and setting."""
        return self._fitted(design, self.body(person), person, replace(support or Support(), pose=None))

    def for_average(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """The control: fitted in the same way to the average person, and only made strong enough for this one."""
        return self._fitted(design, self.average_body, person, replace(support or Support(), pose=None))

    def variant(self, name: str, design: Design, person: Person, support: Support) -> Chair:
        """By a name in `VARIANTS`."""
        if name == "unconditioned":
            return self.unconditioned(design, person)
        return (self.for_average if name == "average" else self.conditioned)(design, person, support)

    def sit(self, person: Person, chair: Chair, support: Support | None = None) -> Assessment:
        return self._sit(person, chair, support or Support())

    def sit_in_each(self, person: Person, chairs: Iterable[Chair], support: Support) -> tuple[Assessment, ...]:
        """Two at a time: sits share nothing that changes, and their compiled loops release the interpreter.

        If `chairs` makes them one by one, the first is sat in while the next is made.
        """
        self.sitter(person)  # or both threads would make it
        with ThreadPoolExecutor(2) as pool:
            return tuple(pool.map(lambda chair: self.sit(person, chair, support), chairs))

    def code(self, design: Design, person: Person | None, support: Support | None = None) -> Tensor:
        """The seed's latent code, warped for the person if there is one."""
        if person:
            return self.warped_codes(design, [self.body(person)], support or Support())
        generator = load_generator(design.generator)
        code = generator.code(design.seed, design.style)
        if design.blend:
            code = generator.blended(code, generator.code(design.blend_with, design.style), design.blend)
        if design.back_from is None:
            return code
        other = generator.code(design.back_from)
        back = {"back": generator.style_of(other).back} | design.style
        return with_back_of(generator.restyled(code, back) if styles_with(generator.styles, back) else code, other)

    def warped_codes(self, design: Design, bodies: Sequence[Body], support: Support) -> Tensor:
        """A row for each body, from the warp's one forward pass."""
        generator = load_generator(design.generator)
        codes = seeded = self.code(design, None).expand(len(bodies), -1)
        locked = locked_sizes(design.locks).expand(len(bodies), -1)
        kind: Condition
        if design.target is not None:
            poses = np.tile(symmetric(design.target), (len(bodies), 1))
            shapes, joints = (
                np.array([each.shape_vector for each in bodies]),
                np.array([each.figure.joints for each in bodies]),
            )
            kind, condition = "pose", pose_condition(shapes, joints, poses)
        elif design.aim == "paper":
            kind, condition = "paper", use_condition(condition_features(bodies, Support()), locked)
        else:
            needs = {
                slot: choice
                for slot, choice in USES[support.use].needs.items()
                if slot not in design.style and styles_with(generator.styles, design.style | {slot: choice})
            }
            codes = generator.equipped(seeded, needs)
            kind, condition = "shape", use_condition(condition_features(bodies, support), locked)

        def warp(device: str) -> Tensor:
            network = load_warp(design.generator, kind, device)
            return network(codes.to(device), condition.to(device)).cpu()

        return generator.blended(seeded, self._on_device(warp), design.strength)

    def build(self, design: Design, code: Tensor, people: Sequence[Person], support: Support | None = None) -> Chair:
        """A code's chair, with the design's locks and wood, made to hold the heaviest of these people."""
        return self._built(design, code, *self.heaviest(people, support))

    def heaviest(self, people: Sequence[Person], support: Support | None) -> tuple[float, SeatIn]:
        """What a chair for these people is sized by: kilograms, and a way to seat that person."""
        person = max(people, key=lambda person: self.body(person).mass)
        return design_weight(self.body(person).mass), lambda chair: self.sit(person, chair, support)

    def _built(self, design: Design, code: Tensor, sitter_kg: float, seat_in: SeatIn | None = None) -> Chair:
        if not isinstance(generator := load_generator(design.generator), PartsGenerator):
            return reshaped(self.proposed(design.generator, code), design.locks, self.prepared)
        plan = replace(generator.blueprint(code), wood=design.wood)
        return make_chair(plan, design.locks, sitter_kg, seat_in, self.prepared)

    def drafted(self, design: Design, code: Tensor, like: Chair | None = None) -> Chair:
        """Quicker than `build`, as it is neither sized nor steadied. It takes its sections from `like`, if it can."""
        if not isinstance(generator := load_generator(design.generator), PartsGenerator):
            return reshaped(self.proposed(design.generator, code), design.locks)
        plan, kept = replace(generator.blueprint(code), wood=design.wood), {}
        if like and like.tree and like.tree.blueprint.style == plan.style:
            kept = {key: value for key, value in like.tree.blueprint.values.items() if key in STRUCTURAL}
            plan = replace(plan, seat_grain=like.tree.blueprint.seat_grain)
        return Chair.of(draft(plan.changed(kept | design.locks.values, design.locks.values)))

    def proposed(self, generator: str, code: Tensor) -> Chair:
        """Just as the generator gives it."""
        return self._on_device(lambda device: load_generator(generator, device).build(code))

    def _on_device(self, work: Callable[[str], _Value]) -> _Value:
        value, device = with_cpu_fallback(lambda device: work(device.type), torch.device(self._device))
        self._device = device.type
        return value
