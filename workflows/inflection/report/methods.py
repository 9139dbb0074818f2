"""The annotation that the findings rest on, the methods, and their limits."""

from importlib.metadata import version

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.workflows.inflection.lexicon import annotated
from wuglab.workflows.inflection.report.effect_text import written
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.reporting.document import Block, Section, Table, Text

MOST_STEMS_SHOWN = 8


def methods(findings: Findings) -> Section:
    blocks: list[Block] = [
        Text(
            "Maps. Training, recoding and prediction follow equations S1–S19 in the appendix of "
            "Marzi, Ferro & Pirrelli (2019), A processing-oriented investigation of inflectional "
            "complexity, Frontiers in Communication 4:48. A form that fills several cells counts "
            "once. It is recoded or recalled only if every symbol is right."
        ),
        Text(
            "Annotation. A dataset's own columns are used where it has them. Otherwise a paradigm "
            "is regular if all its forms are one stem, accents aside, with affixes that other "
            "paradigms have in the same cells. A form's stem family is the forms of its paradigm "
            "that have its stem. Graded regularity runs from 0, where no two forms share a stem, "
            "to 1, where all do."
        ),
        *_paradigms(findings),
        Text(
            "Statistics. Each map's words are fitted by least squares, and log epochs by censored "
            f"normal regression, in statsmodels {version('statsmodels')}. Effects of regularity "
            "control for length, and for the number of presentations where that varies. An "
            "estimate is the mean over seeds. Its variance is the jackknife's over paradigms, plus "
            "what seeds add beyond that, with Satterthwaite's degrees of freedom. The mean over "
            "datasets weights each equally, and speaks for those datasets alone. Smooths are local "
            "linear fits to the means, one on each side of the boundary."
        ),
    ]
    if len(effects := findings.effects):
        shown = effects[["variant", "dataset", "outcome", "term", "predictor"]]
        shown = findings.headed(shown.head(20).assign(estimate=written(effects.head(20))))
        caption = f"All {len(effects):,} estimates. The first are shown, and the CSV file has all."
        blocks.append(Table("effects", caption, effects, shown, folded=True))
    return Section("Methods", blocks)


def limits() -> Section:
    texts = [
        "The data are not those of Marzi et al. The bundled sets are fifty frequent verbs a "
        "language, in spelling, with model-labelled choices and corrections. A boundary or a "
        "label that is derived from paradigms can be wrong: check the table of paradigms.",
        "The parameters are not theirs either. wuglab's defaults were chosen so that maps recode "
        "and recall their words, and not for any verdict. Effects move with the map's size and its "
        "time constants, so sweep those before relying on one. A verdict is about one contrast on "
        "these maps and words. It is no replication of the paper, and no finding about speakers.",
        "Recall has two readings. Learning epochs use the winner reading, in which the context is "
        "the last winning node. Equation S21 as printed takes the whole activation as context, and "
        "needs a node for nearly every prefix. The table of accuracies gives both.",
        "The intervals treat paradigms as a random sample. The paradigms of one map compete for "
        "its nodes, and frequent verbs are no random sample of a language. To cover the choice of "
        "words, draw them from a larger lexicon with redraw = true.",
    ]
    return Section("Limits", list(map(Text, texts)))


def _paradigms(findings: Findings) -> list[Table]:
    parts = [_by_lemma(label, dataset) for label, dataset in findings.datasets.items()]
    data = pd.concat(parts, ignore_index=True)
    caption = (
        "The paradigms, as they were annotated. To correct them, export the annotations table, "
        "edit it, and use it as the dataset."
    )
    shown = data.rename(columns=str.capitalize)
    return [Table("paradigms", caption, data, shown, folded=True)] if len(data) else []


def _by_lemma(label: str, dataset: Dataset) -> pd.DataFrame:
    given = dataset.entries.reindex(columns=["regular"])["regular"].notna()
    paradigms = annotated(dataset).assign(given=given).groupby("lemma")
    table = paradigms.agg(
        regular=("regular", "min"),
        source=("given", "any"),
        regularity=("regularity", "mean"),
        forms=("segments", "nunique"),
        stems=("stem", lambda stems: ", ".join(stems.value_counts().index[:MOST_STEMS_SHOWN])),
    )
    table["source"] = table["source"].map({True: "dataset", False: "derived"})
    return table.reset_index().assign(dataset=label)[["dataset", "lemma", *table]]
