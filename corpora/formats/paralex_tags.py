"""Paralex's tags, which group forms by analysis, defectiveness, variety and the like."""

from dataclasses import replace

import pandas as pd

from wuglab.corpora.formats.packages import as_texts
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.spec import Rows
from wuglab.corpora.tables.roles import key
from wuglab.corpora.tables.table import HeadedTable, in_toml
from wuglab.errors import InputError

_ANALYSIS, _DEFECTIVENESS = "analysistag", "defectivenesstag"
TAG_COLUMNS = (_ANALYSIS, _DEFECTIVENESS, "variantstag", "overabundancetag", "epistemictag")
_UNTAGGED = "untagged"  # what `where` calls the rows that have no tag


def without_defective_forms(forms: HeadedTable, where: Rows, notes: Notes) -> HeadedTable:
    """Skip the forms that are well formed but not in use, unless the user chooses among them."""
    position = forms.find((_DEFECTIVENESS,))
    if position is None or _DEFECTIVENESS in map(key, where):
        return forms
    tags = forms.cells[position]
    notes.count("forms that are tagged as defective", tags[tags != ""], "skipped")
    return replace(forms, cells=forms.cells[tags == ""])


def with_chosen_tags(table: HeadedTable, where: Rows, notes: Notes) -> HeadedTable:
    """Keep the rows that have a tag that `where` names, alone or among several as in a|b."""
    for name, value in where.items():
        if key(name) in TAG_COLUMNS and (position := table.find((key(name),))) is not None:
            wanted = list(as_texts(value))
            tags = chosen = table.cells[position].replace("", _UNTAGGED)
            for tag in wanted:
                chosen = chosen.mask(_has(tags, tag) & ~tags.isin(wanted), tag)
            table = table.with_column(chosen, None, position).where({name: wanted}, notes)
    return table


def counts_of_chosen_analysis(counts: HeadedTable, where: Rows) -> HeadedTable:
    """Keep the frequencies that belong to the chosen analysis, or to none in particular."""
    position = counts.find((_ANALYSIS,))
    chosen = next((value for name, value in where.items() if key(name) == _ANALYSIS), None)
    if position is None or chosen is None:
        return counts
    tags = counts.cells[position]
    kept = tags == ""
    for tag in as_texts(chosen):
        kept |= _has(tags, tag)
    return replace(counts, cells=counts.cells[kept])


def check_pooled_tags(forms: HeadedTable, where: Rows, notes: Notes) -> None:
    """Refuse rival analyses of the same cell, and say which other sets of forms are pooled."""
    for name in TAG_COLUMNS:
        position = forms.find((name,))
        if position is None or name == _DEFECTIVENESS or name in map(key, where):
            continue
        header, tags = forms.label(position), forms.cells[position].replace("", _UNTAGGED)
        if tags.nunique() < 2:
            continue
        if name == _ANALYSIS:
            _refuse_rivals(forms, header, tags)
        names = _tag_names(tags)
        notes.add(
            f"tags: {header} has {listed(names, 8)}, and the forms of all are kept. To keep one "
            f"set, write where = {{ {header} = {in_toml(names[0])} }}."
        )
        notes.chose(f"Forms were kept whatever their {header}: {listed(names, 8)}.")


def _refuse_rivals(forms: HeadedTable, header: str, tags: pd.Series) -> None:
    columns = (forms.find((name,)) for name in ("lexeme", "cell"))
    slots = [forms.cells[position] for position in columns if position is not None]
    rival = tags.groupby(slots).transform("nunique") > 1
    if not rival.any():
        return
    rivals = _tag_names(tags[rival])
    shared = [name for name in _tag_names(tags[~rival]) if name not in rivals]
    choices = [
        f"[{', '.join(map(in_toml, [name, *shared]))}]" if shared else in_toml(name)
        for name in rivals[:4]
    ]
    raise InputError(
        f"{forms.name}, line {tags.index[rival][0]}: the same cell has forms under rival analyses, "
        f"{listed(rivals, 8)}, which cannot be learned as one language. Choose one: "
        + " or ".join(f"where = {{ {header} = {choice} }}" for choice in choices)
        + "."
    )


def _has(tags: pd.Series, tag: str) -> pd.Series:
    return ("|" + tags + "|").str.contains(f"|{tag}|", regex=False)


def _tag_names(tags: pd.Series) -> list[str]:
    return sorted({name for several in tags.unique() for name in several.split("|")})
