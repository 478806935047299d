import contextlib
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.body.pose import POSE_SIZE, PRESETS
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import LOCK_RANGES, Locks
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.mesh_chair import MeshChair, SegmentedChair
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.design.request import VARIANTS
from bodyaware_studio.design.specification import LARGEST_SEED, DesignChoices
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.formats import read_mesh, write_mesh
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.io.poses.formats import read_pose, write_pose
from bodyaware_studio.io.suffixes import MESH_FORMATS
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.project.comparison import compare
from bodyaware_studio.project.digests import seed_digest
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.schema import FORMAT_VERSION
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export
from bodyaware_studio.scoring.support import SETTING_RANGES, Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import FOAM_ILD_RANGE, FOAM_THICKNESS_RANGE_MM, Surface
from bodyaware_studio.training.parts_corpus import ANY_STYLE, sample_corpus
from bodyaware_studio.ui import work
from bodyaware_studio.ui.project_file import FileVersion
from tests.project.files import open_project, save_project

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1.bodyaware"
VERSION_4, VERSION_5 = (VERSION_1.with_name(f"version-{number}.bodyaware") for number in (4, 5))

# A chair is named after its file, and the bytes of a file's name that are not Unicode arrive as lone surrogates.
names = st.text(st.characters() | st.just("\udce9"), max_size=8) | st.sampled_from(
    ["Refined", "Conditioned", "average", "../a"]
)
people = st.builds(
    Person,
    names,
    st.sampled_from([None, "female", "male"]),
    st.fixed_dictionaries(
        {},
        optional={
            name: st.floats(MEASUREMENTS[name].low, MEASUREMENTS[name].high) for name in ("stature", "hip", "wrist")
        },
    ),
    st.none() | st.floats(14, 100),  # at which any adult's sizes are served
)
meshes = st.builds(
    lambda numbers: Mesh(np.reshape(numbers, (3, 3)), np.array([[0, 1, 2]])),
    st.lists(st.floats(-2, 2), min_size=9, max_size=9),
)
segmented = st.builds(SegmentedChair, st.lists(st.tuples(names, meshes), min_size=1, max_size=2).map(tuple), names)
chairs = (
    st.builds(MeshChair, meshes)
    | segmented
    | st.integers(0, 99).map(lambda seed: PartsChair.of(draft(sample_corpus(1, seed, ANY_STYLE)[0][0])))
)
foams = st.builds(Surface, st.just(0.0) | st.floats(*FOAM_THICKNESS_RANGE_MM), st.floats(*FOAM_ILD_RANGE))
choices = st.builds(
    DesignChoices,
    generator=st.sampled_from(list(GENERATORS)),
    seed=st.integers(0, LARGEST_SEED),
    strength=st.floats(0, 1),
    locks=st.builds(
        Locks,
        st.fixed_dictionaries({}, optional={name: st.floats(*ends) for name, ends in list(LOCK_RANGES.items())[:6]}),
    ),
    style=st.fixed_dictionaries(
        {}, optional={slot: st.sampled_from(STYLES[slot]) for slot in ("base", "back", "arms")}
    ),
    wood=st.sampled_from(list(WOODS)),
    blend_with=st.integers(0, LARGEST_SEED),
    blend=st.floats(0, 1),
    aim=st.sampled_from(["use", "paper"]),
    back_from=st.none() | st.integers(0, LARGEST_SEED),
)
changes = {
    "choices": choices,
    "fit_to_pose": st.booleans(),
    "pose": st.floats(-3, 3).map(lambda last: tuple(np.linspace(0, last, POSE_SIZE).tolist())),
    "sit_in_pose": st.booleans(),
    "support": st.builds(
        Support,
        surface=foams,
        footrest=st.just("auto") | st.floats(*SETTING_RANGES["footrest"]),
        use=st.sampled_from(list(USES)),
        table=st.none() | st.floats(*SETTING_RANGES["table"]),
        shoe=st.floats(*SETTING_RANGES["shoe"]),
        cushion=foams,
    ),
    "body_model": st.none() | st.builds(ModelFile, names, st.binary(min_size=32, max_size=32).map(bytes.hex)),
}


