"""Ages in people files, the ranges that follow them, and the two measurements of the skeleton."""

import json

import openpyxl
import pytest

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.io.people.unclear_columns import UnclearColumnsError


@pytest.fixture
def people(tmp_path):
    def people(content, suffix="csv", **options):
        (path := tmp_path / f"people.{suffix}").write_text(content, encoding="utf-8")
        people.remarks = []
        return read_people(path, people.remarks.append, **options)

    return people


@pytest.mark.parametrize(
    ("header", "cell", "age"),
    [
        *(("age", cell, 7.5) for cell in ("7.5", "7,5", "7½", "7 1/2", "7y 6m", "7y6m", "7 yrs, 6 mos", "7;6")),
        *(("Age", cell, 7) for cell in ("7", "7.0e+00", "7 years", "7 years old", "7-year-old", "7 y.o.", "~7", "7歳")),
        *((header, "7", 7) for header in ("Age (years)", "age_years", "AgeYears", "Child's age", "How old are you?")),
        *((header, "90", 7.5) for header in ("Age (months)", "age_months", "Age in months", "Alter (Monate)")),
        ("Age", "90 months", 7.5),
        ("Age (months)", "7 years", 7),
        ("Age (years, months)", "7 years and 6 months", 7.5),
        ("Age (years)\tAge (months)", "7\t6", 7.5),
        ("Age (years)\tAge (months)", "7\t90", 7.5),
        ("Age\tMonths", "7\t6", 7.5),
        ("Age\tAge unit", "90\tmonths", 7.5),
        ("Date of birth\tAge", "2020-03-04\t7", 7),
        ("Age at enrolment\tAge", "4\t7", 7),
    ],
)
def test_a_childs_age_as_people_write_it(people, header, cell, age):
    (child,) = people(f"name\t{header}\tstature_cm\tweight_kg\nKit\t{cell}\t124\t23\n")
    assert (child.age, child.entered) == (age, pytest.approx({"stature": 1.24, "weight": 23}))


@pytest.mark.parametrize(
    ("cell", "age"),
    [("80+", 80), ("over 65", 65), ("25-34", 29.5), ("80s", 84.5), ("adult", None), ("under 30", None)],
)
def test_an_adults_band_is_read_and_reported(people, cell, age):
    assert people(f"name,Age group,stature_cm\nAda,{cell},158\n")[0].age == age
    assert f"'{cell}' as {age or 'an adult'}" in people.remarks[0]


def test_an_exact_age_is_preferred_to_a_band(people):
    assert people("Age band,Age,stature_cm\n25-34,26,158\n")[0].age == 26


@pytest.mark.parametrize(
    ("header", "cell", "message"),
    [
        ("age", "", "row 2, stature_cm: 124 cm .*give the age"),
        ("age", "2", "row 2, age: 2 is outside the range served, 3 to 100"),
        ("age", "104", "row 2, age: 104 is outside"),
        ("age", "3.5 days", "row 2, age: .* is outside"),
        ("Age (months)", "7", r"row 2, Age \(months\): 0.583 is outside"),
        *(("age", cell, "row 2, age: .*a date of birth is not an age") for cell in ("2020-03-04", "4/3/20", "2020")),
        ("DOB", "2099-03-04", "row 2, DOB: .*a date of birth is not an age"),
        *(("age", cell, "row 2, age: .*not exact enough") for cell in ("5-7", "<18", "16-24", "12+")),
        *(("age", cell, "row 2, age: .*is not an age") for cell in ("child", "Year 2", "7y 14m", "-7", "7 cm")),
        ("Age (years.months)", "7.6", "could be a decimal"),
        ("Age,Age (years)", "7,9", "second time"),
        ("Age at enrolment", "7", "column 'Age at enrolment': .*child's age"),
        ("age", "3", "^[^\n]*row 2, chest_cm: 20 cm is outside the range served at age 3"),
    ],
)
def test_an_unusable_age_is_refused_with_its_cause(people, header, cell, message):
    with pytest.raises(InputError, match=message):
        people(f"name,{header},stature_cm,chest_cm\nKit,{cell},124,20\n")


def test_an_unreadable_age_is_the_only_complaint(people):
    with pytest.raises(InputError) as refusal:
        people("name,age,stature_cm\nKit,seven,124\n")
    assert "stature_cm:" not in str(refusal.value)


