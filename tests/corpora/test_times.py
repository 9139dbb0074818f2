"""Files of reaction times. In most of them, pala takes 500 and 700 ms, and tima 800 and 900."""

import numpy as np
import pandas as pd
import pytest

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.summary import summarise

WORDS = "form,frequency\npala,90\ntima,10\nkura,0\n"
TRIALS = [(101, "pala", 500), (101, "tima", 800), (102, "pala", 700), (102, "tima", 900)]


def log(head, trial):
    return head + "".join(trial.format(*row, row[2] / 1000, 1000 - row[2]) for row in TRIALS)


def means(header, *values):
    forms = ["pala", "tima", "kura", "lama", "rama"]
    return f"word,{header}\n" + "".join(f"{f},{v}\n" for f, v in zip(forms, values, strict=False))


def rows_of(dataset):
    words = dataset.items["times"].drop(
        columns=dataset.items["timed_rows"].columns, errors="ignore"
    )
    return dataset.items["timed_rows"].join(words, on="item")


@pytest.fixture
def timed(read, write):
    return lambda text, **settings: rows_of(read(WORDS, times=write(text, "t.csv"), **settings))


PCIBEX_COLUMNS = ["Results reception time", "MD5 hash of participant's IP address"]
PCIBEX_COLUMNS += ["PennElementType", "PennElementName", "Parameter", "Value", "word", "RT"]
FILES = {
    "plain": (log("participant,form,time\n", "{0},{1},{2}\n"), {}),
    "seconds": (log("subject;word;RT\n", "{0};{1};{3}\n").replace(".", ","), {}),
    "ELP": (log("Sub_ID,Trial,Type,Accuracy,D_RT,D_Word\n", "{0},{4},1,1,{2},{1}\n"), {}),
    "BLP": (
        log(
            "participant\tspelling\tlexicality\taccuracy\trt\trt.raw\tzscore\n",
            "{0}\t{1}\tW\t1\t{2}\t{2}\t-0.{4}\n",
        ),
        {},
    ),
    "Gorilla": (
        log(
            "Participant Private ID,Zone Type,Reaction Time,Response,Correct,word\n",
            "{0},fixation,250,,0,{1}\n{0},response_keyboard,{2},word,1,{1}\n",
        ),
        {},
    ),
    "jsPsych": (
        log(
            "trial_type,time_elapsed,subject_id,stimulus,rt,response,correct\n",
            "html-keyboard-response,1{4},{0},+,null,null,\n"
            "html-keyboard-response,2{4},{0},<p>{1}</p>,{2},j,true\n",
        ),
        {},
    ),
    "PCIbex": (
        log(
            "# Columns below this comment are as follows:\n"
            + "".join(f"# {n}. {name}.\n" for n, name in enumerate(PCIBEX_COLUMNS, 1)),
            "{0},ab,PennController,1,_Trial_,Start,{1},{2}\n{0},ab,Key,k,PressedKey,J,{1},{2}\n",
        ),
        {},
    ),
    "Qualtrics": (
        "StartDate,ResponseId,DistributionChannel,IPAddress,Q1,Q2\n"
        "Start Date,Response ID,Distribution Channel,IP Address,pala,tima\n"
        "2024-01-02,R_1,anonymous,192.0.2.1,0.5,0.8\n2024-01-03,R_2,anonymous,192.0.2.2,0.7,0.9\n",
        {"times_columns": {"time": ["pala", "tima"]}},
    ),
    "a participant a column": (
        "word,Ann,Bo\npala,500,700\ntima,800,900\n",
        {"times_columns": {"time": ["Ann", "Bo"]}},
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_trials(timed, name):
    text, settings = FILES[name]
    rows = timed(text, **settings)
    assert rows[["form", "time"]].to_numpy().tolist() in (
        [[form, time] for _, form, time in order]
        for order in (TRIALS, sorted(TRIALS, key=lambda trial: trial[1]))
    )
    assert rows["participant"].value_counts().tolist() == [2, 2]
    assert rows["left_out"].isna().all()
    assert not rows.isin(["192.0.2.1"]).any(axis=None)


@pytest.mark.parametrize(
    "marks", ["1 0", "1.0 0.0", "TRUE FALSE", "yes no", "Correct Incorrect", "WAHR FALSCH"]
)
def test_wrong_answers_and_missing_times_are_left_out(timed, marks):
    right, wrong = marks.split()
    values = (f"500,{right}", f"600,{wrong}", f"NA,{right}", f"-1,{right}", "700,")
    left_out = timed(means("rt,correct", *values))["left_out"].fillna("")
    assert left_out.tolist() == ["", "wrong", "no time", "no time", "wrong"]


def test_a_column_of_errors_leaves_out_the_wrong_answers(timed):
    text = means("rt,Error", "500,0", "600,1", "700,0")
    assert timed(text)["left_out"].dropna().to_dict() == {1: "wrong"}
    assert timed(text, times_columns={"correct": False})["left_out"].isna().all()


@pytest.mark.parametrize("shares", ["1 0.97 0", "100 97 0", "100% 97% 60%"])
def test_accuracy_as_a_share_excludes_no_word(timed, shares):
    values = map("{},{}".format, (500, 600, 700), shares.split())
    assert timed(means("I_Mean_RT,I_Mean_Accuracy", *values))["left_out"].isna().all()


def test_an_outlier_is_judged_by_its_participants_own_times(timed):
    usual = np.linspace(450, 550, 12)
    trials = [("quick", time) for time in (*usual, 1000)] + [("slow", 2 * time) for time in usual]
    text = "subject,word,rt\n" + "".join(f"{who},pala,{time}\n" for who, time in trials)
    assert timed(text)["left_out"].dropna().to_dict() == {12: "outlier"}


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (means("logRT", 6.2, 6.9), {"time": "logRT"}, "is named as times that are logged"),
        (means("I_Zscore", 0.2, 0.9), {"time": "I_Zscore"}, "is named as times that are logged"),
        (means("rt", 6.2, 6.4, 6.5, 6.7), {}, "looks like logarithms"),
        (means("rt", 2.7, 2.8, 2.85, 2.9), {}, "looks like logarithms"),
        (means("rt", -1.2, -0.4, -0.1, 0.3, 1.4), {}, "many negative values"),
        (means("time", 1700000000000, 1700000000500), {}, "unlikely in milliseconds"),
        (means("rt", 500, 600, 700, 9999), {}, 'missing = ["9999"]'),
        (means("rt", 500, 600, 700, 0.65), {}, "line 5: '0.65' is far from"),
        (means("rt", 500, "slow", 700), {}, "line 3: 'slow' is not a number"),
        (means("rt", "NA", "NA"), {}, "'rt' is empty"),
        (means("a,b", "500,1", "600,2"), {}, "no column called 'time'"),
        (means("rt,correct", "500,f", "600,j"), {}, "correct = false"),
        (means("rt,correct", "500,1", "600,2"), {}, "'2' is not right or wrong"),
        (means("rt,correct", "500,0", "600,0", "700,1"), {}, "67% of the answers are wrong"),
        ("word,rt,correct\n" + "pala,500,y\nlama,600,n\n" * 3, {}, "hold the expected answer"),
        (means("rt,Zipf", "500,1", "600,2"), {"controls": ["Zip"]}, "Zipf"),
        (means("rt,Zipf", "500,NA", "600,NA"), {"controls": ["Zipf"]}, "'Zipf' is empty"),
        (means("rt", 500, 600), {"controls": ["rt"]}, "cannot be a control"),
        (log("phase,word,rt\npractice,pala,900\n", "test,{1},{2}\n"), {}, "times_where = "),
    ],
)
def test_what_is_no_raw_time_is_refused_by_name(refusal, write, text, columns, message):
    assert message in refusal(WORDS, times=write(text, "t.csv"), times_columns=columns)


