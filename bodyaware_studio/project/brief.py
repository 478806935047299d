"""Whom and what a kept chair was made for."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.specification import Design
from bodyaware_studio.scoring.support import Support


@dataclass(frozen=True)
class ModelFile:
    """A user's own SMPL file. Its licence forbids passing it on, so a document only says which one it is."""

    name: str = field(compare=False)
    sha256: str


@dataclass(frozen=True)
class Brief:
    """The result of a search is a draft of the design in hand, and goes stale when that moves on. Once it is `named`
    it is a chair in its own right, and goes stale only if its sitter is measured again."""

    for_group: bool
    bodies: str  # a digest of the sitters' measurements
    body_model: ModelFile | None
    design: Design
    support: Support
    whom: str = ""  # the name of its one sitter
    named: bool = False
    set_name: str = ""  # shared by the chairs of a matching set

    def differences(self, other: "Brief") -> list[str]:
        aspects = {
            "the group" if self.for_group else "the body": self.bodies == other.bodies,
            "the body model": self.body_model == other.body_model,
            "the style": replace(self.design, pose=None, locks=Locks(), aim="use")
            == replace(other.design, pose=None, locks=Locks(), aim="use"),
            "the target": self.design.aim == other.design.aim,
            "the pose": self.design.pose == other.design.pose,
            "the setting": self.support == other.support,
            "the locked sizes": self.design.locks == other.design.locks,
        }
        return [name for name, same in aspects.items() if not same]

    def sitter_among(self, people: Sequence[Person]) -> int | None:
        """Namesakes are told apart by their measurements. Older projects recorded only those."""
        if self.for_group:
            return None
        namesakes = [place for place, person in enumerate(people) if person.name == self.whom]
        candidates = namesakes if self.whom else range(len(people))
        alike = (place for place in candidates if digest(body_of(people[place])) == self.bodies)
        return next(alike, next(iter(namesakes), None))

    @property
    def sitters(self) -> str:
        return "The group" if self.for_group else self.whom or "One person"

    @property
    def title(self) -> str:
        """The name under which its chair is kept."""
        return f"{self.sitters}, {'posed' if self.design.pose else self.support.use}"


def body_of(person: Person) -> list[object]:
    """All of a person that shapes a chair, which their name does not."""
    return [person.sex, sorted((name, float(value)) for name, value in person.entered.items())]


def digest(causes: list[object]) -> str:
    return hashlib.sha256(repr(causes).encode()).hexdigest()[:20]
