"""Finds a rocker's rests and its period in two ways that share no formula with the product's: by hand and in MuJoCo.

Both start from what is exported: the finished parts, the runner's own underside, the seated body and the contacts.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import trimesh

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role, both_sides
from bodyaware_studio.chairs.runners import fit_circle
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.geometry.mesh import Mesh, volume
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.simulation.rocking import loads_on_chair
from bodyaware_studio.simulation.scene import SupportKind

_STEP_S, _SETTLING_S, _SWINGING_S = 0.002, 4.0, 5.0
_PUSH = math.radians(2)


class Figures(NamedTuple):
    """The tilts in degrees from the exported chair at which it rests, and its period with the sitter."""

    empty: float
    seated: float
    period: float


class _Model(NamedTuple):
    """A rocker and its sitter, all placed as on the empty chair."""

    radius: float
    axis: Array  # a point on the axis of the runners' undersides
    parts: list[tuple[Mesh, float]]  # each with its mass
    sitter: tuple[Mesh, float]

    @classmethod
    def of(cls, result: Assessment) -> "_Model":
        assembly, rest, parts = result.chair.tree, result.sit.rest, []
        assert assembly and rest
        for part, mesh in cut_parts(assembly).items():
            mass = part.material.density * part.shape.filled_share * volume(mesh.vertices, mesh.faces)
            mass = assembly.weave.mass if assembly.weave and part is assembly.seat else mass
            parts += [(each, mass) for each in both_sides(part, mesh)]
            if part.role is Role.RUNNER:
                radius, axis = _circle_under(mesh)
        return cls(
            radius, axis, parts, (result.roll.inverse.mesh(result.body.figure.mesh(rest.pose)), result.body.mass)
        )


def _circle_under(runner: Mesh) -> tuple[float, Array]:
    """Fit a circle to the underside of a runner, as rays from the floor find it."""
    tail, nose = runner.vertices[runner.vertices[:, 2].argsort()[[0, -1]]]
    starts = (tail + np.outer(np.linspace(0.05, 0.95, 60), nose - tail)) * [1, 0, 1] - [0, 0.01, 0]
    y, z = TriangleTree.of(runner).cast(starts, (0.0, 1.0, 0.0))[0] - 0.01, starts[:, 2]
    axis, radius = fit_circle(np.column_stack([y, z]))
    return radius, np.array([0.0, *axis])


def _mass_properties(pieces: list[tuple[Mesh, float]]) -> tuple[float, Array, float]:
    """Return the mass, its centre, and its moment of inertia about the x axis there."""
    solids: list[tuple[Any, float]] = [(trimesh.triangles.mass_properties(mesh.triangles), kg) for mesh, kg in pieces]
    total = sum(mass for _, mass in solids)
    centre = sum(mass * each.center_mass for each, mass in solids) / total
    inertia = sum(
        m * (each.inertia[0, 0] / each.mass + ((each.center_mass - centre)[1:] ** 2).sum()) for each, m in solids
    )
    return total, np.asarray(centre), inertia


def by_closed_form(result: Assessment) -> Figures:
    """The centre of mass comes to rest under the runners' axis. The floor's push on the feet is a negative mass."""
    model, rest = _Model.of(result), result.sit.rest
    assert rest is not None

    def tilt_under(centre: Array) -> float:
        return math.degrees(math.atan2(*(model.axis - centre)[[2, 1]]))

    chair_kg, empty, _ = _mass_properties(model.parts)
    mass, centre, inertia = _mass_properties([*model.parts, model.sitter])
    depth = float(np.linalg.norm((model.axis - centre)[1:]))
    period = 2 * math.pi * math.sqrt((inertia + mass * (model.radius - depth) ** 2) / (mass * GRAVITY * depth))
    off_chair, back = rest.loads.support_kinds > SupportKind.CUSHION, result.roll.inverse
    masses = np.array([chair_kg, result.body.mass, *(-rest.loads.forces[off_chair, 1] / GRAVITY)])
    centres = np.vstack([empty, back.points(np.vstack([rest.centre_of_mass, rest.loads.positions[off_chair]]))])
    return Figures(tilt_under(empty), tilt_under(masses @ centres / masses.sum()), period)


def _world(model: _Model, pieces: list[tuple[Mesh, float]]) -> tuple[Any, Any]:
    """Return MuJoCo's model and state of these pieces on a cylinder. The body's origin is on the cylinder's axis."""
    import mujoco

    def numbers(values: Array) -> str:
        return " ".join(map(str, values.ravel().tolist()))

    meshes = "".join(
        f'<mesh name="{name}" inertia="exact" vertex="{numbers((mesh.vertices - model.axis).round(6))}" '
        f'face="{numbers(mesh.faces)}"/>'
        for name, (mesh, _) in enumerate(pieces)
    )
    geoms = "".join(
        f'<geom type="mesh" mesh="{name}" mass="{mass}" contype="0" conaffinity="0"/>'
        for name, (_, mass) in enumerate(pieces)
    )
    world = mujoco.MjModel.from_xml_string(f"""<mujoco>
      <option gravity="0 {-GRAVITY} 0" timestep="{_STEP_S}" integrator="implicitfast" cone="elliptic" impratio="100"/>
      <default><geom friction="2" solref="{2 * _STEP_S} 1"/></default>
      <asset>{meshes}</asset>
      <worldbody>
        <geom type="plane" size="0 0 1" zaxis="0 1 0"/>
        <body pos="0 {model.radius} 0">
          <joint type="slide" axis="0 1 0"/><joint type="slide" axis="0 0 1"/><joint type="hinge" axis="-1 0 0"/>
          <geom type="cylinder" size="{model.radius} 0.25" zaxis="1 0 0" mass="0"/>{geoms}
        </body>
      </worldbody>
    </mujoco>""")
    return world, mujoco.MjData(world)


