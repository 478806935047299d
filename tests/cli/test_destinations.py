import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from bodyaware_studio.cli.main import main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links and /dev/full")


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--ranking people.csv", "overwrite the input people.csv"),
        ("--ranking ./folder/../people.csv", "overwrite the input people.csv"),
        ("--out new --ranking new/../people.csv", "overwrite the input people.csv"),
        ("--sheet oak.obj", "overwrite the input oak.obj"),
        pytest.param("--ranking soft.csv", "overwrite the input people.csv", marks=on_linux),
        pytest.param("--ranking hard.csv", "overwrite the input people.csv", marks=on_linux),
        pytest.param("--sheet soft.png", "overwrite the input oak.obj", marks=on_linux),
        pytest.param("--ranking here/people.csv", "overwrite the input people.csv", marks=on_linux),
        ("--ranking .", "is a folder"),
        ("--ranking read-only.csv", "is read-only"),
        pytest.param("--ranking astray.csv", "nowhere", marks=on_linux),
        ("--sheet folder", "is a folder"),
        ("--out a.png --sheet a.png", "is a folder"),
        ("--out new --ranking nowhere/r.csv", "no folder nowhere"),
        ("--sheet people.csv/a.png", "no folder people.csv"),
        ("--ranking r.xlsx", "must end in .csv"),
        ("--sheet x.obj", "must end in .png"),
        ("--out new --export cut-list --ranking new/01-oak-cut-list.csv", "kept for the exports"),
        ("--out people.csv", "people.csv"),
        (f"--ranking {'r' * 300}.csv", "rrr.csv"),
    ],
)
def test_a_bad_destination_is_refused_before_any_sit(command, people_file, chair_file, contents, words, named):
    Path("folder").mkdir()
    Path("read-only.csv").touch(0o444)
    if sys.platform == "linux":
        Path("hard.csv").hardlink_to("people.csv")
        Path("astray.csv").symlink_to("nowhere/ranking.csv")
        for link, target in {"soft.csv": "people.csv", "soft.png": chair_file, "here": "."}.items():
            Path(link).symlink_to(target)
    before = contents()
    finished = command("sit", "people.csv", chair_file, *words.split())
    assert (finished.status, finished.out, len(finished.err.splitlines())) == (2, "", 1)
    assert named in finished.err
    assert contents() == before and not Path("new").exists()


def test_named_files_may_go_into_the_folder_that_the_run_makes(command, people_file, chair_file):
    for _ in range(2):
        words = "--out a/b --ranking a/ranking.CSV --sheet a/b/sheet.JPEG"
        assert command("sit", people_file, chair_file, *words.split()).status == 0
    with Image.open("a/b/sheet.JPEG") as picture:
        assert picture.format == "JPEG"
    assert len(Path("a/ranking.CSV").read_text().splitlines()) == 3


@pytest.mark.parametrize("words", ["--out out", "--ranking ranking.csv", "--sheet sheet.png"])
def test_a_full_disk_gives_one_message_and_no_part_of_a_file(
    command, people_file, chair_file, contents, monkeypatch, words
):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents()
    monkeypatch.setattr(os, "fsync", full)
    finished = command("sit", people_file, chair_file, *words.split())
    assert (finished.status, len(finished.err.splitlines())) == (2, 1)
    assert words.split()[1] in finished.err and "No space left" in finished.err and ".part" not in finished.err
    assert contents() == before and not list(Path().glob("out/*"))


@on_linux
def test_a_full_standard_output_gives_one_message(command, people_file, monkeypatch):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "bodyaware_studio", "--help"]
        helped = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", full)
            built = command("body", people_file)
    message = "bodyaware-studio: Standard output could not be written: No space left on device.\n"
    assert (helped.returncode, helped.stderr) == (built.status, built.err) == (2, message)


@pytest.mark.parametrize(("words", "files"), [([], 0), (["--out", "out"], 4)])
def test_the_files_are_finished_even_if_the_tables_reader_leaves(command, people_file, monkeypatch, words, files):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["body", str(people_file), *words]) == 0
    assert len(list(Path().glob("out/*"))) == files
