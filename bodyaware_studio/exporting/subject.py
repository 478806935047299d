"""What is exported, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bodyaware_studio.chairs.ribs.plywood import Plywood
from bodyaware_studio.exporting.kinds import check_page
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.few_sizes import SizeRange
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
    sizes: Sequence[SizeRange] = ()  # that would fit the most of the ranked group
    unfitted: Assessment | None = None  # the same person in the same design, before it was fitted
    household: Sequence[Assessment] = ()  # if the chair is of a set: each of them in their own
    personal: bool = False  # whether a proposal may give weight and girths

    def __post_init__(self) -> None:
        check_page(self.page)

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
