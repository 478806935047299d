"""Every name that the API page of release 0.2.0 shows, called as that page shows it."""

import inspect
from operator import attrgetter

import pytest

from bodyaware_studio import api

PARAMETERS = {
    "Person": "name sex entered",
    "Studio": "model device",
    "Studio.body": "self person",
    "Studio.unconditioned": "self design person",
    "Studio.conditioned": "self design person support",
    "Studio.for_average": "self design person support",
    "Studio.sit": "self person chair support",
    "Studio.code": "self design person support",
    "Design": "generator seed strength pose style locks wood blend_with blend aim back_from",
    "Support": "surface footrest use table shoe cushion pose",
    "Plywood": "thickness cutter length width",
    "Subject": "results titles units",
    "Units": "imperial",
    "read_people": "path",
    "read_chair": "path",
    "read_smpl_model": "path",
    "verdict": "result",
    "as_ribs": "result",
    "safe_ranges": "chair locks sitter_kg",
    "refine": "studio design people",
    "carve": "studio chair people support locks",
    "what_was_fitted": "before after",
    "rank_chairs": "studio people chairs support",
    "few_sizes": "studio people support",
    "matching_set": "studio design people support",
    "refined_set": "studio made",
    "carved_set": "studio made",
    "worth_measuring": "studio design person support",
    "write_measuring_sheet": "path studio units page",
    "export": "kind path subject",
    "export_pack": "folder kinds subject mesh_format",
}
CLIENT = api.Person("Client", "female", {"stature": 1.58, "weight": 61.0})
DESIGN = api.Design("parts", seed=7, style={"arms": "open"}, locks=api.Locks({"seat_height": 0.42}), wood="ash")
SUPPORT = api.Support(use="lounge", cushion=api.Surface.parse("foam:30:40"))


def has(value, names):
    return all(attrgetter(name)(value) is not None for name in names.split())


@pytest.fixture(scope="module")
def result(studio):
    return studio.sit(CLIENT, studio.conditioned(DESIGN, CLIENT, SUPPORT), SUPPORT)


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_keep_their_names_and_order(name):
    wanted = PARAMETERS[name].split()
    assert list(inspect.signature(attrgetter(name)(api)).parameters)[: len(wanted)] == wanted


def test_the_tables_and_errors_are_there():
    assert "stature" in api.MEASUREMENTS and "base" in api.STYLES and "seat_height" in api.PROPORTIONS
    assert "ash" in api.WOODS and "lounge" in api.USES and issubclass(api.InputError, api.StudioError)
    assert len(api.read_pose("relaxed")) == 69


def test_a_result_has_its_attributes(studio, result):
    assert has(studio.body(CLIENT), "achieved unmet standing seated")
    assert isinstance(result, api.Assessment) and isinstance(result.chair, api.Chair)
    assert has(result, "sit.status sit.reason scores.advice scores.rising scores.discomfort scores.seat.peak_kpa")
    assert has(result, "support pose_note seat.height fit tipping is_sound mats seated_body")
    assert has(result.strength, "holds utilisation weakest rated_kg") and "Calculated" in api.verdict(result)
    assert has(result.chair, "solid.vertices solid.faces parts program tree.blueprint tree.parts tree.joints tree.mass")
    board = api.board_chair(seat_height=0.45)
    assert board.tree is None and board.carving is None and studio.sit(CLIENT, board).strength is None


def test_the_searches_give_what_they_gave(studio, result, man):
    refined = api.refine(studio, DESIGN, [CLIENT], studio.code(DESIGN, CLIENT, SUPPORT), SUPPORT, api.Locks({}))
    assert has(refined, "chair complaints")
    carved = api.carve(studio, result.chair, [CLIENT], api.Support())
    assert 0 <= carved.carving.depth_at(0.05, -0.1) <= carved.carving.deepest
    assert "carved" in api.what_was_fitted(studio.sit(CLIENT, result.chair), studio.sit(CLIENT, carved))
    (ranked,) = api.rank_chairs(studio, [CLIENT], {"hers": result.chair}, SUPPORT)
    assert has(ranked, "chair mean_discomfort fit_share worst_first")
    best = api.few_sizes(studio, [CLIENT, man])[0]
    assert best.share >= 0.5 and has(best.sizes[0], "height depth width people")
    made = api.matching_set(studio, api.Design(), [CLIENT, man])
    assert len(made.chairs) == len(made.seated(studio)) == 2
    assert has(api.worth_measuring(studio, api.Design(), CLIENT)[0], "measurement metres moves")
    assert has(api.as_ribs(result, api.Plywood(0.018, 0.006, 2.44, 1.22)), "result sheets warning")


def test_a_subject_is_exported_and_read_back(result, tmp_path):
    options = {"page": "letter", "plywood": api.Plywood(), "unfitted": result, "household": (), "personal": True}
    subject = api.Subject([result], ["Client's chair"], units=api.Units(imperial=False), **options)
    folder = api.export_pack(tmp_path / "pack", ["chair", "program"], subject, mesh_format="stl")
    api.export("drawing", folder / "drawing.pdf", subject)
    assert api.read_chair(folder / "program.txt").program == result.chair.program
    assert api.read_chair(folder / "chair.stl", api.FileFrame(units="mm")).tree is None
