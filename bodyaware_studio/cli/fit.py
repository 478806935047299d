"""The `fit` command."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.chair_arguments import GivenChair, chair_column, prepare_all, read_chairs
from bodyaware_studio.cli.common import build_body, open_studio, people_of, report_unmet
from bodyaware_studio.cli.design_options import locks_of, support_of
from bodyaware_studio.cli.export_options import check_exports, units_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import name_column
from bodyaware_studio.cli.sit_output import Seating, SitOutput, SitReport, SitReporter
from bodyaware_studio.cli.variants import explain, sit_if_made, variant_fields
from bodyaware_studio.design.adapt import Adaptation, adapt
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.fit import fit
from bodyaware_studio.design.groups import heaviest_kg, representatives
from bodyaware_studio.errors import InputError
from bodyaware_studio.reporting.records import adaptation_record
from bodyaware_studio.scoring.support import Support

_Made = dict[str, Chair | Failure]  # by variant
_UNCHANGED = {"fitted": "No size changed by much.", "carved": "The seat is left uncarved, as carving would not help."}


class _FitJob:
    """Fits, seats and reports one person's chairs. A group's chairs are made once, before the first person."""

    def __init__(self, arguments: Namespace, people: Sequence[Person], support: Support, locks: Locks) -> None:
        self._arguments, self._support, self._locks, self._units = arguments, support, locks, units_of(arguments)
        self._chairs = read_chairs(arguments)
        self._studio = studio = open_studio(arguments)
        prepare_all(self._chairs, lambda chair: chair.prepare())
        self._variants = ["adapted"] if arguments.adapt else ["fitted", "carved"] if arguments.carve else ["fitted"]
        group = people if arguments.together else []
        group = [person for person in group if not isinstance(build_body(studio, person), Failure)]
        self._of_group = {
            given: self._reshape(given, representatives(studio, group)) for given in self._chairs if group
        }
        self._reporter = SitReporter(arguments, heaviest_kg(studio, group) if group else 0.0)

    def __call__(self, number: int, person: Person) -> list[SitReport]:
        report_unmet(self._arguments.people, body := build_body(self._studio, person))
        reports: list[SitReport] = []
        for index, given in enumerate(self._chairs, number * len(self._chairs)):
            if isinstance(body, Failure):
                seatings = [self._seating(given, variant, body) for variant in ("original", *self._variants)]
            else:
                as_it_is = self._seating(
                    given, "original", sit_if_made(self._studio, person, given.chair, self._support)
                )
                changed = self._adapted if self._arguments.adapt else self._reshaped
                seatings = [as_it_is, *changed(given, person, as_it_is)]
            reports += self._reporter.report(number, person, body, seatings, index * len(seatings))
        return reports

    def _seating(self, given: GivenChair, variant: str, result: Assessment | Failure) -> Seating:
        caption, is_original = f"{given.caption}, {variant}", variant == "original"
        warn_as = f"{result.body.person.name}, {caption}" if isinstance(result, Assessment) else ""
        extra = variant_fields(variant, result, Locks() if is_original else self._locks, warn_as)
        shared = is_original or given in self._of_group
        return Seating(given.argument, f"{given.stem}-{variant}", result, extra, shared, caption)

    def _reshape(self, given: GivenChair, people: Sequence[Person]) -> _Made:
        setting = people, self._support, self._locks
        fitted = attempt("the chair could not be fitted", fit, self._studio, given.chair, *setting)
        if isinstance(fitted, Failure) or not self._arguments.carve:
            return dict.fromkeys(self._variants, fitted)
        return {
            "fitted": fitted,
            "carved": attempt("the seat could not be carved", carve, self._studio, fitted, *setting),
        }

    def _reshaped(self, given: GivenChair, person: Person, as_it_is: Seating) -> list[Seating]:
        unfitted = None if isinstance(as_it_is.result, Failure) or given in self._of_group else as_it_is.result
        seatings = [as_it_is]
        for variant, made in (self._of_group.get(given) or self._reshape(given, [person])).items():
            result = sit_if_made(self._studio, person, made, self._support)
            seatings.append(replace(self._seating(given, variant, result), unfitted=unfitted))
            explain(seatings[-2], seatings[-1], self._units, _UNCHANGED[variant])
        return seatings[1:]

    def _adapted(self, given: GivenChair, person: Person, as_it_is: Seating) -> list[Seating]:
        from bodyaware_studio.reporting.exports.adaptation_page import write_adaptation_page

        if isinstance(original := as_it_is.result, Failure):
            return [self._seating(given, "adapted", original)]
        allowed = partial(adapt, pads=not self._arguments.no_pads, cutting=not self._arguments.no_cutting)
        found: Adaptation | Failure = attempt(
            "the chair could not be adapted", allowed, self._studio, given.chair, person, self._support
        )
        if isinstance(found, Failure):
            return [self._seating(given, "adapted", found)]
        seating = self._seating(given, "adapted", found.result)
        seating.extra.update(adaptation_record(original, found, self._units))
        printing = {"title": given.caption, "units": self._units, "page": self._arguments.page}
        page = partial(write_adaptation_page, original=original, adaptation=found, **printing)
        return [replace(seating, pages={"adaptation": page})]


def _check_options(arguments: Namespace) -> None:
    of_sit = {
        "--solver reference": arguments.solver == "reference",
        "--without": arguments.without,
        "--ranking": arguments.ranking,
        "--group": arguments.group,
    }
    of_reshaping = {"--lock": arguments.lock, "--carve": arguments.carve, "--together": arguments.together}
    of_adapting = {"--no-pads": arguments.no_pads, "--no-cutting": arguments.no_cutting}
    for options, applies, why in (
        (
            of_sit,
            True,
            "is for `sit`, which judges chairs as they are. For one chair that suits a group, use --together",
        ),
        (
            of_reshaping,
            arguments.adapt,
            "is for reshaping, and cannot go with --adapt, which suits one real chair to one person",
        ),
        (of_adapting, not arguments.adapt, "needs --adapt"),
    ):
        if applies and (given := [option for option, value in options.items() if value]):
            raise InputError(f"{given[0]} {why}.")


def run(arguments: Namespace) -> None:
    _check_options(arguments)
    check_exports(arguments)
    support, locks, people = support_of(arguments), locks_of(arguments), people_of(arguments)
    names = name_column("person", [person.name for person in people])
    output = SitOutput(arguments, [names, chair_column(arguments), name_column("variant", ["original"])])
    make_job = partial(_FitJob, arguments, people, support, locks)
    for reports in for_each_person(make_job(), make_job, people, arguments.processes):
        output.add(reports)
    output.finish()
