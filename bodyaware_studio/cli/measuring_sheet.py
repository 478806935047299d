"""The `measuring-sheet` command."""

from argparse import Namespace

from bodyaware_studio.exporting.measuring_sheet import write_measuring_sheet
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.units import Units


def run(arguments: Namespace) -> None:
    write_measuring_sheet(arguments.file, Studio(device="cpu"), Units(imperial=arguments.inches), arguments.page)
