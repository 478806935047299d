import errno
import multiprocessing
import runpy
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import torch

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.cli import batch
from bodyaware_studio.training import workers
from bodyaware_studio.ui.graphics_check import GraphicsCheck

SPEC = Path(__file__).parents[2] / "packaging" / "bundle.spec"


class WindowsPipe:
    """Once it is empty and its writer has gone, `poll` raises, where elsewhere it leaves that to `recv`."""

    def __init__(self, answers):
        self._answers = list(answers)

    def poll(self):
        if not self._answers:
            raise BrokenPipeError(errno.EPIPE, "The pipe has been ended")
        return True

    def recv(self):
        return self._answers.pop(0)


@pytest.mark.parametrize(
    ("answers", "renderer", "problem"),
    [
        (["Qt", "a card"], "a card", ""),
        (["Qt"], "", "The window needs OpenGL 3"),
        ([], "", "Qt could not open the dis"),
    ],
)
def test_the_graphics_check_reads_a_windows_pipe_to_its_end(monkeypatch, answers, renderer, problem):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(multiprocessing, "Pipe", lambda duplex: (WindowsPipe(answers), None))
    monkeypatch.setattr(multiprocessing, "get_context", MagicMock())
    check = GraphicsCheck()
    assert (check.problem()[:25], check.renderer) == (problem, renderer)


def test_only_standard_outputs_broken_pipe_ends_a_command_quietly(command, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.ui.application.open_window", lambda project: WindowsPipe([]).poll())
    finished = command()
    assert finished.status == 2 and "The pipe has been ended" in finished.err


def test_a_program_without_a_console_still_runs(command, people_file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert command("body", people_file, "--out", "out").status == 0
    assert len(list(Path("out").iterdir())) == 4


@pytest.mark.parametrize(("system", "console"), [("darwin", False), ("win32", True), ("linux", True)])
def test_only_the_macos_bundle_has_no_console(monkeypatch, tmp_path, system, console):
    tools = {name: MagicMock() for name in ("Analysis", "PYZ", "EXE", "COLLECT", "BUNDLE")}
    (tmp_path / "bodyaware-studio").mkdir()
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "PyInstaller.utils.hooks", MagicMock())
        patch.setattr(sys, "path", list(sys.path))
        patch.setattr(sys, "platform", system)
        runpy.run_path(str(SPEC), tools | {"SPECPATH": SPEC.parent, "DISTPATH": tmp_path})
    assert tools["EXE"].call_args.kwargs["console"] is console
    assert tools["BUNDLE"].called is not console


def record_pools(monkeypatch, module):
    """Returns a list that gains the start method of each pool that the module makes. The pools do no work."""
    methods = []

    def pool(_count, context, *_):
        methods.append(context.get_start_method())
        return MagicMock()

    monkeypatch.setattr(module, "ProcessPoolExecutor", pool)
    return methods


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("first_on_gpu", "method"), [(0, "spawn"), (1, "spawn"), (None, "fork")])
def test_a_batch_never_forks_once_a_job_has_started_cuda(monkeypatch, first_on_gpu, method):
    methods, done = record_pools(monkeypatch, batch), []
    monkeypatch.setattr(batch, "_MIN_PARALLEL_SECONDS", {"fork": 0, "spawn": 0})
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: first_on_gpu in done)
    list(batch.for_each_person(lambda number, _: done.append(number), MagicMock(), [Person()] * 5, 2))
    assert (done, methods) == ([0, 1], [method])


def test_training_never_forks(monkeypatch):
    methods = record_pools(monkeypatch, workers)
    workers.Workers(2).map(abs, [1, 2], "Working")
    assert methods == ["spawn"]
