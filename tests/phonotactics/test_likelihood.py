"""Likelihoods, which must be probabilities on one scale, and the models that are fitted by them."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp

import wuglab
from wuglab.workflows.analyses.ratings.comparison import RatingsComparison

LIKELIHOOD = {"tied": False, "hidden": 8, "epochs": 3}


def harmonic(syllables):
    """Words of consonant-vowel syllables whose vowels agree."""
    onsets = product("ptk", repeat=syllables)
    return ["".join(onset + vowel for onset in some) for some in onsets for vowel in "ai"]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("cnet", LIKELIHOOD),
        ("cnet", LIKELIHOOD | {"tied": True}),
        ("maxent", {"preset": "words"}),
        ("ngram", {"order": 3}),
    ],
)
def test_the_strings_of_one_length_have_probability_one(kind, settings):
    model = wuglab.train(kind, harmonic(1) + harmonic(2), **settings)
    for length in (2, 4):
        strings = list(product(model.symbols, repeat=length))
        assert logsumexp(model.log_likelihoods(strings)) == pytest.approx(0, abs=1e-6)


def test_a_sampled_net_learns_and_its_estimate_matches_the_exact_sum():
    net = wuglab.train("cnet", harmonic(4), **LIKELIHOOD | {"epochs": 10})
    exact = net.log_partition(8, most_listed=5**8)
    assert net.log_partition(8, most_listed=0) == pytest.approx(exact, abs=0.1)
    assert net.score(["patakapa"]) > net.score(["patikapi"])


def test_the_new_models_repeat_resume_save_and_load():
    for words in (harmonic(2), harmonic(4)):
        assert wuglab.check_model("cnet", words, **LIKELIHOOD) is None
    assert wuglab.check_model("maxent", harmonic(3), preset="words") is None
    assert wuglab.check_model("neighbours", harmonic(2)) is None


@pytest.mark.slow
def test_groups_of_units_learn_apart_and_are_averaged():
    grouped = LIKELIHOOD | {"hidden": 16, "group_size": 8, "epochs": 2}
    for words in (harmonic(2), harmonic(4)):
        assert wuglab.check_model("cnet", words, **grouped) is None
        net, first = (wuglab.train("cnet", words, **grouped | {"hidden": n}) for n in (16, 8))
        assert net.network.V[:8].tolist() == first.network.V.tolist() != net.network.V[8:].tolist()
        assert net.network.w[:8].tolist() == (first.network.w / 2).tolist()
        later = wuglab.train("cnet", words, start=net, epochs=1, learning_rate=1e-9)
        assert later.score(words) == pytest.approx(net.score(words), abs=1e-4)


def test_a_neighbourhood_worked_out_by_hand():
    model = wuglab.train("neighbours", ["pat", "pit", "kiki"], decay=2.0)
    assert model.score(["pa"])[0] == pytest.approx(np.log(np.exp([-2, -4, -8]).sum()))


def test_the_ceiling_is_the_correlation_of_the_panel_with_the_truth(lab):
    random, forms = np.random.default_rng(1), list(map("".join, product("ptkai", repeat=4)))[:400]
    responses = pd.DataFrame(product(forms, range(8)), columns=["form", "participant"])
    responses["rating"] = random.normal(size=400).repeat(8) + random.normal(0, 8**0.5, 3200)
    study = {"name": "raters", "workflow": "phonotactics", "seeds": [1], "datasets": ["words"]}
    study["data"] = {"words": {"path": pd.DataFrame({"form": harmonic(2)}), "ratings": responses}}
    results = wuglab.run(study | {"models": {"ngram": {}}}, serial=True, mirror=False, report=False)
    assert results.table("trials")["ratings_pearson_ceiling"][0] == pytest.approx(
        0.5**0.5, abs=0.06
    )


def test_the_ceiling_is_of_the_forms_that_the_models_are_compared_on(lab):
    random, forms = np.random.default_rng(1), list(map("".join, product("ptkai", repeat=3)))[:40]
    responses = pd.DataFrame(product([*forms, "pz"], range(8)), columns=["form", "participant"])
    responses["rating"] = random.normal(size=41).repeat(8) + random.normal(0, 2, 328)

    def ceilings(name, ratings):
        study = {"name": name, "workflow": "phonotactics", "seeds": [1], "datasets": ["words"]}
        study["data"] = {"words": {"path": pd.DataFrame({"form": harmonic(2)}), "ratings": ratings}}
        study["models"] = {"tsom": {"side": 8, "epochs": 2}}  # which cannot score a new symbol
        record = wuglab.run(study, serial=True, mirror=False, report=False)._record
        compared = RatingsComparison(record, record.finished)
        return {metric: compared.ceilings.get(metric) for metric in compared.metrics}

    expected = ceilings("scorable", responses[responses["form"] != "pz"])["ratings_pearson"]
    assert ceilings("all", responses)["ratings_pearson_common"] == pytest.approx(expected)
