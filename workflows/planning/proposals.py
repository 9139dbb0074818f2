"""Asks Optuna which settings to try. It keeps nothing: each run tells it the results anew."""

from collections.abc import Mapping, Sequence
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState

from wuglab.workflows.planning.ranges import SettingRange

RESULTS_BEFORE_ADAPTING = 6  # until it knows this many, it proposes at random


class Proposer:
    """Proposes the same settings whenever it is asked and told the same things in one order."""

    def __init__(
        self,
        ranges: Mapping[str, SettingRange],
        directions: Sequence[str],
        seed: int,
        *,
        adaptive: bool = True,
    ) -> None:
        seed %= 2**32
        sampler: optuna.samplers.BaseSampler = optuna.samplers.RandomSampler(seed)
        if adaptive:
            sampler = optuna.samplers.TPESampler(
                n_startup_trials=RESULTS_BEFORE_ADAPTING, seed=seed, multivariate=True
            )
        self._ranges = dict(sorted(ranges.items()))  # the order of a file's lines does not matter
        self._study = _new_study(sampler, directions)

    def ask(self) -> dict[str, Any]:
        drawn = self._study.ask(_distributions(self._ranges)).params
        return {
            name: span.choices[drawn[name]] if span.choices else span.rounded(drawn[name])
            for name, span in self._ranges.items()
        }

    def tell(self, number: int, objectives: Sequence[float] | None) -> None:
        """Give the result of a proposal, counted from 1. None means that it failed."""
        # Optuna would ignore a failed trial, but it steers away from a pruned one.
        state = TrialState.PRUNED if objectives is None else TrialState.COMPLETE
        self._study.tell(number - 1, objectives, state)


def importances(
    ranges: Mapping[str, SettingRange], tried: Sequence[Mapping[str, Any]], gains: Sequence[float]
) -> dict[str, float]:
    """Estimate how much each setting sets the best candidates apart, as shares that sum to 1."""
    study = _new_study(optuna.samplers.RandomSampler(0), ["maximize"])
    for settings, gain in zip(tried, gains, strict=True):
        params = {
            name: span.choices.index(settings[name]) if span.choices else settings[name]
            for name, span in ranges.items()
        }
        study.add_trial(
            optuna.trial.create_trial(
                params=params, distributions=_distributions(ranges), value=gain
            )
        )
    evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=0.25)
    return optuna.importance.get_param_importances(study, evaluator=evaluator)


def _new_study(sampler: optuna.samplers.BaseSampler, directions: Sequence[Any]) -> optuna.Study:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)  # it would announce each study
    try:
        return optuna.create_study(sampler=sampler, directions=directions)
    finally:
        optuna.logging.set_verbosity(verbosity)


def _distributions(ranges: Mapping[str, SettingRange]) -> dict[str, BaseDistribution]:
    return {name: _distribution(span) for name, span in ranges.items()}


def _distribution(span: SettingRange) -> BaseDistribution:
    if span.choices:
        return CategoricalDistribution(range(len(span.choices)))  # a choice may be a list
    if isinstance(span.low, int):
        return IntDistribution(*span.ends, log=span.log, step=int(span.step or 1))
    return FloatDistribution(*span.ends, log=span.log, step=span.step)
