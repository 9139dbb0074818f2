"""Trains a group of tied units by pseudo-likelihood (Besag 1975).

The net learns to give each segment of a training form a high probability, given the rest of the
form. That estimates the same P(x | length) as plain likelihood, with no sum over all strings.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.random import Generator

from wuglab.forms import Bundle
from wuglab.models.base import Lexicon
from wuglab.models.cnet.group import STEPS, UnitGroup
from wuglab.models.cnet.settings import CnetSettings
from wuglab.models.cnet.tied.kernels import FastNetwork
from wuglab.models.cnet.tied.model import TiedCnet, for_inputs, input_vectors, tier_members
from wuglab.models.cnet.tied.network import DISTANT, TiedNetwork, Units
from wuglab.models.coding import Coded, Codes, Floats
from wuglab.models.feature_tables import features_of
from wuglab.models.weighting import form_weights

BATCH = 512  # segments a step
CURVE_SEGMENTS = 2048
EXAMPLES = 2048  # training forms that the net keeps
INITIAL_SPREAD = 0.3
INITIAL_LOG_WEIGHTS = 0.0, -1.5  # of window units, and of pair units
PAIR_SPARSITY = 0.5  # as a share of the windows', so that pairs take the patterns that both could
SMALL_WEIGHT = 0.02  # below this, the penalty on |v| is rounded off, so that it has a gradient


class TrainingText:
    """The weighted training forms and the tiers, which all groups of a net share."""

    def __init__(self, settings: CnetSettings, lexicon: Lexicon, tiers: tuple[Bundle, ...]) -> None:
        self.features, self.tiers = features_of(lexicon), tiers
        weights, boundary = form_weights(lexicon, settings.weighting), len(self.features.segments)
        # A typical form counts once, so that the priors do not depend on the frequencies' unit.
        weights = weights / np.exp(np.log(weights[weights > 0]).mean())
        forms = Coded.of(lexicon.forms, self.features.segments)
        self.longest = int(forms.lengths.max())
        self.codes = forms.padded([boundary], [boundary]).codes
        self._places = np.flatnonzero(self.codes != boundary)
        self._running_weights = weights[forms.owners].cumsum()
        self.total_weight = float(self._running_weights[-1])
        self.symbol_weights = np.append(
            np.bincount(forms.codes, weights[forms.owners], boundary), weights.sum()
        )
        evenly = (np.arange(EXAMPLES) + 0.5) / EXAMPLES * weights.sum()
        examples = [lexicon.forms[i] for i in weights.cumsum().searchsorted(evenly)]
        self.examples = Coded.of(examples, self.features.segments)

    def sample(self, count: int, rng: Generator) -> tuple[Codes, Floats]:
        """Draw places of segments by weight. Return the distinct ones, with their shares."""
        points = (np.arange(count) + rng.random(count)) / count * self.total_weight
        drawn, times = np.unique(
            self._running_weights[:-1].searchsorted(points), return_counts=True
        )
        return self._places[drawn], times / count


class TiedGroup(UnitGroup):
    """It trains log w, which keeps w positive and lets a ban without exceptions grow quickly.

    Its biases are those for inputs less their mean, which makes steps steadier.
    """

    square_memory = 0.99

    def __init__(
        self, settings: CnetSettings, text: TrainingText, units: int, seed: int, number: int
    ) -> None:
        super().__init__(settings, seed, number)
        assert settings.prior_variance and settings.sparsity is not None, "they are not resolved"
        self._text, self._decay = text, 1 / (settings.prior_variance * text.total_weight)
        self._sparsities = [settings.sparsity / text.total_weight * s for s in (1, PAIR_SPARSITY)]
        self._vectors = input_vectors(text.features).astype(np.float32)
        self._on_tier = tier_members(text.features, text.tiers)
        self._pair_tiers = pair_tiers(settings, len(text.tiers))

        # The last row serves the distant units. Every row has the boundary, so none is empty.
        seen = np.vstack([self._on_tier, np.ones(len(self._vectors))]) * text.symbol_weights
        means = (seen / seen.sum(axis=1, keepdims=True) @ self._vectors).astype(np.float32)
        self._centres = means[[DISTANT] * units].T.copy(), means[self._pair_tiers].T.copy()

        inputs, pairs = self._vectors.shape[1], len(self._pair_tiers)
        sizes = [3 * inputs * units, units, units, 2 * inputs * pairs, pairs, pairs]
        self.state = np.zeros((3, sum(sizes)), np.float32)
        V, b, log_w, pair_V, pair_b, pair_log_w = np.split(self.state[0], np.cumsum(sizes)[:-1])
        self._trained = (
            Units(V.reshape(3, inputs, units), b, log_w),
            Units(pair_V.reshape(2, inputs, pairs), pair_b, pair_log_w),
        )
        rng = self.random(0)
        for own, log_weight in zip(self._trained, INITIAL_LOG_WEIGHTS, strict=True):
            on_features = own.V[:, : len(text.features.names) + 1]
            on_features[:] = rng.normal(0, INITIAL_SPREAD, on_features.shape)
            own.b[:], own.w[:] = settings.initial_bias, log_weight
        self._curve_places = text.sample(CURVE_SEGMENTS, rng)

    def start_from(self, model: TiedCnet, units: Codes, groups: int) -> None:
        """Further features and segments start with weights of 0."""
        pairs = np.split(np.arange(len(model.pair_tiers)), groups)[self._number]
        earlier = model.windows.only(units), model.pairs.only(pairs)
        for own, centre, old in zip(self._trained, self._centres, earlier, strict=True):
            own.V[:] = for_inputs(old, model.features, self._text.features).V
            own.b[:], own.w[:] = old.b + (own.V * centre).sum(axis=(0, 1)), np.log(old.w * groups)

    def gradients(self, rng: Generator) -> Iterator[Floats]:
        for _ in range(STEPS):
            network, batch = self._network(), self._text.sample(BATCH, rng)
            _, *slopes = FastNetwork(network).loss_and_gradient(self._text.codes, *batch)
            kinds, parts = (network.windows, network.pairs), []
            for units, at, centre, sparsity in zip(
                kinds, slopes, self._centres, self._sparsities, strict=True
            ):
                shrinking = sparsity * units.V / (abs(units.V) + SMALL_WEIGHT)
                at_log_w = units.w * (at.w + self._decay * units.w)
                parts += [at.V - centre * at.b + shrinking, at.b, at_log_w]
            yield np.concatenate(parts, axis=None)

    def curve_point(self) -> dict[str, float]:
        fast = FastNetwork(self._network())
        loss, *_ = fast.loss_and_gradient(self._text.codes, *self._curve_places)
        return {"segment_log_likelihood": -loss}

    @classmethod
    def averaged(cls, groups: Sequence[Self]) -> TiedCnet:
        networks, text = [group._network() for group in groups], groups[0]._text
        windows, pairs = _mean([n.windows for n in networks]), _mean([n.pairs for n in networks])
        pair_tiers = np.concatenate([network.pair_tiers for network in networks])
        net = TiedCnet(text.features, windows, pairs, pair_tiers, text.tiers, text.examples)
        return net.completed(text.longest)

    def _network(self) -> TiedNetwork:
        windows, pairs = (
            Units(own.V, own.b - (own.V.sum(axis=0) * centre).sum(axis=0), np.exp(own.w))
            for own, centre in zip(self._trained, self._centres, strict=True)
        )
        return TiedNetwork(self._vectors, windows, pairs, self._pair_tiers, self._on_tier)  # type: ignore[arg-type]


def pair_tiers(settings: CnetSettings, tiers: int) -> Codes:
    """Return the tier of each pair unit in one group. The distant units come first."""
    counts = [settings.distant_units or 0] + [settings.tier_units or 0] * tiers
    return np.repeat(np.arange(DISTANT, tiers), counts)


def _mean(groups: list[Units]) -> Units:
    V, b, w = (np.concatenate(parts, axis=-1) for parts in zip(*groups, strict=True))
    return Units(V, b, w / len(groups))
