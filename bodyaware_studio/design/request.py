"""The request that the window, the command line and the API all pass to `run`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.scoring.support import Support

if TYPE_CHECKING:  # the window imports this file before the geometry libraries have loaded
    from bodyaware_studio.chairs.chair import Chair

# The variants that follow directly from a design, with their titles. All but the last are controls.
VARIANTS = {
    "unconditioned": "Unconditioned",
    "equipped": "Unconditioned, with the same parts",
    "handbook": "Sized by the handbook",
    "average": "Made for the average person",
    "conditioned": "Conditioned",
}
CONTROLS = tuple(VARIANTS)[:-1]
# Refining starts from a latent code, and no code has the handbook's sizes.
REFINABLE = tuple(name for name in VARIANTS if name != "handbook")
DEFAULT_VARIANTS = ("unconditioned", "conditioned")
ALL_VARIANTS = (*VARIANTS, "refined", "carved")  # in the order in which they are made
# Each person gets their own chair, one chair serves them all, or their chairs form a matching set.
GROUPINGS = ("each", "together", "matching")
LARGEST_SET = 24


def default_variants(design: Design) -> tuple[str, ...]:
    """Return the variants that are made unless others are named. Locks call for refining the sizes that are free."""
    return (*DEFAULT_VARIANTS, "refined") if design.locks.values else DEFAULT_VARIANTS


@dataclass(frozen=True)
class Request:
    """Which chairs to make, for whom, and in which setting."""

    people: Sequence[Person]
    design: Design = field(default_factory=Design)
    support: Support = field(default_factory=Support)
    grouping: str = GROUPINGS[0]
    variants: Sequence[str] = ()  # any of `ALL_VARIANTS`; by default, the `default_variants`
    refine_from: str = "conditioned"  # the variant at which refining one person's chair starts
    chairs: "Sequence[Chair]" = ()  # existing chairs to carve: one for each person, or one to share
    # A chair to fit in place of the design's seed. It is the unconditioned variant, and the conditioned one is its
    # first fit. Of the design, only the locks and the pose then count.
    original: "Chair | None" = None

    def __post_init__(self) -> None:
        for name in ("people", "variants", "chairs"):
            values = getattr(self, name) or ()
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise InputError(f"{name}: give a list, even of one.")
            object.__setattr__(self, name, tuple(values))
        for name, values, known in (
            ("grouping", [self.grouping], GROUPINGS),
            ("variant", self.variants, ALL_VARIANTS),
            ("refine from", [self.refine_from], REFINABLE),
        ):
            if unknown := [value for value in values if value not in known]:
                raise InputError(f"{name}: '{unknown[0]}' is not one of {', '.join(known)}.")
        if self.grouping == "matching":
            check_household(self.people)
        if not self.people:
            raise InputError("A request needs at least one person.")
        needed = 1 if self.grouping == "together" else len(self.people)
        if self.chairs and len(self.chairs) != needed:
            raise InputError(f"chairs: this request needs {needed}, and there are {len(self.chairs)}.")
        wanted = (*self.variants, "carved") if self.chairs else self.variants or default_variants(self.design)
        if self.original and (controls := [name for name in CONTROLS[1:] if name in wanted]):
            raise InputError(f"variant: '{controls[0]}' is made from a seed, and not from an original.")
        object.__setattr__(self, "variants", tuple(name for name in ALL_VARIANTS if name in wanted))
        if not self.original:
            object.__setattr__(self, "design", self.design.for_setting(self.support))
        if "carved" in wanted and not (self.chairs or self.original):
            object.__setattr__(self, "design", self.design.with_seat_to_carve())


def check_household(people: Sequence[Person]) -> None:
    if not 0 < len(people) <= LARGEST_SET:
        raise InputError(f"A matching set is for 1 to {LARGEST_SET} people, and there are {len(people)}.")
