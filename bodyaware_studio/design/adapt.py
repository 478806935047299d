"""Prescribes what can be done at home to a real chair, so that it suits a person: its legs, pads and a footrest."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.adapted_chair import AdaptedChair, NewFloor, with_back_pad, with_legs
from bodyaware_studio.chairs.back_pad import BackPad, cut_back_pad
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.legs import Base, BaseKind, find_base
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.climbing import climber_kg
from bodyaware_studio.fabrication.tipping import TippingCheck, check_tipping
from bodyaware_studio.scoring.advice import suggested_footrest
from bodyaware_studio.scoring.loaded_seat import sinkage_at_front
from bodyaware_studio.scoring.support import HIGHEST_FOOTREST_M, Support
from bodyaware_studio.simulation.materials import FOAM_THICKNESS_RANGE_MM, Surface

# The search counts in whole millimetres, so every chair that it tries is one that can be made.
# Foam is sold by the inch. A thick pad is there to move the sitter, so it is firm. By thickness, these are the ILDs.
_SEAT_FOAMS = {25: 40.0, 50: 40.0, 75: 70.0, 100: 70.0}
_BACK_FOAMS = {25: 30.0, 50: 30.0, 75: 40.0, 100: 40.0, 150: 70.0}
_LEG_STEP_MM, _LEAST_LEG_CHANGE_MM, _HIGHEST_BLOCK_MM = 5, 10, 100
_FOOTREST_STEP_MM, _LOWEST_FOOTREST_MM = 10, 20
_STEEPEST_TILT = math.radians(6)  # assumed; any more, and a leg that is cut square stands on its edge
# The share of the original discomfort that a change must remove to be worth making. These are assumed.
_REVERSIBLE_PRICE, _BLOCKS_PRICE, _CUT_PRICE = 0.03, 0.05, 0.12
_TILT_PRICE = 0.01  # one length for all the legs is easier to make
_CUT_PRICE_FOR_A_CHILD = 0.25  # who will outgrow the cut
_PRICE_PER_MM_OF_PAD, _PRICE_PER_MM_OF_FOOTREST = 0.0004, 0.0002  # the simulator does not see what bulk costs
_LEAST_GAIN = 0.003  # as such a share, of one step of the search; anything less is the simulator's noise
_STRIDES_MM, _FIRST_CUT_MM = (40, 20, 10), 25
_MAX_ROUNDS = 3  # at each stride
_REMEASURED_WITHIN_M, _FEET_WITHIN_M = 0.03, 0.005


class Changes(NamedTuple):
    """What to do to a chair, in millimetres. A negative length of leg is a cut, and 0 is nothing."""

    front_legs_mm: float = 0
    rear_legs_mm: float = 0
    seat_pad_mm: float = 0
    back_pad_mm: float = 0
    footrest_mm: float = 0  # its whole height, even if the setting had one already

    @property
    def cuts(self) -> bool:
        return min(self.front_legs_mm, self.rear_legs_mm) < 0

    @property
    def raises(self) -> bool:
        return max(self.front_legs_mm, self.rear_legs_mm) > 0


@dataclass(frozen=True, eq=False)
class Adaptation:
    """A prescription, with the sit that follows from it."""

    changes: Changes
    result: Assessment
    base: Base  # of the original chair

    @property
    def chair(self) -> Chair:
        """The chair on its new legs, with its back pad. It is the original itself if it needs neither."""
        return self.result.chair

    @property
    def support(self) -> Support:
        """The setting, with the seat pad as its cushion, and with the footrest."""
        return self.result.support

    @property
    def back_pad(self) -> BackPad | None:
        return self.chair.back_pad if self.changes.back_pad_mm and isinstance(self.chair, AdaptedChair) else None

    @property
    def pad_ilds(self) -> dict[str, float]:
        """The firmness of each pad that is prescribed, by where it goes."""
        seat = {"seat": self.support.cushion.ild} if self.changes.seat_pad_mm else {}
        return seat | ({"back": self.back_pad.ild} if self.back_pad else {})


def adapt(
    studio: Studio,
    chair: Chair,
    person: Person,
    support: Support | None = None,
    progress: Progress | None = None,
    *,
    pads: bool = True,
    cutting: bool = True,
) -> Adaptation:
    """Return the few changes that suit the chair to this person, which may be none.

    The result is never less comfortable than the original, leaves the feet hanging no higher, and passes every
    tipping case that the original passes.
    Without `pads` no foam is prescribed, and without `cutting` only what can be undone. A rocker gets no back pad,
    which would upset its balance.
    """
    if isinstance(chair, AdaptedChair):
        raise InputError("This chair has been adapted already. Adapt the original instead.")
    original = studio.sit(person, chair, support)
    unchanged = Changes(footrest_mm=round(1000 * float(original.support.footrest), 3))
    if original.seat is None:
        return Adaptation(unchanged, original, Base(BaseKind.OTHER))
    base = find_base(chair.surface, original.seat)
    search = _Search(studio, original, base, unchanged, pads, progress or Progress())
    best = search.descend(unchanged, 0.0)
    # Cutting is tried last, and so has to beat the best that can be undone.
    if cutting and 1000 * base.longest_cut >= _LEAST_LEG_CHANGE_MM:
        best = search.with_cutting(best)
    return Adaptation(best, search.sit(best) or original, base)


class _Search:
    """A descent by single moves, on the cost of the sit plus the price of the changes."""

    def __init__(
        self, studio: Studio, original: Assessment, base: Base, unchanged: Changes, pads: bool, progress: Progress
    ) -> None:
        self._original, self._base, self._unchanged, self._progress = original, base, unchanged, progress
        self._sitter = studio.sitter(original.body.person)
        room = FOAM_THICKNESS_RANGE_MM[1] - original.support.cushion.foam_mm
        self._seat_pads = [0, *(each for each in _SEAT_FOAMS if pads and each <= room)]
        self._back_pads = [0, *(_BACK_FOAMS if pads and not original.chair.is_rocker else ())]
        self._longest_cut_mm, self._share_done = 0, 0.0
        # Someone who cannot sit at all has no discomfort, so the prices are shares of a poor chair's.
        self._unit = original.discomfort if original.scores else 10.0
        self._cut_price = _CUT_PRICE_FOR_A_CHILD if original.body.person.is_child else _CUT_PRICE
        self._costs = {unchanged: original.cost(checked=False)}
        self._on_legs, self._padded = lru_cache(3)(self._make_on_legs), lru_cache(3)(self._make_padded)

    def descend(self, best: Changes, share_done: float) -> Changes:
        for number, stride in enumerate(_STRIDES_MM):
            self._share_done = share_done + 0.5 * number / len(_STRIDES_MM)
            for _ in range(_MAX_ROUNDS):
                start = best
                for moves in (self._feet, self._back_pad, self._seat_pad, self._height, self._tilt, self._undoing):
                    best = self._best_of(best, moves(best, stride))
                if best == start:
                    break
        return best

    def with_cutting(self, uncut: Changes) -> Changes:
        """Return the best changes with a cut, if they are better than these."""
        self._longest_cut_mm = _LEG_STEP_MM * math.floor(1000 * self._base.longest_cut / _LEG_STEP_MM + 1e-6)
        level = uncut._replace(front_legs_mm=0, rear_legs_mm=0)
        lower, tilt = max(uncut.footrest_mm, _FIRST_CUT_MM), _FIRST_CUT_MM
        cuts = (lower, lower), (lower, lower + tilt), (0, tilt), (tilt, 0)
        start = min((self._lifted(level, -front, -rear) for front, rear in cuts), key=self._total)
        if self._total(start) - self._total(uncut) > self._unit * self._cut_price:
            return uncut  # the cut gains nothing even if it were free
        return self._best_of(uncut, [self.descend(start, 0.5)])

    def _best_of(self, present: Changes, others: Iterable[Changes]) -> Changes:
        best = min(others, key=self._total, default=present)
        return best if self._total(best) < self._total(present) - self._unit * _LEAST_GAIN else present

    def _feet(self, now: Changes, stride: int) -> Iterator[Changes]:
        if now.footrest_mm:
            yield from (self._with_footrest(now, now.footrest_mm + step) for step in (stride, -stride))
        yield self._with_footrest(now, self._advised_footrest(now))

    def _back_pad(self, now: Changes, stride: int) -> Iterator[Changes]:
        for thickness in _neighbours(self._back_pads, now.back_pad_mm, stride):
            yield now._replace(back_pad_mm=thickness)

    def _seat_pad(self, now: Changes, stride: int) -> Iterator[Changes]:
        for thickness in _neighbours(self._seat_pads, now.seat_pad_mm, stride):
            padded, rise = (
                now._replace(seat_pad_mm=thickness),
                self._pad_rise(thickness) - self._pad_rise(now.seat_pad_mm),
            )
            yield padded
            yield self._with_footrest(
                padded, now.footrest_mm + rise if now.footrest_mm else self._advised_footrest(padded)
            )
            if now.cuts or now.raises:
                yield self._with_legs(padded, -rise, -rise)

    def _height(self, now: Changes, stride: int) -> Iterator[Changes]:
        yield from (self._lifted(now, step, step) for step in (stride, -stride))
        if not now.footrest_mm and self._original.support.table_height:
            raised = self._with_legs(now, stride, stride)
            yield self._with_footrest(raised, self._advised_footrest(raised))

    def _tilt(self, now: Changes, stride: int) -> Iterator[Changes]:
        for step in (stride / 2, -stride / 2):
            yield self._lifted(now, step, 0)
            yield self._lifted(now, 0, step)

    def _undoing(self, now: Changes, stride: int) -> Iterator[Changes]:
        yield self._lifted(now, -now.front_legs_mm, -now.rear_legs_mm)
        yield now._replace(rear_legs_mm=now.front_legs_mm)
        yield from (now._replace(footrest_mm=height) for height in (0, self._unchanged.footrest_mm))

    def _with_legs(self, now: Changes, front: float, rear: float) -> Changes:
        """Return the changes with legs that are this much longer again, as nearly as can be done."""

        def length(wanted: float) -> float:
            rounded = min(max(_LEG_STEP_MM * round(wanted / _LEG_STEP_MM), -self._longest_cut_mm), _HIGHEST_BLOCK_MM)
            return rounded if abs(rounded) >= _LEAST_LEG_CHANGE_MM and self._base.has_legs else 0

        return now._replace(
            front_legs_mm=length(now.front_legs_mm + front), rear_legs_mm=length(now.rear_legs_mm + rear)
        )

    def _lifted(self, now: Changes, front: float, rear: float) -> Changes:
        """Return `_with_legs`, with any footrest following the front of the seat."""
        moved = self._with_legs(now, front, rear)
        rise = moved.front_legs_mm - now.front_legs_mm
        return self._with_footrest(moved, now.footrest_mm + rise) if now.footrest_mm and rise else moved

    def _with_footrest(self, now: Changes, height: float) -> Changes:
        rounded = min(_FOOTREST_STEP_MM * round(height / _FOOTREST_STEP_MM), round(1000 * HIGHEST_FOOTREST_M))
        return now._replace(footrest_mm=rounded if rounded >= _LOWEST_FOOTREST_MM else 0)

    def _advised_footrest(self, now: Changes) -> float:
        scene = self._original.scene
        assert scene is not None
        height = scene.seat.height + (now.front_legs_mm + self._pad_rise(now.seat_pad_mm)) / 1000
        return 1000 * suggested_footrest(self._original.body, replace(scene, seat=replace(scene.seat, height=height)))

    def _pad_rise(self, thickness: float) -> float:
        """Return how many millimetres higher the thighs lie on a seat pad."""
        body, given = self._original.body, self._original.support
        padded = self._support(Changes(seat_pad_mm=thickness))
        return thickness - 1000 * (
            sinkage_at_front(body, padded.seat_material) - sinkage_at_front(body, given.seat_material)
        )

    def _total(self, changes: Changes) -> float:
        if changes not in self._costs:
            self._progress.step("Adapting", self._share_done)
            result = self.sit(changes)
            self._costs[changes] = result.cost(checked=False) if result and self._is_no_worse(result) else math.inf
        new_footrest = changes.footrest_mm not in (0, self._unchanged.footrest_mm)
        reversible = sum(map(bool, (changes.seat_pad_mm, changes.back_pad_mm, new_footrest)))
        price = _REVERSIBLE_PRICE * reversible + _BLOCKS_PRICE * changes.raises + self._cut_price * changes.cuts
        price += _TILT_PRICE * (changes.front_legs_mm != changes.rear_legs_mm)
        price += _PRICE_PER_MM_OF_PAD * (changes.seat_pad_mm + changes.back_pad_mm)
        price += _PRICE_PER_MM_OF_FOOTREST * (changes.footrest_mm - self._unchanged.footrest_mm)
        return self._costs[changes] + self._unit * price

    def _is_no_worse(self, result: Assessment) -> bool:
        before = self._original
        if result.scores is None or (before.scores and result.discomfort > before.discomfort):
            return False
        if result.legs_do_not_fit and not before.legs_do_not_fit:
            return False
        hung, hangs = (each.sit.rest.feet_gap if each.sit.rest else 0.0 for each in (before, result))
        if hangs > hung + _FEET_WITHIN_M:
            return False
        breaks = [each.strength is not None and not each.strength.holds for each in (before, result)]
        return _is_as_stable(result.tipping, before.tipping) and breaks[1] <= breaks[0]

    def sit(self, changes: Changes) -> Assessment | None:
        """Seat the person after these changes, or return None if they cannot be made."""
        if changes == self._unchanged:
            return self._original
        made = self._padded(changes.front_legs_mm, changes.rear_legs_mm, changes.back_pad_mm)
        return made and assess(self._sitter, *made, self._support(changes))

    def _support(self, changes: Changes) -> Support:
        """Return the setting after the changes. A seat pad goes under any cushion, and is of the same foam."""
        given, thickness = self._original.support, changes.seat_pad_mm
        cushion = given.cushion
        if thickness:
            cushion = Surface(
                cushion.foam_mm + thickness, cushion.ild if cushion.foam_mm else _SEAT_FOAMS[int(thickness)]
            )
        return replace(given, cushion=cushion, footrest=changes.footrest_mm / 1000)

    def _make_padded(self, front: float, rear: float, thickness: float) -> tuple[Chair, PreparedChair] | None:
        if (bare := self._on_legs(front, rear)) is None or not thickness:
            return bare
        if (pad := cut_back_pad(bare[1], thickness / 1000, _BACK_FOAMS[int(thickness)])) is None:
            return None
        return (chair := with_back_pad(*bare, pad)), chair.prepare()

    def _make_on_legs(self, front: float, rear: float) -> tuple[Chair, PreparedChair] | None:
        before, lengths = self._original, (front / 1000, rear / 1000)
        if not any(lengths):
            return before.chair, before.prepared
        if abs(NewFloor.of(self._base, *lengths).tilt) > _STEEPEST_TILT:
            return None
        if (chair := with_legs(before.chair, before.prepared, self._base, *lengths)) is None:
            return None
        if not _has_same_seat(prepared := chair.prepare(), before.prepared):
            return None
        # Pads come off, so the chair must stand without them too.
        tipping = check_tipping(chair, prepared, before.body.mass, None, climber_kg(before.body))
        return (chair, prepared) if _is_as_stable(tipping, before.tipping) else None


def _neighbours(thicknesses: list[int], present: float, stride: int) -> list[int]:
    """Return the thicknesses to try next: all of them at the longest stride, and later the next on each side."""
    place = thicknesses.index(int(present))
    return thicknesses if stride == _STRIDES_MM[0] else [0, *thicknesses[max(place - 1, 0) : place + 2]]


def _has_same_seat(after: PreparedChair, before: PreparedChair) -> bool:
    """Check that a tilted chair is read as the same chair, or the search would profit from a misreading."""
    if after.seat is None or before.seat is None or after.seat.dimensions.keys() != before.seat.dimensions.keys():
        return False
    return (
        max(abs(after.seat.depth - before.seat.depth), abs(after.seat.width - before.seat.width)) < _REMEASURED_WITHIN_M
    )


def _is_as_stable(after: TippingCheck | None, before: TippingCheck | None) -> bool:
    """Check that every case that passed still does, and that none that failed fails by more."""
    if after is None or before is None:
        return False
    failed = {case: margin for case, margin in before.margins.items() if margin <= 0}
    return all(margin > (failed[case] - 1e-4 if case in failed else 0) for case, margin in after.margins.items())
