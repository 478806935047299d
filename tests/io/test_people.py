import json

import openpyxl
import pytest

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.columns import parse_header
from bodyaware_studio.training.surveys import ANSUR_COLUMNS

CLEAN = "name,sex,stature_cm,weight_kg\nZoë Müller,female,170.18,61.5\n"
AS_READ = [("Zoë Müller", "female", {"stature": 1.7018, "weight": 61.5})]
THREE = "name,sex,stature_cm,weight_kg\nAda,f,158,61\nBo,m,177.8,78\nCy,m,191,95\n"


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
        "# Columns:, name, sex, stature_cm, weight_kg\n" + CLEAN,
        "# " + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        "| name | sex | stature_cm | weight_kg |\n|---|---|---|---|\n| Zoë Müller | ｆ | 170.18 | 61.5 |\n",
        ",name,sex,heightcm,weightkg\n0,Zoë Müller,female,170.18,61.5\n",
        "name,sex,stature,weight\n,M/F,(cm),kg\nZoë Müller,female,170.18,61.5\n",
        "name,sex,Body,\n,,Height (cm),Weight (kg)\nZoë Müller,female,170.18,61.5\n",
        "name,sex,Height (ft),Inches,weight,weight unit\nZoë Müller,female,5,7,135.584,lb\n",
        "First name,Surname,Sex (M/F),What is your height? (cm),Weight in kg,Age\nZoë,Müller,F,170.18,61.5,18-24\n",
        "Measurement,Unit,Zoë Müller\nSex,,F\nHeight,cm,170.18\nWeight,kg,61.5\n",
        "name,sex,cm,kg\n,,Height,Weight\nZoë Müller,female,170.18,61.5\n",
        "No.,name,sex,stature_cm,weight_kg,BMI\n1,Zoë Müller,female,170.18,61.5,21.2\n2,,,,,#DIV/0!\n",
        "Women\nname,stature_cm,weight_kg\nZoë Müller,170.18,61.5\n",
        "SubjectId,Gender,stature,weightkg,Heightin,Weightlbs\nZoë Müller,Female,1701.8,615,70,150\n",
    ],
)
def test_a_table_as_people_save_it(read, content):
    assert read(content) == AS_READ


