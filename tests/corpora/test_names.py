import pytest

from wuglab.errors import Problems
from wuglab.orchestrator.events import Listener
from wuglab.workflows.planning.datasets import open_datasets
from wuglab.workflows.planning.study_file import read_study


@pytest.mark.parametrize("name", ["deu", "english-onsets", "atlas-mlt", "daland", "unimorph-mlt"])
def test_a_file_wins_over_a_dataset_of_its_name(source, write, name):
    opened = source(path=write("ab\n", name))
    assert opened.draw(1).forms == (("a", "b"),)
    assert f"write wuglab:{name}" in opened.notes[0]


def test_the_prefix_always_gives_the_named_dataset(read, write, refusal):
    write("ab\n", "eng")
    assert len(read(path="wuglab:eng").forms) == 209
    assert "Did you mean 'arabic-roots'" in refusal(path="arabic-root")


def test_a_folder_wins_only_if_it_is_a_package(source, read, write, tmp_path):
    (tmp_path / "eng").mkdir()
    write("lexeme,cell,orth_form\nab,pl,abs\n", "eng/forms.csv")
    write("{}", "eng/results.json")
    opened = source(path="eng")
    assert len(opened.draw(1).forms) == 209 and "wuglab's own dataset" in opened.notes[0]
    write('{"resources": [{"name": "forms", "path": "forms.csv"}]}', "eng/my.package.json")
    assert read(path="eng").forms == (tuple("abs"),)


def test_built_in_studies_ignore_the_current_folder(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("arabic-roots", "english-onsets", "atlas-notes.txt"):
        write("ab\n", name)
    assert "wuglab:atlas-mlt" in read_study("atlas", {}).definition.datasets
    opened = open_datasets(read_study("phonotactics", {}), Problems(), {}, Listener())
    sizes = {dataset.label: len(dataset.samples[0].dataset.forms) for dataset in opened}
    assert sizes == {"arabic-roots": 5220, "english-onsets": 55}
