"""What the user says of a file's columns and its encoding."""

import json

import openpyxl
import pytest

from bodyaware_studio.errors import InputError

ADA = [("Ada", None, {"stature": 1.58, "hip": 1.02})]


@pytest.mark.parametrize(
    "content",
    [
        "Nom,T1,Hanches\nAda,158,102\n",
        "Staff\n\nnom; t1 ;HANCHES\nAda;158,0;102\n",
        "Nom T1 Hanches\nAda 158 102\n",
        "Nom,T1,Hanches\n,cm,cm\nAda,158,102\n",
        "Nom,Ada\nT1,158\nHanches,102\n",
        "Nom,T1,Hanches,unit\nAda,158,102,in\n",
    ],
)
def test_columns_are_named_in_any_layout(read, content):
    assert read(content, columns={"Nom": "name", "T1": "stature_cm", "Hanches": "hip_cm"}) == ADA
    assert not read.remarks


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("name,height,hip_cm\nAda,62.2,102\n", {"height": "stature_in"}),
        ("name,height_in,hip_cm\nAda,158,102\n", {"height_in": "stature_cm"}),
        ("name,Größe (cm),hip_cm\nAda,158,102\n", {"Gro\u0308ße (cm)": "stature"}),
        ("name,H,h\nAda,158,102\n", {"H": "stature_cm", "h": "hip_cm"}),
        ("name,x,x\nAda,158,102\n", {"2": "stature_cm", "column 3": "hip_cm"}),
        ("name,hip_cm,\nAda,102,158\n", {"3": "stature_cm"}),
        ("Ada,158,102\n", {"1": "name", "2": "stature_cm", "3": "hip_cm"}),
        ("Spring\nAda 158 102\n", {"1": "name", "2": "stature_cm", "3": "hip_cm"}),
        ("A,B,C\nAda,158,102\n", {"1": "name", "2": "stature_cm", "3": "hip_cm"}),
        ("name,sex,stature_cm,hip_cm,Seat depth\nAda,2,158,102,45\n", {"sex": "ignore", "Seat depth": "ignore"}),
        ("name,ft,in,hip_cm\nAda,5,2.2,102\n", {"ft": "stature_ft", "in": "stature_in"}),
        ("name,height_cm,hips_cm,seat\nAda,158,89,102\n", {"seat": "hip_cm"}),
        ("Measurement,Ada,Tape\nheight_cm,158,3\nhip_cm,102,3\n", {"Tape": "ignore"}),
    ],
)
def test_what_the_user_says_overrides_the_file(read, content, columns):
    assert read(content, columns=columns) == ADA


@pytest.mark.parametrize("wrap", [lambda each: each, lambda each: [each], lambda each: {"Leute": [each]}])
def test_json_fields_are_named_too(read, wrap):
    text = json.dumps(wrap({"Nom": "Ada", "T": 158, "Maße": {"H": 102}}))
    with pytest.raises(InputError, match=r'Nom, T, Maße.H\.\n.*--column "T=FIELD"'):
        read(text, "json")
    assert read(text, "json", columns={"Nom": "name", "T": "stature_cm", "Maße.H": "hip_cm"}) == ADA


