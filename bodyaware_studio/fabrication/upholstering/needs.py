"""Totals what it takes to upholster a chair. The shop pack, the cut list and the quote all read this."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.fabrication.upholstering.covers import SEAM_ALLOWANCE_M, Cover, Fixing, covers_of, panel_of
from bodyaware_studio.fabrication.upholstering.foam_pieces import FoamPiece, foam_pieces_of
from bodyaware_studio.fabrication.upholstering.roll import USABLE_WIDTH_M, FabricCut, RollPlan, plan_roll

# All assumed.
HIDE_WASTE = 0.3  # for a hide's ragged edges and its scars
STAPLE_PITCH_M, STAPLES_PER_STRAP_END = 0.02, 8
PIPING_STRIP_M = 0.04
_SPARE = 1.1  # of anything that is bought by length
_ROUND_LINING_M = 0.03


def _whole_metres(length: float) -> int:
    return math.ceil(_SPARE * length)


@dataclass(frozen=True, eq=False)
class UpholsteryNeeds:
    """Amounts for one chair, in metres and square metres."""

    assembly: Assembly
    covers: list[Cover]
    foam: list[FoamPiece]

    @property
    def is_leather(self) -> bool:
        return FABRICS[self.assembly.blueprint.fabric].is_leather

    @property
    def backed(self) -> list[Cover]:
        """The covers whose staples are hidden by an outside back."""
        return [cover for cover in self.covers if cover.cushion.where == "back"]

    @cached_property
    def cuts(self) -> list[FabricCut]:
        """The rectangles of fabric: one for each pattern, each outside back and the piping."""
        cuts = []
        for cover in self.covers:
            name = cover.cushion.part.label
            for piece in cover.pieces:
                size = np.ptp(shapely.get_coordinates(piece.cut), axis=0)
                cuts.append(
                    FabricCut.around(f"{name}, {piece.name}", piece.quantity, size[::-1] if piece.nap[0] else size)
                )
            if cover.base and cover in self.backed:
                (width, height), sides = panel_of(cover.base).form.size, np.array(panel_of(cover.base).laid_flat)
                size = (sides if width > height else sides[::-1]) + 2 * SEAM_ALLOWANCE_M
                cuts.append(FabricCut.around(f"{name}, outside back", 1, size))
        if strips := math.ceil(self.piping / USABLE_WIDTH_M):
            cuts.append(FabricCut("strip for piping", strips, USABLE_WIDTH_M, PIPING_STRIP_M))
        return cuts

    @cached_property
    def roll(self) -> RollPlan:
        return plan_roll(self.cuts)

    @property
    def hide(self) -> float:
        """The area of leather to buy."""
        return (1 + HIDE_WASTE) * sum(cut.quantity * cut.width * cut.length for cut in self.cuts)

    @property
    def piping(self) -> int:
        return _whole_metres(sum(cover.cushion.part.quantity * cover.piped_length for cover in self.covers))

    @property
    def seams(self) -> float:
        return sum(cover.cushion.part.quantity * cover.seam_length for cover in self.covers)

    @property
    def gimp(self) -> int:
        """The braid that hides a row of staples on wood that shows."""
        shown = (cover for cover in self.covers if cover.fixing in (Fixing.RAILS, Fixing.ARM))
        return _whole_metres(sum(cover.cushion.part.quantity * cover.stapled_length for cover in shown))

    @property
    def wadding(self) -> float:
        return _SPARE * sum(piece.quantity * piece.finished.area for cover in self.covers for piece in cover.pieces)

    @property
    def lining_size(self) -> tuple[float, float]:
        """The width and the length of the seat's dust cover, and of the cloth that lies on any webbing."""
        width, _, length = np.ptp(self.assembly.seat.shape.mesh.vertices, axis=0) + 2 * _ROUND_LINING_M
        return round(width, 2), round(length, 2)

    @property
    def linings(self) -> int:
        style = self.assembly.blueprint.style
        return style.cushioned_seat + style.webbed

    @property
    def lining(self) -> float:
        return self.linings * math.prod(self.lining_size)

    @property
    def staples(self) -> int:
        """Their number, in whole hundreds."""
        edges = sum(each.cushion.part.quantity * each.stapled_length for each in (*self.covers, *self.backed))
        count = (edges + 2 * self.linings * sum(self.lining_size)) / STAPLE_PITCH_M
        if self.assembly.blueprint.style.webbed and (weave := self.assembly.weave):
            count += 2 * STAPLES_PER_STRAP_END * (weave.warps + weave.wefts)
        return 100 * math.ceil(_SPARE * count / 100)


@lru_cache(maxsize=8)
def upholstery_needs(assembly: Assembly) -> UpholsteryNeeds | None:
    """Return None for a chair that has no cushion."""
    covers = covers_of(assembly)
    return UpholsteryNeeds(assembly, covers, foam_pieces_of(assembly)) if covers else None
