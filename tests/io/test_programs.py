import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bodyaware_studio.chairs.assembly import Role, both_sides
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.materials import STEEL, WOODS
from bodyaware_studio.chairs.proportions import ranges
from bodyaware_studio.chairs.style import EVERY_STYLE, Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.mesh import join
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.programs import parse_program
from tests.project.files import open_project

DATA = Path(__file__).parents[1] / "data"
OLD_BACKS = json.loads((DATA / "backs-1.json").read_text(encoding="utf-8"))  # as release 0.2.0 drafted them
BLUEPRINT = Blueprint.of(Style("apron", "slats"), {})
PROGRAM = PartsChair.of(draft(BLUEPRINT)).program


def edited(name, text, program=PROGRAM):
    changed, count = re.subn(rf"^{name} =[^#\n]*", lambda _: f"{name} = {text} ", program, flags=re.MULTILINE)
    assert count == 1
    return changed


def line_of(name):
    return next(number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.startswith(f"{name} ="))


@st.composite
def blueprints(draw):
    style = draw(st.sampled_from(EVERY_STYLE))
    values = draw(st.fixed_dictionaries({}, optional={name: st.floats(*ends) for name, ends in ranges(style).items()}))
    return Blueprint.of(style, values, draw(st.sampled_from(list(WOODS))))


@settings(max_examples=80)
@given(blueprints())
def test_any_chair_comes_back_from_its_text(blueprint):
    chair, remarks = PartsChair.of(draft(blueprint)), []
    again = PartsChair.of(draft(parse_program(chair.program, remarks.append)))
    assert np.abs(again.surface.vertices - chair.surface.vertices).max() < 1e-5
    assert again.program == chair.program and remarks == []


@st.composite
def corrupted(draw):
    text = PROGRAM
    scraps = st.text(max_size=6) | st.sampled_from(
        ["=", "\n", "#", "-", "e999", "nan", "1/0", "__import__('os')", "\x00", "°", "٣"]
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(
            st.sampled_from(
                [match.start() for match in re.finditer(r"^\w|(?<== )\S|\d(?= \S+ +#)", text, re.MULTILINE)] or [0]
            )
        )
        text = text[:start] + draw(scraps) + text[start + draw(st.sampled_from([0, 1, 3, 60, 900])) :]
    return text


@settings(max_examples=400)
@given(corrupted())
def test_a_corrupted_program_gives_a_chair_or_names_a_line(text):
    try:
        blueprint = parse_program(text, lambda _: None)
    except InputError as error:
        assert re.match(r"line \d+: \S.{10,400}$", str(error), re.DOTALL)
    else:
        assert np.isfinite(draft(blueprint).surface.vertices).all()


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("seat_height", "460", 0.46),
        ("seat_height", "46,5 cm", 0.465),
        ("seat_height", '17 3/4"', 0.45085),
        ("back_angle", "104 deg", 104),
        ("back_angle", "104,5°", 104.5),
        ("seat_flare", "1.05", 1.05),
        ("seat_flare", "105", 1.05),
        ("slat_count", "3", 3),
    ],
)
def test_numbers_are_read_as_people_type_them(name, text, value):
    assert parse_program(edited(name, text))[name] == pytest.approx(value)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("seat_height", "45", "outside this style's 260 mm to 820 mm"),
        ("seat_height", "2 * 230", "not a number"),
        ("seat_height", "460 kg", "unit"),
        ("back_angle", "100 mm", "not a number of °"),
        ("slat_count", "2.5", "whole number"),
        ("seat_thickness", "18", "more than seat_cup .line \\d+. and seat_dish"),
        ("wood", "teak", "not one of white-oak"),
        ("format", "bodyaware-chair/3", "newer"),
    ],
)
def test_a_mistake_gets_its_line_and_its_cause(name, text, cause):
    with pytest.raises(InputError, match=f"line {line_of(name)}: .*{cause}"):
        parse_program(edited(name, text))


