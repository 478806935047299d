"""Files from tailors' programs, and tables that are not a row a person between delimiters."""

import json

import pytest

from bodyaware_studio.errors import InputError

SIZES = {"stature": 1.58, "hip": 1.02}


def seamly(values, root="smis", unit="cm", personal="<given-name>Ada</given-name><gender>female</gender>"):
    entries = "".join(f'<m name="{name}" value="{value}"/>\n' for name, value in values.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}><!--A comment--><unit>{unit}</unit>'
        f"<personal>{personal}</personal><body-measurements>{entries}</body-measurements></{root}>"
    )


@pytest.mark.parametrize(
    ("values", "unit"),
    [
        ({"height": "158 ", "hip_circ": 102, "bust_circ": 0, "waist_circ": "0.0", "separator": ""}, "cm"),
        ({"height": 1580, "hip_circ": 1020, "neck_circ": 400, "width_hip": 350}, "mm"),
        ({"height": "5*12 + 2,2", "hip_circ": "40+5/32"}, "inch"),
        ({"hip_circ": "(hip_arc_f + @zadní)", "hip_arc_f": 48, "@zadní": "hip_arc_f+6", "height": "158"}, "cm"),
        ({"height": "max(150; 2^3*20-2)", "hip_circ": "avg(101;103)", "@a": "@b", "@b": "@a", "@c": "1/0"}, "cm"),
    ],
)
def test_a_seamly_file(read, values, unit):
    assert read(seamly(values, unit=unit), "smis") == [("Ada", "female", SIZES)]


@pytest.mark.parametrize(
    ("personal", "name", "sex"),
    [
        ("<family-name>Ng</family-name><given-name>Zoë</given-name><sex>female</sex>", "Zoë Ng", "female"),
        ("<customer>Bo &amp; Co</customer><gender>male</gender>", "Bo & Co", "male"),
        ("<given-name/><birth-date>1800-01-01</birth-date><gender>unknown</gender>", "person 1", None),
    ],
)
def test_a_valentina_file(read, personal, name, sex):
    assert read(seamly({"height": 158, "hip_circ": 102}, "vit", personal=personal), "vit") == [(name, sex, SIZES)]


def test_only_seamlys_measurements_that_are_defined_as_ours_are_used_unless_the_user_says(read):
    ours = {"neck_mid_circ": 33, "leg_ankle_high_circ": 21, "leg_crotch_to_floor": 72, "arm_upper_circ": 30}
    others = {"neck_circ": 39, "leg_ankle_circ": 24, "height_knee": 43, "@weight": 61}
    entered = {"neck": 0.33, "ankle": 0.21, "inseam": 0.72, "top_of_arm": 0.3}
    assert read(seamly(ours | others), "smis")[0][2] == entered
    assert read.remarks[0].endswith(f"not used: {', '.join(others)}.")
    assert read(seamly(ours | others), "smis", columns={"@weight": "weight_kg"})[0][2] == entered | {"weight": 61}


@pytest.mark.parametrize(
    "formula", ["height", "hip_circ", "1/0", "9^9^9", "__import__('os')", "abs", "1 2", "(" * 900, "1&lt;2?158:160"]
)
def test_a_formula_that_cannot_be_worked_out_is_refused(read, formula):
    with pytest.raises(InputError, match="height: its formula .* cannot be worked out"):
        read(seamly({"height": formula, "bust_circ": 90}), "smis")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (seamly({"height": 158}, "smms"), "multisize"),
        (seamly({"height": 158}, "vst"), "multisize"),
        (seamly({"height": 158}, "pattern"), "a <pattern> document"),
        (seamly({"height": 158}, unit=""), "must be mm, cm or inch"),
        (seamly({"height": 158})[:-9], "not XML that can be read"),
        (seamly({"height": 0, "hip_circ": "height/2"}), "no one in the file has a measurement"),
        (seamly({"height": 158}, personal="<birth-date>2099-01-01</birth-date>"), "not an age"),
        (seamly({"height": 158, "x": 160}).replace('"x"', '"height"'), "gives 'height' twice"),
        (seamly({"height": "&a;"}).replace("<smis>", '<!DOCTYPE smis [<!ENTITY a "158">]><smis>'), "DOCTYPE"),
        ("<html><body><p>name</p>\n<p>Ada</p></body></html>", "a <html> document"),
    ],
)
@pytest.mark.parametrize("suffix", ["smis", "txt"])
def test_xml_that_is_not_one_adults_measurements_is_refused(read, content, message, suffix):
    with pytest.raises(InputError, match=message):
        read(content, suffix)