def _roll_for(world: Any, state: Any, seconds: float, loads: tuple[Array, Array] | None = None) -> Array:
    """Return the tilt after each step. `loads` are points that move with the chair, and forces that keep their line."""
    import mujoco

    tilts = np.empty(round(seconds / _STEP_S))
    (_, *force), moments = (loads[1].sum(axis=0), loads[0].T @ loads[1]) if loads else (np.zeros(3), np.zeros((3, 3)))
    level, turned = moments[2, 1] - moments[1, 2], moments[1, 1] + moments[2, 2]
    for step in range(len(tilts)):
        tilts[step] = tilt = state.qpos[2]
        state.qfrc_applied = (*force, level * math.cos(tilt) - turned * math.sin(tilt))
        mujoco.mj_step(world, state)
    return tilts


def _settled(world: Any, state: Any, newtons: float, loads: tuple[Array, Array] | None = None) -> float:
    """Let a damped rocker come to rest under this weight, and return its tilt in radians."""
    world.dof_damping[2] = math.sqrt(newtons * world.body_mass[1] * world.body_pos[1, 1] ** 3)  # about critical
    tilt = _roll_for(world, state, _SETTLING_S, loads)[-1]
    world.dof_damping[2] = 0.0
    return float(tilt)


def by_mujoco(result: Assessment) -> Figures:
    """Roll the rocker on MuJoCo's floor: empty, under the simulated contacts, and with the body fixed in it."""
    model, rest = _Model.of(result), result.sit.rest
    assert rest is not None
    world, state = _world(model, model.parts)
    weight = GRAVITY * float(world.body_mass[1])
    empty, (points, forces) = _settled(world, state, weight), loads_on_chair(rest)
    seated = _settled(world, state, weight + rest.weight, (result.roll.inverse.points(points) - model.axis, forces))

    world, state = _world(model, [*model.parts, model.sitter])
    middle = _settled(world, state, weight + rest.weight)
    state.qpos[2] += _PUSH
    swing = _roll_for(world, state, _SWINGING_S) - middle
    crossings = np.flatnonzero(swing[:-1] * swing[1:] < 0)
    whole_swings = (len(crossings) - 1) // 2
    period = _STEP_S * (crossings[2 * whole_swings] - crossings[0]) / whole_swings
    return Figures(math.degrees(empty), math.degrees(seated), float(period))
