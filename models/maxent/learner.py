"""Learns a MaxEnt grammar: select constraints, refit every weight, and repeat."""

from dataclasses import replace
from math import ceil

import numpy as np

from wuglab.errors import InputError
from wuglab.forms import Tier
from wuglab.models.base import Learner, Lexicon
from wuglab.models.coding import Coded
from wuglab.models.feature_tables import features_of
from wuglab.models.lengths import count_lengths
from wuglab.models.maxent.fitting import LearningData, WeightFit
from wuglab.models.maxent.grammar import Constraint
from wuglab.models.maxent.induction import induce_tiers
from wuglab.models.maxent.model import Maxent
from wuglab.models.maxent.notation import read_grammar, with_spelt_tiers
from wuglab.models.maxent.selection import SELECTIONS, Selection
from wuglab.models.maxent.settings import MaxentSettings
from wuglab.models.maxent.skeleton import skeleton_classes
from wuglab.models.saved import Saved
from wuglab.models.weighting import form_weights


class MaxentLearner(Learner):
    """It draws no random number, so the seed matters only through the forms held out.

    With induced tiers it learns twice: once to find the tiers, and again with them.
    """

    @staticmethod
    def warm_up(*selections: str) -> None:
        lexicon = Lexicon((("a", "b"),), ("a", "b"), np.array([1000.0]))
        for selection in selections or SELECTIONS:
            settings = MaxentSettings.parse({"selection": selection, "max_constraints": 5})
            MaxentLearner(settings.resolved(lexicon), lexicon, 0).train_epoch()

    def __init__(self, settings: MaxentSettings, lexicon: Lexicon, seed: int) -> None:
        assert settings.weighting and settings.max_constraints, "the settings are not resolved"
        self._settings, self._tiers = settings, lexicon.tiers
        self._max_constraints = settings.max_constraints
        features = features_of(lexicon)
        coded = Coded.of(lexicon.forms, features.segments)
        self._data = LearningData(coded, form_weights(lexicon, settings.weighting), features)
        self._length_counts = count_lengths(lexicon, settings.weighting)
        self._selection: Selection | None = None
        self._cues: dict[str, Constraint] = {}  # for each induced tier, what proposed it
        self._will_induce = settings.tiers == "induce" and settings.grammar is None
        self.epoch, self.epochs = 0, 1
        if settings.grammar is None:
            trigram_classes = lexicon.trigram_classes
            self._trigram_classes = (
                skeleton_classes(*self._data) if trigram_classes is None else trigram_classes
            )
            per_epoch = self._start_selection().constraints_per_epoch
            self.epochs = ceil(self._max_constraints / per_epoch) * (1 + self._will_induce)
        else:
            self._tiers = with_spelt_tiers(self._tiers, read_grammar(settings.grammar)[0], features)
            self._fit = WeightFit(self._data, self._tiers, settings.prior_variance)

    @property
    def done(self) -> bool:
        return super().done or (
            self._selection is not None and not self._constraints_left(self._selection)
        )

    def train_epoch(self) -> None:
        if self._selection is not None:
            try:
                self._select_some(self._selection)
            except InputError as error:
                raise error.at(f"after {len(self._fit.constraints)} constraints") from None
        elif self._settings.refit and self._settings.grammar:
            for constraint in read_grammar(self._settings.grammar)[0]:
                self._fit.add(constraint)
            self._fit.optimise()
        self.epoch += 1
        if self.done:
            self._fit.optimise(final=True)

    def evaluate(self) -> dict[str, float]:
        point = {"constraints": float(len(self.model().constraints))}
        if self._settings.refit:
            point["log_likelihood"] = self._fit.log_likelihood()
        return point

    def snapshot(self) -> Saved:
        details = {
            "epoch": self.epoch,
            "constraints": [constraint.details() for constraint in self._fit.constraints],
            "will_induce": self._will_induce,
            "cues": {name: cue.details() for name, cue in self._cues.items()},
        } | (self._selection.details() if self._selection else {})
        return Saved(Maxent.kind, details, {"weights": self._fit.weights.copy()})

    def restore(self, snapshot: Saved) -> None:
        details = snapshot.details
        self.epoch, self._will_induce = details["epoch"], details["will_induce"]
        if cues := details["cues"]:
            self._cues = {name: Constraint.restore(cue) for name, cue in cues.items()}
            self._start_selection()
        if self._selection is not None:
            self._selection.restore(details)
        else:
            for constraint in map(Constraint.restore, details["constraints"]):
                self._fit.add(constraint)
        self._fit.weights = snapshot.arrays["weights"].copy()

    def model(self) -> Maxent:
        return replace(self._grammar(), length_counts=self._length_counts)

    def _grammar(self) -> Maxent:
        settings, fit, features = self._settings, self._fit, self._data.features
        if settings.grammar is not None and not settings.refit:
            constraints, weights = read_grammar(settings.grammar)
            return Maxent(features, tuple(constraints), np.array(weights), self._tiers)
        evidence = {"observed": fit.observed}
        grammar = Maxent(features, tuple(fit.constraints), fit.weights, self._tiers, evidence)
        if (selection := self._selection) is None:
            return grammar
        recorded = np.reshape(selection.evidence, (-1, 2)).T
        return replace(
            grammar,
            tiers=(*self._tiers, *self._induced_tiers()),
            evidence=evidence | dict(zip(("expected", selection.criterion), recorded, strict=True)),
            cues=self._cues,
            closed_tiers=tuple(selection.closed_tiers),
        )

    def _induced_tiers(self) -> tuple[Tier, ...]:
        on_tiers = [replace(cue, tier=name) for name, cue in self._cues.items()]
        return with_spelt_tiers((), on_tiers, self._data.features)

    def _start_selection(self) -> Selection:
        """Start a grammar with no constraints, on the given tiers and those induced so far."""
        tiers = (*self._tiers, *self._induced_tiers()) if self._settings.tiers else ()
        start = SELECTIONS[self._settings.selection]
        self._selection = start(self._settings, self._data, tiers, self._trigram_classes)
        self._fit = self._selection.fit
        return self._selection

    def _constraints_left(self, selection: Selection) -> int:
        """Return how many more constraints may be selected."""
        return 0 if selection.exhausted else self._max_constraints - len(self._fit.constraints)

    def _select_some(self, selection: Selection) -> None:
        goal = len(self._fit.constraints) + selection.constraints_per_epoch
        while len(self._fit.constraints) < goal and self._constraints_left(selection):
            selection.advance(self._constraints_left(selection))
        if self._will_induce and not self._constraints_left(selection):
            self._will_induce = False
            found = induce_tiers(self._fit, self._tiers, self._settings, self._trigram_classes)
            if found:
                self._cues = {tier.name: cue for tier, cue in found.items()}
                self._start_selection()
