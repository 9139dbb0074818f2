"""All the answers of a study in one table, which the report's sections draw on."""

from functools import cached_property
from itertools import groupby

import pandas as pd

from wuglab.storage.records import Trial
from wuglab.workflows.reporting.document import Table
from wuglab.workflows.reporting.names import dataset_name, variant_label
from wuglab.workflows.reporting.wording import with_interval
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate
from wuglab.workflows.wug.analysis.answers import HELD_OUT, TESTS, marked_answers
from wuglab.workflows.wug.analysis.errors import with_errors
from wuglab.workflows.wug.analysis.shares import share_over_seeds
from wuglab.workflows.wug.analysis.written import spelled

MOST_MODELS = 7  # in one panel, where each has its own marker
GROUP = ["dataset", "source", "variant"]

_MOST_UNFOLDED = 12  # rows of a table
_SOURCES = {HELD_OUT: "held out", TESTS: "tests"}
_HEADINGS = {"variant": "Model", "inflection_class": "Class"}


class StudyAnswers:
    def __init__(self, record: StudyRecord) -> None:
        self.record = record
        self.trials: list[Trial] = record.usable
        self.first_trials: dict[str, Trial] = {}
        for trial in self.trials:
            self.first_trials.setdefault(trial.dataset, trial)
        self.datasets = {label: record.dataset(t) for label, t in self.first_trials.items()}
        """By label. Of a sample that is redrawn for each seed, this is the first."""
        self.variants = list(dict.fromkeys(trial.variant for trial in self.trials))
        by_setting = groupby(self.trials, lambda trial: (trial.dataset, trial.variant))
        self.settings = [list(trials) for _, trials in by_setting]
        """The trials of each model on each dataset, which differ in their seed alone."""
        self.sheets = {trial: marked_answers(record.trained(trial)) for trial in self.trials}
        self.rows = pd.concat(map(self._rows_of, self.trials), ignore_index=True)

    @cached_property
    def marked(self) -> pd.DataFrame:
        """The answers that can be right or wrong."""
        return self.rows.dropna(subset="correct")

    def shares(self, rows: pd.DataFrame, *keys: str, column: str = "correct") -> pd.DataFrame:
        """Return the mean of a column for each dataset, source, model and value of these keys."""
        found = []
        for labels, part in rows.dropna(subset=column).groupby([*GROUP, *keys], sort=False):
            share, sizes = share_over_seeds(part, column), (part["lemma"].nunique(), len(part))
            found.append((*labels, *sizes, *share.interval, percent(share)))
        figures = ["lemmas", "answers", "share", "low", "high", "text"]
        return pd.DataFrame(found, columns=[*GROUP, *keys, *figures])

    def spelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Write the forms of some rows as their datasets do."""
        parts = rows.groupby("dataset", sort=False)
        return pd.concat(spelled(part, self.datasets[label]) for label, part in parts)

    def titles(self, rows: pd.DataFrame) -> list[str]:
        """Name each row's dataset, and its source if the study has both kinds of question."""
        names = [dataset_name(self.record, label) for label in rows["dataset"]]
        if "source" not in rows or self.marked["source"].nunique() < 2:
            return names
        return [f"{n}, {_SOURCES[source]}" for n, source in zip(names, rows["source"], strict=True)]

    def table(self, name: str, caption: str, rows: pd.DataFrame, across: str, *down: str) -> Table:
        """Show the rows' `text` with a column for each value of `across`, folded if it is long."""
        shown, data = self.wide(rows, across, *down), rows.drop(columns="text")
        return Table(name, caption, data, shown, len(shown) > _MOST_UNFOLDED, reshaped=True)

    def wide(self, rows: pd.DataFrame, across: str, *down: str) -> pd.DataFrame:
        index = [_heading(name) for name in ("dataset", *down)]
        table = self.named(rows).pivot_table("Text", index, _heading(across), "first", sort=False)
        return table.fillna("–").rename_axis(columns=None).reset_index(allow_duplicates=True)

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Give a table the readers' names of its datasets and models, and capitalised headings."""
        rows = rows.assign(dataset=self.titles(rows))
        if "variant" in rows:
            rows["variant"] = [variant_label(self.record, variant) for variant in rows["variant"]]
        return rows.rename(columns=_heading)

    def _rows_of(self, trial: Trial) -> pd.DataFrame:
        unit, size = trial.size or (None, None)
        return with_errors(self.sheets[trial], self.record.dataset(trial)).assign(
            dataset=trial.dataset,
            variant=trial.unsized_variant,
            model_kind=trial.kind,
            seed=trial.seed,
            unit=unit,
            size=size,
        )


def _heading(column: str) -> str:
    return _HEADINGS.get(column, column.capitalize())


def percent(share: CrossedEstimate, decimals: int = 1) -> str:
    text = with_interval([100 * end for end in share.interval], decimals, seeds=100 * share.values)
    figure, space, rest = text.partition(" ")
    return f"{figure}%{space}{rest}"
