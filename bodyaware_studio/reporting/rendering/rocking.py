"""Moves a rocker's drawables to where it rests with its sitter, and describes its swing to the 3D view."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.runners import Runners
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.simulation.rocking import chair_body
from bodyaware_studio.simulation.scene import Sag

STANDING_STILL = ("floor", "footrest", "table")  # the drawables that a rocker does not carry
SWINGS = 6  # after which it has come to rest again
_FIRST_SWING = math.radians(7)


def as_sat_in(drawables: Mapping[str, Drawable], result: Assessment | None) -> dict[str, Drawable]:
    """Return drawables of the empty chair where they are when it is sat in. Only a rocker's move."""
    if result is None or not result.tilt:
        return dict(drawables)
    roll = result.roll

    def rolled(drawable: Drawable) -> Drawable:
        mesh = drawable.mesh
        return replace(
            drawable, mesh=replace(mesh, vertices=roll.points(mesh.vertices), normals=roll.vectors(mesh.normals))
        )

    return {name: rolled(drawable) for name, drawable in drawables.items()}


def sag_in_chair(sag: Sag, result: Assessment) -> Sag:
    """Return a sit's sag on the weave of the chair as it stands empty."""
    membrane = result.prepared.membrane
    return sag._replace(elements=sag.elements._replace(span=membrane.span)) if membrane else sag


@dataclass(frozen=True)
class Swing:
    """The rocking that the window shows: a few pushes back from the rest, each smaller than the last."""

    runners: Runners
    tilt: float  # at which the chair is drawn
    period: float

    @classmethod
    def of(cls, chair: Chair, result: Assessment | None) -> "Swing | None":
        """Return the swing with the result's sitter, or else the empty one, or None if the chair does not rock."""
        if not (chair.runners and chair.tree):
            return None
        rocking = result.rocking if result else None
        period = rocking.period_s if rocking else chair_body(chair.tree).period_on(chair.runners)
        return cls(chair.runners, result.tilt if result else 0.0, period) if period else None

    @property
    def seconds(self) -> float:
        return SWINGS * self.period

    def pushed_back(self, seconds: float) -> float:
        """Return the radians behind its rest after this long. It never swings ahead, where the feet would stop it."""
        first, left = min(_FIRST_SWING, self.runners.rear - self.tilt), max(1 - seconds / self.seconds, 0.0)
        return first * math.sqrt(left) * math.sin(math.pi * seconds / self.period) ** 2

    def matrix(self, seconds: float) -> Array:
        """Return the (4, 4) transform that takes the drawn chair to where it is after this long."""
        rest, now = self.runners.roll(self.tilt).inverse, self.runners.roll(self.tilt + self.pushed_back(seconds))
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = now.rotation @ rest.rotation, now.points(np.array(rest.shift))
        return matrix
