"""The settings of the analogical model."""

from pydantic import Field

from wuglab.models.inflecting.inflector import InflectorSettings


class AnalogySettings(InflectorSettings):
    neighbours: int = Field(
        80, ge=1, le=10_000, description="words consulted in the cell; twice as many in others"
    )
    epochs: int = Field(4, ge=1, le=1000, description="passes that tune the measure of similarity")
    pairs_per_epoch: int = Field(
        2000, ge=1, description="the most that a pass visits; all pairs serve as neighbours"
    )
    learning_rate: float = Field(0.12, ge=0, le=10, description="0 keeps the first measure")
