import pytest

HARD_EASY_RISE = ("--seed", 1, "--use", "easy-rise", "--style", "seat=solid")  # it has no arms until the use adds them


def test_design_gives_every_control(command, people_file):
    records = command("design", people_file, *HARD_EASY_RISE, "--controls", "--json").records
    variants = {record["variant"]: record for record in records[:5]}
    assert list(variants) == ["unconditioned", "equipped", "handbook", "average", "conditioned"]
    assert "There are arms" in variants["equipped"]["fitted"] and "seat is" in variants["handbook"]["fitted"]


def test_design_gives_the_control_the_carving_and_the_reasons(command, people_file):
    words = ["design", people_file, *HARD_EASY_RISE, "--average", "--refine", "--carve"]
    records = command(*words, "--json", "--out", "out", "--export", "program").records
    variants = {record["variant"]: record for record in records[:5]}
    assert list(variants) == ["unconditioned", "average", "conditioned", "refined", "carved"]
    assert "There are arms, to push on" in variants["conditioned"]["fitted"] and "fitted" not in records[0]
    carved = variants["carved"]
    assert 5 < carved["carved_mm"] <= 25 and carved["seat"]["peak_kpa"] < 0.85 * variants["refined"]["seat"]["peak_kpa"]
    for file in (carved["files"]["program"], carved["files"]["chair"]):
        again = command("sit", people_file, file, "--use", "easy-rise", "--json").records[0]
        assert again["seat"]["peak_kpa"] == pytest.approx(carved["seat"]["peak_kpa"], rel=0.05)


def test_the_table_explains_only_when_asked(command, people_file):
    plain, told = (
        command("design", people_file, "--use", "desk", *more).out.splitlines() for more in ([], ["--explain"])
    )
    assert len(told) == len(plain) + 2 and any("a footrest of" in line for line in told)


def test_one_seat_is_carved_for_a_group(command, people_file):
    records = command("design", people_file, "--together", "--carve", "--style", "seat=solid", "--json").records
    for conditioned, carved in (records[1:3], records[4:6]):
        assert carved["seat"]["peak_kpa"] < 0.9 * conditioned["seat"]["peak_kpa"]
    assert records[2]["dimensions_mm"] == records[5]["dimensions_mm"]


def test_the_papers_target_and_another_back(command, people_file):
    plain, fitted, *_ = command("design", people_file, "--target", "paper", "--json").records
    assert fitted["comfort_loss_kpa"] < plain["comfort_loss_kpa"]
    own, mixed = (
        command("design", people_file, "--generator", "points", "--json", *more).records[0]
        for more in ([], ["--back-from", 9])
    )
    assert own["dimensions_mm"] != mixed["dimensions_mm"]
    assert "not to both" in command("design", people_file, "--target", "paper", "--pose", "upright").err
