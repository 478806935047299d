"""Prints sits and writes their files, for `sit`, `fit` and `design`."""

import logging
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.cli.common import person_stem, unmet_names, unmet_remark
from bodyaware_studio.cli.export_options import plywood_of, subject_of, units_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.out_folder import Files, FileSet, OutFolder, Writer
from bodyaware_studio.cli.output import Printer, TableColumn
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.groups import SitSummary
from bodyaware_studio.design.rib_version import as_ribs
from bodyaware_studio.reporting.exports.kinds import EXPORTS, with_companions
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, why_unavailable
from bodyaware_studio.reporting.records import (
    Record,
    check_finite,
    failed_sit_record,
    price_record,
    ribs_record,
    sit_record,
    strength_precheck,
    write_contact,
)
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import legs_warning
from bodyaware_studio.reporting.wording.gaps import gaps_warning
from bodyaware_studio.reporting.wording.prices import why_no_price
from bodyaware_studio.reporting.wording.ribs import describe_ribs
from bodyaware_studio.reporting.wording.rocking import rocking_cells
from bodyaware_studio.reporting.wording.setting import arms_warning, describe_loaded_seat, sitting_warning
from bodyaware_studio.reporting.wording.structure import NOT_CHECKED, export_warning, structural_advice
from bodyaware_studio.reporting.wording.upholstery import specify_foam

if TYPE_CHECKING:
    from bodyaware_studio.reporting.rendering.pictures import Tile

_log = logging.getLogger(__name__)
_MAX_TILES = 120
SIT_FAILED = "the sit could not be simulated"
_POSE_ERROR = TableColumn("pose cm", lambda record: record["pose_error_cm"], spec=".0f")
PAPER_LOSS = TableColumn("paper's loss", lambda record: record["comfort_loss_kpa"], spec=".1f")
_PRICE = TableColumn("price", lambda record: _total(record["price"]), 10, ">")
STATUS = TableColumn(
    "status", lambda record: record["status"] + (f": {record['reason']}" if "reason" in record else "")
)


def _total(price: Record) -> str:
    return "" if price["total"] is None else f"{price['total']:.2f}"


def _score_columns(units: Units) -> list[TableColumn]:
    unit, mm_per_unit, spec = ("in", 25.4, ".1f") if units.imperial else ("mm", 1.0, ".0f")

    def length(title: str, group: str, name: str) -> TableColumn:
        return TableColumn(title, lambda record: record[group][name] / mm_per_unit, spec=spec)

    return [
        TableColumn("discomfort", lambda record: record["discomfort"], spec=".2f"),
        TableColumn("peak kPa", lambda record: record["seat"]["peak_kpa"], spec=".1f"),
        TableColumn("mean kPa", lambda record: record["seat"]["mean_kpa"], spec=".1f"),
        TableColumn("feet", lambda record: record["load_share"]["feet"], spec=".0%"),
        length(f"height {unit}", "dimensions_mm", "seat_height"),
        length("depth", "dimensions_mm", "seat_depth"),
        length("width", "dimensions_mm", "seat_width"),
        TableColumn("knee N·m", lambda record: record["rising"]["knee_nm"], spec=".0f"),
        TableColumn("strength used", lambda record: record["structure"]["utilisation"], spec=".0%"),
        length("advised footrest", "advice", "footrest_mm"),
        length("and table", "advice", "table_mm"),
    ]


@dataclass(frozen=True, eq=False)
class Seating:
    """One person in one chair. The files of a `shared` chair are written once, and bear no person's name."""

    title: str
    stem: str
    result: Assessment | Failure
    extra: Record = field(default_factory=dict)
    shared: bool = True
    caption: str = ""  # for pages and pictures, if not the title
    unfitted: Assessment | None = None
    household: Sequence[Assessment] = ()
    household_unfitted: Sequence[Assessment | None] = ()
    pages: Mapping[str, Writer] = field(default_factory=dict)  # by kind: further files, which are always written

    @property
    def shown_as(self) -> str:
        return self.caption or self.title


