"""WikiPron's lists: a spelling and then its transcription, with no header."""

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.formats.transcriptions import transcribes
from wuglab.corpora.kinds import FORM_ROLES
from wuglab.errors import InputError

NAME = "wikipron"


def fits(file: DatasetFile) -> bool:
    """Tell whether it has no header, and the second of two text columns transcribes the first."""
    table = file.table
    if table.header or file.spec.columns.keys() & FORM_ROLES:
        return False
    words = table.text_columns
    return len(words) == 2 and transcribes(table.cells[words[1]], table.cells[words[0]])


def read(file: DatasetFile) -> FormTable:
    words = file.table.text_columns
    if len(words) < 2:
        raise InputError(f"{file.path} needs a tab between each word and its transcription.")
    roles = {"form": words[0], "segments": words[1]}
    return file.laid_out(file.table, roles, Conventions(transcribed=True, counts_add_up=True))