def test_unknown_repeated_and_missing_lines():
    with pytest.raises(InputError, match="Did you mean seat_height"):
        parse_program(PROGRAM.replace("seat_height =", "seat_hieght ="))
    with pytest.raises(InputError, match=f"set on line {line_of('leg_size')} already"):
        parse_program(PROGRAM + "leg_size = 40\n")
    with pytest.raises(InputError, match="ends without setting seat_height"):
        parse_program(PROGRAM[: PROGRAM.index("seat_height")])
    remarks = []
    assert parse_program(edited("arms", "Open"), remarks.append).style.armed
    assert "this style has no seat_flare" in remarks[0] and "arm_height = 220 mm" in remarks[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_program_saved_by_notepad_is_the_same_chair(tmp_path, encoding):
    (tmp_path / "A.TXT").write_bytes(PROGRAM.replace("\n", "\r\n").encode(encoding))
    assert read_chair(tmp_path / "A.TXT").tree.blueprint == BLUEPRINT


def test_what_is_too_long_or_from_the_first_release_is_refused(tmp_path):
    record = next(chair.program for chair in open_project(DATA / "version-1.bodyaware").stored_chairs.values())
    for text, cause in ((PROGRAM + "\n" * 2000, "2000 lines"), (PROGRAM + "#" * 10**6, "1 MB"), (record, "0.1.0")):
        (tmp_path / "a.txt").write_text(text, encoding="utf-8")
        with pytest.raises(InputError, match=f"a.txt: .*{cause}"):
            read_chair(tmp_path / "a.txt")


def test_programs_of_version_1_still_mean_the_same_chairs():
    """If the drafting must change, raise the program's version and keep this one's meaning."""
    for saved in json.loads((DATA / "programs-1.json").read_text(encoding="utf-8")):
        assembly = draft(parse_program(saved["program"]))
        for part, box_mm in zip(assembly.parts, saved["boxes_mm"], strict=True):
            if part.material is not STEEL:  # tubes have since been given stock sizes and wider bends
                moved_mm = np.abs(1000 * part.shape.mesh.bounds.ravel() - box_mm).max()
                is_sat_on = part.role in (Role.SEAT, Role.BACK, Role.SEAT_AND_BACK, Role.ARM)
                # The rails under a plank have since been lowered until they are flush with it.
                assert moved_mm < (2 if assembly.blueprint.style.tubular else 0.5 if is_sat_on else 8), part.name


def strays_mm(blueprint, points_mm):
    """Return how far the chair lies from points that were recorded on a back, as seen from the front, steel apart."""
    starts, assembly = np.array(points_mm) / 1000 + [0, 0, 0.05], draft(blueprint)
    wood = join(m for part in assembly.parts if part.material is not STEEL for m in both_sides(part, part.shape.mesh))
    to_chair, to_wood = (TriangleTree.of(mesh).cast(starts, (0, 0, -1))[0] for mesh in (assembly.surface, wood))
    return 1000 * np.abs(to_chair[to_chair == to_wood] - 0.05).max()


@pytest.mark.parametrize("saved", OLD_BACKS)
def test_a_back_of_version_1_keeps_its_surface_also_when_it_is_saved_again(saved):
    migrated, remarks = parse_program(saved["program"]), []
    assert strays_mm(migrated, saved["points_mm"]) < (2 if migrated.style.tubular else 0.5)
    program = PartsChair(migrated).program
    assert "format = bodyaware-chair/2" in program
    assert parse_program(program, remarks.append) == migrated and remarks == []


def test_the_same_numbers_in_version_2_curve_the_posts():
    program = OLD_BACKS[0]["program"].replace("bodyaware-chair/1", "bodyaware-chair/2")
    assert strays_mm(parse_program(program), OLD_BACKS[0]["points_mm"]) > 10
    assert "lumbar_span" not in PartsChair(parse_program(program)).program


def test_spindles_of_version_1_stay_straight_whatever_lumbar_curve_the_program_names():
    program = edited("back_lumbar", "30", PartsChair(Blueprint.of(Style("legs", "slats"), {})).program)
    assert parse_program(program)["back_lumbar"] == 0.03
    assert parse_program(edited("format", "bodyaware-chair/1", program))["back_lumbar"] == 0
