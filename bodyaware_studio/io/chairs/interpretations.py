"""Lists the ways to read a mesh as a chair: each stance, front and unit, and how unlikely it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sampled_mesh import SampledMesh
from bodyaware_studio.io.chairs.export_marker import is_marked
from bodyaware_studio.io.chairs.plausibility import (
    back_of,
    seat_oddness,
    size_oddness,
    stance_oddness,
)
from bodyaware_studio.io.chairs.shape import ShapeAnalysis
from bodyaware_studio.io.chairs.stances import UPS, Stance, direction, stances
from bodyaware_studio.io.meshes.common import MOST_MEGABYTES
from bodyaware_studio.io.meshes.formats import PRINTING_FORMATS, Y_UP_TO_Z_UP, mesh_format
from bodyaware_studio.io.quantities import LENGTH_UNITS
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.io.suffixes import READ_FORMATS

UNITS = ("m", "cm", "mm", "in")
DIRECTIONS = ("+x", "-x", "+y", "-y", "+z", "-z")
# By the up axis, the usual one first.
_FRONTS = {"x": ("+z", "+y", "-z", "-y"), "y": ("+z", "+x", "-z", "-x"), "z": ("-y", "+x", "+y", "-x")}
_LARGEST_SIDE_M = (0.3, 4.0)
_TYPICAL_HEIGHT_M = 0.85

# How rare each way of saving a chair is, on the scale of `chair_oddness`.
_OTHER_UNITS, OTHER_FRONT, _OTHER_OF_Y_AND_Z, _OTHER_UP, _NO_UNIT = 0.5, 0.5, 1.0, 2.0, 3.5
_UNSUPPORTED = 3.0  # the oddness of standing on no feet, which only the user's word makes believable
# The most oddness that is believed: of any reading, of the format's own frame, and when the user gives the up axis.
ODDEST, _ODDEST_AS_SAVED, _ODDEST_AS_TOLD = 5.5, 8.5, 100.0


@dataclass(frozen=True)
class FileFrame:
    """What the user says about a file; None is worked out. `height` in metres replaces `units`."""

    units: str | None = None
    up: str | None = None
    front: str | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        for option, choices in (("units", LENGTH_UNITS), ("up", UPS), ("front", DIRECTIONS)):
            if (given := getattr(self, option)) and given not in choices:
                raise InputError(f"--{option}: '{given}' is not one of {', '.join(choices)}.")
        if self.up and self.front and self.front not in (fronts := _FRONTS[self.up[-1]]):
            raise InputError(f"--front {self.front} lies along --up {self.up}; use one of {', '.join(fronts)}.")
        if self.height is not None and not 0.1 <= self.height <= 3:
            raise InputError(f"--height-mm: {self.height * 1000:g} is outside 100 to 3000.")


@dataclass(frozen=True, eq=False)
class Interpretation:
    """One way to take a file. Looking for its seat is the costly step, and waits until it is asked for."""

    source: Mesh
    units: str | None  # None: the size that would suit a chair, which no unit gives
    stance: Stance
    front: str
    scale: float
    axes: Array  # (3, 3) float: the chair's left, up and front, as columns
    extents: Array  # along those, in metres
    top_forward: float  # of its highest part, in the units of `ShapeAnalysis`
    rarity: float  # of a file that is saved this way
    least_oddness: float  # what is known without the seat
    oddest: float  # the most that is believed of it

    @property
    def up(self) -> str:
        return self.stance.axis

    @cached_property
    def chair(self) -> PreparedChair:
        vertices = self.source.vertices @ self.axes * self.scale
        vertices[:, 1] -= vertices[:, 1].min()
        return PreparedChair.of(Mesh(vertices, self.source.faces))

    @property
    def seat(self) -> Seat | None:
        seat = self.chair.seat
        return seat if seat and seat.depth >= 0.1 else None

    @property
    def backed(self) -> bool:
        return bool(self.seat and back_of(self.seat))

    @property
    def oddness(self) -> float:
        if self.seat is None or not (self.units or self.backed):
            return np.inf
        return self.least_oddness + seat_oddness(self.seat, self.extents, self.top_forward)

    @property
    def doubt(self) -> float:
        return self.rarity + self.oddness


@dataclass(frozen=True, eq=False)
class _Squared:
    """A shape that is levelled for one stance, with its own axes as rows, and its symmetry across each of them."""

    stance: Stance
    shape: ShapeAnalysis
    axes: Array
    symmetries: Array

    @classmethod
    def of(cls, shape: ShapeAnalysis, stance: Stance) -> "_Squared":
        levelled = shape.turned(stance.levelling) if stance.tilt else shape
        return cls(stance, levelled, *levelled.square_axes("xyz".index(stance.axis[-1]), not stance.tilt))

    @property
    def best_symmetry(self) -> float:
        return float(np.delete(self.symmetries, "xyz".index(self.stance.axis[-1])).max())


@dataclass(frozen=True)
class ChairFile:
    path: Path
    frame: FileFrame
    stated_unit: float | None  # in metres

    @property
    def _printing(self) -> bool:
        return mesh_format(self.path, READ_FORMATS) in PRINTING_FORMATS

    @property
    def is_sized(self) -> bool:
        return bool(self.frame.units or self.frame.height)

    def as_exported(self, mesh: Mesh) -> Mesh | None:
        """Return the chair if the file marks it as being at its true size and upright, and no option says otherwise."""
        units, up = ("mm", "z") if self._printing else ("m", "y")
        told = (self.frame.units or units, self.frame.up or up, self.frame.front or _FRONTS[up][0])
        if self.frame.height or told != (units, up, _FRONTS[up][0]):
            return None
        if self._printing:
            mesh = Mesh(mesh.vertices @ Y_UP_TO_Z_UP.T * (self.stated_unit or LENGTH_UNITS[units]), mesh.faces)
        return mesh if is_marked(read_bytes(self.path, MOST_MEGABYTES), mesh) else None

    def ups(self) -> dict[str, float]:
        """The up axes that the options leave open, each with its rarity; the usual one first."""
        usual, other = "zy" if self._printing else "yz"
        rarities = {usual: 0.0, other: _OTHER_OF_Y_AND_Z} | {up: _OTHER_UP for up in UPS if up not in "yz"}
        allowed = [
            up for up in rarities if self.frame.up in (None, up) and self.frame.front in (None, *_FRONTS[up[-1]])
        ]
        return {up: rarities[up] - rarities[allowed[0]] for up in allowed}

    def _scales(self, extents: Array) -> Iterator[tuple[str | None, float, float]]:
        """Each unit's name, metres and rarity; the usual one first."""
        height, usual = max(extents[1], 1e-12), "mm" if self._printing else "m"
        if self.frame.height:
            yield "the given size", self.frame.height / height, 0.0
        elif self.frame.units:
            yield self.frame.units, LENGTH_UNITS[self.frame.units], 0.0
        else:
            if self.stated_unit:
                yield "the stated unit", self.stated_unit, 0.0
            else:
                yield usual, LENGTH_UNITS[usual], 0.0
                yield from ((units, LENGTH_UNITS[units], _OTHER_UNITS) for units in UNITS if units != usual)
            yield None, _TYPICAL_HEIGHT_M / height, _NO_UNIT

    def readings(self, surface: SampledMesh, floor_up: Array | None = None) -> list[Interpretation]:
        """Every way to take the mesh that the options, and a floor, leave open; the usual one first."""
        shape, ups = ShapeAnalysis.of(surface), self.ups()
        possible = stances(shape) if floor_up is None else [Stance.on_floor(shape, floor_up)]
        rarities = {
            each: ups[each.axis] if each.follows_axis or self.frame.up else _OTHER_UP
            for each in sorted(possible, key=lambda each: not each.follows_axis)
            if each.axis in ups
        }
        squared = {each: _Squared.of(shape, each) for each in rarities}
        best_symmetry = max((each.best_symmetry for each in squared.values()), default=0.0)
        least = min(rarities.values(), default=0.0)
        return [
            reading
            for stance in sorted(rarities, key=rarities.__getitem__)
            for reading in self._standing(surface.mesh, squared[stance], rarities[stance] - least, best_symmetry)
        ]

    def _standing(
        self, mesh: Mesh, squared: _Squared, up_rarity: float, best_symmetry: float
    ) -> Iterator[Interpretation]:
        """The readings of one stance: with each front, and in each unit."""
        stance, shape = squared.stance, squared.shape
        upward = direction(stance.axis)
        steadiness, top = shape.steadiness(upward), shape.top(upward)
        spans = np.ptp(squared.axes @ shape.corners.T, axis=1) * shape.radius
        for number, front in enumerate([self.frame.front] if self.frame.front else _FRONTS[stance.axis[-1]]):
            square = np.column_stack([np.cross(upward, direction(front)), upward, direction(front)])
            axes, extents = squared.axes.T @ square, spans @ np.abs(square)
            lost_symmetry = best_symmetry - squared.symmetries @ np.abs(square[:, 0])
            top_forward = top @ axes[:, 2]
            known = stance_oddness(steadiness, lost_symmetry, top_forward)
            if not stance.is_supported:
                known += _UNSUPPORTED
            axes = stance.levelling @ axes
            for units, scale, units_rarity in self._scales(extents):
                sizes = scale * extents
                fits = self.is_sized or _LARGEST_SIDE_M[0] <= sizes.max() <= _LARGEST_SIDE_M[1]
                rarity = up_rarity + units_rarity + (OTHER_FRONT if number and stance.follows_axis else 0.0)
                oddness = known + size_oddness(sizes) if fits else np.inf
                oddest = ODDEST if rarity else _ODDEST_AS_SAVED
                if self.frame.up and not units_rarity:
                    oddest = _ODDEST_AS_TOLD
                yield Interpretation(
                    mesh, units, stance, front, scale, axes, sizes, top_forward, rarity, oddness, oddest
                )
