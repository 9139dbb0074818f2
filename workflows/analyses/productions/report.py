"""The report's section on productions: how near the models come to people, and where they part."""

import pandas as pd

from wuglab.workflows.analyses.productions.analysis import BEST_FORMS, Productions
from wuglab.workflows.analyses.productions.baselines import split_count
from wuglab.workflows.analyses.productions.comparison import (
    CEILING,
    CONSTANT,
    OTHER,
    ProductionsComparison,
)
from wuglab.workflows.analyses.productions.figures import centred_figure, pattern_figure
from wuglab.workflows.analyses.productions.patterns import NEARLY_ALL
from wuglab.workflows.analyses.productions.speakers import CENTRED, LEAST_SHARE, METRICS, MODAL
from wuglab.workflows.reporting.document import (
    AFTER_FINDINGS,
    Block,
    Caution,
    Finding,
    Method,
    Section,
    Table,
    Text,
)
from wuglab.workflows.reporting.names import dataset_name, metric_name
from wuglab.workflows.reporting.wording import capitalised, counted, listed, number, with_interval
from wuglab.workflows.results.estimates import estimates_by_trial
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.wug.items import produced_pairs
from wuglab.workflows.wug.report.ranking import against_the_others, best_of
from wuglab.workflows.wug.task import questions_of, taught_note, were_taught

MOST_DETAILED = 3  # datasets
MOST_DRAWN = 5  # models
_LEAST_NAMED = 0.05  # a model's share of all other patterns, for the chief one to be named

_HOW_TO_READ = Text(
    "A model should beat the constant baseline, which ignores the word, and cannot be expected to "
    "beat the speakers' ceiling. The pooled r is easy to earn, since it mostly rewards knowing "
    "which patterns are common. The centred r asks whether a model knows which words take them."
)


def sections(record: StudyRecord) -> list[Section]:
    comparisons, blocks = [], list[Block]()
    for label, trials in record.trials_with(Productions()).items():
        estimates = zip(trials, estimates_by_trial(record, trials), strict=True)
        if measured := [trial for trial, own in estimates if MODAL in own]:
            comparisons.append(ProductionsComparison(record, measured))
        else:
            text = "The productions give no figure, since the models were taught all their words."
            blocks.append(Caution(f"{dataset_name(record, label)}: {text}"))
    if comparisons:
        blocks += [_HOW_TO_READ, _metrics_table(comparisons), _method(comparisons[0])]
    for comparison in comparisons[:MOST_DETAILED]:
        blocks += _detail(comparison, is_alone=len(comparisons) == 1)
    if len(comparisons) > MOST_DETAILED:
        blocks.append(Text(f"Only the first {MOST_DETAILED} datasets are shown in detail."))
    return [Section("Productions", blocks, AFTER_FINDINGS)] if blocks else []


def _detail(comparison: ProductionsComparison, is_alone: bool) -> list[Block]:
    name = comparison.title
    variants = comparison.leading(MOST_DRAWN)
    agreement, gap = _agreement(comparison), _widest_gap(comparison)
    blocks: list[Block] = [Text(_counts(comparison), f"{name}.")]
    if is_alone:
        blocks += [*map(Finding, agreement), Finding(gap)]
    else:
        blocks += [Finding(f"{name}: {agreement[0]}"), Text(" ".join([*agreement[1:], gap]))]
    if len(variants) < len(comparison.trials):
        blocks.append(Text(f"The figures show the best {MOST_DRAWN} models."))
    table = comparison.by_pattern
    texts = table["model_share"].map("{:.0%}".format)
    texts += table["r"].map(lambda r: f" (r = {number(r, 2)})", "ignore").fillna("").astype("str")
    named = table["chiefly"].notna() & (table["model_share"] >= _LEAST_NAMED)
    texts += (" (chiefly " + table["chiefly"].astype("str") + ")").where(named, "")
    shown = table.assign(text=texts).pivot_table(
        "text", ["cell", "pattern"], "variant", "first", sort=False
    )
    shown = shown.rename(columns=comparison.row_label)
    people = table.groupby(["cell", "pattern"])["speakers_share"].mean().map("{:.0%}".format)
    shown.insert(0, "Speakers", people, allow_duplicates=True)
    shown = shown.rename_axis(index=["Cell", "Pattern"], columns=None).reset_index()
    caption = (
        f"{name}: each pattern's mean share of the responses. In brackets is the correlation of "
        "the model's and the speakers' shares across the words of that cell."
    )
    return [
        *blocks,
        pattern_figure(comparison, variants),
        Table(
            f"production-patterns-{comparison.label}",
            caption,
            table,
            shown,
            len(shown) > 25,
            reshaped=True,
        ),
        centred_figure(comparison, variants),
    ]


def _agreement(comparison: ProductionsComparison) -> list[str]:
    """Give a sentence or two on the centred correlation, if there is one, and on the modal form."""
    record, texts = comparison.record, []
    if estimates := comparison.estimates.get(CENTRED):
        best, ceiling = best_of(estimates), comparison.references[CENTRED].get(CEILING)
        text = (
            f"In predicting which words speakers give which pattern, {comparison.name(best)} "
            f"reaches a centred r of {with_interval(estimates[best].interval, 2)}"
        )
        text += f", against the speakers' ceiling of {number(ceiling.mean, 2)}." if ceiling else "."
        if estimates[best].interval.low <= 0:
            text += " That is not clearly better than ignoring the word."
        texts.append(text + against_the_others(record, estimates, lambda r: number(r, 2)))
    estimates, references = comparison.estimates[MODAL], comparison.references[MODAL]
    best = best_of(estimates)
    text = (
        f"{capitalised(comparison.name(best))} gives the speakers' commonest form for "
        f"{estimates[best].mean:.0%} of the questions. Always making the same change gives "
        f"{references[CONSTANT].mean:.0%}"
    )
    ceiling = references.get(CEILING)
    return [*texts, text + (f", and the ceiling is {ceiling.mean:.0%}." if ceiling else ".")]


