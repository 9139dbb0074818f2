"""Writes a table part by part, so that its size does not matter."""

import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from wuglab.errors import InputError

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384

Parts = Iterator[pd.DataFrame]


def write_csv(parts: Parts, file: TextIO) -> None:
    for number, part in enumerate(parts):
        part.to_csv(file, index=False, header=number == 0, lineterminator="\n")


def write_file(parts: Parts, path: Path) -> None:
    """Write a table in its suffix's format. An earlier file is replaced only by a whole one."""
    writers = {".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx}
    if path.suffix.lower() not in writers:
        raise InputError(f"{path}: the name should end in .csv, .parquet or .xlsx.")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path}: this should be a file in a folder that exists.")
    with tempfile.TemporaryDirectory(prefix=".wuglab", dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        writers[path.suffix.lower()](parts, draft)
        draft.replace(path)


def _csv(parts: Parts, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(parts, file)


def _parquet(parts: Parts, path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    first = next(parts)
    schema = pa.Schema.from_pandas(first, preserve_index=False)
    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        for part in chain([first], parts):
            writer.write_table(pa.Table.from_pandas(part, schema, preserve_index=False))


def _xlsx(parts: Parts, path: Path) -> None:
    from xlsxwriter import Workbook

    first, written = next(parts), 0
    options = {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": path.parent}
    with Workbook(path, options) as book:
        sheet, text = book.add_worksheet(), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for part in chain([pd.DataFrame([first.columns]), first], parts):
            if written + len(part) > SHEET_ROWS or part.shape[1] > SHEET_COLUMNS:
                raise InputError(
                    f"a sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this "
                    "table has more. Export it as .csv or .parquet."
                )
            cells = part.astype(object).to_numpy()
            for row, column in zip(*np.nonzero(part.notna().to_numpy()), strict=True):
                if isinstance(value := cells[row, column], str):
                    sheet.write_string(written + row, column, value, text)  # never a formula
                else:
                    sheet.write(written + row, column, value)
            written += len(part)
