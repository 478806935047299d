"""A generator that has only a class and a registration can be conditioned, and breaks nothing meanwhile."""

import subprocess
import sys
from pathlib import Path

from bodyaware_studio.generators.parts import PartsGenerator

# The stages are listed when they are imported, so the registration needs a process of its own.
SCRIPT = """
import sys
from dataclasses import replace
from bodyaware_studio.generators.registry import GENERATORS
GENERATORS["new"] = replace(GENERATORS["parts"], network="tests.training.test_new_generator:NewGenerator")

from bodyaware_studio.cli.main import main
from bodyaware_studio.training.recipes import DEFAULT_STAGES, SHIPPED
assert not [name for name in DEFAULT_STAGES + SHIPPED if name.startswith("new")]
sys.exit(main(sys.argv[1:]))
"""


class NewGenerator(PartsGenerator):
    @classmethod
    def load(cls, name):
        return super().load("parts")


def test_a_new_generator_is_conditioned_only_when_it_is_named(data, tmp_path):
    options = ["--data", data, "--out", tmp_path, "--checkpoints", tmp_path, "--effort", "0.002", "--processes", "1"]
    command = [sys.executable, "-c", SCRIPT, "train", "new-conditioning", *options]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    assert (tmp_path / "new-shape-warp.safetensors").exists()
