"""Makes a chair measure the wanted dimensions, by measuring it and correcting it in turn.

Dimensions are measured with rays, as for any chair, so they can differ by some millimetres from the numbers that the
chair was drawn with. Each kind of chair supplies its own correction.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bodyaware_studio.chairs.chair import Chair, Prepare
from bodyaware_studio.chairs.locks import tolerance
from bodyaware_studio.chairs.seat import PreparedChair, Seat

CLOSE_ENOUGH = 0.4  # as a share of a dimension's tolerance


@dataclass(frozen=True, eq=False)
class SizingRound:
    """One measurement of the chair."""

    number: int
    step: float  # the share of each error that is to be corrected
    chair: Chair
    prepared: PreparedChair
    seat: Seat
    errors: dict[str, float]  # measured minus wanted, for the dimensions that the chair has

    @property
    def relative_errors(self) -> dict[str, float]:
        """The size of each error, as a multiple of its tolerance."""
        return {name: abs(error) / tolerance(name) for name, error in self.errors.items()}

    @property
    def worst_error(self) -> float:
        return max(self.relative_errors.values(), default=0.0)


class Correction(NamedTuple):
    rank: tuple[float, ...]  # of the chair that was measured; the lowest wins
    corrected: Chair | None  # None ends the search


def solve_sizes(
    chair: Chair,
    wanted: Mapping[str, float],
    correct: Callable[[SizingRound], Correction],
    steps: Sequence[float],
    prepare: Prepare | None = None,
) -> SizingRound | None:
    """Return the best of at most one round for each step, or None if the first chair has no seat."""
    ranked = []
    for number, step in enumerate(steps):
        prepared = prepare(chair) if prepare else chair.prepare()
        if (seat := prepared.seat) is None:
            break
        sizes = seat.dimensions
        errors = {name: sizes[name] - value for name, value in wanted.items() if name in sizes}
        rank, corrected = correct(measured := SizingRound(number, step, chair, prepared, seat, errors))
        ranked.append((rank, measured))
        if corrected is None:
            break
        chair = corrected
    return min(ranked, key=lambda each: each[0])[1] if ranked else None
