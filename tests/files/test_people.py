import json

import openpyxl
import pytest

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.quantities import LENGTH_UNITS, parse_quantity

CLEAN = "name,sex,stature_cm,weight_kg\nZoë Müller,female,170.18,61.5\n"


def read(tmp_path, content, suffix="csv"):
    path = tmp_path / f"people.{suffix}"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_people(path)


def assert_is_zoe(people):
    (person,) = people
    assert (person.name, person.sex) == ("Zoë Müller", "female")
    assert person.entered == pytest.approx({"stature": 1.7018, "weight": 61.5}, rel=1e-4)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Clients, spring\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        'NAME, Gender, Height (in), Weight [lbs]\n"Zoë Müller", F, 67, 135.584\n',
        "Name;Sex;Height;Weight\nZoë Müller;f;5′7″;61,5 kg\n",
        'name,sex,Height in mm,weight_kg,hip_cm\nZoë Müller,female,"1,701.8","61,5",n/a\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert_is_zoe(read(tmp_path, content))


def test_json_and_excel(tmp_path):
    fields = {"name": "Zoë Müller", "sex": "female", "stature_m": 1.7018, "weight_kg": 61.5, "hip_cm": None}
    assert_is_zoe(read(tmp_path, json.dumps(fields), "json"))
    assert_is_zoe(read(tmp_path, json.dumps([fields]), "json"))
    book = openpyxl.Workbook()
    for row in (["Clients"], [], list(fields), list(fields.values())):
        book.create_sheet("people").append(row) if "people" not in book else book["people"].append(row)
    book.save(tmp_path / "people.xlsx")
    assert_is_zoe(read_people(tmp_path / "people.xlsx"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,stature_cm\na,170\nb,1.7\n", "row 3, stature_cm: 1.7 cm is outside"),
        ("name,stature\na,170\n", "row 2, stature: '170' has no unit"),
        ("name,waist_cm\na,wide\n", "row 2, waist_cm: 'wide' is not a number"),
        ("name,waist_cm\na,nan\n", "row 2, waist_cm"),
        ("name,weight_cm\na,70\n", "row 2, weight_cm: '70' has a unit"),
        ("name,weight_oz\na,2400\n", "row 2, weight_oz"),
        ("name,sex\na,1\n", "row 2, sex"),
        ("stature_cm,height_in\n170,67\n", "second time"),
        ("name,stature_cm\na,170,5\n", "row 2: there are more cells"),
        ("stature_cm,weight_kg\n150,140\n", "weight_kg: .*BMI"),
        ("colour,size\nred,4\n", "no header row"),
        ("name,stature_cm\n", "no one"),
        ("", "empty"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_an_unused_column_is_named(tmp_path):
    (tmp_path / "people.csv").write_text("stature_cm,shoe\n170,41\n")
    remarks = []
    read_people(tmp_path / "people.csv", remarks.append)
    assert "shoe" in remarks[0]


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("45,5", 0.455),
        ("5'7\"", 1.7018),
        ("5 ft 7 in", 1.7018),
        ("6'", 1.8288),
        ("17 1/2 in", 0.4445),
        ('17½"', 0.4445),
        ("1.7m", 1.7),
        (" 1e2 ", 1.0),
    ],
)
def test_typed_lengths(text, metres):
    assert parse_quantity(text, LENGTH_UNITS, "cm") == pytest.approx(metres)