def test_json_and_excel(read, tmp_path):
    fields = {"name": "Zoë Müller", "sex": "female", "stature_m": 1.7018, "weight_kg": 61.5, "hip_cm": None}
    assert read(json.dumps(fields), "json") == AS_READ
    assert read(json.dumps([fields]), "json") == AS_READ
    book = openpyxl.Workbook()
    for row in (["Clients"], [], list(fields), list(fields.values())):
        book.create_sheet("people").append(row) if "people" not in book else book["people"].append(row)
    book.save(tmp_path / "people.xlsx")
    assert read((tmp_path / "people.xlsx").read_bytes(), "xlsx") == AS_READ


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
        ('# Weight (kg)\n# From a survey\n"WT1","HT1"\n61,158\n', "no header row"),
        ("name,hieght_cm\na,170\n", "column 'hieght_cm': .*If it is stature"),
        ("Name,Körpergröße (cm)\na,170\n", "column 'Körpergröße"),
        ("name,stature_cm,体重\na,170,61\n", "column '体重'"),
        ("name,stature_cm,weight_kg,Seat depth\na,170,61,45\n", "column 'Seat depth'"),
        ("name,Height with shoes (cm)\na,170\n", "column 'Height with shoes"),
        ("name,,weight_kg\na,170,61\n", "column 2"),
        ("name,Geschlecht,stature_cm\na,weiblich,170\n", "column 'Geschlecht'"),
        ("name,stature_cm,BMI\na,170,31\n", "column 'BMI'"),
        ("name,stature_cm,Hip breadth (cm)\na,170,38\n", "seated_hip_breadth"),
        ("name,Eye height (cm)\na,160\n", "column 'Eye height"),
        ("name,measurement,value\na,stature_cm,170\n", "column 'value'"),
        ("name,height_ft\na,5.10\n", "5 ft 10 in"),
        ("name,height_ft,height_in\na,5,14\n", "second time"),
        ("name,weight_kg,weight unit\na,130,lb\n", "both kg and lb"),
        ("name,stature_cm\na,10-May\n", "is a date"),
        ("name,stature_cm\na,#DIV/0!\n", "error #DIV/0!"),
        ('name,stature_cm,room\na,170,"\nb,180,B\n', "line 2: a quote"),
        ('name,room,stature_cm\na,A,160\nb,",170\nc,",180\n', "line 3: a quote"),
        ('name,stature_cm,notes\na,160,"tall\nb,170,5\'7"\n', "line 2: a quote"),
        ("name,sex\na,f\nb,〃\n", "row 3, sex: .*ditto"),
        ("name,chest_cm,waist_cm,hip_cm\na,80,100\n", "row 2: there are fewer cells"),
        ("name,weight_kg,notes\na,61,5,\n", "row 2: there are more cells"),
        ("Dee,f,160,55\n" + THREE, "row 1: this person is above the header"),
        (THREE + "Dee;f;160;55\n", "row 5: .*whole row in one cell"),
        (THREE + "Thank you\n", "row 5: .*a person or a heading"),
        (THREE + "Max,,191,95\nMean,,175.6,78\n", "row 5: .*a person or a statistic"),
        (THREE + "Max,,185,80\nMean,,178,78\nMin,,158,61\nMax,,191,95\n", "row 5: .*a person or a statistic"),
        (THREE + "Average,,175.6,78\nDee,f,160,55\n", "row 5: .*a person or a statistic"),
        (THREE + "Average men,m,184.4,86.5\n", "row 5: .*a person or a statistic"),
        (THREE + "Mean height,,175.6,\n", "row 5: .*a person or a statistic"),
        ("name,stature_cm\nMean,169\nAda,158\nBo,180\n", "row 2: .*a person or a statistic"),
        (THREE + ",,175.6,78\n", "row 5: .*a person or the average"),
        (THREE + "Mean (men),m,184.4,86.5\n", "row 5: .*a person or a statistic"),
        ("name,stature_cm\na,160\nMen,\nb,180\n", "row 3: 'Men' is a heading"),
    ],
)
def test_what_is_unclear_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_unused_column_is_named(read):
    read("stature_cm,shoe\n170,41\n")
    assert "shoe" in read.remarks[0]


def test_columns_that_are_plainly_about_something_else_are_named_and_ignored(read):
    others = {"id": "101", "e-mail": "a@example.org", "Unit": "HR", "Shoe size": "41", "Room": "170"}
    others |= {"Back pain": "4", "Hand": "left", "T-shirt": "M", "Checked in": "9:30", "Note: old height (cm)": "171"}
    ((_, _, entered),) = read(f"hip_cm,{','.join(others)}\n95,{','.join(others.values())}\n")
    assert entered == {"hip": 0.95}
    assert read.remarks[0].endswith(f"not used: {', '.join(others)}.")


@pytest.mark.parametrize(
    "headers",
    [
        "6.1.2 Stature (body height);Body mass (weight);Sitting height (erect);Hip breadth, sitting;"
        "Elbow height, sitting;Lower leg length (popliteal height);Crotch height;Elbow height;Hip breadth, standing",
        "Stature (mm);Weight (kg);Sitting Height (mm);Hip Breadth, Sitting (mm);Elbow Rest Height (mm);"
        "Popliteal Height (mm);Crotch Height (mm);Axilla Height (mm);Hip Breadth (mm)",
        "stature;weight_kg;sittingheight;hipbreadthsitting;elbowrestheight;poplitealheight;crotchheight;"
        "axillaheight;hipbreadth",
    ],
)
def test_the_standards_names(read, headers):
    ((_, _, entered),) = read(f"{headers}\n1580;61;850;380;230;370;720;1000;340\n")
    seated = {"sitting_height": 0.85, "seated_hip_breadth": 0.38, "elbow_rest_height": 0.23, "popliteal_height": 0.37}
    assert entered == {"stature": 1.58, "weight": 61, "inseam": 0.72} | seated
    assert read.remarks[0].endswith(f"not used: {', '.join(headers.split(';')[-2:])}.")


def test_the_reader_and_the_training_agree_on_ansurs_names():
    for field, header in ANSUR_COLUMNS.items():
        assert parse_header(header).field == (field if field in MEASUREMENTS else "unmodelled")


