"""CoNLL-U treebanks, which give each form's lemma, features and count."""

import re

import pandas as pd

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.notes import refuse
from wuglab.corpora.tables.delimited import read_fields
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

NAME = "conllu"
_TOKEN = re.compile(r"[0-9]+(?:[-.][0-9]+)?(?:\t[^\t]+){9}")
_FORM, _LEMMA, _UPOS, _FEATS, _MISC = 1, 2, 3, 5, 9
_NOT_WORDS = ["PUNCT", "SYM", "X"]
_NOT_INFLECTED = r"(?:^|\|)(?:Typo|Foreign|Abbr)=Yes"


def fits(file: DatasetFile) -> bool:
    """Tell whether its lines are comments, or ten fields with a token's number and some _."""
    tokens = [line for line in file.content.first_lines if not line.startswith("#")]
    matching = sum(bool(_TOKEN.fullmatch(line)) and "\t_" in line for line in tokens)
    return matching > 0.8 * len(tokens) and bool(_TOKEN.fullmatch(tokens[0]))


def read(file: DatasetFile) -> FormTable:
    name = file.content.name
    fields = read_fields(name, file.content.text, "\t", comment="#")
    fields = fields.reindex(columns=range(10), fill_value="").astype("str")
    refuse(name, fields[0][fields[_MISC] == ""], "begins a line that lacks CoNLL-U's ten fields.")
    # A contraction (3-4) is listed again as its words, and an empty node (3.1) is not spoken.
    tokens = fields[fields[0].str.fullmatch("[0-9]+")]
    skipped = tokens[_UPOS].isin(_NOT_WORDS) | tokens[_FEATS].str.contains(_NOT_INFLECTED)
    skipped |= ~tokens[_FORM].str.contains(r"\pL")
    what = "punctuation, numerals, abbreviations, foreign words and typos"
    file.notes.count(what, tokens[_FORM][skipped], "skipped")
    tokens = tokens[~skipped]
    if tokens.empty:
        raise InputError(f"{name} has no words. Some treebanks leave out their text, and have _.")

    lemmas = tokens[_LEMMA].replace("_", "")
    features = (";" + tokens[_FEATS].str.replace("|", ";")).str.removesuffix(";_")
    rows = pd.DataFrame(
        {0: _uncapitalised(tokens[_FORM], lemmas), 1: lemmas, 2: tokens[_UPOS]}
        | {3: (tokens[_UPOS] + features).replace("_", "")}
    )
    rows[4] = rows.groupby([0, 1, 2, 3])[0].transform("size").astype("str")
    file.notes.chose(
        "Each form's frequency is its number of tokens in the treebank. Forms whose lemma is in "
        "lower case were put in lower case."
    )
    header = dict(enumerate(["FORM", "LEMMA", "UPOS", "UPOS and FEATS", "tokens"]))
    roles = {"form": 0, "lemma": 1, "pos": 2, "cell": 3, "frequency": 4}
    table = HeadedTable(name, header, rows.drop_duplicates(), "\t")
    return file.laid_out(table, roles, Conventions(counts_add_up=True, variants=False))


def _uncapitalised(forms: pd.Series, lemmas: pd.Series) -> pd.Series:
    """Undo the capitals of a sentence's start and of headings, with Turkish İ and I in mind."""
    dotless = forms.where(~lemmas.str.startswith("\u0131"), forms.str.replace("I", "\u0131"))
    lower = dotless.str.replace("İ", "i").str.lower()
    return forms.where(~lemmas.str.islower(), lower)
