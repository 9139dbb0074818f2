"""Finds the columns of a file of ratings, test forms or words."""

import pandas as pd

from wuglab.corpora.formats import sigmorphon, unimorph
from wuglab.corpora.formats.tagged import tagged_columns
from wuglab.corpora.formats.transcriptions import named_transcriptions, transcribes
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.contents import holds_tags, look_spaced, sample_of
from wuglab.corpora.tables.notation import with_spaces, without_brackets
from wuglab.corpora.tables.roles import Chosen, Names
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError


def item_columns(
    table: HeadedTable,
    names: Names,
    chosen: Chosen,
    setting: str | None,
    segmenter: Segmenter | None,
) -> dict[str, int]:
    """Return the position of each role's column. `setting` is where the user can name them.

    Where a file has both spellings and transcriptions, the segmenter shows which of them are
    written like the dataset's own forms.
    """
    roles = table.roles(names, chosen)
    if not table.header and not roles.keys() & {"form", "segments", "lemma", "cell"}:
        roles = _tagged(table) | roles
    if not roles.keys() & {"form", "segments", "lemma"}:
        words = _free_words(table, roles)
        sounds = named_transcriptions(table, words)
        words = sounds if len(sounds) == 1 else words
        if not words or (table.header and len(words) > 1):
            raise table.lacks("form", setting, words)
        roles["form"] = words[0]
    if "form" in roles and "form" not in chosen and _are_tags(table.cells[roles["form"]]):
        raise table.lacks("form", setting, _free_words(table, roles))
    if "form" in roles and "segments" not in {*roles, *chosen} and "form" not in chosen:
        roles |= _transcription(table, roles, segmenter)
    if not table.header and "category" not in chosen:
        spelling = table.cells[roles["form"]] if "form" in roles else None
        for position in _free_words(table, roles):
            if spelling is None or not transcribes(table.cells[position], spelling):
                return {"category": position, **roles}
    return roles


def _free_words(table: HeadedTable, roles: dict[str, int]) -> list[int]:
    return [p for p in table.kinds()[0] if p not in roles.values() and not table.numbers_items(p)]


def _are_tags(column: pd.Series) -> bool:
    """Tell whether a column holds cells such as V;PST. A lone N or V may be a symbol."""
    return holds_tags(column) and ";" in "".join(column[:200])


def _tagged(table: HeadedTable) -> dict[str, int]:
    """Find lemmas, forms and tags, or lemmas and tags alone, in a file without a header."""
    words = table.kinds()[0]
    tags = [position for position in words if _are_tags(table.cells[position])]
    if len(tags) != 1 or tags[0] == words[0]:
        return {}
    if len(words) == 2:
        return {"lemma": words[0], "cell": tags[0]}
    return tagged_columns(table, unimorph.ORDER if tags[0] > words[1] else sigmorphon.ORDER)


def _transcription(
    table: HeadedTable, roles: dict[str, int], segmenter: Segmenter | None
) -> dict[str, int]:
    spelling, free = table.cells[roles["form"]], _free_words(table, roles)
    if segmenter is None:
        return {}
    candidates = named_transcriptions(table, free) or [
        position for position in free if transcribes(table.cells[position], spelling)
    ]
    if not candidates:
        return {}
    fits = {position: _fit(table.cells[position], segmenter) for position in candidates}
    best, spelled = max(fits, key=fits.__getitem__), _fit(spelling, segmenter)
    if segmenter.rule in ("spaces", "ipa") or segmenter.known:
        # A spelling such as KNIB can pass for a transcription, so it must fit almost wholly.
        spelling_wins = spelled > max(fits[best], 0.95) or look_spaced(spelling)
    else:
        spelling_wins = spelled >= fits[best]
    return {} if spelling_wins else {"segments": best}


def _fit(column: pd.Series, segmenter: Segmenter) -> float:
    """Return the share of a column's symbols that the dataset has."""
    inventory, known = set(segmenter.inventory), []
    for text in with_spaces(without_brackets(sample_of(column)[:300])[0])[0]:
        try:
            known += [symbol in inventory for symbol in segmenter.segment(text[:200])]
        except InputError:
            continue
    return sum(known) / max(len(known), 1)
