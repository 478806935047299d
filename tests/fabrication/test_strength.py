import math
from dataclasses import replace

import numpy as np
import pytest
from Pynite import FEModel3D

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.specification import Design
from bodyaware_studio.fabrication.strength.beams import BoundaryCondition, SpaceFrame
from bodyaware_studio.fabrication.strength.check import AssemblyAnalysis, check_strength
from bodyaware_studio.fabrication.strength.load_cases import LoadCase, LoadSites, standard_cases
from bodyaware_studio.fabrication.strength.sections import Sections
from bodyaware_studio.fabrication.strength.sizing import size_to_hold
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.structure import structural_advice, verdict

E, WIDTH, DEPTH = 12e9, 0.02, 0.04
INERTIA = WIDTH * DEPTH**3 / 12


def plane_frame(points, beams, feet):
    """Return a frame in the plane of x and y. A crossbar through each foot keeps it from falling out of that plane."""
    section = Sections.of(np.array([WIDTH, DEPTH, 0, 0]))
    nodes, ends, on_floor = [(x, y, 0.0) for x, y in points], list(beams), []
    for foot in feet:
        for side in (0.05, -0.05):
            ends.append((foot, len(nodes)))
            on_floor.append(len(nodes))
            nodes.append((*points[foot], side))
    wide = np.array([(0.0, 0, 1)] * len(beams) + [(1.0, 0, 0)] * len(on_floor))
    row = [E, E / 14, section.area, section.inertia_y, section.inertia_z, section.torsion]
    properties = np.tile(row, (len(ends), 1))
    return SpaceFrame(np.array(nodes), np.array(ends), wide, properties, np.array(on_floor))


def solved(frame, forces, stops=()):
    loads = np.zeros((1, len(frame.nodes), 6))
    for node, force in forces.items():
        loads[0, node, :2] = force
    displacements = frame.displacements(loads, [[*(BoundaryCondition(int(foot), 1, 1) for foot in frame.feet), *stops]])
    return displacements[0], np.abs(frame.end_forces(displacements)[0, :, :, 4])


def test_a_simply_supported_beam():
    beam = plane_frame([(0, 0), (0.25, 0), (0.5, 0)], [(0, 1), (1, 2)], [0, 2])
    displacements, moments = solved(beam, {1: (0, -1000)})
    assert moments[0, 1] == pytest.approx(1000 * 0.5 / 4, rel=0.002)
    assert displacements[0, 1] - displacements[1, 1] == pytest.approx(1000 * 0.5**3 / (48 * E * INERTIA), rel=0.002)


def portal():
    return plane_frame([(0, 0), (0, 0.4), (0.25, 0.4), (0.5, 0.4), (0.5, 0)], [(0, 1), (1, 2), (2, 3), (3, 4)], [0, 4])


def test_a_portal_frame_on_pinned_feet():
    pins, stiffness_ratio = [BoundaryCondition(0, 0, 1), BoundaryCondition(4, 0, -1)], 0.4 / 0.5
    _, moments = solved(portal(), {2: (0, -1000)}, pins)
    corner = 3 * 1000 * 0.5 / (8 * (2 * stiffness_ratio + 3))
    assert (moments[0, 1], moments[1, 1]) == pytest.approx((corner, 1000 * 0.5 / 4 - corner), rel=0.005)
    stops = [BoundaryCondition(0, 0, -1), BoundaryCondition(4, 0, -1)]
    _, moments = solved(portal(), {1: (200, -500), 3: (0, -500)}, stops)
    assert (moments[0, 1], moments[3, 0]) == pytest.approx((200 * 0.4 / 2,) * 2, rel=0.005)


def test_feet_slide_and_lift():
    _, moments = solved(portal(), {2: (0, -1000)})
    assert moments[0, 1] < 0.005 * 125 and moments[1, 1] == pytest.approx(125, rel=0.005)
    _, moments = solved(portal(), {1: (200, -500), 3: (0, -500)}, [BoundaryCondition(4, 0, -1)])
    assert moments[0, 1] < 0.005 * 80 and moments[3, 0] == pytest.approx(200 * 0.4, rel=0.005)
    three_feet = plane_frame([(0, 0), (0.25, 0), (0.5, 0), (1.0, 0)], [(0, 1), (1, 2), (2, 3)], [0, 2, 3])
    displacements, moments = solved(three_feet, {1: (0, -1000)})
    assert displacements[3, 1] > 1e-3 and moments[0, 1] == pytest.approx(125, rel=0.005)  # held down, it would be 109


