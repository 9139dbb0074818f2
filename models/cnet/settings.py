"""The settings of a c-net."""

from collections import Counter
from math import ceil, prod
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from wuglab.errors import InputError
from wuglab.models.base import Extra, Lexicon
from wuglab.models.cnet.recipes import SQUARED_ERROR, UNTIED_ROOTS, UNTIED_WORDS, likelihood_recipe
from wuglab.models.cnet.tied.tiers import candidate_tiers
from wuglab.models.feature_tables import features_of, missing_features
from wuglab.models.weighting import WeightedSettings

Align = Literal["left", "right"]
Negatives = Literal["shuffle", "uniform", "corrupt", "autoassociator"]

MAX_SLOTS = 1000
MAX_WEIGHTS = 20_000_000
MAX_AUTOASSOCIATOR_INPUTS = 5000
MAX_TIED_SYMBOLS = 500  # a tied net keeps tables over all pairs of symbols
SMALL_LEXICON = 200
_IDLE = {  # the settings that each way of training ignores, with the values that old nets stored
    "squared-error": {"prior_variance": None, "sparsity": 2.0},
    "likelihood": {"negatives": None, "weight_decay": 0.001},
}


class CnetSettings(WeightedSettings):
    """A setting that is None is filled in by `resolved`, from the recipe that suits the rest."""

    presets: ClassVar = {
        name: {"tied": False, "weighting": "type", **recipe}
        for name, recipe in (
            ("roots", UNTIED_ROOTS),
            ("words", UNTIED_WORDS),
            ("squared-error", SQUARED_ERROR),
        )
    }

    tied: bool | None = Field(
        None,
        description="whether the weights repeat along the word; by default they do, unless a "
        "setting of the untied net is given",
    )
    training: Literal["squared-error", "likelihood"] | None = Field(
        None, description='"likelihood" or, for an untied net, "squared-error" against negatives'
    )
    hidden: int | None = Field(
        None, ge=1, le=10_000, description="hidden units; in a tied net, those that read windows"
    )
    group_size: int | None = Field(
        None,
        ge=8,
        le=10_000,
        description="the most of those units that learn together; groups are then averaged",
    )
    distant_units: int | None = Field(
        None, ge=0, le=1000, description="tied: each group's units for pairs at any distance"
    )
    tier_units: int | None = Field(
        None, ge=0, le=100, description="tied: each group's units for neighbours on each tier"
    )
    initial_bias: float | None = Field(
        None, ge=-20, le=20, description="tied: the units' first bias; low suits rare patterns"
    )
    negatives: Negatives | None = Field(
        None, description='for squared error: "shuffle", "uniform", "corrupt" or "autoassociator"'
    )
    slots: int | None = Field(
        None,
        ge=1,
        le=MAX_SLOTS,
        description="untied: the longest form that it takes; by default, the dataset's longest",
    )
    align: Align | None = Field(
        None, description='untied: where short forms sit, "left" or by default "right"'
    )
    epochs: int | None = Field(None, ge=1, le=100_000, description="epochs, of 100 steps each")
    learning_rate: float | None = Field(None, gt=0, le=1, description="Adam's first rate")
    last_rate: float | None = Field(
        None, gt=0, le=1, description="the share of that rate left at the end"
    )
    weight_decay: float | None = Field(
        None, ge=0, le=1, description="for squared error: strength of the L2 penalty"
    )
    prior_variance: float | None = Field(
        None, ge=1e-6, le=1e6, description="for likelihood: σ² of the penalty w²/2σ² on a weight"
    )
    sparsity: float | None = Field(
        None, ge=0, le=1e6, description="for likelihood: λ of the penalty λ|v| on each input weight"
    )

    @model_validator(mode="after")
    def _suit_one_net(self) -> Self:
        tied = ["tied = true"] * (self.tied is True)
        tied += self._given("distant_units", "tier_units", "initial_bias")
        if tied and (untied := self._untied_settings()):
            raise ValueError(
                f"{tied[0]} is for a c-net with tied weights, and {untied[0]} for one without. "
                "Leave one of them out, or the preset that sets it."
            )
        return self

    @property
    def groups(self) -> int:
        return ceil(self.hidden / self.group_size) if self.hidden and self.group_size else 1

    def reads(self) -> frozenset[Extra]:
        return super().reads() | {"features"}

    def resolved(self, lexicon: Lexicon) -> Self:
        tied = not self._untied_settings()
        by_error = self._given("negatives", "weight_decay")
        training = self.training or ("squared-error" if by_error else "likelihood")
        recipe = likelihood_recipe(lexicon, tied) if training == "likelihood" else SQUARED_ERROR
        chosen = {name: value for name, value in recipe.items() if getattr(self, name) is None}
        if self.hidden and not tied:  # the units that a user asks for learn as one group
            chosen.pop("group_size", None)
        if tied:  # a small net is small in every kind of unit
            size = min(self.hidden or recipe["hidden"], self.group_size or recipe["group_size"])
            for name in chosen.keys() & {"distant_units", "tier_units"}:
                chosen[name] = min(chosen[name] * size // recipe["group_size"], chosen[name])
        chosen |= {"tied": tied, "training": training}
        settings = super().resolved(lexicon).model_copy(update=chosen)
        if not tied:
            settings = settings.model_copy(update=settings._for_slots(lexicon))
        settings._check_size(lexicon)
        return settings

    def kernels(self) -> tuple[str, ...]:
        return ("tied" if self.tied else "untied",)

    def warnings(self, lexicon: Lexicon) -> list[str]:
        warnings = missing_features(lexicon) + super().warnings(lexicon)
        return warnings + [
            f'{name} has no effect with training = "{self.training}".'
            for name, stored in _IDLE[self.training or "likelihood"].items()
            if getattr(self, name) not in (None, stored)
        ]

    def why_no_probabilities(self, lexicon: Lexicon) -> str | None:
        if self.training == "squared-error":
            return 'a c-net gives probabilities only with training = "likelihood"'
        return None

    def _given(self, *names: str) -> list[str]:
        return [name for name in names if getattr(self, name) is not None]

    def _untied_settings(self) -> list[str]:
        """Name the given settings that ask for the untied net."""
        return (
            ["tied = false"] * (self.tied is False)
            + ['training = "squared-error"'] * (self.training == "squared-error")
            + self._given("slots", "align", "negatives", "weight_decay")
        )

    def _for_slots(self, lexicon: Lexicon) -> dict[str, Any]:
        """Choose the settings that only the untied net has."""
        longest = max(lexicon.forms, key=len)
        slots = self.slots or len(longest)
        if slots < len(longest):
            raise InputError(
                f"slots = {slots} is too few for {' '.join(longest)!r}, and forms are never cut. "
                f"Set slots to {len(longest)} or more, or leave it out."
            )
        chosen = {"slots": slots, "align": self.align or "right"}
        if self.training == "likelihood":
            return chosen
        negatives = self.negatives or _suitable_negatives(lexicon)
        if not _leaves_gaps(lexicon, negatives):
            raise InputError(
                f'negatives = "{negatives}" can make no unattested form from these forms, so a '
                "c-net has nothing to tell them from. Choose other negatives or another model."
            )
        return chosen | {"negatives": negatives}

    def _check_size(self, lexicon: Lexicon) -> None:
        symbols = len(lexicon.symbols)
        if self.tied and symbols > MAX_TIED_SYMBOLS:
            raise InputError(
                f"the data has {symbols:,} symbols, and a c-net with tied weights takes up to "
                f"{MAX_TIED_SYMBOLS}. Check how the forms are split, or set tied = false."
            )
        width = len(features_of(lexicon).names) + 1
        inputs = self.slots * width if self.slots else 3 * (width + symbols)
        units = (self.hidden or 0) + self.groups * (self.distant_units or 0)
        if self.tier_units:
            units += self.groups * self.tier_units * len(candidate_tiers(lexicon))
        if (weights := inputs * units) > MAX_WEIGHTS:
            raise InputError(
                f"{units:,} hidden units on {inputs:,} inputs make {weights:,} weights, which "
                f"need about {weights * 64 / 1e9:.1f} GB to train; the limit is {MAX_WEIGHTS:,}. "
                "Use fewer units or slots."
            )
        by_autoassociator = (self.training, self.negatives) == ("squared-error", "autoassociator")
        if by_autoassociator and inputs > MAX_AUTOASSOCIATOR_INPUTS:
            raise InputError(
                f"an autoassociator on {inputs:,} inputs needs about {inputs**2 * 40 / 1e9:.1f} "
                f"GB; the limit is {MAX_AUTOASSOCIATOR_INPUTS:,} inputs. Choose other negatives."
            )


def _suitable_negatives(lexicon: Lexicon) -> Negatives:
    if len(lexicon.forms) < SMALL_LEXICON:
        return "uniform"
    one_length = len(set(map(len, lexicon.forms))) == 1
    return "shuffle" if one_length and _leaves_gaps(lexicon, "shuffle") else "corrupt"


def _leaves_gaps(lexicon: Lexicon, negatives: Negatives) -> bool:
    """Tell whether the strings that this method can make outnumber the attested ones."""
    for length, attested in Counter(map(len, lexicon.forms)).items():
        choices = [len(lexicon.symbols)] * length
        if negatives == "shuffle":
            forms = (form for form in lexicon.forms if len(form) == length)
            choices = [len(set(slot)) for slot in zip(*forms, strict=True)]
        if prod(choices) > attested:
            return True
    return False
