"""Converts any chair to slotted plywood ribs: traces its shape, sizes and checks the ribs, and nests them on sheets."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.climbing import climber_kg
from bodyaware_studio.fabrication.nesting import SheetPlacement, TooLargeError, nest
from bodyaware_studio.fabrication.ribs.chair import RibChair
from bodyaware_studio.fabrication.ribs.drafting import draft_kit
from bodyaware_studio.fabrication.ribs.kit import Kit
from bodyaware_studio.fabrication.ribs.layout import Sizes, size_ranges
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.shape import TracedShape
from bodyaware_studio.fabrication.ribs.sliding import blocked_pieces
from bodyaware_studio.fabrication.ribs.strength import check_kit
from bodyaware_studio.fabrication.ribs.tracing import trace
from bodyaware_studio.fabrication.ribs.trial_slots import trial_piece
from bodyaware_studio.fabrication.strength.load_cases import design_weight
from bodyaware_studio.fabrication.tipping import FORWARD_CASES, REARWARD_CASES, TippingCheck, check_tipping
from bodyaware_studio.scoring.loaded_seat import sinkage_at_front
from bodyaware_studio.simulation.materials import ContactMaterial
from bodyaware_studio.simulation.sitter import Sitter

LOWEST_SEAT_M = 0.18  # under that there is no room for legs
_ROUNDS = 14
_MAX_UTILISATION, _TARGET_UTILISATION = 0.97, 0.9  # a member that is over the maximum grows towards the target
_MIN_MARGIN_M, _HEIGHT_TOLERANCE_M = 0.008, 0.001
_STABILISED_BY = {  # the size that resists each tipping case but the sideways ones
    **dict.fromkeys(FORWARD_CASES, "toe"),
    **dict.fromkeys(REARWARD_CASES, "heel"),
}
_DEFAULT_PLYWOOD = Plywood()
_SMOOTHINGS = (1, 4)  # of the traced surface, tried in turn; on a lumpy one, ribs block each other
_SHEET_EDGE_M, _WEB_M = 0.012, 0.004  # left for screws or clamps, and between two cuts


@dataclass(frozen=True, eq=False)
class RibVersion:
    original: Assessment  # the sit in the chair that was traced
    result: Assessment  # the same person's sit in the plywood chair
    kit: Kit
    placements: list[SheetPlacement]  # of the kit's pieces
    trial: SheetPlacement  # of the piece with the test slots

    @property
    def sheets(self) -> int:
        return 1 + max(each.sheet for each in (*self.placements, self.trial))

    @property
    def warning(self) -> str:
        """What is wrong with the plywood chair, or an empty string."""
        unseated = "" if self.result.scores else f"Nobody is seated in the plywood chair: {self.result.sit.reason}."
        fails = self.result.warning
        return " ".join(filter(None, [unseated, fails and f"The plywood chair {fails}"]))


def _stronger_sizes(sizes: Sizes, strength: StrengthCheck) -> dict[str, float]:
    grown: dict[str, float] = {}
    for finding in strength.findings:
        for name in finding.sized_by if finding.utilisation > _MAX_UTILISATION else ():
            size = math.ceil(1000 * sizes[name] * min(finding.utilisation / _TARGET_UTILISATION, 1.7) ** 0.55) / 1000
            grown[name] = max(grown.get(name, 0.0), size)
    return grown


def _steadier_sizes(sizes: Sizes, tipping: TippingCheck, sideways: str) -> dict[str, float]:
    grown: dict[str, float] = {}
    for case, margin in tipping.margins.items():
        if margin < _MIN_MARGIN_M:
            name = _STABILISED_BY.get(case, sideways)
            grown[name] = max(grown.get(name, -1.0), round(sizes[name] + 1.5 * _MIN_MARGIN_M - margin, 3))
    return grown


def drop_without_foam(original: Assessment) -> float:
    """Return how much lower the ribs are than an upholstered seat, which is built high for its sitter to sink into."""
    if not ((padding := original.prepared.padding) and padding.seat):
        return 0.0
    return sinkage_at_front(original.body, ContactMaterial.of(padding.seat))


def _size_ribs(
    original: Assessment, seat: Seat, shape: TracedShape, plywood: Plywood, weight: float, tied: bool
) -> tuple[Kit, Assessment]:
    """Grow the ribs until they pass the checks. If they never do, the last attempt is returned, and fails them."""
    limits, climber = size_ranges(shape.scale), climber_kg(original.body)
    # Spreading the sides widens the seat too, which gains nothing against a child who climbs on its edge.
    sideways = "outrigger" if climber else "spread"
    sizes = {name: least for name, (least, _) in limits.items()} | ({} if tied else {"tie": 0.0})
    sitter = Sitter.of(original.body)
    drop = drop_without_foam(original)
    shape = shape.raised(-drop)
    for attempt in range(_ROUNDS):
        kit = draft_kit(shape, plywood, sizes)
        chair = RibChair(kit)
        result = assess(sitter, chair, chair.prepare(), original.support)
        if result.seat is None:
            break
        wanted = _stronger_sizes(sizes, check_kit(kit, weight, result.contacts))
        wanted |= _steadier_sizes(
            sizes, check_tipping(chair, result.prepared, weight, result.contacts, climber), sideways
        )
        wanted = sizes | {name: min(size, limits[name][1]) for name, size in wanted.items()}
        height_error = seat.height - drop - result.seat.height if attempt < 3 else 0.0
        if wanted == sizes and abs(height_error) < _HEIGHT_TOLERANCE_M:
            break
        sizes, shape = wanted, shape.raised(height_error)
    return kit, result


@lru_cache(maxsize=8)
def as_ribs(result: Assessment, plywood: Plywood = _DEFAULT_PLYWOOD, heaviest_kg: float = 0.0) -> RibVersion:
    """Return the plywood chair, sized for the result's sitter or for `heaviest_kg`, whichever is more."""
    if (seat := result.seat) is None or seat.height < LOWEST_SEAT_M:
        raise InputError(f"A chair of ribs needs a seat at least {1000 * LOWEST_SEAT_M:.0f} mm high.")
    bvh, weight = result.prepared.bvh, design_weight(max(result.body.mass, heaviest_kg), seat.scale)
    for smoothing in _SMOOTHINGS:
        size_ribs = partial(_size_ribs, result, seat, trace(bvh, seat, smoothing), plywood, weight)
        kit, in_ribs = size_ribs(tied=True)
        # A tie can twist a thin stretcher too hard, where free legs would only flex.
        if not in_ribs.is_sound and (untied := size_ribs(tied=False))[1].is_sound:
            kit, in_ribs = untied
        if not (blocked := blocked_pieces(kit)):
            break
    else:
        raise InputError(f"Its surface is too uneven to be made of ribs: {blocked[0]} could not be slid home.")
    try:
        outlines, sheet = [piece.outline for piece in kit.pieces], (plywood.length, plywood.width)
        *placements, trial = nest([*outlines, trial_piece(plywood)], sheet, plywood.cutter + _WEB_M, _SHEET_EDGE_M)
        return RibVersion(result, in_ribs, kit, placements, trial)
    except TooLargeError as error:
        size = f"{1000 * plywood.length:g} × {1000 * plywood.width:g} mm"
        raise InputError(f"Its piece {kit.pieces[error.number].name} does not fit on a sheet of {size}.") from error