@dataclass(frozen=True)
class SitReport:
    """What remains to be printed of a sit once its files are written. It is small, to pass between processes."""

    record: Record
    outcome: SitSummary
    tile: "Tile | None"
    remarks: str  # the warnings and notes that end its row of the table
    specifications: Sequence[str] = ()  # of its foam and its rocking, each for a line under that row


class SitOutput:
    """Prints the records as they come, and draws the contact sheet at the end."""

    def __init__(self, arguments: Namespace, leading: Sequence[TableColumn]) -> None:
        optional = {_POSE_ERROR: arguments.pose, PAPER_LOSS: arguments.paper_loss, _PRICE: arguments.prices}
        columns = [*leading, *_score_columns(units_of(arguments)), *(each for each in optional if optional[each])]
        self._sheet, self._printer = arguments.sheet, Printer([*columns, STATUS], arguments.json)
        self._as_json, self._explains = arguments.json, getattr(arguments, "explain", False)
        self._tiles: list[Tile] = []

    def add(self, reports: Sequence[SitReport]) -> None:
        for report in reports:
            self._printer.print(report.record, report.remarks)
            for line in [] if self._as_json else [*report.specifications, *self._details(report.record)]:
                print(f"    {line}", flush=True)
            self._tiles += [report.tile] if report.tile else []

    def _details(self, record: Record) -> Iterator[str]:
        """Yield the lines that follow a record's row in the table."""
        if self._explains and record.get("fitted"):
            yield record["fitted"]
        if record.get("strength_precheck") == "unchecked" and record["variant"] != "original":
            yield NOT_CHECKED
        if "cnc" in record:
            yield f"As plywood ribs: {record['cnc']['summary']}"
            if total := "price" in record["cnc"] and _total(record["cnc"]["price"]):
                yield f"As plywood ribs, its price is {total}."
        if (order := record.get("price", {}).get("order")) and order["chairs"] > 1 and order["total"] is not None:
            yield f"The {order['chairs']} chairs of its order come to {_total(order)}."
        for name, span in record.get("ranges", {}).items():
            safe = (
                f"holds and stands from {span[0]:g} to {span[1]:g}" if span else "no value was found to hold and stand"
            )
            yield f"{name:<17}{record['proportions'][name]:>7g} {PROPORTIONS[name].unit.symbol:<3} {safe}"
        if "measure_next" in record:
            yield record["measure_next"]["summary"]

    def finish(self) -> None:
        if not self._sheet:
            return
        from bodyaware_studio.reporting.rendering.pictures import contact_sheet, write_picture

        if self._tiles:
            write_picture(self._sheet, contact_sheet(self._tiles, 10))
        else:
            _log.warning("%s is not written, as there is no sit to draw.", self._sheet)


