"""The result of seating someone: the body at rest and its loads, or the reason for failure."""

from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.simulation.footing import Foothold
from bodyaware_studio.simulation.scene import Sag, Slab, SupportKind

Status = Literal["seated", "cannot_sit", "not_converged"]
SUPPORTS = ("seat", "back", "arms", "feet")
SEAT, BACK, ARMS, FEET = range(4)


class Site(IntEnum):
    """A part of the body on which pressure is felt."""

    BUTTOCKS = 0
    THIGHS = 1  # and calves
    BACK = 2  # and head
    HIPS = 3  # pressed from the sides
    ARMS = 4


class Posture(StrEnum):
    """The kind of posture in which a sitter ended up."""

    LEANING_BACK = "leaning back"
    SLOUCHED = "slouched"
    LYING_BACK = "lying back"
    LEGS_UP = "legs up"
    UNSUPPORTED = "upright, unsupported"
    LEANING_FORWARD = "leaning forward"
    AS_ASKED = "as asked"


class SitFailure(Enum):
    """Why someone is not seated: the status, and a template for the reason."""

    NO_SEAT = "cannot_sit", "no seat: nothing is level, large enough and at a height to sit on"
    TOO_NARROW = "cannot_sit", "hips {:.0f} mm wider than the space between the arms"
    SLIDES = "cannot_sit", "the sitter slides on the seat: friction cannot hold them"
    TOPPLES = "cannot_sit", "the sitter topples: the seat does not hold them upright"
    IN_THE_WAY = "cannot_sit", "no room for the {}: part of the chair is in the way"
    CRUSHES = "cannot_sit", "no room for the {}: the chair would press on it with over {:.0f} kPa"
    TOO_SHARP = "cannot_sit", "the seat is too small or sharp: it would press with {:.0f} kPa"
    NOT_CARRIED = "cannot_sit", "the seat would carry only {:.0%} of the weight"
    NO_SUPPORT = "not_converged", "the body found nothing to rest on"
    NO_BALANCE = (
        "not_converged",
        "no balance was found: {:.1%} of the weight and a torque of weight × {:.0f} mm are left",
    )


@dataclass(frozen=True, eq=False)
class Loads:
    """The contact loads, with a row for each loaded sample of the skin."""

    positions: Array  # (n, 3) float, on the support
    forces: Array  # (n, 3) float, on the body, friction included
    normals: Array  # (n, 3) float, of the support
    skin_points: Array  # (n, 3) float: where the skin would be if it did not give
    areas: Array
    pressures: Array  # Pa
    supports: Array  # int: an index into SUPPORTS
    support_kinds: Array  # int: a SupportKind of the scene
    regions: Array  # int: a Region of the body

    @property
    def on_chair(self) -> Array:
        """Which of the loads are on the chair, or on a cushion that lies on it."""
        return self.support_kinds <= SupportKind.CUSHION


class Fidgeting(NamedTuple):
    """What a sitter feels as they move about a little."""

    felt_pressures: Array  # for each Site: the integral of (sensitivity × pressure)² over the skin, averaged over time
    unsupported_legs_nm: float  # that the hips must hold when the legs are stretched out, for want of seat under them


@dataclass(frozen=True)
class TableFit:
    """How a table suits a sitter, in metres."""

    table: Slab
    clearance: float  # over the thighs, with the table drawn right up; negative if they stop it
    shortfall: float = 0.0  # by which the hands do not reach their place on it
    elbow_height: float = 0.0  # of the hanging elbows over its top


@dataclass(frozen=True, eq=False)
class BodyAtRest:
    """A body in equilibrium in a chair."""

    pose: Array
    joints: Array
    loads: Loads
    weight: float  # N
    centre_of_mass: Array
    torques: Array  # (69,) float: what gravity and contact exert about each joint, which muscles must hold
    fidgeting: Fidgeting
    feet_gap: float  # metres from the soles down to their foothold
    calf_room: float  # metres by which the body could slide back before the calves came near the seat's edge
    posture: Posture
    relaxation: float  # of the back's muscles: 0 if they hold the spine erect, and 1 if they have let go
    poor_backrest: bool  # the back is far off or low, so that sitting up without it may be easier
    foothold: Foothold
    footrest: Slab
    at_table: TableFit | None
    sag: Sag  # of a woven seat

    @property
    def net_force(self) -> Array:
        return self.loads.forces.sum(axis=0) - [0, self.weight, 0]

    @property
    def net_torque(self) -> Array:
        moments = (self.loads.positions - self.centre_of_mass).T @ self.loads.forces
        return (moments - moments.T)[[1, 2, 0], [2, 0, 1]]

    @cached_property
    def load_shares(self) -> dict[str, float]:
        carried = np.bincount(self.loads.supports, self.loads.forces[:, 1], len(SUPPORTS))
        return dict(zip(SUPPORTS, (carried / carried.sum()).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Sit:
    """Either the body at `rest`, or the `failure` that prevented it, with the `details` for its message."""

    rest: BodyAtRest | None = None
    failure: SitFailure | None = None
    details: tuple[object, ...] = ()

    @classmethod
    def failed(cls, failure: SitFailure, *details: object) -> "Sit":
        return cls(None, failure, details)

    @property
    def status(self) -> Status:
        return self.failure.value[0] if self.failure else "seated"

    @property
    def reason(self) -> str:
        return self.failure.value[1].format(*self.details) if self.failure else ""
