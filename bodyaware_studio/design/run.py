"""Runs a request. This is the only place that knows the order of conditioning, refining and carving."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, describe_unmet
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.groups import representatives, shared_code
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import CONTROLS, Request
from bodyaware_studio.design.sets import MatchingSet, carved_set, matching_set, refined_set, seat_each
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import Cancelled, InputError


@dataclass(frozen=True, eq=False)
class Result:
    """The chairs of a request: for each variant, one for each person, in the people's order."""

    request: Request
    studio: Studio
    chairs: dict[str, tuple[Chair, ...]]
    errors: dict[str, Exception] = field(default_factory=dict)  # by variant, if the run was told to keep going

    def chair(self, variant: str | None = None, person: Person | None = None) -> Chair:
        """Return one chair: by default, the last variant for the first person."""
        variant = variant or self.request.variants[-1]
        if variant in self.errors:
            raise self.errors[variant]
        if variant not in self.chairs:
            raise InputError(f"variant: '{variant}' is not among those requested ({', '.join(self.request.variants)}).")
        if person and person not in self.request.people:
            raise InputError(f"{person.name} is not among the request's people.")
        return self.chairs[variant][self.request.people.index(person) if person else 0]

    def sit(self, variant: str | None = None, person: Person | None = None) -> Assessment:
        """Seat a person in their chair, in the request's setting."""
        return self.studio.sit(person or self.request.people[0], self.chair(variant, person), self.request.support)

    def complaints(self, variant: str | None = None, person: Person | None = None) -> list[str]:
        """Return a sentence for each lock that the chair does not meet."""
        return describe_unmet(self.studio.unmet_locks(self.chair(variant, person), self.request.design.locks))

    def serves_everyone(self, variant: str, person: Person) -> bool:
        """Whether this person's chair is also the others', so that its files need to be written only once."""
        if variant != "unconditioned":
            return variant != "average" and self.request.grouping == "together"
        is_heavy = self.studio.body(person).mass > STANDARD_SITTER_KG
        return not (is_heavy and self.request.design.generator_spec.has_construction)

    def household(self, variant: str | None = None) -> tuple[Assessment, ...]:
        """Seat everyone in their own chair of a matching set. Other chairs have no household."""
        variant = variant or self.request.variants[-1]
        if self.request.grouping != "matching" or variant in CONTROLS:
            return ()
        members = ((person, self.chair(variant, person), self.request.support) for person in self.request.people)
        return seat_each(self.studio, tuple(members))


def run(
    request: Request, studio: Studio | None = None, progress: Progress | None = None, keep_going: bool = False
) -> Result:
    """Make the request's chairs. With `keep_going`, an error is kept in the result and costs only its own variants."""
    studio, progress = studio or Studio(), progress or Progress()
    result, fittings = Result(request, studio, {}), _fittings(request, studio, progress)
    for variant in request.variants:
        try:
            if variant in CONTROLS:
                chairs = [studio.variant(variant, request.design, each, request.support) for each in request.people]
            else:
                chairs = [chair for fitting in fittings for chair in fitting.make(variant)]
            result.chairs[variant] = tuple(chairs)
        except Exception as error:
            if not keep_going or isinstance(error, Cancelled):
                raise
            result.errors[variant] = error
    return result


def unfitted_sit(studio: Studio, request: Request, person: Person) -> Assessment | None:
    """Seat the person in the unconditioned chair, which a proposal compares with theirs if that was fitted to them."""
    if request.grouping == "together" or not request.design.strength:
        return None
    return studio.sit(person, studio.unconditioned(request.design, person), request.support)


@dataclass
class _Fitting(ABC):
    """The steps that fit chairs to these people. Each step is made on first use, and gives a chair for each person."""

    request: Request
    studio: Studio
    progress: Progress
    people: tuple[Person, ...]
    given: tuple[Chair, ...]  # the chairs to carve, if they are not the design's

    @abstractmethod
    def make(self, variant: str) -> Sequence[Chair]: ...


class _OneChair(_Fitting):
    """One chair, for one person or for a whole group."""

    @cached_property
    def _sitters(self) -> Sequence[Person]:
        return representatives(self.studio, self.people) if len(self.people) > 1 else self.people

    @cached_property
    def _code(self) -> Tensor:
        design, support = self.request.design, self.request.support
        if len(self._sitters) > 1:
            return shared_code(self.studio, design, self._sitters, support, self.progress)
        return self.studio.variant_code(self.request.refine_from, design, self.studio.body(self._sitters[0]), support)

    @cached_property
    def _conditioned(self) -> Chair:
        if len(self._sitters) > 1:
            return self.studio.build(self.request.design, self._code, self._sitters, self.request.support)
        return self.studio.conditioned(self.request.design, self._sitters[0], self.request.support)

    @cached_property
    def _refined(self) -> Chair:
        design, support = self.request.design, self.request.support
        return refine(self.studio, design, self._sitters, self._code, support, Locks(), self.progress).chair

    def make(self, variant: str) -> Sequence[Chair]:
        if variant == "carved":
            plain = (self.given or self.make(_before_carving(self.request)))[0]
            locks = self.request.design.locks
            chair = carve(self.studio, plain, self._sitters, self.request.support, locks, self.progress)
        else:
            chair = self._refined if variant == "refined" else self._conditioned
        return [chair] * len(self.people)


class _SetOfChairs(_Fitting):
    @cached_property
    def _conditioned(self) -> MatchingSet:
        return matching_set(self.studio, self.request.design, self.people, self.request.support, self.progress)

    @cached_property
    def _refined(self) -> MatchingSet:
        return refined_set(self.studio, self._conditioned, self.progress)

    def _set(self, variant: str) -> MatchingSet:
        if variant != "carved":
            return self._refined if variant == "refined" else self._conditioned
        given = MatchingSet(self.request.design, self.people, self.request.support, self.given)
        return carved_set(self.studio, given if self.given else self._set(_before_carving(self.request)), self.progress)

    def make(self, variant: str) -> Sequence[Chair]:
        return self._set(variant).chairs


def _before_carving(request: Request) -> str:
    return "refined" if "refined" in request.variants else "conditioned"


def _fittings(request: Request, studio: Studio, progress: Progress) -> list[_Fitting]:
    people, given = tuple(request.people), tuple(request.chairs)
    if request.grouping == "each":
        return [
            _OneChair(request, studio, progress, (person,), given[place : place + 1])
            for place, person in enumerate(people)
        ]
    kind = _SetOfChairs if request.grouping == "matching" else _OneChair
    return [kind(request, studio, progress, people, given)]
