"""Everything that a user has set or kept. It is what a project file holds and what undo restores."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.pipeline.request import VARIANTS, Design, Locks, Support

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair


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
    sides: tuple[str, str] = VARIANTS  # a variant, or a name on the shelf
    shelf: dict[str, "Chair"] = field(default_factory=dict)  # pinned, refined and imported chairs
    # Generated chairs as they were saved, by `origin`. They stand until their settings change,
    # so that a project opens the same after the weights are retrained.
    remembered: dict[str, "Chair"] = field(default_factory=dict, compare=False)

    @property
    def person(self) -> Person:
        return self.people[self.current]

    @property
    def design(self) -> Design:
        return Design(self.generator, self.seed, self.strength, self.pose if self.fit_to_pose else None)

    def origin(self, variant: str) -> str:
        """A digest of all that a generated chair depends on."""
        causes: list[object] = [self.generator, self.seed]
        if variant == "conditioned":
            numbers = (self.strength, *(self.design.pose or ()))
            causes += [
                [float(number) for number in numbers],
                self.person.sex,
                sorted((name, float(value)) for name, value in self.person.entered.items()),
            ]
        return hashlib.sha256(repr(causes).encode()).hexdigest()[:20]

    def with_person(self, person: Person) -> "Document":
        return replace(self, people=(*self.people[: self.current], person, *self.people[self.current + 1 :]))

    def with_side(self, side: int, name: str) -> "Document":
        return replace(self, sides=(name, self.sides[1]) if side == 0 else (self.sides[0], name))

    def with_kept(self, wanted_name: str, chair: "Chair", side: int | None = None) -> "Document":
        """Puts a chair on the shelf under a name of its own, and shows it if a side is given."""
        names = (wanted_name if number == 1 else f"{wanted_name} {number}" for number in range(1, len(self.shelf) + 4))
        name = next(name for name in names if name not in self.shelf and name.lower() not in VARIANTS)
        kept = replace(self, shelf=self.shelf | {name: chair})
        return kept if side is None else kept.with_side(side, name)

    def without_kept(self, name: str) -> "Document":
        left, right = (variant if shown == name else shown for shown, variant in zip(self.sides, VARIANTS, strict=True))
        return replace(
            self, shelf={key: chair for key, chair in self.shelf.items() if key != name}, sides=(left, right)
        )


def side_label(name: str) -> str:
    return name.capitalize() if name in VARIANTS else name
