"""Compares a word with the exemplars, site by site.

A comparison is a list of cues, such as "the last three units are the same". Each cue is a column
of the attention weights, and an exemplar's similarity is the exponential of their sum.
`reference.py` has the same computation in plain Python, and is the place to start reading.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wuglab.models.analogy.exemplars import FOLLOWING, KEEP, Exemplars, Ints, UnitSimilarity

Weights = NDArray[np.float32]

kernel = njit(cache=True, error_model="numpy")
# Only kernels may call the inner functions. A wrapper for Python would add seconds of compiling.
_WITHOUT_WRAPPERS: Any = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}
inner = njit(error_model="numpy", **_WITHOUT_WRAPPERS)

LEVELS = 8
"""Two sites are compared in several respects. Each has this many degrees of likeness, or cues."""

# Each respect, with the weight that one degree of likeness has before training.
WORD_RESPECTS = {
    "ending": 0.4,
    "beginning": 0.1,
    "shape of the ending": 0.05,
    "shape of the beginning": 0.05,
    "vowels of the ending": 0.1,
    "vowels of the beginning": 0.1,
    "same base, or length": 0.1,
    "tags": 1.0,
}
SITE_RESPECTS = {
    "unit": 0.7,
    "units to the left": 0.3,
    "units to the right": 0.3,
    "next unit to the left": 0.1,
    "next unit to the right": 0.1,
    "second unit to the left": 0.05,
    "second unit to the right": 0.05,
    "shape to the left": 0.1,
    "shape to the right": 0.1,
    "position": 0.2,
}
FORM_RESPECTS = {"following units": 0.5, "suffix": 0.5, "edits to the right": 0.5}

WORD, SITE, FORM = len(WORD_RESPECTS), len(SITE_RESPECTS), len(FORM_RESPECTS)
FIRST_TAG = (WORD + SITE + FORM) * LEVELS
MOST_TAGS = 12  # in which two cells differ
VOWEL = 5  # in `UnitSimilarity.sort`
FIRST_EDIT = 1 + 2 * 8 * 6  # among the rows: after two for each of 6 places of 8 sorts of site
SUFFIX_EDIT, NEXT_EDIT, LAST_EDIT, BUILT = range(FOLLOWING, FOLLOWING + 4)

# A neighbour's change hardly counts if the answer already has another suffix than that neighbour.
# So "sang" supports "splang", and not "splanged".
_SUFFIX_CUE, _RIVAL, _RIVAL_WEIGHT = (WORD + SITE + 1) * LEVELS, 2, -9.0


class NearestPairs(NamedTuple):
    pairs: Ints
    cues: Ints  # neighbours × (WORD + MOST_TAGS)
    cue_counts: Ints
    suffixes: NDArray[np.bool_]  # by edit: whether a neighbour in the cell itself has that suffix


class MatchingSites(NamedTuple):
    """The neighbours' sites that correspond to one site of a word."""

    neighbour: Ints
    site: Ints  # among the sites of all pairs
    edit: Ints
    cues: Ints  # matches × SITE


def initial_weights(exemplars: Exemplars) -> Weights:
    """Return the weights before training, with a column for each cue.

    A cue's weight is the sum of three rows. The first row always counts. Each zone of a word then
    has two rows, one for neighbours that leave the site unchanged and one for the others. Last,
    each edit has a row.
    """
    slopes = [*WORD_RESPECTS.values(), *SITE_RESPECTS.values(), *FORM_RESPECTS.values()]
    rows = FIRST_EDIT + len(exemplars.edit_starts) - 1
    weights = np.zeros((rows, FIRST_TAG + exemplars.tags.shape[1]), np.float32)
    weights[0, :FIRST_TAG] = np.outer(slopes, np.arange(LEVELS)).ravel()
    weights[0, _SUFFIX_CUE + _RIVAL] = _RIVAL_WEIGHT
    return weights


@njit("i8(i4[::1], i8, i4[::1], i8, i8, i4[::1], i8)", forceinline=True, cache=True)
def _agreement(a: Ints, i: int, b: Ints, j: int, step: int, sorts: Ints, grain: int) -> int:
    """Count the sites that agree from i and j outwards, up to 6. It is 7 if all do, to the edge.

    With a `grain` of 0 the units must be the same. With 1 the vowels must be, and other units need
    only be of the same sort. With 2, all units need only be of the same sort.
    """
    count = 0
    while 1 <= i < len(a) - 1 and 1 <= j < len(b) - 1:
        if a[i] != b[j]:
            sort = sorts[a[i]]
            if grain == 0 or sort != sorts[b[j]] or (grain == 1 and sort == VOWEL):
                return min(count, LEVELS - 2)
        count, i, j = count + 1, i + step, j + step
    return LEVELS - 1


