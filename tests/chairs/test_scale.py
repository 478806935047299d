from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.locks import LOCK_RANGES, Locks
from bodyaware_studio.chairs.materials import STOCK_TUBES_MM
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import PROPORTIONS, ranges, scaled_value
from bodyaware_studio.chairs.style import EVERY_STYLE, Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.solid_checks import check_solids
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.strength.load_cases import design_weight
from bodyaware_studio.io.chairs.programs import parse_program

STYLES = [
    Style("braced", "slats", "open", "bar"),
    Style("apron", "pad", "none", "bar", "pad"),
    Style("apron", "none"),
    Style("stretchers", "slats", "solid", "bar"),
    Style("legs", "shell", "open", headrest="pad"),
    Style("sled", "ladder", "open", "bar"),
    Style("cantilever", "pad", foot_rail="bar"),
    Style("pedestal", "shell", "solid", "bar"),
]
every_construction = pytest.mark.parametrize("style", STYLES, ids="-".join)


def adults(style=STYLES[0], **values):
    return PartsChair(Blueprint.of(style, values))


def in_proportion(sizes, scale):
    return {name: scaled_value(name, value, scale) for name, value in sizes.items()}


def assert_same_sizes(found, expected, metres, degrees):
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, abs=degrees if name in ("seat_slope", "back_angle") else metres), (
            name
        )


@every_construction
@pytest.mark.parametrize("scale", [0.5, 0.73])
def test_a_scaled_chair_measures_in_proportion(style, scale):
    adult = adults(style)
    child = adult.scaled(scale)
    seat = child.prepare().seat
    assert adult.scaled(1.0) is adult and child.scale == seat.scale == scale
    assert_same_sizes(seat.dimensions, in_proportion(adult.prepare().seat.dimensions, scale), 0.003, 1.5)
    assert_same_sizes(child.prepare_roughly().seat.dimensions, seat.dimensions, 0.005, 1.5)
    assert_same_sizes(MeshChair(child.surface).prepare().seat.dimensions, seat.dimensions, 0.01, 2.5)


@every_construction
def test_the_smallest_junior_chair_can_be_made(style):
    raised = {"seat_height": 0.58, "foot_rail_drop": 0.22, "leg_splay": 9}
    chair = adults(style).scaled(0.5).with_parameters(raised, {})
    assert chair.prepare().seat.height == pytest.approx(0.58, abs=0.002)
    assert MeshChair(chair.surface).prepare().seat.height == pytest.approx(0.58, abs=0.003)
    found = check_solids(chair.tree)
    assert found.closed and found.pieces == 1 and found.showing == [] and found.overlap < 0.001
    sections = [1000 * value for name, value in chair.parameters.items() if PROPORTIONS[name].is_section]
    assert sections == pytest.approx(np.round(sections))
    if style.tubular:
        assert round(1000 * chair.parameters["leg_size"]) in STOCK_TUBES_MM
        assert {getattr(part.shape, "wall", 0) for part in chair.tree.parts} <= {
            0,
            0.0015,
            0.002,
            0.0025,
            0.003,
            0.0035,
        }
    for joint, tenon in fit_tenons(chair.tree).items():
        assert tenon.thickness >= (0.004 if joint.kind is JointKind.TENON else 0.0055), joint.label


def test_ranges_follow_the_scale_and_locks_admit_them():
    childs = adults().scaled(0.6).parameter_ranges
    assert childs["seat_depth"] == (0.18, 0.396) and childs["seat_height"] == (0.156, 0.82)
    assert childs["back_angle"] == adults().parameter_ranges["back_angle"]
    for style in EVERY_STYLE:
        for scale in (0.5, 0.77, 0.99):
            for name, (low, high) in ranges(style, scale).items():
                assert LOCK_RANGES[name][0] <= low < high <= LOCK_RANGES[name][1], (style, name)


@pytest.mark.parametrize("kind", [lambda chair: chair, lambda chair: MeshChair(chair.surface)], ids=["parts", "mesh"])
def test_locks_are_met_on_a_small_chair(kind):
    locks = Locks({"seat_height": 0.22, "seat_depth": 0.21, "seat_width": 0.27, "arm_height": 0.11, "back_angle": 98})
    chair = kind(adults()).scaled(0.55).with_parameters(locks.values, locks.values)
    chair = chair.sized_for(DesignLoad(15), locks.values)
    assert chair.scale == 0.55 and locks.unmet(chair.prepare().seat.dimensions) == {}


def test_a_program_keeps_the_scale_and_a_carving():
    depths = np.zeros((ROWS, COLUMNS))
    depths[5:9, 2:5] = 0.008
    carved = PartsChair(replace(adults().blueprint, carving=Carving.of(depths, 0.0)))
    child = carved.scaled(0.57)
    assert child.carving.deepest == pytest.approx(0.57 * carved.carving.deepest, abs=1e-4)
    assert "scale = 57 %" in child.program and "scale" not in carved.program
    read = PartsChair(parse_program(child.program))
    assert read.blueprint == child.blueprint and np.allclose(read.surface.vertices, child.surface.vertices)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scale = 57 %", "scale = 0.57", "scale must be from 50 % to 100 %"),
        ("scale = 57 %", "scale = small", "scale must be from"),
        ("scale = 57 %", "", "is outside this style's"),
        ("chair/2", "chair/1", "a scale needs"),
    ],
)
def test_a_program_with_a_wrong_scale_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_program(adults().scaled(0.57).program.replace(old, new))


def test_a_set_shares_its_sections_in_proportion():
    adult, stout = adults(), adults(leg_size=0.046)
    child = adult.scaled(0.5).with_parameters({"leg_splay": 12, "leg_rake": 25}, {})
    assert adult.with_structure_of([adult, child]) is adult  # though the child's thinnest rails are out of proportion
    assert child.with_structure_of([adult, child]) is child
    assert child.with_structure_of([stout, child]).parameters["leg_size"] == 0.023
    assert adult.with_structure_of([adult, stout.scaled(0.5)]).parameters["leg_size"] == 0.046


@every_construction
def test_the_standard_sitter_stresses_a_scaled_chair_as_the_adult_one(style):
    adult = adults(style, leg_size=0.04, leg_splay=0, leg_taper=1.0)
    for_adult, for_child = adult.check_strength(0), adult.scaled(0.8).check_strength(0)
    assert for_child.utilisation == pytest.approx(for_adult.utilisation, rel=0.15)


def test_a_childs_chair_is_rated_for_what_it_holds():
    assert (design_weight(16, 0.6), design_weight(47, 0.6), design_weight(47)) == (pytest.approx(39.6), 50, 110)
    chair = adults().scaled(0.6).sized_for(DesignLoad(16), {})
    rated = chair.check_strength(16).rated_kg
    assert 39.6 <= rated < 60 and chair.check_strength(rated - 0.1).holds and not chair.check_strength(80).holds
