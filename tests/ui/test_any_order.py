"""Two real sessions with their projects and tasks against a plain model, with jobs ending in any order.

The model does at once whatever it is told. Only a search or a measurement lands later, when its job is delivered, and
a save, when its job runs. Meanwhile other programs change the files, backups fail, and windows crash.
"""

import itertools
import os
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.mesh_chair import SegmentedChair
from bodyaware_studio.design import run as design_run
from bodyaware_studio.design.groups import RankedChair, SitSummary
from bodyaware_studio.design.refine import Refined
from bodyaware_studio.errors import ExportError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.project.comparison import Comparison, chair_named
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.ranking import Ranking
from bodyaware_studio.ui import backups, dialogs, export_work, work
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.panels.body_panel import BodyPanel
from bodyaware_studio.ui.project_file import FileVersion
from bodyaware_studio.ui.projects import ProjectManager
from bodyaware_studio.ui.session import DisplayOptions, Session, SessionResult
from bodyaware_studio.ui.worker import Worker, WorkQueue
from tests.project.files import open_project, save_project

STEPS = int(os.environ.get("BODYAWARE_WINDOW_STEPS", 2000))  # roughly: Hypothesis ends some runs early
TRIANGLE = Mesh(np.eye(3), np.array([[0, 1, 2]]))
FILES = st.sampled_from(["a", "b"])
UNWRITABLE = "no such folder/c"
SAVED_FILES = FILES | st.just(UNWRITABLE)
ANSWERS = st.sampled_from(["save", "discard", "cancel"])
CONFLICT_ANSWERS = st.sampled_from(["save as", "replace", "cancel"])
WINDOWS = st.sampled_from([0, 1])


def sizes(person):
    return person.entered.get("stature"), person.entered.get("inseam")


def inseam_of(stature):
    return round(0.46 * (stature or 1.62), 3)


def chair_for(*causes):
    """A chair that says what it was made from."""
    return SegmentedChair((("seat", TRIANGLE),), repr(causes))


class StandInStudio:
    def __init__(self, *_):
        pass

    def body(self, person):
        return SimpleNamespace(person=person, unmet=[], measured=lambda _: inseam_of(sizes(person)[0]))

    def unmet_locks(self, chair, locks):
        return {}

    def variant_code(self, *_):
        return None

    def conditioned(self, design, person, support):
        return self.variant("conditioned", design, person, support)

    def variant(self, name, design, person, _support):
        return chair_for(design.seed, sizes(person)) if name == "conditioned" else chair_for(design.seed)


def stand_in_compare(studio, document, **_):
    chairs = tuple(chair_named(studio, document, name) for name in document.sides)
    return Comparison(document, studio.body(document.person), chairs, (), chairs)


def stand_in_compute(studio, _progress, request, document, *_):
    return SessionResult(request, stand_in_compare(studio, document), None, [], "", {}, {})


def stand_in_refine(_studio, design, people, *_):
    return Refined(chair_for("refined", design.seed, sizes(people[0])), {})


def stand_in_ranking(_studio, document, _progress):
    """Its outcomes say whom it was made for."""
    return Ranking(
        document, [RankedChair("", tuple(SitSummary("", 1.0, sizes(person)) for person in document.people))], []
    )


def stand_in(monkeypatch):
    """Replaces all that takes time to compute, and nothing that decides."""
    for name, cheap in {
        "WindowStudio": StandInStudio,
        "compute": stand_in_compute,
        "rank_document": stand_in_ranking,
        "warnings_for": lambda *_: "",
        "export": lambda _, path, subject: path.write_text(subject.results[-1].program),
    }.items():
        monkeypatch.setattr(work if hasattr(work, name) else export_work, name, cheap)
    monkeypatch.setattr(export_work, "compare", stand_in_compare)
    monkeypatch.setattr(design_run, "refine", stand_in_refine)
    monkeypatch.setattr(BodyPanel, "_ask_for_tape", lambda _: None)