def test_sections_meet_the_handbook():
    rod, tube, plank = (
        Sections.of(np.array(size)) for size in ([0.03, 0.03, 0.015, 0], [0.03, 0.03, 0.015, 0.002], [0.02, 0.04, 0, 0])
    )
    moment, twist = np.array([0, 0, 0, 0, 30.0, 40]), np.array([0, 0, 0, 50.0, 0, 0])
    assert rod.stresses(moment)[0] == pytest.approx(50 / (math.pi * 0.03**3 / 32))
    assert rod.stresses(twist)[1] == pytest.approx(50 / (math.pi * 0.03**3 / 16), rel=0.002)
    assert tube.inertia_y == pytest.approx(math.pi * (0.03**4 - 0.026**4) / 64)
    assert plank.stresses(moment)[0] == pytest.approx(30 / (0.02 * 0.04**2 / 6) + 40 / (0.04 * 0.02**2 / 6))
    assert plank.torsion == pytest.approx(0.229 * 0.04 * 0.02**3, rel=0.003)


def test_a_whole_chair_moves_as_in_pynites_own_solver():
    analysis = AssemblyAnalysis(draft(Blueprint.of(Style("braced", "ladder", "open"), {})))
    frame, case = analysis.model.frame, standard_cases(LoadSites.of(analysis.assembly), analysis.model)[0]
    model = FEModel3D()
    for number, point in enumerate(frame.nodes):
        model.add_node(str(number), *point)
        for direction, load in zip(("FX", "FY", "FZ", "MX", "MY", "MZ"), case.loads[number], strict=True):
            model.add_node_load(str(number), direction, load)
    for number, (ends, (stiffness, rigidity, *section)) in enumerate(zip(frame.ends, frame.properties, strict=True)):
        model.add_material(name := str(number), stiffness, rigidity, 0.3, 0)
        model.add_section(name, *section)
        member = model.members[model.add_member(name, *map(str, ends), name, name)]
        _, own_y, own_z = member.T()[:3, :3] @ frame.axes[number, 1]
        member.rotation = math.degrees(math.atan2(own_z, own_y))
        model.def_releases(name, **dict(zip(("Rxi", "Ryi", "Rzi"), frame.hinges[number].tolist(), strict=True)))
    for foot in map(str, frame.feet):
        model.def_support(foot, support_DY=True)
        for direction in ("DX", "DZ"):
            model.def_support_spring(foot, direction, 10.0)
    model.analyze_linear(check_stability=False)
    theirs = np.array([model.nodes[str(number)].DY["Combo 1"] for number in range(len(frame.nodes))])
    ours = frame.displacements(case.loads[None], [case.supports])[0, :, 1]
    assert np.abs(ours - theirs).max() < 0.01 * np.abs(theirs).max()


def test_a_splayed_legs_joint_carries_its_foot_load_times_its_offset():
    values = {"leg_splay": 12.0, "leg_rake": 9.0, "seat_flare": 1.0, "seat_slope": 0}
    analysis = AssemblyAnalysis(draft(Blueprint.of(Style("legs", "none"), values)))
    frame, loads = analysis.model.frame, np.zeros((len(analysis.model.frame.nodes), 6))
    tops = [frame.ends[row, 0] for row, twin in enumerate(analysis.model.originals) if analysis.model.beams[twin].joint]
    loads[tops, 1] = -300
    findings = analysis.findings([LoadCase("", loads, [BoundaryCondition(int(foot), 1, 1) for foot in frame.feet])])
    joint = next(each for each in findings if each.where == "joint of seat to front leg")
    foot = joint.place.part.shape.path[0]
    offset = math.hypot(foot[0] - abs(joint.point[0]), foot[2] - joint.point[2])
    assert joint.moment == pytest.approx(300 * offset, rel=0.02)


