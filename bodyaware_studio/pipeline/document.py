"""Everything that a user has set or kept. It is what a project file holds and what undo restores."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG, USUAL_WOOD
from bodyaware_studio.chairs.style import MOULDED_STYLES, styles_with
from bodyaware_studio.pipeline.locks import Locks
from bodyaware_studio.pipeline.request import USUAL_SIDES, VARIANTS, Design, Support

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair


@dataclass(frozen=True)
class ModelFile:
    """A user's own SMPL file. Its licence forbids passing it on, so a document only says which one it is."""

    name: str = field(compare=False)
    sha256: str


@dataclass(frozen=True)
class Brief:
    """All that a refined or group-fitted chair was made for."""

    for_group: bool
    bodies: str  # a digest of the sitters' measurements
    body_model: ModelFile | None
    design: Design
    support: Support

    def differences(self, other: "Brief") -> list[str]:
        aspects = {
            "the group" if self.for_group else "the body": self.bodies == other.bodies,
            "the body model": self.body_model == other.body_model,
            "the style": replace(self.design, pose=None, locks=Locks())
            == replace(other.design, pose=None, locks=Locks()),
            "the pose": self.design.pose == other.design.pose,
            "the setting": self.support == other.support,
            "the locked sizes": self.design.locks == other.design.locks,
        }
        return [name for name, same in aspects.items() if not same]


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
    shelf: dict[str, "Chair"] = field(default_factory=dict)  # pinned, refined and imported chairs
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

    @property
    def person(self) -> Person:
        return self.people[self.current]

    @property
    def design(self) -> Design:
        """What a moulded generator cannot do is left out, and comes back with `parts`."""
        style, locks = self.style, self.locks
        if self.generator != "parts":
            style, locks = {}, locks.measured()
            for slot, choice in self.style.items():
                style |= {slot: choice} if styles_with(MOULDED_STYLES, style | {slot: choice}) else {}
        pose = self.pose if self.fit_to_pose else None
        return Design(
            self.generator, self.seed, self.strength, pose, style, locks, self.wood, self.blend_with, self.blend
        )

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
        return _digest([self.proposal(variant), *edits, *setting])

    def proposal(self, variant: str) -> str:
        """A digest of the seed and the body, by which older projects know a chair."""
        causes: list[object] = [self.generator, self.seed]
        if variant != "unconditioned":
            numbers = (self.strength, *(self.design.pose or ()))
            causes += [[float(number) for number in numbers], *_body_of(self.person)]
            if self.body_model:
                causes.append(self.body_model.sha256)
        return _digest(causes)

    def chair_identity(self, name: str) -> "Chair | str":
        """Equal for two documents if they mean the same chair by this name."""
        return self.shelf.get(name) or self.remembered.get(self.origin(name)) or self.origin(name)

    def brief(self, for_group: bool) -> Brief:
        """What a chair fitted now would be made for."""
        bodies = self._group_digest if for_group else _digest(_body_of(self.person))
        return Brief(for_group, bodies, self.body_model, self.design, self.setting)

    @cached_property
    def _group_digest(self) -> str:
        return _digest([_body_of(person) for person in self.people])

    def changed_since(self, name: str) -> list[str]:
        """What is no longer as it was when this chair was fitted. If anything, the chair is stale."""
        brief = self.briefs.get(name)
        return brief.differences(self.brief(brief.for_group)) if brief else []

    def label(self, name: str) -> str:
        return f"{name} (stale)" if self.changed_since(name) else side_label(name)

    def with_person(self, person: Person) -> "Document":
        return replace(self, people=(*self.people[: self.current], person, *self.people[self.current + 1 :]))

    def with_side(self, side: int, name: str) -> "Document":
        return replace(self, sides=(name, self.sides[1]) if side == 0 else (self.sides[0], name))

    def showing_the_design(self) -> "Document":
        """A change to the design should be seen, so it brings the conditioned chair back."""
        return self if "conditioned" in self.sides else self.with_side(1, "conditioned")

    def editing(self, plan: Blueprint) -> "Document":
        """With every choice and number of this chair set, so that the design is that chair."""
        locked = replace(
            self, generator="parts", style=plan.style._asdict(), wood=plan.wood, locks=Locks(dict(plan.values))
        )
        return locked.with_side(1, "conditioned")

    def with_kept(
        self, wanted_name: str, chair: "Chair", side: int | None = None, brief: Brief | None = None
    ) -> "Document":
        """Puts a chair on the shelf under a name of its own, and shows it if a side is given."""
        names = (wanted_name if number == 1 else f"{wanted_name} {number}" for number in range(1, len(self.shelf) + 4))
        name = next(name for name in names if name not in self.shelf and name.lower() not in VARIANTS)
        kept = replace(self, shelf=self.shelf | {name: chair}, briefs=self.briefs | ({name: brief} if brief else {}))
        return kept if side is None else kept.with_side(side, name)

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


def _body_of(person: Person) -> list[object]:
    """All of a person that shapes a chair, which their name does not."""
    return [person.sex, sorted((name, float(value)) for name, value in person.entered.items())]


def _setting_of(support: Support) -> list[object]:
    lengths = (support.footrest, support.table_height, support.shoe)
    foams = (str(support.surface), str(support.cushion))
    return [support.use, *foams, *(each if each in ("auto", None) else float(each) for each in lengths)]


def _digest(causes: list[object]) -> str:
    return hashlib.sha256(repr(causes).encode()).hexdigest()[:20]
