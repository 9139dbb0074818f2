"""A dataset's timed words, with their mean log times and the controls that a model must beat."""

from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from wuglab.caching import cached_with
from wuglab.corpora.dataset import CONTROL, FILE_NUMBERS, Dataset
from wuglab.corpora.items.controls import IN_DATASET, LOG_FREQUENCY
from wuglab.forms import Form
from wuglab.models.base import Model
from wuglab.workflows.statistics.added_variance import (
    FEWEST_SPARE_ROWS,
    BaseRegression,
    with_squares,
)
from wuglab.workflows.statistics.item_estimates import Floats, Ints, item_keys
from wuglab.workflows.workflow import Mask


class TimedWords:
    """Each mask and array that its methods take or give has a value for each of `forms`."""

    def __init__(self, dataset: Dataset) -> None:
        self.table, self.rows = dataset.items["times"], dataset.items["timed_rows"]
        segments = self.table["segments"].fillna("")  # an untranscribed word is in no alphabet
        self.forms: list[Form] = [tuple(spaced.split(" ")) for spaced in segments]
        self.lengths = np.array([len(form) for form in self.forms])
        self.controls = [name for name in (*self.table, *self.rows) if name.startswith(CONTROL)]
        self.analysed = self.rows[self.rows["left_out"].isna()]
        self.items: Ints = self.analysed["item"].to_numpy(np.int64)  # by analysed row
        self.timed: Mask = np.bincount(self.items, minlength=len(self.forms)) > 0
        symbols = set(dataset.symbols)
        self.in_alphabet: Mask = np.array([symbols.issuperset(form) for form in self.forms])
        # The forms of one lexeme are alike in their times and in their measures.
        self._keys = item_keys(self.table["lexeme"].fillna(segments))

    @cached_property
    def participants(self) -> Ints | None:
        """A number for the participant of each analysed row, if the file names them."""
        if "participant" not in self.rows:
            return None
        return pd.factorize(self.analysed["participant"], sort=True)[0]

    @property
    def has_computed_controls(self) -> bool:
        """Whether the controls come from the dataset, because the user named none."""
        return CONTROL + IN_DATASET in self.table and FILE_NUMBERS + IN_DATASET not in self.table

    def without_frequency(self, kept: Mask) -> int:
        """Count those of these words whose frequency was sought in the dataset, in vain."""
        if not self.has_computed_controls:
            return 0
        has_any = CONTROL + LOG_FREQUENCY in self.table
        return int((kept & ~(has_any & (self.table[CONTROL + IN_DATASET] == 1))).sum())

    def among(self, forms: list[Form]) -> Mask:
        wanted = set(forms)
        return np.array([form in wanted for form in self.forms])

    def measures(self, model: Model) -> dict[str, Floats]:
        """Return each of the model's measures, which is NaN for a word that it does not take."""
        model, forms = model.with_test_segments, list(compress(self.forms, self.in_alphabet))
        columns = model.measure_forms(forms) if forms else {"score": np.zeros(0)}
        if "surprisal" not in columns:
            columns = columns | {"surprisal": model.surprisals(forms) if forms else np.zeros(0)}
        found = {}
        for name, values in columns.items():
            if values.dtype.kind in "biuf":
                found[name] = np.full(len(self.forms), np.nan)
                found[name][self.in_alphabet] = np.where(np.isfinite(values), values, np.nan)
        return found

    def having(self, measure: Floats) -> Mask:
        """Mark the words on which a measure is judged. They depend on no other model."""
        return self.timed & ~np.isnan(measure)

    def why_not_mixed(self, kept: Mask) -> str | None:
        """Say why no mixed model can be fitted to these words' times, if none can."""
        from wuglab.workflows.statistics.mixed_model import why_not_crossed  # loads slowly

        if self.participants is None:
            return "the file names no participants"
        rows = kept[self.items]
        return why_not_crossed(self.participants[rows], self.items[rows])

    def regression(self, kept: Mask, taught: Mask) -> BaseRegression | None:
        """Fit the base to these words' mean log times, unless the words are too few."""
        if kept.sum() <= FEWEST_SPARE_ROWS or np.ptp(times := self._mean_log_times[kept]) == 0:
            return None
        base = with_squares(self._mean_controls[kept])
        if kept.sum() <= FEWEST_SPARE_ROWS + base.shape[1]:
            return None
        return BaseRegression(times, base, taught[kept].astype(float), self._keys[kept])

    @cached_property
    def log_times(self) -> Floats:
        """By analysed row."""
        return np.log(self.analysed["time"].to_numpy())

    def row_controls(self) -> Floats:
        """Return the length and the controls, with a row for each analysed row."""
        columns = [
            self.analysed[name] if name in self.rows else self.table[name].to_numpy()[self.items]
            for name in self.controls
        ]
        return np.column_stack([self.lengths[self.items], *columns]).astype(float)

    @cached_property
    def _mean_controls(self) -> Floats:
        return np.column_stack([self._means(column) for column in self.row_controls().T])

    @cached_property
    def _mean_log_times(self) -> Floats:
        from wuglab.workflows.statistics.mixed_model import without_participants  # loads slowly

        if self.participants is None:
            return self._means(self.log_times)
        return self._means(without_participants(self.log_times, self.participants, self.items))

    def _means(self, by_row: Floats) -> Floats:
        """Rounded, so that equal values stay equal however many rows their words have."""
        means = pd.Series(by_row).groupby(self.items).mean().round(12)
        return means.reindex(range(len(self.forms))).to_numpy()


timed_words = cached_with(TimedWords)
