"""A project in which an existing chair is fitted."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.measuring import worth_measuring
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.run import run
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.project.comparison import chair_named, unfitted_version
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import fitting
from bodyaware_studio.project.ranking import rank_document
from tests.io.textured_chair import chair_scene, saved
from tests.project.files import open_project, save_project
from tests.project.test_project import rewritten

LOCKS = Locks({"seat_width": 0.5})


def fitting_oak(chair=None):
    return fitting(Document().with_kept("Oak", chair or plain_chair(0.48, 0.45)), "Oak").with_locks(LOCKS)


def with_fitted_kept(studio, document):
    return document.with_kept("Hers", chair_named(studio, document, "conditioned"), None, document.brief(False))


def reopened(document, tmp_path):
    save_project(tmp_path / "a.bodyaware", document)
    return open_project(tmp_path / "a.bodyaware")


def test_the_original_its_locks_and_its_appearance_are_saved_once(studio, tmp_path):
    oak = read_chair(saved(tmp_path / "oak.glb", chair_scene()))
    document = with_fitted_kept(studio, fitting_oak(oak))
    opened = reopened(document, tmp_path)
    original, hers = opened.kept_chairs.values()
    assert opened.original.chair is opened.briefs["Hers"].original.chair is original
    assert (opened.locks, opened.choices.locks, opened.changed_since("Hers")) == (LOCKS, Locks(), [])
    assert opened.chair_digest("conditioned") == document.chair_digest("conditioned")
    assert hers.appearance is original.appearance and hers.appearance.to_bytes() == oak.appearance.to_bytes()
    assert zipfile.ZipFile(tmp_path / "a.bodyaware").read("meshes.safetensors").count(oak.appearance.images[0]) == 1


def test_an_original_that_was_removed_is_saved_for_its_copies(studio, tmp_path):
    document = with_fitted_kept(studio, fitting_oak())
    opened = reopened(document.without_kept("Oak"), tmp_path)
    assert (list(opened.kept_chairs), opened.stored_chairs, opened.original) == (["Hers"], {}, None)
    restored = opened.as_made_for("Hers")
    assert (restored.original.name, restored.locks) == ("Oak", LOCKS)
    assert np.array_equal(restored.original.chair.surface.vertices, document.original.chair.surface.vertices)


def test_a_childs_copy_keeps_its_scale(tmp_path):
    document = fitting_oak()
    small = MeshChair(document.original.chair.surface.scaled(0.9), scale=0.9)
    assert (
        reopened(document.with_kept("Hers", small, 1, document.brief(False)), tmp_path).kept_chairs["Hers"].scale == 0.9
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"original": {"name": "Oak", "chair": 7}}, "fits a chair that it does not hold"),
        ({"sides": ["handbook", "conditioned"]}, "a chair that it does not hold"),
        ({"original_locks": {"seat_height": 9.0}}, "seat_height"),
    ],
)
def test_a_damaged_original_is_refused(tmp_path, damage, message):
    save_project(path := tmp_path / "a.bodyaware", fitting_oak())
    with pytest.raises(InputError, match=message):
        open_project(rewritten(path, tmp_path / "b.bodyaware", lambda fields: fields | damage))


def test_renaming_the_original_renames_its_variants_but_renaming_a_duplicate_does_not(studio):
    document = with_fitted_kept(studio, fitting_oak()).with_copy("Oak").with_renamed("Oak copy", "Twin")
    assert document.label("conditioned") == "Oak, fitted" and document.without_kept("Twin").original
    renamed = document.with_renamed("Oak", "Gran's")
    assert renamed.label("conditioned") == "Gran's, fitted" and renamed.briefs["Hers"].original.name == "Gran's"
    assert not renamed.changed_since("Hers")


def test_showing_a_kept_chair_brings_back_the_design_that_made_it(studio):
    generated = Document().with_choices(seed=5).with_side(0, "handbook")
    document = with_fitted_kept(studio, fitting_oak())
    document = document.with_kept("Seeded", studio.unconditioned(generated.design), None, generated.brief(False))
    seeded = document.as_made_for("Seeded")
    assert (seeded.original, seeded.design, seeded.changed_since("Hers")[0]) == (None, generated.design, "the original")
    again = seeded.with_side(0, "handbook").as_made_for("Hers")
    assert (again.sides, again.locks, again.choices.seed) == (("unconditioned", "Hers"), LOCKS, 5)


def test_two_originals_never_share_a_stored_chair():
    other = fitting_oak(plain_chair(0.4, 0.45))
    assert len({each.chair_digest("conditioned") for each in (fitting_oak(), other, other.without_original())}) == 3


def test_the_proposal_and_the_ranking_use_the_original(studio):
    document = fitting_oak()
    assert unfitted_version(studio, document, "conditioned").chair is document.original.chair
    assert {each.chair for each in rank_document(studio, document).standings} == {
        "Oak",
        "Oak, fitted for Average woman",
    }


def test_a_locked_size_of_an_original_is_not_worth_measuring_for(studio):
    document, person = fitting_oak(), Person("", "female", {"stature": 1.6})
    found = worth_measuring(studio, document.design, person, original=document.original.chair)
    assert "popliteal_height" in [each.measurement for each in found]
    assert all(each.moves["seat_width"] == 0 and "arm_height" not in each.moves for each in found)


def test_a_request_fits_an_original_and_has_no_controls_for_it(studio, man):
    request = Request([man], original=(oak := plain_chair(0.36, 0.36)))
    result = run(request, studio)
    assert result.chair("unconditioned") is oak and result.sit().discomfort < result.sit("unconditioned").discomfort
    with pytest.raises(InputError, match="made from a seed"):
        replace(request, variants=["handbook"])


def test_a_carving_keeps_its_place_and_its_scale(tmp_path):
    carving = replace(Carving.of(np.full((ROWS, COLUMNS), 0.004), -0.2, 0.7), middle_x=0.03)
    document = Document().with_kept("Carved", MeshChair(plain_chair(0.3, 0.3).surface, carving, 0.7))
    again = reopened(document, tmp_path).kept_chairs["Carved"].carving
    assert vars(again) == vars(carving)
