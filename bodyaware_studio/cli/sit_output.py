"""Prints sits and writes their files, for `sit` and `design`."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bodyaware_studio.cli.output import Column, Printer
from bodyaware_studio.errors import InputError
from bodyaware_studio.exporting.kinds import EXPORTS
from bodyaware_studio.exporting.writer import Subject, export, obstacle
from bodyaware_studio.files.records import Record, sit_record, write_contact
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.request import Support
from bodyaware_studio.sitting.materials import Surface

if TYPE_CHECKING:
    from bodyaware_studio.render.sheets import Tile

_log = logging.getLogger(__name__)
_MOST_TILES = 120
_SCORES = (
    Column("discomfort", lambda record: record["discomfort"], form=".2f"),
    Column("peak kPa", lambda record: record["seat"]["peak_kpa"], form=".1f"),
    Column("mean kPa", lambda record: record["seat"]["mean_kpa"], form=".1f"),
    Column("feet", lambda record: record["load_share"]["feet"], form=".0%"),
    Column("height mm", lambda record: record["dimensions_mm"]["seat_height"], form=".0f"),
    Column("depth", lambda record: record["dimensions_mm"]["seat_depth"], form=".0f"),
    Column("width", lambda record: record["dimensions_mm"]["seat_width"], form=".0f"),
)
PAPER_LOSS = Column("paper's loss", lambda record: record["comfort_loss_kpa"], form=".1f")
STATUS = Column("status", lambda record: record["status"] + (f": {record['reason']}" if "reason" in record else ""))


def support_of(arguments: Namespace) -> Support:
    if arguments.export and not arguments.out:
        raise InputError("--export needs --out, the folder to write to.")
    return Support(Surface.parse(arguments.surface), arguments.footrest_mm / 1000)


class SitOutput:
    def __init__(self, arguments: Namespace, leading: Sequence[Column], trailing: Sequence[Column] = ()) -> None:
        self._arguments = arguments
        self._printer = Printer(
            [*leading, *_SCORES, *trailing, *[PAPER_LOSS] * arguments.paper_loss, STATUS], arguments.json
        )
        self._written: set[str] = set()
        self._tiles: list[Tile] = []

    def add(
        self, results: Sequence[Assessment], titles: Sequence[str], stem: str, chair_stem: str, extra: Record
    ) -> None:
        """Reports the last of `results`. A chair with the same `chair_stem` is written once."""
        arguments, result = self._arguments, results[-1]
        record = sit_record(result, titles[-1]) | extra
        if arguments.paper_loss and result.paper_comfort_loss is not None:
            record["comfort_loss_kpa"] = round(result.paper_comfort_loss, 3)
        if arguments.out:
            record["files"] = self._write(Subject(results, titles, model_scale=arguments.model_scale), stem, chair_stem)
        if arguments.sheet and len(self._tiles) < _MOST_TILES:
            from bodyaware_studio.render.sheets import sit_tile

            self._tiles.append(sit_tile(result, titles[-1]))
        self._printer.print(record)

    def finish(self) -> None:
        if self._tiles:
            from bodyaware_studio.render.sheets import contact_sheet, write_picture

            write_picture(self._arguments.sheet, contact_sheet(self._tiles, 10))

    def _write(self, subject: Subject, stem: str, chair_stem: str) -> dict[str, str]:
        arguments, result, files = self._arguments, subject.results[-1], {}
        for kind in dict.fromkeys(["body", "chair", *arguments.export]):
            if problem := obstacle(kind, result):
                if kind in arguments.export:
                    _log.warning("%s: no %s is written, as %s.", stem, kind, problem)
                continue
            suffixes, of_chair = (
                EXPORTS[kind].suffixes,
                not EXPORTS[kind].needs_sit and kind not in ("report", "standing"),
            )
            suffix = arguments.format if arguments.format in suffixes else suffixes[0]
            path = arguments.out / f"{chair_stem if of_chair else stem}-{kind}.{suffix}"
            if path.name not in self._written:
                export(kind, path, subject)
            if of_chair:
                self._written.add(path.name)
            files[kind] = str(path)
        if result.sit.rest:
            write_contact(path := arguments.out / f"{stem}-contact.npz", result.sit.rest)
            files["contact"] = str(path)
        return files
