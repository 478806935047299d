"""The people of a project, and how each chair serves them."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.panels.panel import Panel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, side_by_side, stacked

_MOST_LISTED = 200  # under each chair, worst off first; the exported ranking has everyone


def _with_newcomer(document: Document) -> Document:
    return replace(
        document, people=(*document.people, Person(f"Person {len(document.people) + 1}")), current=len(document.people)
    )


def _without_current(document: Document) -> Document:
    others = document.people[: document.current] + document.people[document.current + 1 :]
    return replace(document, people=others, current=min(document.current, len(others) - 1))


class GroupPanel(Panel):
    def __init__(self, session: Session, tasks: ChairTasks) -> None:
        super().__init__(session)
        self._tasks, self._names = tasks, list[str]()
        self.people = QListWidget()
        self.people.setUniformItemSizes(True)
        self.people.setAccessibleName("People")
        self.people.setToolTip("Double-click a name to change it.")
        self.people.setMaximumHeight(150)
        self.people.currentRowChanged.connect(lambda row: session.set(current=row))
        self.people.itemChanged.connect(
            lambda item: session.edit(lambda document: document.with_person(replace(document.person, name=item.text())))
        )
        self.load = button("Load…", "Read people from a CSV, Excel or JSON file.", tasks.load_people)
        self.remove = button("Remove", "Take this person out of the project.", lambda: session.edit(_without_current))
        self.rank = button("Rank chairs", "Seat everyone in the chairs shown and kept.", tasks.rank)
        self.together = button("Fit one to all", "Make one chair of this style for everyone.", tasks.fit_together)
        self.ranking = QTreeWidget()
        self.ranking.setIndentation(12)
        self.ranking.setAccessibleName("Ranking")
        self.ranking.setHeaderLabels(["Best chair first", "Score", "Fit"])
        self.ranking.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.verdict = label(role="note")
        people_buttons = side_by_side(
            self.load, button("Add", "Add a person.", lambda: session.edit(_with_newcomer)), self.remove
        )
        self.hold(
            stacked(
                self.people,
                people_buttons,
                side_by_side(self.rank, self.together),
                self.verdict,
                self.ranking,
                margin=9,
            )
        )
        session.changed.connect(self._show)
        tasks.ranked.connect(self._show_ranking)

    def _show(self) -> None:
        document = self.session.document
        with QSignalBlocker(self.people):
            if (names := [person.name for person in document.people]) != self._names:
                self._names = names
                self.people.clear()
                for name in names:
                    item = QListWidgetItem(name, self.people)
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.people.setCurrentRow(document.current)
        for widget in (self.remove, self.together):
            widget.setEnabled(len(document.people) > 1)
        if not self._tasks.standings:
            self.ranking.clear()
            self.verdict.setText("Rank the chairs to see who fits which.")
        elif not self.ranking.topLevelItemCount():  # an undo has made it hold again
            self._show_ranking()

    def _show_ranking(self) -> None:
        self.ranking.clear()
        for standing in self._tasks.standings:
            mean = f"{standing.mean_discomfort:.2f}" if standing.seated else "–"
            branch = QTreeWidgetItem(
                self.ranking, [standing.chair, mean, f"{len(standing.seated)} of {len(standing.outcomes)} can sit"]
            )
            for outcome in standing.worst_first[:_MOST_LISTED]:
                QTreeWidgetItem(
                    branch,
                    [
                        outcome.person,
                        "–" if outcome.discomfort is None else f"{outcome.discomfort:.2f}",
                        outcome.note or "fits",
                    ],
                )
            if standing is self._tasks.standings[0]:
                branch.setExpanded(True)
                self.verdict.setText(
                    f"{standing.chair} serves them best. Worst off in it: {standing.worst_first[0].person}."
                )
