"""The slow commands: keeping, fitting, refining, carving, making sets and ranking the chairs on show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bodyaware_studio.chairs.locks import STRUCTURAL
from bodyaware_studio.design.request import DEFAULT_VARIANTS
from bodyaware_studio.project.brief import DesignBrief
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import (
    can_restyle,
    derived_brief,
    fitting,
    has_design,
    unfitted_on_show,
    with_all_locked,
    with_own_design,
    with_own_design_if_any,
)
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui.revision import carving_inputs, chair_on_right
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import Work, WorkQueue, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.chairs.blueprint import Blueprint
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.design.groups import RankedChair
    from bodyaware_studio.design.refine import Refined
    from bodyaware_studio.project.ranking import Ranking

_KEPT_ASIDE = "You changed what the chair was being made for, so it is kept under Chairs."
_CHANGED = "The chair on the right changed before it could be locked."
_NOT_CARVED = "The new chair's seat is not carved. Press Carve again."
_NOTHING_TO_FIT = "Import a chair or add a board chair first, or choose one of your chairs under Chairs."
_ALL_LOCKED = "Every size is locked, so Refine has nothing to move. Unlock those that may change."


def _name_for(step: str, brief: DesignBrief) -> str:
    return f"{brief.original.name}, {step.lower()}" if brief.original else step


class ChairTasks(QObject):
    ranked = Signal()
    kept = Signal()  # a chair or a set has been kept at the user's request

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.ranking: Ranking | None = None
        session.project_replaced.connect(partial(self._set_ranking, None))

    @property
    def standings(self) -> list["RankedChair"]:
        """The standings of the last ranking, or none if it is stale."""
        document = self._session.document
        return self.ranking.with_names_from(document) if self.ranking and not self.ranking.changes(document) else []

    def keep(self) -> None:
        """Keep the right chair under a name. The result of a search is kept already, and only gets the name."""
        session, document = self._session, self._session.document
        shown = document.sides[1]
        if shown in document.kept_chairs:
            if (unnamed := document.briefs.get(shown)) and not unnamed.named:
                session.edit(lambda document: document.with_renamed(shown, document.unused_name(unnamed.title)))
            else:
                session.warned.emit(f"“{shown}” is kept already.")
            self.kept.emit()
            return
        if document.original and shown == "unconditioned" and document.original.chair in document.kept_chairs.values():
            session.warned.emit(f"“{document.original.name}” is kept already.")
            return
        brief = replace(document.brief(for_group=False), named=True) if shown == "conditioned" else None
        name = brief.title if brief else document.variant_title(shown)

        def done(chair: "Chair") -> None:
            session.keep(name, None, chair, brief)
            self.kept.emit()

        session.run(lazy_call("work.right_chair", document), done)

    def fit(self, name: str | None = None) -> None:
        """Show a kept chair beside its fitted copy: the named one, or else the one that is on show."""
        session, document = self._session, self._session.document
        shown = (side for side in document.sides[::-1] if side in document.kept_chairs)
        if name := name or unfitted_on_show(document) or next(shown, None):
            session.edit(partial(fitting, name=name))
            session.sit()
        elif document.original:
            session.set_fields(sides=DEFAULT_VARIANTS)
        else:
            session.warned.emit(_NOTHING_TO_FIT)

    def stop_fitting(self) -> None:
        self._session.edit(lambda document: replace(document.without_original(), sides=DEFAULT_VARIANTS))
        self._session.sit()

    def lock_all(self) -> None:
        """Lock every choice and size of the right chair, so that it can be edited."""

        def done(result: "tuple[dict[str, float], Blueprint | None]") -> None:
            sizes, blueprint = result
            if not can_restyle(self._session.document):
                self._session.edit(partial(with_all_locked, sizes=sizes))
            elif blueprint:
                self._session.edit(lambda now: with_own_design_if_any(now).with_blueprint_locked(blueprint, sizes))

        self._session.run(lazy_call("work.sizes_and_blueprint", self._session.document), done, chair_on_right, _CHANGED)

    def keep_fit(self) -> None:
        """Lock the sizes that make the right chair fit, so that they outlast a change of style."""

        def done(result: "tuple[dict[str, float], Blueprint | None]") -> None:
            before = self._session.document
            self._session.edit(lambda document: with_own_design_if_any(document).with_sizes_locked(*result))
            if not has_design(before):
                self._session.warned.emit(f"The chair on the right is a new one, sized like “{before.sides[1]}”.")

        self._session.run(lazy_call("work.fit_and_blueprint", self._session.document), done, chair_on_right, _CHANGED)

    def _design_on_right(self) -> Document:
        """Return the document with the right chair's own design. A chair that has none starts to be fitted."""
        if not has_design(self._session.document):
            self._session.edit(with_own_design)
        return with_own_design(self._session.document)

    def make_set(self) -> None:
        document = self._design_on_right()
        briefs = [replace(document, current=index).brief(for_group=False) for index in range(len(document.people))]
        self._run_for_set(lazy_call("work.make_set", document), briefs, "new set")

    def _rework_set(self, variant: str) -> bool:
        """Refine or carve the right chair's whole set, as a new set. Return False if that chair is in no set."""
        document = self._session.document
        if names := [name for name in document.set_of(document.sides[1]) if document.sitter_of(name) is not None]:
            if variant == "carved":  # carving does not bring a stale chair's sizes up to date
                briefs = [document.briefs[name] for name in names]
            else:
                briefs = [document.as_made_for(name).brief(for_group=False) for name in names]
            self._run_for_set(lazy_call("work.rework_set", document, names, variant), briefs, f"{variant} {names}")
        return bool(names)

    def _run_for_set(self, work: Work, briefs: list[DesignBrief], key: str) -> None:
        session = self._session

        def with_set(chairs: "Sequence[Chair]", document: Document) -> Document:
            document = document.with_set(list(zip(chairs, briefs, strict=True)))
            return document.with_side(1, list(document.kept_chairs)[-1]).with_person_seated(document.current)

        def done(chairs: "Sequence[Chair]") -> None:
            session.edit(partial(with_set, chairs))
            session.set_display(view=View.SET)
            session.sit()
            self.kept.emit()

        session.run(work, done, queue=WorkQueue.SEARCH, key=key)

    def refine(self) -> None:
        if not self._rework_set("refined"):
            document = self._design_on_right()
            movable, design = self._session.sizes_on_right.keys() - STRUCTURAL, document.design
            if design.generator_spec.has_construction and movable and movable <= design.locks.values.keys():
                self._session.warned.emit(_ALL_LOCKED)
            else:
                self._fit("Refined", lazy_call("work.refine", document), for_group=False)

    def carve(self) -> None:
        """Carve the right chair's seat. The carved chair takes the right side, and the plain one moves to the left."""
        if self._rework_set("carved"):
            return
        session, before = self._session, self._session.document
        brief = derived_brief(before, for_group=False) if has_design(before) else None
        name = _name_for("Carved", brief) if brief else f"{before.sides[1]}, carved for {before.person.name}"

        def done(chair: "Chair | None") -> None:
            if chair is None:
                session.warned.emit("No carving of this seat would lower its peak pressure enough to be felt.")
            elif carving_inputs(before) == carving_inputs(session.document):
                session.edit(lambda document: document.with_side(0, before.sides[1]).with_kept(name, chair, 1, brief))
                session.sit()
            else:
                session.keep(name, None, chair, brief)
                session.warned.emit(_KEPT_ASIDE)

        session.run(lazy_call("work.carve", before), done, queue=WorkQueue.SEARCH, key="carve")

    def fit_together(self) -> None:
        self._fit("For the group", lazy_call("work.fit_to_all", self._design_on_right()), for_group=True)

    def _fit(self, name: str, work: Work, for_group: bool) -> None:
        """Run a search and keep its chair. Show that chair only if its brief is still the current one."""
        session, before = self._session, self._session.document
        brief, source = derived_brief(before, for_group), before.kept_chairs.get(before.sides[1])

        def done(refined: "Refined") -> None:
            now = session.document
            wanted = has_design(now) and with_own_design(now).brief(for_group) == replace(brief, named=False)
            session.keep(_name_for(name, brief), 1 if wanted else None, refined.chair, brief)
            remarks = [] if wanted else [_KEPT_ASIDE]
            if source and source.carving:
                remarks.append(_NOT_CARVED)
            session.warned.emit(" ".join([*remarks, *refined.complaints]))

        session.run(work, done, queue=WorkQueue.SEARCH, key=repr(brief))

    def rank(self) -> None:
        """Rank the chairs for all the people. If the document changes meanwhile, the ranking arrives stale."""
        work = lazy_call("work.rank", self._session.document)
        self._session.run(work, self._set_ranking, queue=WorkQueue.SEARCH, key="rank")

    def _set_ranking(self, ranking: "Ranking | None") -> None:
        self.ranking = ranking
        self.ranked.emit()