@inner
def nearest_pairs(
    word: Ints,
    cell: int | np.int64,
    known: Exemplars,
    similarity: UnitSimilarity,
    neighbours: int,
    hidden_base: int | np.int64,
    all_cells: bool | np.bool_,
) -> NearestPairs:
    """Find the nearest pairs: `neighbours` in the cell, and twice as many in other cells.

    The pairs of `hidden_base` in this cell, or in all cells, are left out.
    """
    sort, differing = similarity.sort, np.zeros(len(known.tags), np.int32)
    for c in range(len(differing)):
        for tag in range(known.tags.shape[1]):
            differing[c] += known.tags[c, tag] != known.tags[cell, tag]
    nearness = np.empty(len(known.base_starts) - 1, np.int32)
    for b in range(len(nearness)):
        base = known.sites[known.base_starts[b] : known.base_starts[b + 1]]
        i, j = len(word) - 3, len(base) - 3
        nearness[b] = 3 * _agreement(word, i, base, j, -1, sort, 0)
        nearness[b] += 2 * _agreement(word, 2, base, 2, 1, sort, 0)
        nearness[b] += _agreement(word, i, base, j, -1, sort, 1)
        nearness[b] += _agreement(word, 2, base, 2, 1, sort, 1)
    ranks = np.empty(len(known.base), np.int32)
    counts = np.zeros((2, 128), np.int32)
    for p in range(len(ranks)):
        ranks[p] = nearness[known.base[p]] + 3 * max(MOST_TAGS - differing[known.cell[p]], 0)
        if known.base[p] == hidden_base and (all_cells or known.cell[p] == cell):
            ranks[p] = -1
        else:
            counts[int(known.cell[p] != cell), ranks[p]] += 1
    total = 0
    for other in range(2):  # turn the counts into the room that each rank has
        room = neighbours * (1 + other)
        for rank in range(127, -1, -1):
            counts[other, rank] = min(counts[other, rank], room)
            room -= counts[other, rank]
        total += neighbours * (1 + other) - room
    found = NearestPairs(
        np.empty(total, np.int32),
        np.empty((total, WORD + MOST_TAGS), np.int32),
        np.empty(total, np.int32),
        np.zeros(len(known.edit_starts), np.bool_),
    )
    n = 0
    for p in range(len(ranks)):
        other = int(known.cell[p] != cell)
        if ranks[p] < 0 or not counts[other, ranks[p]]:
            continue
        counts[other, ranks[p]] -= 1
        found.suffixes[known.edit[known.starts[p + 1] - 2]] |= not other
        base = known.sites[known.base_starts[known.base[p]] : known.base_starts[known.base[p] + 1]]
        cues = found.cues[n]
        for at, grain in ((0, 0), (2, 2), (4, 1)):
            cues[at] = _agreement(word, len(word) - 3, base, len(base) - 3, -1, sort, grain)
            cues[at + 1] = _agreement(word, 2, base, 2, 1, sort, grain)
        cues[6] = LEVELS - 1 if cues[0] == LEVELS - 1 else max(3 - abs(len(word) - len(base)), 0)
        cues[7] = max(5 - differing[known.cell[p]], 0) if other else LEVELS - 1
        for respect in range(WORD):
            cues[respect] += respect * LEVELS
        count = WORD
        for tag in range(known.tags.shape[1] if other else 0):
            if known.tags[cell, tag] != known.tags[known.cell[p], tag] and count < len(cues):
                cues[count], count = FIRST_TAG + tag, count + 1
        found.pairs[n], found.cue_counts[n], n = p, count, n + 1
    return found


