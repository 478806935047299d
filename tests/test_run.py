"""run.py, copied into an empty folder, with stand-ins for the machine and for every program that it starts."""

import importlib.util
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[1]


def load(folder):
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    assert module.VENV.is_relative_to(folder)
    return module


@pytest.fixture
def clone(tmp_path):
    (folder := tmp_path.resolve() / "clone").mkdir()
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def on_machine(clone, python=(3, 12, 4), system="linux", machine="x86_64", libc=("glibc", "2.36"), **others):
    run = load(clone)
    bits, build = others.get("bits", 64), others.get("build", "")
    run.sys = SimpleNamespace(version_info=python, platform=system, maxsize=2 ** (bits - 1) - 1, exit=run.sys.exit)
    run.platform = SimpleNamespace(
        machine=lambda: machine,
        libc_ver=lambda: libc,
        mac_ver=lambda: (others.get("macos", "15.1"),),
        python_implementation=lambda: others.get("implementation", "CPython"),
    )
    run.sysconfig = SimpleNamespace(get_config_var=others.get, get_platform=lambda: build)
    run.subprocess = None
    return run


@pytest.mark.parametrize(
    ("machine", "named"),
    [
        ({"python": (3, 10, 9)}, "Python 3.10.9"),
        ({"python": (3, 15, 0)}, "Python 3.15.0"),
        ({"python": (3, 14, 1)}, "Python 3.14.1"),
        ({"python": (3, 14, 2), "Py_GIL_DISABLED": 1}, "free-threaded"),
        ({"implementation": "PyPy"}, "PyPy"),
        ({"system": "win32", "machine": "AMD64", "bits": 32}, "32-bit"),
        ({"system": "win32", "machine": "ARM64", "build": "win-arm64"}, "Windows on ARM"),
        ({"system": "darwin"}, "Intel Mac"),
        ({"system": "darwin", "machine": "arm64", "macos": "13.6.1"}, "macOS 13.6.1"),
        ({"libc": ("glibc", "2.31")}, "glibc 2.34"),
        ({"libc": ("glibc", "2.4")}, "glibc 2.34"),
        ({"machine": "aarch64"}, "glibc 2.39"),
        ({"libc": ("", "")}, "without glibc"),
        ({"machine": "ppc64le"}, "ppc64le"),
        ({"system": "freebsd14"}, "freebsd14"),
    ],
)
def test_a_machine_without_wheels_is_told_before_anything_is_done(clone, machine, named):
    with pytest.raises(SystemExit, match=f"no wheels for .*{named}"):
        on_machine(clone, **machine).main(["doctor"])
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize(
    "machine",
    [
        {"python": (3, 11, 0), "libc": ("glibc", "2.34")},
        {"python": (3, 14, 2), "machine": "aarch64", "libc": ("glibc", "2.39")},
        {"system": "darwin", "machine": "arm64", "macos": "14.0"},
        {"system": "darwin", "machine": "arm64", "macos": "26"},
        {"system": "win32", "machine": "AMD64", "build": "win-amd64"},
        {"system": "win32", "machine": "ARM64", "build": "win-amd64"},
    ],
)
def test_a_machine_with_wheels_is_let_through(clone, machine):
    run = on_machine(clone, **machine)
    assert (run.python_obstacle(), run.system_obstacle()) == ("", "")


def test_the_limits_are_those_of_the_present_pins():
    """If this fails, look up the new pins' wheels, and bring run.py's limits and docs/install.md into line."""
    pins = set((ROOT / "constraints.txt").read_text().split())
    assert {"torch==2.13.0", "PySide6_Essentials==6.12.1", "networkx==3.6.1"} <= pins


def set_up(folder, pip=lambda: 0):
    """The steps that set-up takes. The stand-in for an environment's Python is a file that says what ails it."""
    run, steps = load(folder), []

    def start(words, **_):
        line, status = " ".join(words[1:]), 0
        if line.startswith("-m venv"):
            steps.append("make")
            run.PYTHON.parent.mkdir(parents=True)
            run.PYTHON.write_text("")
            run.PYTHON.with_name("activate").write_bytes(bytes(run.VENV))
        elif line.startswith("-m pip"):
            steps.append("install")
            status = pip()
        else:
            ailments = run.PYTHON.read_text().split()
            status = int(any(word in line for word in ailments))
        return subprocess.CompletedProcess(words, status)

    run.subprocess = SimpleNamespace(run=start, DEVNULL=None)
    run.install_python_packages(testing=False)
    return steps


def change_the_pins(clone):
    (clone / "constraints.txt").write_text("numpy==9")


def test_a_sound_environment_is_kept_with_what_the_user_added(clone):
    assert set_up(clone) == ["make", "install"]
    assert set_up(clone) == []
    change_the_pins(clone)
    with pytest.raises(SystemExit, match="could not be installed"):
        set_up(clone, pip=lambda: 1)
    assert set_up(clone) == ["install"]


def test_an_interrupted_install_is_made_afresh(clone):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        set_up(clone, interrupted)
    assert set_up(clone) == ["make", "install"]
    assert set_up(clone) == []


def test_a_moved_environment_is_made_afresh(clone):
    set_up(clone)
    assert set_up(clone.rename(clone.with_name("moved"))) == ["make", "install"]


def test_an_environment_whose_python_has_gone_is_made_afresh(clone):
    set_up(clone)
    load(clone).PYTHON.unlink()
    assert set_up(clone) == ["make", "install"]


@pytest.mark.parametrize(
    ("fails_at", "new_pins", "steps"),
    [
        ("bodyaware_studio pip", False, ["make", "install"]),  # the system's Python was upgraded under it
        ("pip", True, ["make", "install"]),
        ("sys.version", True, ["make", "install"]),
        ("bodyaware_studio", True, ["install", "make", "install"]),  # a package is half unpacked
    ],
)
def test_a_foreign_or_broken_environment_is_made_afresh(clone, fails_at, new_pins, steps):
    set_up(clone)
    load(clone).PYTHON.write_text(fails_at)
    if new_pins:
        change_the_pins(clone)
    assert set_up(clone) == steps
    assert set_up(clone) == []


def test_a_link_to_another_projects_environment_costs_that_project_nothing(clone, tmp_path):
    (theirs := tmp_path / "theirs").mkdir()
    (theirs / "pyvenv.cfg").touch()
    try:
        (clone / ".venv").symlink_to(theirs)
    except OSError:
        pytest.skip("this system allows no links")
    assert set_up(clone) == ["make", "install"]
    assert [path.name for path in theirs.iterdir()] == ["pyvenv.cfg"]
