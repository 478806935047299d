"""Lists the interpretations of a mesh as a chair, one for each orientation, front and unit, with their penalties."""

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
from bodyaware_studio.io.chairs.export_marker import has_fingerprint
from bodyaware_studio.io.chairs.orientations import UP_AXES, RestingOrientation, direction, resting_orientations
from bodyaware_studio.io.chairs.plausibility import back_of, orientation_penalty, seat_penalty, size_penalty
from bodyaware_studio.io.chairs.shape import ShapeAnalysis
from bodyaware_studio.io.meshes.formats import PRINTING_FORMATS, Y_UP_TO_Z_UP, mesh_format
from bodyaware_studio.io.quantities import LENGTH_UNITS
from bodyaware_studio.io.suffixes import READ_FORMATS

UNITS = ("m", "cm", "mm", "in")
DIRECTIONS = ("+x", "-x", "+y", "-y", "+z", "-z")
# The possible fronts for each up axis, the usual one first.
_FRONTS = {"x": ("+z", "+y", "-z", "-y"), "y": ("+z", "+x", "-z", "-x"), "z": ("-y", "+x", "+y", "-x")}
_USUAL_FRAMES = dict.fromkeys((*PRINTING_FORMATS, "step", "stp"), ("mm", "z")) | {"usdz": ("cm", "y")}
_LARGEST_SIDE_M = (0.3, 4.0)  # the range of a chair's or a sofa's largest dimension; assumed
_TYPICAL_HEIGHT_M = 0.85  # assumed

# The rarity of each way of saving a chair, on the scale of the penalties in plausibility.py.
_OTHER_UNITS, OTHER_FRONT, _OTHER_OF_Y_AND_Z, _OTHER_UP, _NO_UNIT = 0.5, 0.5, 1.0, 2.0, 3.5
_UNSUPPORTED_PENALTY = 3.0  # the penalty for standing on no feet, which is accepted only if the user gives the up axis
# The highest penalty that is accepted: in general, in the format's usual frame, and when the user gives the up axis.
MAX_PENALTY, _MAX_PENALTY_AS_SAVED, _MAX_PENALTY_UP_GIVEN = 5.5, 8.5, 100.0


@dataclass(frozen=True)
class FileFrame:
    """What the user says about a mesh file. A field left as None is inferred. `height`, in metres, replaces `units`."""

    units: str | None = None
    up: str | None = None
    front: str | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        for option, choices in (("units", LENGTH_UNITS), ("up", UP_AXES), ("front", DIRECTIONS)):
            if (given := getattr(self, option)) and given not in choices:
                raise InputError(f"--{option}: '{given}' is not one of {', '.join(choices)}.")
        if self.up and self.front and self.front not in (fronts := _FRONTS[self.up[-1]]):
            raise InputError(f"--front {self.front} lies along --up {self.up}; use one of {', '.join(fronts)}.")
        if self.height is not None and not 0.1 <= self.height <= 3:
            raise InputError(f"--height-mm: {self.height * 1000:g} is outside 100 to 3000.")


@dataclass(frozen=True, eq=False)
class Interpretation:
    """One choice of orientation, front and unit for a mesh. Finding the seat is costly, and is done on demand."""

    source: Mesh
    units: str | None  # None if the mesh is simply scaled to a typical chair's height
    orientation: RestingOrientation
    front: str
    scale: float
    axes: Array  # (3, 3) float: the chair's left, up and front, as columns
    extents: Array  # along those, in metres
    top_forward: float  # how far forward its highest part lies, in the units of `ShapeAnalysis`
    rarity: float  # of a file that is saved this way
    min_penalty: float  # the part of `penalty` that is known without finding the seat
    max_penalty: float  # above this, the interpretation is rejected

    @property
    def up(self) -> str:
        return self.orientation.axis

    @property
    def has_common_up(self) -> bool:
        return self.up in ("y", "z") and self.orientation.follows_axis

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
    def has_back(self) -> bool:
        return bool(self.seat and back_of(self.seat))

    @property
    def penalty(self) -> float:
        """How implausible the mesh is as a chair in this interpretation."""
        if self.seat is None or not (self.units or self.has_back):
            return np.inf
        return self.min_penalty + seat_penalty(self.seat, self.extents, self.top_forward)

    @property
    def total_penalty(self) -> float:
        return self.rarity + self.penalty


@dataclass(frozen=True, eq=False)
class _AlignedShape:
    """A shape levelled for one orientation, with its own axes as rows and its symmetry across each of them."""

    orientation: RestingOrientation
    shape: ShapeAnalysis
    axes: Array
    symmetries: Array

    @classmethod
    def of(cls, shape: ShapeAnalysis, orientation: RestingOrientation) -> "_AlignedShape":
        levelled = shape.rotated(orientation.levelling) if orientation.tilt else shape
        axes, symmetries = levelled.square_axes("xyz".index(orientation.axis[-1]), as_drawn=not orientation.tilt)
        return cls(orientation, levelled, axes, symmetries)

    @property
    def best_symmetry(self) -> float:
        return float(np.delete(self.symmetries, "xyz".index(self.orientation.axis[-1])).max())


