"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.dimensions import sizes_of
from bodyaware_studio.chairs.locks import Locks, complaints
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.common import build_body, open_studio, report_unmet
from bodyaware_studio.cli.edits import design_of
from bodyaware_studio.cli.export_options import check_exports, units_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import TableColumn, name_column
from bodyaware_studio.cli.people_arguments import people_of
from bodyaware_studio.cli.setting import support_of
from bodyaware_studio.cli.sit_output import SIT_FAILED, Report, Seating, SitOutput, SitReporter
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.groups import representatives, shared_code
from bodyaware_studio.design.measuring import worth_measuring
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import VARIANTS, Design, Support
from bodyaware_studio.design.safe_ranges import safe_ranges
from bodyaware_studio.design.sets import MatchingSet, carved_set, check_household, matching_set, refined_set
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.reporting.records import Record, as_shown, measuring_record
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import floor_or_table, what_was_fitted

_log = logging.getLogger(__name__)
_Variants = dict[str, Chair | Failure]
_Sets = dict[str, MatchingSet | Failure]
_CONTROLS = ("unconditioned", "average")
_MOST_SETS_DRAWN = 12
_NOT_MADE = "the chair could not be made"


def _built(studio: Studio, people: Sequence[Person]) -> list[Person]:
    return [person for person in people if not isinstance(build_body(studio, person), Failure)]


def _fitted(studio: Studio, design: Design, people: Sequence[Person], support: Support, names: list[str]) -> _Variants:
    """Each step after the first starts from the chair before it."""

    @cache
    def code() -> Tensor:
        if len(people) == 1:
            return studio.code(design, people[0], support)
        return shared_code(studio, design, people, support)

    variants = {"conditioned": attempt(_NOT_MADE, lambda: studio.build(design, code(), people, support))}
    if "refined" in names:
        variants["refined"] = attempt(_NOT_MADE, lambda: refine(studio, design, people, code(), support, Locks()).chair)
    if "carved" in names:
        *_, last = variants.values()
        variants["carved"] = (
            last
            if isinstance(last, Failure)
            else attempt(_NOT_MADE, carve, studio, last, people, support, design.locks)
        )
    return variants


def _sets(studio: Studio, design: Design, people: Sequence[Person], support: Support, names: list[str]) -> _Sets:
    """Each step after the first starts from the set before it."""
    sets = {"conditioned": attempt(_NOT_MADE, matching_set, studio, design, people, support)}
    for name, step in (("refined", refined_set), ("carved", carved_set)):
        if name in names:
            *_, last = sets.values()
            sets[name] = last if isinstance(last, Failure) else attempt(_NOT_MADE, step, studio, last)
    return sets


def _ranges(result: Assessment, locks: Locks) -> Record:
    found = safe_ranges(result.chair, locks, result.body.mass)
    return {name: span and [as_shown(name, end) for end in span] for name, span in found.items()}


def _seating(
    studio: Studio, person: Person, design: Design, support: Support, variant: str, made: Chair | Failure
) -> Seating:
    title = f"{design.generator}-{design.seed}-{variant}"
    extra: Record = {"generator": design.generator, "seed": design.seed, "variant": variant}
    if isinstance(made, Failure):
        return Seating(title, title, made, extra)
    result = attempt(SIT_FAILED, studio.sit, person, made, support)
    if isinstance(result, Failure):
        return Seating(title, title, result, extra)
    if design.target is not None and (error := result.pose_error_cm(design.target)) is not None:
        extra["pose_error_cm"] = round(error, 2)
    if variant == "carved":
        extra["carved_mm"] = round(1000 * made.carving.deepest, 1) if made.carving else 0.0
    if design.locks.values:
        extra["unmet_locks"] = list(unmet := design.locks.unmet(sizes_of(made, result.seat)))
        for complaint in complaints(unmet) if variant == "refined" else ():
            _log.warning("Seed %d: %s", design.seed, complaint)
    return Seating(title, title, result, extra)


def _explain(seatings: Sequence[Seating], units: Units) -> None:
    """The fitted chairs against the unconditioned one; each later step against the chair that it started from."""
    for before, seating in zip([seatings[0], *seatings], seatings, strict=False):
        start = seatings[0] if seating.extra["variant"] in VARIANTS else before
        if seating is not start and isinstance(start.result, Assessment) and isinstance(seating.result, Assessment):
            words = [what_was_fitted(start.result, seating.result, units), floor_or_table(seating.result, units)]
            seating.extra["fitted"] = " ".join(filter(None, words))


