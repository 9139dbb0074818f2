"""Hayes & Wilson's learner: select a constraint, refit every weight, and repeat."""

from math import ceil

import numpy as np

from wuglab.errors import InputError
from wuglab.models.base import Learner, Lexicon
from wuglab.models.coding import Coded
from wuglab.models.feature_tables import features_of
from wuglab.models.maxent.fitting import WeightFit
from wuglab.models.maxent.grammar import Constraint
from wuglab.models.maxent.model import Maxent
from wuglab.models.maxent.notation import read_grammar
from wuglab.models.maxent.search import TierSearch, select
from wuglab.models.maxent.settings import MaxentSettings
from wuglab.models.maxent.skeleton import skeleton_classes
from wuglab.models.saved import Saved
from wuglab.models.weighting import form_weights

CONSTRAINTS_AN_EPOCH = 5
ROUGH, FINE = 1e-2, 1e-6  # the fit's tolerance between selections, and at the end


class MaxentLearner(Learner):
    """It draws no random number, so the seed matters only through the forms held out."""

    @staticmethod
    def warm_up() -> None:
        lexicon = Lexicon((("a", "b"),), ("a", "b"), np.array([1000.0]))
        MaxentLearner(MaxentSettings.parse({}).resolved(lexicon), lexicon, 0).train_epoch()

    def __init__(self, settings: MaxentSettings, lexicon: Lexicon, seed: int) -> None:
        assert settings.weighting, "the settings are not resolved"
        self._settings, self._tiers, self._features = settings, lexicon.tiers, features_of(lexicon)
        coded = Coded.of(lexicon.forms, self._features.segments)
        data = coded, form_weights(lexicon, settings.weighting), self._features
        self._fit = WeightFit(*data, lexicon.tiers, settings.prior_variance)
        self._stage = 0  # of the thresholds; past the last when the grammar is complete
        self._selections: list[tuple[float, float]] = []  # the E and the threshold of each
        self._searches: dict[str, TierSearch] = {}
        self.epoch, self.epochs = 0, 1
        if settings.grammar is None:
            self.epochs = ceil(settings.max_constraints / CONSTRAINTS_AN_EPOCH)
            short_list = lexicon.trigram_classes
            if short_list is None:
                short_list = skeleton_classes(*data)
            shape = settings.grams, settings.complements, short_list
            for name, tier in settings.searched_tiers(lexicon).items():
                self._searches[name] = TierSearch(*data, tier, *shape)

    @property
    def done(self) -> bool:
        return super().done or self._stage == len(self._settings.thresholds)

    def train_epoch(self) -> None:
        if self._settings.grammar is None:
            try:
                self._select_some()
            except InputError as error:
                raise error.at(f"after {len(self._fit.constraints)} constraints") from None
        elif self._settings.refit:
            for constraint in read_grammar(self._settings.grammar)[0]:
                self._fit.add(constraint)
            self._fit.optimise(ROUGH)
        self.epoch += 1
        if self.done:
            self._fit.optimise(FINE)

    def evaluate(self) -> dict[str, float]:
        point = {"constraints": float(len(self.model().constraints))}
        if self._settings.refit:
            point["log_likelihood"] = self._fit.log_likelihood()
        return point

    def snapshot(self) -> Saved:
        details = {
            "epoch": self.epoch,
            "stage": self._stage,
            "constraints": [constraint.details() for constraint in self._fit.constraints],
            "selections": list(self._selections),
        }
        return Saved(Maxent.kind, details, {"weights": self._fit.weights.copy()})

    def restore(self, snapshot: Saved) -> None:
        details = snapshot.details
        self.epoch, self._stage = details["epoch"], details["stage"]
        self._selections = list(details["selections"])
        for constraint in map(Constraint.restore, details["constraints"]):
            self._add(constraint)
        self._fit.weights = snapshot.arrays["weights"].copy()

    def model(self) -> Maxent:
        settings, fit = self._settings, self._fit
        if settings.grammar is not None and not settings.refit:
            constraints, weights = read_grammar(settings.grammar)
            return Maxent(self._features, tuple(constraints), np.array(weights), self._tiers)
        evidence = {"observed": fit.observed}
        if settings.grammar is None:
            evidence["expected"], evidence["threshold"] = np.reshape(self._selections, (-1, 2)).T
        return Maxent(self._features, tuple(fit.constraints), fit.weights, self._tiers, evidence)

    def _select_some(self) -> None:
        thresholds, searches = self._settings.thresholds, list(self._searches.values())
        goal = min((self.epoch + 1) * CONSTRAINTS_AN_EPOCH, self._settings.max_constraints)
        while len(self._fit.constraints) < goal and self._stage < len(thresholds):
            found = select(searches, self._fit.expectations(), thresholds[self._stage])
            if found is None:
                self._stage += 1
                continue
            self._selections.append((found.expected, thresholds[self._stage]))
            self._add(found.constraint, found.expected)
            self._fit.optimise(ROUGH)

    def _add(self, constraint: Constraint, expected: float = 0.0) -> None:
        self._fit.add(constraint, expected)
        if constraint.tier in self._searches:
            self._searches[constraint.tier].exclude(constraint)
