"""run.py, copied into an empty folder, with stand-ins for the machine and for every program that it starts."""

import importlib.util
import io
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


class Terminal(io.StringIO):
    def isatty(self):
        return True


def on_linux(clone, fails=lambda line: False, stdin=None, user=1000, libraries=()):
    """Returns run.py, and a list that gains each command that it starts and each line that it says."""
    run, events = load(clone), []

    def start(words, **_):
        events.append(line := " ".join(words))
        return subprocess.CompletedProcess(words, int(fails(line)))

    run.sys = SimpleNamespace(platform="linux", stdin=stdin, stderr=Terminal(), exit=run.sys.exit)
    run.os = SimpleNamespace(environ={}, geteuid=lambda: user)
    run.shutil = SimpleNamespace(which=lambda program: program)
    run.subprocess = SimpleNamespace(run=start, DEVNULL=None)
    run.loads, run.say = libraries.__contains__, events.append
    return run, events


@pytest.mark.parametrize(
    ("user", "stdin", "command"),
    [
        (0, None, "apt-get"),
        (1000, Terminal("Yes\n"), "sudo apt-get"),
        (1000, Terminal("n\n"), None),
        (1000, Terminal("\n"), None),
        (1000, Terminal(""), None),
        (1000, io.StringIO("y\n"), None),
        (1000, None, None),
    ],
)
def test_only_root_or_a_typed_yes_installs_system_packages(clone, user, stdin, command):
    run, events = on_linux(clone, stdin=stdin, user=user)
    run.install_system_packages(testing=False)
    started = [line.partition(" -")[0] for line in events if line.startswith(("sudo", "apt-get"))]
    assert started == ([f"{command} update", f"{command} install"] if command else [])
    assert ("Install them with:" in events[-1]) == (command is None)


@pytest.mark.parametrize(
    ("failing", "libraries", "steps"),
    [
        ({"installed"}, (), ["own sources", "the rest"]),
        ({"installed", "own sources"}, (), ["own sources", "CPU index", "the rest"]),
        ({"installed", "own sources", "CPU index"}, (), ["own sources", "CPU index", "warning", "the rest"]),
        ({"installed"}, ("libcuda.so.1",), ["warning", "the rest"]),
        (set(), (), ["the rest"]),
    ],
)
def test_cuda_is_fetched_only_with_a_driver_or_as_a_last_resort_and_after_a_warning(clone, failing, libraries, steps):
    marks = {
        "--index-url": "CPU index",
        "torch==2.13.0+cpu": "own sources",
        "version('torch')": "installed",
        "gigabytes of CUDA": "warning",
        " -e ": "the rest",
    }

    def step_of(line):
        return next((step for mark, step in marks.items() if mark in line), None)

    run, events = on_linux(clone, lambda line: step_of(line) in failing, libraries=libraries)
    run.VENV.mkdir()
    assert run.fill_venv(testing=False)
    assert [step for step in map(step_of, events) if step not in (None, "installed")] == steps
