"""The formats of other tools and databases. The samples are made up."""

import gzip
import json
import lzma

import pytest

from wuglab.forms import Tier

WIKIPRON = "pata\tp a t a\nkitsu\tk i t͡s u\nmoo\tm oː\nshin\tʃ i n\n"
CMUDICT = (
    ";;; made-up entries\nBLICK  B L IH1 K\nWUG  W AH1 G\nWUG(1)  W UH1 G\nDAX  D AE1 K S\n"
    "TOMA  T OW1 M AH0\n"
)
CELEX = "1\\blick\\120\\1\\S\n2\\blicked\\33\\1\\a1S\n3\\blicks\\12\\1\\e3S\n4\\wug\\7\\2\\S\n"
CLDF = (
    "ID,Language_ID,Parameter_ID,Form,Segments\n1,north,hand,pia,p i/j a\n"
    "2,north,hand,pata,p a t a\n3,north,foot,kimota,k i m o + t a\n4,north,foot,kimu,k i m u\n"
)
LINGPY = (
    "# Wordlist\n\n@author: nobody\n\n# DATA\nID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\tCOGID\n#\n"
    "1\tNorth\thand\ttʰia\ttʰ i/j a\t1\n2\tNorth\thand\ttata\tt a + t a\t1\n#\n"
    "3\tNorth\tfoot\tkimu\tk i m u\t2\n"
)
CONLLU = (
    "\n".join(
        line if line.startswith("#") else line.replace(" ", "\t")
        for line in """# text = Wugs blick, wugs don't.
1 Wugs wug NOUN _ Number=Plur 2 nsubj _ _
2 blick blick VERB _ Mood=Ind|Tense=Pres 0 root _ SpaceAfter=No
3 , , PUNCT _ _ 2 punct _ _
4 wugs wug NOUN _ Number=Plur 5 nsubj _ _
5-6 don't _ _ _ _ _ _ _ _
5 do do AUX _ Mood=Ind|Tense=Pres 2 conj _ _
6 n't not PART _ _ 5 advmod _ _
6.1 blick blick VERB _ VerbForm=Inf _ _ 2:conj _

# text = Dax blikked 12 " blick
1 Dax Dax PROPN _ Number=Sing 2 nsubj _ _
2 blikked blick VERB _ Tense=Past|Typo=Yes 0 root _ _
3 12 12 NUM _ _ 2 obj _ _
4 " " PUNCT _ _ 2 punct _ _
5 blick blick VERB _ VerbForm=Inf 2 xcomp _ _
""".splitlines()
    )
    + "\n"
)
LEXIQUE = (
    "ortho\tphon\tlemme\tcgram\tgenre\tnombre\tfreqlemfilms2\tfreqfilms2\tinfover\n"
    "bloume\tblum\tbloumer\tVER\t\t\t9.5\t4.25\tind:pre:1s;ind:pre:3s;\n"
    "bloumons\tblum§\tbloumer\tVER\t\t\t9.5\t2\tind:pre:1p;\n"
    "bloumée\tblume\tbloumer\tVER\tf\ts\t9.5\t3.25\tpar:pas;\n"
    "bloum\tblum\tbloum\tNOM\tm\ts\t1\t1\t\n"
)
MGL = (
    "Phonological Learner File\nA. Tester\nToy\nMon Jan 1 2024\nMon Jan 1 2024\nMade-up verbs\n"
    "Morphological categories:\n\tPresent\tPast\nInput forms:\nblIk\tblIkt\t20\tblick\tblicked\n"
    "wVg\twVgd\t12\twug\twugged\nsplIN\tsplVN\t30\tspling\tsplung\nTest forms:\nrIf\nend\n"
)
SAMPLES = {
    "wikipron": WIKIPRON,
    "cmudict": CMUDICT,
    "celex": CELEX,
    "cldf": CLDF,
    "lingpy": LINGPY,
    "conllu": CONLLU,
    "lexique": LEXIQUE,
    "mgl": MGL,
}


def table(dataset, *columns):
    return dataset.entries[list(columns)].to_numpy().tolist()


def spaced(dataset):
    return [" ".join(form) for form in dataset.forms]


