"""The commands that take a while: keeping, refining, carving, sets and ranking."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bodyaware_studio.pipeline.brief import Brief
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.render.views import View
from bodyaware_studio.ui.revision import carved_part, chair_on_right
from bodyaware_studio.ui.session import Session, Work, call
from bodyaware_studio.ui.worker import Lane

if TYPE_CHECKING:
    from bodyaware_studio.chairs.blueprint import Blueprint
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.pipeline.groups import Standing
    from bodyaware_studio.pipeline.ranking import Ranking
    from bodyaware_studio.pipeline.refine import Refined

_KEPT_ASIDE = "You changed what the chair was being made for, so it is kept under Chairs."
_CHANGED = "The chair on the right changed before it could be locked."


class ChairTasks(QObject):
    ranked = Signal()
    kept = Signal()  # the user has asked for a chair or a set to be kept, and it is

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.ranking: Ranking | None = None
        session.started_over.connect(partial(self._take_ranking, None))

    @property
    def standings(self) -> list["Standing"]:
        """The last ranking, while it still holds."""
        document = self._session.document
        return self.ranking.named_as_in(document) if self.ranking and not self.ranking.changes(document) else []

    def keep(self) -> None:
        document = self._session.document
        name = f"{document.person.name}, {'posed' if document.fit_to_pose else document.support.use}"
        brief = replace(document.brief(for_group=False), named=True)

        def done(chair: "Chair") -> None:
            self._session.keep(name, None, chair, brief)
            self.kept.emit()

        self._session.run(call(lambda work: work.conditioned, document), done)

    def edit_right(self) -> None:
        def done(chair: "Chair") -> None:
            if tree := chair.tree:
                self._session.edit(lambda document: document.editing(tree.blueprint))

        self._session.run(call(lambda work: work.on_right, self._session.document), done, chair_on_right, _CHANGED)

    def keep_fit(self) -> None:
        def done(found: "tuple[dict[str, float], Blueprint | None]") -> None:
            self._session.edit(lambda document: document.holding(*found))

        self._session.run(call(lambda work: work.fit_on_right, self._session.document), done, chair_on_right, _CHANGED)

    def make_set(self) -> None:
        document = self._session.document
        briefs = [replace(document, current=place).brief(for_group=False) for place in range(len(document.people))]
        self._run_for_set(call(lambda work: work.new_set, document), briefs, "new set")

    def _rework_set(self, step: str) -> bool:
        """Whether the chair on the right is of a set. Its fellows are then reworked with it, as a new set."""
        document = self._session.document
        if names := [name for name in document.set_of(document.sides[1]) if document.sitter_of(name) is not None]:
            briefs = [document.as_made_for(name).brief(for_group=False) for name in names]
            if step == "carved":  # it does not bring a stale chair's sizes up to date
                briefs = [document.briefs[name] for name in names]
            self._run_for_set(call(lambda work: work.reworked_set, document, names, step), briefs, f"{step} {names}")
        return bool(names)

    def _run_for_set(self, work: Work, briefs: list[Brief], slot: str) -> None:
        session = self._session

        def with_set(chairs: "Sequence[Chair]", document: Document) -> Document:
            document = document.with_set(list(zip(chairs, briefs, strict=True)))
            return document.with_side(1, list(document.shelf)[-1]).seating(document.current)

        def done(chairs: "Sequence[Chair]") -> None:
            session.edit(partial(with_set, chairs))
            session.show(view=View.SET)
            session.sit()
            self.kept.emit()

        session.run(work, done, lane=Lane.SEARCH, slot=slot)

    def refine(self) -> None:
        if not self._rework_set("refined"):
            self._fit("Refined", call(lambda work: work.refined, self._session.document), for_group=False)

    def carve(self) -> None:
        """The carved chair takes the right, and the chair that it was moves to the left."""
        if self._rework_set("carved"):
            return
        session, before = self._session, self._session.document
        brief = before.brief(for_group=False)

        def done(chair: "Chair | None") -> None:
            if chair is None:
                session.complained.emit("No carving of this seat would lower its peak pressure enough to be felt.")
            elif carved_part(before) == carved_part(session.document):
                session.edit(
                    lambda document: document.with_side(0, before.sides[1]).with_kept("Carved", chair, 1, brief)
                )
                session.sit()
            else:
                self._session.keep("Carved", None, chair, brief)
                session.complained.emit(_KEPT_ASIDE)

        session.run(call(lambda work: work.carved, before), done, lane=Lane.SEARCH, slot="carve")

    def fit_together(self) -> None:
        self._fit("For the group", call(lambda work: work.fitted_to_all, self._session.document), for_group=True)

    def _fit(self, name: str, work: Work, for_group: bool) -> None:
        """If the user has moved on by the time it is made, the chair is kept, as stale, and takes no side."""
        session = self._session
        brief = session.document.brief(for_group)

        def done(refined: "Refined") -> None:
            wanted = brief == session.document.brief(for_group)
            self._session.keep(name, 1 if wanted else None, refined.chair, brief)
            late = [] if wanted else [_KEPT_ASIDE]
            session.complained.emit(" ".join([*late, *refined.complaints]))

        session.run(work, done, lane=Lane.SEARCH, slot=repr(brief))

    def rank(self) -> None:
        """If anything changes meanwhile, the ranking arrives stale."""
        work = call(lambda work: work.ranking, self._session.document)
        self._session.run(work, self._take_ranking, lane=Lane.SEARCH, slot="rank")

    def _take_ranking(self, ranking: "Ranking | None") -> None:
        self.ranking = ranking
        self.ranked.emit()
