"""Models against the forms that participants gave."""

import numpy as np
import pandas as pd
import pytest

import wuglab
from wuglab.corpora.dataset import Dataset
from wuglab.errors import InputError, Problems
from wuglab.forms import Pair
from wuglab.models.analogy.settings import AnalogySettings
from wuglab.orchestrator.events import Listener
from wuglab.workflows.analyses.productions.baselines import ceilings, constant
from wuglab.workflows.analyses.productions.patterns import PatternNamer
from wuglab.workflows.analyses.productions.speakers import Speakers
from wuglab.workflows.planning.datasets import open_datasets
from wuglab.workflows.planning.study_file import read_study

GIVEN = {
    "zing": "zang zang zang zingde",
    "pling": "plang plang plingde plingde",  # a tie
    "flup": "flupte flupte flupte flo7p",
    "drub": "drab drab drubte drubde",
    "sing": "singde singde singde sang",  # which the models are taught
}
RESPONSES = pd.DataFrame(
    [
        (f"p{speaker}", lemma, "V;PST", form, 500.0 + speaker)
        for lemma, forms in GIVEN.items()
        for speaker, form in enumerate(forms.split())
    ],
    columns=["participant", "lemma", "cell", "form", "trial"],
)


@pytest.fixture
def read(lab, paradigms):
    def read_dataset(productions, **settings):
        data = {"path": paradigms[paradigms["cell"] == "V;PST"], "productions": productions}
        study = {"name": "wugs", "workflow": "wug", "datasets": ["verbs"], "seeds": [1]}
        study |= {"data": {"verbs": data | settings}, "models": {"rules": {}}}
        problems = Problems()
        opened = open_datasets(read_study(study, {}, lab.folder), problems, {}, Listener())
        problems.check()
        return opened[0].samples[0].dataset

    return read_dataset


def speakers_in(dataset: Dataset):
    return Speakers(dataset, np.ones(len(dataset.items["productions"]), dtype=bool))


