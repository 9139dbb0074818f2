"""What the driver and the mirror cost for each trial, and how many workers each keeps busy."""

import gc
import os
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import psutil

from wuglab.orchestrator.events import Listener
from wuglab.orchestrator.execution import Execution
from wuglab.orchestrator.scheduler import Scheduler
from wuglab.storage import enrol
from wuglab.storage.records import Curve, Outcome
from wuglab.storage.workspace import Workspace
from wuglab.workflows.mirroring.process import MirrorProcess
from wuglab.workflows.planning.plan import Plan, plan_study
from wuglab.workflows.planning.study_file import read_study
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.running.job import TrialJob
from wuglab.workflows.running.plugin_checks import node_check
from wuglab.workflows.running.study_context import StudyContext

TRIALS, WARMING, MIRRORED = 600, 200, 60
WORKERS = 4


@dataclass
class Replay:
    """Carries a real job, and answers at once with what a default Italian map leaves."""

    job: TrialJob
    outcome: Path
    kernels: str = "replay"
    done: bool = True
    curve: Curve = field(default_factory=list)

    def prepare(self) -> None:
        pass

    def start(self) -> "Replay":
        return self

    def finish(self) -> Outcome:
        outcome = pickle.loads(self.outcome.read_bytes())
        return replace(outcome, measured=(self.job.context.place, outcome.measured[1]))


class Clock(Listener):
    """Notes the wall time, the driver's CPU time and its memory as each trial ends."""

    def __init__(self) -> None:
        self.readings: list[tuple[float, float, int]] = []
        self._process = psutil.Process()

    def ended(self, trial: int, error: str | None) -> None:
        assert error is None, error
        self.readings.append((perf_counter(), process_time(), self._process.memory_info().rss))


def _planned(name: str, trials: int) -> Plan:
    study = {"workflow": "inflection", "datasets": ["ita"], "seeds": list(range(trials))}
    return plan_study(read_study(study | {"name": name}, {}))


def _rate(seconds: float, trial_seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms, which keeps {trial_seconds / seconds:.0f} workers busy"


def _train_one(path: Path) -> float:
    """Write the outcome of a real trial to this file, and return the time that a worker takes."""
    planned = _planned("one", 1).trials[0]
    job = TrialJob.of(planned, StudyContext.of(planned, 0, set()))
    job.prepare()
    for _ in range(2):  # the first also loads libraries
        started, work = process_time(), job.start()
        while not work.done:
            work.advance()
        path.write_bytes(pickle.dumps(work.finish()))
    return process_time() - started


def driver(workspace: Workspace, outcome: Path, trial_seconds: float) -> Iterator[tuple[str, str]]:
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)  # for the workers to find Replay
    ledger, plan, clock = workspace.create(), _planned("all", TRIALS), Clock()
    study = plan.enrol(ledger).key
    places = enrol.unfinished_of(ledger, study)

    def job_at(position: int) -> TrialJob:
        planned = plan.trials[position]
        return TrialJob.of(planned, StudyContext.of(planned, study, set()))

    with Execution(workers=WORKERS).pool(TRIALS, clock, node_check(plan), {}) as pool:
        scheduler = Scheduler(ledger, pool, lambda key: Replay(job_at(places[key]), outcome), clock)
        scheduler.add(places)
        scheduler.run()
    first, last = clock.readings[WARMING - 1], clock.readings[-1]
    wall, cpu = ((last[column] - first[column]) / (TRIALS - WARMING) for column in (0, 1))
    yield "dispatching and storing it", _rate(wall, trial_seconds)
    yield "the same, by the driver's CPU time", _rate(cpu, trial_seconds)
    stored = (workspace.folder / "ledger.db").stat().st_size / TRIALS
    yield "its share of the ledger", f"{stored / 1e6:.2f} MB"
    memory = f"{first[2] / 1e6:.0f} and {last[2] / 1e6:.0f} MB"
    yield f"the driver after {WARMING} and after {TRIALS} trials", memory


def mirror(workspace: Workspace, trial_seconds: float) -> Iterator[tuple[str, str]]:
    """Mirror studies that share the trials which `driver` has stored."""
    ledger = workspace.open()

    def seconds_for(name: str, trials: int) -> float:
        study = _planned(name, trials).enrol(ledger)
        started = perf_counter()
        with MirrorProcess(workspace, study) as process:
            assert process.finish(StudyRecord(ledger, study), Listener()) is None
        return perf_counter() - started

    seconds_for("creating", 1)
    extra = seconds_for("many", MIRRORED + 1) - seconds_for("one", 1)
    yield "mirroring such a trial", _rate(extra / MIRRORED, trial_seconds)


def measure() -> Iterator[tuple[str, str]]:
    gc.set_threshold(50_000)  # as the command does
    with TemporaryDirectory() as folder:
        workspace, outcome = Workspace(Path(folder)), Path(folder, "outcome")
        seconds = _train_one(outcome)
        yield "training and measuring a default Italian map", f"{seconds:.1f} s"
        yield from driver(workspace, outcome, seconds)
        yield from mirror(workspace, seconds)
