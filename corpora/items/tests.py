"""Test forms with their categories, or lemmas to inflect with their right answers."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.dataset import typed
from wuglab.corpora.formats import mgl
from wuglab.corpora.items.columns import item_columns
from wuglab.corpora.items.rows import QUESTION, item_rows
from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.files import TableFile
from wuglab.corpora.tables.framing import table_in
from wuglab.corpora.tables.roles import TESTS, with_chosen


def read_tests(path: Path, segmenter: Segmenter, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    """Return a row for each form in each of its categories, lemmas and cells."""
    names = with_chosen(TESTS, spec.tests_columns.items())
    file = TableFile(path, spec.encoding_of("tests"))
    table = mgl.read_test_forms(file) if mgl.is_mgl(file) else table_in(file, names, notes)
    roles = item_columns(table, TESTS, spec.tests_columns, "tests_columns", segmenter)
    notes.chose(f"Columns of the tests in {path.name}: {table.described(roles)}.")
    rows = item_rows(table, roles, segmenter, notes, variants=spec.variants == "split")
    question = [column for column in QUESTION if column in rows]
    rows = rows.sort_values([*question, "segments", "category", "form"])
    repeated = rows.duplicated([*question, "segments", "category"])
    examples = rows["form"][repeated].fillna("").sort_index()
    notes.count(f"repeated rows in {path.name}", examples, "merged")
    columns = ["form", "segments", "category", *QUESTION, "lemma_segments"]
    return typed(rows.loc[~repeated, [column for column in columns if column in rows]])
