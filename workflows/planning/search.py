"""Plans a search: what its candidates may see, and where their trials and the winner's go."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.errors import InputError
from wuglab.validated import unknown
from wuglab.workflows.planning.datasets import DrawnDataset, StudyDataset
from wuglab.workflows.planning.objectives import check_objectives
from wuglab.workflows.planning.rungs import Rung, rungs_for
from wuglab.workflows.planning.search_spec import SearchSpec
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.planning.sweep import Sweep
from wuglab.workflows.planning.trials import PlannedTrial, trials_on

VALIDATION = 0.2
PROBES = 200  # random settings that are tried for one that is valid, before a search is refused


@dataclass(frozen=True, eq=False)
class Search:
    """A search over one model's ranges, at one point of its sweep and one size of the data."""

    spec: SearchSpec
    sweep: Sweep
    point: dict[str, Any]
    base: Path
    seeds: list[int]  # the candidates'
    tried_on: list[StudyDataset]  # without the study's held-out forms
    winner_places: list[tuple[StudyDataset, int]]  # each with the position of its first trial
    fitted: dict[str, str]  # by dataset: the metrics, spaced, on whose data the search chooses

    @property
    def variant(self) -> str:
        return self.sweep.label_at(self.point) + self.tried_on[0].size_suffix

    @property
    def dataset(self) -> str | None:
        return self.tried_on[0].label if self.spec.per_dataset else None

    @property
    def title(self) -> str:
        return search_title(self.variant, self.dataset)

    @property
    def trials_a_candidate(self) -> int:
        return len(self.tried_on) * len(self.seeds)

    @cached_property
    def rungs(self) -> list[Rung]:
        """The amounts of training that a candidate passes through, up to the whole."""
        if not self.spec.stop_early or self.spec.has_front:
            return [Rung(self.trials_a_candidate)]
        # Where the epochs are searched, cutting them would favour the candidates with the most.
        can_shorten = "epochs" not in self.sweep.ranges and bool(
            self.example()[0].settings.shortened(0.5)
        )
        return rungs_for(self.trials_a_candidate, can_shorten=can_shorten)

    @property
    def positions_a_candidate(self) -> int:
        return self.trials_a_candidate + sum(rung.epoch_share < 1 for rung in self.rungs)

    @property
    def trials_of_winner(self) -> int:
        return sum(len(d.splits) for dataset, _ in self.winner_places for d in dataset.samples)

    def candidate(self, number: int, values: dict[str, Any], position: int) -> list[PlannedTrial]:
        """Plan a candidate's trials. Raises InputError if it could not be trained, or not win."""
        variant, given = self.sweep.variant(self.point, self.base, values)
        for dataset, _ in self.winner_places:
            given.resolved(dataset.samples[0].lexicon)
        trials: list[PlannedTrial] = []
        for dataset in self.tried_on:
            at = position + len(trials)
            trials += trials_on(dataset, self.sweep.kind, variant, given, at, number)
            check_objectives(self.spec.objectives, trials[-1])
        return trials

    def at_rung(self, whole: list[PlannedTrial], index: int) -> list[PlannedTrial]:
        """Plan the part of a candidate's whole training that one of the `rungs` asks for."""
        rung, first = self.rungs[index], whole[0].member
        if rung.epoch_share == 1:
            by_seed = sorted(whole, key=lambda trial: self.seeds.index(trial.member.seed))
            return by_seed[: rung.trials]
        # A label of its own keeps a shortened trial from being taken for a whole one.
        variant = first.variant._replace(label=f"{self.sweep.label_at(self.point)} (shortened)")
        settings = whole[0].settings.shortened(rung.epoch_share) or whole[0].settings
        place = first.position + len(whole) + index, first.candidate
        return trials_on(self.tried_on[0], self.sweep.kind, variant, settings, *place)[:1]

    def start(self) -> dict[str, Any]:
        """Find the values that the model would have without its ranges, where they lie in them."""
        try:
            given = self.sweep.variant(self.point, self.base)[1]
            values = given.resolved(self.tried_on[0].samples[0].lexicon).model_dump(mode="json")
        except InputError:  # the other settings are not valid with the defaults of these
            return {}
        ranges = self.sweep.ranges
        return {name: values[name] for name in ranges if ranges[name].holds(values.get(name))}

    def winner(self, values: dict[str, Any]) -> list[PlannedTrial]:
        variant, given = self.sweep.variant(self.point, self.base, values)
        trials = []
        for dataset, position in self.winner_places:
            marked = variant._replace(fitted=self.fitted.get(dataset.label))
            trials += trials_on(dataset, self.sweep.kind, marked, given, position)
        return trials

    def example(self) -> list[PlannedTrial]:
        """Plan the trials of some valid settings, or raise InputError if hardly any are valid."""
        draw, ranges, errors = Random(0).random, sorted(self.sweep.ranges.items()), []
        for _ in range(PROBES):
            try:
                values = {name: span.value_at(draw()) for name, span in ranges}
                return self.candidate(1, values, 0) + self.winner(values)
            except InputError as error:
                errors.append(error)
        raise errors[0]


