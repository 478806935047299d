"""Drafts each cushion's cover as flat pieces, with their allowances, the notches that match and the seams to sew."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.chairs.covered_boards import BOARDS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.upholstery import Cushion, cushions_of
from bodyaware_studio.fabrication.joinery.cutting import shuts_in_seat
from bodyaware_studio.fabrication.upholstering.patches import SIDES, ClothPatch, CushionSurface
from bodyaware_studio.fabrication.workshop.unrolling import arc_lengths
from bodyaware_studio.geometry.mesh import unit

SEAM_ALLOWANCE_M = 0.012
FAR = "′"  # added to a notch's number for the one across the boxing from it
_TO_PULL_M = 0.05  # beyond the edge at which a cover is stapled, to pull it by; assumed
_THICKEST_WRAPPED_M = 0.03  # a pad that is no thicker needs no boxing
_NOTCH_PITCH_M = 0.16  # at most
_NAP = np.array([0.0, -1.0, 0.3])  # it runs down the chair, or else forward
_BOXING = {  # by `SIDES`; the fourth of a symmetrical cushion is the second's mirror image
    "seat": ("front boxing", "side boxing", "rear boxing"),
    "back": ("bottom boxing", "side boxing", "top boxing"),
    "arms": ("underside", "front boxing", "top boxing", "rear boxing"),
}


class Fixing(Enum):
    """What holds a cover on."""

    BOARD = auto()  # it wraps a loose board, and is stapled behind it
    RAILS = auto()  # it is stapled to the outside of the seat's rails
    ARM = auto()  # it is stapled to the arm, round the foot of the pad
    SLEEVE = auto()  # it is pulled down over one side of the frame, and stapled to the side rail


class Symmetry(Enum):
    """How the pieces that are cut from one pattern differ."""

    SYMMETRICAL = auto()  # about X = 0
    PAIRS = auto()  # half of them are mirror images


@dataclass(frozen=True, eq=False)
class CoverPiece:
    """One pattern, right side up, in metres."""

    name: str
    quantity: int  # in the whole chair
    symmetry: Symmetry
    patch: ClothPatch
    finished: shapely.Polygon  # the line that it is sewn on, or that meets the edge at which it is stapled
    tails: tuple[tuple[Array, Array], ...] = ()  # each edge that is stapled, and how far the cloth runs on past it
    allowance: float = SEAM_ALLOWANCE_M  # all round, with any tail
    notches: dict[str, Array] = field(default_factory=dict)

    @cached_property
    def cut(self) -> shapely.Polygon:
        swept = [
            shapely.multipoints([start, end, start + run, end + run]).convex_hull
            for edge, run in self.tails
            for start, end in pairwise(edge)
        ]
        cloth = shapely.union_all([self.finished, *swept]).buffer(self.allowance, join_style="mitre", mitre_limit=2)
        return shapely.Polygon(cloth.exterior)

    @cached_property
    def nap(self) -> Array:
        """The direction, along X or Y, that lies along the roll. On the chair it points down, or forward."""
        points = self.patch.points
        (x, y), ways = np.array(points.shape[:2]) // 2, np.vstack([np.eye(2), -np.eye(2)])
        axes = unit(np.array([points[x + 1, y] - points[x - 1, y], points[x, y + 1] - points[x, y - 1]]))
        return np.asarray(ways[(ways @ axes @ _NAP).argmax()])


class SeamSide(NamedTuple):
    piece: CoverPiece
    notches: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cover:
    """The cover of one cushion, or of the left one of a pair. Its first piece is the face."""

    cushion: Cushion
    fixing: Fixing
    base: Part | None  # the board or the webbing that the foam lies on
    depth: float  # from the face to where the cloth is stapled, or to the other face of a sleeve
    foam_outline: shapely.Polygon  # on the face's pattern
    pieces: tuple[CoverPiece, ...]
    seams: tuple[tuple[SeamSide, SeamSide], ...] = ()
    middles: tuple[str, ...] = ()  # the notch in the middle of each strip of boxing

    @property
    def piped_length(self) -> float:
        """The metres of seam between one cushion's faces and its boxing."""
        face = self.pieces[0]
        if self.fixing is Fixing.SLEEVE:
            return 2 * (face.finished.length - float(arc_lengths(face.patch.flat[SIDES[0]])[-1]))
        return face.finished.length if self.seams else 0.0

    @property
    def seam_length(self) -> float:
        """The metres to sew on one cushion, with the corners of its boxing."""
        corners = 2 if self.fixing is Fixing.SLEEVE else 4
        return self.piped_length + corners * float(arc_lengths(self.pieces[2].patch.flat[0])[-1]) if self.seams else 0.0

    @property
    def stapled_length(self) -> float:
        """The metres of edge to staple on one cushion. A sleeve is stapled round its foot, and its underside again."""
        return 2 * self.pieces[1].finished.length if self.fixing is Fixing.SLEEVE else self.pieces[0].finished.length


