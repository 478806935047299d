"""Everything that a user has set or kept. It is what a project file holds and what undo restores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.locks import Locks, lockable
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG, USUAL_WOOD
from bodyaware_studio.chairs.proportions import MEASURED
from bodyaware_studio.design.request import USUAL_SIDES, VARIANTS
from bodyaware_studio.design.specification import Design, DesignChoices
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import Brief, ModelFile, body_of, digest
from bodyaware_studio.scoring.support import Support

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair

MOST_KEPT_CHAIRS = 2000  # a chair of parts takes half a megabyte of memory, however little its program takes on disk


@dataclass(frozen=True)
class Document:
    people: tuple[Person, ...] = (Person("Average woman", "female"),)
    current: int = 0
    generator: str = "parts"
    seed: int = 0
    strength: float = 1.0
    fit_to_pose: bool = False
    pose: tuple[float, ...] = tuple(PRESETS["relaxed"].pose().tolist())
    support: Support = field(default_factory=Support)
    locks: Locks = field(default_factory=Locks)
    sides: tuple[str, str] = USUAL_SIDES  # a variant, or a name on the shelf
    shelf: dict[str, "Chair"] = field(default_factory=dict)  # the kept chairs, by name
    # Generated chairs as they were saved, by `origin`. They stand until their settings change,
    # so that a project opens the same after the weights are retrained.
    remembered: dict[str, "Chair"] = field(default_factory=dict, compare=False)
    briefs: dict[str, Brief] = field(default_factory=dict)  # of the chairs on the shelf that were fitted
    body_model: ModelFile | None = None  # None is the open body
    sit_in_pose: bool = False
    style: dict[str, str] = field(default_factory=dict)
    wood: str = USUAL_WOOD
    blend_with: int = 0
    blend: float = 0.0
    aim: str = "use"  # unless it is fitted to the pose
    back_from: int | None = None

    @property
    def person(self) -> Person:
        return self.people[self.current]

    @property
    def design(self) -> Design:
        """What this generator cannot do is left out, and comes back with one that can."""
        pose = self.pose if self.fit_to_pose else None
        edits = self.style, self.locks, self.wood, self.blend_with, self.blend, self.aim, self.back_from
        return DesignChoices(self.generator, self.seed, self.strength, pose, *edits).supported()

    @property
    def setting(self) -> Support:
        """What the sitter is sat down with."""
        return replace(self.support, pose=self.pose) if self.sit_in_pose else self.support

    def origin(self, variant: str) -> str:
        """A digest of all that a generated chair depends on."""
        design, weight = self.design, float(self.person.entered.get("weight", 0))
        edits = [
            sorted(design.style.items()),
            sorted((name, float(value)) for name, value in design.locks.values.items()),
            design.wood != USUAL_WOOD and design.wood,
            design.blend and (design.blend_with, float(design.blend)),
            weight > STANDARD_SITTER_KG and weight,
        ]
        setting = [] if variant == "unconditioned" else [variant, _setting_of(self.support)]
        # Only when they are set, so that the chairs of older projects keep their digests.
        edits += [("back from", design.back_from)] * (design.back_from is not None)
        setting += [design.aim] * (design.aim != "use" and variant != "unconditioned")
        return digest([self.proposal(variant), *edits, *setting])

    def proposal(self, variant: str) -> str:
        """A digest of the seed and the body, by which older projects know a chair."""
        causes: list[object] = [self.generator, self.seed]
        if variant != "unconditioned":
            numbers = (self.strength, *(self.design.pose or ()))
            causes += [[float(number) for number in numbers], *body_of(self.person)]
            if self.body_model:
                causes.append(self.body_model.sha256)
        return digest(causes)

    def chair_identity(self, name: str) -> "Chair | str":
        """Equal for two documents if they mean the same chair by this name."""
        return self.shelf.get(name) or self.remembered.get(self.origin(name)) or self.origin(name)

    def brief(self, for_group: bool) -> Brief:
        """What a chair fitted now would be made for."""
        bodies, whom = (self._group_digest, "") if for_group else (digest(body_of(self.person)), self.person.name)
        return Brief(for_group, bodies, self.body_model, self.design, self.setting, whom)

    @cached_property
    def _group_digest(self) -> str:
        return digest([body_of(person) for person in self.people])

    def sitter_of(self, name: str) -> int | None:
        """The place among the people of the one person whom a kept chair was made for."""
        return self.briefs[name].sitter_among(self.people) if name in self.briefs else None

    def changed_since(self, name: str) -> list[str]:
        """What is no longer as it was when this chair was fitted. If anything, the chair is stale."""
        if (brief := self.briefs.get(name)) is None:
            return []
        now = self.brief(brief.for_group)
        if not brief.named:
            return brief.differences(now)
        sitter, bodies = self.sitter_of(name), now.bodies if brief.for_group else brief.bodies
        bodies = bodies if sitter is None else digest(body_of(self.people[sitter]))
        return brief.differences(replace(brief, bodies=bodies, body_model=self.body_model))

    def label(self, name: str) -> str:
        return f"{name} (stale)" if self.changed_since(name) else side_label(name)

    def set_of(self, name: str) -> list[str]:
        """The chairs that were made to match this one, itself among them; none if it is of no set."""
        wanted = self.briefs[name].set_name if name in self.briefs else ""
        return [other for other, brief in self.briefs.items() if wanted and brief.set_name == wanted]

    @property
    def set_in_hand(self) -> list[str]:
        """That of the chair on the right, or else the one that was made last."""
        return next(filter(None, map(self.set_of, [self.sides[1], *reversed(self.briefs)])), [])

    def with_person(self, person: Person) -> "Document":
        """Their chairs follow a change of their name."""
        briefs = self.briefs
        if person.name != self.person.name:
            theirs = [name for name in briefs if self.sitter_of(name) == self.current]
            briefs = briefs | {name: replace(briefs[name], whom=person.name) for name in theirs}
        people = (*self.people[: self.current], person, *self.people[self.current + 1 :])
        return replace(self, people=people, briefs=briefs)

    def with_newcomer(self) -> "Document":
        taken = {person.name for person in self.people}
        name = next(name for number in count(len(self.people) + 1) if (name := f"Person {number}") not in taken)
        return replace(self, people=(*self.people, Person(name)), current=len(self.people))

    def without_person(self) -> "Document":
        others = self.people[: self.current] + self.people[self.current + 1 :]
        return replace(self, people=others, current=min(self.current, len(others) - 1))

    def seating(self, place: int) -> "Document":
        """Another person takes a seat. If a set is shown, they take their own chair of it."""
        theirs = (name for name in self.set_of(self.sides[1]) if self.sitter_of(name) == place)
        return replace(self, current=place).with_side(1, next(theirs, self.sides[1]))

    def with_side(self, side: int, name: str) -> "Document":
        return replace(self, sides=(name, self.sides[1]) if side == 0 else (self.sides[0], name))

    def showing_the_design(self) -> "Document":
        """A change to the design should be seen, so it brings the conditioned chair back."""
        return self if "conditioned" in self.sides else self.with_side(1, "conditioned")

    def with_design(self, design: Design) -> "Document":
        """Takes up this design's style and locks. What the chair is fitted to stays as it is."""
        return replace(
            self,
            generator=design.generator,
            seed=design.seed,
            strength=design.strength,
            style=design.style,
            locks=design.locks,
            wood=design.wood,
            blend_with=design.blend_with,
            blend=design.blend,
            back_from=design.back_from,
        )

    def as_made_for(self, name: str) -> "Document":
        """With a kept chair on the right, its own sitter in it, and the design and setting that it came from."""
        if (brief := self.briefs.get(name)) is None:
            return self.with_side(1, name)
        design, sitter = brief.design, self.sitter_of(name)
        return replace(
            self.with_design(design),
            current=self.current if sitter is None else sitter,
            sides=(self.sides[0], name),
            aim=design.aim,
            fit_to_pose=design.pose is not None,
            sit_in_pose=brief.support.pose is not None,
            pose=design.pose or brief.support.pose or self.pose,
            support=replace(brief.support, pose=None),
        )

    def editing(self, plan: Blueprint, sizes: Mapping[str, float] | None = None) -> "Document":
        """With every choice and number of this chair set, so that the design is that chair.

        A lock holds a size as it is measured, which may be some millimetres from the plan's number. So pass the
        chair's measured `sizes` if they are known.
        """
        values = {**plan.values, **(sizes or {})}
        return self.holding(values | {name: lockable(name, values[name]) for name in MEASURED if name in values}, plan)

    def holding(self, sizes: Mapping[str, float], plan: Blueprint | None) -> "Document":
        """With just these sizes locked, in the style and the wood of this plan, and the design on the right.

        If the design was on the left, the chair that it replaces takes its place there.
        """
        left = self.sides[1] if self.sides[0] == "conditioned" else self.sides[0]
        held = replace(self, locks=Locks(dict(sizes)), sides=(left, "conditioned"))
        return replace(held, generator="parts", style=plan.style._asdict(), wood=plan.wood) if plan else held

    def free_name(self, wanted: str) -> str:
        names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        return next(name for name in names if name not in self.shelf and not _is_reserved(name))

    def with_kept(
        self, wanted_name: str, chair: "Chair", side: int | None = None, brief: Brief | None = None
    ) -> "Document":
        """Puts a chair on the shelf under a name of its own, and shows it if a side is given."""
        if len(self.shelf) >= MOST_KEPT_CHAIRS:
            raise InputError(f"A project keeps up to {MOST_KEPT_CHAIRS:,} chairs. Remove some first.")
        name = self.free_name(wanted_name)
        kept = replace(self, shelf=self.shelf | {name: chair}, briefs=self.briefs | ({name: brief} if brief else {}))
        return kept if side is None else kept.with_side(side, name)

    def with_set(self, members: Sequence[tuple["Chair", Brief]]) -> "Document":
        taken = {brief.set_name for brief in self.briefs.values()}
        set_name = next(name for number in count(1) if (name := f"Set {number}") not in taken)
        document = self
        for chair, brief in members:
            brief = replace(brief, named=True, set_name=set_name)
            document = document.with_kept(f"{brief.whom}, {set_name.lower()}", chair, None, brief)
        return document

    def with_copy(self, name: str) -> "Document":
        """The copy is of no set."""
        brief = self.briefs.get(name)
        return self.with_kept(f"{name} copy", self.shelf[name], 1, brief and replace(brief, named=True, set_name=""))

    def with_renamed(self, name: str, wanted: str) -> "Document":
        new = " ".join(wanted.split())
        if not new or (new != name and new != self.free_name(new)):
            raise InputError(f"There is a chair called “{new}” already." if new else "A chair needs a name.")
        briefs = self.briefs | ({name: replace(self.briefs[name], named=True)} if name in self.briefs else {})
        left, right = (new if shown == name else shown for shown in self.sides)
        return replace(
            self,
            shelf={new if key == name else key: chair for key, chair in self.shelf.items()},
            briefs={new if key == name else key: brief for key, brief in briefs.items()},
            sides=(left, right),
        )

    def without_kept(self, name: str) -> "Document":
        left, right = (
            variant if shown == name else shown for shown, variant in zip(self.sides, USUAL_SIDES, strict=True)
        )
        return replace(
            self,
            shelf={key: chair for key, chair in self.shelf.items() if key != name},
            briefs={key: brief for key, brief in self.briefs.items() if key != name},
            sides=(left, right),
        )


def side_label(name: str) -> str:
    return VARIANTS.get(name, name)


def _setting_of(support: Support) -> list[object]:
    lengths = (support.footrest, support.table_height, support.shoe)
    foams = (str(support.surface), str(support.cushion))
    return [support.use, *foams, *(each if each in ("auto", None) else float(each) for each in lengths)]


def _is_reserved(name: str) -> bool:
    return name.lower() in VARIANTS or name in VARIANTS.values()
