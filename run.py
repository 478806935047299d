"""Sets Body-Aware Studio up, if it is not yet, and runs it.

python run.py [ARGS]   runs `bodyaware-studio [ARGS]`
python run.py test     runs the tests
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "installing"  # left behind if pip is stopped halfway

# What the pins in constraints.txt have wheels for. Look again when torch's or PySide6's pin changes.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)  # numpy; torch
EXCLUDED_PYTHON = (3, 14, 1)  # networkx
OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}  # PySide6
OLDEST_MACOS = "14.0"  # torch and PySide6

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
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def agrees(question: str) -> bool:
    """Only a yes that is typed at a terminal counts. Piped input may be meant for the product, and is left unread."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def succeeds(*command: object, quietly: bool = False) -> bool:
    """Standard output is kept for the product's records, so set-up talks on standard error."""
    output = subprocess.DEVNULL if quietly else sys.stderr
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    words = [str(word) for word in command]
    finished = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment)
    return finished.returncode == 0


def older(version: str, oldest: str) -> bool:
    found, least = ([int(number) for number in f"{each}.0".split(".")[:2]] for each in (version, oldest))
    return found < least


def python_obstacle() -> str:
    """Why the pinned dependencies cannot be installed for this Python, or nothing."""
    version = tuple(sys.version_info[:3])
    if not OLDEST_PYTHON <= version[:2] <= NEWEST_PYTHON or version == EXCLUDED_PYTHON:
        this = "Python {}.{}.{}".format(*version)
    elif platform.python_implementation() != "CPython":
        this = platform.python_implementation()
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        this = "a free-threaded Python"
    elif sys.maxsize < 2**32:
        this = "a 32-bit Python"
    else:
        return ""
    wanted = "{}.{} to {}.{}, except {}.{}.{}".format(*OLDEST_PYTHON, *NEWEST_PYTHON, *EXCLUDED_PYTHON)
    return f"{this}. Run this with the standard 64-bit Python {wanted}"


def system_obstacle() -> str:
    """Why the pinned dependencies cannot be installed on this system, or nothing."""
    machine = platform.machine()
    if sys.platform == "win32":
        # The build counts, not the processor: Windows on ARM also runs x64 programs.
        return "Python for Windows on ARM. Use the x64 Python" if sysconfig.get_platform() == "win-arm64" else ""
    if sys.platform == "darwin":
        if machine != "arm64":
            return "an Intel Mac. If this Mac has Apple silicon, use an arm64 Python and not Rosetta"
        release = platform.mac_ver()[0]
        return f"macOS {release}. They need {OLDEST_MACOS} or newer" if release and older(release, OLDEST_MACOS) else ""
    if sys.platform != "linux" or machine not in OLDEST_GLIBC:
        return f"{sys.platform} on {machine}. They need Windows, macOS, or Linux on {' or '.join(OLDEST_GLIBC)}"
    library, release = platform.libc_ver()
    if library != "glibc" or older(release, OLDEST_GLIBC[machine]):
        this = f"with glibc {release}" if library == "glibc" else "without glibc, such as Alpine"
        return f"a Linux {this}. On {machine} they need glibc {OLDEST_GLIBC[machine]} or newer"
    return ""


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
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    question = f"The window needs these system packages: {' '.join(missing)}\nInstall them with sudo apt-get?"
    if not as_root or (shutil.which("sudo") and agrees(question)):
        say(f"Installing system packages: {' '.join(missing)}")
        succeeds(*as_root, "apt-get", "update", "-qq")
        if succeeds(*as_root, "apt-get", "install", "-y", "-qq", *missing):
            return
    say(f"The window needs some system packages. Install them with:\n  sudo apt-get install {' '.join(missing)}")


