import csv
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pypdf
import pytest
import trimesh

from bodyaware_studio import api
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.mesh_chair import SegmentedChair
from bodyaware_studio.design.groups import SitSummary, rank_outcomes
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import ExportError, InputError
from bodyaware_studio.evaluation.step_checks import read_solids
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.reporting.exports.kinds import EXPORTS, ExportKind
from bodyaware_studio.reporting.exports.layers import read_contour
from bodyaware_studio.reporting.exports.previews import preview
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.tables import write_ranking
from bodyaware_studio.reporting.exports.writer import export, export_pack
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.scoring.support import Support

TOY_WRITER = """
def write(path, subject):
    path.write_text(f"{subject.result.seat.height:.3f}")
"""
AWKWARD = ["=1+1", "<b>$x^", "../x"]
FRAME = Design(style={"tradition": "none", "base": "apron", "back": "slats"})


@pytest.fixture(scope="module")
def subject(studio, man):
    person = replace(man, name=" ".join(AWKWARD))
    results = [studio.sit(person, chair) for chair in (studio.unconditioned(FRAME), studio.conditioned(FRAME, person))]
    return Subject(
        results, AWKWARD[:2], standings=rank_outcomes((name, [SitSummary(name, 3.0, "")]) for name in AWKWARD)
    )


@pytest.fixture
def written(subject, tmp_path):
    def write(kind):
        export(kind, path := tmp_path / f"{kind}.{EXPORTS[kind].suffixes[0]}", subject)
        return path

    return write


def size_mm(subject):
    return 1000 * np.ptp(subject.results[-1].chair.solid.bounds, axis=0)


def text_of(path):
    return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_drawing_states_the_meshs_sizes(subject, written):
    text = text_of(written("drawing"))
    for size in (*size_mm(subject), 1000 * subject.results[-1].seat.height):
        assert {f"{np.floor(size):.0f}", f"{np.ceil(size):.0f}"} & set(text.split())
    assert "Calculated to hold a sitter of up to" in text


def test_the_templates_are_full_size(subject, written):
    drawing = ezdxf.readfile(written("dxf"))
    outline = np.concatenate(
        [read_contour(line).flattened(0.01) for line in drawing.modelspace().query('LWPOLYLINE[layer=="OUTLINE"]')]
    )
    assert drawing.units == ezdxf.units.MM
    assert np.ptp(outline, axis=0) == pytest.approx(size_mm(subject)[[2, 1]], abs=0.5)
    svg = ElementTree.parse(written("svg")).getroot()
    assert svg.get("width") == svg.get("viewBox").split()[2] + "mm"
    spans = {
        layer.get("id"): np.ptp(np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+) [LAZ]", " ".join(paths)), float), axis=0)
        for layer in svg.findall("{*}g")
        if (paths := [path.get("d") for path in layer.findall("{*}path")]) and all(path[-1] == "Z" for path in paths)
    }
    assert spans["OUTLINE"] == pytest.approx(size_mm(subject)[[2, 1]], abs=2)  # of the arcs' ends
    assert spans["SCALE"][0] == 100 and "SECTION" in spans
    shapes = [each for each in drawing.modelspace() if each.dxftype() != "TEXT"]
    assert all(each.dxftype() == "LWPOLYLINE" and each.closed for each in shapes) and len(shapes) < 30
    assert not drawing.audit().has_errors


def test_the_cut_list_agrees_with_the_named_parts(written):
    parts, rows = trimesh.load_scene(written("parts")).geometry, rows_of(written("cut-list"))
    assert sum(int(row["quantity"]) for row in rows) == len(parts)
    for row in (row for row in rows if row["material"] == "white-oak"):
        assert float(row["thickness_mm"]) < float(row["rough_thickness_mm"]) <= 50
        blank = [float(row[f"{side}_mm"]) for side in ("thickness", "width", "length")]
        boxes = [
            1000 * np.sort(trimesh.bounds.oriented_bounds(mesh, angle_digits=2)[1])
            for name, mesh in parts.items()
            if name.startswith(row["part"])
        ]
        assert any(box == pytest.approx(sorted(blank), abs=3) for box in boxes)


def test_the_model_is_to_scale(subject, written):
    assert trimesh.load_mesh(written("model")).extents == pytest.approx(size_mm(subject)[[0, 2, 1]] / 10, abs=0.01)


def test_the_pressure_table_holds_the_peak(subject, written):
    seat = [row for row in rows_of(written("pressure-csv")) if row["support"] == "seat"]
    cells = np.array([[row["across_mm"], row["along_mm"], row["pressure_kpa"]] for row in seat], float)
    hottest = cells[np.argsort(cells[:, 2])[-40:], :2]
    discs = np.linalg.norm(hottest[:, None] - cells[:, :2], axis=2) < 18.5  # 10 cm²
    highest = (discs @ cells[:, 2] / discs.sum(axis=1)).max()
    # The map is smoothed between samples, so its own mean over a disc falls a little short.
    assert 0.85 < highest / subject.results[-1].scores.seat.peak_kpa <= 1


def test_a_pack_has_every_kind_and_repeats_exactly(subject, tmp_path):
    first, second = (export_pack(tmp_path / "pack", EXPORTS, replace(subject)) for _ in range(2))
    assert (first.name, second.name) == ("pack", "pack_2")
    assert {path.stem for path in first.iterdir()} == set(EXPORTS)
    assert [path.name for path in first.iterdir() if path.read_bytes() != (second / path.name).read_bytes()] == []


