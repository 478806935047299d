"""The result of a structural analysis: how much of its allowable load each part and joint carries."""

from dataclasses import dataclass
from typing import Protocol

from bodyaware_studio.arrays import Array


class CheckedPlace(Protocol):
    """A part or a joint whose strength is checked."""

    @property
    def label(self) -> str: ...

    @property
    def sized_by(self) -> tuple[str, ...]:
        """The proportions that would strengthen it, the most effective first."""


@dataclass(frozen=True, eq=False)
class Finding:
    """The worst load on one part or joint."""

    place: CheckedPlace
    utilisation: float  # the load over the allowable load
    case: str  # the name of the load case
    point: Array
    moment: float  # N·m
    helped_by: tuple[str, ...] = ()  # the proportions that would strengthen it, if this load calls for particular ones
    is_hollowed: bool = False  # whether mortises take much of the part's strength there

    @property
    def where(self) -> str:
        return self.place.label

    @property
    def sized_by(self) -> tuple[str, ...]:
        return self.helped_by or self.place.sized_by


@dataclass(frozen=True, eq=False)
class StrengthCheck:
    findings: tuple[Finding, ...]  # the worst first
    rated_kg: float  # the heaviest sitter that the fixed load cases allow; 0 if the standard sitter is too heavy

    @property
    def weakest(self) -> Finding:
        return self.findings[0]

    @property
    def utilisation(self) -> float:
        return self.weakest.utilisation

    @property
    def holds(self) -> bool:
        return self.utilisation <= 1

    def utilisation_of(self, place: CheckedPlace) -> float:
        return next(finding.utilisation for finding in self.findings if finding.place is place)
