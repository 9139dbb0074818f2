import gzip
import json
import lzma
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from wuglab.cli.data import app
from wuglab.corpora.named.catalogue import BUNDLED
from wuglab.corpora.named.origins import PUBLISHED
from wuglab.errors import InputError


def data(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def served(monkeypatch):
    """What a local server has, by file name. Downloads go to it."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path.rpartition("/")[2])
            self.send_response(404 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("WUGLAB_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        server.shutdown()


def test_list():
    listing = data("list")
    assert all(f"{name}: " in listing for name in BUNDLED)
    assert "Zerrouki" in listing and "daland (to fetch)" in listing


def test_show_as_json():
    summary = json.loads(data("show", "eng", "--json"))
    assert (summary["rows"], summary["forms"], summary["lemmas"]) == (750, 209, 50)
    assert summary["symbols"][:3] == ["a", "b", "c"]
    assert json.loads(data("show", "eng", "--json", "--set", "lemmas=2"))["rows"] == 30


def test_show(tmp_path, write):
    words = tmp_path / write("lemma,Wort,note\nab,ab,x\nab,abb,x\nab,[b],x\nab,ab abab,x\n")
    shown = data("show", words, "--set", "columns.form=Wort")
    for expected in ("form = Wort", "note", "a 2, b 3", "[ 1 (rare)", "a b b", "periphrases: 1"):
        assert expected in shown


def test_show_names_the_columns_of_every_file(tmp_path, write):
    files = {
        "ratings": "subject,Nonword,response\n1,ab,4\n",
        "tests": "ba\tlegal\n",
        "frequencies": "token,count\nab,3\n",
        "places": "place,consonants\nlabial,b\n",
    }
    settings = [f"--set={key}={tmp_path / write(text, key)}" for key, text in files.items()]
    shown = " ".join(data("show", tmp_path / write("ab\n"), *settings).split())
    for expected in (
        "data.txt was read in the format list: form = column 1.",
        "form = Nonword; rating = response; participant = subject",
        "form = column 1; category = column 2",
        "form = token; frequency = count",
        "segments = consonants; place = place",
        "split into symbols by letter",
    ):
        assert expected in shown


def test_show_segments_with_the_same_features(tmp_path, write):
    features = tmp_path / write(",voice\nb,+\nd,+\np,-\n", "features.csv")
    assert "b = d" in data("show", tmp_path / write("bd\n"), "--set", f"features={features}")


def test_a_fetched_language_is_used_by_name(served, read, refusal):
    assert "wuglab data fetch unimorph-xyz" in refusal(path="unimorph-xyz")
    served["xyz"] = b"ab\taba\tV;PST\n"
    assert "CC BY-SA" in data("fetch", "unimorph-xyz")
    assert read(path="unimorph-xyz").forms == (tuple("aba"),)
    served.clear()
    assert "UniMorph" in data("fetch", "unimorph-xyz")
    assert "unimorph-xyz (fetched)" in data("list")


def zipped(**files):
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


FIRST, SECOND = b"ab\taba\tV;PST", b"ba\tbab\tV;PST\nbb\tbba\tV;PST\n"


@pytest.mark.parametrize(
    "files",
    [
        {"xyz.xz": lzma.compress(FIRST + b"\n" + SECOND)},
        {"xyz.zip": zipped(xyz=FIRST + b"\n" + SECOND, README="About")},
        {"xyz.1": FIRST, "xyz.2": SECOND},
        {"xyz.1": FIRST + b"\n" + SECOND[:4], "xyz.2": SECOND[4:]},
        {"xyz.1.gz": gzip.compress(FIRST + b"\n"), "xyz.2.gz": gzip.compress(SECOND)},
    ],
    ids=["xz", "zip", "parts", "cut within a line", "packed parts"],
)
def test_a_language_that_is_packed_or_split(served, read, files):
    served.update(files)
    data("fetch", "unimorph-xyz")
    assert read(path="unimorph-xyz").entries["form"].tolist() == ["aba", "bab", "bba"]


def test_a_damaged_part_leaves_nothing(served, cache):
    served.update({"xyz.1": FIRST, "xyz.2.xz": lzma.compress(SECOND)[:30]})
    with pytest.raises(InputError, match=r"xyz\.2\.xz is compressed, and damaged"):
        data("fetch", "unimorph-xyz")
    assert not [path for path in cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("unimorph-abc", "no such file"), ("unimorph-xyz", "login page"), ("daland", "checksum")],
)
def test_a_bad_download_is_not_kept(served, cache, name, cause):
    served.update({"xyz": b"<html>Sign in</html>", "EnglishLearningData.txt": b"K\t1\n"})
    with pytest.raises(InputError, match=cause):
        data("fetch", name)
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_offline_it_says_what_to_put_where(served, cache):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError) as caught:
            data("fetch", "daland", "--base-url", url)
    for file in PUBLISHED["daland"].files:
        assert f"{url}/{file.remote} and save it as {cache / file.local}" in str(caught.value)


@pytest.mark.parametrize(
    ("name", "ratings"),
    [
        ("hayes-wilson", "english-onsets/scholes-ratings.tsv"),
        ("daland", "daland/onset-ratings.tsv"),
    ],
)
def test_published_ratings(served, external, read, refusal, cache, name, ratings):
    for folder in ("english-onsets", "daland"):
        served.update({path.name: path.read_bytes() for path in (external / folder).iterdir()})
    assert "Hayes & Wilson" in data("fetch", name)
    dataset = read(path=name)
    assert len(dataset.forms) == 55 and len(dataset.trigram_classes) == 6
    assert dataset.ratings.equals(read(path=name, ratings=str(external / ratings)).ratings)

    (cache / PUBLISHED[name].files[0].local).write_text("K\t1\n")
    assert "checksum" in refusal(path=name)
    data("fetch", name)
    assert read(path=name).forms == dataset.forms
