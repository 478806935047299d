import re
from dataclasses import replace
from pathlib import Path

import pytest

from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.groups import rank_chairs, shared_code
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import Cancelled
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.summary import comparison_rows, describe_comparison
from bodyaware_studio.scoring.objective import group_cost
from bodyaware_studio.scoring.support import Support


def refined(studio, person, design, progress=None, **locks):
    return refine(studio, design, [person], studio.code(design, person), Support(), Locks(locks), progress)


def test_refining_adds_arms_unless_they_were_refused(studio, man):
    assert studio.conditioned(Design(seed=1), man).tree.blueprint.style.arms == "none"
    assert refined(studio, man, Design(seed=1)).chair.tree.blueprint.style.arms == "open"


def test_refining_gives_the_same_chair_on_any_number_of_cores(studio, man, monkeypatch):
    programs = set()
    for cores in (1, 3):
        monkeypatch.setattr("bodyaware_studio.design.search.usable_cores", lambda cores=cores: cores)
        programs.add(refined(studio, man, Design(seed=3)).chair.program)
    assert len(programs) == 1


def test_refining_improves_and_keeps_the_chosen_style(studio, man):
    design = Design(seed=1, style={"arms": "none", "headrest": "none", "foot_rail": "none"})
    start, chair = studio.conditioned(design, man), refined(studio, man, design).chair
    assert studio.sit(man, chair).discomfort < studio.sit(man, start).discomfort
    assert studio.sit(man, chair).tipping.passes
    assert {name for name, _ in chair.parts} == {name for name, _ in start.parts}


@pytest.mark.parametrize("generator", ["parts", "points"])
def test_locks_hold(studio, man, generator):
    locks = {"seat_height": 0.46, "seat_depth": 0.42, "seat_width": 0.47, "back_angle": 102.0}
    result = refined(studio, man, Design(generator, 1), **locks)
    sizes = studio.prepared(result.chair).seat.dimensions
    assert result.complaints == []
    for name, value in locks.items():
        assert sizes[name] == pytest.approx(value, abs=0.25 if name == "back_angle" else 0.002)


def test_a_lock_that_cannot_hold_is_named(studio, man):
    width, angle = refined(studio, man, Design(style={"back": "none"}), seat_width=0.89, back_angle=100).complaints
    assert "Seat width cannot be held: the nearest" in width
    assert "this chair has none" in angle


def test_refining_stops_when_cancelled(studio, man):
    steps = []
    progress = Progress(lambda _, share: (steps.append(share), len(steps) == 3 and progress.cancel()))
    with pytest.raises(Cancelled):
        refined(studio, man, Design(), progress)
    assert len(steps) == 3


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_pose_warp_follows_the_target(studio, man, generator):
    upright, reclined = (PRESETS[name].pose() for name in ("upright", "reclined"))
    design = Design(generator, 1, style={"back": "pad"})  # no one reclines on a stool
    for_upright, for_reclined = (
        studio.sit(man, studio.conditioned(replace(design, pose=tuple(pose)), man)) for pose in (upright, reclined)
    )
    assert for_upright.pose_error_cm(upright) < 0.6 * for_reclined.pose_error_cm(upright)
    assert for_reclined.pose_error_cm(reclined) < 0.6 * for_upright.pose_error_cm(reclined)


def test_one_chair_for_a_group_beats_one_members_own(studio, extremes):
    people, design = [extremes[0], extremes[2]], Design(seed=0, style={"arms": "open"})
    chairs = {
        "hers": studio.conditioned(design, people[0]),
        "shared": studio.build(design, shared_code(studio, design, people, Support()), people),
    }
    costs = {name: group_cost([studio.sit(each, chair).cost() for each in people]) for name, chair in chairs.items()}
    assert costs["shared"] < 0.7 * costs["hers"]
    best, other = rank_chairs(studio, people, chairs, Support())
    assert (best.chair, len(best.discomforts)) == ("shared", 2)
    assert other.worst_first[0].person == people[1].name


def test_the_summary_says_what_changed_and_calls_a_tie(studio, man):
    high, right, nearly = (studio.sit(man, plain_chair(height, 0.43, back_angle=100)) for height in (0.52, 0.41, 0.405))
    assert re.match(
        r"In the second chair the seat is 110 mm lower, for your shins\. Discomfort is \d+% lower and the peak",
        describe_comparison((high, right), Units()),
    )
    assert "would feel alike" in describe_comparison((right, nearly), Units())
    assert "presses under the thighs" in describe_comparison((right, high), Units())
    assert [comparison_rows(pair, Units())[0].better for pair in ((high, right), (right, high), (right, nearly))] == [
        1,
        -1,
        0,
    ]


def test_the_documented_api_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert {path.name for path in tmp_path.iterdir()} == {"chair.stl", "shop.pdf"}
