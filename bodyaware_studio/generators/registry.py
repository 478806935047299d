"""The registry of generators. Their networks are imported lazily, by name, so that `--help` need not load torch."""

from collections.abc import Collection
from dataclasses import dataclass

from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS
from bodyaware_studio.chairs.style import EVERY_STYLE, MOULDED_STYLES, Style


@dataclass(frozen=True)
class GeneratorSpec:
    """Where a generator's code is, and which of a design's choices it can honour."""

    network: str  # a subclass of `Generator`, as `module:Class`
    styles: tuple[Style, ...]
    proportions: Collection[str] = MEASURED  # those that can be locked
    has_construction: bool = False  # its chairs are of a chosen wood, and are sized for their sitter's weight
    has_local_codes: bool = False  # it can take the back from another seed


GENERATORS = {
    "parts": GeneratorSpec(f"{__package__}.parts:PartsGenerator", EVERY_STYLE, PROPORTIONS, has_construction=True),
    "implicit": GeneratorSpec(f"{__package__}.implicit:ImplicitGenerator", MOULDED_STYLES),
    "points": GeneratorSpec(f"{__package__}.points:PointGenerator", MOULDED_STYLES, has_local_codes=True),
}
DEFAULT_GENERATOR = "parts"
AIMS = ("use", "paper")  # what conditioning on a body lowers: discomfort in the use, or Blinn et al.'s comfort loss
