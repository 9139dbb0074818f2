"""The settings of a MaxEnt grammar."""

from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from wuglab.errors import InputError
from wuglab.forms import Tier
from wuglab.models.base import Extra, Lexicon
from wuglab.models.feature_tables import features_of, missing_features
from wuglab.models.maxent.classes import class_bundles, visible
from wuglab.models.maxent.grammar import DEFAULT_TIER, check_names, tiers_by_name
from wuglab.models.maxent.notation import (
    MAX_CONSTRAINTS,
    canonical_grammar,
    read_grammar,
    require_weights,
    with_spelt_tiers,
)
from wuglab.models.weighting import WeightedSettings, default_weighting, form_weights

MAX_TIER_GRAMS = 4
MAX_NGRAMS = 30_000_000
ACCURATE_CONSTRAINTS = 200
MOST_SEGMENTS_FOR_TRIGRAMS = 150
_GAIN = ("min_gain", "min_gain_per_form")
_SELECTION = ("thresholds", *_GAIN, "grams", "complements", "tiers", "max_tiers")
_HAYES_WILSON = {
    "selection": "accuracy",
    "tiers": True,
    "min_gain": 6.0,
    "prior_variance": 1.0,
    "max_classes": None,
}


class MaxentSettings(WeightedSettings):
    files: ClassVar = {"grammar": canonical_grammar}
    presets: ClassVar = {
        "hayes-wilson": _HAYES_WILSON,
        "words": {
            "selection": "gain",
            "tiers": "induce",
            "weighting": "type",
            "min_gain": 4.0,
            "prior_variance": 10.0,
            "grams": 3,
            "max_classes": None,
        },
    }

    selection: Literal["accuracy", "gain"] = Field(
        "gain",
        description='"gain" selects by the rise in likelihood; "accuracy" selects by O/E, and '
        'takes its other defaults from preset = "hayes-wilson"',
    )
    max_constraints: int | None = Field(
        None,
        ge=1,
        le=MAX_CONSTRAINTS,
        description=f"the most constraints to select; by default {ACCURATE_CONSTRAINTS} by "
        f"accuracy, and {MAX_CONSTRAINTS:,} by gain",
    )
    thresholds: list[float] = Field(
        [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
        description="selects by accuracy: a constraint's O/E must lie below each in turn",
    )
    min_gain: float = Field(
        4.0,
        ge=0.01,
        le=1e12,
        description="the least rise in log likelihood that earns a constraint",
    )
    min_gain_per_form: float = Field(
        0.001, ge=0, le=100, description="the same for each training form; the higher one holds"
    )
    grams: int | None = Field(
        None,
        ge=1,
        le=3,
        description="the most classes in a constraint on the default tier; by default 3, or 2 "
        f"for more than {MOST_SEGMENTS_FOR_TRIGRAMS} segments",
    )
    max_classes: int | None = Field(
        300, ge=1, description="the most natural classes to try on a tier, the simplest first"
    )
    complements: bool = Field(True, description="allow one complement class, [^X], a constraint")
    tiers: bool | Literal["induce"] | None = Field(
        None,
        description='true also selects on the dataset\'s projections, and "induce" finds further '
        "tiers; by default, tiers are induced if the dataset has no projections",
    )
    max_tiers: int = Field(3, ge=1, le=20, description="the most tiers to induce")
    prior_variance: float = Field(
        10.0, ge=1e-6, le=1e6, description="σ² of the penalty w²/2σ² on each weight"
    )
    grammar: str | None = Field(
        None, description="a grammar file in the UCLA learner's notation, in place of selection"
    )
    refit: bool = Field(True, description="fit that grammar's weights; false keeps the file's")

    @model_validator(mode="before")
    @classmethod
    def _hayes_and_wilsons_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Fill in their recipe for settings that belong to it: O/E, or a grammar of their kind."""
        is_theirs = "thresholds" in values or values.get("grammar") is not None
        selection = values.get("selection", "accuracy" if is_theirs else "gain")
        return _HAYES_WILSON | values if selection == "accuracy" else values

    @field_validator("thresholds")
    @classmethod
    def _rising(cls, thresholds: list[float]) -> list[float]:
        if not thresholds or any(a >= b for a, b in pairwise([0, *thresholds, 1])):
            raise ValueError("give rising numbers above 0 and below 1, such as [0.01, 0.1, 0.3]")
        return thresholds

    @field_validator("tiers", mode="before")
    @classmethod
    def _known_choice(cls, tiers: object) -> object:
        if not isinstance(tiers, bool | None) and tiers != "induce":
            raise ValueError('give true, false or "induce"')
        return tiers

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if not self.refit and self.grammar is None:
            raise ValueError("refit = false keeps the weights of a file: set `grammar` too")
        return self

    def reads(self) -> frozenset[Extra]:
        read: set[Extra] = {"features"}
        given = read_grammar(self.grammar)[0] if self.grammar else []
        if not given or any(constraint.tier != DEFAULT_TIER for constraint in given):
            read.add("tiers")
        return super().reads() | read

    def resolved(self, lexicon: Lexicon) -> Self:
        if any(tier.name.lower() == DEFAULT_TIER for tier in lexicon.tiers):
            raise InputError(
                f"{DEFAULT_TIER!r} is the tier of all segments: rename the projection."
            )
        by_gain = self.selection == "gain"
        is_large = by_gain and len(lexicon.symbols) > MOST_SEGMENTS_FOR_TRIGRAMS
        grams = self.grams or (2 if is_large else 3)
        tiers = True if lexicon.tiers or grams < 3 else "induce"
        as_hayes_and_wilson = "type" if lexicon.counts is None else "count"
        defaults = {
            "weighting": default_weighting(lexicon) if by_gain else as_hayes_and_wilson,
            "max_constraints": self._default_max_constraints(),
            "grams": grams,
            "tiers": tiers,
        }
        resolved = self.model_copy(
            update={name: value for name, value in defaults.items() if getattr(self, name) is None}
        )
        form_weights(lexicon, resolved.weighting)
        if self.grammar is not None:
            self._check_grammar(self.grammar, lexicon)
        else:
            self._check_size(lexicon, None, grams)
            for tier in lexicon.tiers if resolved.tiers else ():
                self._check_size(lexicon, tier, tier.grams)
        return resolved

    def least_gain(self, forms: float) -> float:
        """Return the gain that earns a constraint, in a lexicon that counts so many forms."""
        return max(self.min_gain, self.min_gain_per_form * forms)

    def kernels(self) -> tuple[str, ...]:
        return (self.selection,)

    def warnings(self, lexicon: Lexicon) -> list[str]:
        warnings = missing_features(lexicon) + super().warnings(lexicon)
        forms, total = len(lexicon.forms), form_weights(lexicon, self.weighting).sum()
        if self.refit and total < forms:
            warnings.append(
                f"the frequencies of {forms} forms add up to {total:.3g}. MaxEnt takes them as "
                'counts, and so as little evidence. Give counts, or set weighting = "type".'
            )
        if self.grammar is None:
            return warnings + self._unread_settings()
        unused = ["max_constraints"] * (
            self.max_constraints not in (None, self._default_max_constraints())
        )
        unused += ["selection"] * (self.selection == "gain")
        if unused := unused + self._changed(*_SELECTION):
            warnings.append(f"a given grammar is used whole, so {', '.join(unused)} has no effect.")
        features, constraints = features_of(lexicon), read_grammar(self.grammar)[0]
        tiers = tiers_by_name(with_spelt_tiers(lexicon.tiers, constraints, features))
        return warnings + [
            f"{c} has a class with no segment on the tier {c.tier!r}, so nothing violates it."
            for c in constraints
            if not (c.members(features) & visible(features, tiers[c.tier])).any(axis=1).all()
        ]

    def _default_max_constraints(self) -> int:
        return ACCURATE_CONSTRAINTS if self.selection == "accuracy" else MAX_CONSTRAINTS

    def _changed(self, *names: str) -> list[str]:
        usual = type(self)(selection=self.selection, grams=3)
        return [name for name in names if getattr(usual, name) not in (None, getattr(self, name))]

    def _unread_settings(self) -> list[str]:
        """Warn of settings that were changed, but that this way of selecting does not read."""
        induces = self.tiers == "induce"
        idle = ("thresholds",) if self.selection == "gain" else () if induces else _GAIN
        how = f'with selection = "{self.selection}"'
        warnings = [f"{name} has no effect {how}." for name in self._changed(*idle)]
        if induces and self.grams != 3:
            warnings.append("tiers are induced from trigrams, so none will be. Set grams = 3.")
        return warnings

    def _check_size(self, lexicon: Lexicon, tier: Tier | None, grams: int) -> None:
        features = features_of(lexicon)
        name = tier.name if tier else DEFAULT_TIER
        segments = int(visible(features, tier).sum()) - 1
        if grams > MAX_TIER_GRAMS:
            raise InputError(
                f"the tier {name!r} has Grams: {grams}, and the learner selects constraints of up "
                f"to {MAX_TIER_GRAMS} classes. Lower it in the dataset's `projections`."
            )
        if (ngrams := (segments + 1) ** grams) > MAX_NGRAMS:
            raise InputError(
                f"the {segments} segments of the tier {name!r} make {ngrams:,} {grams}-grams, "
                f"which need about {ngrams * 32 / 1e9:,.1f} GB; the limit is {MAX_NGRAMS:,}. "
                f"Lower its grams to {grams - 1}."
            )
        class_bundles(features, tier, self.max_classes)

    def _check_grammar(self, text: str, lexicon: Lexicon) -> None:
        constraints, weights = read_grammar(text)
        features = features_of(lexicon)
        check_names(constraints, features, with_spelt_tiers(lexicon.tiers, constraints, features))
        if not self.refit:
            require_weights(constraints, weights, "Give each its weight, or set refit = true.")