@pytest.mark.parametrize(
    "aside",
    [
        "Total,,526.8,234",
        "Mean,,175.6,78",
        ",Average,175.6,",
        "Min,,158,61\nMax,,191,95",
        "SD,,16.6,17",
        "Median (all),,177.8,78\nSource: HR",
        "Source: HR",
        "Floor 2,,,",
    ],
)
def test_a_statistic_or_a_note_is_named_and_is_no_person(read, aside):
    assert [name for name, *_ in read(THREE + aside)] == ["Ada", "Bo", "Cy"]
    assert "row 5" in read.remarks[0]


@pytest.mark.parametrize(
    "row", ["Max,m,191,95", "Min Li,,158,61", "Ø. Hansen,,170,65", "average man,m,176,85", "#7,f,,", "Di,,,"]
)
def test_a_person_with_such_a_name_is_kept(read, row):
    assert read(THREE + row)[3][0] == row.split(",")[0]
    assert "statistic" not in "".join(read.remarks)


@pytest.mark.parametrize("row", ["Max,,185,80", "Max,,191,95", "SD,,170,65", "Sum Yee,f,160,50", "average,f,162,"])
def test_a_person_who_could_be_a_statistic_is_kept_with_a_remark(read, row):
    assert read(THREE + row)[3][0] == row.split(",")[0]
    assert "row 5" in read.remarks[0] and "could be a statistic" in read.remarks[0]


def test_a_last_person_needs_neither_a_name_nor_a_sex(read):
    assert len(read(THREE + ",,170,70\n")) == 4 and not read.remarks


@pytest.mark.parametrize("label", ["Total", "Average"])
def test_a_statistic_of_one_person_is_no_person(read, label):
    assert read(f"{CLEAN}{label},,170.18,61.5\n") == AS_READ


def test_a_header_in_two_rows_is_read_as_one(read):
    ((_, _, entered),) = read(",Sitting,Knee\nname,height (cm),height (cm)\nAda,85,50\n")
    assert entered == {"sitting_height": 0.85}


def test_a_second_header_changes_the_columns_and_a_short_row_is_named(read):
    people = read(THREE + "\nname,height_in,weight_lb\nDee,65,150\nEd,70\n")
    assert people[3][2] == {"stature": 1.651, "weight": 68.039}
    assert people[4][2] == {"stature": 1.778}
    assert "row 8: it ends early, with no weight_lb" in read.remarks[0]


def test_all_bad_rows_are_listed_in_one_message_of_bounded_length(read, tmp_path):
    with pytest.raises(InputError, match=r"(?s)row 5, sex: .* stature_cm: .*\n.*row 7, weight_kg: "):
        read(THREE + "Dee,x,16,55\nEd,m,170,70\nFay,f,160,heavy\n")
    with pytest.raises(InputError, match="row 231 and 4,770 more") as refusal:
        read("stature_cm\n" + "17\n" * 5000)
    assert len(str(refusal.value).replace(str(tmp_path), "")) < 10_000


ZOE = {"sex": "female", "stature_cm": 170.18, "weight_kg": 61.5}


@pytest.mark.parametrize(
    "content",
    [
        {"name": "Spring", "data": {"people": [{"name": "Zoë Müller", **ZOE}]}},
        {"Zoë Müller": ZOE},
        {"name": "Zoë Müller", "measurements": ZOE},
        {"women": [{"name": "Zoë Müller", "height": {"ft": 5, "in": 7}, "weight": {"value": 61.5, "unit": "kg"}}]},
    ],
)
def test_nested_json(read, content):
    assert read(json.dumps(content), "json") == AS_READ


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"stature_cm": 158, "stature_cm": 170}', "second time"),
        ('{"stature_cm": 158, "spouse": {"stature_cm": 170}}', "spouse.stature_cm"),
        ('{"name": ["a", "b"], "stature_cm": [158, 170]}', "stature_cm.1"),
        ('{"name": "a", "height": [5, 2]}', "height.1"),
        ('[{"stature_cm": 158}, {"name": "b", "statur_cm": 170}]', "statur_cm"),
        ('[{"stature_cm": true}, {"stature_cm": NaN}]', "(?s)person 1, .*person 2, "),
        ('[{"stature_cm": 158}, {"colour": "red"}]', "person 2: no field is one that we know"),
        ('[["stature_cm"], [158]]', "expected an object"),
    ],
)
def test_unclear_json_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "json")