class _DesignForEach:
    def __init__(self, arguments: Namespace, people: Sequence[Person]) -> None:
        self._people_file, self._support = arguments.people, support_of(arguments)
        self._first = first = design_of(arguments)
        self._seeds = range(first.seed, replace(first, seed=first.seed + arguments.count - 1).seed + 1)
        steps = {"average": arguments.average, "refined": arguments.refine or arguments.lock, "carved": arguments.carve}
        self._names = [name for name in (*VARIANTS, "refined", "carved") if steps.get(name, True)]
        self._wants_ranges, self._proposes = arguments.ranges, "proposal" in (arguments.export or ())
        self._studio = open_studio(arguments)
        self._units, self._wants_measuring = units_of(arguments), arguments.measure_next
        built = _built(self._studio, people) if arguments.together or arguments.matching else []
        group = representatives(self._studio, built) if built and arguments.together else []
        self._reporter = SitReporter(arguments, max((self._studio.body(each).mass for each in group), default=0.0))
        self._shared = {seed: self._fitted(seed, group) for seed in (self._seeds if group else ())}
        self.sets = {
            seed: _sets(self._studio, replace(first, seed=seed), built, self._support, self._names)
            for seed in (self._seeds if built and arguments.matching else ())
        }

    def _own_of_set(self, seed: int, person: Person) -> _Variants:
        return {
            name: made if isinstance(made, Failure) else made.chairs[made.people.index(person)]
            for name, made in self.sets.get(seed, {}).items()
        }

    def _as_proposed(self, seating: Seating, unfitted: Assessment | Failure, design: Design) -> Seating:
        variant = seating.extra["variant"]
        if not self._proposes or variant in _CONTROLS or not design.strength or isinstance(unfitted, Failure):
            return seating
        made = self.sets.get(design.seed, {}).get(variant)
        household = made.seated(self._studio) if isinstance(made, MatchingSet) else ()
        return replace(seating, unfitted=None if self._shared else unfitted, household=household)

    def _fitted(self, seed: int, people: Sequence[Person]) -> _Variants:
        return _fitted(self._studio, replace(self._first, seed=seed), people, self._support, self._names)

    def __call__(self, number: int, person: Person) -> list[Report]:
        report_unmet(self._people_file, body := build_body(self._studio, person))
        reports: list[Report] = []
        for place, seed in enumerate(self._seeds, number * len(self._seeds)):
            design = replace(self._first, seed=seed)
            variants: _Variants
            if isinstance(body, Failure):
                variants = dict.fromkeys(self._names, body)
            else:
                variants = {
                    name: attempt(_NOT_MADE, self._studio.variant, name, design, person, self._support)
                    for name in _CONTROLS
                    if name in self._names
                }
                variants |= self._shared.get(seed) or self._own_of_set(seed, person) or self._fitted(seed, [person])
            seatings = []
            for variant, made in variants.items():
                seating = _seating(self._studio, person, design, self._support, variant, made)
                # The unconditioned chair is everyone's, unless it had to be made stouter for this person.
                heavy = not isinstance(body, Failure) and body.mass > STANDARD_SITTER_KG and design.generator == "parts"
                shared = {"unconditioned": not heavy, "average": False}.get(variant, bool(self._shared))
                seatings.append(replace(seating, shared=shared))
            seatings = [self._as_proposed(seating, seatings[0].result, design) for seating in seatings]
            _explain(seatings, self._units)
            if self._wants_measuring and not isinstance(body, Failure):
                worths = worth_measuring(self._studio, design, person, self._support)
                seatings[-1].extra["measure_next"] = measuring_record(worths, self._units)
            if self._wants_ranges and isinstance(last := seatings[-1].result, Assessment):
                seatings[-1].extra["ranges"] = _ranges(last, design.locks)
            reports += self._reporter.report(number, person, body, seatings, place * len(seatings))
        return reports

    def draw_sets(self, path: Path) -> None:
        """The last variant of each of the first few seeds."""
        from bodyaware_studio.reporting.rendering.sheets import contact_sheet, set_picture, write_picture

        last = {seed: list(sets.values())[-1] for seed, sets in list(self.sets.items())[:_MOST_SETS_DRAWN]}
        tiles = [
            (set_picture(made.seated(self._studio)), f"{self._first.generator} {seed}")
            for seed, made in last.items()
            if isinstance(made, MatchingSet)
        ]
        if tiles:
            write_picture(path, contact_sheet(tiles, 2))
        else:
            _log.warning("%s is not written, as no set could be made.", path)


def run(arguments: Namespace) -> None:
    check_exports(arguments)
    arguments.paper_loss |= arguments.target == "paper"
    people = people_of(arguments)
    if arguments.matching:
        check_household(people)
    elif arguments.set_picture:
        raise InputError("--set-picture needs --matching.")
    leading = [
        name_column("person", [person.name for person in people]),
        TableColumn("seed", lambda record: record["seed"], form="d"),
        name_column("variant", ["unconditioned"]),
    ]
    make_job, output = partial(_DesignForEach, arguments, people), SitOutput(arguments, leading)
    for reports in for_each_person(job := make_job(), make_job, people, arguments.processes):
        output.add(reports)
    if arguments.set_picture:
        job.draw_sets(arguments.set_picture)
    output.finish()
