"""A seed is upholstered for some uses, so a project must tell its unconditioned chairs apart by use."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

from bodyaware_studio.project.comparison import chair_named, unfitted_version
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import with_fabric
from bodyaware_studio.scoring.support import Support
from tests.project.files import open_project, save_project

LOUNGE = Document(support=Support(use="lounge"))


def is_padded(chair):
    return chair.tree.blueprint.style.padded


def test_a_saved_unconditioned_chair_is_shown_only_in_its_own_use_and_takes_a_new_fabric(studio, tmp_path):
    chair = chair_named(studio, LOUNGE, "unconditioned").with_parameters({"back_foam": 0.038}, {})
    stored = replace(LOUNGE, stored_chairs={LOUNGE.chair_digest("unconditioned"): chair})
    save_project(path := tmp_path / "lounge.bodyaware", stored)
    opened = open_project(path)
    assert chair_named(studio, opened, "unconditioned").program == chair.program
    assert not is_padded(chair_named(studio, replace(opened, support=Support()), "unconditioned"))
    covered = chair_named(studio, with_fabric(opened, "plum-velvet"), "unconditioned").tree.blueprint
    assert covered == replace(chair.tree.blueprint, fabric="plum-velvet")


def test_a_kept_chair_is_compared_with_its_seed_as_styled_for_its_own_use(studio):
    for made, tried in ((LOUNGE, Support()), (Document(), LOUNGE.support)):
        chair, brief = chair_named(studio, made, "conditioned"), replace(made.brief(for_group=False), named=True)
        unfitted = unfitted_version(studio, replace(made.with_kept("Kept", chair, 1, brief), support=tried), "Kept")
        assert is_padded(unfitted.chair) == is_padded(chair) == (made is LOUNGE) and unfitted.support.use == tried.use


def test_a_lounge_project_of_release_0_2_keeps_its_hard_chairs(studio, tmp_path):
    old = Path(__file__).parents[1] / "data" / "version-4.bodyaware"
    with zipfile.ZipFile(old) as source, zipfile.ZipFile(path := tmp_path / "lounge.bodyaware", "w") as copy:
        fields = json.loads(source.read("project.json"))
        fields["support"] |= {"use": "lounge", "table_m": None, "foam_mm": 0.0, "cushion_mm": 0.0}
        copy.writestr("project.json", json.dumps(fields))
        copy.writestr("meshes.safetensors", source.read("meshes.safetensors"))
    opened = open_project(path)
    assert opened.existing_chair("unconditioned").program == open_project(old).existing_chair("unconditioned").program
    assert not is_padded(chair_named(studio, opened, "conditioned"))
