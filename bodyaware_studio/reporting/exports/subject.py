"""The results and options that every export's writer is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.few_sizes import SizeRange
from bodyaware_studio.design.groups import RankedChair
from bodyaware_studio.design.quoting import quote
from bodyaware_studio.design.rib_version import RibVersion, as_ribs
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.copies import check_copies
from bodyaware_studio.fabrication.quoting.price_list import PriceList
from bodyaware_studio.fabrication.quoting.quote import Quote
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.reporting.exports.accessories import Accessory, footrest_of, padding_of
from bodyaware_studio.reporting.exports.kinds import check_page
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import footrest_needed, legs_warning
from bodyaware_studio.reporting.wording.gaps import gaps_warning
from bodyaware_studio.reporting.wording.setting import sitting_warning
from bodyaware_studio.reporting.wording.structure import export_warning, verdict_with_warning
from bodyaware_studio.reporting.wording.unmet import unmet_warning
from bodyaware_studio.text import elide_middle, single_line

_MAX_NAME_LENGTH = 80


def client_name(result: Assessment) -> str:
    return elide_middle(single_line(result.body.person.name), _MAX_NAME_LENGTH)


@dataclass(frozen=True, eq=False)
class Subject:
    """What to export: the chair of the last result. A report or a pressure picture compares it with the one before."""

    results: Sequence[Assessment]
    titles: Sequence[str]
    units: Units = field(default_factory=Units)
    model_scale: float = 10.0
    standings: Sequence[RankedChair] = ()
    page: str = "a4"
    plywood: Plywood = field(default_factory=Plywood)
    sizes: Sequence[SizeRange] = ()  # the seat sizes that would fit the most of the ranked group
    unfitted: Assessment | None = None  # the same person in the same design, before it was fitted
    household: Sequence[Assessment] = ()  # for a chair of a set: each member's result in their own chair
    personal: bool = False  # whether a proposal may give weight and girths
    shared: bool = False  # whether the files serve everyone who sits in this chair, and so say nothing of this sitter
    heaviest_kg: float = 0.0  # of the group that the chair was fitted to, whom its plywood version must hold too
    household_unfitted: Sequence[Assessment | None] = ()  # as `unfitted`, for each member of the household
    prices: PriceList | None = None  # the maker's, with their name and terms
    copies: int = 1  # of each chair in the order

    def __post_init__(self) -> None:
        check_page(self.page)
        check_copies(self.copies)

    @property
    def result(self) -> Assessment:
        return self.results[-1]

    @property
    def client(self) -> str:
        return "" if self.shared else client_name(self.result)

    @property
    def title(self) -> str:
        """The chair's title on one line, with its client's name first."""
        title = single_line(self.titles[-1])
        return f"{self.client}: {title}" if self.client and not title.startswith(f"{self.client},") else title

    @property
    def warning(self) -> str:
        """The checks that the chair fails, or "". This sitter may tip a mesh that the standard sitter does not."""
        return export_warning(self.result) if self.shared else self.result.warning or export_warning(self.result)

    @property
    def verdict(self) -> str:
        return verdict_with_warning(self.result, self.warning, self.units)

    @property
    def length_format(self) -> LengthFormat:
        """The format for lengths: to the millimetre, or to a sixteenth of an inch."""
        return LengthFormat(self.units.imperial, tenths=10)

    @property
    def accessories(self) -> list[Accessory]:
        footrest = [] if self.shared else footrest_of(self.result, self.length_format)
        return padding_of(self.result, self.length_format) + footrest

    @property
    def chair_notes(self) -> list[str]:
        """The verdict and the padding, for a file that holds only the chair's shape."""
        return [self.verdict, *(each.instructions for each in padding_of(self.result, self.length_format))]

    @property
    def cautions(self) -> list[str]:
        """What the maker should settle with the client first. No caution reveals a weight or a girth."""
        if self.shared:
            return []
        unmet = unmet_warning(self.result.body, self.units, show_private=False)
        legs, gaps = legs_warning(self.result, self.units), gaps_warning(self.result.gaps, self.units)
        return list(filter(None, (legs, gaps, sitting_warning(self.result), unmet)))

    @property
    def concerns_sitter(self) -> bool:
        """Whether the maker must be told something that holds for this sitter and not for everyone."""
        is_child = self.result.seeks_gaps  # a child's files report the checks of climbing and of gaps
        differs = self.warning != export_warning(self.result)
        return bool(is_child or differs or self.cautions or footrest_needed(self.result))

    @property
    def rib_version(self) -> RibVersion:
        """The chair's plywood rib version."""
        return as_ribs(self.result, self.plywood, self.heaviest_kg)

    @property
    def order(self) -> Sequence[Assessment]:
        """The chairs that are made and priced together: the whole set, if the chair is in one."""
        return self.household or [self.result]

    @property
    def place_in_order(self) -> int:
        sits = [(each.body.person, each.chair) for each in self.order]
        own = self.result.body.person, self.result.chair
        if own not in sits:
            raise InputError("household: it must hold the last result's person in the same chair.")
        return sits.index(own)

    @cached_property
    def quote(self) -> Quote | None:
        """The order's quote, or None if its joinery is unknown. Without a price list, it has only the quantities."""
        chairs = [each.chair for each in self.order]
        if not all(chair.tree for chair in chairs):
            return None
        return quote(chairs, self.prices or PriceList(), self.copies, self.units.imperial)

    @cached_property
    def rib_quote(self) -> Quote:
        """The quote for the chair's plywood rib version."""
        return quote([self.rib_version], self.prices or PriceList(), self.copies, self.units.imperial)
