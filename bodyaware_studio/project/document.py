"""Everything that a user has set or kept. A project file holds one document, and undo restores one."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.locks import Locks, round_for_lock
from bodyaware_studio.chairs.proportions import MEASURED
from bodyaware_studio.design.request import DEFAULT_VARIANTS, VARIANTS, Request
from bodyaware_studio.design.specification import Design, DesignChoices
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.project.brief import DesignBrief, ModelFile
from bodyaware_studio.project.digests import body_digest, chair_digest, group_digest
from bodyaware_studio.project.original import Original
from bodyaware_studio.scoring.support import Support

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair

MAX_KEPT_CHAIRS = 2000  # a chair of parts takes half a megabyte of memory, however little its program takes on disk
_BLUEPRINT_GENERATOR = next(name for name, spec in GENERATORS.items() if spec.has_construction)


@dataclass(frozen=True)
class Document:
    """A project's immutable state. The methods that edit it return a changed copy."""

    people: tuple[Person, ...] = (Person("Average woman", "female"),)
    current: int = 0  # the index of the person who is seated
    _: KW_ONLY
    # `choices` and `support` hold no pose. `design` and `setting` add it, if `fit_to_pose` or `sit_in_pose`.
    choices: DesignChoices = field(default_factory=DesignChoices)
    # While there is an `original`, the variants are that chair and its fitted copy, and `choices` wait unused.
    original: Original | None = None
    original_locks: Locks = field(default_factory=Locks)
    support: Support = field(default_factory=Support)
    pose: tuple[float, ...] = tuple(PRESETS["relaxed"].pose().tolist())
    fit_to_pose: bool = False
    sit_in_pose: bool = False
    body_model: ModelFile | None = None  # None is the body model that ships with the application
    sides: tuple[str, str] = DEFAULT_VARIANTS  # the left and the right chair: each a variant, or a kept chair's name
    kept_chairs: dict[str, "Chair"] = field(default_factory=dict)  # by name
    briefs: dict[str, DesignBrief] = field(default_factory=dict)  # by name, for the kept chairs that were fitted
    # Generated chairs as they were saved, by `chair_digest`, so that a project opens the same after retraining.
    stored_chairs: dict[str, "Chair"] = field(default_factory=dict, compare=False)

    @property
    def person(self) -> Person:
        return self.people[self.current]

    @cached_property
    def design(self) -> Design:
        """The current design: those of the user's choices that the chosen generator can honour.

        The design of an original is only its locks and the pose.
        """
        choices = DesignChoices(locks=self.original_locks) if self.original else self.choices
        return replace(choices, pose=self.pose if self.fit_to_pose else None).supported()

    @property
    def locks(self) -> Locks:
        """The locks that the user has set on the current design, even those that its generator cannot hold."""
        return self.original_locks if self.original else self.choices.locks

    @property
    def variants(self) -> Mapping[str, str]:
        """The titles of the variants that can be shown."""
        return self.original.variants if self.original else VARIANTS

    @property
    def setting(self) -> Support:
        """The support in which the person is seated, with the pose if they are to sit in it."""
        return replace(self.support, pose=self.pose) if self.sit_in_pose else self.support

    @property
    def model_sha256(self) -> str | None:
        return self.body_model.sha256 if self.body_model else None

    def chair_digest(self, variant: str) -> str:
        digest = chair_digest(variant, self.design, self.person, self.model_sha256, self.support)
        return self.original.digest + digest if self.original else digest

    def existing_chair(self, name: str) -> "Chair | None":
        """Return the chair of this name if it need not be made: a kept chair, the original, or a stored variant."""
        if name in self.kept_chairs:
            return self.kept_chairs[name]
        if self.original and name == "unconditioned":
            return self.original.chair
        return self.stored_chairs.get(self.chair_digest(name))

    def request(self, people: Sequence[Person], variant: str, grouping: str = "each", **options: Any) -> Request:
        """Return the request for one variant of the current design."""
        original = self.original.chair if self.original else None
        return Request(people, self.design, self.setting, grouping, [variant], original=original, **options)

    def chair_identity(self, name: str) -> "Chair | str":
        """Return a value that is equal for two documents if they mean the same chair by this name."""
        return self.existing_chair(name) or self.chair_digest(name)

    def brief(self, for_group: bool) -> DesignBrief:
        """Return the brief of a chair that is fitted now, to the current person or to the whole group."""
        bodies, whom = (self._group_digest, "") if for_group else (body_digest(self.person), self.person.name)
        return DesignBrief(for_group, bodies, self.body_model, self.design, self.setting, whom, original=self.original)

    @cached_property
    def _group_digest(self) -> str:
        return group_digest(self.people)

    def sitter_of(self, name: str) -> int | None:
        """Return the index of the one person whom a kept chair was made for, if there is one."""
        return self.briefs[name].sitter_among(self.people) if name in self.briefs else None

    def changed_since(self, name: str) -> list[str]:
        """Return the changes, since a kept chair was fitted, that make it stale."""
        if (brief := self.briefs.get(name)) is None:
            return []
        if not brief.named:
            return brief.differences(self.brief(brief.for_group))
        bodies = self._group_digest if brief.for_group else brief.bodies
        if (sitter := self.sitter_of(name)) is not None:
            bodies = body_digest(self.people[sitter])
        return brief.differences(replace(brief, bodies=bodies, body_model=self.body_model))

    def label(self, name: str) -> str:
        return f"{name} (stale)" if self.changed_since(name) else self.variants.get(name, name)

    def variant_title(self, variant: str) -> str:
        if self.original:
            return self.label(variant)
        return f"{self.label(variant)}, {self.choices.generator} {self.choices.seed}"

    def set_of(self, name: str) -> list[str]:
        """Return the names of all the chairs in this chair's matching set, or none if it is in no set."""
        wanted = self.briefs[name].set_name if name in self.briefs else ""
        return [other for other, brief in self.briefs.items() if wanted and brief.set_name == wanted]

    @property
    def current_set(self) -> list[str]:
        """The right chair's matching set, or else the set that was made last."""
        return next(filter(None, map(self.set_of, [self.sides[1], *reversed(self.briefs)])), [])

    def with_person(self, person: Person) -> "Document":
        """Replace the current person. If their name changes, the briefs of their chairs follow."""
        briefs = self.briefs
        if person.name != self.person.name:
            theirs = [name for name in briefs if self.sitter_of(name) == self.current]
            briefs = briefs | {name: replace(briefs[name], whom=person.name) for name in theirs}
        people = (*self.people[: self.current], person, *self.people[self.current + 1 :])
        return replace(self, people=people, briefs=briefs)

    def with_new_person(self) -> "Document":
        taken = {person.name for person in self.people}
        name = next(name for number in count(len(self.people) + 1) if (name := f"Person {number}") not in taken)
        return replace(self, people=(*self.people, Person(name)), current=len(self.people))

    def without_person(self) -> "Document":
        others = self.people[: self.current] + self.people[self.current + 1 :]
        return replace(self, people=others, current=min(self.current, len(others) - 1))

    def with_person_seated(self, index: int) -> "Document":
        """Seat another person. If the right chair is in a set, show that person's own chair of the set."""
        theirs = (name for name in self.set_of(self.sides[1]) if self.sitter_of(name) == index)
        return replace(self, current=index).with_side(1, next(theirs, self.sides[1]))

    def with_side(self, side: int, name: str) -> "Document":
        return replace(self, sides=(name, self.sides[1]) if side == 0 else (self.sides[0], name))

    def with_design_shown(self) -> "Document":
        """Put the conditioned chair on the right unless it is already shown, so that a change to the design is seen."""
        return self if "conditioned" in self.sides else self.with_side(1, "conditioned")

    def with_choices(self, **changes: Any) -> "Document":
        """Change fields of `choices`, or raise `InputError` if a value is not allowed."""
        return replace(self, choices=replace(self.choices, **changes))

    def with_locks(self, locks: Locks) -> "Document":
        return replace(self, original_locks=locks) if self.original else self.with_choices(locks=locks)

    def with_original(self, original: Original, locks: Locks) -> "Document":
        """Fit this chair within these locks. It takes the left side, and its fitted copy the right."""
        return replace(self, original=original, original_locks=locks, sides=DEFAULT_VARIANTS)

    def without_original(self) -> "Document":
        """Go back to the generated design, as it was left."""
        return replace(self, original=None, original_locks=Locks())

    def with_design_of(self, brief: DesignBrief) -> "Document":
        """Adopt a brief's design, except for its pose and its aim, which say what the chair is fitted to."""
        if brief.original is None:
            choices = brief.design.as_dict() | {"pose": None, "aim": self.choices.aim}
            return self.without_original().with_choices(**choices)
        left, right = (
            name if name in (*DEFAULT_VARIANTS, *self.kept_chairs) else "unconditioned" for name in self.sides
        )
        return replace(self.with_original(brief.original, brief.design.locks), sides=(left, right))

    def as_made_for(self, name: str) -> "Document":
        """Show a kept chair on the right, and restore the sitter, the design and the setting of its brief."""
        if (brief := self.briefs.get(name)) is None:
            return self.with_side(1, name)
        design, sitter = brief.design, self.sitter_of(name)
        adopted = self.with_design_of(brief).with_side(1, name)
        return replace(
            adopted if brief.original else adopted.with_choices(aim=design.aim),
            current=self.current if sitter is None else sitter,
            fit_to_pose=design.pose is not None,
            sit_in_pose=brief.support.pose is not None,
            pose=design.pose or brief.support.pose or self.pose,
            support=replace(brief.support, pose=None),
        )

    def with_blueprint_locked(self, blueprint: Blueprint, sizes: Mapping[str, float] | None = None) -> "Document":
        """Lock every choice and number of a blueprint, so that the design gives exactly that chair.

        Pass the chair's measured `sizes` if they are known. A lock holds a size as it is measured, which may be some
        millimetres from the blueprint's number.
        """
        return self.with_sizes_locked(as_locks({**blueprint.values, **(sizes or {})}).values, blueprint)

    def with_sizes_locked(self, sizes: Mapping[str, float], blueprint: Blueprint | None) -> "Document":
        """Lock just these sizes, adopt the blueprint's style and materials, and put the generated chair on the right.

        If the conditioned chair was on the left, the two chairs swap sides.
        """
        left = self.sides[1] if self.sides[0] == "conditioned" else self.sides[0]
        locked = replace(self.without_original(), sides=(left, "conditioned")).with_choices(locks=Locks(dict(sizes)))
        if blueprint is None:
            return locked
        if blueprint.style.padded:
            locked = locked.with_choices(fabric=blueprint.fabric)
        return locked.with_choices(generator=_BLUEPRINT_GENERATOR, style=blueprint.style._asdict(), wood=blueprint.wood)

    def unused_name(self, wanted: str) -> str:
        names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        taken = {*self.kept_chairs, *VARIANTS.values()}
        return next(name for name in names if name not in taken and name.lower() not in VARIANTS)

    def with_kept(
        self, wanted_name: str, chair: "Chair", side: int | None = None, brief: DesignBrief | None = None
    ) -> "Document":
        """Keep a chair under an unused name, and show it if a side is given."""
        if len(self.kept_chairs) >= MAX_KEPT_CHAIRS:
            raise InputError(f"A project keeps up to {MAX_KEPT_CHAIRS:,} chairs. Remove some first.")
        name = self.unused_name(wanted_name)
        kept = replace(
            self, kept_chairs=self.kept_chairs | {name: chair}, briefs=self.briefs | ({name: brief} if brief else {})
        )
        return kept if side is None else kept.with_side(side, name)

    def with_set(self, members: Sequence[tuple["Chair", DesignBrief]]) -> "Document":
        taken = {brief.set_name for brief in self.briefs.values()}
        set_name = next(name for number in count(1) if (name := f"Set {number}") not in taken)
        document = self
        for chair, brief in members:
            brief = replace(brief, named=True, set_name=set_name)
            document = document.with_kept(f"{brief.whom}, {set_name.lower()}", chair, None, brief)
        return document

    def with_copy(self, name: str) -> "Document":
        """Keep a copy of a kept chair, outside any set, and show it on the right."""
        brief = self.briefs.get(name)
        return self.with_kept(
            f"{name} copy", self.kept_chairs[name], 1, brief and replace(brief, named=True, set_name="")
        )

    def with_renamed(self, name: str, wanted: str) -> "Document":
        new = " ".join(wanted.split())
        if not new or (new != name and new != self.unused_name(new)):
            raise InputError(f"There is a chair called “{new}” already." if new else "A chair needs a name.")
        briefs = self.briefs | ({name: replace(self.briefs[name], named=True)} if name in self.briefs else {})

        def renamed(original: Original | None) -> Original | None:
            return replace(original, name=new) if original and self._is_kept_as(name, original) else original

        left, right = (new if shown == name else shown for shown in self.sides)
        return replace(
            self,
            kept_chairs={new if key == name else key: chair for key, chair in self.kept_chairs.items()},
            briefs={
                new if key == name else key: replace(brief, original=renamed(brief.original))
                for key, brief in briefs.items()
            },
            original=renamed(self.original),
            sides=(left, right),
        )

    def _is_kept_as(self, name: str, original: Original) -> bool:
        return original.name == name and self.kept_chairs.get(name) is original.chair

    def without_kept(self, name: str) -> "Document":
        """Remove a kept chair. If it is being fitted, the generated design comes back."""
        is_fitted = self.original is not None and self._is_kept_as(name, self.original)
        left, right = (DEFAULT_VARIANTS[side] if shown == name else shown for side, shown in enumerate(self.sides))
        return replace(
            self.without_original() if is_fitted else self,
            kept_chairs={key: chair for key, chair in self.kept_chairs.items() if key != name},
            briefs={key: brief for key, brief in self.briefs.items() if key != name},
            sides=(left, right),
        )


def as_locks(sizes: Mapping[str, float]) -> Locks:
    """Return the locks that hold a chair at these sizes. Those that are measured on its mesh are rounded."""
    return Locks({name: round_for_lock(name, size) if name in MEASURED else size for name, size in sizes.items()})
