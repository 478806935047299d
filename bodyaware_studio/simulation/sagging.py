"""Solves the sag of a woven seat under a sitter.

The chair's mesh stays flat. A ray is cast from as much higher as the weave has sagged there, and what it meets is
lowered again. After each search for contacts, the sag is solved against them with the body held still. The contacts
are then softened by the give of the weave, so that the body's next move allows for it.
"""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.chairs.membrane import add_at, corner, factorise, locate, solve, value_at
from bodyaware_studio.geometry.vectors import vector
from bodyaware_studio.simulation.contact import contact_depth, contact_response, is_on_weave
from bodyaware_studio.simulation.scene import Sag

_TOLERANCE_M = 0.001  # a step this short leaves an error of about a tenth of it
_HIGHEST_STEP_M, _MAX_STEPS = 0.004, 12
_LEAST_APPROACH = 0.08  # of the body's own movement, by which a contact is taken to close; this only steadies the steps


class _Touching(NamedTuple):
    rows: Array  # of the contacts that are on the weave
    depths: Array  # that each would be pressed in by, with no sag


@kernel
def _touching(sag: Sag, contacts: Array) -> _Touching:
    rows, depths, count = np.empty(len(contacts), np.int64), np.empty(len(contacts)), 0
    span, mirrored = sag.elements.span, sag.elements.mirrored
    for row in range(len(contacts)):
        contact = contacts[row]
        if is_on_weave(span, sag.padding, vector(contact.spot), vector(contact.normal)):
            sunk = value_at(sag.depths, mirrored, locate(span, mirrored, contact.spot[0], contact.spot[2]))
            rows[count], depths[count] = row, contact_depth(contact) + contact.normal[1] * sunk
            count += 1
    return _Touching(rows[:count], depths[:count])


@inner_kernel
def _linearise(sag: Sag, contacts: Array, touching: _Touching, matrix: Array, loads: Array, heave: Array) -> None:
    """Add the contacts' stiffness to `matrix`, their loads at no sag to `loads`, and a unit drop's to `heave`."""
    span, mirrored = sag.elements.span, sag.elements.mirrored
    for index in range(len(touching.rows)):
        contact = contacts[touching.rows[index]]
        cell, upward = locate(span, mirrored, contact.spot[0], contact.spot[2]), contact.normal[1]
        sunk = value_at(sag.depths, mirrored, cell)
        depth = touching.depths[index] - upward * sunk
        if depth <= 0:
            continue
        pressure, tangent, _ = contact_response(contact, depth)
        stiffness = contact.area * tangent * upward**2
        add_at(loads, mirrored, cell, contact.area * pressure * upward + stiffness * sunk)
        add_at(heave, mirrored, cell, stiffness)
        for first in range(4):
            own, weight = corner(cell, mirrored, first)
            for second in range(first + 1):
                other, other_weight = corner(cell, mirrored, second)
                matrix[own, matrix.shape[1] - 1 - own + other] += stiffness * weight * other_weight


@kernel
def rest_on_weave(sag: Sag, contacts: Array, size: float) -> float:
    """Solve for the sag under these contacts, and update both in place. Return the most by which the sag changed."""
    span, mirrored = sag.elements.span, sag.elements.mirrored
    touching, depths, before = _touching(sag, contacts), sag.depths, sag.depths.copy()
    matrix, loads, heave = np.empty_like(sag.elements.stiffness), np.empty(len(depths)), np.empty(len(depths))
    for _ in range(_MAX_STEPS):  # Newton's method
        loads[:] = heave[:] = 0.0
        for node in range(len(depths)):
            for slot in range(matrix.shape[1]):
                matrix[node, slot] = sag.tension * sag.elements.stiffness[node, slot]
        _linearise(sag, contacts, touching, matrix, loads, heave)
        step, longest, highest = solve(factorise(matrix), loads), 0.0, 1e-9
        for node in range(len(depths)):
            step[node] -= depths[node]
            longest, highest = max(longest, abs(step[node])), max(highest, -step[node])
        # A weave that has lost touch would otherwise spring back deep into the body.
        share = min(1.0, size * _HIGHEST_STEP_M / highest)
        for node in range(len(depths)):
            depths[node] += share * step[node]
        if longest < size * _TOLERANCE_M:
            break
    follows, change = solve(matrix, heave), 0.0
    for index in range(len(touching.rows)):
        contact = contacts[touching.rows[index]]
        cell = locate(span, mirrored, contact.spot[0], contact.spot[2])
        sunk, softer = value_at(depths, mirrored, cell), 1 / max(1 - value_at(follows, mirrored, cell), _LEAST_APPROACH)
        # Thicker tissue that is pressed in further by the same factor gives the same pressure.
        contact.level += softer * (touching.depths[index] - contact.normal[1] * sunk) - contact_depth(contact)
        contact.thickness *= softer
        contact.travel *= softer
        further = sunk - value_at(before, mirrored, cell)
        contact.spot[1] -= further
        change = max(change, abs(further))
    return change


@kernel
def loads_on_weave(sag: Sag, contacts: Array) -> Array:
    """Return the downward loads that these contacts put on the weave's nodes. Friction acts within the weave."""
    span, mirrored, loads = sag.elements.span, sag.elements.mirrored, np.zeros(len(sag.depths))
    for row in _touching(sag, contacts).rows:
        contact = contacts[row]
        cell = locate(span, mirrored, contact.spot[0], contact.spot[2])
        add_at(loads, mirrored, cell, contact.normal_force * contact.normal[1])
    return loads
