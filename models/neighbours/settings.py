"""The settings of the neighbourhood model."""

from typing import Self

from pydantic import Field

from wuglab.models.base import Extra, Lexicon, Settings
from wuglab.models.weighting import DESCRIPTION, Weighting, extras, form_weights, weightless_forms


class NeighboursSettings(Settings):
    decay: float = Field(
        2.0, ge=0.01, le=20, description="a training form at edit distance d adds exp(−decay · d)"
    )
    weighting: Weighting = Field("type", description=DESCRIPTION)

    def reads(self) -> frozenset[Extra]:
        return extras(self.weighting)

    def resolved(self, lexicon: Lexicon) -> Self:
        form_weights(lexicon, self.weighting)
        return self

    def warnings(self, lexicon: Lexicon) -> list[str]:
        return weightless_forms(lexicon, self.weighting)
