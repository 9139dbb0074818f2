"""The report's first screen: what the maps achieved, and what became of each claim."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isnan, nan

from wuglab.workflows.inflection.report.evidence import ClaimEvidence
from wuglab.workflows.inflection.report.headline import NOT_TESTED
from wuglab.workflows.inflection.report.study import InflectionStudy, written
from wuglab.workflows.reporting.document import Finding
from wuglab.workflows.reporting.names import variant_name
from wuglab.workflows.reporting.wording import counted, listed


def findings(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Iterator[Finding]:
    yield Finding(_achieved(study))
    unclear = defaultdict(list)
    for evidence in claims:
        if evidence.headline.is_decided:
            yield Finding(_decided(study, evidence))
        elif reservation := evidence.headline.reservation:
            reason = f"{reservation}.{evidence.dissent * (not study.is_swept)}"
            unclear[reason].append(f"whether {evidence.claim.statement.lower()}")
    for reason, questions in unclear.items():
        yield Finding(f"It is unclear {listed(questions, conjunction='or')}, since {reason}")
    if untested := sum(evidence.headline.verdict == NOT_TESTED for evidence in claims):
        yield Finding(
            f"The study could not test {untested} of the {len(claims)} claims on regularity. The "
            "table of claims says why."
        )


def _achieved(study: InflectionStudy) -> str:
    """Give the first setting's figures, and how far recall ranges over any others."""
    means = study.trials.groupby("variant", sort=False).mean(numeric_only=True)
    first, recall = means.iloc[0], means["recall_accuracy_s21"]
    names = study.names.values()
    data = listed(names) if len(names) <= 3 else counted(len(names), "dataset")
    maps = f"Maps of {data}"
    if study.is_swept:
        maps = f"Over {data}, {variant_name(study.record, means.index[0])}"
    text = (
        f"{maps} recalled {recall.iloc[0]:.0%} of the training forms (by equation S21), and "
        f"predicted {first['prediction_accuracy']:.0%} of the symbols; a prefix trie, which only "
        f"counts, predicted {first['trie_accuracy']:.0%}."
    )
    if not isnan(unseen := first.get("held_out_recall_accuracy", nan)):
        text += (
            f" In the easier winner reading, recall was {first['recall_accuracy']:.0%} for the "
            f"training forms and {unseen:.0%} for unseen ones, which is repetition, not inflection."
        )
    if study.is_swept:
        text += (
            f" Across the {len(means)} settings, recall of the training forms by S21 was from "
            f"{recall.min():.0%} to {recall.max():.0%}."
        )
    return text


def _decided(study: InflectionStudy, evidence: ClaimEvidence) -> str:
    claim, headline, first = evidence.claim, evidence.headline, evidence.overall[:1]
    [row], [figure] = first.itertuples(), written(first)
    if row.datasets > 1:
        figure += f" over {counted(row.datasets, 'dataset')}"
    elif len(study.names) > 1:
        figure += f" in {study.names[evidence.by_dataset['dataset'].iloc[0]]}"
    if study.is_swept:
        figure += f", with {variant_name(study.record, row.variant)}"
    return (
        f"{headline}: {claim.statement.lower()}. {claim.observed(headline.verdict)} "
        f"({claim.measure}: {figure})."
    )
