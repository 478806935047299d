"""Reads the options that say what is exported, and how."""

from argparse import Namespace
from collections.abc import Sequence

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.units import Units


def plywood_of(arguments: Namespace) -> Plywood:
    try:
        return Plywood(*(size / 1000 for size in (arguments.ply_mm, arguments.cutter_mm, *arguments.stock_mm)))
    except InputError as error:
        raise InputError(f"--ply-mm, --cutter-mm or --stock-mm: {error}") from None


def check_exports(arguments: Namespace) -> None:
    if arguments.export and not arguments.out:
        raise InputError("--export needs --out, the folder to write to.")
    for kind in arguments.export:
        if missing := EXPORTS[kind].missing_extra:
            raise InputError(f"--export {kind}: {missing}")
    plywood_of(arguments)


def units_of(arguments: Namespace) -> Units:
    return Units(imperial=arguments.inches)


def subject_of(arguments: Namespace, results: Sequence[Assessment], titles: Sequence[str]) -> Subject:
    units, plywood = units_of(arguments), plywood_of(arguments)
    return Subject(
        results, titles, units, arguments.model_scale, page=arguments.page, plywood=plywood, personal=arguments.personal
    )
