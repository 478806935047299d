"""Runs a request. This is the only place that knows the order of conditioning, refining and carving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, describe_unmet
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.fit import first_fit, fit
from bodyaware_studio.design.groups import representatives, shared_code
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import CONTROLS, Request
from bodyaware_studio.design.sets import MatchingSet, carved_set, matching_set, refined_set, seat_each
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import Cancelled, InputError

_Steps = Iterator[tuple[str, tuple[Chair, ...]]]  # each variant as it is made, with a chair for each person
# As with the studio's own chairs, the same input gives the same object, whose sit and picture are cached in turn.
_first_fit = lru_cache(4)(first_fit)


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
            raise InputError("person: give one of the `Person` objects in the request.")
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
            return variant not in CONTROLS and self.request.grouping == "together"
        if self.request.original:
            return True
        return self.studio.unconditioned_kg(self.request.design, person) == STANDARD_SITTER_KG

    def household(self, variant: str | None = None) -> tuple[Assessment, ...]:
        """Seat everyone in their own chair of a matching set. Return nothing if the chairs are not a set."""
        self.chair(variant)  # refuses a variant that was not made
        if self.request.grouping != "matching" or (variant or self.request.variants[-1]) in CONTROLS:
            return ()
        members = ((person, self.chair(variant, person), self.request.support) for person in self.request.people)
        return seat_each(self.studio, tuple(members))


def run(
    request: Request, studio: Studio | None = None, progress: Progress | None = None, keep_going: bool = False
) -> Result:
    """Make the request's chairs. With `keep_going`, an error is recorded and the other variants are still made."""
    studio, progress = studio or Studio(), progress or Progress()
    result = Result(request, studio, {})
    # The controls are independent. Each fitting step builds on the last, so an error also stops the steps after it.
    chains: dict[tuple[str, ...], _Steps] = {
        (name,): _control(name, request, studio) for name in request.variants if name in CONTROLS
    }
    if fitted := tuple(name for name in request.variants if name not in CONTROLS):
        # The copies of one original match as they are.
        grouping = "each" if request.original and request.grouping == "matching" else request.grouping
        chains[fitted] = _FITTINGS[grouping](request, studio, progress)
    for variants, steps in chains.items():
        try:
            for variant, chairs in steps:
                if variant in variants:
                    result.chairs[variant] = chairs
        except Exception as error:
            if not keep_going or isinstance(error, Cancelled):
                raise
            result.errors.update({name: error for name in variants if name not in result.chairs})
    return result


def unfitted_sit(studio: Studio, request: Request, person: Person) -> Assessment | None:
    """Seat the person in the unconditioned chair, for a proposal. Return None if no chair was fitted to just them."""
    if request.grouping == "together" or not request.design.strength:
        return None
    return studio.sit(person, request.original or studio.unconditioned(request.design, person), request.support)


def _control(name: str, request: Request, studio: Studio) -> _Steps:
    design, support = request.design, request.support
    yield name, tuple(request.original or studio.variant(name, design, person, support) for person in request.people)


def _fit_each(request: Request, studio: Studio, progress: Progress) -> _Steps:
    own = (replace(request, people=[each], chairs=request.chairs[i : i + 1]) for i, each in enumerate(request.people))
    for step in zip(*(_fit_together(each, studio, progress) for each in own), strict=True):
        yield step[0][0], tuple(chair for _, (chair,) in step)


def _fit_together(request: Request, studio: Studio, progress: Progress) -> _Steps:
    """Fit one chair to all the request's people, who may be just one."""
    wanted, count = request.variants, len(request.people)
    sitters = representatives(studio, request.people) if count > 1 else request.people
    needs_conditioned = "conditioned" in wanted or not (request.chairs or "refined" in wanted)
    shape = _reshape if request.original else _generate
    for variant, chair in shape(request, studio, sitters, needs_conditioned, progress):
        yield variant, (chair,) * count
    if "carved" in wanted:
        uncarved = request.chairs[0] if request.chairs else chair
        yield "carved", (carve(studio, uncarved, sitters, request.support, request.design.locks, progress),) * count


def _generate(
    request: Request, studio: Studio, sitters: Sequence[Person], needs_conditioned: bool, progress: Progress
) -> Iterator[tuple[str, Chair]]:
    design, support, code = request.design, request.support, None
    if len(sitters) > 1 and (needs_conditioned or "refined" in request.variants):
        code = shared_code(studio, design, sitters, support, progress)
    if needs_conditioned:
        chair = (
            studio.conditioned(design, sitters[0], support)
            if code is None
            else studio.build(design, code, sitters, support)
        )
        yield "conditioned", chair
    if "refined" in request.variants:
        if code is None:
            code = studio.variant_code(request.refine_from, design, studio.body(sitters[0]), support)
        yield "refined", refine(studio, design, sitters, code, support, Locks(), progress).chair


def _reshape(
    request: Request, studio: Studio, sitters: Sequence[Person], needs_conditioned: bool, progress: Progress
) -> Iterator[tuple[str, Chair]]:
    """Fit the request's original. A group's chair does not follow the sliders, so it gets the whole search at once."""
    original, locks, support = request.original, request.design.locks, request.support
    assert original is not None
    posed = replace(support, pose=request.design.pose or support.pose)
    searched = cache(lambda: fit(studio, original, sitters, posed, locks, progress))
    if needs_conditioned:
        unposed = replace(support, pose=None)
        yield "conditioned", searched() if sitters[1:] else _first_fit(studio, original, sitters[0], unposed, locks)
    if "refined" in request.variants:
        yield "refined", searched()


def _fit_set(request: Request, studio: Studio, progress: Progress) -> _Steps:
    given = made = MatchingSet(request.design, tuple(request.people), request.support, tuple(request.chairs))
    if not request.chairs or {"conditioned", "refined"} & set(request.variants):
        made = matching_set(studio, request.design, request.people, request.support, progress)
        yield "conditioned", made.chairs
    if "refined" in request.variants:
        made = refined_set(studio, made, progress)
        yield "refined", made.chairs
    if "carved" in request.variants:
        yield "carved", carved_set(studio, given if request.chairs else made, progress).chairs


_FITTINGS = {"each": _fit_each, "together": _fit_together, "matching": _fit_set}
