"""The comparison of the springs with CalculiX. Only the tests that run it need it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.foam import Layer
from bodyaware_studio.evaluation.referee.calculix import read_solution, solve
from bodyaware_studio.evaluation.referee.cases import Case, draw_cases
from bodyaware_studio.evaluation.referee.deck import Deck, write_deck
from bodyaware_studio.evaluation.referee.figure import referee_figure
from bodyaware_studio.evaluation.referee.patches import Patches, peak_pressure
from bodyaware_studio.evaluation.referee.presses import Press, PressComparison, press_with_calculix, press_with_springs
from bodyaware_studio.evaluation.referee.verdicts import agreement

needs_calculix = pytest.mark.skipif(not shutil.which("ccx"), reason="CalculiX is not installed")
FLAT = [Case(part, "flat", 24.0, 0.8) for part in ("sit bone", "thigh", "back")]


def _carried(case, press):
    girth = 2 * np.pi * press.x if case.section.axisymmetric else 2.0
    return np.trapezoid(np.r_[0, press.pressures * girth], np.r_[0, press.x])


def _increment(sink, force, megapascals):
    return (
        f" displacements (vx,vy,vz) for set SKIN\n\n 1 0.0 {-sink} 0.0\n 2 1.0-100 {-sink} 0.0\n\n"
        f" total force (fx,fy,fz) for set HELD\n\n 0.0 {force} 0.0\n\n"
        f" contact stress (slave node,press,tang1,tang2)\n\n 14 {megapascals} 0.0 0.0\n 16 {megapascals} 0.0 0.0\n\n"
    )


def test_the_held_out_cases_are_fixed_and_apart_from_the_others():
    calibration, held_out = draw_cases()
    assert (calibration, held_out) == draw_cases()
    assert len(set(held_out)) == 48 and not set(calibration) & set(held_out)
    assert len({(case.part, case.support) for case in calibration}) == 12


@pytest.mark.parametrize("axisymmetric, area", [(True, np.pi * 0.1**2), (False, 0.2 * 0.24)])
def test_patches_cover_the_swept_curve(axisymmetric, area):
    patches = Patches.of(np.array([[0.0, 0.0], [0.1, 0.0]]), axisymmetric, 0.004)
    assert patches.areas.sum() == pytest.approx(area)
    assert np.allclose(patches.normals, [0, -1, 0])
    assert peak_pressure(patches.points, np.full(len(patches.areas), 5e3), patches.areas) == pytest.approx(5e3)


@pytest.mark.parametrize("case", FLAT, ids=str)
def test_the_springs_carry_the_load(case):
    assert _carried(case, press_with_springs(case)) == pytest.approx(case.load, rel=0.06)


def test_output_is_read_between_the_increments_that_bracket_the_load():
    deck = Deck("", np.array([[0.0, 0.0], [0.01, 0.0]]), last_node=10, force=2.0)
    output = _increment(1.0, 1.0, 0.01) + _increment(3.0, 5.0, 0.05)
    assert read_solution(deck, output) is None  # the last increment may be half written
    solution = read_solution(deck, output + _increment(4.0, 9.0, 0.09))
    assert solution.skin == pytest.approx(np.array([[0.0, -0.0015], [0.01, -0.0015]]))
    assert solution.pressures == pytest.approx([0, 20e3])


def test_a_case_without_an_answer_is_counted_but_not_compared():
    def press(peak):
        return peak and Press(np.array([0.0, 0.1]), np.array([peak, 0.0]), peak)

    peaks = (10.0, 11.0, 30.0), (20.0, 18.0, 20.0), (40.0, 48.0, 10.0), (None, 5.0, 5.0)
    comparisons = [PressComparison(FLAT[0], *map(press, row)) for row in peaks]
    assert agreement(comparisons) == ["3 of 4", "1.00", "10 %", "+10 %", "+20 %", "-1.00", "75 %", "+0 %", "+200 %"]
    assert [len(axes.lines) for axes in referee_figure(comparisons).axes[1:5]] == [3, 3, 3, 2]


def test_the_command_says_how_to_install_calculix(command, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = command("evaluate", "referee")
    assert result.status != 0 and "apt install calculix-ccx" in result.err


@needs_calculix
@pytest.mark.parametrize(
    "case", [*FLAT, replace(FLAT[2], layers=(Layer(0.025, 24), Layer(0.05, 40)), insert=(18, 0.06))], ids=str
)
def test_the_pressures_read_from_calculix_carry_the_load(case):
    assert _carried(case, press_with_calculix(case)) == pytest.approx(case.load, rel=0.05)


@needs_calculix
def test_a_deck_that_calculix_refuses_has_no_answer():
    deck = write_deck(FLAT[2])
    assert solve(replace(deck, text=deck.text.replace("MATERIAL=FLESH", "MATERIAL=NONE"))) is None