@pytest.mark.parametrize(
    "content",
    [
        "Name,Calculated value (mm),Full name,Formula (cm)\nheight,1580,Height: Total,158\n"
        "hip_circ,1020,Hip circumference,2*51\nneck_circ,400,Neck circumference,40\nbust_circ,0,Bust,0\n",
        "Name,Number,Full name,Calculated value (inch),Formula (cm)\nheight,A01,Height: Total,62.2047,158\n"
        "hip_circ,G09,Hip circumference,40.1575,102\n@slope,na,Slope,21°,21\n",
        "Name;Vollständiger Name;Berechneter Wert (cm);Formel (cm)\nheight;Höhe: Gesamt;158,0;158\n"
        "hip_circ;Hüftumfang;102;102\n",
        "Measurement,Value (cm)\nheight,158\nhip,102\n",
        "Name,Value in cm,Notes\nHeight,158,no shoes\nHip,102,\n",
        ",cm,inches\nHeight,158,62.2\nHip,102,40.2\n",
        "Measurement [mm];Size\nHeight;1580\nHip;1020\n",
        "Measurement,Value,Unit\nheight,1.58,m\nhip,102,cm\n",
        "Measurement,value_cm\nheight,158\nhip,1020 mm\n",
        "Measurement,Value（cm）\nheight,158\nhip,102\n",
        "Measurement,Value\n,(cm)\nheight,158\nhip,102\n",
        "sep=,\nName,Calculated value (cm)\nheight,158\nhip_circ,102\nneck_circ,40\n",
        "Measurement,cm,mm\nheight,158,\nhip,,1020\n",
        "height 158 cm\nhip 102 cm\n",
    ],
)
def test_a_column_of_values_without_a_name(read, content):
    assert read(content) == [("person 1", None, SIZES)]


def test_each_column_of_values_has_its_own_person_and_units(read):
    text = "Measurement,Ada (cm/kg),Bo Stone (in/lb)\nsex,F,M\nheight,158,70\nweight,61,180\n"
    assert read(text) == [
        ("Ada", "female", {"stature": 1.58, "weight": 61}),
        ("Bo Stone", "male", {"stature": 1.778, "weight": 81.65}),
    ]
    text = "Measurement,How it is taken,Ada (cm),Bo (cm)\nheight,to the crown,158,191\nhip_circ,level,102,110\n"
    assert [name for name, *_ in read(text)] == ["Ada", "Bo"]
    text = "name,Note,Bo,Cy\nsex,F,M,M\nhip_circ,102 cm,110 cm,99 cm\n"
    assert [name for name, *_ in read(text)] == ["Note", "Bo", "Cy"]


@pytest.mark.parametrize(
    "content",
    [
        '"name" "Height (cm)" "Hip (cm)"\n"Ada Ng" 158 102\n',
        '"name" "height_cm" "hip_cm" "weight_kg"\n"1" "Ada Ng" 158 102 NA\n',
        'name Height (cm) Hip [cm]\n"Ada Ng" 158,0 102\n',
        "Clients of the spring\n\nname     Standing height (cm)   Hip in cm\n-----    ---\nAda Ng   158     102\n",
        "     name  height_cm  hip_cm\n0  Ada Ng        158     102\n",
        '# name height_cm hip_cm\nname height_cm hip_cm\n"Ada Ng"\t158 102\r\n',
    ],
)
def test_text_between_spaces(read, content):
    assert read(content, "txt") == [("Ada Ng", None, SIZES)]


def test_one_column_is_not_split_at_the_spaces_of_its_header(read):
    assert read("Elbow rest height\n23 cm\n24 cm\n")[1][2] == {"elbow_rest_height": 0.24}


