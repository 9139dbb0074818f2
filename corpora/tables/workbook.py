"""The sheets of an .xlsx workbook."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from wuglab.corpora.limits import check_file_size
from wuglab.corpora.tables.grid import CellGrid, Row, grid_of
from wuglab.errors import InputError
from wuglab.validated import unknown


def read_sheets(name: str, content: bytes, wanted: str | None) -> dict[str, CellGrid]:
    """Return the wanted sheet, or all that are visible, by title."""
    import openpyxl

    try:
        with ZipFile(BytesIO(content)) as archive:
            check_file_size(f"{name}, unpacked,", sum(f.file_size for f in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles, which do not matter here
            book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            if wanted is not None and wanted not in sheets:
                raise InputError(f"{name}: {unknown('sheet', wanted, list(sheets))}")
            return {
                title: grid_of(name, _rows(sheet), None)
                for title, sheet in sheets.items()
                if title == wanted or (wanted is None and sheet.sheet_state == "visible")
            }
    except InputError:
        raise
    except (BadZipFile, ZlibError, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError(
            f"{name} is an archive, but not a readable .xlsx workbook. "
            "Unpack it, or save it as .xlsx or CSV."
        ) from None


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if values.count(None) < len(values):
            yield line, [_text(value) for value in values]


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = str(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # not thousands
    return str(value).replace("_x000D_", " ")
