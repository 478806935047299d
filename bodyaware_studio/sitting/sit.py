"""What comes of sitting someone down."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bodyaware_studio.arrays import Array

Status = Literal["seated", "cannot_sit", "not_converged"]
SUPPORTS = ("seat", "back", "arms", "feet")
SEAT, BACK, ARMS, FEET = range(4)


@dataclass(frozen=True, eq=False)
class Loads:
    """A row for each loaded sample of the skin."""

    positions: Array  # (n, 3) float, on the support
    forces: Array  # (n, 3) float, on the body, friction included
    normals: Array  # (n, 3) float, of the support
    areas: Array
    pressures: Array  # Pa
    supports: Array  # int: an index into SUPPORTS
    regions: Array  # int: a Region of the body
    skin_points: Array  # (n, 3) float: where the skin would be if it did not give

    def vertical(self, support: int) -> float:
        return float(self.forces[self.supports == support, 1].sum())


@dataclass(frozen=True)
class Gaps:
    """Where support is missing, which the loads alone cannot tell."""

    feet: float  # metres from the soles down to the floor
    lumbar: float  # metres from the small of the back to the chair
    thighs: float  # the share of their undersides with nothing close below
    overreach: float  # 0 sitting right back; 1 leaning as far as anyone would to reach the back


@dataclass(frozen=True, eq=False)
class Rest:
    """A body at rest in a chair."""

    pose: Array
    joints: Array
    loads: Loads
    weight: float  # N
    centre_of_mass: Array
    torques: Array  # (69,) float: what gravity and contact exert about each joint, which muscles must hold
    gaps: Gaps

    @property
    def net_force(self) -> Array:
        return self.loads.forces.sum(axis=0) - [0, self.weight, 0]

    @property
    def net_torque(self) -> Array:
        return np.cross(self.loads.positions - self.centre_of_mass, self.loads.forces).sum(axis=0)

    @property
    def load_shares(self) -> dict[str, float]:
        total = float(self.loads.forces[:, 1].sum())
        return {name: self.loads.vertical(support) / total for support, name in enumerate(SUPPORTS)}


@dataclass(frozen=True, eq=False)
class Sit:
    """`rest` is there only if the status is `seated`; otherwise `reason` says why not."""

    status: Status
    reason: str = ""
    rest: Rest | None = None
