"""Builds answers from right to left, with the edits that similar words have at each site."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wuglab.models.analogy.comparison import (
    BUILT,
    LAST_EDIT,
    NEXT_EDIT,
    SUFFIX_EDIT,
    Weights,
    answer_cues,
    base_cue_sums,
    inner,
    kernel,
    matching_sites,
    nearest_pairs,
    vote_shares,
    zone_row,
)
from wuglab.models.analogy.exemplars import FOLLOWING, KEEP, SUFFIX, Exemplars, Ints, UnitSimilarity
from wuglab.models.inflecting.alphabet import FIRST_CODE
from wuglab.models.inflecting.copying import RIGHT, SAME, WHOLE

BEAM = 12
NEGLIGIBLE_CHANCE = 1e-4  # a partial answer this much less likely than the best is dropped


class Beam(NamedTuple):
    """The partial answers of a beam search, the likeliest first. An unused row has the chance 0."""

    codes: Ints  # from right to left
    lengths: Ints
    chances: NDArray[np.float64]
    built: Ints  # a summary of each partial answer, which `answer_cues` describes
    credit: NDArray[np.float64]  # each training pair's share of the votes for the answer's edits


@kernel
def build_answers(
    word: Ints,
    cell: int,
    wanted: Ints,
    known: Exemplars,
    similarity: UnitSimilarity,
    neighbours: int,
    weights: Weights,
    most_units: int,
    credited: int,
) -> Beam:
    """Find a word's likeliest forms in a cell, by a beam search from right to left.

    To score one given form, pass its codes as `wanted`. To learn which training pairs voted for
    each answer, pass the number of training pairs as `credited`, and otherwise 0.
    """
    near = nearest_pairs(word, cell, known, similarity, neighbours, np.int64(-1), np.bool_(False))
    old, edits = _empty_beam(most_units, credited), len(known.edit_starts) - 1
    old.chances[0], old.built[0, SUFFIX_EDIT], old.built[0, NEXT_EDIT] = 1, -1, -1
    for i in range(len(word) - 1, -1, -1):
        found = matching_sites(word, i, near, known, similarity)
        zone = zone_row(word, i, similarity)
        sums = base_cue_sums(near, found, zone, weights)
        votes, shares = np.zeros((BEAM, edits)), [sums]
        extensions = [(0.0, 0, 0)]  # minus the chance, the partial answer and the edit
        for h in range(BEAM):
            if not old.chances[h]:
                break
            cues = answer_cues(old.built[h], near, found, known, similarity)
            shares.append(vote_shares(sums, cues, found, zone, weights))
            votes[h, KEEP] = not len(sums)
            for m, share in enumerate(shares[-1]):
                votes[h, found.edit[m]] += share
            for edit in range(edits):
                if votes[h, edit]:
                    extensions.append((-old.chances[h] * votes[h, edit], h, edit))
        new, n = _empty_beam(most_units, credited), 0
        while n < BEAM:
            best = 0
            for k in range(len(extensions)):
                best = k if extensions[k][0] < extensions[best][0] else best
            (loss, h, edit), extensions[best] = extensions[best], (0.0, 0, 0)
            if -loss <= (0 if len(wanted) else NEGLIGIBLE_CHANCE * new.chances[0]):
                break
            if not _extend(old, h, new, n, word, i, edit, known, wanted):
                continue
            if credited and (edit != KEEP or word[i] == SUFFIX):
                for m, share in enumerate(shares[h + 1]):
                    pair = near.pairs[found.neighbour[m]]
                    new.credit[n, pair] += share * (found.edit[m] == edit) / votes[h, edit]
            new.chances[n], n = -loss, n + 1
        old = new
    return old


@inner
def _empty_beam(most_units: int, credited: int) -> Beam:
    codes, built = np.zeros((BEAM, most_units), np.int32), np.zeros((BEAM, BUILT), np.int32)
    return Beam(codes, np.zeros(BEAM, np.int32), np.zeros(BEAM), built, np.zeros((BEAM, credited)))


@inner
def _extend(
    old: Beam,
    h: int,
    new: Beam,
    n: int,
    word: Ints,
    i: int,
    edit: int,
    known: Exemplars,
    wanted: Ints,
) -> bool:
    """Extend answer h of the old beam by an edit, into row n of the new beam.

    Return False if the edit does not fit the word, or leads away from the `wanted` form.
    """
    codes = new.codes[n]
    for k in range(old.lengths[h]):
        codes[k] = old.codes[h, k]
    length = _append_edit(word, i, edit, known, codes, np.int64(old.lengths[h]))
    if length < 0 or (len(wanted) and (length > len(wanted) or (i == 0 and length < len(wanted)))):
        return False
    for k in range(length if len(wanted) else 0):
        if codes[k] != wanted[-1 - k]:
            return False
    new.lengths[n] = length
    for k in range(FOLLOWING):
        new.built[n, k] = codes[length - 1 - k] if k < length else 0
    changes_stem = edit != KEEP and word[i] >= FIRST_CODE
    new.built[n, SUFFIX_EDIT] = edit if word[i] == SUFFIX else old.built[h, SUFFIX_EDIT]
    new.built[n, NEXT_EDIT] = edit
    new.built[n, LAST_EDIT] = edit if changes_stem else old.built[h, LAST_EDIT]
    for pair in range(old.credit.shape[1]):
        new.credit[n, pair] = old.credit[h, pair]
    return True


@inner
def _append_edit(word: Ints, i: int, edit: int, known: Exemplars, codes: Ints, length: Any) -> int:
    """Add an edit's text to a reversed answer. Return the new length, or -1 if it does not fit."""
    at_edge = word[i] < FIRST_CODE
    if edit == KEEP and at_edge:
        return length
    start = min(max(i, 2), len(word) - 2)
    end = start if at_edge else start + 1
    for k in range(known.edit_starts[edit + 1] - 1, known.edit_starts[edit] - 1, -1):
        code = known.edit_codes[k]
        if length + len(word) > len(codes):
            return -1
        if code == WHOLE:
            for place in range(len(word) - 3, 1, -1):
                codes[length], length = word[place], length + 1
            continue
        if code < FIRST_CODE:
            place = end + code - RIGHT if code >= RIGHT else start - (code - SAME)
            if not 2 <= place < len(word) - 2:
                return -1
            code = word[place]
        codes[length], length = code, length + 1
    return length
