"""The report's account of a study's searches."""

from collections import Counter

from wuglab.storage.records import CandidateResult
from wuglab.workflows.planning.proposals import importances
from wuglab.workflows.planning.ranges import SettingRange
from wuglab.workflows.planning.search import search_title
from wuglab.workflows.planning.search_spec import SearchSpec
from wuglab.workflows.reporting import search_figures
from wuglab.workflows.reporting.document import (
    LAST,
    Block,
    Caution,
    Figure,
    Method,
    Section,
    Subheading,
    Table,
    Text,
)
from wuglab.workflows.reporting.names import dataset_name, metric_name, model_name, variant_label
from wuglab.workflows.reporting.search_winner import settings_to_copy
from wuglab.workflows.reporting.wording import counted, listed, number
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.search_table import (
    best_of,
    by_search,
    front_of,
    headline_of,
    is_fitted,
    search_table,
    spec_of,
)

MOST_SEARCHES_DRAWN = 12
FEWEST_FOR_IMPORTANCE = 10
ORIGINS = {
    "start": "with the model's preset or default values",
    "random": "drawn at random",
    "tpe": "proposed by Optuna's tree-structured Parzen estimator (Bergstra et al., 2011; Akiba "
    "et al., 2019)",
    "cma-es": "proposed by a separable form of CMA-ES (Hansen & Ostermeier, 2001), from the "
    "Python package cmaes",
}
CITED = {"tpe": ("bergstra2011", "akiba2019"), "cma-es": ("hansen2001",)}


def search_section(record: StudyRecord) -> Section:
    spec, searches = spec_of(record), by_search(record)
    blocks: list[Block] = [_method(record, spec)]
    for place, results in enumerate(searches):
        variant, dataset = results[0].variant, results[0].dataset
        title, where = search_title(variant, dataset), dataset and dataset_name(record, dataset)
        heading = search_title(variant_label(record, variant), where)
        blocks += [Subheading(heading), *_outcome(record, results, spec)]
        if place < MOST_SEARCHES_DRAWN and any(result.objectives for result in results):
            blocks += _figures(record, results, spec, title)
    blocks.append(Table("search", "Every candidate.", search_table(record), folded=True))
    return Section("The search for settings", blocks, LAST)


def _method(record: StudyRecord, spec: SearchSpec) -> Method:
    aims = listed(f"{d} {name}" for d, name in zip(spec.directions, spec.objectives, strict=True))
    if spec.combine:
        aims = f"{spec.directions[0]} the product {_formula(spec)}"
    seeds = spec.seeds_beside(record.study.definition["seeds"])
    searched = listed(dict.fromkeys(model_name(record, c.model) for c in record.candidates))
    scope = "for each dataset apart" if spec.per_dataset else "averaged over the datasets"
    samplers = {result.proposed_by for result in record.candidates}
    cites = tuple(key for name in CITED if name in samplers for key in CITED[name])
    return Method(
        f"A search chose settings of {searched} to {aims}, {scope}, with the "
        f"seed{'s' * (len(seeds) > 1)} {listed(map(str, seeds))}. {_course(record.candidates)} The "
        "candidates saw no form that any of the study's seeds holds out. Where an objective needed "
        "unseen forms, it was measured on validation forms taken from the rest. A winner was then "
        "trained on the study's own seeds, and the results are about those trials.",
        cites,
    )


def _formula(spec: SearchSpec) -> str:
    """Write the product out, such as "auc^2 × auc_matched ÷ nodes_used"."""
    factors = Counter(zip(spec.objectives, spec.directions, strict=True))
    terms = (
        f"{'×' if direction == spec.directions[0] else '÷'} {name}" + f"^{power}" * (power > 1)
        for (name, direction), power in factors.items()
    )
    return " ".join(terms).removeprefix("× ")


def _course(results: list[CandidateResult]) -> str:
    """Say where some candidates came from, and how many were stopped or failed."""
    counts = Counter(result.proposed_by for result in results)
    origins = listed(f"{count} {ORIGINS[sampler]}" for sampler, count in counts.items())
    text = f"It tried {counted(len(results), 'candidate')}: {origins}."
    if stopped := sum(result.stopped for result in results):
        text += (
            f" It stopped {stopped} early, for doing worse than others with the same part of the "
            "training (successive halving). Only those that were trained in full could win."
        )
    if errors := [result.error for result in results if result.error]:
        text += f" {counted(len(errors), 'candidate')} failed, the first with: {errors[0]}"
    return text


