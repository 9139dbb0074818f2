"""The keys of a `[data.NAME]` table that choose a sample, annotate it and hold some of it out."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wuglab.validated import Validated

Text = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]

ANNOTATIONS = ("regular", "regularity", "stem", "stem_start", "stem_end", "stem_family")
"""The columns of annotation that a user's file may have."""


class SampleSpec(Validated):
    pos: Text | None = Field(None, description='Keep one part of speech, such as "V"')
    cells: Annotated[list[Text], Field(min_length=1)] | Annotated[int, Field(ge=1)] | None = Field(
        None, description="Keep these cells, or this many of the commonest"
    )
    lemmas: int | None = Field(None, ge=1, description="Keep this many lexemes")
    sample: Literal["top", "random"] | None = Field(
        None, description="Which lexemes; if unset, the top ones where there are frequencies"
    )
    sample_seed: int = Field(0, ge=0, description="The seed of a random sample")
    redraw: bool = Field(False, description="Draw another random sample for each seed of the study")
    holdout: float | None = Field(
        None, ge=0, lt=1, description="The share kept out of training; the workflow's if unset"
    )
    holdout_by: Literal["form", "lemma"] | None = Field(
        None, description="Hold out single forms or whole paradigms; the workflow's if unset"
    )
    base: Text | None = Field(
        None, description="The cell that a wug study inflects from; the lemma itself if unset"
    )

    @model_validator(mode="after")
    def _consistent_sample(self) -> Self:
        if self.lemmas is None and (self.sample or self.redraw or self.sample_seed):
            raise ValueError("sample, sample_seed and redraw need `lemmas`, the sample's size")
        if self.sample == "top" and (self.redraw or self.sample_seed):
            raise ValueError('sample = "top" is not random: remove redraw and sample_seed')
        return self
