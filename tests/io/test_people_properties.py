"""Any way of writing the same people gives those people; damage gives them or a refusal, never others."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.reader import read_people

INCH, POUND = 0.0254, 0.45359237
NAMES = ["Ada", "Max", "Zoë Müller", "O'Neil, Bo", 'Cy "Tall" Ng', "NA", "=1+1", "#12", "李明", "Hip", "007"]
# The headers of each way to write a field, and its cells for a whole number of inches or pounds.
STATURES = [
    (["stature_cm"], lambda inches: [round(inches * 2.54, 2)]),
    (["Standing Height (mm)"], lambda inches: [round(inches * 25.4, 1)]),
    (["Height in m"], lambda inches: [str(round(inches * INCH, 4)).replace(".", ",")]),
    (["HEIGHT [in]"], lambda inches: [inches]),
    (["Height"], lambda inches: ["{}'{}\"".format(*divmod(inches, 12))]),
    (["height_ft", "height_in"], lambda inches: list(divmod(inches, 12))),
]
WEIGHTS = [
    (["weight_kg"], lambda pounds: [round(pounds * POUND, 3)]),
    (["Body mass (lbs)"], lambda pounds: [pounds]),
    (["Weight"], lambda pounds: ["{} st {}".format(*divmod(pounds, 14))]),
    (["Weight (st)", "Weight (lb)"], lambda pounds: list(divmod(pounds, 14))),
]
SEXES = [(["sex"], lambda sex: [sex]), (["Gender"], lambda sex: [sex[0].upper()])]
NOTES = st.sampled_from(["", "oak; ash", "tall, thin", 'says "hello"', "two\nlines"])


@st.composite
def tables(draw):
    """The people, and a header and rows that give them."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True))
    fields = st.tuples(
        st.none() | st.sampled_from(["female", "male"]), st.integers(60, 76), st.none() | st.integers(135, 240), NOTES
    )
    records = [(name, *draw(fields)) for name in names]
    spellings = [
        (["Name"], lambda name: [name]),
        *(draw(st.sampled_from(each)) for each in (SEXES, STATURES, WEIGHTS)),
        (["notes"], lambda note: [note]),
    ]
    order = draw(st.permutations(range(len(spellings))))
    header = [title for index in order for title in spellings[index][0]]
    rows = [
        [
            cell
            for index in order
            for cell in (
                [""] * len(spellings[index][0]) if record[index] is None else spellings[index][1](record[index])
            )
        ]
        for record in records
    ]
    people = [
        Person(name, sex, {"stature": inches * INCH} | ({"weight": pounds * POUND} if pounds else {}))
        for name, sex, inches, pounds, _ in records
    ]
    return people, header, rows


@st.composite
def grids(draw):
    people, header, rows = draw(tables())
    grid = [header, *rows]
    if draw(st.booleans()):
        grid = [list(column) for column in zip(*grid, strict=True)]
    elif draw(st.booleans()):
        grid.insert(draw(st.integers(1, len(grid))), header)
    for _ in range(draw(st.integers(0, 2))):
        grid.insert(draw(st.integers(0, len(grid))), [""] * draw(st.integers(0, 6)))
    return people, draw(st.sampled_from([[], [["Spring fitting"]], [["# by hand"], []]])) + grid


def as_text(grid, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(grid)
    return stream.getvalue()


def assert_reads_as(path, people):
    assert [(each.name, each.sex, each.entered) for each in read_people(path)] == [
        (each.name, each.sex, pytest.approx(each.entered, rel=1e-4)) for each in people
    ]


@given(
    grids(),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_delimited_text(tmp_path, table, delimiter, quoting, newline, encoding):
    people, grid = table
    text = as_text(grid, delimiter=delimiter, quoting=quoting, lineterminator=newline)
    (tmp_path / "people.csv").write_bytes(text.encode(encoding))
    assert_reads_as(tmp_path / "people.csv", people)


@settings(max_examples=30)
@given(grids(), st.integers(0, 2))
def test_workbooks(tmp_path, table, margin):
    people, grid = table
    book = openpyxl.Workbook()
    for number, row in enumerate(grid, start=1):
        for column, value in enumerate(row, start=1 + margin):
            book.active.cell(number, column, value).data_type = "s" if isinstance(value, str) else "n"
    book.save(tmp_path / "people.xlsx")
    assert_reads_as(tmp_path / "people.xlsx", people)


@settings(max_examples=50)
@given(tables(), st.sampled_from([None, "people", "data"]), st.booleans())
def test_json(tmp_path, table, wrapper, keeps_blanks):
    people, header, rows = table
    objects = [{key: cell for key, cell in zip(header, row, strict=True) if keeps_blanks or cell != ""} for row in rows]
    (tmp_path / "people.json").write_text(json.dumps({wrapper: objects} if wrapper else objects), encoding="utf-8")
    assert_reads_as(tmp_path / "people.json", people)


@settings(max_examples=200)
@given(tables(), st.sampled_from(["ditto", "open quote", "misspelt header", "other delimiter", "error"]), st.data())
def test_damage_never_gives_other_people(tmp_path, table, damage, data):
    people, header, rows = table
    lines = [[as_text([[cell]], lineterminator="\n")[:-1] if cell != "" else "" for cell in row] for row in rows]
    column = data.draw(st.integers(0, len(header) - 1))
    for cells in (lines[index] for index in data.draw(st.sets(st.integers(0, len(rows) - 1), min_size=1))):
        if damage in ("ditto", "error"):
            cells[column] = '"' if damage == "ditto" else "#REF!"
        elif damage == "open quote":
            cells[header.index("notes")] = '"tall'
        elif damage == "other delimiter":
            cells[:] = [";".join(cells)]
    if damage == "misspelt header" and header[column] not in ("Name", "sex", "Gender"):
        header[column] = header[column][1:]
    (tmp_path / "people.csv").write_text("\n".join(map(",".join, [header, *lines])), encoding="utf-8")
    try:
        assert_reads_as(tmp_path / "people.csv", people)
    except InputError as error:
        assert "people.csv" in str(error)
