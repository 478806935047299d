from dataclasses import replace
from pathlib import Path

from bodyaware_studio.design.request import DEFAULT_VARIANTS
from bodyaware_studio.project.comparison import chair_named
from bodyaware_studio.project.file import read_project
from bodyaware_studio.project.migration import SEEDS_HAVE_CHANGED

DATA = Path(__file__).parents[1] / "data"


def test_a_project_of_0_2_0_shows_its_chairs_and_keeps_their_style_when_it_is_edited(studio):
    remarks = []
    document, _ = read_project(DATA / "version-4.bodyaware", remarks.append)
    assert remarks == [SEEDS_HAVE_CHANGED]
    shown = [chair_named(studio, document, name) for name in DEFAULT_VARIANTS]
    assert shown == list(document.stored_chairs.values())
    saved = shown[1].tree.blueprint.style
    assert (saved.tradition, saved.seat) == ("none", "solid")

    barefoot = replace(document, support=replace(document.support, shoe=0.0))
    assert barefoot.existing_chair("conditioned") is None
    for edited, was in (
        (barefoot, shown[0]),
        (document.as_made_for("Reading chair"), document.kept_chairs["Reading chair"]),
    ):
        old, new = (chair.tree.blueprint.style for chair in (was, chair_named(studio, edited, "conditioned")))
        assert (new.tradition, new.base, new.back) == ("none", old.base, old.back)


def test_a_current_project_opens_without_a_remark():
    remarks = []
    read_project(DATA / "version-5.bodyaware", remarks.append)
    assert not remarks
