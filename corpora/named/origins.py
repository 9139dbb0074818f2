"""The published datasets that can be fetched, and where they come from."""

import re
from pathlib import Path

from wuglab.corpora.named.catalogue import CatalogueEntry
from wuglab.corpora.named.origin import Origin, TextRows, files_in
from wuglab.corpora.named.unimorph import language_origin
from wuglab.corpora.named.wug_origins import WUG_SETS
from wuglab.corpora.text import read_text

BASE_URL = "https://raw.githubusercontent.com"


def _scholes(cache: Path) -> TextRows:
    tableau = read_text(cache / _ONSETS[-1].local)
    rows = [line.split("\t") for line in tableau.splitlines()]
    return [("form", "rating"), *((row[0], row[4]) for row in rows if row[3:4] == ["Scholes"])]


def _daland(cache: Path) -> TextRows:
    """Return each word's onset, with its head-to-head score."""
    scores = read_text(cache / _DALAND[0].local)
    rows = [line.split(",") for line in scores.splitlines()[1:]]
    onsets = [(re.split(r" [A-Z]+[0-9]", row[4])[0], row[3], row[1]) for row in rows]
    return [("form", "rating", "category"), *onsets]


_HAYES_WILSON = "GBS-Skile/finding-phonotactic-constraints/9acfbdbe1739fd1fefed0c83a91b8412d6315586"
_ONSETS = files_in(
    "hayes-wilson",
    f"{_HAYES_WILSON}/data/englishonset",
    {
        "EnglishLearningData.txt": (
            "9918c39fb5a61e1b40dfeda8fdb88d15e5636d2f2aba071563d388046bb358aa"
        ),
        "EnglishFeatures.txt": "81efa807838fec94cd60245f81b2ce80903115e5efd501bb09ae1b3b13246fe8",
        "EnglishTrigramLimitation.txt": (
            "57e6ea2404c11305f58da41d4a6856f0f4f3512bdb9869ba513bcca27345556f"
        ),
        "EnglishTableau.txt": "da6b0bcf753738cf88ac41411a2a20058f82ae4fd647253acd246d1d1051b386",
    },
)
_DALAND = files_in(
    "daland",
    "aryarksub/phonotactic_metrics/e772463d78e38d54bd165c1a57b866cec6db86bb/daland",
    {"daland-scores.csv": "31e529b71fb3ab5a4be45080778446d366684d82d424ee715959c59da6f6c7fe"},
)
_ONSET_SETTINGS = {
    "path": _ONSETS[0].local,
    "features": _ONSETS[1].local,
    "trigram_limits": _ONSETS[2].local,
    "holdout": 0.0,
}

PUBLISHED = {
    "hayes-wilson": Origin(
        CatalogueEntry(
            summary="English: 55 onsets with Hayes & Wilson's features and Scholes's ratings",
            credit="Hayes & Wilson (2008), with the judgements of Scholes (1966), from the GitHub "
            "repository GBS-Skile/finding-phonotactic-constraints.",
            licence="none stated",
            settings={**_ONSET_SETTINGS, "ratings": "hayes-wilson/ratings.tsv"},
        ),
        _ONSETS,
        {"hayes-wilson/ratings.tsv": _scholes},
    ),
    "daland": Origin(
        CatalogueEntry(
            summary="English: the same onsets and features, with Daland et al.'s ratings",
            credit="Ratings of Daland et al. (2011), from the GitHub repository "
            "aryarksub/phonotactic_metrics. Onsets and features of Hayes & Wilson (2008), from "
            "GBS-Skile/finding-phonotactic-constraints.",
            licence="GPL-3.0 (ratings), none stated (onsets and features)",
            settings={**_ONSET_SETTINGS, "ratings": "daland/ratings.tsv"},
            limits="An onset's rating is the mean head-to-head score of its two nonwords.",
        ),
        (*_ONSETS[:3], *_DALAND),
        {"daland/ratings.tsv": _daland},
    ),
}

PUBLISHED |= WUG_SETS


def origin_of(name: str) -> Origin | None:
    match = re.fullmatch("unimorph-([a-z]{3})", name)
    return language_origin(match[1]) if match else PUBLISHED.get(name)
