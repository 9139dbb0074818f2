"""The keys of a `[data.NAME]` table that choose a sample, annotate it and hold some of it out."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from wuglab.validated import Validated

Text = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]


def _one_hyphen(pattern: str) -> str:
    if pattern.count("-") != 1:
        raise ValueError('write one hyphen in place of the stem, as in "-ed", "ge-t" or "-"')
    return pattern


AffixPattern = Annotated[Text, AfterValidator(_one_hyphen)]
Trait = Literal["length", "frequency"]
Size = Annotated[int, Field(ge=1)]
SIZE_UNITS = ("lemmas", "forms", "rows")
"""The keys that give a sample's size. A list of sizes is a sweep axis."""

ANNOTATIONS = (
    *("regular", "regularity", "stem", "stem_start", "stem_end", "stem_family"),
    *("inflection_class", "regular_source", "regular_guess", "reason"),
)
"""The columns of annotation that a user's file may have."""


class SampleSpec(Validated):
    pos: Text | Annotated[list[Text], Field(min_length=1)] | None = Field(
        None, description='Keep one part of speech, or with ["V", "N"], nouns if there is no V'
    )
    cells: Annotated[list[Text], Field(min_length=1)] | Size | None = Field(
        None, description="Keep these cells, or this many of them"
    )
    cell_choice: Literal["common", "cover"] = Field(
        "cover", description="Choose cells that cover the distinct forms, or those most filled"
    )
    lemmas: Size | list[Size] | None = Field(
        None, description="Keep this many lexemes; a list of sizes gives a learning curve"
    )
    forms: Size | list[Size] | None = Field(
        None, description="Or keep lexemes with about so many forms"
    )
    rows: Size | list[Size] | None = Field(None, description="Or keep the file's first rows")
    if_fewer: Literal["refuse", "keep"] = Field(
        "refuse", description="What to do if the file has fewer cells, lexemes or rows than wanted"
    )
    stratify: Literal["regularity", "class"] | None = Field(
        None, description="Draw equal numbers of regular and irregular lexemes, or of each class"
    )
    match: Trait | list[Trait] | None = Field(
        None, description='Match those groups on "length", "frequency" or both'
    )
    sample: Literal["top", "random"] | None = Field(
        None, description="Which lexemes; if unset, the top ones where there are frequencies"
    )
    sample_seed: int = Field(0, ge=0, description="The seed of a random sample")
    redraw: bool = Field(False, description="Draw another random sample for each seed of the study")
    morphology: Literal["affixal", "templatic"] | None = Field(
        None, description="Whether stems are strings or consonantal roots; tested for if unset"
    )
    alternations: list[Annotated[list[str], Field(min_length=2)]] = Field(
        [], description='Letters that alternate in regular stems, such as [["f", "v"], ["s", "z"]]'
    )
    lemma_labels: Text | None = Field(
        None, description="A table of lemmas with a column regular, class, or both"
    )
    holdout: float | None = Field(
        None, ge=0, lt=1, description="The share kept out of training; the workflow's if unset"
    )
    holdout_by: Literal["form", "lemma"] | None = Field(
        None, description="Hold out single forms or whole paradigms; the workflow's if unset"
    )
    base: Text | None = Field(
        None, description="The cell that a wug study inflects from; the lemma itself if unset"
    )
    regular_patterns: list[AffixPattern] | dict[Text, list[AffixPattern]] | None = Field(
        None, description='The regular affixes of a wug study, such as ["-ed"], or a list by cell'
    )

    @property
    def matched_on(self) -> list[Trait]:
        return [self.match] if isinstance(self.match, str) else sorted(set(self.match or []))

    @property
    def size_unit(self) -> str | None:
        return next((unit for unit in SIZE_UNITS if getattr(self, unit)), None)

    @property
    def sizes(self) -> list[int]:
        """The sizes that are asked for, from the smallest."""
        given = self.lemmas or self.forms or self.rows or []
        return sorted(given) if isinstance(given, list) else [given]

    @property
    def sweeps_size(self) -> bool:
        return isinstance(self.lemmas or self.forms or self.rows, list)

    @field_validator(*SIZE_UNITS, mode="before")
    @classmethod
    def _distinct_sizes(cls, sizes: Any) -> Any:
        if not isinstance(sizes, list):
            return sizes
        if not sizes or not all(type(size) is int and size > 0 for size in sizes):
            raise ValueError(
                "list sizes, such as [100, 400]. To choose lexemes, use where = { lemma = [...] }"
            )
        if len(set(sizes)) < len(sizes):
            raise ValueError("a size is repeated, so it would count twice")
        return sizes

    @model_validator(mode="after")
    def _consistent_sample(self) -> Self:
        if len(units := [unit for unit in SIZE_UNITS if getattr(self, unit)]) > 1:
            raise ValueError(f"give the sample's size as {units[0]} or as {units[1]}, not both")
        how = self.sample or self.redraw or self.sample_seed or self.stratify or self.match
        if how and not (self.lemmas or self.forms):
            raise ValueError(
                "sample, sample_seed, redraw, stratify and match need `lemmas`, the sample's size"
            )
        if self.sample == "top" and (self.redraw or self.sample_seed):
            raise ValueError('sample = "top" is not random: remove redraw and sample_seed')
        return self
