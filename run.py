"""Sets Body-Aware Studio up, if it is not yet, and runs it.

python run.py [ARGS]   runs `bodyaware-studio [ARGS]`
python run.py test     runs the tests
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Debian and Ubuntu packages, each with a library that it brings.
LIBRARIES = {
    "libgl1": "libGL.so.1",
    "libegl1": "libEGL.so.1",
    "libegl-mesa0": "libEGL_mesa.so.0",
    "libgl1-mesa-dri": "libGLX_mesa.so.0",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libfontconfig1": "libfontconfig.so.1",
    "libdbus-1-3": "libdbus-1.so.3",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
}
TEST_PROGRAMS = {"xvfb": "Xvfb", "xauth": "xauth"}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Standard output is kept for the product's records, so set-up talks on standard error."""
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return (
        subprocess.run(
            [str(word) for word in command], stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment
        ).returncode
        == 0
    )


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(testing: bool) -> None:
    """Only the window and the tests need these, so a failure is no reason to stop."""
    if sys.platform != "linux":
        return
    missing = [package for package, library in LIBRARIES.items() if not loads(library)]
    missing += [package for package, program in TEST_PROGRAMS.items() if testing and not shutil.which(program)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        say(f"The window needs your system's equivalents of these Debian packages: {' '.join(missing)}")
        return
    as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not as_root or (
        shutil.which("sudo") and subprocess.run([*as_root, "true"], capture_output=True).returncode == 0
    ):
        say(f"Installing system packages: {' '.join(missing)}")
        succeeds(*as_root, "apt-get", "update", "-qq")
        if succeeds(*as_root, "apt-get", "install", "-y", "-qq", *missing):
            return
    say(f"The window needs some system packages. Install them with:\n  sudo apt-get install {' '.join(missing)}")


def install_python_packages(testing: bool) -> None:
    wanted = hashlib.sha256(
        b"".join([bytes(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))])
    ).hexdigest()
    stamps = [VENV / f"installed-{kind}" for kind in ("product", "tests")[: 1 + testing]]
    if PYTHON.exists() and stamps[-1].exists() and stamps[-1].read_text() == wanted:
        return
    say("Setting up .venv. This needs the network once, and takes a few minutes.")
    has_pip = (
        PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0
    )
    if not has_pip and not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit("No virtual environment could be made. On Debian or Ubuntu: sudo apt-get install python3-venv")
    if not succeeds(
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "-c",
        ROOT / "constraints.txt",
        "-e",
        f"{ROOT}[dev]" if testing else ROOT,
    ):
        sys.exit("The dependencies could not be installed; pip's reason is above. Run this again once that is mended.")
    say("Compiling the simulator.")
    succeeds(PYTHON, "-m", "bodyaware_studio.cli.warm_up")
    for stamp in stamps:
        stamp.write_text(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python runs
        sys.exit("Body-Aware Studio needs Python 3.11 or newer.")
    testing = words[:1] == ["test"]
    if words[:1] not in (["body"], ["sit"], ["design"], ["train"], ["evaluate"], ["--help"]) or not PYTHON.exists():
        install_system_packages(testing)
    install_python_packages(testing)
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", *words[1:]] if testing else ["bodyaware_studio", *words])]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
