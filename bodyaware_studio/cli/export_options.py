"""Reads the options that say what is exported, and how."""

from argparse import Namespace
from collections.abc import Sequence

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.copies import check_copies
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.io.price_lists import read_price_list
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.units import Units


def plywood_of(arguments: Namespace) -> Plywood:
    try:
        sizes = arguments.ply_mm, arguments.cutter_mm, *arguments.stock_mm, arguments.clearance_mm
        return Plywood(*(size / 1000 for size in sizes))
    except InputError as error:
        raise InputError(f"--ply-mm, --cutter-mm, --stock-mm or --clearance-mm: {error}") from None


def check_exports(arguments: Namespace) -> None:
    """Refuse options that cannot be met, and read the price list into `arguments.price_list`."""
    if arguments.export and not arguments.out:
        raise InputError("--export needs --out, the folder to write to.")
    for kind in arguments.export:
        if missing := EXPORTS[kind].missing_extra:
            raise InputError(f"--export {kind}: {missing}")
    plywood_of(arguments)
    check_copies(arguments.copies)
    if arguments.copies > 1 and not (arguments.prices or {"quote", "cnc-quote"} & set(arguments.export)):
        raise InputError("--copies needs --prices, as it changes only the price.")
    arguments.price_list = arguments.prices and read_price_list(arguments.prices)


def units_of(arguments: Namespace) -> Units:
    return Units(imperial=arguments.inches)


def subject_of(arguments: Namespace, results: Sequence[Assessment], titles: Sequence[str]) -> Subject:
    return Subject(
        results,
        titles,
        units_of(arguments),
        arguments.model_scale,
        page=arguments.page,
        plywood=plywood_of(arguments),
        personal=arguments.personal,
        prices=arguments.price_list,
        copies=arguments.copies,
    )
