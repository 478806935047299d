import ctypes
import os
import shutil
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from bodyaware_studio.errors import ExportError
from bodyaware_studio.io import atomic, scratch
from bodyaware_studio.io.atomic import atomic_write, write_bytes
from bodyaware_studio.io.scratch import scratch_folder

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and locks on folders")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "client.csv").write_bytes(b"old")
    return path


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@on_posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode_and_gets_a_new_date(path, mode):
    path.chmod(mode)
    os.utime(path, (0, 0))
    with atomic_write(path) as stream:
        stream.write(b"new")
        assert [mode_of(each) & 0o077 for each in path.parent.glob(".*.part")] == [0]
    assert (path.read_bytes(), mode_of(path), names_in(path.parent)) == (b"new", mode, [path.name])
    assert path.stat().st_mtime > 0


@on_posix
def test_a_new_file_has_the_usual_mode_unless_it_is_private(path):
    write_bytes(usual := path.with_name("usual"), b"")
    write_bytes(private := path.with_name("private"), b"", private=True)
    assert (mode_of(usual), mode_of(private)) == (mode_of(path), 0o600)


@as_root
def test_a_replaced_file_keeps_its_owner_and_its_group(path):
    os.chown(path, 1234, 5678)
    write_bytes(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


@as_root
@pytest.mark.parametrize(("before", "after"), [(0o660, 0o600), (0o664, 0o644)])
def test_a_group_that_cannot_be_kept_passes_its_rights_to_no_other(path, monkeypatch, before, after):
    def refuse(*_, **__):
        raise PermissionError

    os.chown(path, 0, 5678)
    path.chmod(before)
    monkeypatch.setattr(shutil, "chown", refuse)
    write_bytes(path, b"new")
    assert mode_of(path) == after


@pytest.mark.parametrize("mode", [0o444, 0o400])
def test_a_read_only_file_is_refused_even_to_root(path, mode):
    path.chmod(mode)
    with pytest.raises(ExportError, match="client.csv could not be written: it is read-only"):
        write_bytes(path, b"new")
    assert (path.read_bytes(), names_in(path.parent)) == (b"old", [path.name])


def test_a_file_that_only_others_may_write_is_refused(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(ExportError, match="read-only"):
        write_bytes(path, b"new")


@on_posix
def test_links_are_followed_and_stay_links(path, tmp_path):
    (tmp_path / "links").mkdir()
    first, second, dangling = (tmp_path / "links" / name for name in ("first", "second", "dangling"))
    for link, target in ((first, "second"), (second, "../client.csv"), (dangling, "../missing.csv")):
        link.symlink_to(target)
    path.chmod(0o600)
    write_bytes(first, b"new")
    write_bytes(dangling, b"made")
    assert (path.read_bytes(), mode_of(path), (tmp_path / "missing.csv").read_bytes()) == (b"new", 0o600, b"made")
    assert first.is_symlink() and second.is_symlink() and dangling.is_symlink()


@on_posix
@pytest.mark.parametrize("make", [os.mkdir, lambda path: os.mkfifo(path), lambda path: path.symlink_to(path.name)])
def test_what_is_not_a_file_is_left_alone(tmp_path, make):
    make(path := tmp_path / "odd")
    before = path.lstat()
    with pytest.raises(ExportError, match="odd could not be written"):
        write_bytes(path, b"new")
    assert path.lstat().st_ino == before.st_ino


@pytest.mark.parametrize("succeeds", [True, False])
def test_windows_is_asked_to_keep_the_access_rights(path, monkeypatch, succeeds):
    asked = []

    def replace_file(replaced, replacement, *_):
        asked.append(replaced)
        return succeeds and bool(shutil.move(replacement, replaced))

    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=SimpleNamespace(ReplaceFileW=replace_file)), False)
    for module in (atomic, scratch):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    write_bytes(path, b"new")
    assert (asked, path.read_bytes(), names_in(path.parent)) == ([str(path.resolve())], b"new", [path.name])


@on_posix
def test_what_a_killed_write_leaves_goes_with_the_next_write(path):
    script = (
        "import os, pathlib, sys\n"
        "from bodyaware_studio.io.atomic import write_bytes\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "write_bytes(pathlib.Path(sys.argv[1]), b'new')"
    )
    write_bytes(path, b"old")
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert len(names_in(path.parent)) == 2 and path.read_bytes() == b"old"
    write_bytes(path.with_name("other.csv"), b"")
    assert names_in(path.parent) == ["client.csv", "other.csv"]


def test_leftovers_whose_writer_is_unknown_go_once_they_are_old(path, tmp_path):
    of_another_computer, of_an_old_release = tmp_path / ".00000000-0123456789ab.part", tmp_path / ".0123456789ab.part"
    of_another_computer.mkdir()
    for each in (of_another_computer / "draft", of_an_old_release, tmp_path / ".film.part"):
        each.touch()
    write_bytes(path, b"new")
    assert len(names_in(tmp_path)) == 4
    for each in tmp_path.iterdir():
        os.utime(each, (time.time() - 7200,) * 2)
    write_bytes(path, b"new")
    assert names_in(tmp_path) == [".film.part", "client.csv"]


def test_writes_that_are_under_way_are_never_swept(tmp_path):
    with scratch_folder(tmp_path) as folder, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: write_bytes(tmp_path / str(number % 4), b"new"), range(200)))
        assert folder.is_dir()
    assert names_in(tmp_path) == ["0", "1", "2", "3"]
