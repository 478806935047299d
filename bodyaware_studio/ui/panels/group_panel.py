"""The panel that ranks the chairs for all the people, and gives the few sizes that would fit the most."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from bodyaware_studio.reporting.wording.age import name_with_age
from bodyaware_studio.text import join_and
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, show_text, side_by_side, stacked
from bodyaware_studio.ui.wrapping_tree import WrappingTree

_MAX_LISTED = 200  # under each chair, worst off first; the exported ranking has everyone
_UNRANKED = "Load the people under Who and gather the chairs under Chairs. Then rank them to see who fits which."


class GroupPanel(EditorPanel):
    def __init__(self, session: Session, tasks: ChairTasks) -> None:
        super().__init__(session)
        self._tasks, self._listed = tasks, object()
        self.rank = button("Rank chairs", "Seat everyone in each kept chair.", tasks.rank)
        self.together = button("Fit one to all", "One chair like the right one, for everyone.", tasks.fit_together)
        self.stale, self.verdict, self.sizes = label(role="unmet"), label(role="hint"), label(role="hint")
        score = self.fontMetrics().horizontalAdvance("Score") + 12
        self.ranking = WrappingTree("Ranking", ["Best chair first", "Score", "Fit"], {1: score})
        self.ranking.setIndentation(12)
        self.ranking.setToolTip("The score is discomfort, and lower is better. Double-click a person to seat them.")
        self.ranking.itemActivated.connect(self._seat)
        buttons = side_by_side(self.rank, self.together)
        self.set_contents(stacked(buttons, self.stale, self.verdict, self.ranking, self.sizes, margin=9))
        self.refresh_on(self._show, session.changed, tasks.ranked)

    def _seat(self, item: QTreeWidgetItem) -> None:
        if (branch := item.parent()) and self._tasks.standings:
            name, person = branch.text(0), item.data(0, Qt.ItemDataRole.UserRole)
            shown = name if name in self.session.document.kept_chairs else self.session.document.sides[1]
            self.session.edit(lambda document: replace(document, current=person).with_side(1, shown))

    def _show(self) -> None:
        document, ranking, units = self.session.document, self._tasks.ranking, self.session.display.units
        changes = ranking.changes(document) if ranking else []
        self.together.setEnabled(len(document.people) > 1)
        show_text(self.stale, f"Stale: {join_and(changes)} changed. Rank the chairs again." if changes else "")
        for widget in (self.verdict, self.sizes):
            widget.setEnabled(not changes)
        names = (
            (list(document.kept_chairs), [person.name for person in document.people])
            if ranking and not changes
            else None
        )
        if self._listed != (ranking, names, units):
            self._listed = ranking, names, units
            self._list()

    def _list(self) -> None:
        self.ranking.clear()
        if (ranking := self._tasks.ranking) is None:
            self.verdict.setText(_UNRANKED)
            self.sizes.clear()
            return
        from bodyaware_studio.reporting.wording.groups import describe_fit, describe_size_range  # it brings in torch

        standings, units = ranking.with_names_from(self.session.document), self.session.display.units
        for ranked in standings:
            mean = f"{ranked.mean_discomfort:.2f}" if ranked.discomforts else "–"
            fit = "; ".join(filter(None, [f"fits {ranked.fit_share:.0%}", ranked.commonest_misfit]))
            branch = QTreeWidgetItem(self.ranking, [ranked.chair, mean, fit])
            indices = {id(sit): index for index, sit in enumerate(ranked.outcomes)}
            for sit in ranked.worst_first[:_MAX_LISTED]:
                score = "–" if sit.discomfort is None else f"{sit.discomfort:.2f}"
                who = name_with_age(sit.person, ranking.document.people[indices[id(sit)]].age)
                row = QTreeWidgetItem(branch, [who, score, describe_fit(sit, units)])
                row.setData(0, Qt.ItemDataRole.UserRole, indices[id(sit)])
        best = standings[0]
        self.verdict.setText(f"“{best.chair}” serves them best. Worst off in it: {best.worst_first[0].person}.")
        sizes = [describe_size_range(each, units) for each in ranking.sizes]
        self.sizes.setText("\n".join(["The seats that would fit most (and how many):", *sizes] if sizes else []))
