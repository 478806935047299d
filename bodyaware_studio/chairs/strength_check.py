"""The result of a structural analysis: how much of its allowable load each part and joint carries."""

from dataclasses import dataclass
from typing import Protocol

from bodyaware_studio.arrays import Array


class Place(Protocol):
    """A part, or a joint."""

    @property
    def label(self) -> str: ...

    @property
    def sized_by(self) -> tuple[str, ...]:
        """The sections that would strengthen it, the likeliest first."""


@dataclass(frozen=True, eq=False)
class Finding:
    """The worst that one part or joint meets."""

    place: Place
    utilisation: float
    case: str
    point: Array
    moment: float  # N·m

    @property
    def where(self) -> str:
        return self.place.label

    @property
    def sized_by(self) -> tuple[str, ...]:
        return self.place.sized_by


@dataclass(frozen=True, eq=False)
class StrengthCheck:
    findings: tuple[Finding, ...]  # the worst first
    rated_kg: float  # the heaviest sitter under whose fixed cases it holds; 0 if not even the standard one's

    @property
    def weakest(self) -> Finding:
        return self.findings[0]

    @property
    def utilisation(self) -> float:
        return self.weakest.utilisation

    @property
    def holds(self) -> bool:
        return self.utilisation <= 1

    def utilisation_of(self, place: Place) -> float:
        return next(finding.utilisation for finding in self.findings if finding.place is place)