def test_a_workbooks_columns_are_named_too(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["姓名", "身高", "臀围"], ["Ada", 158, 102]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    columns = {"姓名": "name", "身高": "stature_cm", "臀围": "hip_cm"}
    assert read((tmp_path / "book.xlsx").read_bytes(), "xlsx", columns=columns) == ADA


@pytest.mark.parametrize(
    ("content", "example"),
    [
        ("name,Ht\nAda,158\n", "Ht=stature_cm"),
        ("name,weight\nAda,61\n", "weight=weight_kg"),
        ("name,Taille\nAda,158\n", "Taille=FIELD"),
        ("Nom,Taille\nAda,158\n", "Taille=FIELD"),
        ("Ada,158\n", "2=FIELD"),
        ("sex,stature_cm\n1,158\n", "sex=ignore"),
        ("stature_cm,height_in\n158,62\n", "height_in=ignore"),
        ("Measurement,Value\nheight,158\n", "height=stature_cm"),
    ],
)
def test_a_refusal_shows_how_to_name_the_column(read, content, example):
    with pytest.raises(InputError, match=f'--column "{example}"'):
        read(content)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Hgt": "stature_cm"}, "no column 'Hgt'. Its headers are: name, Ht, hip_cm"),
        ({"7": "stature_cm"}, "no column '7'"),
        ({"Ht": "tallness"}, "'tallness' is not a field.*popliteal_height"),
        ({"Ht": "stature_kg"}, "must be one of mm, cm"),
        ({"Ht": "stature"}, "has no unit"),
        ({"Ht": "hip_cm"}, "second time"),
    ],
)
def test_a_mistake_in_naming_is_refused(read, columns, message):
    with pytest.raises(InputError, match=message):
        read("name,Ht,hip_cm\nAda,158,102\n", columns=columns)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łucja Wiśniewska", "cp1250"),
        ("Мария Орлова", "cp1251"),
        ("山田花子", "cp932"),
        ("髙橋　瑛", "cp932"),
        ("Renée Müller", "mac_roman"),
        ("王芳", "gbk"),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_text_that_is_not_unicode_names_the_option_and_is_read_with_it(read, name, encoding, suffix):
    text = {"csv": f"name;height_cm\n{name};158\n", "json": f'{{"name": "{name}", "height_cm": 158}}'}[suffix]
    try:
        read(text.encode(encoding), suffix)
        said = read.remarks[0]
    except InputError as error:
        said = str(error)
    assert "--encoding" in said
    assert read(text.encode(encoding), suffix, encoding=encoding)[0][0] == name and not read.remarks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["Łucja", "प्रिया शर्मा", "สมศักดิ์", "مُحَمَّد", "李明", "Nguyễn Thị"])
def test_unicode_needs_no_remark(read, name, encoding):
    assert read(f"name,height_cm\n{name},158\n".encode(encoding))[0][0] == name and not read.remarks


def test_a_refusal_says_which_encoding_was_taken(read):
    with pytest.raises(InputError, match=r"(?s)no header row.*encoding cp1252.*--encoding"):
        read("Имя;Рост\nМария;158\n".encode("cp1251"))
    with pytest.raises(InputError, match=r"not valid JSON.*encoding cp1252.*--encoding"):
        read('{"name": "Zoë Müller", "stature_cm": 158'.encode("cp1252"), "json")


@pytest.mark.parametrize("encoding", ["klingon", "", "hex", "rot13", "undefined", "a\0"])
def test_a_name_that_is_no_encoding_is_refused(read, encoding):
    with pytest.raises(InputError, match="is not the name of a text encoding"):
        read("stature_cm\n158\n", encoding=encoding)


def test_an_encoding_that_does_not_fit_the_file_is_refused(read):
    with pytest.raises(InputError, match="not text in the encoding utf-8"):
        read("name,stature_cm\nZoë,158\n".encode("cp1252"), encoding="utf-8")


def test_the_commands_take_both_options(command, tmp_path):
    (tmp_path / "people.csv").write_bytes("Imię;h=wzrost\nŁucja;62.2\n".encode("cp1250"))
    options = ("--encoding", "cp1250", "--column", "Imię=name", "--column", "h=wzrost=stature_in")
    (record,) = command("body", "people.csv", *options, "--json").records
    assert (record["person"], round(record["entered"]["stature_mm"])) == ("Łucja", 1580)
    for words in (("body", "people.csv"), ("sit", "people.csv", "board:seat_height=450"), ("design", "people.csv")):
        refused = command(*words, *options, "--column", "Waga=weight_kg")
        assert refused.status == 2 and "no column 'Waga'" in refused.err
    assert "is not HEADER=FIELD" in command("body", "people.csv", "--column", "Imię").err
    assert "as both" in command("body", "people.csv", *options, "--column", "Imię=sex").err