@dataclass(frozen=True)
class ChairFile:
    """What is known of a mesh file apart from its geometry: its format, its own statements and the user's options."""

    path: Path
    frame: FileFrame
    stated_unit: float | None  # in metres
    stated_up: str | None
    fingerprint: int | None  # from the export marker

    @property
    def _usual_frame(self) -> tuple[str, str]:
        """The format's usual unit, and the up axis that the file states or else the format's usual one."""
        units, up = _USUAL_FRAMES.get(mesh_format(self.path, READ_FORMATS), ("m", "y"))
        return units, self.stated_up or up

    @property
    def is_sized(self) -> bool:
        return bool(self.frame.units or self.frame.height)

    def as_exported(self, mesh: Mesh) -> Mesh | None:
        """Return the chair if its export marker matches the mesh, and no option contradicts the marker."""
        units, up = self._usual_frame
        requested = (self.frame.units or units, self.frame.up or up, self.frame.front or _FRONTS[up][0])
        if self.fingerprint is None or self.frame.height or requested != (units, up, _FRONTS[up][0]):
            return None
        if mesh_format(self.path, READ_FORMATS) in PRINTING_FORMATS:
            mesh = Mesh(mesh.vertices @ Y_UP_TO_Z_UP.T * (self.stated_unit or LENGTH_UNITS[units]), mesh.faces)
        return mesh if has_fingerprint(mesh, self.fingerprint) else None

    def _up_rarities(self) -> dict[str, float]:
        """Return the up axes that the options allow, each with its rarity, the usual one first."""
        usual = self._usual_frame[1]
        rarities = {up: _OTHER_OF_Y_AND_Z if up in "yz" else _OTHER_UP for up in (usual, "y", "z", *UP_AXES)}
        rarities[usual] = 0.0
        allowed = [
            up for up in rarities if self.frame.up in (None, up) and self.frame.front in (None, *_FRONTS[up[-1]])
        ]
        return {up: rarities[up] - rarities[allowed[0]] for up in allowed}

    def _scales(self, extents: Array) -> Iterator[tuple[str | None, float, float]]:
        """Yield each possible unit's name, length in metres and rarity, the usual one first."""
        height, usual = max(extents[1], 1e-12), self._usual_frame[0]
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

    def interpretations(self, surface: SampledMesh, floor_up: Array | None = None) -> list[Interpretation]:
        """Return every interpretation that the options and the floor allow, the usual one first."""
        shape, up_rarities = ShapeAnalysis.of(surface), self._up_rarities()
        possible = resting_orientations(shape) if floor_up is None else [RestingOrientation.on_floor(shape, floor_up)]
        rarities = {
            each: up_rarities[each.axis] if each.follows_axis or self.frame.up else _OTHER_UP
            for each in sorted(possible, key=lambda each: not each.follows_axis)
            if each.axis in up_rarities
        }
        aligned = {each: _AlignedShape.of(shape, each) for each in rarities}
        best_symmetry = max((each.best_symmetry for each in aligned.values()), default=0.0)
        min_rarity = min(rarities.values(), default=0.0)
        candidates: list[Interpretation] = []
        for each in sorted(rarities, key=rarities.__getitem__):
            candidates += self._for_orientation(surface.mesh, aligned[each], rarities[each] - min_rarity, best_symmetry)
        return candidates

    def _for_orientation(
        self, mesh: Mesh, aligned: _AlignedShape, up_rarity: float, best_symmetry: float
    ) -> Iterator[Interpretation]:
        """Yield the interpretations of one orientation, with each front and in each unit."""
        orientation, shape = aligned.orientation, aligned.shape
        upward = direction(orientation.axis)
        stability, top = shape.stability(upward), shape.top(upward)
        spans = np.ptp(aligned.axes @ shape.corners.T, axis=1) * shape.radius
        for number, front in enumerate([self.frame.front] if self.frame.front else _FRONTS[orientation.axis[-1]]):
            basis = np.column_stack([np.cross(upward, direction(front)), upward, direction(front)])
            axes, extents = aligned.axes.T @ basis, spans @ np.abs(basis)
            lost_symmetry = best_symmetry - aligned.symmetries @ np.abs(basis[:, 0])
            top_forward = top @ axes[:, 2]
            shape_penalty = orientation_penalty(stability, lost_symmetry, top_forward)
            if not orientation.is_supported:
                shape_penalty += _UNSUPPORTED_PENALTY
            axes = orientation.levelling @ axes
            for units, scale, units_rarity in self._scales(extents):
                sizes = scale * extents
                fits = self.is_sized or _LARGEST_SIDE_M[0] <= sizes.max() <= _LARGEST_SIDE_M[1]
                rarity = up_rarity + units_rarity + (OTHER_FRONT if number and orientation.follows_axis else 0.0)
                penalty = shape_penalty + size_penalty(sizes) if fits else np.inf
                max_penalty = MAX_PENALTY if rarity else _MAX_PENALTY_AS_SAVED
                if self.frame.up and not units_rarity:
                    max_penalty = _MAX_PENALTY_UP_GIVEN
                yield Interpretation(
                    mesh, units, orientation, front, scale, axes, sizes, top_forward, rarity, penalty, max_penalty
                )
