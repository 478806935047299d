"""Finds a chair's legs from level sections of its mesh, and how much of them can be cut off."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.boards import find_skids
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sections import section

# All of these are assumed.
_STEP_M = 0.004  # between sections; thinner than a wire stretcher
_FEET_AT_M = 0.012  # the legs of real models are seldom quite level, but all have begun by this height
_TOUCHING_M = 0.002  # outlines this near each other are of one leg
_THICKEST_LEG_M, _THICKEST_COLUMN_M = 0.11, 0.2
_IN_A_ROW_M, _LEAST_SPAN_M = 0.03, 0.15  # between the legs of one row, and between the rows
_LONGEST_CUT_M, _LONGEST_CUT_SHARE = 0.1, 0.25  # the share is of the seat's height
UNDER_JOINT_M = 0.025  # of leg must be left under a stretcher, or its joint may split
_TALLEST_CASTOR_M = 0.08
_SWELLING, _NECK = 1.4, 0.8  # a wheel's greatest width over that near the floor; and its stem's over the greatest
_LEVEL = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]])


class BaseKind(Enum):
    LEGS = "legs"
    UNKNOWN = "unknown"  # a board chair's, which is taken to be four plain legs
    PEDESTAL = "pedestal"
    CASTORS = "castors"  # or ball feet, which have the same shape
    OTHER = "other"  # such as a sled or a plinth


@dataclass(frozen=True, eq=False)
class Leg:
    """The lower part of one leg, as the boxes round its level sections."""

    heights: Array  # (n,)
    boxes: Array  # (n, 2, 2): the least x and z of each section, and the greatest

    def centre_at(self, height: Array | float) -> Array:
        """Return the (..., 2) x and z of the leg's middle at these heights."""
        return np.stack([np.interp(height, self.heights, each) for each in self.boxes.mean(axis=1).T], axis=-1)


@dataclass(frozen=True, eq=False)
class Base:
    """What a chair stands on. It has `front` and `rear` legs only if they can be cut or raised."""

    kind: BaseKind
    front: tuple[Leg, ...] = ()
    rear: tuple[Leg, ...] = ()
    longest_cut: float = 0.0
    skids: Array | None = None  # a mask of the faces that stand in for a board chair's unknown stance

    @property
    def has_legs(self) -> bool:
        return bool(self.front)


def row_z(legs: Sequence[Leg], height: float) -> float:
    """Return the mean z of a row of legs at this height."""
    return float(np.mean([leg.centre_at(height)[1] for leg in legs]))


def find_base(mesh: Mesh, seat: Seat) -> Base:
    """Return the chair's base. In doubt, it has no legs, so that nobody is told to cut what cannot be cut."""
    skids = find_skids(mesh, seat)
    faces = mesh.faces if skids is None else mesh.faces[~skids]
    sections = _Sections(mesh.vertices, faces)
    if any(0 < sections.width(y) < _THICKEST_COLUMN_M for y in np.arange(0.05, seat.height - 0.05, 0.02)):
        return Base(BaseKind.PEDESTAL)
    longest = min(_LONGEST_CUT_M, _LONGEST_CUT_SHARE * seat.height)
    legs = _follow_legs(sections, max(longest + UNDER_JOINT_M + _STEP_M, _TALLEST_CASTOR_M))
    if len(legs) not in (3, 4):
        return Base(BaseKind.OTHER)
    if any(_is_castor(sections, leg) for leg in legs):
        return Base(BaseKind.CASTORS)
    z = np.array([leg.centre_at(0.0)[1] for leg in legs])
    front, rear = (
        tuple(leg for leg, own in zip(legs, z, strict=True) if abs(own - end) < _IN_A_ROW_M)
        for end in (z.max(), z.min())
    )
    if np.ptp(z) < seat.scale * _LEAST_SPAN_M or len(front) + len(rear) != len(legs):
        return Base(BaseKind.OTHER)
    longest = float(np.clip(legs[0].heights[-1] - UNDER_JOINT_M, 0.0, longest))
    return Base(BaseKind.LEGS if skids is None else BaseKind.UNKNOWN, front, rear, longest, skids)


