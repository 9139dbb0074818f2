from functools import cache
from html import unescape

import pandas as pd
import pytest
from legibility import assert_legible

from wuglab.figure_style import figure_style
from wuglab.workflows.inflection.analysis.claims import CLAIMS
from wuglab.workflows.inflection.analysis.effects import effect_table
from wuglab.workflows.inflection.report.evidence import ClaimEvidence
from wuglab.workflows.inflection.report.headline import Reservation
from wuglab.workflows.inflection.report.language_page import language_page
from wuglab.workflows.inflection.report.left_out import left_out
from wuglab.workflows.inflection.report.sections import sections
from wuglab.workflows.inflection.report.study import InflectionStudy
from wuglab.workflows.reporting.document import Caution, Figure, Finding, Method, Table, Text

LEARNING, STORAGE = CLAIMS[0], CLAIMS[3]
QUICK = {"side": 12, "epochs": 3}  # for studies whose maps need not learn


def study_of(results):
    results.table("trials")
    return InflectionStudy(results._record)


@cache
class Report:
    """The sections as the workflow gives them, before they are drawn."""

    def __init__(self, results):
        with figure_style():
            blocks = [b for section in sections(study_of(results).record) for b in section.blocks]
        self.findings, self.cautions, self.methods, self.text = (
            " ".join(block.text for block in blocks if isinstance(block, kind))
            for kind in (Finding, Caution, Method, Text)
        )
        self.tables = {b.name: b for b in blocks if isinstance(b, Table)}
        self.figures = {b.name: b for b in blocks if isinstance(b, Figure)}
        for figure in self.figures.values():
            assert_legible(figure)
        self.headlines, self.why = (self.tables["claims"].data[c] for c in ("Headline", "Why"))


def test_the_first_screen_gives_the_trials_figures_and_the_claims(plain):
    report, trials = Report(plain), plain.table("trials")
    assert f"recalled {trials['recall_accuracy_s21'].mean():.0%} of" in report.findings
    assert report.headlines[3] == "Supported on the only map tested, but a trie shows the same"
    [row] = plain.table("effects").query("claim == 'rote_storage' and datasets == 2").itertuples()
    assert f"{row.estimate:+.3f} [{row.low:.3f}, {row.high:.3f}] over 2 datasets" in report.findings
    assert "could not test 3 of the 7" in report.findings
    assert ("held-out forms" in report.why[4], "frequencies" in report.why[5]) == (True, True)


def test_the_methods_and_limits_are_those_of_the_study(plain, unseen):
    topics = ["Holm", "repetition", "derived 40 labels", "derived 20 labels", "meta-analysis"]
    assert [t for t in topics if t in Report(plain).methods] == ["Holm", "derived 40 labels"]
    assert [t for t in topics if t in Report(unseen).methods] == ["repetition", "derived 20 labels"]
    assert "In every dataset, labels of regularity were derived" in Report(plain).text


def test_the_report_has_the_estimates_of_the_exported_table(unseen):
    whole, essential = unseen.table("effects"), effect_table(unseen._record, in_full=())
    assert essential["claim"].dropna().tolist() == whole["claim"].dropna().tolist()
    assert len(essential.merge(whole)) == len(essential) < len(whole) / 4


def test_profiles_show_the_means_of_the_symbols_table(plain):
    profiles = Report(plain).tables["profiles"].data.query("regular")
    symbols = plain.table("symbols").query("regular")
    for predictor, column in (("map", "hit"), ("trie", "trie_hit")):
        means = symbols.groupby(["dataset", "boundary_distance"])[column].mean()
        rows = profiles[profiles["predictor"] == predictor].set_index(means.index.names)
        assert rows["estimate"].tolist() == pytest.approx(means[rows.index].tolist())


def test_a_sweep_headlines_only_what_its_settings_agree_on(regimes):
    report = Report(regimes)
    verdicts = report.tables["evidence"].data.groupby("claim")["verdict"].nunique()
    for claim, why in zip(CLAIMS, report.why, strict=True):
        assert (Reservation.SETTINGS in why.lower()) == (verdicts.get(claim.name, 0) > 1)
    assert "frequency" in verdicts
    assert report.figures["claims-by-setting"].headline
    assert {"frequency", "shuffled-frequency", "placebo-frequency"} <= set(report.tables)


def test_recall_of_held_out_forms_is_called_repetition(unseen):
    report = Report(unseen)
    recall = unseen.table("trials")["held_out_recall_accuracy"].mean()
    trained = unseen.table("trials")["recall_accuracy"].mean()
    both = f"winner reading, recall was {trained:.0%} for the training forms and {recall:.0%} for"
    assert f"{both} unseen ones, which is repetition, not inflection" in report.findings
    assert {"rote_transfer", "rote_recall"} <= set(report.tables["evidence"].data["claim"])
    assert "unseen-forms" in report.figures


