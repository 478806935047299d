import pytest
import trimesh

FAMILY = "name,age,stature_cm,OWD (cm)\nKit,6.5,118,\nAda,,163,0\nGran,82,156,9\n"


def test_body_shows_the_ages_and_a_stoop_that_may_be_zero(command, tmp_path):
    (tmp_path / "family.csv").write_text(FAMILY, encoding="utf-8")
    kit, ada, gran = command("body", "family.csv", "--json", "--out", "out", "--format", "ply").records
    assert (kit["age"], gran["age"]) == (6.5, 82) and "age" not in ada
    assert ada["entered"]["occiput_to_wall_mm"] == 0 and ada["unmet"] == []
    assert gran["achieved"]["occiput_to_wall_mm"] == pytest.approx(90, abs=3)
    assert [trimesh.load_mesh(each["files"]["seated"]).visual.kind for each in (kit, ada)] == ["vertex", None]
    header, first, *_ = command("body", "family.csv").out.splitlines()
    assert header.split()[:3] == ["person", "age", "stature"] and header.endswith("occiput to wall")
    assert first.split()[:3] == ["Kit", "6.5", "1180"]


def test_a_childs_stature_without_an_age_asks_for_one(command, tmp_path):
    (tmp_path / "family.csv").write_text(FAMILY.replace("6.5", ""), encoding="utf-8")
    finished = command("body", "family.csv")
    assert (finished.status, finished.out) == (2, "")
    assert "family.csv, row 2, stature_cm" in finished.err and "give the age" in finished.err


def test_everyone_is_told_what_to_measure_next(command, tmp_path):
    (tmp_path / "family.csv").write_text(FAMILY, encoding="utf-8")
    finished = command("design", "family.csv", "--measure-next")
    assert finished.status == 0 and (finished.out + finished.err).count("Measure next: ") == 3
