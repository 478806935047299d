"""The record of whom and what a kept chair was made for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.specification import Design
from bodyaware_studio.project.digests import body_digest
from bodyaware_studio.project.original import Original
from bodyaware_studio.scoring.support import Support


@dataclass(frozen=True)
class ModelFile:
    """A user's own SMPL file. Its licence forbids passing it on, so a document only identifies it."""

    name: str = field(compare=False)
    sha256: str


@dataclass(frozen=True)
class DesignBrief:
    """The people, the design and the setting that a kept chair was made for.

    Until the user keeps it under a name, a chair such as Refine's result goes stale when any of these changes.
    Once it is `named`, it goes stale only if its sitters are measured again, or the body model changes.
    """

    for_group: bool
    bodies: str  # a digest of the sitters' measurements
    body_model: ModelFile | None
    design: Design
    support: Support
    whom: str = ""  # the name of its one sitter
    named: bool = False
    set_name: str = ""  # shared by the chairs of a matching set
    original: Original | None = None  # if it was fitted from one; the design then holds only the locks and the pose

    def differences(self, other: "DesignBrief") -> list[str]:
        """Return what differs between the two briefs, in the user's words."""
        apart_from = partial(replace, pose=None, locks=Locks(), aim="use", fabric=DEFAULT_FABRIC)  # a cover fits anyone
        own_style, other_style = apart_from(self.design), apart_from(other.design)
        aspects = {
            "the group" if self.for_group else "the body": self.bodies == other.bodies,
            "the body model": self.body_model == other.body_model,
            "the original": self.original == other.original,
            "the style": own_style == other_style or self.original != other.original,
            "the target": self.design.aim == other.design.aim,
            "the pose": self.design.pose == other.design.pose,
            "the setting": self.support == other.support,
            "the locked sizes": self.design.locks == other.design.locks,
        }
        return [name for name, same in aspects.items() if not same]

    def sitter_among(self, people: Sequence[Person]) -> int | None:
        """Return the index of the chair's one sitter. If the name does not settle it, the measurements do."""
        if self.for_group:
            return None
        namesakes = [index for index, person in enumerate(people) if person.name == self.whom]
        for index in namesakes if self.whom else range(len(people)):
            if body_digest(people[index]) == self.bodies:
                return index
        return namesakes[0] if namesakes else None

    @property
    def sitters(self) -> str:
        return "The group" if self.for_group else self.whom or "One person"

    @property
    def title(self) -> str:
        """The default name of a chair with this brief."""
        title = f"{self.sitters}, {'posed' if self.design.pose else self.support.use}"
        return f"{title}, {self.original.name}" if self.original else title