@st.composite
def documents(draw):
    """Chairs are kept between changes, so that some of them are stale."""
    group = tuple(draw(st.lists(people, min_size=1, max_size=3)))
    document = Document(group, draw(st.integers(0, len(group) - 1)), **draw(st.fixed_dictionaries(changes)))
    for _ in range(draw(st.integers(0, 3))):
        brief = draw(st.sampled_from([None, document.brief(False), document.brief(True)]))
        document = document.with_kept(draw(names), draw(chairs), draw(st.sampled_from([None, 0, 1])), brief)
        document = replace(document, **draw(st.fixed_dictionaries({}, optional=changes)))
    if draw(st.booleans()):
        document = document.with_set([(draw(chairs), document.brief(False)) for _ in range(2)])
    return replace(document, stored_chairs={document.chair_digest(draw(st.sampled_from(list(VARIANTS)))): draw(chairs)})


def contents(named_chairs):
    return [
        (
            name,
            chair.program,
            chair.tree.blueprint if chair.tree else [part for part, _ in chair.parts],
            [
                (mesh.vertices.tolist(), mesh.faces.tolist())
                for mesh in (chair.surface, *(mesh for _, mesh in (() if chair.tree else chair.parts)))
            ],
        )
        for name, chair in named_chairs.items()
    ]


@settings(max_examples=60)
@given(documents())
def test_any_document_comes_back_whole(tmp_path, document):
    save_project(tmp_path / "a.bodyaware", document)
    opened = open_project(tmp_path / "a.bodyaware")
    assert replace(opened, kept_chairs=document.kept_chairs) == document
    assert repr(opened.body_model) == repr(document.body_model)
    assert contents(opened.kept_chairs) == contents(document.kept_chairs)
    assert contents(opened.stored_chairs) == contents(document.stored_chairs)
    assert any(opened.chair_digest(variant) in opened.stored_chairs for variant in VARIANTS)
    assert list(map(opened.changed_since, opened.kept_chairs)) == list(
        map(document.changed_since, document.kept_chairs)
    )


@pytest.mark.parametrize(
    ("change", "for_one", "for_group"),
    [
        ({"current": 1}, ["the body"], []),
        ({"people": (Person("Renamed", "female"), Person("Bo", "male"))}, [], []),
        ({"people": (Person("Ada", "female"), Person("Bo", "male", {"hip": 1.1}))}, [], ["the group"]),
        ({"people": (Person("Ada", "female", {"hip": 1.1}), Person("Bo", "male"))}, ["the body"], ["the group"]),
        ({"support": Support(footrest=0.1)}, ["the setting"], ["the setting"]),
        ({"choices": DesignChoices(locks=Locks({"seat_height": 0.4}))}, ["the locked sizes"], ["the locked sizes"]),
        ({"body_model": ModelFile("a.pkl", "0" * 64)}, ["the body model"], ["the body model"]),
        ({"choices": DesignChoices(seed=1), "fit_to_pose": True}, ["the style", "the pose"], ["the style", "the pose"]),
        ({"pose": (0.0,) * POSE_SIZE, "sides": ("All", "One")}, [], []),
    ],
)
def test_a_fitted_chair_is_stale_just_when_what_it_was_made_for_changes(change, for_one, for_group):
    document, chair = Document((Person("Ada", "female"), Person("Bo", "male"))), plain_chair(0.4, 0.4)
    for name, brief in (("One", document.brief(False)), ("All", document.brief(True)), ("Imported", None)):
        document = document.with_kept(name, chair, brief=brief)
    changed = replace(document, **change)
    assert list(map(changed.changed_since, changed.kept_chairs)) == [for_one, for_group, []]


def test_save_then_open_gives_the_same_geometry_and_scores_even_after_retraining(studio, man, tmp_path, monkeypatch):
    document = Document(
        (Person("=1+1"), man),
        1,
        choices=DesignChoices(seed=9, strength=0.8, locks=Locks({"seat_height": 0.45})),
        fit_to_pose=True,
        support=Support(Surface(40, 30), 0.02),
    )
    document = document.with_kept("../box", plain_chair(0.44, 0.4))
    before = compare(studio, document)
    work.save(studio, None, FileVersion(tmp_path / "a.bodyaware", None), document)
    opened = open_project(tmp_path / "a.bodyaware")
    assert replace(opened, kept_chairs=document.kept_chairs) == document
    assert np.array_equal(
        opened.kept_chairs["../box"].surface.vertices, document.kept_chairs["../box"].surface.vertices
    )
    monkeypatch.setattr(studio, "conditioned", None)
    monkeypatch.setattr(studio, "variant", None)  # no generator may be asked
    for first, second in zip(before.results, compare(studio, opened).results, strict=True):
        assert np.array_equal(first.chair.solid.vertices, second.chair.solid.vertices)
        assert (first.scores, first.chair.program) == (second.scores, second.chair.program)


