"""Asks where exports go, and writes them in the background."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from bodyaware_studio.io.text import file_stem
from bodyaware_studio.reporting.exports.kinds import EXPORTS, PAGES, RANKING_FORMATS, suffix_for
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_order import Order
from bodyaware_studio.ui.session import Session, Work, call_export
from bodyaware_studio.ui.worker import Lane


class ExportTasks:
    def __init__(self, window: QWidget, session: Session, tasks: ChairTasks) -> None:
        self._window, self._session, self._tasks = window, session, tasks

    def order(self) -> Order:
        standings, ranking = self._tasks.standings, self._tasks.ranking
        page = PAGES[QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem]
        sizes = ranking.sizes if ranking and standings else ()
        return Order(self._session.revision, standings, self._session.display.units, page=page, sizes=sizes)

    def write_one(self, kind: str, order: Order | None = None) -> bool:
        """Whether the user went ahead."""
        order = order or self.order()
        suffixes = list(dict.fromkeys([suffix_for(kind, order.mesh_format), *EXPORTS[kind].suffixes]))
        if path := self._ask_where(EXPORTS[kind].label, kind, suffixes, order):
            self._write(order, call_export(lambda work: work.write_export, kind, path, order))
        return bool(path)

    def write_ranking(self) -> None:
        if path := self._ask_where("Group ranking", "ranking", RANKING_FORMATS, order := self.order()):
            lane = Lane.EXPORTS if order.standings else Lane.SEARCH
            self._write(order, call_export(lambda work: work.export_ranking, path, order), lane)

    def write_measuring_sheet(self) -> None:
        if path := self._ask_where("Measuring sheet", "measuring-sheet", ["pdf"], order := self.order()):
            self._write(order, call_export(lambda work: work.export_measuring_sheet, path, order))

    def write_pack(self, kinds: Sequence[str], order: Order) -> bool:
        """Whether the user went ahead."""
        if parent := dialogs.ask_for_folder(self._window, "Export: where to make the pack's folder"):
            self._write(order, call_export(lambda work: work.write_pack, kinds, parent, order))
        return bool(parent)

    def _ask_where(self, title: str, kind: str, suffixes: Sequence[str], order: Order) -> Path | None:
        owner = file_stem(order.revision.document.person.name)
        return dialogs.ask_to_save(self._window, f"Export: {title}", f"{owner}-{kind}", suffixes)

    def _write(self, order: Order, work: Work, lane: Lane = Lane.EXPORTS) -> None:
        self._session.write(order.revision, work, self._wrote, lane)

    def _wrote(self, outcome: tuple[Path, str]) -> None:
        path, warning = outcome
        self._session.noted.emit(f"Wrote {path}")
        if warning:
            self._session.complained.emit(f"{path.name}: {warning}")
