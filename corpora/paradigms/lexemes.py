"""Derives labels, classes and stems for some lexemes, after learning from the whole file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import pandas as pd

from wuglab.corpora.paradigms.derivation import DerivedMorphology
from wuglab.corpora.paradigms.morphology import Paradigm
from wuglab.forms import Form

MOST_ROWS_LEARNED = 60_000  # for each part of speech; a larger file gives a fixed random share

DERIVED_COLUMNS = [
    *("regular", "regular_guess", "reason", "inflection_class"),
    *("stem", "stem_start", "stem_end", "family"),
]


@dataclass(frozen=True, eq=False)
class WholeLexicon:
    rows: pd.DataFrame
    """A row for each form, with `part` (of speech), `lemma`, `cell` and `text`, and no nulls."""

    split: Callable[[str], Form]
    morphology: str | None = None
    alternations: Sequence[Sequence[Form]] = ()
    derivations: dict[str, DerivedMorphology] = field(default_factory=dict)  # by part of speech

    def derive(self, rows: pd.DataFrame, with_stems: bool) -> pd.DataFrame:
        """Return the DERIVED_COLUMNS for some rows, which must be whole paradigms.

        Stems take most of the time, so they are left empty unless they are wanted.
        """
        parts = [
            pd.DataFrame(
                list(self._derive(str(part), own, with_stems)), own.index, DERIVED_COLUMNS, object
            )
            for part, own in rows[rows["lemma"] != ""].groupby("part")
        ]
        found = pd.concat(parts) if parts else pd.DataFrame(columns=DERIVED_COLUMNS)
        return found.reindex(rows.index)

    def _derive(
        self, part: str, rows: pd.DataFrame, with_stems: bool
    ) -> Iterator[tuple[object, ...]]:
        if part not in self.derivations:
            own = self.rows[(self.rows["part"] == part) & (self.rows["lemma"] != "")]
            learned = self._paradigms(own, _lemmas_to_learn_from(own))
            self.derivations[part] = DerivedMorphology(learned, self.morphology, self.alternations)
        derivation = self.derivations[part]
        paradigms = self._paradigms(rows, rows["lemma"].unique())
        derivation.add(paradigms)
        labels = {lemma: derivation.label(lemma) for lemma in paradigms}
        stems = {lemma: derivation.stems(lemma) if with_stems else {} for lemma in paradigms}
        for lemma, text in zip(rows["lemma"].tolist(), rows["text"].tolist(), strict=True):
            stem = stems[lemma].get(self.split(text), (None,) * 4)
            yield *labels[lemma], derivation.classes.get(lemma), *stem

    def _paradigms(self, rows: pd.DataFrame, lemmas: Collection[str]) -> dict[str, Paradigm]:
        """Gather these lemmas' forms, sorted so that the order of the rows does not matter."""
        found = defaultdict(set)
        chosen = rows.loc[rows["lemma"].isin(lemmas), ["lemma", "cell", "text"]]
        for lemma, cell, text in zip(*(chosen[name].tolist() for name in chosen), strict=True):
            if form := self.split(text):
                found[lemma].add((cell, form))
        return {lemma: sorted(found[lemma]) for lemma in lemmas}


def _lemmas_to_learn_from(rows: pd.DataFrame) -> list[str]:
    """Take a fixed random sample of lemmas, with about `MOST_ROWS_LEARNED` rows in all."""
    sizes = rows.groupby("lemma").size()
    order = sorted(sizes.index.tolist(), key=lambda lemma: blake2b(lemma.encode()).digest())
    return order[: max(100, int((sizes[order].cumsum() <= MOST_ROWS_LEARNED).sum()))]