def test_the_metrics_follow_from_the_responses(run, paradigms, caplog):
    results = run(paradigms, {"rules": {}, "ngram": {}}, productions=RESPONSES)
    trial, rows = results.table("trials").iloc[0], results.table("productions")
    given = ["participant", "lemma", "cell", "form"]
    assert rows[[*given, "trial_file"]].to_numpy().tolist() == RESPONSES.to_numpy().tolist()
    expected = wuglab.load(trial["trial"]).probability(rows["lemma"], "V;PST", rows["form"])
    assert rows["probability"].tolist() == pytest.approx(expected)
    assert rows["taught"].equals(rows["lemma"] == "sing")
    assert "1 of the 5 questions" in caplog.text
    new = rows[~rows["taught"]]
    assert trial["production_log_likelihood"] == pytest.approx(np.log(new["probability"]).mean())
    assert trial["modal_agreement"] == 3 / 4  # all but drubde, as plang is one of the commonest
    assert results.table("answers").empty  # nothing is held out


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        (RESPONSES.rename(columns={"lemma": "word", "form": "response"}).drop(columns="cell"), {}),
        (RESPONSES.replace({"zang": "Zang", "drubde": "Drubde"}), {}),
        (pd.concat([RESPONSES, RESPONSES[:2].assign(form=["", "NA"])]), {}),
        (
            RESPONSES.assign(trial_type="survey-text", form='{"Q0":"' + RESPONSES["form"] + '"}'),
            {},
        ),
        (
            RESPONSES.pivot(index="participant", columns="lemma", values="form").add_prefix(
                "Give the past of "
            ),
            {"productions_columns": {"form": [f"Give the past of {lemma}" for lemma in GIVEN]}},
        ),
    ],
    ids=["other headers", "capitals", "no answer", "jsPsych", "a participant a row"],
)
def test_other_layouts_give_the_same_counts(read, table, settings):
    clean, other = speakers_in(read(RESPONSES)), speakers_in(read(table, **settings))
    assert (other.pairs, other.counts.tolist(), other.size) == (
        clean.pairs,
        clean.counts.tolist(),
        4,
    )


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (RESPONSES.drop(columns="participant"), "who gave each response"),
        (RESPONSES.drop(columns="lemma"), "which word each response is a form of"),
        (RESPONSES.assign(participant="p1", rating=5), "Name the file as `ratings`"),
        (RESPONSES.assign(cell="V;FUT"), "productions: .*V;FUT"),
        (RESPONSES.replace("flup", "FLUP"), "'FLUP' is in capitals"),
        (RESPONSES.replace("p1", ""), "line 3.*has no participant"),
    ],
)
def test_a_bad_file_is_refused_when_the_study_is_planned(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


@pytest.mark.parametrize(
    ("forms", "names"),
    [
        ("bral>brale bral>bräle mur>muren pund>pund", "-e|-e|-en|no change"),
        ("sping>spung lof>geloft", "i → u|ge-t"),
        ("wug>wugged bip>bipped lan>lanned zark>zarked", "-ed|-ed|-ed|-ed"),
        ("lerrar>lerro lerrar>lierro", "-o|-o, ∅ → i"),  # the suffix is no choice
    ],
)
def test_patterns(read, forms, names):
    split = (pair.split(">") for pair in forms.split())
    pairs = [Pair(tuple(base), "V;PST", tuple(form), base) for base, form in split]
    namer = PatternNamer(read(RESPONSES), pairs, [1] * len(pairs))
    assert namer.names(pairs) == names.split("|")


def test_the_ceilings_are_what_the_true_shares_reach(read):
    random, suffixes = np.random.default_rng(1), np.array(["de", "te", "s", "on"])
    lemmas = [
        a + b + c for a in "bdfgklmnprstvwz" for b in "aiou" for c in ("bb", "gg", "kk", "pp", "lk")
    ]
    true = pd.DataFrame(random.dirichlet([4, 3, 1, 1], len(lemmas)), lemmas, suffixes)
    rows = [
        (speaker, lemma, lemma + suffix)
        for lemma in lemmas
        for speaker, suffix in enumerate(random.choice(suffixes, 24, p=true.loc[lemma]))
    ]
    speakers = speakers_in(read(pd.DataFrame(rows, columns=["participant", "lemma", "form"])))
    chances = np.array([true.loc[p.lemma, "".join(p.form[4:])] for p in speakers.pairs])
    agrees = speakers.by_question(speakers.modal(chances) & speakers.modal(speakers.counts))
    shares = true.loc[[q.lemma for q in speakers.questions], speakers.patterns.str[1:]].to_numpy()
    for name, reached in speakers.estimates(agrees, chances, shares).items():
        assert ceilings(speakers)[name].value == pytest.approx(reached.value, abs=0.05), name
    overall = pd.Series([form[4:] for *_, form in rows]).value_counts(normalize=True)
    likelihood = constant(speakers)["production_log_likelihood"]
    assert likelihood.value == pytest.approx(overall @ np.log(overall))


def suffix_shares(rows, weight):
    """McCurdy et al.'s five classes of German plural, which ignore umlaut."""
    plain = rows["form"].str.translate(str.maketrans("äöü", "aou"))
    bare = plain == rows["lemma"].str.translate(str.maketrans("äöü", "aou"))
    suffix = plain.str.extract("(n|er|e|s)$")[0].mask(bare, "none").fillna("other")
    table = pd.crosstab([rows["lemma"], rows["cell"]], suffix, weight, aggfunc="sum").fillna(0)
    shares = table.div(table.sum(axis=1), axis=0)
    shares = shares.reindex(columns=["n", "e", "er", "s", "none"], fill_value=0)
    return (shares - shares.mean()).stack()


@pytest.mark.slow
@pytest.mark.long
def test_german_plurals(run, external):
    folder = external / "german-plurals"
    files = {"productions": str(folder / "productions.csv")}
    [trial] = (
        run(str(folder / "nouns.csv"), {"analogy": AnalogySettings().model_dump()}, **files)
        .table("trials")
        .itertuples()
    )
    people = pd.read_csv(files["productions"])
    asked = people.drop_duplicates(["lemma", "cell"])
    forms = wuglab.load(trial.trial).inflect(asked["lemma"], asked["cell"], top=20)
    model = suffix_shares(forms.rename(columns={"word": "lemma"}), forms["probability"])
    by_hand = model.corr(suffix_shares(people, np.ones(len(people))))
    assert trial.production_pearson_centred == pytest.approx(by_hand, abs=0.02)
    assert trial.production_pearson_centred >= 0.30
    assert trial.production_ceiling == pytest.approx(0.82, abs=0.025)
