"""What the models learned, as each kind's own view shows it."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Protocol, runtime_checkable

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.forms import Form
from wuglab.models.base import Model
from wuglab.models.capabilities import Columns
from wuglab.storage.records import Trial
from wuglab.workflows.comparison.models import ModelComparison
from wuglab.workflows.reporting.document import Attachment, Block, Subheading, Table, Text
from wuglab.workflows.reporting.wording import capitalised, counted, listed, number
from wuglab.workflows.workflow import Mask

MOST_MODELS = 12  # in the whole report
CONSTRAINTS_SHOWN = 10


@runtime_checkable
class HasGrammar(Protocol):
    """It is a list of weighted constraints, which can be written in the UCLA learner's notation."""

    closed_tiers: Sequence[str]
    cues: Sequence[object]

    def constraint_table(self) -> Columns: ...

    def induced_tier_table(self) -> Columns: ...

    def grammar_text(self) -> str: ...

    def tableau_text(self, forms: Sequence[Form]) -> str: ...


def learned(comparisons: list[ModelComparison]) -> Iterator[Block]:
    each = max(1, MOST_MODELS // max(len(comparisons), 1))
    chosen = [
        (compared, variant)
        for compared in comparisons[:MOST_MODELS]
        for variant in compared.leading(each)
    ]
    total = sum(len(compared.trials) for compared in comparisons)
    which = "Each model is shown for its first seed."
    if len(chosen) < total:
        which = f"Only {len(chosen)} of the {total:,} models are shown, each for its first seed."
    if chosen:
        yield Text(f"{which} The command “wuglab show TRIAL” prints and draws any trial.")
    for compared, variant in chosen:
        trial = compared.trials[variant][0]
        model = compared.record.model(trial)
        if isinstance(model, HasGrammar):
            forms = _tableau_forms(compared.record.dataset(trial), compared.record.held_out(trial))
            blocks = [*_grammar(model, trial), _tableau(model.with_test_segments, trial, *forms)]
        else:
            blocks = list(_view_tables(model, trial))
        if blocks:
            yield Subheading(f"{compared.title}: {compared.row_label(variant)}")
            yield from blocks


def _file_name(what: str, trial: Trial) -> str:
    return f"{what}-{trial.dataset}-{trial.variant}"


def _view_tables(model: Model, trial: Trial) -> Iterator[Block]:
    for title, table in model.kind_view.tables(model).items():
        if isinstance(table, pd.DataFrame) and len(table):
            shown = table.rename(columns=lambda name: capitalised(str(name).replace("_", " ")))
            yield Table(_file_name("learned", trial), f"{title}.", table, shown, folded=True)


def _grammar(model: HasGrammar, trial: Trial) -> Iterator[Block]:
    data = pd.DataFrame(model.constraint_table())
    shown = data.nlargest(CONSTRAINTS_SHOWN, "weight")[["constraint", "tier", "weight", "segments"]]
    shown = shown.assign(weight=shown["weight"].apply(number, decimals=2)).rename(columns=str.title)
    caption = f"The grammar has {counted(len(data), 'constraint')}. The heaviest come first."
    yield Table(_file_name("constraints", trial), caption, data, shown)
    if model.cues:
        caption = "The induced tiers, each with the trigram constraint that led to it."
        tiers = pd.DataFrame(model.induced_tier_table())
        yield Table(_file_name("tiers", trial), caption, tiers, tiers.rename(columns=str.title))
    elif trial.settings.get("tiers") == "induce":
        yield Text("No tier was induced: none that the trigrams suggested would explain enough.")
    if model.closed_tiers:
        yield Text(
            f"Longer constraints on the tiers {listed(model.closed_tiers)} were no longer sought "
            "once exact sums over all strings had become too slow."
        )
    caption = "The grammar, in the UCLA learner's notation."
    yield Attachment(f"{_file_name('grammar', trial)}.txt", caption, model.grammar_text())


def _tableau(model: HasGrammar, trial: Trial, which: str, forms: list[Form]) -> Attachment:
    caption = f"Its tableau of the {which} forms."
    return Attachment(f"{_file_name('tableau', trial)}.txt", caption, model.tableau_text(forms))


def _tableau_forms(dataset: Dataset, held_out: Mask) -> tuple[str, list[Form]]:
    """Choose the most telling forms that the dataset has, and say which they are."""
    tables = [dataset.items[name] for name in ("ratings", "tests") if name in dataset.items]
    spaced = {
        form: None for table in tables for form in table.get("segments", pd.Series()).dropna()
    }
    if spaced:
        return "rated and test", [tuple(form.split(" ")) for form in spaced]
    if held_out.any():
        return "held-out", list(compress(dataset.forms, held_out))
    return "training", list(dataset.forms)
