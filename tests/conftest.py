import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.cli.main import main
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.ui.application import keep_triton_out

keep_triton_out()  # the tests train and open windows in one process
use_one_thread()
# Seeded, and never timed. A test's examples may share its fixtures.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def studio():
    return Studio(device="cpu")


@pytest.fixture(scope="session")
def man():
    return Person("man", "male", {"stature": 1.76, "weight": 82.0})


@pytest.fixture(scope="session")
def extremes():
    return [
        Person("short and thin", "female", {"stature": 1.41, "weight": 33.0}),
        Person("short and heavy", "female", {"stature": 1.55, "weight": 118.0}),
        Person("tall and heavy", "male", {"stature": 1.92, "weight": 165.0}),
        Person("tallest", "male", {"stature": 2.10, "weight": 92.0}),
    ]


@pytest.fixture(scope="session")
def display():
    """A virtual screen on Linux, so that no test window opens on anyone's desktop."""
    if sys.platform != "linux":
        yield
        return
    if not shutil.which("Xvfb"):
        pytest.fail("The window's tests need Xvfb: sudo apt-get install xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-terminate", "5"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
    yield  # the server ends by itself when its last client, this process, has gone


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch, studio):
    """Runs the command line in an empty folder. It shares one body builder, which takes a second to make."""
    monkeypatch.chdir(tmp_path)
    builder, make = studio.builder, type(studio.builder)
    monkeypatch.setattr("bodyaware_studio.design.studio.BodyBuilder", lambda model: make(model) if model else builder)

    def run(*words):
        status = main([str(word) for word in words])
        return Finished(status, *capsys.readouterr())

    return run


@pytest.fixture
def people_file(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("name,sex,stature_cm,weight_kg\nAda,female,152,49\nBo,male,191,96\n", encoding="utf-8")
    return path
