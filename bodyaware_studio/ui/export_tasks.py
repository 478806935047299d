"""Asks where exports go, and writes them in the background."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.io.suffixes import MESH_FORMATS
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.reporting.exports.kinds import EXPORTS, RANKING_FORMATS, suffix_for
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.revision import Revision
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import Work, WorkQueue, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.design.few_sizes import SizeRange
    from bodyaware_studio.design.groups import RankedChair
    from bodyaware_studio.ui.prescription import Prescription

_PRICE_LIST_SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xls", "ods")


@dataclass(frozen=True, eq=False)
class ExportRequest:
    """How to export the right chair of one revision. The document may change while dialogs are open."""

    revision: Revision
    standings: Sequence["RankedChair"]
    sizes: Sequence["SizeRange"]
    units: Units
    page: str
    model_scale: float = 10.0
    mesh_format: str = MESH_FORMATS[0]
    plywood: Plywood = field(default_factory=Plywood)
    personal: bool = False  # whether a proposal may give weight and girths
    whole_set: bool = False  # whether each chair of the matching set gets a pack
    price_list: Path | None = None  # which is read anew for each export
    copies: int = 1


class ExportTasks(QObject):
    price_list_changed = Signal()

    def __init__(self, window: QWidget, session: Session, tasks: ChairTasks) -> None:
        super().__init__(window)
        self._window, self._session, self._tasks = window, session, tasks

    @property
    def price_list(self) -> Path | None:
        """The maker's price list. It belongs to the workshop, so it is remembered here and not in a project."""
        return Path(name) if (name := str(QSettings().value("prices", ""))) else None

    def choose_price_list(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Price lists", _PRICE_LIST_SUFFIXES):
            self._session.run(lazy_call("export_work.check_price_list", path), self._use_price_list)

    def new_price_list(self) -> None:
        if path := dialogs.ask_to_save(self._window, "A new price list", "prices", ["csv"], replaces=False):
            work = lazy_call("export_work.start_price_list", path, self._session.display.units.imperial)
            self._session.write(self._session.revision, work, self._use_price_list)

    def _use_price_list(self, result: tuple[Path, str]) -> None:
        path, remarks = result
        QSettings().setValue("prices", str(path))
        self._session.noted.emit(f"Prices now come from {path}")
        self._session.warned.emit(remarks)
        self.price_list_changed.emit()

    def default_request(self) -> ExportRequest:
        standings, ranking = self._tasks.standings, self._tasks.ranking
        page = "letter" if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "a4"
        sizes = ranking.sizes if ranking and standings else ()
        revision, units = self._session.revision, self._session.display.units
        return ExportRequest(revision, standings, sizes, units, page, price_list=self.price_list)

    def write_one(self, kind: str, request: ExportRequest | None = None) -> bool:
        """Ask for a path, and write one export there. Return False if the user cancels."""
        request = request or self.default_request()
        suffixes = list(dict.fromkeys([suffix_for(kind, request.mesh_format), *EXPORTS[kind].suffixes]))
        if path := self._ask_where(EXPORTS[kind].label, kind, suffixes, request):
            self._write(request, lazy_call("export_work.write_export", kind, path, request))
        return bool(path)

    def write_ranking(self) -> None:
        if path := self._ask_where("Group ranking", "ranking", RANKING_FORMATS, request := self.default_request()):
            queue = WorkQueue.EXPORTS if request.standings else WorkQueue.SEARCH
            self._write(request, lazy_call("export_work.export_ranking", path, request), queue)

    def write_measuring_sheet(self) -> None:
        if path := self._ask_where("Measuring sheet", "measuring-sheet", ["pdf"], request := self.default_request()):
            self._write(request, lazy_call("export_work.export_measuring_sheet", path, request))

    def write_adaptation(self, prescription: "Prescription", title: str, request: ExportRequest) -> bool:
        """Ask for a path, and write there the page on adapting the chair. Return False if the user cancels."""
        if path := self._ask_where("Adapting the chair", "adapted-chair", ["pdf"], request):
            self._write(request, lazy_call("adapt_work.write_page", path, prescription, title, request))
        return bool(path)

    def write_pack(self, kinds: Sequence[str], request: ExportRequest) -> bool:
        """Ask for a folder, and write a pack of exports in it. Return False if the user cancels."""
        if parent := dialogs.ask_for_folder(self._window, "Export: where to make the pack's folder"):
            self._write(request, lazy_call("export_work.write_pack", kinds, parent, request))
        return bool(parent)

    def _ask_where(self, title: str, kind: str, suffixes: Sequence[str], request: ExportRequest) -> Path | None:
        owner = file_stem(request.revision.document.person.name)
        return dialogs.ask_to_save(self._window, f"Export: {title}", f"{owner}-{kind}", suffixes)

    def _write(self, request: ExportRequest, work: Work, queue: WorkQueue = WorkQueue.EXPORTS) -> None:
        self._session.write(request.revision, work, self._report_written, queue)

    def _report_written(self, result: tuple[Path, str]) -> None:
        path, warning = result
        self._session.noted.emit(f"Wrote {path}")
        if warning:
            self._session.warned.emit(f"{path.name}: {warning}")
