import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.parts_chair import PartsChair


@pytest.mark.parametrize(("as_mesh", "depths"), [(False, "180 mm to 396 mm"), (True, "120 mm to 480 mm")])
def test_a_childs_chair_shows_its_gaps_and_has_its_own_ranges(user, as_mesh, depths):
    window, child = user.start(), Person("Kim", "female", {"stature": 1.04}, age=4)
    chair = PartsChair(Blueprint.of(Style("legs", "pad"), {}))
    chair = (MeshChair(chair.surface) if as_mesh else chair).scaled(0.6)
    assert window.chair.soundness.gaps.isHidden()
    window.session.edit(lambda document: document.with_person(child).with_kept("Small", chair, side=1))
    user.go_to(window.chair.proportions)
    assert "A child's head could be trapped in the back" in window.chair.soundness.gaps.text()
    assert user.reads("Gaps for a child", "Structure")[1] == "head"
    assert window.chair.proportions.rows["seat_depth"][0].range_in_words == depths
