"""A rocker rocks in the window at its own period, comes to rest by itself, and can be stopped."""

import math

import numpy as np
import pytest

from bodyaware_studio.reporting.rendering.rocking import SWINGS


def tilt_of(actor):
    return math.asin(actor.actor.GetMatrix().GetElement(1, 2))


def test_a_rocker_rocks_with_its_sitter_until_it_is_stopped(user, monkeypatch):
    window = user.start()
    area, viewport = window.view_area, window.view_area.viewport
    assert not area.rock.isVisible() and not viewport.is_rocking

    clock = type("Clock", (), {"start": lambda self: None, "elapsed": lambda self: 1000 * seconds})
    seconds = 0.0
    monkeypatch.setattr(viewport, "_rocked_for", clock())
    user.choose(window.chair.styles.slots["rockers"], "A pair")
    assert area.rock.isVisible() and area.rock.text() == "Stop" and viewport.is_rocking
    result, actors = window.session.result.comparison.results[1], viewport.actors[1]

    seconds = result.rocking.period_s / 2
    user.until(lambda: tilt_of(actors["chair"]) > math.radians(5))
    assert tilt_of(actors["sitter"]) == tilt_of(actors["chair"]) and tilt_of(actors["floor"]) == 0
    matrix = np.reshape(actors["chair"].actor.GetMatrix().GetData(), (4, 4))
    rocked = result.roll.points(result.chair.surface.vertices) @ matrix[:3, :3].T + matrix[:3, 3]
    assert rocked[:, 1].min() == pytest.approx(0, abs=0.001)
    seconds = result.rocking.period_s
    user.until(lambda: abs(tilt_of(actors["chair"])) < 1e-6)

    seconds = SWINGS * 3.0
    user.until(lambda: not viewport.is_rocking)
    assert area.rock.text() == "Rock"

    seconds = 0.5
    user.click(area.rock)
    user.until(lambda: tilt_of(actors["chair"]) > 0)
    user.click(area.rock)
    assert not viewport.is_rocking and tilt_of(actors["chair"]) == 0
    user.choose(window.chair.styles.slots["arms"], "None")
    user.choose(window.chair.styles.slots["arms"], "Open")
    assert not viewport.is_rocking  # once stopped, it waits to be asked

    user.choose(window.chair.styles.slots["rockers"], "None")
    assert not area.rock.isVisible()
