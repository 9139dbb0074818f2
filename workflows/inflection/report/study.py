"""The estimates of one study, as the report's sections select and tabulate them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.workflows.inflection.analysis.claims import Claim
from wuglab.workflows.inflection.analysis.conditions import conditions_of, uniform_twins
from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.analysis.effects import (
    ALL,
    LANGUAGES,
    NEW_LANGUAGE,
    effect_table,
    is_level,
)
from wuglab.workflows.inflection.analysis.sample import S21_EPOCHS, WINNER_EPOCHS
from wuglab.workflows.reporting.document import Table
from wuglab.workflows.reporting.names import dataset_name, variant_label, variant_name
from wuglab.workflows.reporting.wording import listed, with_interval
from wuglab.workflows.results.record import StudyRecord

MOST_DATASETS_IN_DETAIL = 12
MOST_ROWS_OPEN = 24
LEARNED = 0.9  # the least recall at which a map counts as having learned its words
MEANS = {
    ALL: "Mean of the datasets",
    LANGUAGES: "Mean over languages",
    NEW_LANGUAGE: "A new language",
}
LABELS = ["variant", "dataset"]
_DECIMALS = {"%": 1, "epochs": 1, "symbols": 2, "points": 2, "share": 3}


class InflectionStudy:
    def __init__(self, record: StudyRecord) -> None:
        self.record = record
        self.conditions = conditions_of(record)
        self.twins = uniform_twins(self.conditions)
        self.trials = record.finished_table
        self.settings = {c.variant: variant_label(record, c.variant) for c in self.conditions}
        self.names = {c.dataset: dataset_name(record, c.dataset) for c in self.conditions}
        self.families = {
            c.dataset: record.dataset(c.trials[0]).language.family for c in self.conditions
        }
        self.is_swept = len(self.settings) > 1
        self.is_atlas = len(self.names) > MOST_DATASETS_IN_DETAIL
        self.first_variant = self.conditions[0].variant
        self.detailed = [
            c for c in self.conditions if c.variant == self.first_variant and not self.is_atlas
        ]
        """The conditions that are shown in detail. Of the others, only the essentials are."""

    @cached_property
    def effects(self) -> pd.DataFrame:
        return effect_table(self.record, in_full={c.variant for c in self.detailed})

    @cached_property
    def paced_by_s21(self) -> set[str]:
        """The settings at which learning is timed by recall as S21 is printed."""
        return set(self.effects.loc[self.effects["outcome"].isin(S21_EPOCHS), "variant"])

    def rows(self, key: Key, variant: str | None = None) -> pd.DataFrame:
        """Select one effect's rows. An epoch is in the reading of recall that its setting uses."""
        rows = self._by_key.get(key, self.effects.iloc[:0])
        return rows[rows["variant"] == variant] if variant else rows

    def overall(self, key: Key) -> pd.DataFrame:
        """Select a row for each setting: the mean over datasets, or the only dataset's."""
        rows = self.rows(key)
        return rows[(rows["dataset"] == ALL) | ~rows["variant"].duplicated(keep=False)]

    def samples(self, label: str) -> list[Dataset]:
        """Return the distinct samples of a dataset, of which there are several if it is redrawn."""
        trials = (trial for c in self.conditions if c.dataset == label for trial in c.trials)
        return list(dict.fromkeys(map(self.record.dataset, trials)))

    def named(self, datasets: Iterable[str]) -> str:
        """Name these datasets, however many they are."""
        names = dict.fromkeys(self.names[label] for label in datasets)
        return "every dataset" if len(names) == len(self.names) > 1 else listed(names, len(names))

    def naming_setting(self, caption: str) -> str:
        """Add to a caption that it is of the first setting, if the study has others."""
        name = variant_name(self.record, self.first_variant)
        return f"{caption} This is {name}." if self.is_swept else caption

    def table(
        self, name: str, caption: str, keys: Mapping[str, Key], variant: str | None = None
    ) -> list[Table]:
        """Set these effects side by side under their headings, if any was estimated."""
        found = {
            heading: rows[~rows["dataset"].isin([LANGUAGES, NEW_LANGUAGE])]
            for heading, key in keys.items()
            if len(rows := self.rows(key, variant))
        }
        texts = {heading: written(rows.set_index(LABELS)) for heading, rows in found.items()}
        return [self.wide_table(name, caption, pd.concat(found.values()), texts)] if found else []

    def wide_table(
        self, name: str, caption: str, data: pd.DataFrame, texts: Mapping[str, pd.Series]
    ) -> Table:
        """Show columns that are indexed by variant and dataset, in the order of the study."""
        order = pd.MultiIndex.from_product([self.settings, self.names | MEANS], names=LABELS)
        shown = self.with_names(pd.DataFrame(texts, index=order).dropna(how="all").reset_index())
        return Table(name, caption, data, shown, len(shown) > MOST_ROWS_OPEN, reshaped=True)

    def with_names(self, table: pd.DataFrame) -> pd.DataFrame:
        """Replace a table's labels by readers' names. A study's only setting needs no column."""
        table = table.replace({"variant": self.settings, "dataset": self.names | MEANS})
        table = table if self.is_swept else table.drop(columns="variant")
        return table.rename(columns={"variant": "Setting", "dataset": "Dataset"})

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], pd.DataFrame]:
        rows = self.effects
        rows = rows[
            ~(rows["variant"].isin(self.paced_by_s21) & rows["outcome"].isin(WINNER_EPOCHS))
        ]
        outcomes = rows["outcome"].str.removesuffix("_s21")
        return dict(iter(rows.groupby([outcomes, "term", "predictor"], sort=False)))


def key_of(claim: Claim, predictor: str = "map") -> Key:
    return Key(claim.outcome, claim.term, predictor)


def written(effects: pd.DataFrame) -> pd.Series:
    """Write each row's estimate and interval in its own unit. A difference gets a sign."""
    texts = []
    for row in effects.itertuples():
        seeds = [] if pd.isna(row.by_seed) else list(map(float, row.by_seed.split()))
        is_signed = not is_level(row.term, row.predictor)
        text = with_interval(
            (row.estimate, row.low, row.high), _DECIMALS[row.unit], is_signed, seeds
        )
        number, space, rest = text.partition(" ")
        texts.append(number + "%" * (row.unit == "%") + space + rest)
    return pd.Series(texts, index=effects.index, dtype="str")
