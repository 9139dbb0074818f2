"""The `[data.NAME]` table of a study file."""

from typing import Annotated, Any, Literal, Self

import webencodings
from pydantic import Field, field_validator, model_validator

from wuglab.corpora.language import Language
from wuglab.corpora.sample_spec import ANNOTATIONS, SampleSpec, Text
from wuglab.validated import unknown

Column = Text | Annotated[int, Field(ge=1)]
"""A header, or a position counted from 1."""

FormatName = Literal[
    "long", "wide", "list", "unimorph", "sigmorphon", "paralex", "wikipron", "cmudict", "celex",
    "cldf", "lingpy", "conllu", "lexique", "mgl",
]  # fmt: skip
NoColumn = Literal[False]
Rows = dict[str, Text | int | Annotated[list[Text | int], Field(min_length=1)]]
"""For some columns, the value or the values that a row must have."""

FILE_SETTINGS = [
    "path", "frequencies", "profile", "features", "ratings", "tests", "places", "projections",
    "trigram_limits", "lemma_labels", "metadata",
]  # fmt: skip
"""The settings that name a file."""

_ITEM_ROLES = ["form", "segments", "category", "lemma", "cell"]
_ROLES = {
    "columns": ["form", "segments", "lemma", "cell", "pos", "frequency", *ANNOTATIONS],
    "ratings_columns": [*_ITEM_ROLES, "rating", "participant", "production", "regular"],
    "tests_columns": _ITEM_ROLES,
}


class DataSpec(SampleSpec, Language):
    path: Text = Field(description="A file, a Paralex package, or a bundled or fetched dataset")

    format: FormatName | None = Field(None, description="The file's format; recognised if unset")
    encoding: Text | dict[str, Text] | None = Field(
        None, description='The encoding of all files, or of each, as in { ratings = "latin1" }'
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark, where a number such as 1,234 leaves it open"
    )
    sheet: Text | None = Field(None, description="The sheet of an .xlsx workbook")
    header: int | None = Field(
        None, ge=0, le=1000, description="The line of the header, or 0 for none; found if unset"
    )
    columns: dict[str, Column | list[Column] | NoColumn] = Field(
        {}, description='Columns by role, such as { form = "Wort", cell = ["Tempus", "Person"] }'
    )

    segmentation: Literal["letters", "marks", "spaces", "ipa"] | None = Field(
        None, description="How forms are split into symbols; chosen from the forms if unset"
    )
    profile: Text | None = Field(None, description="An orthography profile that splits the forms")
    replace: dict[Text, str] = Field(
        {}, description='Symbols to respell or drop, such as { g = "ɡ", "ˈ" = "" }'
    )
    missing: list[Text] = Field([], description='More marks of a defective cell, such as ["NA"]')
    variants: Literal["split", "keep"] = Field(
        "split", description="Several forms in one cell are split, or kept as one string"
    )
    periphrases: Literal["skip", "keep"] | None = Field(
        None, description="Forms of several words; if unset, skipped unless over 80% are such"
    )
    repeats: Literal["merge", "count"] = Field(
        "merge", description="Repeated rows are kept once, or counted as the form's frequency"
    )

    where: Rows = Field(
        {}, description='Keep the rows with these values, such as { dialect = "north" }'
    )
    frequencies: Text | None = Field(
        None, description='A file of words with counts, or "wordfreq:" and a language code'
    )

    features: Text | None = Field(None, description='A feature table, "panphon" or "arpabet"')
    projections: Text | None = Field(None, description="The UCLA learner's file of tiers")
    trigram_limits: Text | None = Field(
        None, description="The UCLA learner's file of classes, one of which a trigram must have"
    )
    places: Text | None = Field(None, description="A table of places of articulation, for the OCP")
    ratings: Text | None = Field(None, description="Human ratings, a row an item or a response")
    ratings_columns: dict[str, Column | NoColumn] = Field(
        {}, description='Columns of the ratings by role, such as { rating = "z" }'
    )
    ratings_where: Rows = Field(
        {}, description='Keep the ratings with these values, such as { task = ["line", "number"] }'
    )
    tests: Text | None = Field(None, description="Forms to score, or lemmas and cells to inflect")
    tests_columns: dict[str, Column | NoColumn] = Field(
        {}, description='Columns of the tests by role, such as { form = "ipa" }'
    )
    metadata: Text | None = Field(
        None, description="A table with a row a dataset, and its name, family, area and coordinates"
    )

    def encoding_of(self, setting: str) -> str | None:
        """Return the encoding of the file that a setting, such as "path" or "ratings", names."""
        return self.encoding.get(setting) if isinstance(self.encoding, dict) else self.encoding

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: Any) -> Any:
        by_file = encoding if isinstance(encoding, dict) else {"path": encoding or "utf-8"}
        for setting, label in by_file.items():
            if setting not in FILE_SETTINGS:
                raise ValueError(unknown("file", setting, FILE_SETTINGS))
            if webencodings.lookup(label) is None:
                raise ValueError('use a name such as "windows-1252", "latin1" or "macintosh"')
        return encoding

    @field_validator(*_ROLES)
    @classmethod
    def _known_roles(cls, columns: dict[str, Any], info: Any) -> dict[str, Any]:
        for role, column in columns.items():
            if role not in _ROLES[info.field_name]:
                raise ValueError(unknown("role", role, _ROLES[info.field_name]))
            if isinstance(column, list) and (role != "cell" or not column):
                raise ValueError(f"name one column for {role}")
        return columns

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.profile and self.segmentation:
            raise ValueError("give either profile or segmentation, not both")
        return self