def test_version_1_opens_whole(studio):
    document = open_project(VERSION_1)
    assert [person.name for person in document.people] == ["Small", "Tall"]
    assert (document.person.entered, document.choices.seed, document.choices.locks.values) == (
        {"stature": 1.9},
        8,
        {"seat_height": 0.45},
    )
    assert (str(document.support.surface), list(document.kept_chairs)) == ("foam:40:30", ["Box"])
    assert compare(studio, document).chairs[1] is document.stored_chairs[document.chair_digest("conditioned")]
    assert (document.body_model, document.briefs) == (None, {})
    assert (document.support.shoe, document.support.use, document.support.table_height) == (0, "everyday", None)


def rewritten(source, path, change):
    """Copy a project to `path`, with `change` applied to its fields."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", json.dumps(change(json.loads(old.read("project.json")))))
        archive.writestr("meshes.safetensors", old.read("meshes.safetensors"))
    return path


@pytest.mark.parametrize("keyed_by_origin", [True, False])
def test_version_1_saved_again_opens_whole(tmp_path, keyed_by_origin):
    original = document = open_project(VERSION_1)
    if not keyed_by_origin:
        keys = (seed_digest(variant, document.design, document.person, None) for variant in document.sides)
        document = replace(document, stored_chairs=dict(zip(keys, document.stored_chairs.values(), strict=True)))
    save_project(saved := tmp_path / "a.bodyaware", document)
    path = rewritten(saved, tmp_path / "b.bodyaware", lambda fields: fields | {"keyed_by_origin": keyed_by_origin})
    opened = open_project(path)
    assert replace(opened, kept_chairs=original.kept_chairs) == original
    assert contents(opened.stored_chairs) == contents(original.stored_chairs)


@pytest.mark.parametrize(("released", "under_table"), [(VERSION_4, None), (VERSION_5, 0.64)])
def test_a_released_project_is_saved_again_whole_and_finds_its_chairs(tmp_path, released, under_table):
    def fields(path):
        text = zipfile.ZipFile(path).read("project.json")
        unused = rb'"(age|scale|appearance|original)": null|"original_locks": {}|"fabric": "rust-linen"'
        changed_between_formats = rb' *"(program|version|under_table_m)": .*\n|,\n *(' + unused + b")"
        # The style that a seed gave is saved as a choice, and is part of a generated chair's digest.
        return re.sub(changed_between_formats + rb'|"style": {[^}]*}|"name": "[0-9a-f]{20}"', b"", text)

    save_project(path := tmp_path / "a.bodyaware", document := open_project(released))
    assert fields(path) == fields(released)
    assert document.support.under_table == open_project(path).support.under_table == under_table
    assert list(document.stored_chairs) == [document.chair_digest(name) for name in ("unconditioned", "conditioned")]


def test_an_apron_is_part_of_what_a_chair_was_made_for():
    document = open_project(VERSION_5)
    assert document.as_made_for("Over an apron").support.under_table == 0.64
    plain = replace(document, support=replace(document.support, under_table=None))
    assert plain.chair_digest("conditioned") not in plain.stored_chairs
    assert plain.chair_digest("unconditioned") in plain.stored_chairs


def test_version_4_opens_whole():
    document = open_project(VERSION_4)
    assert list(document.kept_chairs) == ["Small, set 1", "Tall, set 1", "Reading chair", "Board"]
    assert document.current_set == ["Small, set 1", "Tall, set 1"]
    assert [document.sitter_of(name) for name in document.kept_chairs] == [0, 1, 1, None]
    assert [document.changed_since(name) for name in document.kept_chairs] == [[], [], [], []]
    assert document.as_made_for("Reading chair").support.use == "lounge"
    assert document.as_made_for("Small, set 1").support == Support(use="dining", table=0.75, footrest="auto")
    assert document.kept_chairs["Tall, set 1"].tree.blueprint.wood == "cherry"


def test_an_old_chair_named_like_a_new_variant_is_still_shown(tmp_path):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(tmp_path / "a.bodyaware", "w") as archive:
        fields = json.loads(old.read("project.json").replace(b'"Box"', b'"average"'))
        archive.writestr("project.json", json.dumps(fields | {"sides": ["average", "conditioned"]}))
        archive.writestr("meshes.safetensors", old.read("meshes.safetensors"))
    document = open_project(tmp_path / "a.bodyaware")
    assert (list(document.kept_chairs), document.sides) == (["average 2"], ("average 2", "conditioned"))


def test_a_named_chair_of_release_0_2_0_gives_up_the_name_of_a_later_variant(tmp_path):
    with zipfile.ZipFile(VERSION_4) as old, zipfile.ZipFile(tmp_path / "a.bodyaware", "w") as archive:
        fields = json.loads(old.read("project.json").replace(b'"Reading chair"', b'"handbook"'))
        archive.writestr("project.json", json.dumps(fields | {"sides": ["average", "handbook"]}))
        archive.writestr("meshes.safetensors", old.read("meshes.safetensors"))
    before, document = open_project(VERSION_4), open_project(tmp_path / "a.bodyaware")
    assert document.sides == ("average", "handbook 2") and len(document.kept_chairs) == len(before.kept_chairs)
    assert document.kept_chairs["handbook 2"].program == before.kept_chairs["Reading chair"].program
    assert document.briefs["handbook 2"] == before.briefs["Reading chair"]


def test_a_saved_conditioned_chair_gives_way_when_its_use_changes():
    document = open_project(VERSION_1)
    lounging = replace(document, support=replace(document.support, use="lounge"))
    assert lounging.chair_digest("unconditioned") == document.chair_digest("unconditioned")
    assert lounging.chair_digest("conditioned") not in lounging.stored_chairs
    assert lounging.chair_digest("average") != lounging.chair_digest("conditioned")


@pytest.mark.parametrize(
    ("version", "cause"),
    [(FORMAT_VERSION + 1, "newer"), (2, "format 2, of a dev"), (3, "format 3, of a dev"), (0, "damaged")],
)
def test_a_version_that_was_never_released_is_refused(tmp_path, version, cause):
    with pytest.raises(InputError, match=cause):
        open_project(rewritten(VERSION_4, tmp_path / "a.bodyaware", lambda fields: fields | {"version": version}))


def test_being_killed_during_a_save_loses_nothing(tmp_path):
    save_project(path := tmp_path / "a.bodyaware", Document().with_choices(seed=1))
    script = (
        "import os, pathlib, sys\n"
        "from bodyaware_studio.project.document import Document\n"
        "from tests.project.files import save_project\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "save_project(pathlib.Path(sys.argv[1]), Document().with_choices(seed=2))"
    )
    assert subprocess.run([sys.executable, "-c", script, path], cwd=Path(__file__).parents[2]).returncode == 9
    assert open_project(path).choices.seed == 1


@pytest.mark.parametrize("suffix", ["bodyaware", "csv", "json", "pose.json", "npz", *MESH_FORMATS])
def test_damaged_files_raise_only_our_own_errors(tmp_path, suffix):
    path, pose = tmp_path / f"file.{suffix}", PRESETS["upright"].pose()
    write, read = {
        "bodyaware": (lambda: save_project(path, Document().with_kept("Box", plain_chair(0.4, 0.4))), open_project),
        "csv": (
            lambda: path.write_text('name,sex,stature_cm,weight_kg\n"a",female,160,55.5\nb,m,180,80\n'),
            read_people,
        ),
        "json": (lambda: path.write_text('[{"name": "a", "sex": "male", "stature_cm": 170.5}]'), read_people),
        "pose.json": (lambda: write_pose(path, pose), lambda path: read_pose(str(path))),
        "npz": (lambda: np.savez(path, poses=pose[None, 3:]), lambda path: read_pose(str(path))),
    }.get(suffix, (lambda: write_mesh(path, plain_chair(0.4, 0.4).surface), read_mesh))
    write()
    sound, random, refused = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0), 60
    for attempt in range(60):
        damaged = sound[: random.integers(1, len(sound))] if attempt % 3 == 0 else sound.copy()
        if attempt % 3:
            damaged[random.integers(len(sound), size=3)] = random.integers(256, size=3)
        path.write_bytes(damaged.tobytes())
        with contextlib.suppress(InputError):
            read(path)
            refused -= 1
    assert refused > 10


def test_the_parts_that_version_1_saved_are_still_exported_and_are_not_called_checked(studio, tmp_path):
    results = compare(studio, open_project(VERSION_1)).results
    for kind, name in (("parts", "a.glb"), ("cut-list", "a.csv"), ("program", "a.txt")):
        export(kind, tmp_path / name, Subject(results, ["", ""]))
    assert results[1].strength is None and "reflect(front_leg)" in (tmp_path / "a.txt").read_text(encoding="utf-8")
    assert re.search(r"seat_board,1,.*not checked", (tmp_path / "a.csv").read_text(encoding="utf-8-sig"))
