"""The `measuring-sheet` command."""

from argparse import Namespace

from bodyaware_studio.design.studio import Studio
from bodyaware_studio.reporting.exports.measuring_sheet import write_measuring_sheet
from bodyaware_studio.reporting.units import Units


def run(arguments: Namespace) -> None:
    write_measuring_sheet(arguments.file, Studio(device="cpu"), Units(imperial=arguments.inches), arguments.page)
