"""Scores on the test forms, overall and by category."""

from collections.abc import Iterator

from wuglab.workflows.analyses.test_forms.analysis import LEGALITY, Legality, ListedForms
from wuglab.workflows.comparison.categories import by_category
from wuglab.workflows.comparison.findings import Aim, findings
from wuglab.workflows.comparison.items import ItemComparison
from wuglab.workflows.comparison.side_by_side import side_by_side
from wuglab.workflows.reporting.document import AFTER_FINDINGS, Block, Method, Section, Text
from wuglab.workflows.reporting.wording import counted, listed
from wuglab.workflows.results.record import StudyRecord

AIMS = {
    "legal_auc_unattested": Aim("telling legal from illegal test forms that are new", "AUC "),
    "legal_auc": Aim("telling legal test forms from illegal ones", "AUC "),
}


def sections(record: StudyRecord) -> Iterator[Section]:
    by_dataset = record.trials_with(Legality()).values()
    comparisons = [ItemComparison(record, trials, LEGALITY, ListedForms) for trials in by_dataset]
    marked = [compared for compared in comparisons if compared.metrics]
    blocks: list[Block] = [*findings(marked, AIMS)]
    for compared in comparisons:
        blocks += [_method(compared), *compared.unscored()]
    if unmarked := [compared.title for compared in comparisons if not compared.metrics]:
        text = (
            f"The models are not ranked for {listed(unmarked, len(unmarked))}, since that takes "
            "test forms of the categories legal and illegal. The table “tests” that wuglab export "
            "writes has every score."
        )
        blocks.append(Text(text))
    blocks += side_by_side(marked, "tests", optional=["legal_auc_unattested"])
    blocks += [block for compared in comparisons for block in by_category(compared)]
    yield Section("Test forms", blocks, AFTER_FINDINGS)


def _method(compared: ItemComparison[ListedForms]) -> Method:
    forms = compared.items.table[compared.common]
    text = f"For {compared.title}, the models scored {counted(len(forms), 'test form')}."
    if compared.metrics:
        text += (
            " Those marked legal or grammatical were ranked against those marked illegal or "
            "ungrammatical, and any others were left out of that ranking."
        )
    if compared.comparable("legal_auc_unattested") in compared.metrics:
        text += (
            f" The dataset has {forms['attested'].sum():,} of them, which a model may simply "
            "remember, so the main figure leaves those out."
        )
    return Method(text)
