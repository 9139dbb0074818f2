"""Ratings, test forms and questions: their columns, responses, lemmas and cells."""

import json

import pytest

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.words import read_questions, read_word_column

VERBS = "walk\twalked\tV;PST\nsing\tsang\tV;PST\ndream\tdreamt\tV;PST\n"
PHONES = "B L IH S\nN IH K\nK IH N\nB IH L\n"


def rows(frame, *columns):
    return frame[list(columns)].astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_responses_are_kept_by_participant(read, write, content):
    text = "Subject,word,rating\ns2,ba,4\ns1,ba,2\ns1,ab,1\ns2,ab,NA\n"
    dataset = read("ab\n", ratings=write(text, "r.csv"))
    assert rows(dataset.items["ratings"], "form", "rating") == [["ab", 1], ["ba", 3]]
    assert dataset.items["responses"].to_numpy().tolist() == [
        [0, "s1", 1],
        [1, "s1", 2],
        [1, "s2", 4],
    ]
    restored = Dataset.restore(dataset.entries, json.loads(json.dumps(dataset.details())))
    assert content(restored) == content(dataset)
    assert (
        read("ab\n", ratings=write("word,rating\nba,4\nba,2\n", "r.csv")).items.get("responses")
        is None
    )


@pytest.mark.parametrize(
    "text",
    [
        "word,response\nab,Yes\nab,no\nba,YES\nba,\n",
        "ab\ty\nab\tn\nba\ty\n",
        "item,ok\nab,TRUE\nab,FALSE\nba,TRUE\n",
        "form,judgment\nab,grammatical\nab,ungrammatical\nba,grammatical\n",
    ],
)
def test_yes_or_no(read, write, text):
    dataset = read("ab\n", ratings=write(text, "r.txt"))
    assert rows(dataset.items["ratings"], "form", "rating") == [["ab", 0.5], ["ba", 1]]
    assert "share of yes" in " ".join(dataset.choices)


def test_an_answer_that_is_neither(refusal, write):
    ratings = write("word,response\nab,yes\nab,maybe\nba,no\n", "r.csv")
    assert "line 3: 'maybe' is not yes or no" in refusal("ab\n", ratings=ratings)


@pytest.mark.parametrize(
    "text",
    [
        "ortho,rating,phon\nBLICK,5.5,B L IH K\nKNIB,4.0,N IH B\n",
        "Nonword,ARPA,rating\nblick,B L IH K,5.5\nknib,N IH B,4\n",
        "word,Aussprache,rating\nblick,B L IH K,5.5\nknib,N IH B,4\n",
        "word,ipa,rating\nblick,/B.L.IH.K/,5.5\nknib,/N.IH.B/,4\n",
        "BLICK\tB L IH K\t5.5\nKNIB\tN IH B\t4\n",
    ],
)
def test_the_transcription_is_scored(read, write, tmp_path, text):
    file = write(text, "items.txt")
    dataset = read(PHONES, ratings=file, tests=file)
    for items in (dataset.items["ratings"], dataset.items["tests"]):
        assert rows(items, "segments", "category") == [["B L IH K", None], ["N IH B", None]]
    assert sum("items.txt" in choice and "segments =" in choice for choice in dataset.choices) == 2
    words = read_word_column(tmp_path / file, None, dataset.segmenter)
    assert words.tolist() == ["B L IH K", "N IH B"]


def test_the_spelling_is_scored_if_the_dataset_is_spelled(read, write):
    ratings = write("word,ipa,rating\nknib,n ɪ b,4\n", "r.csv")
    assert read("knot\nbin\n", ratings=ratings).items["ratings"]["segments"].tolist() == ["k n i b"]


@pytest.mark.parametrize(
    "text",
    [
        "spling\tsplang/splinged\tV;PST\nwug\twugs\tV;PRS\nwug\twugs\tN;PL\nblick\t\tV;PST\n",
        "spling\tV;PST\tsplang, splinged\nwug\tV;PRS\twugs\nwug\tN;PL\twugs\nblick\tV;PST\n",
        "cell,lemma,form\nV;PST,spling,splang\nV;PST,spling,splinged\nV;PRS,wug,wugs\n"
        "N;PL,wug,wugs\nV;PST,blick,-\n",
    ],
)
def test_tests_keep_their_lemmas_and_cells(read, write, text):
    assert rows(
        read(VERBS, tests=write(text, "t.txt")).items["tests"], "lemma", "cell", "form"
    ) == [
        ["blick", "V;PST", None],
        ["spling", "V;PST", "splang"],
        ["spling", "V;PST", "splinged"],
        ["wug", "N;PL", "wugs"],
        ["wug", "V;PRS", "wugs"],
    ]


