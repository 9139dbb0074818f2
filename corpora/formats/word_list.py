"""Lists without a header: a form a line, with an optional count, as the UCLA learner has it."""

import pandas as pd

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.formats.counts import list_counts
from wuglab.corpora.formats.long import no_forms
from wuglab.corpora.notes import Notes
from wuglab.corpora.tables.contents import look_spaced

NAME = "list"


def fits(file: DatasetFile) -> bool:
    """Tell whether it has no header, and the user named no column that only a table has."""
    return not (file.table.header or file.spec.columns.keys() & {"lemma", "cell", "segments"})


def read(file: DatasetFile) -> FormTable:
    table, roles = file.table, dict(file.roles)
    words, _ = table.kinds()
    if not roles.keys() & {"form", "segments"}:
        # Only the UCLA learner's spaced forms have a category after them.
        plain = len(words) == 1 and words[0] not in roles.values()
        if not (plain or (words and (file.spec.format or look_spaced(table.cells[words[0]])))):
            raise no_forms(file)
        roles["form"] = words[0]
    if not table.header and file.spec.header is None:
        _note_possible_header(table.cells[roles.get("form", roles.get("segments"))], file.notes)
    roles = list_counts(file, words[1:]) | roles
    return FormTable(table, roles, conventions=Conventions(counts_add_up=True))


def _note_possible_header(forms: pd.Series, notes: Notes) -> None:
    first, others = forms.iloc[0], forms[1:200]
    if len(others) > 2 and len(first) > 2 and first.istitle() and others.str.islower().all():
        advice = f"If it is a header, set header = {forms.index[0]}."
        notes.count("words that look like a header", forms[:1], "read as a form", advice)