def venv_runs(code: str) -> bool:
    """Isolated, so that nothing is found for merely lying in the working folder."""
    try:
        return subprocess.run([str(PYTHON), "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:  # it is missing, or is another system's program
        return False


def venv_can_be_updated() -> bool:
    """Whether it is whole, and was made by this Python in this place. If so, what the user added to it is kept."""
    activate = PYTHON.with_name("activate")  # like all of its scripts, this holds the path at which it was made
    return (
        not UNFINISHED.exists()
        and activate.is_file()
        and bytes(VENV) in activate.read_bytes()
        and venv_runs(
            f"import pip.__main__, sys; assert sys.prefix != sys.base_prefix and sys.version == {sys.version!r}"
        )
    )


def make_venv() -> None:
    try:
        if VENV.is_symlink():
            VENV.unlink()  # what it points to may serve another project
        elif VENV.exists():
            say("The .venv here is half made, was moved, or belongs to another Python. Making it afresh.")
            shutil.rmtree(VENV)
    except OSError as error:
        sys.exit(f"{VENV} could not be removed ({error.strerror}). Remove it, and run this again.")
    # If the old environment was active, sys.executable has just gone with it.
    if not succeeds(getattr(sys, "_base_executable", sys.executable), "-m", "venv", VENV):
        sys.exit("No virtual environment could be made. On Debian or Ubuntu: sudo apt-get install python3-venv")


def install_cpu_torch(version: str) -> bool:
    """Looks wherever pip is set up to look, and then in PyTorch's own index. It soon gives up on one that is silent."""
    # Its dependencies come with the others, from the usual index.
    install = [PYTHON, "-m", "pip", "install", "--no-deps", "--retries", 1, "--timeout", 8, f"torch=={version}+cpu"]
    return succeeds(*install, quietly=True) or succeeds(*install, "--index-url", TORCH_CPU_INDEX, quietly=True)


def choose_torch() -> None:
    """PyPI's torch for Linux brings CUDA, which is of no use without an NVIDIA driver. An installed build is kept."""
    pin = re.search(r"^torch==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    if sys.platform != "linux" or pin is None:
        return
    if venv_runs(f"from importlib.metadata import version; assert version('torch').split('+')[0] == {pin[1]!r}"):
        return
    if loads("libcuda.so.1"):
        reason = "This machine has an NVIDIA driver"
    else:
        say("No NVIDIA driver was found. Fetching the CPU build of PyTorch.")
        if install_cpu_torch(pin[1]):
            return
        reason = "The CPU build could not be fetched"
    say(f"{reason}, so PyTorch comes from PyPI, with several gigabytes of CUDA libraries. Ctrl+C stops this.")


def fill_venv(testing: bool) -> bool:
    """Whether the product then loads: pip takes a half-unpacked package for an installed one."""
    UNFINISHED.touch()
    choose_torch()
    project = f"{ROOT}[dev]" if testing else ROOT
    installed = succeeds(PYTHON, "-m", "pip", "install", "--quiet", "-c", ROOT / "constraints.txt", "-e", project)
    UNFINISHED.unlink()
    if not installed:
        sys.exit("The dependencies could not be installed; pip's reason is above. Run this again once that is mended.")
    return succeeds(PYTHON, "-I", "-c", "import bodyaware_studio.api")


def install_python_packages(testing: bool) -> None:
    wanted = hashlib.sha256(
        b"".join([bytes(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))])
    ).hexdigest()
    stamps = [VENV / f"installed-{kind}" for kind in ("product", "tests")[: 1 + testing]]
    stamped = stamps[-1].exists() and stamps[-1].read_text() == wanted and not UNFINISHED.exists()
    if stamped and venv_runs("import bodyaware_studio"):
        return
    say("Setting up .venv. This needs the network once, and takes a few minutes.")
    if not (venv_can_be_updated() and fill_venv(testing)):
        make_venv()
        if not fill_venv(testing):
            sys.exit("The dependencies were installed but do not load; the reason is above.")
    say("Compiling the simulator.")
    succeeds(PYTHON, "-m", "bodyaware_studio.cli.warm_up")
    for stamp in stamps:
        stamp.write_text(wanted)


def main(words: list[str]) -> int:
    obstacle = python_obstacle() or system_obstacle()  # no `:=`, so that an old Python gets this far
    if obstacle:
        sys.exit(f"Body-Aware Studio cannot be set up: its dependencies have no wheels for {obstacle}.")
    testing = words[:1] == ["test"]
    if (
        words[:1] not in (["body"], ["sit"], ["design"], ["fit"], ["train"], ["evaluate"], ["--help"])
        or not PYTHON.exists()
    ):
        install_system_packages(testing)
    install_python_packages(testing)
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", *words[1:]] if testing else ["bodyaware_studio", *words])]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("Stopped.")
        sys.exit(130)
