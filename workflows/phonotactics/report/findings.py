"""The opening: who wins on each dataset, and what makes the comparison uneven."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from wuglab.models.kinds import KINDS
from wuglab.workflows.phonotactics.analysis.comparison import BASELINE, DatasetComparison
from wuglab.workflows.phonotactics.report.cautions import cautions
from wuglab.workflows.phonotactics.report.fairness import obstacle
from wuglab.workflows.phonotactics.report.meanings import MEANINGS
from wuglab.workflows.reporting.document import Block, Subheading, Table, Text
from wuglab.workflows.reporting.wording import counted, kind_name, listed, number, with_interval
from wuglab.workflows.statistics.intervals import Interval

VERBS = {"loses": "loses to", "wins": "beats", "undecided": "is not clearly different from"}
UNEVEN = "not comparable"
TIE = 1e-9  # two perfect figures can differ by rounding, with no variance


class Contest(NamedTuple):
    metric: str
    model: str
    value: float
    rival_kind: str
    rival: str
    rival_value: float
    difference: float
    low: float
    high: float
    verdict: str
    obstacle: str | None

    @property
    def interval(self) -> Interval:
        return Interval(self.difference, self.low, self.high)


def findings(analyses: list[DatasetComparison]) -> list[Block]:
    blocks: list[Block] = []
    for analysis in analyses:
        blocks += [Subheading(analysis.label), *_verdicts(analysis), *cautions(analysis)]
    return blocks


def _verdicts(analysis: DatasetComparison) -> list[Block]:
    forms, seeds = analysis.dataset.forms, max(map(len, analysis.runs.values()))
    size = (
        f"{counted(len(forms), 'form')} of {len(set().union(*forms))} segments; "
        f"{counted(len(analysis.runs), 'model')}, {counted(seeds, 'seed')}."
    )
    main = next(filter(MEANINGS.__contains__, analysis.estimates), None)
    if main is None:
        why = "Nothing here can rank the models: that takes enough held-out or rated forms."
        return [Text(f"{size} {why}")]
    top_kind, top = next(iter(analysis.leaders(main).items()))
    highest = number(analysis.mean(main, top))
    tied = [v for v in analysis.estimates[main] if number(analysis.mean(main, v)) == highest]
    best = highest if len(tied) > 1 else with_interval(analysis.interval(main, top))
    lead = f"{size} At {MEANINGS[main]} ({main}), the highest figure is {best}, for {listed(tied)}."
    if ceiling := analysis.items.ceilings.get(main):
        lead += f" The raters' own agreement allows {number(ceiling)} at most."
    kind = "cnet" if "cnet" in analysis.kinds.values() else top_kind
    contests = list(_contests(analysis, kind))
    if not contests:
        return [Text(lead)]
    known = dict.fromkeys([*KINDS, *analysis.kinds.values(), BASELINE])
    rivals = [rival for rival in known if any(c.rival_kind == rival for c in contests)]
    sentences = [_sentence(kind, [c for c in contests if c.rival_kind == r]) for r in rivals]
    shown = pd.DataFrame(
        {
            "metric": contest.metric,
            "task": MEANINGS[contest.metric],
            "model": f"{contest.model}: {number(contest.value)}",
            "rival": f"{contest.rival}: {number(contest.rival_value)}",
            "difference": with_interval(contest.interval),
            "verdict": contest.verdict,
        }
        for contest in contests
        if contest.rival_kind == rivals[0]
    )
    caption = (
        f"The best setting of {_named(kind)} against the best of {_named(rivals[0])}, "
        "with 95% intervals. The file has every kind of rival."
    )
    table = Table(f"verdicts-{analysis.label}", caption, pd.DataFrame(contests), shown)
    return [Text(lead), *map(Text, sentences), table]


def _contests(analysis: DatasetComparison, kind: str) -> Iterator[Contest]:
    """Set that kind's best variant against the best of each other kind, on every metric."""
    for metric in filter(MEANINGS.__contains__, analysis.estimates):
        rivals = analysis.leaders(metric)
        if (model := rivals.pop(kind, None)) is None:
            continue
        for rival_kind, rival in rivals.items():
            gap = analysis.difference(metric, model, rival)
            verdict = "loses" if gap.high < -TIE else "wins" if gap.low > TIE else "undecided"
            value, rival_value = analysis.mean(metric, model), analysis.mean(metric, rival)
            why = obstacle(analysis, metric, model, rival)
            sides = model, value, rival_kind, rival, rival_value
            yield Contest(metric, *sides, *gap, UNEVEN if why else verdict, why)


def _sentence(kind: str, contests: list[Contest]) -> str:
    """Compare two kinds of model in words, with the main metric's verdict first."""
    subject, rival = _named(kind), _named(contests[0].rival_kind)
    sentences = []
    for verdict, why in dict.fromkeys((c.verdict, c.obstacle) for c in contests):
        tasks = [MEANINGS[c.metric] for c in contests if (c.verdict, c.obstacle) == (verdict, why)]
        at = f" at {listed(tasks, len(tasks))}"
        if why:
            at *= len(tasks) < len(contests)
            sentences.append(f"{subject} cannot be ranked against {rival}{at}, because {why}.")
        else:
            sentences.append(f"{subject} {VERBS[verdict]} {rival}{at}.")
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _named(kind: str) -> str:
    return "the attested-or-not baseline" if kind == BASELINE else kind_name(kind)