def test_learning_is_timed_by_s21_where_the_maps_recall_by_it(plain, run_study, verbs):
    assert set(ClaimEvidence(study_of(plain), LEARNING).overall["outcome"]) == {"first_epoch_s21"}
    results = run_study(
        "predictive", {"one": verbs}, preset="predictive", side=20, epochs=20, alpha=0.7
    )
    assert set(ClaimEvidence(study_of(results), LEARNING).overall["outcome"]) == {"first_epoch"}


@pytest.mark.slow
def test_redrawn_samples_are_all_listed_and_any_can_cost_a_dataset_its_claims(run_study, verbs):
    labelled = verbs.assign(regular=~verbs["lemma"].str.contains("R"))
    scarce = labelled[labelled["regular"] | labelled["lemma"].isin(["bRn", "dRsp", "fRg"])]
    data = "lemmas = 12\nredraw = true"
    results = run_study("redrawn", {"ample": labelled, "scarce": scarce}, data=data, **QUICK)
    words, study = results.table("words").query("dataset == 'scarce'"), study_of(results)
    irregular = words[~words["regular"]].groupby("seed")["lemma"].nunique()
    assert (irregular.min(), irregular.max()) == (2, 3)

    [row] = left_out(study, [ClaimEvidence(study, STORAGE)])[0].data.itertuples()
    assert (row.Dataset, row.Claims) == ("scarce", "4")
    assert "fewer than 3 paradigms that are known to be irregular" in row.Reason
    listed = language_page(study, "scarce").blocks[-1].data["lemma"]
    assert listed.tolist() == sorted(set(words["lemma"]))
    assert len(listed) > 12


@pytest.mark.slow
def test_the_page_prints_each_contrast(plain):
    page = plain.report()
    text = unescape(page.read_text(encoding="utf-8"))
    assert all(claim.contrast in text for claim in CLAIMS)
    drawn = {path.stem for path in (page.parent / "figures").glob("*.pdf")}
    assert drawn == {"claims-by-dataset", "learning", "profiles"}
    assert len(pd.read_csv(page.parent / "tables/paradigms-two.csv")) == 20


@pytest.mark.slow
def test_one_seed(run_study, verbs):
    report = Report(run_study("single", {"one": verbs}, seeds=[1]))
    assert "needs at least 3 seeds" in report.cautions
    assert set(report.headlines) == {"Unclear", "Not tested"}
    assert f"since {Reservation.SEEDS}" in report.findings


@pytest.mark.slow
def test_no_lemma_column(run_study, verbs):
    report = Report(run_study("list", {"one": verbs[["form"]]}))
    assert "no lemma column" in report.why[0]
    assert "Intervals take each form as a unit" in report.text
    assert report.tables["first-epoch"].data["term"].tolist() == ["mean_at_equal_length", "length"]


@pytest.mark.slow
def test_no_irregular_verb_and_no_uniform_map(run_study, verbs):
    regular = verbs.assign(regular=True)
    report = Report(run_study("regular", {"one": regular}, regime="frequency", **QUICK))
    assert set(report.headlines) == {"Not tested"}
    assert "known to be irregular" in report.why[0]
    assert "No effect of frequency is given" in report.text


@pytest.mark.slow
def test_a_map_that_learned_nothing(run_study, verbs):
    report = Report(run_study("tiny", {"one": verbs}, side=3, epochs=2))
    assert "3 of 3 maps did not learn their words" in report.cautions
    assert "never learned half of its forms" in report.why[0]
    assert set(report.headlines) == {"Unclear", "Not tested"}


@pytest.mark.slow
@pytest.mark.parametrize("forms", [1, 2, 14])
def test_a_handful_of_forms_under_an_awkward_label(run_study, verbs, forms):
    results = run_study(
        f"few{forms}", {"_$<b>$": verbs[:forms], "Forms": verbs[-forms:]}, [1, 2], side=8
    )
    assert "_$&lt;b&gt;$" in results.report().read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_headline_must_survive_the_doubtful_labels(run_study, verbs):
    def storage(name, doubtful):
        is_regular = ~verbs["lemma"].str.contains("R")
        unknown = verbs["lemma"].isin(doubtful)
        table = verbs.assign(
            regular=is_regular.astype("boolean").mask(unknown),
            regular_guess=is_regular,
            regular_source=unknown.map({True: "unknown", False: "given"}),
        )
        evidence = ClaimEvidence(study_of(run_study(name, {"one": table})), STORAGE)
        [row] = evidence.overall.itertuples()
        assert (row.unknown_labels, row.paradigms) == (len(doubtful), 20 - len(doubtful))
        assert row.verdict == "supported"
        return row.survives_doubt, evidence.headline.reservation

    assert storage("one-doubt", ["balk"]) == (True, None)
    many = ["balk", "dom", "fisk", "gul", "hop", "bRn", "dRsp", "fRg"]
    assert storage("doubts", many) == (False, Reservation.LABELS)
