"""Expands a study into trials, after checking all of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from wuglab.errors import InputError, Problems
from wuglab.models.base import Settings
from wuglab.storage.database import Database
from wuglab.storage.enrol import enrol
from wuglab.storage.records import Member, StudyVersion, Variant
from wuglab.storage.studies import study_at
from wuglab.validated import unknown
from wuglab.workflows.planning.datasets import DrawnDataset, StudyDataset, label_of, open_datasets
from wuglab.workflows.planning.identity import configuration_of, trial_id
from wuglab.workflows.planning.stored_data import DATA_TABLES
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.planning.sweep import Sweep

MOST_TRIALS = 500_000
BYTES_A_TRIAL = 2_000  # to plan it


class Recipe(NamedTuple):
    sample: DrawnDataset
    settings: Settings  # resolved


@dataclass(frozen=True)
class Plan:
    study: StudyFile
    members: list[Member]  # by dataset, model, setting and seed
    recipes: list[Recipe]  # by member
    notices: list[str]

    @property
    def digest(self) -> str:
        """A hash of the study file, its trials and its data, which names this version."""
        digest = sha256(repr(self.study.definition).encode())
        for member in self.members:
            digest.update(f"{member.trial}{member.dataset.digest}".encode())
        return digest.hexdigest()

    def enrol(self, ledger: Database) -> StudyVersion:
        """Store this version of the study, unless it is the latest already."""
        tables = [*DATA_TABLES, *self.study.workflow.trial_tables.values()]
        definition = self.study.definition.model_dump()
        return study_at(ledger, enrol(ledger, self.digest, definition, self.members, tables))


def plan_study(study: StudyFile) -> Plan:
    """Raises InputError, with every problem, if anything in the study is wrong."""
    problems = Problems()
    sweeps = _sweeps(study, problems)
    _check_size(study, sweeps)
    datasets = open_datasets(study, problems)
    variants = {}
    for sweep in sweeps:
        with problems.gathered(f"{study.place}: [models.{sweep.label}]") as own:
            variants[sweep.label] = list(sweep.variants(study.base, own))
    plan = Plan(study, [], [], [f"{d.label}: {note}" for d in datasets for note in d.notes])
    for dataset in datasets:
        for sweep in _applying(sweeps, dataset.label):
            with problems.gathered(
                f"{study.place}: [models.{sweep.label}] on {dataset.label}"
            ) as own:
                _expand(plan, dataset, sweep, variants[sweep.label], own)
    problems.check()
    if not plan.members:
        raise InputError(f"{study.place}: no model is meant for any of these datasets.")
    unused = study.definition.data.keys() - {
        *map(label_of, study.dropped),
        *(d.label for d in datasets),
    }
    plan.notices.extend(
        f"[data.{label}] is not in `datasets`, so it is not used." for label in sorted(unused)
    )
    idle = variants.keys() - {member.variant.model for member in plan.members}
    plan.notices.extend(
        f"[models.{label}] is meant for none of these datasets." for label in sorted(idle)
    )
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


def _check_size(study: StudyFile, sweeps: list[Sweep]) -> None:
    definition = study.definition
    labels = map(label_of, definition.datasets)
    count = len(definition.seeds) * sum(
        s.size for label in labels for s in _applying(sweeps, label)
    )
    if count > MOST_TRIALS:
        raise InputError(
            f"{study.place}: this grid has {count:,} trials, which would take about "
            f"{count * BYTES_A_TRIAL // 10**9:,} GB just to plan. The limit is {MOST_TRIALS:,}: "
            "split it into several studies."
        )


def _expand(
    plan: Plan,
    dataset: StudyDataset,
    sweep: Sweep,
    variants: list[tuple[Variant, Settings]],
    problems: Problems,
) -> None:
    warnings: dict[str, None] = {}
    for variant, given in variants:
        for sample in dataset.samples:
            try:
                settings = given.resolved(sample.lexicon)
            except InputError as error:
                problems.add(*error.problems)
                break
            warnings |= dict.fromkeys(settings.warnings(sample.lexicon))
            configuration = configuration_of(sweep.kind, settings)
            data, recipe = sample.digest(settings.reads()), Recipe(sample, settings)
            shared = (configuration, sample.vocabulary, sample.stored, dataset.label, variant)
            for seed, split in sample.splits.items():
                trial = trial_id(plan.study.workflow, configuration.digest, data, split, seed)
                plan.members.append(Member(trial, seed, *shared, len(plan.members)))
                plan.recipes.append(recipe)
    plan.notices.extend(f"{sweep.label} on {dataset.label}: {text}" for text in [*warnings][:5])
