"""A MaxEnt grammar: F(x) = exp(−Σ wᵢ cᵢ(x)). A form's penalty is that sum."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wuglab.forms import Features, Form, Tier, as_bundle
from wuglab.models.capabilities import Columns
from wuglab.models.coding import UNKNOWN, Coded, Codes
from wuglab.models.feature_tables import extended
from wuglab.models.lengths import NormalisedByLength
from wuglab.models.maxent.automaton import TooManyStatesError, empty_automaton, intersect
from wuglab.models.maxent.classes import SEGMENT, Mask, visible
from wuglab.models.maxent.grammar import (
    DEFAULT_TIER,
    Constraint,
    Projections,
    tiers_by_name,
)
from wuglab.models.maxent.notation import write_grammar
from wuglab.models.maxent.string_sums import StringSums
from wuglab.models.saved import Saved


@dataclass(eq=False, repr=False)
class Maxent(NormalisedByLength):
    kind = "maxent"
    view_module = "wuglab.models.maxent.view"
    features: Features
    constraints: tuple[Constraint, ...]
    weights: NDArray[np.float64]
    tiers: tuple[Tier, ...] = ()
    evidence: Columns = field(default_factory=dict)  # what the learner saw, by constraint
    cues: dict[str, Constraint] = field(default_factory=dict)  # what proposed each induced tier
    closed_tiers: tuple[str, ...] = ()  # those whose search ended for lack of room, not evidence

    def __post_init__(self) -> None:
        self.symbols = self.features.segments

    def violations(self, coded: Coded) -> Iterator[Codes]:
        """Yield each constraint's violations by each form."""
        return map(Projections(coded, self.features, self.tiers).violations, self.constraints)

    def scores(self, forms: Sequence[Form]) -> NDArray[np.float64]:
        coded = Coded.of(forms, self.symbols)
        # Summed in one order, so that forms with the same violations tie exactly.
        scores = np.zeros(len(forms))
        for weight, violations in zip(self.weights, self.violations(coded), strict=True):
            scores -= weight * violations
        scores[coded.count(coded.codes == UNKNOWN) > 0] = np.nan
        return scores

    def measure(self, forms: Sequence[Form]) -> Columns:
        scores = self.scores(forms)
        surprisals = self.surprisals_from(scores, forms)
        return {"score": scores, "penalty": 0.0 - scores, "surprisal": surprisals}

    def symbol_surprisals(self, forms: Sequence[Form]) -> list[NDArray[np.float64]]:
        trained = self.unextended or self
        coded = Coded.of(forms, trained.symbols)
        if not len(self.length_counts) or not trained._sums:
            return [np.full(len(form) + 1, np.nan) for form in forms]
        readable = Coded(np.maximum(coded.codes, 0), coded.lengths)
        found = trained._sums.symbol_surprisals(readable, self.length_counts)
        for row in np.flatnonzero(coded.count(coded.codes == UNKNOWN)):
            found[row][:] = np.nan
        return found

    def log_partition(self, length: int) -> float:
        if not self._sums:
            return np.nan
        members = (constraint.members(self.features) for constraint in self.constraints)
        bans_any_boundary = [len(classes) == 1 and classes[0, -1] for classes in members]
        return self._sums.log_partition(length) - float(self.weights @ bans_any_boundary)

    @cached_property
    def _sums(self) -> StringSums | None:
        """The sums over strings, or None if the grammar is too large, as a given one can be."""
        longest = max(len(self.length_counts) - 1, 0)
        automaton, tiers = empty_automaton(len(self.symbols), longest), tiers_by_name(self.tiers)
        for number, constraint in enumerate(self.constraints):
            seen = visible(self.features, tiers[constraint.tier])
            try:
                automaton = intersect(automaton, constraint.members(self.features), seen, number)
            except TooManyStatesError:
                return None
        return StringSums(automaton, self.weights)

    def grammar_text(self) -> str:
        return write_grammar(self.constraints, self.weights.round(6))

    def tableau_text(self, forms: Sequence[Form]) -> str:
        """Write a line for each form: its segments, its penalty, and each constraint's share."""
        shares: list[list[str]] = [[] for _ in forms]
        counted = self.violations(Coded.of(forms, self.symbols))
        for constraint, weight, counts in zip(self.constraints, self.weights, counted, strict=True):
            name = str(constraint).removeprefix("*")
            if constraint.tier != DEFAULT_TIER:
                name += f" (tier={constraint.tier})"
            for row in np.flatnonzero(counts):
                shares[row].append(f"/ {_number(weight * counts[row])} for {name}")
        return "".join(
            f"{' '.join(form)}\t\t{self.obstacle(form)}\n"
            if np.isnan(penalty)
            else f"{' '.join(form)}\t{_number(penalty)}\t{' '.join(parts)}\n"
            for form, penalty, parts in zip(forms, 0.0 - self.scores(forms), shares, strict=True)
        )

    def constraint_table(self) -> Columns:
        """Return a row for each constraint, in the order of selection."""
        return {
            "constraint": np.array([str(c) for c in self.constraints], object),
            "tier": np.array([c.tier for c in self.constraints], object),
            "weight": self.weights,
            **self.evidence,
            "segments": np.array([self._segments(c) for c in self.constraints], object),
        }

    def induced_tier_table(self) -> Columns:
        """Return a row for each induced tier, with the constraint that proposed it."""
        tiers, names = tiers_by_name(self.tiers), np.array(self.symbols)
        members = [names[visible(self.features, tiers[name])[:-1]] for name in self.cues]
        used = Counter(constraint.tier for constraint in self.constraints)
        return {
            "tier": np.array(list(self.cues), object),
            "segments": np.array([" ".join(segments) for segments in members], object),
            "proposed_by": np.array([str(cue) for cue in self.cues.values()], object),
            "constraints": np.array([used[name] for name in self.cues], np.int64),
        }

    def with_segments(self, features: Features) -> Self:
        more = extended(self.features, features)
        return replace(self, features=more, unextended=self.unextended or self)

    def save(self) -> Saved:
        details = {
            "features": self.features.details(),
            "constraints": [constraint.details() for constraint in self.constraints],
            "tiers": [[t.name, t.selects, t.features, t.grams] for t in self.tiers],
            "evidence": list(self.evidence),
            "cues": {name: cue.details() for name, cue in self.cues.items()},
            "closed_tiers": self.closed_tiers,
        }
        arrays = {"weights": self.weights, "length_counts": self.length_counts} | self.evidence
        return Saved(self.kind, details, arrays)

    @classmethod
    def load(cls, saved: Saved) -> Self:
        details = saved.details
        return cls(
            Features.restore(details["features"]),
            tuple(map(Constraint.restore, details["constraints"])),
            saved.arrays["weights"],
            tuple(
                Tier(name, as_bundle(selects), tuple(features), grams)
                for name, selects, features, grams in details["tiers"]
            ),
            {name: saved.arrays[name] for name in details["evidence"]},
            {name: Constraint.restore(cue) for name, cue in details["cues"].items()},
            tuple(details["closed_tiers"]),
            length_counts=saved.arrays["length_counts"],
        )

    def _segments(self, constraint: Constraint) -> str:
        """Write each class as its members, such as `{#} {p t k} {any but a}`."""
        seen = visible(self.features, tiers_by_name(self.tiers)[constraint.tier])
        every, names = SEGMENT.members(self.features) & seen, np.array([*self.symbols, "#"])

        def listed(members: Mask) -> list[str]:
            others = names[every & ~members]
            if members[-1] or 2 * len(others) >= members.sum():
                return list(names[members])
            return ["any but", *others] if len(others) else ["any"]

        classes = constraint.members(self.features) & seen
        return " ".join(f"{{{' '.join(listed(members))}}}" for members in classes)


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
