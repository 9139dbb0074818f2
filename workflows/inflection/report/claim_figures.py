"""Draws the claims' contrasts, by setting and by dataset."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from wuglab.workflows.inflection.report.evidence import ClaimEvidence
from wuglab.workflows.inflection.report.forest import MOST_ROWS_NAMED, ForestPanel, forests
from wuglab.workflows.inflection.report.study import MEANS, InflectionStudy, key_of
from wuglab.workflows.reporting.document import Figure
from wuglab.workflows.reporting.wording import capitalised

MOST_SETTINGS_DRAWN = 4
_HOW_TO_READ = "Bars are 95% intervals, and the shaded side is the one that the claim predicts."


def claim_figures(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Iterator[Figure]:
    """Give the figures. The first is for the report's first screen."""
    if study.is_swept or len(study.names) > MOST_ROWS_NAMED:
        yield from _by_setting(study, claims)
    if len(study.names) > 1 or not study.is_swept:
        yield from _by_dataset(study, claims)


def _by_setting(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Iterator[Figure]:
    def series(evidence: ClaimEvidence) -> dict[str, pd.DataFrame]:
        maps = "Maps, mean of the datasets" if len(study.names) > 1 else "Maps"
        return {
            maps: evidence.overall,
            "Prefix trie": evidence.trie,
            "Maps, mean over languages": evidence.over_languages,
        }

    caption = f"Each claim's contrast at each setting. {_HOW_TO_READ}"
    return forests("claims-by-setting", caption, _panels(claims, series), "variant", study.settings)


def _by_dataset(study: InflectionStudy, claims: Sequence[ClaimEvidence]) -> Iterator[Figure]:
    def series(evidence: ClaimEvidence) -> dict[str, pd.DataFrame]:
        key = key_of(evidence.claim)
        if study.is_swept:
            return {study.settings[variant]: study.rows(key, variant) for variant in drawn}
        trie = study.rows(key_of(evidence.claim, "trie"))
        return {
            "Maps": study.rows(key),
            "Prefix trie": trie[trie["dataset"].isin(MEANS) | (not study.is_atlas)],
        }

    drawn = list(study.settings)[:MOST_SETTINGS_DRAWN]
    present = {label for e in claims for label in study.rows(key_of(e.claim))["dataset"]}
    labels = [label for label in study.names if label in present]
    if study.is_atlas:
        labels.sort(key=lambda label: (study.families[label] or "", study.names[label]))
    names = {label: study.names[label] for label in labels}
    names |= {label: name for label, name in MEANS.items() if label in present}
    caption = f"Each claim's contrast in each dataset that has an estimate. {_HOW_TO_READ}"
    if len(drawn) < len(study.settings):
        caption += f" The first {len(drawn)} of the {len(study.settings)} settings are drawn."
    families = study.families if study.is_atlas else None
    panels = _panels(claims, series)
    return forests("claims-by-dataset", caption, panels, "dataset", names, groups=families)


def _panels(
    claims: Sequence[ClaimEvidence], series: Callable[[ClaimEvidence], Mapping[str, pd.DataFrame]]
) -> list[ForestPanel]:
    panels = []
    for evidence in claims:
        claim, headline = evidence.claim, evidence.headline
        verdict = headline.verdict.upper() + "; trie too" * headline.is_shown_by_trie
        axis = capitalised(claim.measure) + " (%)" * (claim.outcome == "first_epoch")
        panels.append(
            ForestPanel(f"{evidence.title}\n{verdict}", axis, series(evidence), claim.sign)
        )
    return panels
