"""Runs and caches the single stages: a person's body, a design's chair, and the sit of one in the other."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.body.builder import Body, BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.chairs.chair import Chair, DesignLoad
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.style import styles_with
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.balancing import Balancer, on_makers_runners, roughly_balanced
from bodyaware_studio.design.foam import with_designed_foam, with_foam_like
from bodyaware_studio.design.handbook import set_by_handbook
from bodyaware_studio.design.raising import raised
from bodyaware_studio.design.specification import Design
from bodyaware_studio.fabrication.climbing import climber_kg
from bodyaware_studio.fabrication.reshaped_chair import ReshapedChair
from bodyaware_studio.fabrication.strength.load_cases import design_weight
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import (
    chair_scale,
    condition_features,
    locked_sizes,
    pose_condition,
    symmetrise,
    use_condition,
)
from bodyaware_studio.generators.loading import load_generator, load_warp
from bodyaware_studio.generators.warp import Condition
from bodyaware_studio.networks import choose_device, with_cpu_fallback
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sitter import Sitter

_Value = TypeVar("_Value")
_CACHED_BODIES, _CACHED_CHAIRS, _CACHED_SITS = 12, 6, 4
_CACHED_FACES = 400_000  # enough for dozens of chairs of parts, or for a few dense meshes
AVERAGE_PERSON = Person("Average person")  # with no sex given, this is midway between the average woman and man


class _PreparedChairs:
    """A thread-safe cache of the most recently prepared chairs, limited by their total number of faces."""

    def __init__(self) -> None:
        self._cache: OrderedDict[Chair, PreparedChair] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, chair: Chair) -> PreparedChair:
        prepared = self._cache.get(chair) or chair.prepare()
        with self._lock:
            self._cache[chair] = prepared
            self._cache.move_to_end(chair)
            while len(self._cache) > 2 and sum(len(each.surface.faces) for each in self._cache) > _CACHED_FACES:
                self._cache.popitem(last=False)
        return prepared


def _in_setting(design: Design, support: Support | None) -> tuple[Design, Support]:
    """Return the design and the setting as a fitted chair depends on them."""
    support = replace(support or Support(), pose=None)
    return design.for_setting(support), support


class Studio:
    """Makes and caches bodies, chairs and sits, for one thread at a time. `model` is a body model in SMPL's layout."""

    def __init__(self, model: BodyModel | None = None, device: str = "auto") -> None:
        self._model, self._device = model, choose_device(device).type
        self._bodies = lru_cache(_CACHED_BODIES)(self._make_body)
        self._sitters = lru_cache(_CACHED_BODIES)(self._make_sitter)
        self._unconditioned_chairs = lru_cache(_CACHED_CHAIRS)(self._make_unconditioned)
        self._fitted_chairs = lru_cache(_CACHED_CHAIRS)(self._make_fitted)
        self._equipped_chairs = lru_cache(_CACHED_CHAIRS)(self._make_equipped)
        self._handbook_chairs = lru_cache(_CACHED_CHAIRS)(self._make_handbook)
        self._sits = lru_cache(_CACHED_SITS)(self._make_sit)
        self._prepared_chairs = _PreparedChairs()

    @cached_property
    def builder(self) -> BodyBuilder:
        return BodyBuilder(self._model)

    @cached_property
    def average_body(self) -> Body:
        return self.builder.build(AVERAGE_PERSON)

    def body(self, person: Person) -> Body:
        return self._bodies(person)

    def sitter(self, person: Person) -> Sitter:
        return self._sitters(person)

    def prepared(self, chair: Chair) -> PreparedChair:
        return self._prepared_chairs(chair)

    def sizes(self, chair: Chair) -> dict[str, float]:
        """Return all of the chair's proportions, with its main dimensions as measured."""
        return chair.sizes(self.prepared(chair).seat)

    def unmet_locks(self, chair: Chair, locks: Locks) -> dict[str, float | None]:
        return locks.unmet(self.sizes(chair))

    def unconditioned(self, design: Design, person: Person | None = None, support: Support | None = None) -> Chair:
        """Return the seed's own chair for this use. It is only made strong enough for `person`, and is not fitted."""
        unfitted = replace(design.for_setting(support or Support()), strength=1.0, pose=None, aim="use")
        return self._unconditioned_chairs(unfitted, self.unconditioned_kg(design, person))

    def unconditioned_kg(self, design: Design, person: Person | None) -> float:
        """Return the mass for which this person's unconditioned chair is sized."""
        return design_weight(self.body(person).mass if person and design.generator_spec.has_construction else 0.0)

    def conditioned(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """Return the chair that is fitted to the person in this setting."""
        return self._fitted_chairs(*_in_setting(design, support), self.body(person), person)

    def for_average(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """Return the control that is fitted to the average person, and only made strong enough for this one."""
        return self._fitted_chairs(*_in_setting(design, support), self.average_body, person)

    def equipped(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """Return the control that is the unconditioned chair with the parts that conditioning adds, such as arms."""
        return self._equipped_chairs(*_in_setting(design, support), person)

    def by_handbook(self, design: Design, person: Person, support: Support | None = None) -> Chair:
        """Return the control that is the equipped chair with its main sizes set for the person by the fit rules."""
        return self._handbook_chairs(*_in_setting(design, support), person)

    def variant(self, name: str, design: Design, person: Person, support: Support) -> Chair:
        """Return the chair of one of the `VARIANTS`."""
        if name == "unconditioned":
            return self.unconditioned(design, person, support)
        controls = {"equipped": self.equipped, "handbook": self.by_handbook, "average": self.for_average}
        return controls.get(name, self.conditioned)(design, person, support)

    def draft_variant(self, name: str, design: Design, body: Body, support: Support, like: Sequence[Chair]) -> Chair:
        """Return the chair of one of the `VARIANTS` quickly, as `draft_chair` does."""
        design = design.for_setting(support)
        scale = self.scale(design, [body]) if name in ("handbook", "conditioned") else 1.0
        chair = self.draft_chair(design, self.variant_code(name, design, body, support), like, scale)
        if name == "handbook":
            return set_by_handbook(chair, body, support, design.locks, None, lambda each: each.prepare_roughly())
        if name in ("conditioned", "average"):
            bodies = [self.average_body if name == "average" else body]
            chair = with_foam_like(self.raised(design, chair, bodies, support), like, bodies, support, design)
            return roughly_balanced(chair, bodies, support, design.locks.values, design.strength)
        return chair

    def sit(self, person: Person, chair: Chair, support: Support | None = None) -> Assessment:
        return self._sits(person, chair, support or Support())

    def sit_in_each(self, person: Person, chairs: Iterable[Chair], support: Support) -> tuple[Assessment, ...]:
        """Seat the person in two chairs at a time, which is faster because the compiled loops release the GIL.

        If `chairs` is lazy, the first sit runs while the next chair is made.
        """
        self.sitter(person)  # otherwise both threads would make it
        with ThreadPoolExecutor(2) as pool:
            return tuple(pool.map(lambda chair: self.sit(person, chair, support), chairs))

    def code(self, design: Design, person: Person | None, support: Support | None = None) -> Tensor:
        """Return the seed's latent code, warped for the person if there is one."""
        if person:
            return self.warped_codes(design, [self.body(person)], support or Support())
        generator = load_generator(design.generator)
        code = generator.code(design.seed, design.style)
        if design.blend:
            code = generator.interpolate(code, generator.code(design.blend_with, design.style), design.blend)
        if design.back_from is None:
            return code
        other = generator.code(design.back_from)
        back = {"back": generator.style_of(other).back} | design.style
        with_style = generator.with_style(code, back) if styles_with(generator.styles, back) else code
        return generator.with_back_of(with_style, other)

    def variant_code(self, name: str, design: Design, body: Body, support: Support) -> Tensor:
        """Return the latent code of one of the `VARIANTS`. The handbook chair is resized after it is decoded."""
        if name == "unconditioned":
            return self.code(design, None)
        if name in ("equipped", "handbook"):
            return self._equipped_code(design, support, self.scale(design, [body]) if name == "handbook" else 1.0)
        return self.warped_codes(design, [self.average_body if name == "average" else body], support)

    def scale(self, design: Design, bodies: Sequence[Body]) -> float:
        """Return the scale of the chair that these bodies share. Like all else, it follows the amount of fitting."""
        return round(1 + design.strength * (chair_scale(bodies) - 1), 2) if design.strength < 1 else chair_scale(bodies)

    def warped_codes(self, design: Design, bodies: Sequence[Body], support: Support) -> Tensor:
        """Return the conditioned code for each body, all at the `scale` of a chair that they share."""
        generator = load_generator(design.generator)
        codes = seeded = self.code(design, None).expand(len(bodies), -1)
        scale = chair_scale(bodies)
        lift = support.at_model_size(scale).lift if design.fits_setting else 0.0
        locked = locked_sizes(design.locks, lift, scale).expand(len(bodies), -1)
        kind: Condition
        if design.target_pose is not None:
            poses = np.tile(symmetrise(design.target_pose), (len(bodies), 1))
            shapes, joints = (
                np.array([each.shape_vector for each in bodies]),
                np.array([each.figure.joints / each.size for each in bodies]),
            )
            kind, condition = "pose", pose_condition(shapes, joints, poses)
        elif design.aim == "paper":
            kind, condition = "paper", use_condition(condition_features(bodies, Support(), scale), locked)
        else:
            codes = self._with_parts_for_use(design, seeded, support.at_model_size(scale))
            kind, condition = "shape", use_condition(condition_features(bodies, support, scale), locked)

        def warp(device: str) -> Tensor:
            network = load_warp(design.generator, kind, device)
            return network(codes.to(device), condition.to(device)).cpu()

        return generator.interpolate(seeded, self._on_device(warp), design.strength)

    def build(self, design: Design, code: Tensor, people: Sequence[Person], support: Support | None = None) -> Chair:
        """Return a code's chair with the design's locks and wood, sized for the heaviest of these people."""
        return self._fitted(design, code, [self.body(person) for person in people], people, support or Support())

    def design_load(self, people: Sequence[Person], support: Support | None, scale: float = 1.0) -> DesignLoad:
        """Return the load of the heaviest of these people, and of any climber, on their chair of this scale."""
        person, climber = self.heaviest(people), max(climber_kg(self.body(each)) for each in people)
        weight = design_weight(self.body(person).mass, scale)
        return DesignLoad(weight, lambda chair: self.sit(person, chair, support).contacts, climber)

    def heaviest(self, people: Sequence[Person]) -> Person:
        return max(people, key=lambda person: self.body(person).mass)

    def draft_chair(self, design: Design, code: Tensor, like: Sequence[Chair] = (), scale: float = 1.0) -> Chair:
        """Return a code's chair quickly, without sizing it. It takes its sections from the chairs in `like`."""
        locked = design.locks.values
        return self.raw_chair(design, code).scaled(scale).with_structure_of(like).with_parameters(locked, locked)

    def raised(self, design: Design, chair: Chair, bodies: Sequence[Body], support: Support) -> Chair:
        """Return a warped code's chair at the height of its table, and with its foot rail set to these bodies."""
        return raised(chair, bodies, support, design.locks.values, design.strength) if design.fits_setting else chair

    def raw_chair(self, design: Design, code: Tensor) -> Chair:
        """Return a code's chair exactly as the generator gives it. A rocker's radius follows any locked seat height."""
        fittings = design.seed, design.style, design.fabric
        chair = self.with_generator(design, lambda each: each.fitted_out(each.build(code, design.wood), *fittings))
        return on_makers_runners(chair, design.locks.values)

    def with_generator(self, design: Design, work: Callable[[Generator], _Value]) -> _Value:
        """Call `work` with the design's generator, on this studio's device."""
        return self._on_device(lambda device: work(load_generator(design.generator, device)))

    def _with_parts_for_use(self, design: Design, codes: Tensor, support: Support) -> Tensor:
        """Return the codes with the parts that the use calls for, where they lack them and the user has not chosen."""
        generator = load_generator(design.generator)
        default_style = {
            slot: choice
            for slot, choice in support.default_style.items()
            if slot not in design.style
            and "none" in generator.slots.get(slot, ())
            and styles_with(design.generator_spec.styles, design.style | {slot: choice})
        }
        return generator.with_default_style(codes, default_style)

    def _equipped_code(self, design: Design, support: Support, scale: float = 1.0) -> Tensor:
        """Return the seed's code with the conditioned chair's parts. Only fitting to a use adds any."""
        seeded = self.code(design, None)
        if not design.fits_setting:
            return seeded
        with_parts = self._with_parts_for_use(design, seeded, support.at_model_size(scale))
        return load_generator(design.generator).interpolate(seeded, with_parts, design.strength)

    def _fitted(
        self, design: Design, code: Tensor, bodies: Sequence[Body], sitters: Sequence[Person], support: Support
    ) -> Chair:
        chair = self.raised(design, self.raw_chair(design, code).scaled(self.scale(design, bodies)), bodies, support)
        finish = partial(self._finished, design, load=self.design_load(sitters, support, chair.scale))
        padded_for = [self.sitter(body.person) for body in bodies]
        if not chair.is_rocker:
            return finish(with_designed_foam(chair, padded_for, support, design, finish))
        chair = with_designed_foam(chair, padded_for, support, design, lambda each: each)  # it is sized once balanced
        balancer = Balancer(chair, bodies, support, design.locks.values, design.strength)
        return balancer.balanced(lambda each, body: self.sit(body.person, each, support).rocking, finish)

    def _finished(self, design: Design, chair: Chair, load: DesignLoad) -> Chair:
        locked = design.locks.values
        chair = chair.with_parameters(locked, locked, self.prepared).sized_for(load, locked, self.prepared)
        if load.climber_kg and chair.construction is None and (prepared := self.prepared(chair)).seat:
            # A moulded chair has no legs to splay, so its base is spread as an imported chair's would be.
            as_it_is = ReshapedChair.of(chair, prepared)
            chair = chair if (spread := as_it_is.sized_for(load, locked, self.prepared)) is as_it_is else spread
        return chair

    def _make_body(self, person: Person) -> Body:
        return self.builder.build(person)

    def _make_sitter(self, person: Person) -> Sitter:
        return Sitter.of(self.body(person))

    def _make_unconditioned(self, design: Design, sitter_kg: float) -> Chair:
        return self._finished(design, self.raw_chair(design, self.code(design, None)), DesignLoad(sitter_kg))

    def _make_equipped(self, design: Design, support: Support, person: Person) -> Chair:
        if torch.allclose(code := self._equipped_code(design, support), self.code(design, None)):
            return self.unconditioned(design, person)
        return self._finished(design, self.raw_chair(design, code), DesignLoad(self.unconditioned_kg(design, person)))

    def _make_handbook(self, design: Design, support: Support, person: Person) -> Chair:
        # A draft still has the seed's own sections, which are then sized for the new proportions alone.
        scale = self.scale(design, [self.body(person)])
        draft = self.draft_chair(design, self._equipped_code(design, support, scale), scale=scale)
        load = self.design_load([person], support, scale)
        return set_by_handbook(draft, self.body(person), support, design.locks, load, self.prepared)

    def _make_fitted(self, design: Design, support: Support, fitted_to: Body, sitter: Person) -> Chair:
        return self._fitted(design, self.warped_codes(design, [fitted_to], support), [fitted_to], [sitter], support)

    def _make_sit(self, person: Person, chair: Chair, support: Support) -> Assessment:
        return assess(self.sitter(person), chair, self.prepared(chair), support)

    def _on_device(self, work: Callable[[str], _Value]) -> _Value:
        value, device = with_cpu_fallback(lambda device: work(device.type), torch.device(self._device))
        self._device = device.type
        return value