def test_unnamed_controls_come_from_the_whole_file_and_not_the_sample(read, write):
    paradigms = "lemma,cell,form,frequency\npa,SG,pala,90\nti,SG,tima,10\nku,SG,kura,0\n"
    times = write(means("rt", 500, 600, 700, 800), "t.csv")
    rows = rows_of(read(paradigms, lemmas=1, times=times))
    assert rows["control:in_dataset"].tolist() == [1, 1, 1, 0]
    assert (10 ** rows["control:log_frequency"]).tolist() == pytest.approx([100, 20, 10, 10])
    assert rows["control:old20"].tolist() == [3, 3, 3, 2]
    assert rows["lexeme"].fillna("").tolist() == ["pa", "ti", "ku", ""]


def test_a_kept_periphrasis_has_its_own_frequency_and_lexeme(read, write):
    paradigms = "lemma,cell,form,frequency\n" + "".join(
        f"{verb},pst,{verb}ed,10\n{verb},prf,has {verb}ed,{count}\n"
        for verb, count in (("walk", 990), ("jump", 90))
    )
    times = write("word,rt\nwalked,500\nhas walked,600\njumped,700\nhas jumped,800\n", "t.csv")
    rows = rows_of(read(paradigms, periphrases="keep", times=times))
    assert (10 ** rows["control:log_frequency"]).tolist() == pytest.approx([20, 1000, 20, 100])
    assert rows["lexeme"].tolist() == ["walk", "walk", "jump", "jump"]


