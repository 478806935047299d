import pytest

from bodyaware_studio.api import read_chair
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes import isolated


@pytest.mark.parametrize(("suffix", "message"), [("usdz", r"\[usd\]"), ("step", r"\[cad\]"), ("FBX", "Blender")])
def test_a_format_that_needs_more_software_says_which(tmp_path, monkeypatch, suffix, message):
    monkeypatch.setattr("bodyaware_studio.io.meshes.formats.find_spec", lambda _: None)
    (path := tmp_path / f"chair.{suffix}").write_text("a chair")
    with pytest.raises(InputError, match=rf"chair\.{suffix}: .*{message}"):
        read_chair(path)


def test_a_reader_that_crashes_or_never_ends_does_not_take_the_program_with_it(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(
        "import os, threading\ncrash = lambda *_: os.abort()\nhang = lambda *_: threading.Event().wait()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ChildProcessError):
        isolated.read_in_child("faulty:crash", b"")
    monkeypatch.setattr(isolated, "TIME_LIMIT_S", 1)
    with pytest.raises(InputError, match="over 1 s"):
        isolated.read_in_child("faulty:hang", b"")