class SitReporter:
    """Turns sits into records, and writes their files."""

    def __init__(self, arguments: Namespace, heaviest_kg: float = 0.0) -> None:
        """Set up the reporter. Give `heaviest_kg`, the heaviest person's mass, if the chairs are fitted to a group."""
        self._arguments, self._units, self._heaviest_kg = arguments, units_of(arguments), heaviest_kg
        self._folder = OutFolder(arguments.out, arguments.format) if arguments.out else None
        self._shared_chairs: dict[tuple[str, ...], tuple[str, Files]] = {}  # by stem and kinds: its name and its files
        self._unpriced: set[str] = set()  # the reasons that have been given for having no price

    def report(
        self, number: int, person: Person, body: Body | Failure, seatings: Sequence[Seating], sits_before: int
    ) -> list[SitReport]:
        """Report sits that belong together. A PDF report compares each of them with the first."""
        described = [self._describe(person, body, seating) for seating in seatings]
        seatings = [seating for seating, _ in described]
        files = self._write(self._folder, person_stem(number, person), seatings) if self._folder else None
        reports, unmet = [], unmet_remark(body, self._units)
        for place, (seating, record) in enumerate(described, sits_before):
            record, result = record if files is None else record | {"files": files.get(seating, {})}, seating.result
            if isinstance(result, Failure):
                reports.append(SitReport(record, SitSummary(person.name, None, result.reason), None, unmet))
            else:
                tile = _tile(result, seating.shown_as) if self._arguments.sheet and place < _MAX_TILES else None
                notes = (note(result, self._units) for note in (legs_warning, arms_warning, describe_loaded_seat))
                warnings = result.warning, sitting_warning(result), gaps_warning(result.gaps, self._units)
                remarks = " ".join(filter(None, [*warnings, *notes, unmet]))
                lines = [line for specify in (specify_foam, _specify_rocking) if (line := specify(result, self._units))]
                reports.append(SitReport(record, SitSummary.of(result), tile, remarks, lines))
        return reports

    def _describe(self, person: Person, body: Body | Failure, seating: Seating) -> tuple[Seating, Record]:
        """Make a sit's record. The checks are computed lazily, so the sit can still fail here."""
        result = seating.result
        record = result if isinstance(result, Failure) else attempt(SIT_FAILED, self._record, result, seating)
        if isinstance(record, Failure):
            record.report(person.name, seating.title)
            seating = replace(seating, result=record)
            record = failed_sit_record(person, seating.title, record.reason, unmet_names(body))
        elif isinstance(result, Assessment) and (result.chair.construction or "generator" in seating.extra):
            _warn_if_unsound(result, seating.title, self._units)  # for an imported mesh, the table's row says enough
        return seating, record | seating.extra

    def _subject(self, seating: Seating, results: Sequence[Assessment], titles: Sequence[str]) -> Subject:
        return replace(
            subject_of(self._arguments, results, titles),
            unfitted=seating.unfitted,
            household=seating.household,
            household_unfitted=seating.household_unfitted,
            heaviest_kg=self._heaviest_kg,
        )

    def _record(self, result: Assessment, seating: Seating) -> Record:
        record = sit_record(result, title := seating.title)
        if self._arguments.paper_loss and result.paper_comfort_loss is not None:
            record["comfort_loss_kpa"] = round(result.paper_comfort_loss, 3)
        if self._arguments.command == "fit":  # a chair that was changed could be taken for one that was checked
            record["strength_precheck"] = strength_precheck(result)
        if any(EXPORTS[kind].uses_ribs for kind in self._arguments.export):
            record |= self._ribs(result, title)
        if self._arguments.prices:
            record |= self._prices(self._subject(seating, [result], [title]), record.get("cnc"))
        check_finite(record)
        if self._arguments.json and (warning := sitting_warning(result)):  # the table has it in the row
            _log.warning("%s, %s: %s", result.body.person.name, title, warning)
        if result.pose_note:
            _log.warning("%s, %s: %s.", result.body.person.name, title, result.pose_note)
        return record

    def _ribs(self, result: Assessment, title: str) -> Record:
        """Return the plywood version's fields, or none if it cannot be made, in which case its export says why."""
        ribs = attempt("", as_ribs, result, plywood_of(self._arguments), self._heaviest_kg)
        if isinstance(ribs, Failure):
            return {}
        if ribs.warning:
            _log.warning("%s, %s: %s", result.body.person.name, title, ribs.warning)
        return {"cnc": ribs_record(ribs) | {"summary": describe_ribs(ribs, self._units)}}

    def _prices(self, subject: Subject, ribs: Record | None) -> Record:
        """Return the chair's price, and its plywood version's. A chair without joints can be built only in that way."""
        fields, quotes = {}, [subject.quote]
        fields["price"] = price_record(subject.quote, subject.result, subject.place_in_order)
        if ribs:
            fields["cnc"] = ribs | {"price": price_record(subject.rib_quote, subject.rib_version.result)}
            quotes = [*filter(None, quotes), subject.rib_quote]
            fields["price"] = fields["price"] if subject.quote else fields["cnc"]["price"]
        for reason in filter(None, map(why_no_price, quotes)):
            if reason not in self._unpriced:
                _log.warning("%s: %s", self._arguments.prices, reason)
                self._unpriced.add(reason)
        return fields

    def _write(self, folder: OutFolder, owner: str, seatings: Sequence[Seating]) -> dict[Seating, Files]:
        results = {each: each.result for each in seatings if isinstance(each.result, Assessment)}
        sets, files = [], {}
        for seating in results:
            compared = list(dict.fromkeys([next(iter(results)), seating]))
            subject = self._subject(seating, [results[each] for each in compared], [each.shown_as for each in compared])
            writers, stem = self._writers(subject, f"{owner}-{seating.stem}") | dict(seating.pages), seating.stem
            if seating.household:
                files[seating] = self._write_for_set(folder, f"set-{stem}", writers)
            # A failing chair's files say under whom it fails, so they cannot be shared.
            if seating.shared and (subject.result.is_sound or not subject.result.chair.construction):
                stem, files[seating] = self._share(folder, stem, subject, writers)
            sets.append(self._file_set(f"-{stem}", writers))
        placed = zip(results, folder.place(owner, sets)[1], strict=True)
        return {seating: own | files.get(seating, {}) for seating, own in placed}

    def _share(self, folder: OutFolder, stem: str, subject: Subject, own: dict[str, Writer]) -> tuple[str, Files]:
        """Remove from `own` the writers whose files serve everyone, and write those files only once."""
        kinds = [kind for kind in own if not _shows_person(kind)]
        of_chair = self._file_set(
            "", {kind: partial(export, kind, subject=replace(subject, shared=True)) for kind in kinds}
        )
        if subject.concerns_sitter:
            kinds = [kind for kind in kinds if not EXPORTS[kind].names_client]
        for kind in kinds:
            del own[kind]
        wanted = [kind for kind in of_chair.wanted if kind in kinds]
        return self._place_once(folder, stem, replace(of_chair, wanted=wanted))

    def _write_for_set(self, folder: OutFolder, stem: str, own: dict[str, Writer]) -> Files:
        """Remove from `own` the writers whose files are of the whole set, and write those files only once."""
        kinds = [kind for kind in own if kind in EXPORTS and EXPORTS[kind].covers_set]
        of_set = self._file_set("", {kind: own.pop(kind) for kind in kinds})
        return self._place_once(folder, stem, of_set)[1] if of_set.wanted else {}

    def _place_once(self, folder: OutFolder, stem: str, file_set: FileSet) -> tuple[str, Files]:
        if (key := (stem, *file_set.wanted)) not in self._shared_chairs:
            name, (files,) = folder.place(stem, [file_set])
            self._shared_chairs[key] = name, files
        return self._shared_chairs[key]

    def _writers(self, subject: Subject, name: str) -> dict[str, Writer]:
        result = subject.results[-1]
        writers: dict[str, Writer] = {}
        for kind in EXPORTS:
            if not (problem := why_unavailable(kind, result)):
                writers[kind] = partial(export, kind, subject=subject)
            elif kind in self._arguments.export:
                _log.warning("%s: no %s is written, as %s.", name, kind, problem)
        return writers | ({"contact": partial(write_contact, rest=result.sit.rest)} if result.sit.rest else {})

    def _file_set(self, stem: str, writers: dict[str, Writer]) -> FileSet:
        always = [kind for kind in writers if kind not in EXPORTS]
        asked = dict.fromkeys(["body", "chair", *with_companions(self._arguments.export), *always])
        return FileSet(stem, writers, [kind for kind in asked if kind in writers])


def _warn_if_unsound(result: Assessment, title: str, units: Units) -> None:
    if warning := export_warning(result):
        _log.warning(
            "%s, %s: %s", result.body.person.name, title, f"{warning} {structural_advice(result, units)}".strip()
        )


def _specify_rocking(result: Assessment, units: Units) -> str:
    cells = [f"{name.lower()} {cell}" for name, cell in rocking_cells(result, units).items() if cell != "–"]
    return f"Rocking: {'; '.join(cells)}." if cells else ""


def _tile(result: Assessment, title: str) -> "Tile | None":
    from bodyaware_studio.reporting.rendering.pictures import sit_tile

    if isinstance(tile := attempt("it could not be drawn on the sheet", sit_tile, result, title), Failure):
        tile.report(result.body.person.name, title)
        return None
    return tile


def _shows_person(kind: str) -> bool:
    return kind not in EXPORTS or EXPORTS[kind].shows_person