def _widest_gap(comparison: ProductionsComparison) -> str:
    best = best_of(comparison.estimates[comparison.metrics[0]])
    rows = comparison.by_pattern[comparison.by_pattern["variant"] == best]
    row = rows.iloc[(rows["model_share"] - rows["speakers_share"]).abs().argmax()]
    pattern = row["pattern"]
    if pattern == OTHER:
        example = f", such as {row['chiefly']}" if pd.notna(row["chiefly"]) else ""
        pattern = f"patterns that they rarely use{example}"
    where = f" in {row['cell']}" if rows["cell"].nunique() > 1 else ""
    return (
        f"{capitalised(comparison.name(best))} is furthest from the speakers on "
        f"{pattern}{where}: it gives a share of {row['model_share']:.0%}, and they give "
        f"{row['speakers_share']:.0%}."
    )


def _counts(comparison: ProductionsComparison) -> str:
    """Say what the figures rest on, and what was left out, for the first trial."""
    record, speakers = comparison.record, comparison.first.speakers
    training, responses = comparison.first.model.pairs, int(speakers.counts.sum())
    lemmas = {question.lemma for question in speakers.questions}
    sentences = [
        f"{counted(speakers.size, 'speaker')} gave {counted(responses, 'response')} "
        f"to {counted(len(speakers.questions), 'question')} about {counted(len(lemmas), 'lemma')}."
    ]
    if tied := speakers.tied_questions:
        sentences.append(
            f"Forms tie as the commonest on {counted(tied, 'question')}, where any of them counts."
        )
    taught = were_taught(questions_of(produced_pairs(comparison.dataset)), training)
    sentences.append(capitalised(taught_note(taught, "questions in the file")))
    if known := len(lemmas & {pair.lemma for pair in training}):
        sentences.append(f"The models knew {known:,} of the lemmas from other cells.")
    if len({id(own.speakers) for own in comparison.predictions.values()}) > 1:
        sentences.append("These counts are of the first seed.")
    variants = (trial.variant for trial in record.usable if trial.dataset == comparison.label)
    if others := [v for v in dict.fromkeys(variants) if v not in comparison.trials]:
        names = listed(map(comparison.name, others))
        sentences.append(f"Models that cannot produce forms are left out: {names}.")
    if CENTRED not in comparison.estimates:
        sentences.append("There is no centred r, as the shares do not vary from word to word.")
    return " ".join(filter(None, sentences))


def _metrics_table(comparisons: list[ProductionsComparison]) -> Table:
    rows, shown = [], dict[tuple[str, str], dict[str, str]]()
    for comparison in comparisons:
        for metric in METRICS:
            estimates = comparison.estimates.get(metric, {}) | comparison.references[metric]
            for variant, estimate in estimates.items():
                rows.append((comparison.label, variant, metric, *estimate.interval))
                label = comparison.row_label(variant)
                if variant in (CEILING, CONSTANT):
                    label = capitalised(variant.strip("()"))
                row = shown.setdefault((comparison.title, label), {})
                row[metric_name(metric)] = with_interval(
                    estimate.interval, 2, seeds=estimate.values
                )
    data = pd.DataFrame(rows, columns=["dataset", "variant", "metric", "estimate", "low", "high"])
    table = pd.DataFrame.from_dict(shown, "index").fillna("–").rename_axis(["Dataset", "Model"])
    caption = "The models against people's productions, with 95% intervals."
    return Table("productions", caption, data, table.reset_index(), reshaped=True)


def _method(comparison: ProductionsComparison) -> Method:
    return Method(
        "The models were compared with the speakers' productions on the questions, each a lemma in "
        "a cell, that they had not been taught. Modal agreement is the share of questions on which "
        "a model's best form was the speakers' commonest, or one of several that tied. The log "
        "likelihood is the mean natural log of the probability of a response. For the "
        "correlations, a form's pattern was its affixes, together with any change in its stem if "
        f"it had no affix or if {NEARLY_ALL:.0%} of the cell's responses had the same affixes. "
        f"Patterns with at least {LEAST_SHARE:.0%} of a cell's responses were compared. A model's "
        f"shares were the normalised probabilities of its {BEST_FORMS} best forms. Pearson's r "
        "between the speakers' and the model's shares was computed over all questions and "
        "patterns, as they were (pooled) and with each pattern's mean subtracted (centred). "
        f"Ceilings come from {split_count(comparison.first.speakers)} random splits of the "
        "speakers into halves: for r, the square root of the Spearman–Brown reliability; for modal "
        "agreement, the square root of the halves' agreement; and for the log likelihood, the "
        "negative entropy of the responses, with its bias estimated from the halves and removed. "
        "The constant baseline gave each change from lemma to form its share of all the speakers' "
        "responses. Intervals are over lemmas and seeds, and hold for this panel of speakers."
    )
