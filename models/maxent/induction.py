"""Induces tiers from a grammar's trigrams, after Gouskova & Gallagher (2020).

A constraint *X [ ] Y hints that X and Y restrict each other across whatever stands between them.
Each hint proposes tiers that hold X and Y. A tier is kept if its bigrams explain enough of what
the grammar leaves unexplained.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf

import numpy as np

from wuglab.forms import Bundle, Tier
from wuglab.models.maxent.classes import SEGMENT, Mask, NaturalClass, natural_classes, visible
from wuglab.models.maxent.fitting import WeightFit
from wuglab.models.maxent.gain import GainCandidate, GainSearch
from wuglab.models.maxent.grammar import DEFAULT_TIER, Constraint, tier_of_class
from wuglab.models.maxent.selection import MOST_STEPS
from wuglab.models.maxent.settings import MaxentSettings

CONSTRAINTS_TRIED = 12  # constraints by which a proposed tier is judged
LEAST_GAIN_RATIO = 2  # times the least gain of a constraint, that they must gain together
SHARE_OF_STEPS = 0.15  # of the automaton's limit, that they may fill, since more will follow


def induce_tiers(
    fit: WeightFit,
    given: tuple[Tier, ...],
    settings: MaxentSettings,
    trigram_classes: Sequence[Bundle],
) -> dict[Tier, Constraint]:
    """Return the tiers worth keeping, best first, each with the constraint that proposed it.

    The best constraints of each kept tier are added to `fit`, so that the next tier must
    explain something else. After the first, a tier is passed over if it would make the exact
    sums too slow.
    """
    least = settings.least_gain(float(fit.data.counts.sum()))
    cues = _proposals(fit, given, trigram_classes, settings.max_classes)
    totals = dict.fromkeys(cues, inf)  # each tier's gain when it was last tried
    tried: dict[Tier, list[GainCandidate]] = {}  # against the present grammar
    kept: dict[Tier, Constraint] = {}
    while totals and len(kept) < settings.max_tiers:
        tier = max(totals, key=totals.__getitem__)
        if totals[tier] < LEAST_GAIN_RATIO * least:
            break
        if tier not in tried:
            search = GainSearch(fit.data, tier, settings, trigram_classes)
            tried[tier] = list(islice(search.by_gain(fit, least), CONSTRAINTS_TRIED))
            totals[tier] = sum(found.gain for found in tried[tier])
            continue
        del totals[tier]
        fit.use_tiers((*given, *kept, tier))
        constraints = (found.constraint for found in tried[tier])
        if kept and not fit.has_room(constraints, MOST_STEPS * SHARE_OF_STEPS):
            continue
        for found in tried[tier]:
            fit.add(found.constraint, found.expected, MOST_STEPS)
        fit.optimise()
        kept[tier], tried = cues[tier], {}
    return kept


def _proposals(
    fit: WeightFit,
    given: tuple[Tier, ...],
    trigram_classes: Sequence[Bundle],
    most_classes: int | None,
) -> dict[Tier, Constraint]:
    """Return each tier that a trigram proposes, with the heaviest trigram that does."""
    features = fit.data.features
    classes = natural_classes(features, complements=False, most=most_classes)
    sides = {NaturalClass(bundle).members(features).tobytes() for bundle in trigram_classes}
    known = {visible(features, tier)[:-1].tobytes() for tier in given}
    proposals: dict[Tier, Constraint] = {}
    for cue in _trigrams(fit):
        first, between, last = cue.members(features)
        holding = np.flatnonzero(classes.members[:, first | last].all(axis=1))
        for i in holding[::-1]:  # from the smallest
            members, name = classes.members[i], classes.names[i]
            # A wider class is proposed too if it is simple: opaque segments may belong on the tier.
            is_simple = len(name.bundle) == 1 or members.tobytes() in sides
            is_new = name != SEGMENT and members[:-1].tobytes() not in known
            if (i == holding[-1] or is_simple) and is_new and _skips(members, between):
                proposals.setdefault(tier_of_class(name, features), cue)
    return proposals


def _trigrams(fit: WeightFit) -> Iterator[Constraint]:
    """Yield the weighted trigrams of the default tier that name no boundary, heaviest first."""
    for i in (-fit.weights).argsort(kind="stable"):
        constraint = fit.constraints[i]
        is_trigram = constraint.tier == DEFAULT_TIER and len(constraint.classes) == 3
        if is_trigram and fit.weights[i] and not any(c.is_boundary for c in constraint.classes):
            yield constraint


def _skips(on_tier: Mask, between: Mask) -> bool:
    """Tell whether a tier passes over most of the segments that a trigram has in its middle."""
    return bool(between[:-1].all() or 2 * (between & on_tier).sum() < between.sum())