class SteppedWorker(Worker):
    """The test is its threads: it says when each job starts, ends and is delivered."""

    def __init__(self, expect_save):
        super().__init__()
        self.started, self.undelivered, self.backups_fail = {}, [], False
        self._expect_save, self._checks = expect_save, {}

    def submit(self, job):
        if job.queue is WorkQueue.FILES and job.awaited:
            self._checks[job] = self._expect_save()
        super().submit(job)

    def advance(self, queue):
        if job := self.started.pop(queue, None):
            if job.key == "backup" and self.backups_fail:
                job.work = disk_full
            self.undelivered.append(job)  # first, or a failed check would leave the teardown waiting for it
            self._checks.pop(job, lambda perform: perform())(partial(self._perform, job))
        elif job := self._take(queue):
            self.started[queue] = job

    def deliver(self, queue):
        """Each thread's signals arrive in order."""
        if job := next((job for job in self.undelivered if job.queue is queue), None):
            self.undelivered.remove(job)
            self._deliver(job)
        return job

    def _wait_for(self, job):
        while not job.ended.is_set():
            self.advance(job.queue)


def disk_full(*_):
    raise ExportError("The disk is full.")


@dataclass(frozen=True)
class Kept:
    """A refined chair. It has an `owner`, a place among the people, if it was not of the current design."""

    seed: int
    sizes: tuple
    owner: int | None
    serial: int

    @property
    def program(self):
        return repr(("refined", self.seed, self.sizes))


@dataclass(frozen=True)
class State:
    people: tuple = ((None, None),)  # stature and inseam
    current: int = 0
    seed: int = 0
    kept_chairs: tuple = ()
    right: int | None = None  # an index among the kept chairs, or None for the conditioned chair

    @property
    def sizes(self):
        return self.people[self.current]

    @property
    def refining(self):
        """The seed, the sizes and the person that Refine would work with."""
        return self.seed if self.right is None else self.kept_chairs[self.right].seed, self.sizes, self.current

    @property
    def chair_on_right(self):
        return repr((self.seed, self.sizes)) if self.right is None else self.kept_chairs[self.right].program

    def with_sizes(self, *sizes):
        return replace(self, people=(*self.people[: self.current], sizes, *self.people[self.current + 1 :]))

    def is_stale(self, kept):
        if kept.owner is None:
            return (kept.seed, kept.sizes) != (self.seed, self.sizes)
        return kept.owner < len(self.people) and kept.sizes != self.people[kept.owner]

    def assert_is(self, document):
        assert (tuple(map(sizes, document.people)), document.current) == (self.people, self.current)
        assert document.choices.seed == self.seed
        assert [
            (chair.program, bool(document.changed_since(name))) for name, chair in document.kept_chairs.items()
        ] == [(kept.program, self.is_stale(kept)) for kept in self.kept_chairs]
        assert chair_named(StandInStudio(), document, document.sides[1]).program == self.chair_on_right


class Disk:
    """The folder that the windows share, and what each of its files should hold."""

    def __init__(self, folder):
        self.folder, self.states, self.contents, self.exports = folder, {}, {}, {}

    def path(self, name):
        return self.folder / f"{name}.bodyaware"

    def was_written(self, name, state):
        state.assert_is(open_project(self.path(name)))
        self.states[name], self.contents[name] = state, self.path(name).read_bytes()

    def delete(self, name):
        self.path(name).unlink(missing_ok=True)
        self.states.pop(name, None)
        self.contents.pop(name, None)

    def assert_is_unchanged(self):
        assert {path.stem: path.read_bytes() for path in self.folder.glob("*.bodyaware")} == self.contents


