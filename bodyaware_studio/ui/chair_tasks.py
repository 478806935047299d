"""The commands that take a while: keeping, refining, carving, sets and ranking. All start from the right chair."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bodyaware_studio.chairs.locks import STRUCTURAL
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import Brief
from bodyaware_studio.project.document import Document, side_label
from bodyaware_studio.project.editing import derived_brief, has_design, with_own_design, with_own_design_if_any
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.revision import carved_part, chair_on_right
from bodyaware_studio.ui.session import Session, Work, call
from bodyaware_studio.ui.worker import Lane

if TYPE_CHECKING:
    from bodyaware_studio.chairs.blueprint import Blueprint
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.design.groups import RankedChair
    from bodyaware_studio.design.refine import Refined
    from bodyaware_studio.project.ranking import Ranking

_KEPT_ASIDE = "You changed what the chair was being made for, so it is kept under Chairs."
_CHANGED = "The chair on the right changed before it could be locked."
_NOT_CARVED = "The new chair's seat is not carved. Press Carve again."
_ALL_LOCKED = "Every size is locked, so Refine has nothing to move. Unlock those that may change."


class ChairTasks(QObject):
    ranked = Signal()
    kept = Signal()  # the user has asked for a chair or a set to be kept, and it is

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.ranking: Ranking | None = None
        session.started_over.connect(partial(self._take_ranking, None))

    @property
    def standings(self) -> list["RankedChair"]:
        """The last ranking, while it still holds."""
        document = self._session.document
        return self.ranking.named_as_in(document) if self.ranking and not self.ranking.changes(document) else []

    def keep(self) -> None:
        """Names the chair on the right. A search's result is among the kept chairs already, and only gets the name."""
        session, document = self._session, self._session.document
        shown = document.sides[1]
        if shown in document.shelf:
            if (draft := document.briefs.get(shown)) and not draft.named:
                session.edit(lambda document: document.with_renamed(shown, document.free_name(draft.title)))
            else:
                session.complained.emit(f"“{shown}” is kept already.")
            self.kept.emit()
            return
        brief = replace(document.brief(for_group=False), named=True) if shown == "conditioned" else None
        name = brief.title if brief else f"{side_label(shown)}, {document.generator} {document.seed}"

        def done(chair: "Chair") -> None:
            session.keep(name, None, chair, brief)
            self.kept.emit()

        session.run(call(lambda work: work.on_right, document), done)

    def edit_right(self) -> None:
        def done(found: "tuple[dict[str, float], Blueprint | None]") -> None:
            sizes, plan = found
            if plan:
                self._session.edit(lambda document: with_own_design_if_any(document).editing(plan, sizes))

        self._session.run(call(lambda work: work.plan_on_right, self._session.document), done, chair_on_right, _CHANGED)

    def keep_fit(self) -> None:
        def done(found: "tuple[dict[str, float], Blueprint | None]") -> None:
            before = self._session.document
            self._session.edit(lambda document: with_own_design_if_any(document).holding(*found))
            if not has_design(before):
                self._session.complained.emit(f"The chair on the right is a new one, sized like “{before.sides[1]}”.")

        self._session.run(call(lambda work: work.fit_on_right, self._session.document), done, chair_on_right, _CHANGED)

    def _design_on_right(self) -> Document | None:
        """Returns the document with the right chair's own design. If that chair has none, the user is told."""
        try:
            return with_own_design(self._session.document)
        except InputError as error:
            self._session.complained.emit(str(error))
            return None

    def make_set(self) -> None:
        if document := self._design_on_right():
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
        if not self._rework_set("refined") and (document := self._design_on_right()):
            free = self._session.sizes_on_right.keys() - STRUCTURAL
            if document.design.generator_spec.has_construction and free and free <= document.locks.values.keys():
                self._session.complained.emit(_ALL_LOCKED)
            else:
                self._fit("Refined", call(lambda work: work.refined, document), for_group=False)

    def carve(self) -> None:
        """The carved chair takes the right, and the chair that it was moves to the left."""
        if self._rework_set("carved"):
            return
        session, before = self._session, self._session.document
        brief = derived_brief(before, for_group=False) if has_design(before) else None
        name = "Carved" if brief else f"{before.sides[1]}, carved for {before.person.name}"

        def done(chair: "Chair | None") -> None:
            if chair is None:
                session.complained.emit("No carving of this seat would lower its peak pressure enough to be felt.")
            elif carved_part(before) == carved_part(session.document):
                session.edit(lambda document: document.with_side(0, before.sides[1]).with_kept(name, chair, 1, brief))
                session.sit()
            else:
                session.keep(name, None, chair, brief)
                session.complained.emit(_KEPT_ASIDE)

        session.run(call(lambda work: work.carved, before), done, lane=Lane.SEARCH, slot="carve")

    def fit_together(self) -> None:
        if document := self._design_on_right():
            self._fit("For the group", call(lambda work: work.fitted_to_all, document), for_group=True)

    def _fit(self, name: str, work: Work, for_group: bool) -> None:
        """If the user has moved on by the time it is made, the chair is kept and takes no side."""
        session, before = self._session, self._session.document
        brief, source = derived_brief(before, for_group), before.shelf.get(before.sides[1])

        def done(refined: "Refined") -> None:
            now = session.document
            wanted = has_design(now) and with_own_design(now).brief(for_group) == replace(brief, named=False)
            session.keep(name, 1 if wanted else None, refined.chair, brief)
            remarks = [] if wanted else [_KEPT_ASIDE]
            if source and source.carving:
                remarks.append(_NOT_CARVED)
            session.complained.emit(" ".join([*remarks, *refined.complaints]))

        session.run(work, done, lane=Lane.SEARCH, slot=repr(brief))

    def rank(self) -> None:
        """If anything changes meanwhile, the ranking arrives stale."""
        work = call(lambda work: work.ranking, self._session.document)
        self._session.run(work, self._take_ranking, lane=Lane.SEARCH, slot="rank")

    def _take_ranking(self, ranking: "Ranking | None") -> None:
        self.ranking = ranking
        self.ranked.emit()
