"""Opens a study's datasets, and gives each seed its forms and its split."""

import pickle
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import PurePath
from typing import Any

import numpy as np

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.named.names import NAME_PREFIX
from wuglab.corpora.sample_spec import SIZE_UNITS
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError, Problems
from wuglab.forms import Bundle
from wuglab.models.base import Extra, Lexicon
from wuglab.orchestrator.events import Listener
from wuglab.storage.records import SampleSize, StoredDataset, Vocabulary
from wuglab.validated import unknown
from wuglab.workflows.planning.identity import digest_of
from wuglab.workflows.planning.several_cores import results_of
from wuglab.workflows.planning.sizes import CommonHoldout
from wuglab.workflows.planning.stored_data import for_storing, vocabulary_of
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.workflow import Mask, Splitter, Task, Workflow


class DrawnDataset:
    """A dataset's forms as drawn for some of the seeds, which is usually all of them."""

    def __init__(
        self,
        workflow: Workflow,
        dataset: Dataset,
        spec: DataSpec,
        seeds: list[int],
        split: Splitter | None = None,
    ) -> None:
        self.dataset = dataset
        self.lexicon = workflow.lexicon(dataset)
        self.workflow = workflow
        self.spec = spec
        split = split or workflow.splitter(dataset, spec)
        self._held_out = {seed: split(seed) for seed in seeds}
        self._digests: dict[frozenset[Extra], str] = {}
        self.splits = {seed: _split_digest(mask) for seed, mask in self._held_out.items()}

    def task(self, extras: frozenset[Extra], seed: int) -> Task:
        lexicon = self.workflow.lexicon(self.dataset, extras)
        return self.workflow.task_type(lexicon, self._held_out[seed], seed)

    def training_part(self, seed: int) -> Dataset:
        return self.workflow.training_part(self.dataset, self._held_out[seed])

    def warnings(self) -> list[str]:
        """Say what a user should hear about the split of the first seed."""
        return self.workflow.warnings(self.dataset, next(iter(self._held_out.values())))

    def digest(self, extras: frozenset[Extra]) -> str:
        """Hash the parts of the data that a model with these extras reads."""
        if extras not in self._digests:
            extra = _plain_extras(self.workflow.lexicon(self.dataset, extras))
            self._digests[extras] = digest_of({"vocabulary": self.vocabulary.digest, **extra})
        return self._digests[extras]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.dataset)

    @cached_property
    def stored(self) -> StoredDataset:
        return for_storing(self.dataset)

    @cached_property
    def pickled(self) -> bytes:
        """The dataset for the workers, without what has been derived from it here."""
        return pickle.dumps(replace(self.dataset))


@dataclass(frozen=True)
class StudyDataset:
    """One of a study's datasets, or one size of it if its size is swept."""

    label: str
    samples: list[DrawnDataset]
    notes: list[str]
    size: SampleSize | None = None

    @property
    def size_suffix(self) -> str:
        return self.size.suffix if self.size else ""


def label_of(entry: str) -> str:
    """Label a path by its file's name, up to the first dot."""
    return PurePath(entry.removeprefix(NAME_PREFIX)).name.lstrip(".").partition(".")[0] or "data"