@pytest.mark.parametrize("format", SAMPLES)
def test_a_format_is_recognised_however_it_was_saved(source, read, content, format):
    text = SAMPLES[format]
    opened = source(text)
    assert opened.layout.format == format
    assert f"in the format {format}: " in " ".join(opened.draw(1).choices)
    windows = text.replace("\n", "\r\n").encode("utf-16")
    for saved in (windows, gzip.compress(text.encode()), lzma.compress(text.encode())):
        assert content(read(saved)) == content(opened.draw(1))
    assert content(read(text, format=format)) == content(opened.draw(1))


@pytest.mark.parametrize("format", [*SAMPLES, "paralex", "unimorph", "wide"])
def test_a_wrong_format_is_refused_or_reads_the_forms(source, format):
    try:
        forms = spaced(source("pata\nkita\n", format=format).draw(1))
    except ValueError as error:
        assert error.problems and "data.txt" in str(error)
    else:
        assert forms == ["k i t a", "p a t a"]


def test_two_formats_that_fit_are_not_chosen_between(refusal, source):
    text = "ID,Language_ID,DOCULECT,Form,TOKENS\n1,a,A,pata,p a t a\n"
    assert 'format = "cldf" or format = "lingpy"' in refusal(text)
    assert source(text, format="lingpy").layout.columns["segments"] == ["TOKENS"]


def test_wikipron(read):
    dataset = read(WIKIPRON)
    assert spaced(dataset) == ["k i t͡s u", "m oː", "p a t a", "ʃ i n"]
    assert dataset.segmenter.segment("shin") == ("ʃ", "i", "n")
    assert "s h i n" in spaced(read(WIKIPRON, columns={"form": 1}))
    assert spaced(read("shin\t/ʃin/\nmoo\t/moː/\n")) == ["m oː", "ʃ i n"]
    assert spaced(read("shin\t/ʃin/, /ʃan/\nmoo\t/mu/\n")) == ["m u", "ʃ a n", "ʃ i n"]
    assert read("too\tt u\t3\ntwo\tt u\t3\nsea\ts i\t1\n").frequencies.tolist() == [1, 6]


def test_cmudict(read):
    dataset = read(CMUDICT)
    assert len(dataset.forms) == 5 and len(dataset.symbols) == 15
    assert table(dataset, "form", "segments")[-2:] == [["WUG", "W AH1 G"], ["WUG", "W UH1 G"]]
    newer = "blick B L IH1 K\ndax D AE1 K S # name, made up\nwug W AH1 G\nwug(2) W UH1 G\n" * 2
    assert spaced(read(newer)) == ["B L IH1 K", "D AE1 K S", "W AH1 G", "W UH1 G"]


def test_a_spaced_list_has_no_headwords(source):
    text = "AH0 B AE1 K\nIH1 N T UW0\nEY1 B AH0 L\nOW1 V ER0 T\n"
    assert source(text).layout.format == "list"


def test_celex(read, refusal):
    assert table(read(CELEX), "lemma", "cell", "form", "frequency") == [
        ["1", "S", "blick", 120],
        ["1", "a1S", "blicked", 33],
        ["1", "e3S", "blicks", 12],
        ["2", "S", "wug", 7],
    ]
    english = (
        "1\\blicking\\5\\1\\2\\P\\'blI-kIN\\[CCV][CVC]\\[blI][kIN]\\S\\'blI-kIn\\[CCV][CVC]\\[blI]\n"
        "2\\toma\\3\\2\\1\\P\\\"t5-'m#\\[CVV][CVV]\\[t@U][mA:]\n"
    )
    assert table(read(english), "segments", "frequency") == [["b l I k I N", 5], ["t 5 m #", 3]]
    german = (
        "1\\Zupfe\\5\\1\\'=U+@\\[tsU[pf]@]\\[CV[C]V]\n2\\Hapfe\\2\\2\\'h&+@\\[ha[pf]@]\\[CV[C]V]\n"
    )
    assert spaced(read(german)) == ["= U + @", "h & + @"]
    counts = "1\\blick\\1\\120\\0\\7\\0.8\\100\\6\n2\\wug\\2\\7\\0\\1\\0\\7\\1\n"
    assert "columns = { frequency = 4 }" in refusal(counts)
    assert read(counts, columns={"frequency": 4}).frequencies.tolist() == [120, 7]