def panel_of(part: Part) -> Panel:
    assert isinstance(part.shape, Panel)
    return part.shape


def _fixing(assembly: Assembly, cushion: Cushion) -> Fixing:
    style = assembly.blueprint.style
    if cushion.where == "arms":
        return Fixing.SLEEVE if style.closed_arms else Fixing.ARM
    is_fixed = cushion.where == "seat" and (style.webbed or style.closed_arms or shuts_in_seat(assembly))
    return Fixing.RAILS if is_fixed else Fixing.BOARD


def is_boxed(assembly: Assembly, cushion: Cushion) -> bool:
    """Return whether a cushion's cover is sewn from a face and boxing. A thin pad is wrapped in one piece."""
    fixing, is_thin = _fixing(assembly, cushion), panel_of(cushion.part).thickness <= _THICKEST_WRAPPED_M
    return not (fixing is Fixing.ARM or (fixing is Fixing.BOARD and is_thin))


def _notched_nodes(edge: Array) -> list[int]:
    """Return the nodes of an edge that get a notch: its ends, its middle, and evenly between them."""
    distances, middle = arc_lengths(edge), len(edge) // 2
    steps = int(np.ceil(distances[middle] / _NOTCH_PITCH_M))
    wanted = np.interp(np.arange(2 * steps + 1), [0, steps, 2 * steps], distances[[0, middle, -1]])
    return [int(np.abs(distances - each).argmin()) for each in wanted]


def _tail(edge: Array, inside: Array, length: float) -> tuple[Array, Array]:
    """Return an edge with the run of its tail. `inside` is the next line of the grid, and sets its direction."""
    middle = len(edge) // 2
    return edge, (length - SEAM_ALLOWANCE_M) * unit(edge[middle] - inside[middle])