@pytest.mark.parametrize(
    "content",
    [
        "Left Thigh (cm),Right Thigh (cm),calf_l_cm,calf_r_cm\n55,56,35,\n",
        "thighLeft_mm,thighRight_mm,R calf circumference (cm)\n550,560,35\n",
        "Measurement,Value (cm)\nThigh (left),55\nThigh (right),56\nCalf,35\n",
        "Measurement,Left (cm),Right (cm)\nThigh,55,56\nCalf,35,35\n",
        "Measurement,Unit,L,R\nThigh,cm,55,56\nCalf,mm,,350\n",
    ],
)
def test_left_and_right_give_their_mean(read, content):
    assert read(content) == [("person 1", None, {"thigh": 0.555, "calf": 0.35})]


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        ("name,height_mm,hips_mm,seat\nAda,1580,890,1020\n", "csv"),
        ("name,height_cm,Seat circumference (cm),Hips circumference (cm)\nAda,158,102,89\n", "csv"),
        ("name,height_cm,hips_cm,seat\nAda,158,102,12\n", "csv"),
        (json.dumps({"name": "Ada", "measurements": {"height": 1580, "hips": 890, "seat": 1020}}), "json"),
        (json.dumps({"name": "Ada", "measies": {"height": 1580, "seat": 1020, "hpsToBust": 270}, "id": 1}), "json"),
    ],
)
def test_freesewings_seat_is_our_hip(read, content, suffix):
    assert read(content, suffix) == [("Ada", None, SIZES)]


def test_freesewings_hips_are_never_our_hip(read):
    sizes = {"hips": 890, "chest": 930, "highBust": 880, "upperLeg": 560, "shoulderToWrist": 590, "waistBack": 380}
    text = json.dumps({"units": "imperial", "measurements": sizes})
    assert read(text, "json")[0][2] == {"chest": 0.93, "upper_chest": 0.88, "thigh": 0.56}
    assert "measurements.hips" in read.remarks[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name height_cm waist_cm hip_cm\nAda 158 80 102\nBo 191 102\nCy 170 80 99\n", "row 3: it has 3 cells"),
        ("name height_cm\nAda 158\nBo Ng 191\nCy 170\n", "row 3: it has 3 cells"),
        ("left_thigh_cm,right_thigh_cm\n55,85\n", "too far from left_thigh_cm"),
        ("left_thigh_cm,thigh_cm\n55,56\n", "second time"),
        ("name,height_cm,seat_cm\nAda,158,75\n", "column 'seat_cm'"),
        ("hips_mm,waistToFloor,seat_height_mm\n890,1000,750\n", "column 'seat_height_mm'"),
        ("name,hips_cm,seat\nAda,89,102\n", "'102' has no unit"),
        ("Measurement,Value (cm)\nheight,158\nweight,61\n", "weight: '61' has no unit"),
        ("Measurement,Value (cm)\nheight (in),62\n", "both cm and in"),
        ("Geschlecht,w,m\nname,Ada,Bo\nheight_cm,158,191\n", "column 'Geschlecht'"),
        ("height,Height: Total,158,158\nhip_circ,Hip circumference,102,102\n", "height: '158' has no unit"),
        ("Name,Calculated value (cm),Base value (cm),In sizes,In heights\nheight,176,176,0,6\n", "multisize"),
    ],
)
def test_what_is_unclear_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        ("name\nAda\nBo\n", "csv"),
        ("name,sex\nAda,F\n", "csv"),
        ("name,stature_cm\nAda,\nBo,n/a\n", "csv"),
        ("name,colour\nAda,red\n", "csv"),
        ("name: Ada\nheight: tall\n", "txt"),
        ("{}", "json"),
        ('[{"name": "Ada", "sex": "female"}]', "json"),
    ],
)
def test_a_file_without_a_measurement_gives_no_one(read, content, suffix):
    with pytest.raises(InputError):
        read(content, suffix)


def test_someone_without_a_measurement_among_others_is_named(read):
    assert read("name,sex,stature_cm\nAda,F,158\nBo,M,\n")[1] == ("Bo", "male", {})
    assert "'Bo' has no measurements" in read.remarks[0]
