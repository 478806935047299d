"""Asks where exports go, and writes them in the background."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from bodyaware_studio.exporting.kinds import EXPORTS, PAGES, RANKING_FORMATS, suffix_for
from bodyaware_studio.files.text import file_stem
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_order import Order
from bodyaware_studio.ui.session import Session, call_export
from bodyaware_studio.ui.worker import Lane

_OF_NO_CHAIR = {"ranking": ("Group ranking", list(RANKING_FORMATS)), "measuring-sheet": ("Measuring sheet", ["pdf"])}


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
        if kind in _OF_NO_CHAIR:
            title, suffixes = _OF_NO_CHAIR[kind]
        else:
            title = EXPORTS[kind].label
            suffixes = list(dict.fromkeys([suffix_for(kind, order.mesh_format), *EXPORTS[kind].suffixes]))
        if path := dialogs.ask_to_save(self._window, f"Export: {title}", f"{_owner(order)}-{kind}", suffixes):
            lane = Lane.SEARCH if kind == "ranking" and not order.standings else Lane.EXPORTS
            self._session.write(
                order.revision, call_export(lambda work: work.write_export, kind, path, order), self._wrote, lane
            )
        return bool(path)

    def write_pack(self, kinds: Sequence[str], order: Order) -> bool:
        """Whether the user went ahead."""
        if parent := dialogs.ask_for_folder(self._window, "Export: where to make the pack's folder"):
            work = call_export(lambda work: work.write_pack, kinds, parent, order)
            self._session.write(order.revision, work, self._wrote, Lane.EXPORTS)
        return bool(parent)

    def _wrote(self, outcome: tuple[Path, str]) -> None:
        path, warning = outcome
        self._session.noted.emit(f"Wrote {path}")
        if warning:
            self._session.complained.emit(f"{path.name}: {warning}")


def _owner(order: Order) -> str:
    return file_stem(order.revision.document.person.name)