def _outcome(record: StudyRecord, results: list[CandidateResult], spec: SearchSpec) -> list[Block]:
    blocks: list[Block] = [Text(_course(results))]
    if not any(result.best for result in results):
        blocks.append(Caution("This search has no winner yet, so no trial of this report is its."))
    if (best := best_of(results, spec)) and best.objectives:
        figures = dict(zip(spec.objectives, best.objectives, strict=True))
        reached = listed(f"{number(value)} on “{metric_name(n)}”" for n, value in figures.items())
        if spec.combine:
            reached += f", whose product is {headline_of(best, spec):.3g}"
        fitted = " (fitted)" * is_fitted(record)
        text = (
            f"Candidate {best.number} did best, with {reached}{fitted}. The best of many is partly "
            "lucky, so quote the other sections' figures and not this one. To use its settings:"
        )
        blocks += [Text(text), *settings_to_copy(record, best)]
        if edge := _at_an_edge(best, _ranges(record, best)):
            advice = f"It lies at an end of the range of {listed(edge)}. A wider one may do better."
            blocks.append(Text(advice))
    return blocks


def _figures(
    record: StudyRecord, results: list[CandidateResult], spec: SearchSpec, title: str
) -> list[Block]:
    ranges, fitted = _ranges(record, results[0]), " (fitted)" * is_fitted(record)
    shares, label = _importances(results, spec, ranges), metric_name(spec.headline_name) + fitted
    importance = (
        " Importance is the setting's share in what sets the best candidates apart from the rest "
        "(PED-ANOVA). It holds for these ranges alone."
    )
    blocks: list[Block] = [
        Figure(
            f"search-{title}",
            "Each candidate's objective, and the best so far. The star is the winner.",
            search_figures.history(results, spec, label),
        ),
        Figure(
            f"search-settings-{title}",
            "The objective against each setting, while the others vary too."
            + " Marks at the foot have no figure." * any(not r.objectives for r in results)
            + importance * bool(shares),
            search_figures.effects(results, spec, ranges, shares, label),
        ),
    ]
    if spec.has_front:
        caption = (
            "The trade-off. No candidate beats a numbered one on one objective without losing on "
            "another. The first objective picks the winner."
        )
        scored = [result for result in results if result.objectives]
        names = [metric_name(name) + fitted for name in spec.objectives]
        figure = search_figures.trade_off(scored, front_of(results, spec), names)
        blocks.append(Figure(f"search-front-{title}", caption, figure))
    return blocks


def _importances(
    results: list[CandidateResult], spec: SearchSpec, ranges: dict[str, SettingRange]
) -> dict[str, float]:
    """Compare the best quarter of the candidates with the rest, where the stopped ones belong."""
    tried = [result for result in results if not result.error]
    gains = {r.number: spec.gains(r.objectives)[0] for r in tried if r.objectives}
    if len(ranges) < 2 or len(tried) < FEWEST_FOR_IMPORTANCE or len(set(gains.values())) < 2:
        return {}
    below_all = min(gains.values()) - 1
    return importances(
        ranges,
        [result.settings for result in tried],
        [gains.get(result.number, below_all) for result in tried],
        best_share=min(0.25, len(gains) / len(tried)),
    )


def _ranges(record: StudyRecord, result: CandidateResult) -> dict[str, SettingRange]:
    table = record.study.definition["models"][result.model]
    ranges = {name: SettingRange.parse(table[name]) for name in result.settings}
    # A range such as 0 to 1 is of real numbers if the setting is.
    return {
        n: span.real() if isinstance(result.settings[n], float) else span
        for n, span in ranges.items()
    }


def _at_an_edge(best: CandidateResult, ranges: dict[str, SettingRange]) -> list[str]:
    return [
        name
        for name, span in ranges.items()
        if not span.choices and not 0.02 < span.share_of(best.settings[name]) < 0.98
    ]