def test_an_adults_date_of_birth_is_reported_and_not_used(people):
    assert people("name,born,stature_cm\nAda,1950-01-02,158\n")[0].age is None
    assert "a date of birth is not an age" in people.remarks[0]


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        ("Class 1\nname,age,Height (in),Weight (lb)\nKit,5,43.307,41.89\nLou,5.5,45,44\nMean,5.25,44.2,43\n", "csv"),
        ("name,age,stature,weight\n,months,cm,kg\nKit,60,110,19\n", "csv"),
        ("name,age,stature,weightkg,sittingheight\nKit,5,1100,19,\nLou,5,1120,20,620\n", "csv"),
        ('name,age,stature_mm,weight_kg\nKit,5,"1,100",19\nTotal,10,2200,38\n', "csv"),
        ("Measurement,Kit (cm/kg),Gran (cm/kg)\nAge,5,82\nHeight,110,156\nWeight,19,60\n", "csv"),
        ("Measurement,Unit,Kit\nAge,months,60\nHeight,cm,110\nWeight,kg,19\n", "csv"),
        (json.dumps({"Kit": {"age": 5, "stature_m": 1.1, "weight_kg": 19}}), "json"),
        (json.dumps([{"name": "Kit", "age": {"value": 60, "unit": "months"}, "height_cm": 110, "wt_kg": 19}]), "json"),
    ],
)
def test_children_in_every_layout(people, content, suffix):
    kit, *others = people(content, suffix)
    assert (kit.name, kit.age, kit.entered) == ("Kit", 5, pytest.approx({"stature": 1.1, "weight": 19}, rel=1e-3))
    assert all(person.name in ("Lou", "Gran") and person.age for person in others)


def test_a_workbooks_ages(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "Age", "Height (cm)"], ["Kit", 5.25, 110], ["Ada", None, 158]):
        book.active.append(row)
    book.save(tmp_path / "family.xlsx")
    assert [person.age for person in read_people(tmp_path / "family.xlsx")] == [5.25, None]


def test_a_seamly_file_gives_the_age_as_a_custom_measurement(people):
    measurements = '<m name="height" value="110"/><m name="@age" value="5.5"/>'
    personal = "<personal><birth-date>2099-01-01</birth-date></personal>"
    content = f"<smis><unit>cm</unit>{personal}<body-measurements>{measurements}</body-measurements></smis>"
    assert people(content, "smis")[0].age == 5.5


def test_ages_alone_are_enough(people):
    assert [person.age for person in people("name,age\nKit,5\nLou,6\n")] == [5, 6]
    assert "average for their age" in people.remarks[0]


def test_the_user_is_asked_which_column_has_the_ages(people):
    content = "name,Ikä,stature_cm,weight_kg\nKit,5,110,19\n"
    with pytest.raises(UnclearColumnsError, match='--column "Ikä=FIELD"'):
        people(content)
    assert people(content, columns={"Ikä": "age"})[0].age == 5
    assert people(content.replace(",5,", ",60,"), columns={"2": "age_months"})[0].age == 5
    assert people("name,Months,stature_cm\nKit,60,110\n", columns={"Months": "age"})[0].age == 5


@pytest.mark.parametrize(
    ("stoop", "sit_bones"),
    [
        ("occiput_to_wall_cm", "sit_bone_width_mm"),
        ("OWD (cm)", "Sit bones (mm)"),
        ("Occiput-wall distance, cm", "Ischial width (mm)"),
        ("Wall-to-occiput distance [cm]", "sitbone_width_mm"),
    ],
)
def test_the_skeletons_measurements_and_a_stoop_of_zero(people, stoop, sit_bones):
    upright, stooped = people(f"name;{stoop};{sit_bones}\nAda;0;125\nGran;8,5;\n")
    assert upright.entered == {"occiput_to_wall": 0, "sit_bone_width": pytest.approx(0.125)}
    assert stooped.entered == pytest.approx({"occiput_to_wall": 0.085})


def test_a_stoop_never_takes_a_surveys_unstated_unit(people):
    with pytest.raises(InputError, match="OWD: '8' has no unit"):
        people("stature,sittingheight,OWD\n1580,830,8\n")