class Window:
    """One window's real parts, and the model of what it should hold."""

    def __init__(self, disk, monkeypatch):
        self.disk, self.monkeypatch = disk, monkeypatch
        self.widget, self.worker = QWidget(), SteppedWorker(self.expect_save)
        self.session = Session(self.widget, DisplayOptions(), self.worker)
        self.projects, self.tasks = ProjectManager(self.widget, self.session), ChairTasks(self.widget, self.session)
        self.body = BodyPanel(self.session)
        self.body.setParent(self.widget)
        self.session.sit()
        self.enter(State(), None, None)

    @property
    def state(self):
        return self.history[self.place]

    @property
    def holds_the_only_copy(self):
        return self.state != self.saved or self.disk.contents.get(self.name) != self.known

    def enter(self, state, name, known):
        """`known` is the file's content as this window last opened or saved it."""
        self.history, self.place, self.saved, self.name, self.known = [state], 0, state, name, known
        self.landings = {}  # by job; those of a project that was left must have no effect

    def record(self, state):
        if state != self.state:
            self.history, self.place = [*self.history[: self.place + 1], state], self.place + 1

    def answer_saving(self, name, on_conflict, meanwhile=False):
        """Answers the dialogs of one save. Asked about a conflict twice, the user cancels."""
        self.chosen, self.may_replace, self.is_save_due = None, False, True
        answers = iter([on_conflict])

        def choose(*_):
            if meanwhile:  # a dialog runs the event loop
                self.finish_everything()
            self.chosen, self.may_replace = name, name != self.name  # the dialog has asked about any other file
            return self.disk.path(name)

        def decide(*_):
            assert self.disk.contents.get(self.name) not in (None, self.known)
            answer = next(answers, "cancel")
            self.may_replace, self.is_save_due = answer == "replace", answer != "cancel"
            return answer

        self.monkeypatch.setattr(dialogs, "ask_to_save", choose)
        self.monkeypatch.setattr(dialogs, "ask_about_conflict", decide)

    def expect_save(self):
        """Returns the check of a save that has just been asked for. It may erase only what the user has let it."""
        assert self.is_save_due
        disk, state, name, self.is_save_due = self.disk, self.state, self.chosen or self.name, False
        found = disk.contents.get(name)
        assert found in (None, self.known) or self.may_replace

        def check(perform):
            perform()
            if name != UNWRITABLE and disk.contents.get(name) in (None, found):
                disk.was_written(name, state)
                self.saved, self.name, self.known = state, name, disk.contents[name]
            disk.assert_is_unchanged()

        return check

    def later(self, command, landing):
        """Runs the command. If it starts a job, the landing waits for that."""
        before = list(self.worker._unfinished)
        command()
        jobs = [job for job in self.worker._unfinished if job not in before and job.key != "result"]
        # A request takes the place of the same one that has not started.
        self.landings = {
            job: each
            for job, each in self.landings.items()
            if job in self.worker._unfinished or not (jobs and job.key == jobs[0].key != "")
        }
        if jobs:
            self.landings[jobs[0]] = landing
        else:
            landing()

    def leave(self, command, answer, name, on_conflict):
        """Whether the user is let go. Unless they discard it, their work must then be on disk."""
        asked = []

        def ask(*_):
            asked.append(self.holds_the_only_copy)
            return answer

        self.monkeypatch.setattr(dialogs, "ask_about_changes", ask)
        self.answer_saving(name, on_conflict)
        command()
        assert asked == [True] or not (asked or self.holds_the_only_copy)
        assert not (asked and answer == "save" and self.is_save_due)
        return not self.holds_the_only_copy or answer == "discard"

    def open(self, opened, *answers):
        disk = self.disk
        if self.leave(lambda: self.projects.open(disk.path(opened)), *answers) and opened in disk.states:
            self.enter(disk.states[opened], opened, disk.contents[opened])

    def deliver(self, queue):
        if landing := self.landings.pop(self.worker.deliver(queue), None):
            landing()

    def finish_one(self, queue):
        for _ in range(2):
            self.worker.advance(queue)
        self.deliver(queue)

    def finish_everything(self):
        while not self.worker.idle:
            for queue in WorkQueue:
                self.finish_one(queue)

    def tick(self):
        self.projects._timer.timeout.emit()

    def settle(self):
        """Leaves the window alone for a few seconds, with a disk that has room for its backup."""
        self.finish_everything()
        self.worker.backups_fail = False
        self.tick()
        self.finish_everything()
        backup = self.projects.backups.path
        assert self.projects.changed == backup.exists() == self.holds_the_only_copy
        if self.holds_the_only_copy:
            self.state.assert_is(open_project(backup))

    def assert_is_the_model(self):
        self.state.assert_is(self.session.document)
        assert all(job in self.worker._unfinished for job in self.landings)
        for standing in self.tasks.standings:
            assert tuple(outcome.note for outcome in standing.outcomes) == self.state.people
        if self.session.is_current:
            self.state.assert_is(self.session.result.comparison.document)
        if not self.worker.writing:
            assert self.projects.path == (self.name and self.disk.path(self.name))
            assert self.projects.changed or self.state == self.saved

    def close(self, keep_backup):
        """Writes nothing more, as in a crash."""
        self.projects.backups.close(keep_backup)
        self.widget.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class TwoWindows(RuleBasedStateMachine):
    """Each of the user's commands goes to the window that is in front."""

    steps = 0

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.disk, self.monkeypatch, self.serials = Disk(folder), monkeypatch, itertools.count()
        self.windows = [Window(self.disk, monkeypatch) for _ in range(2)]

    @property
    def front(self):
        return self.windows[0]

    @initialize(opening=st.sampled_from([2, 1, 0]))
    def start_on_one_project(self, opening):
        self.another_program_saves("a", 0)
        for window in self.windows[:opening]:
            window.open("a", "cancel", "a", "cancel")

    # The user.

    @rule()
    def switch_window(self):
        self.windows.reverse()

    @rule(stature=st.sampled_from([1.5, 1.7, 1.9]))
    def edit(self, stature):
        window = self.front
        window.body.rows["stature"].edited.emit(stature)
        window.body.rows["stature"].ended.emit()
        window.record(window.state.with_sizes(stature, window.state.sizes[1]))

    @rule(seed=st.integers(0, 2))
    def restyle(self, seed):
        self.front.session.edit(lambda document: document.with_choices(seed=seed))
        self.front.record(replace(self.front.state, seed=seed))

    @rule(place=st.integers(0, 2))
    def switch_person(self, place):
        window = self.front
        people, state = window.session.document.people, window.state
        if place < len(people):
            window.session.set_fields(current=place)
            window.record(replace(state, current=place))
        else:
            newcomer = Person(f"Person {len(people)}", "female", {"stature": 1.8})
            window.session.set_fields(people=(*people, newcomer), current=len(people))
            window.record(replace(state, people=(*state.people, (1.8, None)), current=len(people)))

    @rule()
    def click_pin(self):
        window = self.front
        place, (stature, inseam) = window.state.current, window.state.sizes

        def landing():
            if (window.state.current, window.state.sizes) == (place, (stature, inseam)):
                window.record(window.state.with_sizes(stature, None if inseam else inseam_of(stature)))

        window.later(window.body.rows["inseam"].pin.click, landing)

    @rule(steps=st.sampled_from([-1, 1]))
    def undo_or_redo(self, steps):
        window = self.front
        window.session.step(steps)
        window.place = min(max(window.place + steps, 0), len(window.history) - 1)

    @rule()
    def refine(self):
        window = self.front
        seed, measured, place = asked = window.state.refining
        kept = Kept(seed, measured, None if seed == window.state.seed else place, next(self.serials))

        def landing():
            state = window.state
            right = len(state.kept_chairs) if state.refining == asked else state.right
            window.record(replace(state, kept_chairs=(*state.kept_chairs, kept), right=right))

        window.later(window.tasks.refine, landing)

    @rule()
    def rank(self):
        window = self.front
        asked = window.session.document

        def landing():
            assert window.tasks.standings or window.session.document != asked

        window.later(window.tasks.rank, landing)

    @rule(
        saves=st.lists(st.tuples(WINDOWS, SAVED_FILES, st.booleans(), CONFLICT_ANSWERS), min_size=1, max_size=3),
        meanwhile=st.booleans(),
    )
    def save(self, saves, meanwhile):
        for which, name, ask, on_conflict in saves:
            window = self.windows[which]
            window.answer_saving(name, on_conflict, meanwhile)
            window.projects.save(ask)
            assert not window.is_save_due

    @rule(meanwhile=st.booleans())
    def export(self, meanwhile):
        window, path = self.front, self.disk.folder / f"{len(self.disk.exports)}.txt"

        def choose(*_):
            if meanwhile:
                window.finish_everything()
            return path

        self.monkeypatch.setattr(dialogs, "ask_to_save", choose)
        self.disk.exports[path] = window.state.chair_on_right
        ExportTasks(window.widget, window.session, window.tasks).write_one("program")

    @rule(answer=ANSWERS, name=SAVED_FILES, on_conflict=CONFLICT_ANSWERS)
    def new(self, answer, name, on_conflict):
        if self.front.leave(self.front.projects.new, answer, name, on_conflict):
            self.front.enter(State(), None, None)

    @rule(opened=FILES, answer=ANSWERS, name=FILES, on_conflict=CONFLICT_ANSWERS)
    def open(self, opened, answer, name, on_conflict):
        self.front.open(opened, answer, name, on_conflict)

    # The rest of the computer.

    @rule(name=FILES, seed=st.integers(0, 2))
    def another_program_saves(self, name, seed):
        save_project(self.disk.path(name), Document().with_choices(seed=seed))
        self.disk.was_written(name, State(seed=seed))

    @rule(name=FILES)
    def another_program_deletes(self, name):
        self.disk.delete(name)

    @rule(which=WINDOWS, fails=st.booleans())
    def three_seconds_pass(self, which, fails):
        self.windows[which].worker.backups_fail = fails
        self.windows[which].tick()

    @rule()
    def crash_and_recover(self):
        (crashed := self.front).settle()
        crashed.close(keep_backup=True)
        self.windows[0] = window = Window(self.disk, self.monkeypatch)
        orphan = window.projects.backups.newest_orphan()
        assert bool(orphan) == crashed.holds_the_only_copy
        if orphan:
            window.projects.recover(orphan)
            window.enter(crashed.state, crashed.name, crashed.known)
            window.saved = None

    # The threads.

    @rule(queue=st.sampled_from(WorkQueue), times=st.integers(1, 2))
    def compute(self, queue, times):
        for _ in range(times):
            self.front.worker.advance(queue)

    @rule(queue=st.sampled_from(WorkQueue))
    def deliver(self, queue):
        self.front.deliver(queue)

    @rule(which=WINDOWS, queue=st.sampled_from(WorkQueue))
    def finish_one(self, which, queue):
        self.windows[which].finish_one(queue)

    @invariant()
    def the_windows_and_the_disk_are_the_model(self):
        TwoWindows.steps += 1
        for window in self.windows:
            window.assert_is_the_model()
        self.disk.assert_is_unchanged()
        if not any(window.worker.writing for window in self.windows):
            assert {path: path.read_text() for path in self.disk.folder.glob("*.txt")} == self.disk.exports

    def teardown(self):
        try:
            for window in self.windows:
                window.finish_everything()
            for window in self.windows:
                window.settle()
            self.the_windows_and_the_disk_are_the_model()
        finally:
            for window in self.windows:
                window.close(keep_backup=False)