def _numbered(face: ClothPatch, is_symmetrical: bool) -> list[dict[int, str]]:
    """Return the notches of each of the face's sides by their nodes. Of a symmetrical one, only the left half's."""
    sides, number = [], 1
    for side in range(3 if is_symmetrical else 4):
        nodes = _notched_nodes(face.flat[SIDES[side]])
        if is_symmetrical and side != 1:
            nodes = nodes[: len(nodes) // 2 + 1] if side else nodes[len(nodes) // 2 :]
        sides.append({node: str(each) for each, node in enumerate(nodes, number)})
        number += len(nodes) - 1
    if not is_symmetrical:  # the seam ends where it began
        sides[-1][max(sides[-1])] = "1"
    return sides


def _boxed(cushion: Cushion, fixing: Fixing, base: Part | None, depth: float) -> Cover:
    surface, is_sleeve = CushionSurface(panel_of(cushion.part)), fixing is Fixing.SLEEVE
    flat, numbered = surface.face.flat, _numbered(surface.face, not is_sleeve)
    notches = {label: flat[SIDES[side]][node] for side, each in enumerate(numbered) for node, label in each.items()}
    outline = shapely.Polygon(surface.face.outline)
    under = depth / 2 + _TO_PULL_M  # a sleeve is drawn under the foam, to the frame in its middle
    if is_sleeve:
        hem = (_tail(flat[:, 0], flat[:, 1], under),)
        face = CoverPiece("inside and outside", 4, Symmetry.PAIRS, surface.face, outline, hem, notches=notches)
    else:
        face = CoverPiece("face", 1, Symmetry.SYMMETRICAL, surface.face, outline, notches=notches)
    # Between closed arms, the seat's cover must also reach out over its base to the side rails.
    beside = max(float(base.shape.mesh.bounds[1, 0] - cushion.part.shape.mesh.bounds[1, 0]), 0.0) if base else 0.0
    strips, seams, middles = [], [], []
    for side, (name, notched) in enumerate(zip(_BOXING[cushion.where], numbered, strict=True)):
        patch = surface.strip(side, None if is_sleeve else depth)
        grid, middle = patch.flat, len(patch.flat) // 2
        if is_sleeve:
            tails = {1: (_tail(grid[0], grid[1], under),), 3: (_tail(grid[-1], grid[-2], under),)}.get(side, ())
        else:
            tails = (_tail(grid[:, 0], grid[:, 1], _TO_PULL_M + (beside if side == 1 else 0.0)),)
        far = {node: label for node, label in notched.items() if is_sleeve or node in (0, middle, len(grid) - 1)}
        marks = {label: grid[node, -1] for node, label in notched.items()}
        marks |= {label + FAR: grid[node, 0] for node, label in far.items()}
        quantity, symmetry = (2, Symmetry.PAIRS) if is_sleeve or side == 1 else (1, Symmetry.SYMMETRICAL)
        strips.append(
            strip := CoverPiece(name, quantity, symmetry, patch, shapely.Polygon(patch.outline), tails, notches=marks)
        )
        middles.append(notched[middle])
        labels = tuple(notched.values())
        if side or not is_sleeve:  # a sleeve's underside is stapled on afterwards
            seams.append((SeamSide(face, labels), SeamSide(strip, labels)))
        if side and is_sleeve:
            seams.append((SeamSide(face, labels), SeamSide(strip, tuple(label + FAR for label in labels))))
        if side > int(is_sleeve):
            corner = labels[0], labels[0] + FAR
            seams.append((SeamSide(strips[-2], corner), SeamSide(strip, corner)))
    return Cover(cushion, fixing, base, depth, surface.plan, (face, *strips), tuple(seams), tuple(middles))


def _wrapped(cushion: Cushion, fixing: Fixing, base: Part | None, depth: float) -> Cover:
    """Return a cover of one piece, which is pleated at its corners."""
    surface, quantity = CushionSurface(panel_of(cushion.part)), cushion.part.quantity
    finished = shapely.Polygon(surface.face.outline).buffer(surface.drop_to(depth), quad_segs=6)
    symmetry, allowance = (Symmetry.PAIRS, _TO_PULL_M / 2) if quantity > 1 else (Symmetry.SYMMETRICAL, _TO_PULL_M)
    piece = CoverPiece("one piece", quantity, symmetry, surface.face, finished, allowance=allowance)
    return Cover(cushion, fixing, base, depth, surface.plan, (piece,))


@lru_cache(maxsize=8)
def covers_of(assembly: Assembly) -> list[Cover]:
    """Return the covers of the chair's cushions, the seat's first."""
    covers, named = [], {part.name: part for part in assembly.parts}
    for cushion in cushions_of(assembly):
        fixing = _fixing(assembly, cushion)
        base = None if cushion.where == "arms" else named[BOARDS[cushion.part.name]]
        depth = panel_of(cushion.part).thickness + (panel_of(base).thickness if base else 0.0)
        covers.append((_boxed if is_boxed(assembly, cushion) else _wrapped)(cushion, fixing, base, depth))
    return covers