@pytest.mark.parametrize("style", [Style("legs", "shell"), Style("sled", "pad", "open"), Style("stretchers", "slats")])
def test_an_even_load_moves_both_sides_alike(style):
    analysis = AssemblyAnalysis(draft(Blueprint.of(style, {"slat_count": 5})))
    frame, cases = analysis.model.frame, standard_cases(LoadSites.of(analysis.assembly), analysis.model)
    case = next(each for each in cases if each.name == "back load")
    moved = frame.displacements(case.loads[None], [case.supports])[0, :, :3]
    originals = np.linalg.norm(frame.nodes[:, None] - frame.nodes * [-1, 1, 1], axis=2).argmin(axis=1)
    assert np.abs(moved - moved[originals] * [-1, 1, 1]).max() < 1e-4 * np.abs(moved).max()


def rear_joint(base):
    analysis = AssemblyAnalysis(draft(Blueprint.of(Style(base, "slats"), {})))
    cases = standard_cases(LoadSites.of(analysis.assembly), analysis.model)
    findings = analysis.findings(cases)
    return next(each for each in findings if each.where == "joint of rear post to side rail")


def test_a_side_stretcher_relieves_the_rear_joint():
    alone, braced = rear_joint("apron"), rear_joint("braced")
    assert alone.case == "back load" and braced.moment < 0.8 * alone.moment and braced.utilisation < alone.utilisation


def test_loads_grow_only_above_the_standard_sitter_and_a_weaker_wood_is_used_more():
    oak, pine = (draft(Blueprint.of(Style("braced", "none"), {}, wood)) for wood in ("white-oak", "white-pine"))
    light, standard, heavy = (check_strength(oak, kg).utilisation for kg in (50, 110, 165))
    assert light == standard == pytest.approx(heavy / 1.5)
    assert check_strength(oak, 50).rated_kg == pytest.approx(110 / standard)
    weaker_by = WOODS["white-oak"].rupture / WOODS["white-pine"].rupture
    assert check_strength(pine, 110).utilisation > 0.9 * standard * weaker_by


def test_the_sitters_own_loads_count():
    assembly = size_to_hold(draft(Blueprint.of(Style("apron", "ladder"), {})), 110, ())
    shove = np.array([[0.0, 0.85, -0.3]]), np.array([[0.0, 0, -2000]])
    assert check_strength(assembly, 80).holds and not (shoved := check_strength(assembly, 80, shove)).holds
    assert shoved.weakest.case == "the sitter dropping in"


@pytest.mark.parametrize("back", ["none", "slats", "pad"])
def test_thin_pine_legs_fail_a_heavy_sitter_and_unlocked_they_grow(studio, back):
    person = Person("heavy", "male", {"stature": 1.85, "weight": 130.0})
    style = {"base": "legs", "back": back, "arms": "none", "tradition": "none"}
    design = Design(seed=1, style=style, wood="white-pine")
    thin, free = (
        studio.sit(person, studio.conditioned(replace(design, locks=Locks(locks)), person))
        for locks in ({"leg_size": 0.02}, {})
    )
    assert thin.chair.tree.blueprint["leg_size"] == 0.02 and thin.strength.utilisation > 3
    assert "leg" in thin.strength.weakest.where and verdict(thin).startswith("FAILS")
    assert "It would hold with leg size" in structural_advice(thin, Units())
    assert free.is_sound and free.chair.tree.blueprint["leg_size"] > 0.035 and verdict(free).startswith("Calculated")


def test_a_stretcher_into_a_post_that_lies_nearly_flat_can_be_checked():
    low = {"seat_height": 0.262, "seat_depth": 0.579, "seat_slope": 14.8, "back_angle": 130.0, "leg_rake": 32.0}
    stout = {"post_size": 0.075, "leg_size": 0.047, "apron_height": 0.069, "stretcher_height": 0.41}
    assert 0 < check_strength(draft(Blueprint.of(Style("braced", "ladder"), low | stout)), 110).utilisation < 100


def test_sizing_leaves_a_chair_that_holds_alone_and_moves_only_sections():
    assembly = draft(Blueprint.of(Style("braced", "ladder"), {}, "cherry"))
    strong = size_to_hold(assembly, 200, ())
    grown = {name for name, value in strong.blueprint.values.items() if value != assembly.blueprint[name]}
    assert check_strength(strong, 200).holds and not check_strength(assembly, 200).holds
    assert all(name.endswith(("_size", "_thickness", "apron_height")) for name in grown)
    assert size_to_hold(strong, 200, ()) is strong