def test_nonce_lemmas_get_symbols_and_features(read, write):
    dataset = read(VERBS, tests=write("lemma\nzib\n", "t.txt"), features="panphon")
    assert rows(dataset.items["tests"], "lemma_segments", "segments") == [["z i b", None]]
    assert dataset.test_features.segments == ("b", "i", "z")


def test_a_periphrasis_is_not_two_symbols(read, write):
    tests = read(VERBS, tests=write("wash\tsi washed\tV;PST\n", "t.txt")).items["tests"]
    assert tests["segments"].tolist() == ["s i _ w a s h e d"]


def test_ratings_of_inflected_forms(read, write):
    text = (
        "stem,past,kind,p,z,set\nspling,splang,Irregulars,0.2,4,a\nsplang,splang,Irregulars,0,1,a\n"
        "spling,splinged,Regulars,0.7,6,b\nwug,wugged,Regulars,1,7,c\n"
    )
    columns = {"lemma": "stem", "form": "past", "regular": "kind", "production": "p", "rating": "z"}
    where = {"set": ["a", "b"]}
    dataset = read(
        VERBS, ratings=write(text, "r.csv"), ratings_columns=columns, ratings_where=where
    )
    assert rows(dataset.items["ratings"], "lemma", "form", "regular", "production", "rating") == [
        ["splang", "splang", False, 0, 1],
        ["spling", "splang", False, 0.2, 4],
        ["spling", "splinged", True, 0.7, 6],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "wug\tV;PST\ndax\tV;PRS\nwug\tV;PST\n",
        "wug\twugged\tV;PST\ndax\tdax\tV;PRS\nwug\twugged\tV;PST\n",
        "Tags,Verb\nV;PST,wug\nV;PRS,dax\nV;PST,wug\n",
    ],
)
def test_questions_keep_their_order_and_repeats(tmp_path, write, text):
    questions = read_questions(tmp_path / write(text)).to_numpy().tolist()
    assert questions == [["wug", "V;PST"], ["dax", "V;PRS"], ["wug", "V;PST"]]


def test_each_file_has_its_own_encoding(read, refusal, write):
    ratings = write("form,rating\nhöre,1\n".encode("cp1252"), "r.csv")
    dataset = read("hört\n", ratings=ratings, encoding={"ratings": "windows-1252"})
    assert (dataset.entries["form"][0], dataset.items["ratings"]["form"][0]) == ("hört", "höre")
    assert "Did you mean 'ratings'" in refusal("a\n", encoding={"rating": "latin1"})


def test_published_judgements(read, external):
    german = read(
        path=str(external / "wug-2021/deu_dat_train.tsv"),
        columns={"lemma": "wordform1", "form": "wordform2", "stem": False},
        ratings=str(external / "wug-2021/deu.judgements.dev"),
    )
    first = rows(german.items["ratings"], "lemma", "segments", "cell", "rating")
    assert ["r uː t ə n", "g ə r uː t ə t", "V.PTCP;PST", 4.72] in first
    english = read(
        "B IH M\n",
        ratings=str(external / "hayes-white/white_hayes_2012.csv"),
        ratings_columns={"rating": "LogResponse"},
    )
    assert "B IH M F" in english.items["ratings"]["segments"].tolist()
    assert english.items["responses"]["participant"].nunique() == 29


def test_tags_are_never_scored_as_forms(refusal, write):
    tests = write("V;PST\twugged\twug\nV;PRS\twugs\twug\n", "t.txt")
    assert "tests_columns = { cell = 1, form = 2 }" in refusal(VERBS, tests=tests)


def test_productions_may_stand_under_the_name_of_their_cell(read, write):
    given = write("subject,singular,plural\na,wug,wugs\nb,wug,wuggen\na,tor,tors\n", "p.csv")
    forms = read(VERBS, productions=given).items["productions"]
    assert forms[["lemma", "cell", "form"]].to_numpy().tolist() == [
        ["tor", "plural", "tors"],
        ["wug", "plural", "wuggen"],
        ["wug", "plural", "wugs"],
    ]
