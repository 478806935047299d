"""The real session, projects and tasks against a plain model, with jobs ending in any order.

The model does at once whatever it is told. Only a search or a measurement lands later, when its job is delivered.
"""

import itertools
import os
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair, LooseParts
from bodyaware_studio.files.project import open_project
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.pipeline.comparison import Comparison, chair_named
from bodyaware_studio.pipeline.groups import Outcome, Standing
from bodyaware_studio.pipeline.ranking import Ranking
from bodyaware_studio.pipeline.refine import Refined
from bodyaware_studio.ui import dialogs, export_work, session, work
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.panels.body_panel import BodyPanel
from bodyaware_studio.ui.projects import Projects
from bodyaware_studio.ui.session import Display, Result, Session
from bodyaware_studio.ui.worker import Lane, Worker

STEPS = int(os.environ.get("BODYAWARE_WINDOW_STEPS", 2000))  # roughly: Hypothesis ends some runs early
TRIANGLE = Mesh(np.eye(3), np.array([[0, 1, 2]]))
FILES = st.sampled_from(["a", "b"])
UNWRITABLE = "no such folder/c"
SAVED_FILES = FILES | st.just(UNWRITABLE)
ANSWERS = st.sampled_from(["save", "discard", "cancel"])


def sizes(person):
    return person.entered.get("stature"), person.entered.get("inseam")


def inseam_of(stature):
    return round(0.46 * (stature or 1.62), 3)


def chair_for(*causes):
    """A chair that says what it was made from."""
    return Chair(TRIANGLE, loose=LooseParts((("seat", TRIANGLE),), repr(causes)))


class StandInStudio:
    def __init__(self, _find_builder):
        pass

    def body(self, person):
        return SimpleNamespace(person=person, unmet=[], measured=lambda _: inseam_of(sizes(person)[0]))

    def code(self, design, person, support):
        return None

    def variant(self, name, design, person, _support):
        return chair_for(design.seed, sizes(person)) if name == "conditioned" else chair_for(design.seed)


def stand_in_compare(studio, document, **_):
    chairs = tuple(chair_named(studio, document, name) for name in document.sides)
    return Comparison(document, studio.body(document.person), chairs, (), chairs)


def stand_in_ranking(_studio, document, _watch):
    """Its outcomes say whom it was made for."""
    return Ranking(document, [Standing("", tuple(Outcome("", 1.0, sizes(person)) for person in document.people))], [])


def stand_in(monkeypatch):
    """Replaces all that takes time to compute, and nothing that decides."""
    for name, cheap in {
        "SharingStudio": StandInStudio,
        "compare": stand_in_compare,
        "refine": lambda _, design, people, *rest: Refined(chair_for("refined", design.seed, sizes(people[0])), {}),
        "rank_document": stand_in_ranking,
        "warnings_for": lambda *_: "",
        "export": lambda _, path, subject: path.write_text(subject.results[-1].program),
    }.items():
        monkeypatch.setattr(work if hasattr(work, name) else export_work, name, cheap)
    monkeypatch.setattr(
        session,
        "compute",
        lambda request, document, _display, _seated, studio, _watch: Result(
            request, stand_in_compare(studio, document), None, [], "", {}
        ),
    )
    monkeypatch.setattr(BodyPanel, "_ask_for_tape", lambda _: None)


class SteppedWorker(Worker):
    """The test is its threads: it says when each job starts, ends and is delivered."""

    def __init__(self):
        super().__init__()
        self.started, self.undelivered = {}, []

    def advance(self, lane):
        if job := self.started.pop(lane, None):
            self._perform(job)
            self.undelivered.append(job)
        elif job := self._take(lane):
            self.started[lane] = job

    def deliver(self, lane):
        """Each thread's signals arrive in order."""
        if job := next((job for job in self.undelivered if job.lane is lane), None):
            self.undelivered.remove(job)
            self._deliver(job)
        return job

    def _wait_for(self, job):
        while not job.ended.is_set():
            self.advance(job.lane)


