"""The settings of the rule model."""

from pydantic import Field

from wuglab.models.inflecting.inflector import InflectorSettings


class RulesSettings(InflectorSettings):
    confidence: float = Field(
        0.55, ge=0.5, le=0.999, description="higher values trust rules with few words less"
    )
