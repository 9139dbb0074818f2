"""A released preset never changes, whatever the defaults beneath it become."""

from wuglab.models.base import Lexicon
from wuglab.models.maxent.settings import MaxentSettings


def test_the_preset_for_words_keeps_its_trigrams_on_a_large_alphabet():
    symbols = tuple(sorted(f"s{number}" for number in range(160)))
    lexicon = Lexicon(tuple((symbol,) for symbol in symbols), symbols)
    assert MaxentSettings().resolved(lexicon).grams == 2
    assert MaxentSettings.parse(MaxentSettings.presets["words"]).resolved(lexicon).grams == 3
