"""A child is drawn in clothes wherever a body is shown, and their age is as private as their measurements."""

import re
import zipfile

import numpy as np
import pypdf
import pytest
import trimesh
from PIL import ImageColor

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.io.meshes.formats import read_mesh, write_mesh
from bodyaware_studio.project.comparison import compare
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.exports.measuring_sheet import write_measuring_sheet
from bodyaware_studio.reporting.exports.previews import preview
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.reporting.rendering.palette import CHILD_JUMPER_COLOUR, TROUSERS_COLOUR
from bodyaware_studio.reporting.rendering.rasteriser import Camera, render
from bodyaware_studio.reporting.rendering.staging import stage_comparison
from bodyaware_studio.reporting.rendering.tape_guide import tape_guide
from bodyaware_studio.reporting.rendering.views import View

KIT = Person("Kit", "female", {"stature": 1.16, "weight": 21.0, "sit_bone_width": 0.085}, 6.5)


@pytest.fixture(scope="module")
def comparison(studio):
    return compare(studio, Document((KIT,), sides=("conditioned", "conditioned")))


@pytest.fixture(scope="module")
def subject(comparison):
    return Subject(comparison.results[1:], ["Her chair"])


def is_dressed(picture):
    """Return whether the jumper's colour and the trousers' each cover a fair share of the figure."""
    pixels = np.asarray(picture.convert("RGBA"), float).reshape(-1, 4)
    pixels = pixels[(pixels[:, 3] == 255) & (pixels[:, :3].min(axis=1) < 250), :3]
    hues = pixels / pixels.sum(axis=1, keepdims=True)
    cloths = [np.array(ImageColor.getrgb(colour)) for colour in (CHILD_JUMPER_COLOUR, TROUSERS_COLOUR)]
    return all((np.abs(hues - cloth / cloth.sum()).max(axis=1) < 0.01).mean() > 0.1 for cloth in cloths)


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


@pytest.mark.parametrize("view", [View.ON_CHAIR, View.ON_BODY, View.SITTER, View.STANDING, View.HOUSEHOLD])
def test_every_view_dresses_a_child(comparison, view):
    scene = stage_comparison(comparison, view, with_target=False, household=comparison.results)
    stages = [scene.set_stage] if scene.set_stage else scene.stages
    figures = [each for stage in stages for name, each in stage.drawables.items() if name.startswith("sitter")]
    assert len(figures) == 2
    for figure in figures:
        assert is_dressed(render([figure], Camera.framing(figure.mesh.vertices, (1, 0.2, 1), (120, 160))))


def test_the_camera_moves_in_for_a_child(studio, comparison, man):
    adult = compare(studio, Document((man,)))
    assert stage_comparison(comparison, View.STANDING, False).scale < 1
    assert {stage_comparison(adult, view, False).scale for view in View} == {1}


def test_a_childs_pressure_maps_are_cropped_without_losing_any_load(comparison):
    shown = stage_comparison(comparison, View.ON_CHAIR, False).stages[1].mats
    for part, whole in zip(shown, comparison.results[1].mats, strict=True):
        assert part.kpa.size < 0.8 * whole.kpa.size and part.kpa.sum() == pytest.approx(whole.kpa.sum(), rel=0.01)


@pytest.mark.parametrize("name", [name for name in MEASUREMENTS if name != "sit_bone_width"])
def test_the_tape_guide_dresses_a_child_and_keeps_its_tape_in_the_picture(comparison, name):
    guide = tape_guide(comparison.body, name)
    assert len(guide.tape) >= 2 and (guide.tape > 0).all() and (guide.tape < guide.picture.size).all()
    assert name == "occiput_to_wall" or is_dressed(guide.picture)  # that one ends at the waist


def test_the_skeletons_guides_show_the_size_that_was_entered(studio):
    def tape_length(name, value):
        person = Person("", "female", {"stature": 1.6, name: value}, 80)
        return np.ptp(tape_guide(studio.body(person), name).tape[:, 0])

    assert tape_length("sit_bone_width", 0.15) == pytest.approx(1.5 * tape_length("sit_bone_width", 0.1), rel=0.05)
    assert tape_length("occiput_to_wall", 0.12) == pytest.approx(2 * tape_length("occiput_to_wall", 0.06), rel=0.05)


@pytest.mark.parametrize("kind", ["standing", "body"])
def test_a_body_exports_preview_is_dressed(subject, kind):
    assert is_dressed(preview(kind, subject).pages[0]((300, 300)))


@pytest.mark.parametrize("suffix", ["glb", "ply", "3mf"])
def test_an_exported_child_has_the_clothes_colours_and_the_bodys_own_shape(subject, tmp_path, suffix):
    export("standing", path := tmp_path / f"kit.{suffix}", subject)
    write_mesh(plain := tmp_path / f"plain.{suffix}", subject.result.body.standing)
    assert np.array_equal(read_mesh(path)[0].triangles, read_mesh(plain)[0].triangles)
    if suffix == "3mf":
        model = zipfile.ZipFile(path).read("3D/3dmodel.model").decode()
        palette = [ImageColor.getrgb(code) for code in re.findall(r'displaycolor="(.+?)"', model)]
        colours = np.array(palette)[[int(index) for index in re.findall(r' p1="(\d+)"', model)]]
    else:
        colours = trimesh.load_mesh(path, process=False).visual.vertex_colors[:, :3]
        colours = 255 * (colours / 255) ** (1 / 2.2) if suffix == "glb" else colours
    for cloth in (CHILD_JUMPER_COLOUR, TROUSERS_COLOUR):
        assert (np.abs(colours - ImageColor.getrgb(cloth)).max(axis=1) < 4).mean() > 0.05


def test_only_the_report_gives_the_age_and_the_sit_bones(subject, tmp_path):
    texts = {}
    for kind in ("report", "proposal", "shop"):
        export(kind, path := tmp_path / f"{kind}.pdf", subject)
        texts[kind] = text_of(path).lower()
    assert [kind for kind, text in texts.items() if "6.5 years" in text] == ["report"]
    assert [kind for kind, text in texts.items() if "sit-bone width" in text] == ["report"]


@pytest.mark.parametrize("page", ["a4", "letter"])
def test_the_measuring_sheet_asks_for_the_age_the_stoop_and_the_sit_bones(studio, tmp_path, page):
    write_measuring_sheet(path := tmp_path / "sheet.pdf", studio, page=page)
    (sheet,) = pypdf.PdfReader(path).pages
    assert len(sheet.images) == 8
    assert all(title in text_of(path) for title in ("Age, in years", "Occiput to wall", "Sit-bone width"))
