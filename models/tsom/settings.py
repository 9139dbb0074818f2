"""The settings of a TSOM, and its limits."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil, expm1, isclose, sqrt
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from wuglab.errors import InputError
from wuglab.forms import MARKERS
from wuglab.models.base import Extra, Lexicon, Settings
from wuglab.models.tsom.census import census
from wuglab.models.tsom.inputs import Coding
from wuglab.models.tsom.presets import DECAYING, PREDICTIVE, PRESETS

MAX_SIDE = 500
MAX_BYTES = 8e9
MAX_SYMBOLS_AN_EPOCH = 200_000_000
CROWDED = 2  # a map with more trigrams than this for each node is warned of

_DEFAULT_SIDE = 38  # the default map is no smaller, and the default neighbourhoods suit it
_LONG_WORD = 10  # symbols; longer words repeat them, and each occurrence needs nodes of its own
_MOST_SIDE_FOR_LENGTH = 60
_PRESET_SIDE = 42
_LEAST_SIDE_BY_PREFIXES = 14  # a smaller map may lack room for the alphabet itself
_LEAST_WORDS_AN_EPOCH = 400  # with fewer, the learning rates decay before the map has formed
_SIZES = ("side", "nodes_per_trigram", "nodes_per_prefix")
_LENGTHS = ("spatial_radius", "spatial_sigma", "temporal_radius", "temporal_sigma")
_TAUS = tuple(f"{name}_tau" for name in DECAYING)
_SHARES = {tau: f"{tau}_share" for tau in _TAUS}
_ALTERNATIVES = (_SIZES, *_SHARES.items())  # the keys in each set the same thing
_shares_of = attrgetter(*_SHARES.values())


def _time_constant(tau: float) -> float:
    if 0 < tau < 1:
        raise ValueError("a time constant is at least 1 epoch, or 0 for no decay")
    return tau


@lru_cache  # the points of a sweep mostly have the same shares
def _time_constants(shares: tuple[float | None, ...], epochs: int) -> Mapping[str, float]:
    """Return, for each share, the time constant at which S16 decays as S15 does.

    S16 strays far from S15 when τ is only an epoch or two, and a short run would not be a scaled
    copy of a long one.
    """
    return {
        tau: -1 / expm1(-1 / (share * epochs)) if share else 0.0
        for tau, share in zip(_TAUS, shares, strict=True)
        if share is not None
    }


Tau = Annotated[float, Field(ge=0), AfterValidator(_time_constant)]
Rate = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=1e-6, le=1)]
Length = Annotated[float, Field(ge=0, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1e6)]
_SHARE = "its time constant, as a share of epochs; 0 for no decay"
_TAU = "that time constant in epochs, in place of the share"


class TsomSettings(Settings):
    """The defaults below are for orthogonal input. docs/tsom.md says how they were found."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    side: int | None = Field(None, ge=2, description="the map has side × side nodes")
    nodes_per_trigram: float | None = Field(
        0.5, gt=0, le=100, description="in place of side: nodes for each distinct trigram"
    )
    nodes_per_prefix: float | None = Field(
        None, gt=0, le=100, description="in place of side: nodes for each distinct prefix"
    )
    epochs: int = Field(12, ge=1, le=100_000, description="passes over the training forms")
    presentations: int | None = Field(
        None, ge=1, description="of each form in an epoch, on average; 2, or more for few forms"
    )
    recall_tests: int = Field(
        10,
        ge=1,
        le=100,
        description="in each epoch of the first half, to time a form's first recall",
    )
    regime: Literal["uniform", "frequency", "shuffled"] = Field(
        "uniform",
        description='"uniform" weights forms by type, "frequency" by count, and "shuffled" by '
        "counts dealt out at random",
    )
    input: Coding = Field(
        "orthogonal",
        description='"orthogonal", or "one-hot" or "features", whose defaults are "predictive"',
    )
    input_dimension: int | None = Field(
        None, ge=1, le=10**9, description="D, the length of a symbol's input vector"
    )
    alpha: Weight = Field(0.17, description="weight of the symbol against its context (S1)")
    recall_alpha: Weight = Field(0.998, description="weight of the word's pattern in recall")

    spatial_rate: Rate = Field(0.6, description="learning rate of the input weights (S10)")
    spatial_rate_tau_share: Share | None = Field(3.8, description=_SHARE)
    spatial_rate_tau: Tau | None = Field(None, description=_TAU)
    spatial_radius: Length | None = Field(9.0, description="cut-off of their neighbourhood (S8)")
    spatial_radius_tau_share: Share | None = Field(0.35, description=_SHARE)
    spatial_radius_tau: Tau | None = Field(None, description=_TAU)
    spatial_sigma: Length | None = Field(2.8, description="width of that neighbourhood")
    spatial_sigma_tau_share: Share | None = Field(0.27, description=_SHARE)
    spatial_sigma_tau: Tau | None = Field(None, description=_TAU)

    temporal_rate: Rate = Field(0.45, description="learning rate of the connections (S12, S13)")
    temporal_rate_tau_share: Share | None = Field(0.125, description=_SHARE)
    temporal_rate_tau: Tau | None = Field(None, description=_TAU)
    temporal_radius: Length | None = Field(9.0, description="cut-off of their neighbourhood (S14)")
    temporal_radius_tau_share: Share | None = Field(6.6, description=_SHARE)
    temporal_radius_tau: Tau | None = Field(None, description=_TAU)
    temporal_sigma: Length | None = Field(6.2, description="width of that neighbourhood")
    temporal_sigma_tau_share: Share | None = Field(0.5, description=_SHARE)
    temporal_sigma_tau: Tau | None = Field(None, description=_TAU)
    temporal_delta: Rate = Field(9e-5, description="offset that saturates connections (S12, S13)")
    temporal_delta_tau_share: Share | None = Field(0.0, description=_SHARE)
    temporal_delta_tau: Tau | None = Field(None, description=_TAU)

    @model_validator(mode="before")
    @classmethod
    def _over_the_defaults(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Give other inputs the defaults that suit them, and drop each default that is replaced.

        One-hot vectors lie closer to each other than to a node's random first weights. So a node
        never wins until it has been trained, and that takes the wide neighbourhood of "predictive".
        """
        is_orthogonal = given.get("input", "orthogonal") == "orthogonal"
        return cls.overridden({} if is_orthogonal else PREDICTIVE, given)

    @model_validator(mode="after")
    def _each_thing_once(self) -> Self:
        if len(sizes := [name for name in _SIZES if getattr(self, name)]) > 1:
            raise ValueError(f"{' and '.join(sizes)} set the same thing. Give only one.")
        # Resolved settings have both a time constant and its share, in agreement.
        for name, tau in self._taus_from_shares().items():
            if (given := getattr(self, name)) is not None and not isclose(given, tau):
                raise ValueError(f"{name} and {name}_share set the same thing. Give only one.")
        return self

    @classmethod
    def overridden(cls, values: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Lay the user's settings over others. Keys that set the same thing replace each other."""
        # A second language may need more inputs. A map that goes on learning keeps those it has.
        kept = {name: value for name, value in values.items() if name != "input_dimension"}
        # A time constant that came from a share is worked out anew, since `epochs` may change.
        kept |= {tau: None for tau, share in _SHARES.items() if kept.get(share) is not None}
        named = {name for name, value in given.items() if value is not None}
        for alternatives in _ALTERNATIVES:
            if not named.isdisjoint(alternatives):
                kept |= dict.fromkeys(alternatives)
        return {**kept, **given}

    def reads(self) -> frozenset[Extra]:
        counts: list[Extra] = [] if self.regime == "uniform" else ["counts"]
        return frozenset([*counts, "features"] if self.input == "features" else counts)

    def resolved(self, lexicon: Lexicon) -> Self:
        side = self.side_for(lexicon)
        explicit = dict.fromkeys(_SIZES) | {
            "side": side,
            "presentations": self.presentations_for(lexicon),
            "input_dimension": self._rounded(self.input_dimension or self.inputs_needed(lexicon)),
            **self._neighbourhoods(min(side, MAX_SIDE)),
            **self._taus_from_shares(),
        }
        for layer in ("spatial", "temporal"):
            sigma, radius = f"{layer}_sigma_tau", f"{layer}_radius_tau"
            if explicit.get(sigma, getattr(self, sigma)) is None:
                explicit[sigma] = explicit.get(radius, getattr(self, radius))
                explicit[f"{sigma}_share"] = getattr(self, f"{radius}_share")
        settings = self.model_copy(update=explicit)
        if problems := settings._mismatches(lexicon) + settings._excesses(lexicon):
            raise InputError(*problems)
        return settings

    def side_for(self, lexicon: Lexicon) -> int:
        if self.nodes_per_trigram:
            counted = census(lexicon)
            mean_length = counted.symbols / len(lexicon.forms) - MARKERS
            for_length = min(_DEFAULT_SIDE * mean_length / _LONG_WORD, _MOST_SIDE_FOR_LENGTH)
            for_variety = sqrt(self.nodes_per_trigram * counted.trigrams)
            return ceil(max(_DEFAULT_SIDE, for_length, for_variety))
        if self.nodes_per_prefix:
            nodes = self.nodes_per_prefix * census(lexicon).prefixes
            return max(_LEAST_SIDE_BY_PREFIXES, ceil(sqrt(nodes)))
        return self.side or _PRESET_SIDE

    def presentations_for(self, lexicon: Lexicon) -> int:
        return self.presentations or max(2, ceil(_LEAST_WORDS_AN_EPOCH / len(lexicon.forms)))

    def shortened(self, share: float) -> Self:
        """Return a scaled copy of this training: each schedule ends where it would have."""
        epochs = ceil(self.epochs * share)
        # S16 multiplies by 1 − 1/τ at each epoch, and a share sets its own τ.
        taus = {
            name: 1 / (1 - (1 - 1 / tau) ** (self.epochs / epochs))
            for name in _TAUS
            if (tau := getattr(self, name))
        }
        shorter = self.model_copy(update={"epochs": epochs, **taus})
        return shorter.model_copy(update=shorter._taus_from_shares())

    def warnings(self, lexicon: Lexicon) -> list[str]:
        found = []
        trigrams, nodes = census(lexicon).trigrams, self.side_for(lexicon) ** 2
        if trigrams > CROWDED * nodes:
            found.append(
                f"the {len(lexicon.forms):,} forms have {trigrams:,} distinct trigrams, too many "
                f"for {nodes:,} nodes, so the map may fail to recall many of them. "
                f"Set side = {TsomSettings().side_for(lexicon)}, or sample the dataset."
            )
        if self.regime != "uniform" and self.presentations == 1:
            found.append(
                f'every form is shown at least once, so with presentations = 1 "{self.regime}" '
                'is the same regime as "uniform". Raise presentations.'
            )
        if self.input == "features" and (groups := census(lexicon).lookalikes):
            found.append(
                f"the features do not tell apart {'; '.join(map(', '.join, groups))}. The map "
                "takes each group for its first member, and so gets the others wrong."
            )
        return found

    def inputs_needed(self, lexicon: Lexicon) -> int:
        """Return the least D that can code the lexicon's symbols and the two markers."""
        if self.input == "features":
            return MARKERS + (len(lexicon.features.names) if lexicon.features else 0)
        return self._rounded(MARKERS + len(lexicon.symbols))

    def _rounded(self, dimension: int) -> int:
        """Round D up to a power of 2 if the input is orthogonal, as a Hadamard matrix needs."""
        return 1 << (dimension - 1).bit_length() if self.input == "orthogonal" else dimension

    def _neighbourhoods(self, side: int) -> dict[str, float]:
        """Return the radii and widths. The defaults shrink with a map that is smaller than usual.

        Those that are None, as in the preset "predictive", are in proportion to the side.
        """
        shrinkage = min(1, side / _DEFAULT_SIDE)
        lengths = {
            name: length * (1 if name in self.model_fields_set else shrinkage)
            for name in _LENGTHS
            if (length := getattr(self, name)) is not None
        }
        scale = side / _PRESET_SIDE
        lengths.setdefault("spatial_radius", 20 * scale)
        lengths.setdefault("spatial_sigma", 0.3 * lengths["spatial_radius"])
        # With no neighbours to share its connections, one node comes to win for every symbol.
        lengths.setdefault("temporal_radius", max(3 * scale, 2.0))
        lengths.setdefault("temporal_sigma", lengths["temporal_radius"])
        return lengths

    def _taus_from_shares(self) -> Mapping[str, float]:
        return _time_constants(_shares_of(self), self.epochs)

    def _mismatches(self, lexicon: Lexicon) -> list[str]:
        found = []
        if self.regime != "uniform" and not census(lexicon).has_counts:
            found.append(
                f'regime = "{self.regime}" needs frequencies, and these forms have none. Give the '
                'dataset a frequency column, or set regime = "uniform".'
            )
        if self.input == "features" and lexicon.features is None:
            found.append(
                'input = "features" needs a feature table. Set the dataset\'s `features`, or set '
                'input = "orthogonal".'
            )
        if (self.input_dimension or 0) < (needed := self.inputs_needed(lexicon)):
            found.append(
                f"input_dimension is too small: with the two markers, this dataset needs {needed}."
            )
        return found

    def _excesses(self, lexicon: Lexicon) -> list[str]:
        found, side = [], self.side_for(lexicon)
        nodes = min(side, 10**9) ** 2
        # The offset clears a connection within 1/δ updates of its node, which bounds their number.
        delta = self.temporal_delta
        if self.temporal_delta_tau:
            delta *= (1 - 1 / self.temporal_delta_tau) ** (self.epochs - 1)
        sources = nodes if delta * nodes <= 1 else 1 / delta
        # Weights are held twice while a map is saved, and a connection then needs its two ends.
        size = nodes * (12 * (self.input_dimension or 0) + 4 * len(lexicon.symbols) + 24 * sources)
        if side > MAX_SIDE or size > MAX_BYTES:
            dense = " A larger temporal_delta keeps the connections sparse." * (sources > 1000)
            found.append(
                f"side = {side} with {self.input_dimension:,} inputs would need up to "
                f"{size / 1e9:,.1f} GB of memory. The limits are side = {MAX_SIDE} and "
                f"{MAX_BYTES / 1e9:.0f} GB. Choose a smaller map.{dense}"
            )
        symbols = self.presentations_for(lexicon) * census(lexicon).symbols
        if symbols > MAX_SYMBOLS_AN_EPOCH:
            found.append(
                f"presentations = {self.presentations} makes an epoch of {symbols:,} symbols, "
                f"which would need {symbols * 24 / 1e9:,.1f} GB of memory. The limit is "
                f"{MAX_SYMBOLS_AN_EPOCH:,}. Lower presentations, or sample the dataset."
            )
        return found
