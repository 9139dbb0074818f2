"""Each claim with its headline, and the readings by setting and by dataset that lie behind it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from wuglab.workflows.inflection.analysis.claims import CLAIMS, CONTRADICTED, SUPPORTED
from wuglab.workflows.inflection.report.claim_figures import claim_figures
from wuglab.workflows.inflection.report.evidence import ClaimEvidence
from wuglab.workflows.inflection.report.findings import findings
from wuglab.workflows.inflection.report.left_out import left_out, why_untested
from wuglab.workflows.inflection.report.study import (
    LABELS,
    LEARNED,
    MOST_ROWS_OPEN,
    InflectionStudy,
    written,
)
from wuglab.workflows.reporting.document import Block, Caution, Section, Table, Text
from wuglab.workflows.reporting.wording import capitalised, listed
from wuglab.workflows.statistics.crossed_estimates import FEWEST_SEEDS


def verdicts(study: InflectionStudy) -> Section:
    claims = [ClaimEvidence(study, claim) for claim in CLAIMS]
    blocks: list[Block] = [*findings(study, claims), *_cautions(study), _headlines(study, claims)]
    if any(evidence.headline.rests_on_one_map for evidence in claims):
        advice = (
            "Verdicts change with a map's settings. Before you rely on one from a single map, test "
            'the claim on a very different one too, such as preset = "predictive" beside the '
            "default."
        )
        blocks.append(Text(advice))
    if tested := [evidence for evidence in claims if len(evidence.overall)]:
        blocks += [_by_setting(study, tested), *claim_figures(study, tested)]
        blocks += [_by_dataset(study, tested)] if len(study.names) > 1 else []
    return Section("What became of each claim?", [*blocks, *left_out(study, claims)])


def _cautions(study: InflectionStudy) -> Iterator[Caution]:
    poor = study.trials[study.trials["recall_accuracy"] < LEARNED]
    if len(poor):
        settings = f", at {listed(map(study.settings.__getitem__, poor['variant'].unique()))}"
        yield Caution(
            f"{len(poor)} of {len(study.trials)} maps did not learn their words, and recall under "
            f"{LEARNED:.0%} of them even in the winner reading. They are in "
            f"{study.named(poor['dataset'].tolist())}{settings * study.is_swept}. Try a larger "
            "side or more epochs."
        )
    if short := [c.dataset for c in study.conditions if len(c.trials) < FEWEST_SEEDS]:
        yield Caution(
            f"Maps differ by chance, so an interval or a verdict needs at least {FEWEST_SEEDS} "
            f"seeds. For {study.named(short)}, the seeds' own values are shown instead."
        )


def _headlines(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Table:
    rows = []
    for evidence in claims:
        headline, why = evidence.headline, ""
        if headline.reservation:
            why = f"{capitalised(headline.reservation)}.{evidence.dissent}"
        elif not headline.is_decided:
            why = " ".join(dict.fromkeys(why_untested(study, evidence).values()))
        elif headline.is_shown_by_trie:
            why = "A prefix trie needs no map, so this is a fact about the words."
        side = "above" if evidence.claim.sign > 0 else "below"
        contrast = f"{evidence.claim.contrast}. Claimed {side} zero."
        rows.append((evidence.title, str(headline), why, contrast))
    data = pd.DataFrame(rows, columns=["Claim", "Headline", "Why", "Contrast"])
    return Table("claims", "The claims, each with the most cautious reading of its evidence.", data)


def _by_setting(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Table:
    parts = []
    for evidence in claims:
        rows, general = evidence.overall, evidence.over_languages
        counts = pd.crosstab(evidence.by_dataset["variant"], evidence.by_dataset["verdict"])
        counts = counts.reindex(index=rows.index, columns=[SUPPORTED, CONTRADICTED], fill_value=0)
        columns = {
            "Claim": evidence.number,
            "variant": rows["variant"],
            "Map": written(rows),
            "Verdict": rows["verdict"],
            "Same with doubtful labels": rows["survives_doubt"],
            "Prefix trie": written(evidence.trie),
            "Over languages": written(general),
        }
        if len(study.names) > 1:
            columns |= {"Datasets": rows["datasets"]}
            columns |= {"Supported in": counts[SUPPORTED], "Contradicted in": counts[CONTRADICTED]}
        parts.append(pd.DataFrame(columns, index=rows.index))
    shown = study.with_names(pd.concat(parts).dropna(axis=1, how="all"))
    caption = (
        "The evidence on each claim. Brackets are 95% intervals over seeds and paradigms. Effects "
        "on an epoch are in per cent, so below zero is earlier."
    )
    data = pd.concat(evidence.overall for evidence in claims)
    return Table("evidence", caption, data, shown, folded=len(shown) > MOST_ROWS_OPEN)


def _by_dataset(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Table:
    shown = {f"Claim {e.number}": e.by_dataset.set_index(LABELS)["verdict"] for e in claims}
    caption = "The verdicts in each dataset, with Holm's correction for the number of datasets."
    data = pd.concat(evidence.by_dataset for evidence in claims)
    return study.wide_table("verdicts", caption, data, shown)
