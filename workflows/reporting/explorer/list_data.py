"""What the explorer shows of the other models: their parts, each with the words that it affects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wuglab.forms import Form
from wuglab.models.analogy.model import Analogy
from wuglab.models.base import Model
from wuglab.models.cnet.model import Cnet
from wuglab.models.cnet.units import penalties
from wuglab.models.coding import Coded
from wuglab.models.maxent.model import Maxent
from wuglab.models.neighbours.model import Neighbours
from wuglab.models.ngram.model import Ngram
from wuglab.models.rules.model import Rules
from wuglab.models.rules.notation import LEGEND, written
from wuglab.workflows.reporting.pictures import cnet, neighbours, ngram, rules
from wuglab.workflows.reporting.wording import as_word

MOST_PARTS = 1000
MOST_QUERIES = 300  # for a model that has to be asked word by word
MOST_AFFECTED = 60  # by a unit, which affects every word a little


class Part(NamedTuple):
    title: str
    facts: str
    words: Mapping[str, Iterable[str]]  # by heading


def list_data(model: Model, words: pd.DataFrame) -> dict[str, Any]:
    what, about, parts = next(entry for kind, entry in _KINDS.items() if isinstance(model, kind))
    words = words.drop_duplicates("segments")
    numbers: dict[str, int] = {}  # a word is stored once, however many parts list it
    listed = [
        {
            "title": part.title,
            "facts": part.facts,
            "words": [
                [heading, [numbers.setdefault(word, len(numbers)) for word in some]]
                for heading, some in part.words.items()
            ],
        }
        for part in parts(model, words["symbols"].tolist(), words["form"].to_numpy(object))
    ]
    return {"what": what, "about": about, "parts": listed, "words": list(numbers)}


def _constraints(model: Maxent, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    counts = list(model.violations(Coded.of(forms, model.symbols)))
    table = pd.DataFrame(model.constraint_table()).sort_values("weight", ascending=False)
    for _, row in table[:MOST_PARTS].iterrows():
        facts = f"weight {row['weight']:.2f}; tier {row['tier']}; {row['segments']}"
        yield Part(row["constraint"], facts, {"Violated by": spelt[counts[row.name] > 0]})


def _units(model: Cnet, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    taken = penalties(model, model.slotted(forms)) if forms else np.zeros((0, len(model.network.w)))
    for row in cnet.unit_table(model).astype(object).fillna("").itertuples():
        order = spelt[np.argsort(-taken[:, row.unit - 1], kind="stable")]
        most = min(MOST_AFFECTED, -(-len(order) // 2))
        facts = f"influence {row.influence:.2f}"
        if row.slots:
            facts += f"; slots {row.slots}; correlation with this reading {row.correlation:.2f}"
        words = {"Penalises most": order[:most], "Penalises least": order[most:][::-1][:most]}
        yield Part(f"unit {row.unit}: {row.effect} {row.constraint}", facts, words)


def _grams(model: Ngram, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    keys, owners = model.keys_of(Coded.of(forms, model.symbols))
    top = np.argsort(-model.counts, kind="stable")[:MOST_PARTS]
    for i, row in zip(top, ngram.gram_table(model, model.keys[top]).itertuples(), strict=True):
        facts = f"probability {row.probability:.3f}; count {model.counts[i]:g}"
        facts += f"; position {row.position}" if model.positional else ""
        having = spelt[np.unique(owners[keys == model.keys[i]])]
        yield Part(f"{row.context} {row.symbol}".strip(), facts, {"Found in": having})


def _neighbourhoods(model: Neighbours, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    for form, rows in neighbours.trace(model, forms[:MOST_QUERIES]).groupby("form", sort=False):
        nearest = (f"{as_word(r.neighbour.split())} ({r.distance})" for r in rows.itertuples())
        yield Part(
            as_word(str(form).split()),
            f"score {rows['score'].iloc[0]:.2f}",
            {"Nearest, with distance": nearest},
        )


def _rules(model: Rules, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    for cell in model.cells:
        changes = max(rules.CHANGES_SHOWN, MOST_PARTS // (2 * len(model.cells)))
        for change, rule in rules.main_rules(model.grammar[cell], changes):
            words: dict[str, list[str]] = {"Right for": [], "Exceptions": []}
            for example, hit in model.covered(cell, change, rule):
                pair = map(model.alphabet.decode, (example.base.text, example.forms[0]))
                words["Right for" if hit else "Exceptions"].append(" → ".join(map(as_word, pair)))
            facts = (
                f"{cell}; right for {rule.hits} of {rule.scope}; confidence {rule.confidence:.2f}"
            )
            yield Part(written(model, change, rule), facts, words)


def _analogies(model: Analogy, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    for pair in model.pairs[:: -(-len(model.pairs) // MOST_QUERIES)]:
        support = (
            f"{as_word(other.base)} → {as_word(other.form)} {share:.0%}"
            for other, share in model.analogues(pair, 8)
        )
        yield Part(
            f"{as_word(pair.base)} → {as_word(pair.form)}", pair.cell, {"Supported by": support}
        )


def _scores(model: Model, forms: list[Form], spelt: np.ndarray) -> Iterator[Part]:
    scores = model.scores(forms)
    return (
        Part(spelt[i], f"score {scores[i]:.3f}", {}) for i in np.argsort(-scores, kind="stable")
    )


_Parts = Callable[[Any, list[Form], np.ndarray], Iterator[Part]]
_KINDS: dict[type, tuple[str, str, _Parts]] = {
    Maxent: ("constraints", "The heaviest come first.", _constraints),
    Cnet: (
        "units",
        "The most influential, each read as the constraint that it follows best.",
        _units,
    ),
    Ngram: ("n-grams", "The commonest come first. The last symbol is the predicted one.", _grams),
    Neighbours: ("words", f"Up to {MOST_QUERIES} words, with their neighbours.", _neighbourhoods),
    Rules: ("rules", f"The widest and the surest rule of each common change. {LEGEND}", _rules),
    Analogy: ("examples", "A sample of the stored examples, with their analogues.", _analogies),
    Model: ("words", "The best scores come first.", _scores),
}
