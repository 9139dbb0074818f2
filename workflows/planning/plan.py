"""Expands a study into trials and searches, after checking all of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from wuglab.errors import InputError, Problems
from wuglab.files import FileDigests, files_read
from wuglab.models.base import Settings
from wuglab.models.kinds import kind_named
from wuglab.orchestrator.events import Listener
from wuglab.storage.database import Database
from wuglab.storage.enrol import SourcesAfter, enrol
from wuglab.storage.records import Member, StudyVersion, Variant
from wuglab.storage.studies import study_at
from wuglab.validated import unknown
from wuglab.workflows.planning.datasets import StudyDataset, label_of, open_datasets
from wuglab.workflows.planning.search import Search, SearchPlanner
from wuglab.workflows.planning.search_spec import SearchSpec
from wuglab.workflows.planning.stored_data import DATA_TABLES
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.planning.sweep import Sweep
from wuglab.workflows.planning.trials import PlannedTrial, auxiliary_trials, trials_on, warnings_of
from wuglab.workflows.workflow import Workflow

MOST_TRIALS = 500_000
BYTES_A_TRIAL = 2_000  # to plan it
MOST_WARNINGS = 5  # of one model on one dataset


@dataclass
class Plan:
    """A study's trials have positions, by dataset, size, model, setting and seed.

    The positions of a search's winner stay free until it is known.
    """

    study: StudyFile
    notices: list[str]
    trials: dict[int, PlannedTrial] = field(default_factory=dict)  # by position
    searches: list[Search] = field(default_factory=list)
    auxiliary: list[PlannedTrial] = field(default_factory=list)  # no part of `digest`
    positions: int = 0
    skipped: dict[str, str] = field(default_factory=dict)  # datasets, each with the reason
    inputs: FileDigests = field(default_factory=dict)  # every file that planning read

    @property
    def members(self) -> list[Member]:
        return [trial.member for trial in self.trials.values()]

    @cached_property
    def digest(self) -> str:
        """A hash of the study file, its trials and its data, which names this version."""
        digest = sha256(repr((self.study.definition, self.skipped)).encode())
        digest.update("".join(m.trial + m.dataset.digest for m in self.members).encode())
        for search in self.searches:
            for trial in search.example():
                digest.update(f"{trial.member.trial}{trial.member.dataset.digest}".encode())
        return digest.hexdigest()

    def enrol(self, ledger: Database, sources_after: SourcesAfter = lambda _: None) -> StudyVersion:
        """Store this version of the study, unless it is the latest already."""
        tables = [*DATA_TABLES, *self.study.workflow.trial_tables.values()]
        definition = self.study.definition.model_dump(exclude_none=True)
        definition |= {"skipped": self.skipped} if self.skipped else {}
        key = enrol(ledger, self.digest, definition, self.members, tables, sources_after)
        return study_at(ledger, key)


def plan_study(study: StudyFile, listener: Listener | None = None) -> Plan:
    """Plan a study, or raise InputError with every problem that it has."""
    with files_read() as inputs:
        plan = _planned(study, listener or Listener())
    plan.inputs = inputs
    return plan


def _planned(study: StudyFile, listener: Listener) -> Plan:
    problems = Problems()
    problems.add(*study.problems)
    sweeps = _sweeps(study, problems)
    search = _search_spec(study, sweeps, problems)
    _check_trial_count(study, map(label_of, study.definition.datasets), sweeps, search)
    plan = Plan(study, [])
    datasets = open_datasets(study, problems, plan.skipped, listener)
    _check_trial_count(study, (dataset.label for dataset in datasets), sweeps, search)
    plan.notices += [f"{d.label}: {note}" for d in datasets for note in d.notes]
    for dataset in datasets:
        name = dataset.label + dataset.size_suffix
        plan.notices += [f"{name}: {text}" for text in dataset.samples[0].warnings()]
    plan.notices += [f"{label} is skipped: {why}" for label, why in plan.skipped.items()]
    variants = {s.label: list(_variants(study, s, problems)) for s in sweeps if not s.ranges}
    winners: dict[str, list[tuple[StudyDataset, int]]] = {}
    for dataset in datasets:
        for sweep in _applying(sweeps, dataset.label):
            if sweep.ranges:
                winners.setdefault(sweep.label, []).append((dataset, plan.positions))
                plan.positions += sweep.size * len(study.definition.seeds)
            else:
                _expand(plan, dataset, sweep, variants[sweep.label], problems)
    if search:
        _add_searches(plan, search, {s.label: s for s in sweeps}, winners, problems)
    problems.check()
    if not plan.positions:
        raise InputError(f"{study.place}: no model is meant for any of these datasets.")
    _note_unused(plan, datasets, sweeps)
    for dataset in datasets:
        plan.notices += _unusable_items(study.workflow, dataset, sweeps)
    if model := study.workflow.auxiliary(len({dataset.label for dataset in datasets})):
        for count, dataset in enumerate(datasets, 1):
            plan.auxiliary += auxiliary_trials(dataset, model, -count * len(model.seeds))
    plan.notices = list(dict.fromkeys(plan.notices))  # the sizes of a dataset share most of theirs
    return plan


def _sweeps(study: StudyFile, problems: Problems) -> list[Sweep]:
    definition = study.definition
    known = [*definition.data, *map(label_of, (*definition.datasets, *study.dropped))]
    sweeps = []
    for label, table in definition.models.items():
        with problems.gathered(f"{study.place}: [models.{label}]") as own:
            sweeps.append(Sweep.of(label, table, study.workflow))
            for name in map(str, sweeps[-1].datasets or ()):
                if label_of(name) not in known and name not in known:
                    own.add(unknown("dataset", name, list(dict.fromkeys(known))))
    return sweeps


def _applying(sweeps: list[Sweep], label: str) -> Iterator[Sweep]:
    for sweep in sweeps:
        names = [str(name) for name in sweep.datasets or [label]]
        if label in names or label in map(label_of, names):
            yield sweep


def _search_spec(study: StudyFile, sweeps: list[Sweep], problems: Problems) -> SearchSpec | None:
    table, ranged = study.definition.search, [sweep.label for sweep in sweeps if sweep.ranges]
    if table is None and ranged:
        problems.add(
            f"{study.place}: [models.{ranged[0]}] has a range, so the study needs a table [search] "
            'with an objective, such as objective = "'
            f'{study.workflow.headline[0]}".'
        )
    with problems.gathered(f"{study.place}: [search]"):
        return None if table is None else SearchSpec.parse(table)
    return None


def _check_trial_count(
    study: StudyFile, labels: Iterable[str], sweeps: list[Sweep], search: SearchSpec | None
) -> None:
    """Refuse too large a grid. Once the datasets are open, a label stands once for each size."""
    seeds = study.definition.seeds
    tried = search.candidates * len(search.seeds_beside(seeds)) if search else 0
    count = sum(
        sweep.size * (len(seeds) + tried * bool(sweep.ranges))
        for label in labels
        for sweep in _applying(sweeps, label)
    )
    if count > MOST_TRIALS:
        raise InputError(
            f"{study.place}: this grid has {count:,} trials, which would take about "
            f"{count * BYTES_A_TRIAL // 10**9:,} GB just to plan. The limit is {MOST_TRIALS:,}: "
            "split it into several studies."
        )


def _variants(
    study: StudyFile, sweep: Sweep, problems: Problems
) -> Iterator[tuple[Variant, Settings]]:
    for point in sweep.points():
        with problems.gathered(f"{study.place}: [models.{sweep.label}]"):
            yield sweep.variant(point, study.base)


def _expand(
    plan: Plan,
    dataset: StudyDataset,
    sweep: Sweep,
    variants: list[tuple[Variant, Settings]],
    problems: Problems,
) -> None:
    trials: list[PlannedTrial] = []
    name = dataset.label + dataset.size_suffix
    for variant, given in variants:
        with problems.gathered(f"{plan.study.place}: [models.{sweep.label}] on {name}"):
            trials += trials_on(dataset, sweep.kind, variant, given, plan.positions + len(trials))
    plan.trials |= {trial.member.position: trial for trial in trials}
    plan.positions += len(trials)
    warnings = warnings_of(trials)[:MOST_WARNINGS]
    plan.notices += [f"{sweep.label} on {name}: {text}" for text in warnings]


def _add_searches(
    plan: Plan,
    spec: SearchSpec,
    sweeps: dict[str, Sweep],
    winners: dict[str, list[tuple[StudyDataset, int]]],
    problems: Problems,
) -> None:
    planner, seeds = SearchPlanner(plan.study, spec, plan.notices), len(plan.study.definition.seeds)
    for label, places in winners.items():
        with problems.gathered(f"{plan.study.place}: the search for [models.{label}]"):
            for number, point in enumerate(sweeps[label].points()):
                own = [(dataset, position + number * seeds) for dataset, position in places]
                plan.searches += planner.searches(sweeps[label], point, own)
    if not winners:
        plan.notices.append("no model has a range, so [search] is not used.")


def _note_unused(plan: Plan, datasets: list[StudyDataset], sweeps: list[Sweep]) -> None:
    labels = [dataset.label for dataset in datasets]
    unused = plan.study.definition.data.keys() - {
        *map(label_of, plan.study.dropped),
        *labels,
        *plan.skipped,
    }
    plan.notices += [
        f"[data.{label}] is not in `datasets`, so it is not used." for label in sorted(unused)
    ]
    used = {sweep.label for label in labels for sweep in _applying(sweeps, label)}
    idle = sorted({sweep.label for sweep in sweeps} - used)
    plan.notices += [f"[models.{label}] is meant for none of these datasets." for label in idle]


def _unusable_items(workflow: Workflow, dataset: StudyDataset, sweeps: list[Sweep]) -> list[str]:
    """Name each table of the dataset's items that none of its models can be asked about."""
    data, found = dataset.samples[0].dataset, []
    kinds = [kind_named(sweep.kind) for sweep in _applying(sweeps, dataset.label)]
    for analysis in workflow.item_analyses:
        name = analysis.items[0]
        if name in data.items and not any(analysis.applies(data, kind.model) for kind in kinds):
            found.append(
                f"{dataset.label}: no model of this study can use the {name}, so they give no "
                f"figure. That takes {analysis.requirement}."
            )
    return found