def test_named_controls_may_be_counts_or_labels_and_lexicality_is_always_one(timed):
    values = ("500,0,A,word", "600,1,B,word", "700,9,A,nonword", "800,9999,B,word", "900,,A,word")
    rows = timed(means("rt,HAL,list,kind", *values), times_columns={"controls": ["HAL", "list"]})
    controls = rows.filter(like="control:")[:4].to_dict("list")
    assert controls == {
        "control:log_HAL": pytest.approx([0, np.log10(2), 1, 4]),
        "control:list=B": [0, 1, 0, 1],
        "control:kind=word": [1, 1, 0, 1],
    }
    assert rows["left_out"].dropna().to_dict() == {4: "no control"}


def test_times_are_stored_whole_and_shown(source, write):
    opened = source(WORDS, times=write(FILES["ELP"][0], "t.csv"))
    dataset = opened.draw(1)
    restored = Dataset.restore(dataset.entries, dataset.details())
    pd.testing.assert_frame_equal(rows_of(restored), rows_of(dataset))
    summary = summarise(opened)
    assert summary["times"] == 2
    assert [row["time"] for row in summary["items"]["times"]] == [500, 800, 700, 900]


def test_a_response_without_a_form_is_no_word(timed):
    assert timed("word,rt\npala,500\nNA,600\nnull,700\n")["form"].tolist() == ["pala", "null"]


@pytest.mark.parametrize("space", [" ", ""])
def test_spelled_words_get_the_whole_files_transcriptions_or_are_left_out(read, write, space):
    entries = [("cats", "k a ts", 9), ("stack", "s t a k", 9), ("tasks", "t a s k s", 1)]
    entries += [("ask", "a s k", 9), ("ask", "ɑ s k", 9), ("tsars", "ts ɑ s", 1)]
    lexicon = "lemma,cell,form,segments,frequency\n" + "".join(
        f"l{n},SG,{form},{sounds.replace(' ', space)},{count}\n"
        for n, (form, sounds, count) in enumerate(entries)
    )
    spelled = write("word,rt\ncats,500\ntsars,600\ntsat,700\nask,800\n", "t.csv")
    rows = rows_of(read(lexicon, lemmas=4, times=spelled))
    assert rows["segments"].fillna("").str.replace(" ", "").tolist() == ["kats", "tsɑs", "", ""]
    assert rows["left_out"].dropna().to_dict() == {2: "no transcription", 3: "no transcription"}
    transcribed = write("word,rt\nstak,500\ntata,700\n", "t.csv")
    assert rows_of(read(lexicon, times=transcribed))["left_out"].isna().all()

    ratings = write("word,rating\ncats,5\ntsars,6\n", "r.csv")
    rated = read(lexicon, lemmas=4, ratings=ratings).items["ratings"]
    assert rated["segments"].str.replace(" ", "").tolist() == ["kats", "tsɑs"]


def test_a_participants_number_is_read_however_software_wrote_it(timed):
    rows = timed("subject,word,rt\n7,pala,500\n7.0,tima,600\nNA,kura,700\n")
    assert rows["participant"].fillna("").tolist() == ["7", "7", ""]
    initials = timed("subject,word,rt\nJB,pala,500\nNA,kura,700\n")
    assert initials["participant"].tolist() == ["JB", "NA"]


def test_lexicality_is_a_control_under_the_header_of_another_role(timed):
    rows = timed(means("rt,pos", "500,word", "600,word", "700,nonword"))
    assert rows["control:pos=word"].tolist() == [1, 1, 0]