def test_a_new_export_is_one_file_and_one_registration(subject, command, people_file, tmp_path, monkeypatch):
    (tmp_path / "toy_export.py").write_text(TOY_WRITER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(EXPORTS, "toy", ExportKind("Seat height", "toy_export:write", ("txt",)))
    api.export("toy", tmp_path / "a.txt", subject)
    assert (tmp_path / "a.txt").read_text() == preview("toy", subject).text == f"{subject.result.seat.height:.3f}"

    finished = command("design", people_file, "--out", "out", "--export", "toy", "--processes", 1, "--json")
    assert finished.status == 0 and finished.records
    for record in finished.records:
        height_mm = 1000 * float(Path(record["files"]["toy"]).read_text())
        assert height_mm == pytest.approx(record["dimensions_mm"]["seat_height"], abs=0.6)


def test_a_chair_with_parts_but_no_joints_has_a_cut_list_and_no_shop_pack(studio, man, subject, tmp_path):
    parts = subject.result.chair.parts
    segmented = Subject([studio.sit(man, SegmentedChair(parts))], ["a"])
    export("cut-list", tmp_path / "a.csv", segmented)
    assert sum(int(row["quantity"]) for row in rows_of(tmp_path / "a.csv")) == len(parts)
    with pytest.raises(InputError, match="Shop pack: the chair has parts but no joints"):
        export("shop", tmp_path / "a.pdf", segmented)


def test_a_pack_that_cannot_be_finished_leaves_nothing(studio, man, subject, tmp_path):
    mesh_only = Subject([studio.sit(man, studio.unconditioned(Design("implicit")))], ["a"])
    with pytest.raises(InputError, match="Shop pack: the chair is not divided into parts"):
        export_pack(tmp_path / "pack", ["chair", "shop"], mesh_only)
    with pytest.raises(ExportError, match="pack could not be written"):
        export_pack(tmp_path / "gone" / "pack", ["chair"], subject)
    assert not list(tmp_path.iterdir())


def test_step_reads_back_as_the_named_parts(subject, written):
    parts, solids = trimesh.load_scene(written("parts")).geometry, read_solids(written("step"))
    volumes = {name: solid.volume for name, solid in solids.items()}
    assert volumes == pytest.approx({name: mesh.volume for name, mesh in parts.items()}, rel=0.025)


def test_step_names_its_extra_if_that_is_missing(subject, tmp_path, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.reporting.exports.kinds.find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"\[cad\]"):
        export("step", tmp_path / "a.step", subject)


def test_names_stay_text(subject, written, tmp_path):
    report = text_of(written("report"))
    assert " ".join(AWKWARD) in report
    assert f"{subject.results[-1].discomfort:.2f}" in report
    write_ranking(tmp_path / "ranking.csv", subject.standings)
    assert [row["person"] for row in rows_of(tmp_path / "ranking.csv")] == ["'=1+1", "<b>$x^", "../x"]
    assert [file_stem(name) for name in (*AWKWARD, "..")] == ["1-1", "b-x", "x", "unnamed"]


def test_what_cannot_be_exported_says_why(studio, man, subject, tmp_path):
    mesh_only = Subject([studio.sit(man, studio.unconditioned(Design("implicit")))], ["a"])
    with pytest.raises(InputError, match="not divided into parts"):
        export("cut-list", tmp_path / "a.csv", mesh_only)
    with pytest.raises(InputError, match="must end in .pdf"):
        export("drawing", tmp_path / "a.png", subject)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["cutlist", "Report", "ranking", ""])
def test_an_unknown_kind_is_refused_with_the_known_ones(subject, tmp_path, kind):
    with pytest.raises(InputError, match=", ".join(EXPORTS)):
        export(kind, tmp_path / "a.pdf", subject)
    assert not list(tmp_path.iterdir())


def test_a_ranking_is_not_written_under_another_formats_name(subject, tmp_path):
    with pytest.raises(InputError, match="must end in .csv"):
        write_ranking(tmp_path / "ranking.xlsx", subject.standings)


@pytest.mark.parametrize(
    ("entered", "imperial", "printed"),
    [
        ({"stature": 1.7025, "weight": 74.0}, False, ["Stature 1702.5 mm entered", "Weight 74.0 kg entered"]),
        (
            {"stature": 70.125 * 0.0254, "weight": 163.5 * 0.45359237},
            True,
            ["Stature 70.125 in entered", "Weight 163.5 lb entered"],
        ),
        ({"stature": 1.7, "weight": 74.0}, True, ["Stature 66.9 in entered", "Weight 163 lb entered"]),
        ({"stature": 1.5, "inseam": 1.1}, False, ["Inseam 1100 mm entered", "could not be met: the body has"]),
    ],
)
def test_a_report_prints_what_was_entered_as_it_was_entered(studio, tmp_path, entered, imperial, printed):
    result = studio.sit(Person("Cy", "male", entered), studio.unconditioned(Design()))
    export("report", tmp_path / "a.pdf", Subject([result], ["a"], Units(imperial)))
    text = " ".join(text_of(tmp_path / "a.pdf").split())
    assert [words for words in printed if words not in text] == []


def test_a_report_of_two_people_and_settings_gives_each_their_own(studio, man, tmp_path):
    chair, woman = studio.unconditioned(Design()), Person("Di", "female", {"weight": 55.0})
    results = [studio.sit(man, chair), studio.sit(woman, chair, Support(footrest=0.0425))]
    export("report", tmp_path / "a.pdf", Subject(results, ["a", "b"]))
    text = " ".join(text_of(tmp_path / "a.pdf").split())
    assert (
        "the second on a bare, rigid surface, for everyday use, with soles of 25 mm and a footrest of 42.5 mm" in text
    )
    assert re.search("body of man .* 82.0 kg entered .* body of Di .* 55.0 kg entered", text)