def test_cldf(source, read):
    opened = source(CLDF)
    assert spaced(opened.draw(1)) == ["k i m o t a", "k i m u", "p a t a", "p j a"]
    assert "k i m o + t a" in spaced(read(CLDF, replace={"+": "+"}))


def test_a_cldf_package(source, write):
    write(CLDF.replace("Segments", "Sounds"), "words.csv")
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    schema = {"columns": [{"name": "Sounds", "propertyUrl": terms + "segments"}]}
    forms = {"dc:conformsTo": terms + "FormTable", "url": "words.csv", "tableSchema": schema}
    write(json.dumps({"dc:title": "Tiny", "tables": [forms]}), "Wordlist-metadata.json")
    for path in (".", "Wordlist-metadata.json"):
        opened = source(path=path)
        assert (opened.layout.format, opened.draw(1).credit) == ("cldf", "Tiny.")
        assert "p j a" in spaced(opened.draw(1))


def test_lingpy(source):
    opened = source(LINGPY)
    assert spaced(opened.draw(1)) == ["k i m u", "t a t a", "tʰ j a"]


def test_conllu(read, refusal):
    assert table(read(CONLLU), "lemma", "cell", "form", "frequency") == [
        ["Dax", "PROPN;Number=Sing", "Dax", 1],
        ["blick", "VERB;Mood=Ind;Tense=Pres", "blick", 2],
        ["blick", "VERB;VerbForm=Inf", "blick", 2],
        ["do", "AUX;Mood=Ind;Tense=Pres", "do", 1],
        ["not", "PART", "n't", 1],
        ["wug", "NOUN;Number=Plur", "wugs", 2],
    ]
    chosen = read(CONLLU, pos="verb", cells=["Tense=Pres;Mood=Ind;VERB"])
    assert table(chosen, "form") == [["blick"]]
    assert "line 17: '6' begins a line that lacks" in refusal(CONLLU + "6\twug\twug\n")


def test_lexique(read):
    assert table(read(LEXIQUE), "lemma", "cell", "segments", "frequency") == [
        ["bloum", "NOM:m:s", "b l u m", 5.25],
        ["bloumer", "ind:pre:1p", "b l u m §", 2],
        ["bloumer", "ind:pre:1s", "b l u m", 5.25],
        ["bloumer", "ind:pre:3s", "b l u m", 5.25],
        ["bloumer", "par:pas:f:s", "b l u m e", 3.25],
    ]
    third = read(LEXIQUE, where={"cell": "ind:pre:3s"})
    assert table(third, "form", "frequency") == [["bloume", 4.25]]
    assert "b l o u m é e" in spaced(read(LEXIQUE, columns={"form": "ortho"}))
    fourth = (
        "1_Mot\t2_Phono\t3_Phono_IPA\t4_Lemme\t5_Cgram\t7_Genre\t8_Nombre\t9_InfoVER\t10_FreqMot\n"
        "bloumons\tblum§\tblumɔ̃\tbloumer\tVER\t\tp\tind:pre:1\t2\n"
    )
    assert table(read(fourth), "cell", "segments") == [["ind:pre:1:p", "b l u m ɔ̃"]]


def test_the_minimal_generalization_learner(read):
    dataset = read(MGL, tests="data.txt")
    assert dataset.entries[["lemma", "cell", "form"]].nunique().tolist() == [3, 2, 6]
    assert ["splIN", "past", "splVN"] in table(dataset, "lemma", "cell", "form")
    assert dataset.items["tests"]["lemma"].tolist() == ["rIf"]
    assert set(read(MGL, lemmas=1).entries["lemma"]) == {"splIN"}


def test_tabbed_projections(read, write):
    features = write("\tsyllabic\thigh\np\t-\t0\na\t+\t-\ni\t+\t+\n", "features.tsv")
    tiers = (
        "default\tany\tall\t3\nvowels\t+syllabic\thigh\t2\t3\n"
        "+syllabic-high\t+syllabic,-high\twb,high\t2\n"
    )
    for text in (tiers, tiers.replace("\t", ";")):
        assert read("p a p i\n", features=features, projections=write(text, "tiers.txt")).tiers == (
            Tier("vowels", (("syllabic", 1),), ("high",), 3),
            Tier("+syllabic-high", (("syllabic", 1), ("high", -1)), ("word_boundary", "high"), 2),
        )
