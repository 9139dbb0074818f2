"""The section of a report that draws the headline metrics against the size of the data."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from wuglab.figure_style import series_style
from wuglab.storage.records import SampleSize, Trial
from wuglab.workflows.analysis import UNSCORED
from wuglab.workflows.reporting.document import (
    Block,
    Caution,
    Figure,
    Finding,
    Method,
    Section,
    Table,
    Text,
)
from wuglab.workflows.reporting.names import dataset_name, metric_name, variant_label, variant_name
from wuglab.workflows.reporting.panels import grid, legend, size_axis, wrapped
from wuglab.workflows.reporting.wording import listed, number, with_interval
from wuglab.workflows.results.estimates import combined, estimates_by_trial
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.summary import summarise
from wuglab.workflows.statistics.crossed_estimates import difference

MOST_FINDINGS, MOST_PANELS, MOST_LINES = 3, 9, 7
_NOUNS = {"lemmas": "lexemes", "forms": "forms", "rows": "rows"}


def size_sections(study: StudyRecord) -> Iterator[Section]:
    """Give the section on sizes, if the study sweeps any. It comes before all the others."""
    record = study.all_sizes
    if any(trial.size for trial in record.finished):
        yield Section("Learning from more data", SizeCurves(record).blocks(), place=-1)


class SizeCurves:
    """`points` has a row for each dataset, size, model and headline metric."""

    def __init__(self, record: StudyRecord) -> None:
        self._record, self._named = record, record.at_largest_size
        self._trials: dict[tuple[str, str, int], list[Trial]] = defaultdict(list)
        for trial in record.finished:
            if trial.size:
                self._trials[trial.dataset, trial.unsized_variant, trial.size.number].append(trial)
        self.points = pd.concat(map(self._points_at, record.sizes), ignore_index=True)
        self._known = self.points.dropna(subset="mean")

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self._method(), self._scope()]
        if self._known.empty:
            return blocks
        main, *others = self._distinct_metrics()
        blocks += [*self._findings(main), *self._cautions()]
        blocks += self._figure("size", [main], headline=True)
        blocks += self._figure("size-other-metrics", others, headline=False)
        return [*blocks, self._table()]

    def _points_at(self, size: SampleSize) -> pd.DataFrame:
        points = summarise(self._record.at_size(size))
        points["variant"] = [variant.removesuffix(size.suffix) for variant in points["variant"]]
        return points.assign(unit=size.unit, size=size.number)

    def _distinct_metrics(self) -> list[str]:
        """Name the headline metrics, but for any that only repeats an earlier one's figures."""
        means = self._known.pivot(
            index=["dataset", "variant", "size"], columns="metric", values="mean"
        )
        in_order = [metric for metric in dict.fromkeys(self._record.headline) if metric in means]
        return means[in_order].T.drop_duplicates().index.tolist()

    def _findings(self, metric: str) -> Iterator[Finding]:
        """For each dataset, follow the model that does best at the largest size."""
        by_dataset = self._known[self._known["metric"] == metric].groupby("dataset", sort=False)
        for label, points in list(by_dataset)[:MOST_FINDINGS]:
            last = points.sort_values(["size", "mean"], ascending=False).iloc[0]
            first = points[points["variant"] == last["variant"]].iloc[0]
            if first["size"] == last["size"]:
                continue
            best = ", the best at the largest size," * (points["variant"].nunique() > 1)
            yield Finding(
                f"{metric_name(metric)}{' (fitted by a search)' * bool(last['fitted'])} on "
                f"{dataset_name(self._named, str(label))}: "
                f"{variant_name(self._named, last['variant'])}{best} went from "
                f"{number(first['mean'])} with {first['size']:,} {_NOUNS[last['unit']]} to "
                f"{number(last['mean'])} with {last['size']:,}.{self._change(first, last)}"
            )

    def _change(self, first: pd.Series, last: pd.Series) -> str:
        """Give the interval of the change between two points, paired by their seeds and items."""
        ends = []
        for point in (last, first):
            trials = self._trials[point["dataset"], point["variant"], point["size"]]
            estimates = combined(trials, estimates_by_trial(self._record, trials))
            if point["metric"] not in estimates:
                return ""
            ends.append(estimates[point["metric"]])
        change = difference(*ends).interval
        if np.isnan(change.low):
            return ""
        doubt = ", which may be chance" * bool(change.low <= 0 <= change.high)
        return f" That is a change of {with_interval(change, signed=True)}{doubt}."

    def _cautions(self) -> Iterator[Caution]:
        table = self._record.trial_table
        if UNSCORED in table and (affected := table[table[UNSCORED] > 0]).size:
            cases = listed(dict.fromkeys(affected["variant"] + " on " + affected["dataset"]), 4)
            yield Caution(
                f"Some models cannot score some items: {cases}. A small sample may lack a symbol "
                "of those items. A curve has no point where its measure needs such an item."
            )

    def _figure(self, name: str, metrics: list[str], *, headline: bool) -> list[Figure]:
        points = self._known[self._known["metric"].isin(metrics)]
        curves = list(points.groupby(["dataset", "metric"], sort=False))
        variants = list(dict.fromkeys(self._known["variant"]))
        if not curves:
            return []
        figure, panels = grid(min(len(curves), MOST_PANELS), shared=headline)
        keys: dict[str, Artist] = {}
        for panel, (_, own) in zip(panels, curves, strict=False):
            keys |= self._draw(panel, own, variants[:MOST_LINES])
        if len(variants) > 1:
            legend(figure, keys, columns=4 if len(panels) > 1 else 2)
        caption = (
            f"{'The main measure' if headline else 'The other measures'} against the size of the "
            "data, on a logarithmic axis. Points are means over seeds, and bars are 95% intervals."
        )
        if len(curves) > MOST_PANELS or len(variants) > MOST_LINES:
            caption += " Only the first datasets and models are drawn; the table has them all."
        return [Figure(name, caption, figure, headline=headline)]

    def _draw(self, panel: Axes, points: pd.DataFrame, variants: list[str]) -> dict[str, Artist]:
        keys: dict[str, Artist] = {}
        for place, variant in enumerate(variants):
            if len(own := points[points["variant"] == variant]):
                style = series_style(place)
                [line] = panel.plot(own["size"], own["mean"], **style)
                panel.vlines(own["size"], own["low"], own["high"], style["color"], linewidth=0.7)
                keys[variant_label(self._named, variant)] = line
        first, sizes = points.iloc[0], sorted(set(points["size"]))
        size_axis(panel, sizes)
        panel.set(title=wrapped(dataset_name(self._named, first["dataset"])))
        panel.set(
            xlabel=_NOUNS[first["unit"]].title(), ylabel=wrapped(metric_name(first["metric"]))
        )
        return keys

    def _table(self) -> Table:
        points = self.points.sort_values(["dataset", "variant", "size"], kind="stable")
        texts = [
            with_interval((row.mean, row.low, row.high), seeds=row.by_seed)
            + " (fitted)" * row.fitted
            for row in points.itertuples()
        ]
        readable = pd.DataFrame(
            {
                "Dataset": [dataset_name(self._named, label) for label in points["dataset"]],
                "Model": [variant_label(self._named, label) for label in points["variant"]],
                "Size": [f"{row.size:,} {_NOUNS[row.unit]}" for row in points.itertuples()],
                "metric": list(map(metric_name, points["metric"])),
                "text": texts,
            }
        )
        shown = readable.pivot_table(
            "text", ["Dataset", "Model", "Size"], "metric", "first", sort=False
        )
        data = points[["dataset", "variant", "unit", "size", *points.columns[2:-3]]]
        caption = "Each measure at each size, with its 95% interval."
        shown = shown.rename_axis(columns=None).reset_index()
        return Table("sizes", caption, data, shown, folded=True, reshaped=True)

    def _scope(self) -> Text:
        largest = {
            f"{trial.size.number:,} {_NOUNS[trial.size.unit]} of "
            f"{dataset_name(self._named, trial.dataset)}": None
            for trial in self._named.finished
            if trial.size
        }
        return Text(f"The rest of this report describes the largest size: {listed(largest)}.")

    def _method(self) -> Method:
        sizes = defaultdict(list)
        for size in self._record.sizes:
            sizes[_NOUNS[size.unit]].append(f"{size.number:,}")
        samples = listed(f"{listed(numbers, 20)} {noun}" for noun, numbers in sizes.items())
        return Method(
            f"Each model was trained anew on samples of {samples}, each of which lay within the "
            "next. A size includes any of the sample's forms that were held out. Sizes were never "
            "pooled: the change between two was paired by the seeds and items that they "
            "share, and all other results are for each dataset's largest size."
        )