@pytest.fixture
def run_machine(display, home, qapp, monkeypatch, tmp_path_factory):
    qapp.setOrganizationName("bodyaware-studio-tests")
    stand_in(monkeypatch)

    def run(steps, **options):
        run_state_machine_as_test(
            lambda: TwoWindows(tmp_path_factory.mktemp("projects"), monkeypatch),
            settings=settings(max_examples=steps // 40, stateful_step_count=50, **options),
        )

    return run


def test_no_order_of_commands_and_jobs_loses_anything(run_machine):
    run_machine(STEPS)
    print(f"{TwoWindows.steps} steps")


def back_up_once(self, unsaved, origin, update=backups.Backups.update):
    if self._requested != ((unsaved, origin) if unsaved else (None, None)):
        update(self, unsaved, origin)


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        pytest.param(FileVersion, "conflicts_with", lambda *_: False, id="a save erases another"),
        pytest.param(ProjectManager, "_record_file_version", lambda *_: None, id="a lost file goes unnoticed"),
        pytest.param(backups.Backups, "update", back_up_once, id="a failed backup is not tried again"),
        pytest.param(backups, "_project_file_of", lambda _: None, id="recovery forgets the file"),
    ],
)
def test_the_machine_finds_each_way_of_losing_work(run_machine, monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError):
        run_machine(20_000, phases=[Phase.generate], report_multiple_bugs=False)
