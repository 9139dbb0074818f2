from io import BytesIO

import numpy as np
import pytest

from wuglab.workflows.reporting.pictures import view


def test_every_node_is_labelled_and_every_step_has_an_arrow(verb_map):
    [axes] = view.picture(verb_map, [tuple("walk"), tuple("sang")]).axes
    *letters, walk, _ = (collection.get_offsets() for collection in axes.collections)
    assert len({tuple(place) for place in np.vstack(letters)}) == 14**2
    assert list(walk[1:] @ [1, 14]) == list(verb_map.trace([tuple("walk")])["bmu"])
    assert len(axes.texts) == 5 + 5
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["walk", "sang"]


@pytest.mark.filterwarnings("error")  # Matplotlib warns of a missing glyph
@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_any_symbol_is_drawn_as_text(lexicon_of, trained, suffix):
    forms = [("ά", "ψ"), ("ك", "َ"), ("t͡ʃ", "ɲ"), ("$", "^", "$"), ("_", "\u200d"), ("\U0010fffd",)]
    model = trained(lexicon_of(forms), side=12, epochs=30).model()
    assert len(set(model.labels)) == len(model.symbols) + 2
    figure, file = view.picture(model, forms), BytesIO()
    figure.savefig(file, format=suffix)
    assert file.tell() > 5000
    legend = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert legend[2:] == ["t͡ʃ ɲ", "$^$", "_\u200d", "U+10FFFD"]


def test_tables_follow_each_word_symbol_by_symbol(verb_map):
    tables = view.tables(verb_map, [tuple("talks")])
    steps = tables["Symbol by symbol"]
    assert set(steps["form"]) == set(tables["Words"]["form"]) == {"talks"}
    assert "".join(steps["symbol"]) == "".join(steps["recalled_as"]) == "talks■"
    assert list(steps["predicted"] == steps["symbol"]) == list(steps["prediction_score"] > 0)


def test_without_words_the_tables_count_the_nodes(verb_map):
    assert view.tables(verb_map)["Nodes by label"]["nodes"].sum() == 14**2
