"""Gathers the evidence on a claim, from each setting of the maps."""

import pandas as pd

from wuglab.workflows.inflection.analysis.claims import (
    CLAIMS,
    CONTRADICTED,
    INCONCLUSIVE,
    SUPPORTED,
    Claim,
)
from wuglab.workflows.inflection.analysis.effects import LANGUAGES
from wuglab.workflows.inflection.report.headline import SettingVerdict, headline
from wuglab.workflows.inflection.report.study import LEARNED, InflectionStudy, key_of
from wuglab.workflows.statistics.crossed_estimates import FEWEST_SEEDS


class ClaimEvidence:
    """The tables `overall`, `trie` and `over_languages` have a row for each setting, by variant."""

    def __init__(self, study: InflectionStudy, claim: Claim) -> None:
        self._study, self.claim, self.number = study, claim, CLAIMS.index(claim) + 1
        self.title = f"{self.number}. {claim.statement}"
        judged = study.rows(key_of(claim)).dropna(subset="verdict")
        self.by_dataset = judged[judged["dataset"].isin(study.names)]
        self.over_languages = _by_variant(judged[judged["dataset"] == LANGUAGES])
        self.overall = _by_variant(study.overall(key_of(claim)).dropna(subset="verdict"))
        self.trie = _by_variant(study.overall(key_of(claim, "trie")))
        # Only maps that were trained by frequency are meant to test the claim on it.
        weighted = [c for c in study.conditions if c.settings["regime"] == "frequency"]
        self.conditions = weighted if weighted and claim.name == "frequency" else study.conditions
        variants = dict.fromkeys(condition.variant for condition in self.conditions)
        self.headline = headline(list(map(self._reading, variants)))

    @property
    def dissent(self) -> str:
        """A sentence that names the datasets which go against the claim, or against their mean."""
        verdict = SUPPORTED if set(self.overall["verdict"]) == {CONTRADICTED} else CONTRADICTED
        datasets = self.by_dataset.loc[self.by_dataset["verdict"] == verdict, "dataset"]
        if datasets.empty or len(self._study.names) == 1:
            return ""
        where = " at some setting" * self._study.is_swept
        return f" It was {verdict} in {self._study.named(datasets)}{where}."

    def _reading(self, variant: str) -> SettingVerdict:
        conditions = [c for c in self.conditions if c.variant == variant]
        if variant not in self.overall.index:
            return SettingVerdict(conditions[0].map_settings, None)
        row, trials = self.overall.loc[variant], self._study.trials
        verdict, own = row["verdict"], self.by_dataset[self.by_dataset["variant"] == variant]
        recall = trials.loc[trials["variant"] == variant, "recall_accuracy"].mean()
        is_in_trie = variant in self.trie.index and verdict == self.claim.verdict(
            *self.trie.loc[variant, ["low", "high"]]
        )
        return SettingVerdict(
            conditions[0].map_settings,
            verdict,
            has_enough_seeds=not (own["seeds"] < FEWEST_SEEDS).any(),
            has_learned=recall >= LEARNED,
            is_opposed_by_a_dataset=not own["verdict"].isin([verdict, INCONCLUSIVE]).all(),
            survives_doubtful_labels=pd.isna(row["survives_doubt"]) or row["survives_doubt"],
            holds_over_languages=self.over_languages["verdict"].get(variant, verdict) == verdict,
            is_shown_by_trie=is_in_trie,
        )


def _by_variant(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.set_index("variant", drop=False).rename_axis(None)