@dataclass(frozen=True)
class State:
    people: tuple = ((None, None),)  # stature and inseam
    current: int = 0
    seed: int = 0
    shelf: tuple = ()  # for each refined chair, the seed and the sizes that it was made for, and a serial number
    right: int | None = None  # a place on the shelf, or None for the conditioned chair

    @property
    def purpose(self):
        return self.seed, self.people[self.current]

    @property
    def chair_on_right(self):
        return repr(self.purpose if self.right is None else ("refined", *self.shelf[self.right][0]))

    def with_sizes(self, *sizes):
        return replace(self, people=(*self.people[: self.current], sizes, *self.people[self.current + 1 :]))

    def assert_is(self, document):
        assert (tuple(map(sizes, document.people)), document.current) == (self.people, self.current)
        assert document.seed == self.seed
        assert [(chair.program, bool(document.changed_since(name))) for name, chair in document.shelf.items()] == [
            (repr(("refined", *purpose)), purpose != self.purpose) for purpose, _ in self.shelf
        ]
        assert chair_named(StandInStudio(None), document, document.sides[1]).program == self.chair_on_right


class Window(RuleBasedStateMachine):
    steps = 0

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.folder, self.monkeypatch, self.serials = folder, monkeypatch, itertools.count()
        self.widget, self.worker = QWidget(), SteppedWorker()
        self.session = Session(self.widget, Display(), self.worker)
        self.projects, self.tasks = Projects(self.widget, self.session), ChairTasks(self.widget, self.session)
        self.body = BodyPanel(self.session)
        self.body.setParent(self.widget)
        self.session.sit()
        self.disk, self.exports = {}, {}
        self.enter(State(), None)

    # The model.

    @property
    def state(self):
        return self.history[self.place]

    def enter(self, state, name):
        self.history, self.place, self.saved, self.name = [state], 0, state, name
        self.landings = {}  # by job; those of a project that was left must have no effect

    def record(self, state):
        if state != self.state:
            self.history, self.place = [*self.history[: self.place + 1], state], self.place + 1

    def write(self, name):
        if name != UNWRITABLE:
            self.disk[name], self.saved, self.name = self.state, self.state, name

    # The user, and the threads.

    def path(self, name):
        return self.folder / f"{name}.bodyaware"

    def choose_file(self, path, meanwhile=False):
        def ask(*_):
            if meanwhile:  # a dialog runs the event loop
                self.finish_everything()
            return path

        self.monkeypatch.setattr(dialogs, "ask_to_save", ask)

    def later(self, command, landing):
        """Runs the command. If it starts a job, the landing waits for that."""
        before = list(self.worker._unfinished)
        command()
        jobs = [job for job in self.worker._unfinished if job not in before and job.slot != "result"]
        # A request takes the place of the same one that has not started.
        self.landings = {
            job: each
            for job, each in self.landings.items()
            if job in self.worker._unfinished or not (jobs and job.slot == jobs[0].slot != "")
        }
        if jobs:
            self.landings[jobs[0]] = landing
        else:
            landing()

    def leave(self, command, answer, name):
        """Whether the user is let go."""
        asked, changed = [], self.state != self.saved
        self.monkeypatch.setattr(dialogs, "ask_about_changes", lambda _: asked.append(True) or answer)
        self.choose_file(self.path(name))
        command()
        assert bool(asked) == changed
        if changed and answer == "save":
            self.write(self.name or name)
        return self.state == self.saved or answer == "discard"

    @rule(stature=st.sampled_from([1.5, 1.7, 1.9]))
    def edit(self, stature):
        self.body.rows["stature"].edited.emit(stature)
        self.body.rows["stature"].ended.emit()
        self.record(self.state.with_sizes(stature, self.state.people[self.state.current][1]))

    @rule(seed=st.integers(0, 2))
    def restyle(self, seed):
        self.session.set(seed=seed)
        self.record(replace(self.state, seed=seed))

    @rule(place=st.integers(0, 2))
    def switch_person(self, place):
        people, state = self.session.document.people, self.state
        if place < len(people):
            self.session.set(current=place)
            self.record(replace(state, current=place))
        else:
            self.session.set(people=(*people, Person("", "female", {"stature": 1.8})), current=len(people))
            self.record(replace(state, people=(*state.people, (1.8, None)), current=len(people)))

    @rule()
    def click_pin(self):
        place, (stature, inseam) = self.state.current, self.state.people[self.state.current]

        def landing():
            if (self.state.current, self.state.people[self.state.current]) == (place, (stature, inseam)):
                self.record(self.state.with_sizes(stature, None if inseam else inseam_of(stature)))

        self.later(self.body.rows["inseam"].pin.click, landing)

    @rule(steps=st.sampled_from([-1, 1]))
    def undo_or_redo(self, steps):
        self.session.step(steps)
        self.place = min(max(self.place + steps, 0), len(self.history) - 1)

    @rule()
    def refine(self):
        purpose = self.state.purpose

        def landing():
            state = self.state
            right = len(state.shelf) if state.purpose == purpose else state.right
            self.record(replace(state, shelf=(*state.shelf, (purpose, next(self.serials))), right=right))

        self.later(self.tasks.refine, landing)

    @rule()
    def rank(self):
        asked = self.session.document

        def landing():
            assert self.tasks.standings or self.session.document != asked

        self.later(self.tasks.rank, landing)

    @rule(saves=st.lists(st.tuples(SAVED_FILES, st.booleans()), min_size=1, max_size=3), meanwhile=st.booleans())
    def save(self, saves, meanwhile):
        for name, ask in saves:
            self.choose_file(self.path(name), meanwhile)
            self.projects.save(ask)
            self.write(name if ask else self.name or name)

    @rule(meanwhile=st.booleans())
    def export(self, meanwhile):
        self.choose_file(path := self.folder / f"{len(self.exports)}.txt", meanwhile)
        self.exports[path] = self.state.chair_on_right
        ExportTasks(self.widget, self.session, self.tasks).write_one("program")

    @rule(answer=ANSWERS, name=SAVED_FILES)
    def new(self, answer, name):
        if self.leave(self.projects.new, answer, name):
            self.enter(State(), None)

    @rule(opened=FILES, answer=ANSWERS, name=FILES)
    def open(self, opened, answer, name):
        if self.leave(lambda: self.projects.open(self.path(opened)), answer, name) and opened in self.disk:
            self.enter(self.disk[opened], opened)

    @rule()
    def back_up(self):
        self.projects.back_up()

    @rule(lane=st.sampled_from(Lane), times=st.integers(1, 2))
    def compute(self, lane, times):
        for _ in range(times):
            self.worker.advance(lane)

    @rule(lane=st.sampled_from(Lane))
    def deliver(self, lane):
        if landing := self.landings.pop(self.worker.deliver(lane), None):
            landing()

    @rule(lane=st.sampled_from(Lane))
    def finish_one(self, lane):
        self.compute(lane, 2)
        self.deliver(lane)

    def finish_everything(self):
        while not self.worker.idle:
            for lane in Lane:
                self.finish_one(lane)

    @invariant()
    def the_window_is_the_model(self):
        Window.steps += 1
        self.state.assert_is(self.session.document)
        assert all(job in self.worker._unfinished for job in self.landings)
        for standing in self.tasks.standings:
            assert tuple(outcome.note for outcome in standing.outcomes) == self.state.people
        if self.session.is_current:
            self.state.assert_is(self.session.result.comparison.document)
        if not self.worker.writing:
            self.assert_the_disk_is_the_model()

    def assert_the_disk_is_the_model(self):
        assert self.projects.path == (self.name and self.path(self.name))
        assert self.projects.changed == (self.state != self.saved)
        assert {path.stem for path in self.folder.glob("*.bodyaware")} == set(self.disk)
        for name, state in self.disk.items():
            state.assert_is(open_project(self.path(name)))
        assert {path: path.read_text() for path in self.folder.glob("*.txt")} == self.exports

    def teardown(self):
        try:
            self.finish_everything()
            self.projects.back_up()
            self.finish_everything()
            self.state.assert_is(self.session.document)
            self.assert_the_disk_is_the_model()
            assert self.projects._backup.exists() == (self.state != self.saved)
            if self.state != self.saved:
                self.state.assert_is(open_project(self.projects._backup))
        finally:
            self.projects.close(keep_backup=False)
            self.widget.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_no_order_of_commands_and_jobs_loses_anything(display, home, qapp, monkeypatch, tmp_path_factory):
    qapp.setOrganizationName("bodyaware-studio-tests")
    stand_in(monkeypatch)
    run_state_machine_as_test(
        lambda: Window(tmp_path_factory.mktemp("projects"), monkeypatch),
        settings=settings(max_examples=STEPS // 40, stateful_step_count=50),
    )
    print(f"{Window.steps} steps")