def open_datasets(
    study: StudyFile, problems: Problems, skipped: dict[str, str], listener: Listener
) -> list[StudyDataset]:
    """Open each dataset. One that is unusable is a problem, or else goes into `skipped`."""
    definition = study.definition
    entries: dict[str, str] = {}
    for entry in definition.datasets:
        label = entry if entry in definition.data else label_of(entry)
        if entries.setdefault(label, entry) != entry:
            problems.add(
                f"{study.place}: {entries[label]!r} and {entry!r} would both be called {label!r}. "
                "Give each a [data.NAME] table with a path, and list those names."
            )
    known = [*entries, *map(label_of, study.dropped)]
    for label in definition.data.keys() - set(known):
        with problems.gathered(f"{study.place}: [data.{label}]"):
            if "path" not in definition.data[label]:
                raise InputError(unknown("dataset", label, known))
            DataSpec.parse(_with_defaults(study, definition.data[label]))
    opened: list[StudyDataset] = []
    try:
        if "path" in (definition.defaults or {}):
            raise InputError("path belongs in a dataset's own table.")
        size = {} if (definition.defaults or {}).keys() & SIZE_UNITS else {"lemmas": 1}
        DataSpec.parse({"path": "any", **size, **(definition.defaults or {})})
    except InputError as error:
        problems.add(*error.at(f"{study.place}: [defaults]").problems)
        return opened
    jobs = {}
    for label, entry in entries.items():
        with problems.gathered(f"{study.place}: dataset {label}"):
            spec = DataSpec.parse(
                _with_defaults(study, {"path": entry} | definition.data.get(label, {}))
            )
            if entry not in (label, NAME_PREFIX + label, spec.path):
                raise InputError(
                    f"the list of datasets has {entry!r}, but [data.{label}] has the path "
                    f"{spec.path!r}. Rename the table, or list it by its name."
                )
            jobs[label] = partial(_open, study, label, spec)

    def count(done: int) -> None:
        listener.stage(f"Reading the datasets: {done:,} of {len(jobs):,}")

    for label, result in zip(jobs, results_of(list(jobs.values()), count), strict=True):
        if not isinstance(result, InputError):
            opened += result
        elif definition.skip_unusable:
            skipped[label] = " ".join(result.problems[:3])
        else:
            problems.add(*result.at(f"{study.place}: dataset {label}").problems)
    if skipped and not opened:
        problems.add(*(f"{study.place}: dataset {label}: {why}" for label, why in skipped.items()))
    return opened


def _with_defaults(study: StudyFile, table: dict[str, Any]) -> dict[str, Any]:
    """Lay a dataset's keys over the study's defaults. A default size is only an upper limit."""
    defaults = dict(study.definition.defaults or {})
    if table.keys() & SIZE_UNITS:
        defaults = {key: value for key, value in defaults.items() if key not in SIZE_UNITS}
    if (defaults.keys() - table.keys()) & {"cells", *SIZE_UNITS}:
        defaults.setdefault("if_fewer", "keep")
    return {**study.workflow.data_defaults, **defaults, **table}


def _open(study: StudyFile, label: str, spec: DataSpec) -> list[StudyDataset]:
    workflow, seeds = study.workflow, study.definition.seeds
    source = open_source(spec, study.base, annotated=workflow.reads_annotations)
    spec, unit = source.spec, source.spec.size_unit

    def samples(size: int | None) -> list[DrawnDataset]:
        groups = [[seed] for seed in seeds] if source.redrawn else [seeds]
        return [DrawnDataset(workflow, source.draw(own[0], size), spec, own) for own in groups]

    if not (unit and spec.sweeps_size):
        return [StudyDataset(label, samples(None), source.notes)]
    common, opened = CommonHoldout(workflow, source, seeds), []
    for number in source.sizes:
        try:
            drawn = [
                DrawnDataset(workflow, dataset, spec, [seed], split)
                for seed, dataset, split in common.samples(number)
            ]
            size = SampleSize(unit, number)
            opened.append(StudyDataset(label, drawn or samples(number), source.notes, size))
        except InputError as error:
            raise error.at(f"{unit} = {number}") from None
    return opened


def _split_digest(held_out: Mask) -> str:
    if held_out.all():
        raise InputError("the holdout leaves no form to train on. Lower it.")
    return sha256(np.packbits(held_out).tobytes()).hexdigest()


def _plain_extras(lexicon: Lexicon) -> dict[str, Any]:
    """Return the extras as JSON holds them.

    The case of a feature's name changes no result and is left out, unless it tells two apart.
    """
    table, classes = lexicon.features, lexicon.trigram_classes
    spellings = Counter(name.casefold() for name in (table.names if table else ()))

    def plain(name: str) -> str:
        return name if spellings[name.casefold()] > 1 else name.casefold()

    def plain_bundle(bundle: Bundle) -> list[tuple[str, int]]:
        return [(plain(name), value) for name, value in bundle]

    tiers = [
        [tier.name, plain_bundle(tier.selects), list(map(plain, tier.features)), tier.grams]
        for tier in lexicon.tiers
    ]
    extras = {
        "counts": None if lexicon.counts is None else lexicon.counts.tolist(),
        "features": table and [list(map(plain, table.names)), table.values.tolist()],
        "tiers": tiers or None,
        "trigram_classes": classes and list(map(plain_bundle, classes)),
        "pairs": lexicon.pairs or None,
    }
    return {name: value for name, value in extras.items() if value is not None}
