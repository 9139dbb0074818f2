"""Adds stems, classes and regularity to a sample, using evidence from the whole file."""

from dataclasses import replace
from functools import cache

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.lexicon.parts_of_speech import parts_of_speech
from wuglab.corpora.paradigms.annotation import annotate, by_lemma, whole_paradigms
from wuglab.corpora.paradigms.lexemes import WholeLexicon
from wuglab.corpora.reading import WholeFile
from wuglab.forms import tidy
from wuglab.segmenting.segmenter import Segmenter


class Annotator:
    def __init__(self, file: WholeFile, segmenter: Segmenter) -> None:
        split = cache(segmenter.by_rule)
        self._spec = spec = file.spec
        rows = file.rows.assign(
            part=parts_of_speech(file.rows),
            **{n: "" for n in ("lemma", "cell") if n not in file.rows},
        )
        alternations = [[split(tidy(text)) for text in group] for group in spec.alternations]
        self._lexicon = WholeLexicon(rows, split, spec.morphology, alternations)

    def annotated(self, dataset: Dataset) -> Dataset:
        entries = annotate(dataset.entries, self._lexicon)
        choices = (*dataset.choices, *self._summary_sentences(entries))
        return replace(dataset, entries=entries, choices=choices)

    def strata(self, lemmas: pd.Index) -> pd.Series:
        """Give each lemma the label by which the sample is stratified, or null if it is unknown."""
        labels = by_lemma(whole_paradigms(self._lexicon, lemmas, with_stems=False)).reindex(lemmas)
        if self._spec.stratify == "class":
            return "of the class " + labels["inflection_class"]
        return labels["regular"].map({True: "regular", False: "irregular"})

    def _summary_sentences(self, entries: pd.DataFrame) -> list[str]:
        """Tell the user which annotation was derived, and how many paradigms got each label."""
        sentences, labels = [], by_lemma(entries)
        for part, derivation in self._lexicon.derivations.items():
            kind = (
                "roots and patterns" if derivation.comparison.is_templatic else "stems and affixes"
            )
            why = "as `morphology` says" if self._spec.morphology else "as the forms suggest"
            sentences.append(
                f"Annotation that the file lacks was derived from {derivation.learned_from:,} of "
                f"its paradigms{f' ({part})' * bool(part)}, in terms of {kind}, {why}."
            )
            if derivation.has_too_few_regulars:
                sentences.append(
                    f"Only {derivation.regular_share:.0%} of them fit a regular pattern, so the "
                    "others are called unknown, and not irregular."
                )
        if len(labels):
            regular, given = labels["regular"], (labels["regular_source"] == "given").sum()
            sentences.append(
                f"Of the {len(labels):,} paradigms, {regular.sum():,} are regular, "
                f"{(~regular).sum():,} irregular and {regular.isna().sum():,} unknown. "
                f"The dataset gives {given:,} of these labels."
            )
        return sentences
