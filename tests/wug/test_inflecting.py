"""The two models that produce forms, from Python and from the command line."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import t

import wuglab
from wuglab.forms import Features
from wuglab.models.rules.rule import lower_limit

KINDS = pytest.mark.parametrize("kind", ["rules", "analogy"])
STEMS = ["pata", "kilo", "sumi", "bena", "doru", "lami", "tose", "gupa", "niko", "rabu"]


def trained(kind, inflect, stems=STEMS):
    table = pd.DataFrame({"lemma": stems, "cell": "x", "form": list(map(inflect, stems))})
    return wuglab.train(kind, table, calibration_pairs=0)


@pytest.fixture(scope="module")
def models(paradigms):
    return {
        kind: wuglab.train(kind, paradigms, calibration_pairs=0) for kind in ("rules", "analogy")
    }


@KINDS
def test_allomorphs_islands_circumfixes_and_periphrases(kind, models):
    model = models[kind]
    asked = ["flup", "flub", "spling", "flup", "flup"], ["V;PST"] * 3 + ["ptcp;v", "V;FUT"]
    forms = ["flupte", "flubde", "splang", "geflupen", "wil flup"]
    assert model.inflect(*asked)["form"].tolist() == forms
    ranked = model.inflect(["spling"], "V;PST", top=2)
    assert ranked[["form", "rank"]].to_numpy().tolist() == [["splang", 1], ["splingde", 2]]


@KINDS
@pytest.mark.parametrize(
    "inflect",
    [lambda s: s[0] + "um" + s[1:], lambda s: s[:2] + s, lambda s: "ma" + s + "n"],
    ids=["infix", "reduplication", "circumfix"],
)
def test_a_pattern_reaches_a_new_word(kind, inflect):
    assert trained(kind, inflect).inflect(["mogi"], "x")["form"].item() == inflect("mogi")


@settings(max_examples=8)
@given(prefix=st.text("xyz", max_size=3), suffix=st.text("qvw", min_size=1, max_size=3))
def test_rules_learn_any_affixes_without_exceptions(prefix, suffix):
    model = trained("rules", lambda stem: prefix + stem + suffix)
    assert model.inflect(["mogi"], "x")["form"].item() == f"{prefix}mogi{suffix}"


def test_a_rules_confidence_is_mikheevs_lower_limit():
    share = 6.5 / 9
    expected = share - t.ppf(0.75, 7) * (share * (1 - share) / 8) ** 0.5
    assert lower_limit(6, 8, 0.75) == pytest.approx(expected)


@KINDS
def test_the_model_repeats_resumes_saves_and_loads(kind, paradigms, tmp_path):
    few = paradigms[::7]
    wuglab.check_model(kind, few, calibration_pairs=5)
    model = wuglab.train(kind, few, calibration_pairs=5)
    model.save(tmp_path / "model.safetensors")
    again = wuglab.load(tmp_path / "model.safetensors")
    assert again.inflect(["zing"], "V;PST", 3).equals(model.inflect(["zing"], "V;PST", 3))


def test_the_command_answers_what_it_can_and_names_the_rest(lab, command, models):
    models["rules"].save("rules.safetensors")
    Path("asked.csv").write_text("lemma,cell\nflup,V;PST\nflub,V;PAST\nzing,V;PST\n")
    output = command("inflect", "rules.safetensors", "--file", "asked.csv")
    table = pd.read_csv(io.StringIO(output.out))
    assert list(table) == ["word", "cell", "form", "score", "probability", "rank", "problem"]
    assert table["form"].fillna("").tolist() == ["flupte", "", "zang"]
    assert "The nearest known: 'V;PST'" in table["problem"][1]
    assert command("inflect", "rules.safetensors", "flup", "--cell", "N;PL").status == 2


def test_show_prints_rules_with_hits_scope_and_exceptions(lab, command, models):
    models["rules"].save("rules.safetensors")
    models["analogy"].save("analogy.safetensors")
    rules = command("show", "rules.safetensors").out
    assert all(text in rules for text in ("∅ → te / ", "i → a / ", "hits", "scope", "exceptions"))
    assert "ing → " in command("show", "analogy.safetensors", "zing").out


@KINDS
def test_an_umlaut_makes_no_letter_that_the_language_lacks(kind):
    stems = ["dach", "fach", "loch", "buch", "tuch", "joch", "bach"]
    umlauts = str.maketrans("aou", "äöü")
    model = trained(kind, lambda stem: stem.translate(umlauts) + "er", stems)
    forms = model.inflect(["blech", "koch"], "x", top=10)["form"].dropna()
    assert "köcher" in forms.tolist()
    assert set("".join(forms)) <= set("".join(stems) + "äöüerk")


ARABIC = ["مَكْتَب", "مَلْعَب", "مَطْعَم", "مَصْنَع", "مُعَلِّم", "مَخْزَن"]
SPELLINGS = {
    "sukun": (ARABIC, "{}َيْن", {}, "مَسْرَح"),
    "shadda typed first": (ARABIC, "{}َيْن", {}, "مُدَر\u0651\u0650س"),
    "NFD": (STEMS, "{}n", {}, "mo\u0301gi"),
    "stress dropped": (["ˈ" + stem for stem in STEMS], "{}n", {"replace": {"ˈ": ""}}, "moˈgi"),
    "boundaries dropped": (STEMS, "{}+ni", {}, "mogi"),
    "respelled": (STEMS, "{}q", {"replace": {"q": "k", "c": "k"}}, "coki"),
    "two symbols for a letter": (STEMS, "{}x", {"replace": {"x": "k s"}}, "maksi"),
    "spaced": (list(map(" ".join, STEMS)), "{} ˈa", {"replace": {"ˈa": "a"}}, "m ˈa g i"),
}


@pytest.mark.parametrize(("stems", "form", "data", "word"), SPELLINGS.values(), ids=SPELLINGS)
def test_an_answer_is_written_as_the_data_is(stems, form, data, word):
    table = pd.DataFrame({"lemma": stems, "cell": "x", "form": list(map(form.format, stems))})
    model = wuglab.train("rules", {"path": table, **data}, calibration_pairs=0)
    [answer] = model.inflect([word], "x").itertuples()
    assert answer.form == form.format(word)
    assert model.probability(word, "x", answer.form).item() == answer.probability
    assert model.trace([word])[["word", "form"]].iloc[0].tolist() == [word, form.format(word)]


@KINDS
def test_new_segments_extend_a_copy_of_the_model(kind):
    more = Features(("g", "k"), ("syllabic", "voice"), np.int8([[-1, 1], [-1, -1]]))
    pasts = {"ab": "abda", "ad": "adda", "tab": "tabda", "ap": "apta", "at": "atta", "bap": "bapta"}
    table = pd.DataFrame({"lemma": list(pasts), "cell": "x", "form": list(pasts.values())})
    features = pd.DataFrame({"segment": [*"abdpt"], "syllabic": [*"+----"], "voice": [*"+++--"]})
    model = wuglab.train(kind, {"path": table, "features": features}, calibration_pairs=0)
    before = model.inflect(["pab"], "x", 3)
    extended = model.with_segments(more)
    new = [(("a", "g"), "x"), (("a", "k"), "x")]
    assert extended.answers(new, 3) == extended.load(extended.save()).answers(new, 3)
    assert extended.answers(new, 3) != model.answers(new, 3)
    assert extended.inflect(["pab"], "x", 3).equals(before)
    assert model.alphabet.features.segments == tuple("abdpt")


def test_a_rule_is_written_alike_whatever_the_model_has_been_asked():
    model = trained("rules", lambda stem: stem + "ed")
    before = model.trace(["pata"]).to_csv()
    model.answers([(("tʃ", "a", "k"), "x")])
    assert "∅ → ed" in before
    assert model.trace(["pata"]).to_csv() == before