class _Sections:
    def __init__(self, vertices: Array, faces: Array) -> None:
        heights = vertices[:, 1][faces]
        self._vertices, self._faces, self._lows, self._highs = vertices, faces, heights.min(axis=1), heights.max(axis=1)

    def _segments(self, height: float) -> Array:
        crossing = self._faces[(self._lows <= height) & (self._highs > height)]
        return section(self._vertices, crossing, np.array([0.0, height, 0.0]), _LEVEL)[0]

    def width(self, height: float) -> float:
        """Return the longer side of the box round the whole section, or 0 if it is empty."""
        points = self._segments(height).reshape(-1, 2)
        return float(np.ptp(points, axis=0).max()) if len(points) else 0.0

    def islands(self, height: float) -> Array:
        """Return the (n, 2, 2) boxes round the separate pieces of the section. A tube is one piece."""
        lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(self._segments(height).round(5))))
        grown = _TOUCHING_M * np.array([-1, -1, 1, 1])
        merged = shapely.get_parts(
            shapely.union_all(shapely.box(*(shapely.bounds(shapely.get_parts(lines)) + grown).T))
        )
        return np.reshape(shapely.bounds(merged) - grown, (-1, 2, 2))


def _follow_legs(sections: _Sections, up_to: float) -> list[Leg]:
    """Follow the feet upward, for as long as the section holds nothing but as many slim legs."""
    heights, levels = np.arange(_FEET_AT_M, up_to + _STEP_M, _STEP_M), list[Array]()
    for height in heights:
        boxes = sections.islands(height)
        if not len(boxes) or np.ptp(boxes, axis=1).max() > _THICKEST_LEG_M:
            break
        if levels:
            order = np.linalg.norm(levels[-1].mean(axis=1)[:, None] - boxes.mean(axis=1), axis=2).argmin(axis=1)
            if not len(boxes) == len(order) == len(set(order)):
                break
            boxes = boxes[order]
        levels.append(boxes)
    if not levels:
        return []
    # Under the first section, each leg is taken to run straight on down to the floor.
    higher = min(len(levels) - 1, 4)
    lean = (levels[higher] - levels[0]).mean(axis=1, keepdims=True) / (_STEP_M * max(higher, 1))
    by_leg = np.swapaxes([levels[0] - _FEET_AT_M * lean, *levels], 0, 1)
    return [Leg(np.append(0.0, heights[: len(levels)]), each) for each in by_leg]


def _is_castor(sections: _Sections, leg: Leg) -> bool:
    """Recognise a wheel, which touches the floor at a point, swells, and then narrows to a stem or meets a fork."""

    def sides(height: float) -> Array:
        boxes = sections.islands(height)
        own = boxes[np.linalg.norm(boxes.mean(axis=1) - leg.centre_at(height), axis=1) < _THICKEST_LEG_M / 2]
        return np.ptp(own.reshape(-1, 2), axis=0) if len(own) else np.zeros(2)

    top = min(leg.heights[-1], _TALLEST_CASTOR_M)
    profile = np.array([sides(height) for height in [*np.arange(_STEP_M / 2, top, _STEP_M), top]])
    profile = profile[profile.any(axis=1)]
    widths = profile.max(axis=1)
    # A leg with a glide or a rounded tip swells too. But it does so at once, or in both directions, and stays wide.
    growth = profile[:5][-1] / np.maximum(profile[0], 1e-4)
    is_steady = (np.diff(profile[:4, growth.argmax()]) > _STEP_M / 2).all()
    widest_so_far = np.maximum.accumulate(widths)
    ends_soon = top < _TALLEST_CASTOR_M or widths < _NECK * widest_so_far
    is_ball = ((widest_so_far > _SWELLING * widths[0]) & ends_soon).any()
    return bool(is_ball or (is_steady and growth.max() > _SWELLING * growth.min()))