@inner
def matching_sites(
    word: Ints, i: int, near: NearestPairs, known: Exemplars, similarity: UnitSimilarity
) -> MatchingSites:
    """Find the neighbours' sites that correspond to site i of the word.

    Such a site is of the same sort, such as a vowel. It is as many units from the start or the end,
    or has as many vowels after it.
    """
    sort, closeness, room = similarity.sort, similarity.closeness, 4 * len(near.pairs)
    neighbour, site = np.empty(room, np.int32), np.empty(room, np.int32)
    all_cues = np.empty((room, SITE), np.int32)
    edit, own_vowels, n = np.empty(room, np.int32), 0, 0
    for j in range(i + 1, len(word)):
        own_vowels += sort[word[j]] == VOWEL
    for k, p in enumerate(near.pairs):
        base = known.sites[known.base_starts[known.base[p]] : known.base_starts[known.base[p] + 1]]
        vowels, taken = 0, 0
        for j in range(len(base) - 1, -1, -1):
            if sort[base[j]] == sort[word[i]]:
                from_end, from_start = len(base) - j == len(word) - i, i == j
                in_syllable = vowels == own_vowels and (base[j] == word[i] or sort[base[j]] != 4)
                if (from_end or from_start or in_syllable or word[i] < 4) and taken < 4:
                    cues = all_cues[n]
                    cues[0] = closeness[word[i], base[j]]
                    for side, step in enumerate((-1, 1)):
                        cues[1 + side] = _agreement(word, i + step, base, j + step, step, sort, 0)
                        cues[7 + side] = _agreement(word, i + step, base, j + step, step, sort, 2)
                        for far in (1, 2):
                            a = word[min(max(i + far * step, 0), len(word) - 1)]
                            b = base[min(max(j + far * step, 0), len(base) - 1)]
                            cues[1 + 2 * far + side] = closeness[a, b]
                    cues[9] = 4 * from_end + 2 * (vowels == own_vowels) + from_start
                    for respect in range(SITE):
                        cues[respect] += (WORD + respect) * LEVELS
                    neighbour[n], site[n] = k, known.starts[p] + j
                    edit[n], n, taken = known.edit[site[n]], n + 1, taken + 1
            vowels += sort[base[j]] == VOWEL
    return MatchingSites(neighbour[:n], site[:n], edit[:n], all_cues[:n])


@inner
def answer_cues(
    built: Ints,
    near: NearestPairs,
    found: MatchingSites,
    known: Exemplars,
    similarity: UnitSimilarity,
) -> Ints:
    """Compare each neighbour's form with the part of the answer that is already built.

    `built` holds that part's first units, its suffix, the edit at the next site, and the nearest
    edit of the stem.
    """
    cues, first = np.empty((len(found.site), FORM), np.int32), (WORD + SITE) * LEVELS
    following, edit = known.following, known.edit
    for m in range(len(cues)):
        site, end, same = found.site[m], known.starts[near.pairs[found.neighbour[m]] + 1], 0
        while same < FOLLOWING and following[site, same] == built[same]:
            same += 1
        beside = site + 1 < end and edit[site + 1] == built[NEXT_EDIT]
        cues[m, 0] = (
            first + same + (similarity.sort[following[site, 0]] == similarity.sort[built[0]])
        )
        suffix = edit[end - 2]
        rival = edit[site] != KEEP and built[SUFFIX_EDIT] >= 0 and near.suffixes[suffix]
        cues[m, 1] = _SUFFIX_CUE + (1 if suffix == built[SUFFIX_EDIT] else _RIVAL * rival)
        cues[m, 2] = first + 2 * LEVELS + 2 * beside + (known.last_edit[site] == built[LAST_EDIT])
    return cues


@inner
def zone_row(word: Ints, i: int, similarity: UnitSimilarity) -> int:
    """Return the first of the two rows of weights for this site's sort and place."""
    place = min(len(word) - 3 - i, 3) if i > 3 or len(word) - i < 5 else i + 2
    return 1 + 2 * (6 * similarity.sort[word[i]] + (0 if word[i] < 4 else place))


@inner
def base_cue_sums(near: NearestPairs, found: MatchingSites, zone: int, weights: Weights) -> Weights:
    """Sum the weights of each match's cues, except those that depend on the answer so far."""
    zoned = np.empty((2, weights.shape[1]), np.float32)
    for side in range(2):
        for cue in range(weights.shape[1]):
            zoned[side, cue] = weights[0, cue] + weights[zone + side, cue]
    sums = np.empty(len(found.site), np.float32)
    for m in range(len(sums)):
        edit, k = found.edit[m], found.neighbour[m]
        side, row, total = int(edit != KEEP), FIRST_EDIT + edit, np.float32(0)
        for c in range(near.cue_counts[k]):
            total += zoned[side, near.cues[k, c]] + weights[row, near.cues[k, c]]
        for c in range(SITE):
            total += zoned[side, found.cues[m, c]] + weights[row, found.cues[m, c]]
        sums[m] = total
    return sums


@inner
def vote_shares(
    sums: Weights, cues: Ints, found: MatchingSites, zone: int, weights: Weights
) -> Weights:
    """Add the cues that depend on the answer so far, and return each match's share of the vote."""
    shares, highest, total = np.empty(len(sums), np.float32), np.float32(-np.inf), np.float32(0)
    for m in range(len(sums)):
        side, row, shares[m] = zone + (found.edit[m] != KEEP), FIRST_EDIT + found.edit[m], sums[m]
        for c in range(FORM):
            cue = cues[m, c]
            shares[m] += weights[0, cue] + weights[side, cue] + weights[row, cue]
        highest = max(highest, shares[m])
    for m in range(len(sums)):
        shares[m] = np.exp(shares[m] - highest)
        total += shares[m]
    for m in range(len(sums)):
        shares[m] /= total
    return shares
