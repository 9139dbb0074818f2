"""Turns a grammar into a c-net with the same scores: the theorem of Alderete et al. (2012).

A constraint becomes a hidden unit at each place where it could match. A unit's input is at least
½ where it is violated and at most −½ elsewhere, so a logistic of gain g errs by under exp(−g/2).
docs/maxent.md derives the units, and says where they differ from the printed ones.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wuglab.errors import InputError
from wuglab.forms import Bundle, Features
from wuglab.models.cnet.settings import MAX_WEIGHTS
from wuglab.models.cnet.untied.model import UntiedCnet
from wuglab.models.cnet.untied.network import Network
from wuglab.models.coding import Floats
from wuglab.models.feature_tables import BOUNDARY
from wuglab.models.maxent.classes import SEGMENT
from wuglab.models.maxent.grammar import DEFAULT_TIER, Constraint, check_names
from wuglab.models.maxent.model import Maxent
from wuglab.models.maxent.notation import read_grammar, require_weights


class Unit(NamedTuple):
    """A unit that fires where v · x + b > 0, over as many adjacent slots as v has rows."""

    v: Floats
    b: float
    sign: int


def compilable_grammar(text: str, features: Features) -> Maxent:
    """Read a grammar from its text. It needs no projections, since a tier cannot be compiled."""
    constraints, weights = read_grammar(text)
    _check_tiers(constraints)
    check_names(constraints, features, ())
    require_weights(constraints, weights, "Give each constraint its weight.")
    return Maxent(features, tuple(constraints), np.array(weights))


def compile_to_cnet(grammar: Maxent, max_length: int, gain: float) -> UntiedCnet:
    """Build a net for forms of up to `max_length` segments, which sit at the right."""
    names = [*grammar.features.names, BOUNDARY]
    _check_tiers(grammar.constraints)
    _check_size(grammar, max_length, max_length * len(names))
    rows, biases, weights, constant = [], [], [], 0.0
    for constraint, weight in zip(grammar.constraints, grammar.weights, strict=True):
        if [c.is_boundary for c in constraint.classes] == [True]:
            constant += 2 * weight  # every form has two boundaries, however many slots are spare
            continue
        for unit in _units(constraint, names):
            for start in _starts(constraint, max_length):
                v = np.zeros((max_length + 2, len(names)))
                v[start : start + len(unit.v)] = unit.v
                rows.append(v[1:-1].ravel())
                biases.append(unit.b + v[0, -1] + v[-1, -1])  # both ends are always boundaries
                weights.append(unit.sign * weight)
    # The net's σ is tanh, and the logistic of g·z is (1 + tanh(g·z/2))/2.
    network = Network(
        V=np.reshape(rows, (len(rows), max_length * len(names))) * gain / 2,
        b=np.array(biases) * gain / 2,
        w=np.array(weights) / 2,
        delta=np.array([-constant - sum(weights) / 2]),
    )
    return UntiedCnet(grammar.features, network, align="right", squashed=False)


def _starts(constraint: Constraint, slots: int) -> list[int]:
    """List the slots where a match of the constraint could start.

    The slots are 1 and up, and 0 and `slots + 1` are boundaries.
    Spare slots hold boundaries too, so one that is not a constraint's first class must be the end.
    """
    edges, end = [c.is_boundary for c in constraint.classes], slots + 1
    return [
        start
        for start in range(end + 2 - len(edges))
        if (start > 0 or edges[0])
        and all(edge == (start + i == end) for i, edge in enumerate(edges) if i or not edge)
    ]


def _units(constraint: Constraint, names: list[str]) -> Iterator[Unit]:
    """Yield a constraint's units: one, doubled for each complement after the first.

    That is because [^A][^B] = [^A][ ] − [^A][B].
    """
    classes = list(enumerate(constraint.classes))
    # A complement leaves out the boundary, so its slot must hold a segment.
    needed = [(slot, SEGMENT.bundle if c.complement else c.bundle) for slot, c in classes]
    complements = [(slot, c.bundle) for slot, c in classes if c.complement]

    def values(bundles: list[tuple[int, Bundle]]) -> tuple[Floats, int]:
        v = np.zeros((len(classes), len(names)))
        for slot, bundle in bundles:
            for name, value in bundle:
                v[slot, names.index(name)] += value
        return v, sum(len(bundle) for _, bundle in bundles)

    if not complements:
        e, J = values(needed)
        yield Unit(e, -J + 0.5, 1)
    for count in range(len(complements)):
        for undone in combinations(complements[1:], count):
            (e, K), (f, J) = values([*needed, *undone]), values(complements[:1])
            yield Unit(2 * J * e - f, -2 * J * K + J - 0.5, (-1) ** count)


def _check_size(grammar: Maxent, slots: int, inputs: int) -> None:
    units = sum(
        len(_starts(constraint, slots)) << max(sum(c.complement for c in constraint.classes) - 1, 0)
        for constraint in grammar.constraints
    )
    if units * inputs > MAX_WEIGHTS:
        raise InputError(
            f"for forms of up to {slots} segments, the net would have {units:,} units and "
            f"{units * inputs:,} weights, which need about {units * inputs * 24 / 1e9:,.1f} GB; "
            f"the limit is {MAX_WEIGHTS:,}. Lower the maximum length."
        )


def _check_tiers(constraints: Sequence[Constraint]) -> None:
    if refused := [c for c in constraints if c.tier != DEFAULT_TIER]:
        raise InputError(
            *(
                f"{constraint} (tier={constraint.tier}) cannot be compiled."
                for constraint in refused
            ),
            "A hidden unit reads fixed slots, and a tier skips any number of them. Remove the "
            "constraints on tiers to compile the rest.",
        )
