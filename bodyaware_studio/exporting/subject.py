"""What is exported, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bodyaware_studio.chairs.ribs.plywood import Plywood
from bodyaware_studio.errors import InputError
from bodyaware_studio.exporting.kinds import PAGES
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.groups import Standing
from bodyaware_studio.pipeline.ribbing import Ribbed, as_ribs
from bodyaware_studio.pipeline.units import Units


@dataclass(frozen=True, eq=False)
class Subject:
    """The last of `results` is exported; a report or a pressure picture compares it with one before."""

    results: Sequence[Assessment]
    titles: Sequence[str]
    units: Units = field(default_factory=Units)
    model_scale: float = 10.0
    standings: Sequence[Standing] = ()
    page: str = "a4"
    plywood: Plywood = field(default_factory=Plywood)

    def __post_init__(self) -> None:
        if self.page not in PAGES:
            raise InputError(f"There is no page '{self.page}'. The pages are {' and '.join(PAGES)}.")

    @property
    def result(self) -> Assessment:
        return self.results[-1]

    @property
    def title(self) -> str:
        """On one line."""
        return " ".join("".join(each if each.isprintable() else " " for each in self.titles[-1]).split())

    @property
    def ribbed(self) -> Ribbed:
        return as_ribs(self.result, self.plywood)
