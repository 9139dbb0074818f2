"""Describes a study's datasets: their size, their credit, and what wuglab chose for them."""

import pandas as pd

from wuglab.corpora.features import GUESSED_FEATURES
from wuglab.models.kinds import kind_names
from wuglab.storage.records import Trial
from wuglab.workflows.reporting.document import Block, Method, Table
from wuglab.workflows.reporting.methods.bibliography import citation, named_in
from wuglab.workflows.reporting.names import dataset_name
from wuglab.workflows.reporting.wording import capitalised, counted, listed, span
from wuglab.workflows.results.record import StudyRecord

MOST_DATASETS_IN_PROSE = 8
_COUNTED = {"forms": "distinct form", "symbols": "symbol", "lemmas": "lemma", "cells": "cell"}


def data_methods(record: StudyRecord) -> list[Block]:
    by_dataset: dict[str, list[Trial]] = {}
    for trial in record.finished:
        by_dataset.setdefault(trial.dataset, []).append(trial)
    table = pd.DataFrame(_facts(record, trials) for trials in by_dataset.values()).convert_dtypes()
    blocks: list[Block] = []
    if len(table) <= MOST_DATASETS_IN_PROSE:
        blocks += [_paragraph(row) for _, row in table.iterrows()]
    else:
        blocks.append(_summary(table))
    if table["credit"].str.contains("model-labelled").any():
        meaning = "labelled by a language model, and checked by no linguist"
        blocks.append(Method(f"Model-labelled means {meaning}."))
    shown = table.drop(columns=["dataset", "holdout_by", "redrawn", "credit", "choices"])
    shown = shown.rename(columns=lambda name: capitalised(name.replace("_", " ")))
    caption = (
        "The datasets, as the first seed had them. Cells are the distinct cells that a sample's "
        "forms fill. The files also have each dataset's credit, and wuglab's choices in reading it."
    )
    blocks.append(Table("datasets", caption, table, shown.dropna(axis=1, how="all"), folded=True))
    return blocks


def _facts(record: StudyRecord, trials: list[Trial]) -> dict[str, object]:
    first, dataset = trials[0], record.dataset(trials[0])
    holds_out_forms = "words" in record.workflow.trial_tables
    choices = list(dataset.choices)
    if not _may_read_features(record, trials):
        choices = [text for text in choices if not text.startswith(GUESSED_FEATURES)]
    return {
        "dataset": first.dataset,
        "name": dataset_name(record, first.dataset),
        "forms": len(dataset.forms),
        "symbols": len(set().union(*dataset.forms)),
        "lemmas": dataset.entries["lemma"].nunique() or None,
        "cells": dataset.entries["cell"].nunique() or None,
        "forms_held_out": int(record.held_out(first).sum()) if holds_out_forms else None,
        "holdout_by": dataset.holdout_by or "form",
        "redrawn": len({trial.dataset_key for trial in trials}) > 1,
        "credit": dataset.credit,
        "choices": " ".join(text.rstrip(".") + "." for text in choices),
    }


def _may_read_features(record: StudyRecord, trials: list[Trial]) -> bool:
    """A model whose plug-in is missing cannot be asked, so it may have."""
    kinds, one_of_each = kind_names(), {trial.variant: trial for trial in trials}.values()
    return any(t.kind not in kinds or "features" in record.settings(t).reads() for t in one_of_each)


def _paragraph(facts: pd.Series) -> Method:
    sizes = [counted(int(facts[c]), noun) for c, noun in _COUNTED.items() if pd.notna(facts[c])]
    sentences = [f"The dataset “{facts['name']}” had {listed(sizes)}."]
    if facts["redrawn"]:
        sentences.append("Its forms differed by seed, and those sizes are the first seed's.")
    held_out = None if pd.isna(facts["forms_held_out"]) else int(facts["forms_held_out"])
    if held_out == 0:
        sentences.append("No form was held out.")
    elif held_out:
        unit = "whole paradigms" if facts["holdout_by"] == "lemma" else "forms"
        sentences.append(
            f"Each seed kept its own random choice of {unit} out of the training of every model; "
            f"the first kept out {counted(held_out, 'form')}."
        )
    text = " ".join(filter(None, [*sentences, facts["credit"], facts["choices"]]))
    return _with_sources(text, text)


def _summary(table: pd.DataFrame) -> Method:
    sizes = [f"{span(table[c])} {noun}s" for c, noun in _COUNTED.items() if table[c].notna().all()]
    text = f"The study had {len(table):,} datasets, each with {listed(sizes)}."
    if redrawn := table["redrawn"].sum():
        text += (
            f" In {redrawn:,} of them the forms differed by seed, and those sizes are the first "
            "seed's."
        )
    if (held_out := table["forms_held_out"].dropna()).any():
        text += f" Each seed kept some forms out of training; the first kept out {span(held_out)}."
    text += " The table of datasets has each one's credit, and wuglab's choices in reading it."
    return _with_sources(text, " ".join([*table["credit"], *table["choices"]]))


def _with_sources(text: str, credits: str) -> Method:
    """Add a citation for each credited work that the text does not give by its year already."""
    keys = named_in(credits)
    uncited = [cited for cited in map(citation, keys) if cited[-len("(2000)") :] not in text]
    return Method(f"{text} See {listed(uncited, len(uncited))}." if uncited else text, keys)