def search_title(variant: str, dataset: str | None) -> str:
    return variant + (f" on {dataset}" if dataset else "")


class SearchPlanner:
    """Plans a study's searches, which share the data that their candidates see."""

    def __init__(self, study: StudyFile, spec: SearchSpec, notices: list[str]) -> None:
        self._study, self._spec, self._notices = study, spec, notices
        self._seeds = spec.seeds_beside(study.definition.seeds)
        self._seen: dict[str, StudyDataset] = {}

    def searches(
        self, sweep: Sweep, point: dict[str, Any], places: list[tuple[StudyDataset, int]]
    ) -> list[Search]:
        groups = defaultdict(list)
        for dataset, position in places:
            key = dataset.size, self._spec.per_dataset and dataset.label
            groups[key].append((dataset, position))
        found = [self._search(sweep, point, group) for group in groups.values()]
        for search in found:
            search.example()
        return found

    def _search(
        self, sweep: Sweep, point: dict[str, Any], places: list[tuple[StudyDataset, int]]
    ) -> Search:
        wanted, workflow = self._spec.objectives, self._study.workflow
        offered = {
            d.label: workflow.all_objectives(d.samples[0].dataset, sweep.kind) for d, _ in places
        }
        usable = [dataset for dataset, _ in places if offered[dataset.label].keys() >= {*wanted}]
        if not usable:
            most = max(offered.values(), key=lambda names: (len(names.keys() & wanted), len(names)))
            what = f"objective for {', '.join(list(offered)[:8])}:"
            raise InputError(
                *(unknown(what, name, list(most)) for name in wanted if name not in most)
            )
        self._notices += [
            f"{label} lacks the objective, so it takes no part in the search for {sweep.label}."
            for label in sorted(offered.keys() - {dataset.label for dataset in usable})
        ]
        bases = {offered[dataset.label][name] for dataset in usable for name in wanted}
        share = self._spec.validation
        if "held_out" in bases and share == 0:
            raise InputError("this objective is measured on validation forms: raise `validation`.")
        if share is None:
            share = VALIDATION if "held_out" in bases else 0.0
        reused = bases - {"training", "held_out"}
        samples = {dataset.label: dataset.samples[0] for dataset in usable if reused}
        fitted = {
            label: " ".join(
                workflow.fitted_metrics(offered[label], reused, sample.dataset, sample.spec)
            )
            for label, sample in samples.items()
        }
        tried_on = [self._for_candidates(dataset, share) for dataset in usable]
        return Search(
            self._spec, sweep, point, self._study.base, self._seeds, tried_on, places, fitted
        )

    def _for_candidates(self, dataset: StudyDataset, validation: float) -> StudyDataset:
        name = dataset.label + dataset.size_suffix
        if name not in self._seen:
            whole, part = dataset.samples[0], _never_held_out(dataset)
            kept, total = len(part.entries), len(whole.dataset.entries)
            if not kept:
                raise InputError(
                    f"every form of {name} is held out by one of the study's seeds, so "
                    "none is left to search on. Use fewer seeds, or lower the holdout."
                )
            if kept < total / 2:
                self._notices.append(
                    f"{name}: candidates see only the {kept / total:.0%} of the forms "
                    "that no seed holds out. Fewer seeds or a lower holdout would leave them more."
                )
            spec = whole.spec.model_copy(update={"holdout": validation})
            try:
                drawn = DrawnDataset(whole.workflow, part, spec, self._seeds)
            except InputError as error:
                raise error.at(f"the validation forms of {name}") from None
            self._seen[name] = replace(dataset, samples=[drawn])
        return self._seen[name]


def _never_held_out(dataset: StudyDataset) -> Dataset:
    """Return the first seed's sample, without anything that any of the study's seeds holds out."""
    first = dataset.samples[0].dataset
    rows, unseen = _rows(first), pd.Series(False, index=first.entries.index)
    for data in dataset.samples:
        for seed in data.splits:
            trained = data.training_part(seed)
            unseen |= rows.isin(_rows(data.dataset).difference(_rows(trained)))
            # In another seed's sample, the same string may belong to another lemma.
            unseen |= first.entries["segments"].isin(
                set(data.dataset.entries["segments"]).difference(trained.entries["segments"])
            )
    return replace(first, entries=first.entries[~unseen].reset_index(drop=True))


def _rows(dataset: Dataset) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(dataset.entries[["lemma", "cell", "segments"]].fillna(""))
