"""From clean rows to a Dataset: symbols, features, and the files that go with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd
import regex

from wuglab.corpora.dataset import Dataset, typed_entries
from wuglab.corpora.features import (
    DERIVED,
    derived,
    guessed,
    indistinguishable,
    recognised,
    require,
)
from wuglab.corpora.formats.layout import FileLayout
from wuglab.corpora.items.readers import READERS
from wuglab.corpora.items.rows import ItemReader
from wuglab.corpora.language import Language
from wuglab.corpora.lexicon.annotations import with_split_stems
from wuglab.corpora.lexicon.cleaning import without_repeats
from wuglab.corpora.lexicon.frequencies import add_up
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.phonology.feature_rows import FeatureFile
from wuglab.corpora.phonology.transcription import ignoring_stress
from wuglab.corpora.phonology.ucla import read_projections, read_trigram_limits
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmentation import for_new_words, split_all, symbols_of
from wuglab.corpora.tables.table import in_toml
from wuglab.corpora.text import resolve
from wuglab.errors import InputError, Problems
from wuglab.forms import Features
from wuglab.segmenting.lookalikes import confusable_pairs, described, similar_labels
from wuglab.segmenting.segmenter import Segmenter
from wuglab.tags import cell_key

_ORNAMENTS = "\u0591-\u05af\u05bd\u0640ˈˌ"  # cantillation, meteg, tatweel and stress
_ORDINARY = regex.compile(rf"(?![{_ORNAMENTS}])[\p{{L}}\p{{M}}˥-˩].*|['’_-]")
_WORD = regex.compile(r"(?:[\p{Lu}\p{Ll}\p{Lo}]\p{M}*){4}")


@dataclass(frozen=True, eq=False)
class Assembler:
    """Makes a dataset of any sample of one file's rows."""

    layout: FileLayout
    spec: DataSpec
    base: Path
    segmenter: Segmenter
    table: FeatureFile | None
    credit: str
    all_rows: pd.DataFrame  # of the whole file, before any sample
    population: pd.Series | None = None  # the segments of the forms that samples are drawn from

    @property
    def name(self) -> str:
        return self.layout.name

    @property
    def _derived(self) -> Callable[[str, Sequence[str], Sequence[str], Notes], Features]:
        return derived if self.spec.features else guessed

    def for_samples_of(self, whole: Dataset) -> Self:
        """Return an assembler whose datasets get features if, and only if, this one has them."""
        if whole.features is None:
            return replace(self, spec=self.spec.model_copy(update={"features": False}))
        return replace(self, population=whole.entries["segments"])

    def dataset(self, rows: pd.DataFrame, notes: Notes) -> Dataset:
        rows = self.segmented(rows, notes)
        symbols = symbols_of(self.name, rows["segments"])
        features = self.table.for_dataset(symbols, notes) if self.table else None
        source = self.spec.features
        if source is None and self.spec.guess_features:
            evidence = rows["segments"] if self.population is None else self.population
            source = recognised(evidence, symbols, notes)
        if source and source in DERIVED:
            features = self._derived(source, symbols, symbols, notes)
        inventory = tuple(sorted({*symbols, *(features.segments if features else ())}))
        in_features = self.table.segments if self.table else ()
        segmenter = for_new_words(self.segmenter, rows, inventory, in_features)
        segmenter = ignoring_stress(segmenter, in_features)

        problems, parts = Problems(), dict[str, Any]()
        uses = {self.name: rows}
        cells = frozenset(map(cell_key, rows["cell"].unique())) if "cell" in rows else frozenset()
        whole = self.all_rows, self.segmenter
        reader = ItemReader(
            self.spec, self.base, self.layout, cells - {""}, segmenter, notes, *whole
        )
        items: dict[str, pd.DataFrame] = {}
        for setting, read_items in READERS.items():
            if file := getattr(self.spec, setting):
                with problems.gathered():
                    items |= read_items(reader)
                    if "segments" in (table := items[setting]):
                        uses[f"{setting} in {Path(file).name}"] = _written(table, inventory)
        with problems.gathered():
            parts["test_features"] = self._cover(source or None, features, symbols, uses, notes)
        for part, setting, read in (
            ("tiers", "projections", read_projections),
            ("trigram_classes", "trigram_limits", read_trigram_limits),
        ):
            if file := getattr(self.spec, setting):
                with problems.gathered():
                    if features is None:
                        raise InputError(f"{setting} = {file!r} needs `features`.")
                    parts[part] = read(
                        resolve(file, self.base), features, self.spec.encoding_of(setting)
                    )
        problems.check()
        _note_symbols(symbols, features, self.layout.conventions.boundaries == (), notes)
        for frame in (rows, *items.values()):
            _note_labels(frame, notes)
        parts |= {"holdout_by": self.spec.holdout_by, "base": self.spec.base}
        parts |= {"regular_patterns": self.spec.regular_patterns}
        parts |= {"choices": tuple(notes.choices), "language": Language.parse(self.spec.known())}
        return Dataset(
            _entries(rows), segmenter, features, items=items, credit=self.credit, **parts
        )

    def segments_of(self, rows: pd.DataFrame) -> pd.Series:
        return split_all(self.name, rows, self.segmenter, strict=bool(self.spec.profile))

    def segmented(self, rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
        """Return the rows with their `segments`, and with any `stem` split in the same way."""
        segments = self.segments_of(rows)
        rows = rows.assign(segments=segments)
        if self.segmenter.profile or self.segmenter.replacements or self.segmenter.rule == "marks":
            # Two spellings may now be one string of symbols.
            if "frequency" in rows:
                spellings = rows.drop_duplicates("text")
                totals = add_up(spellings["frequency"], spellings["segments"])
                rows["frequency"] = totals.reindex(segments).to_numpy()
            rows = without_repeats(self.name, rows, "segments", notes)
        return with_split_stems(self.name, rows, self.segmenter)

    def _cover(
        self,
        source: str | None,
        features: Features | None,
        symbols: tuple[str, ...],
        uses: dict[str, pd.DataFrame],
        notes: Notes,
    ) -> Features | None:
        """Check that every segment has features, and return those that only test forms need."""
        tested = list(uses.items())[1:]
        new = sorted(
            {s for file, t in tested for s in symbols_of(file, t["segments"])} - {*symbols}
        )
        if new and (not self.spec.features or source in DERIVED):
            notes.add(f"symbols that only ratings or tests have: {listed(new)}.")
            _note_lookalikes(
                [pair for pair in confusable_pairs([*symbols, *new]) if pair[1] in new], notes
            )
        if features is None or source is None:
            return None
        extra = None
        if new and source in DERIVED:
            extra = self._derived(source, new, symbols, notes)
        elif self.table and (unknown := set(new) - set(features.segments)):
            extra = self.table.only(unknown)
        known = features.segments + (extra.segments if extra else ())
        if self.spec.features:  # with features that nobody asked for, such forms go unscored
            require(source, known, [*symbols, *new], uses)
        return extra


def _written(items: pd.DataFrame, inventory: tuple[str, ...]) -> pd.DataFrame:
    """Return the forms that need features, with the lemmas unless they are in another script."""
    forms = items[["form", "segments"]].dropna()
    if "lemma" not in items:
        return forms
    lemmas = items[["lemma", "lemma_segments"]].dropna().set_axis(forms.columns, axis="columns")
    symbols = lemmas["segments"].str.split().explode()
    known = symbols.isin([*inventory, *symbols_of("", forms["segments"])])
    return pd.concat([forms, lemmas]) if forms.empty or known.mean() >= 0.9 else forms


def _entries(rows: pd.DataFrame) -> pd.DataFrame:
    labels = [column for column in ("lemma", "cell") if column in rows]
    rows = rows.assign(**{column: rows[column].where(rows[column] != "") for column in labels})
    return typed_entries(rows.sort_values([*labels, "segments"]))


def _note_labels(rows: pd.DataFrame, notes: Notes) -> None:
    for column in (column for column in ("lemma", "cell", "category") if column in rows):
        if groups := similar_labels(rows[column].dropna().unique().tolist()):
            notes.add(
                f"{column} names that differ only in case, width or a final stop: {len(groups):,} "
                f"kept apart, such as {listed(min(groups))}."
            )


def _note_lookalikes(pairs: list[tuple[str, str]], notes: Notes) -> None:
    for first, second in pairs[:10]:
        notes.add(
            f"look-alikes: {described(first)} and {described(second)} are different symbols. "
            f"If they are one, set replace = {{ {in_toml(second)} = {in_toml(first)} }}."
        )


def _note_symbols(
    symbols: tuple[str, ...], features: Features | None, signs_are_sounds: bool, notes: Notes
) -> None:
    _note_lookalikes(confusable_pairs(symbols), notes)
    if features is None:
        odd = [symbol for symbol in symbols if not _ORDINARY.fullmatch(symbol)]
        if odd and not signs_are_sounds:
            notes.add(
                f"symbols that are not letters: {listed(odd)}. They are kept, since in SAMPA or "
                "DISC such signs are sounds. `replace` can drop any that mark stress or boundaries."
            )
        if words := [symbol for symbol in symbols if _WORD.search(symbol)]:
            notes.add(f"symbols that look like words: {listed(words)}. Are all forms spaced?")
    elif groups := indistinguishable(features):
        notes.add(f"segments with the same features: {listed(' = '.join(g) for g in groups)}.")
