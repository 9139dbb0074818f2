"""Tells automatic changes of a stem from irregular ones.

A change is automatic if the letters next to it predict it, as in Dutch leef-t and lev-en.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from wuglab.corpora.paradigms.alphabet import Alphabet
from wuglab.corpora.paradigms.inventory import PREFIX, AffixInventory, Support, Threshold
from wuglab.corpora.paradigms.parsing import Change, Cut, Parse
from wuglab.corpora.paradigms.strings import undoubled

_INFIX = Threshold(12, 0.3)
_RELIABLE_SHARES = (0.35, 0.5, 0.7)  # the shares of stems that must change, for weak, fair and firm
_MOST_LETTERS_FROM_END = 6  # of the stem


class Alternations:
    """Counts how many paradigms make each change in each context, and how many do not."""

    def __init__(
        self, parses: Iterable[list[Parse]], inventory: AffixInventory, alphabet: Alphabet
    ) -> None:
        self._inventory, self._alphabet = inventory, alphabet
        self._changed: Counter[Hashable] = Counter()
        self._unchanged: Counter[Hashable] = Counter()
        for options in parses:
            if options and options[0].is_plain:
                self._unchanged.update(set(_unchanged_contexts(options[0])))
                if len(options) == 1:
                    continue
            self._changed.update({key for parse in options for key in _changed_contexts(parse)})

    def support(self, parse: Parse, cut: Cut, change: Change) -> Support:
        """Rate the evidence that this change in this word is automatic."""
        read = self._alphabet.unaccented
        if read(change.old) == read(change.new):
            return Support.FIRM
        infix = Support.NONE
        if not change.old and change.place != "end":
            if change.new in self._inventory.by_cell[PREFIX][cut.cell]:
                return Support.FIRM  # the prefix follows a particle: auf-ge-macht
            filled = self._inventory.filled[cut.cell]
            infix = _INFIX.support(self._changed["infix", cut.cell, change.new], filled)
        if not _is_consistent(parse, cut, change):
            return infix
        old, new = map(self._alphabet.unmarked, (change.old, change.new))
        if change.place == "length" or (old != new and undoubled(old) == undoubled(new)):
            return Support.FIRM
        if change.place == "inside":
            return max(infix, self._support_inside(cut, change))
        return max(infix, self._support_at_edge(parse.stem, cut, change))

    def _support_inside(self, cut: Cut, change: Change) -> Support:
        context = cut.suffix[:1]
        changed = self._changed["inside", change.old, change.new, context]
        unchanged = sum(
            self._unchanged["inside", letters[-2:], change.offset, context]
            for letters in (change.old, change.new)
            if letters
        )
        return _reliability(changed, unchanged) if changed > 1 else Support.NONE

    def _support_at_edge(self, stem: str, cut: Cut, change: Change) -> Support:
        if change.offset < 0 and not change.new:
            return Support.NONE  # a suffix that loses its marker is another suffix
        short, long = _edge_contexts(stem, cut, change.place)
        changed = self._changed[short, change.old, change.new]
        if changed < 3 and not _is_slight(change, self._alphabet):
            return Support.NONE
        support = _reliability(changed, self._unchanged[short])
        if (changed := self._changed[long, change.old, change.new]) > 2:
            support = max(support, _reliability(changed, self._unchanged[long]))
        return support


def _is_slight(change: Change, alphabet: Alphabet) -> bool:
    """Tell whether a change at the stem's edge is small enough to need no other examples."""
    if change.place == "start":
        return alphabet.unmarked(change.old) == alphabet.unmarked(change.new)
    if change.offset < 0:
        return change.offset == -1 and len(change.old) == 2 and 0 < len(change.new) <= 2
    return len(change.old) <= 1 and len(change.new) <= 1 + len(change.old)


def _reliability(changed: int, unchanged: int) -> Support:
    """Rate a change by the share of the paradigms that make it in its context."""
    if not changed or (unchanged and changed < 3):
        return Support.NONE
    return Support(sum(changed >= share * (changed + unchanged) for share in _RELIABLE_SHARES))


def _edge_contexts(stem: str, cut: Cut, place: str) -> tuple[Hashable, Hashable]:
    """Return a short and a long context for the start or the end of a stem.

    Both have the affix's adjacent letter. The short one has one letter of the stem, and the long
    one has two.
    """
    if place == "start":
        return (place, cut.prefix[-1:], stem[:1]), (place, cut.prefix[-1:], stem[:2], 2)
    return (place, stem[-1:], cut.suffix[:1]), (place, stem[-2:], cut.suffix[:1], 2)


def _adjacent_affix_letter(cut: Cut, place: str) -> str:
    return cut.prefix[-1:] if place == "start" else cut.suffix[:1]


def _is_consistent(parse: Parse, cut: Cut, change: Change) -> bool:
    """Tell whether the paradigm has this change in every word with the same adjacent letter."""
    context = _adjacent_affix_letter(cut, change.place)
    return all(
        change in other.changes or _shares_letter_with_suffix(other)
        for other in parse.cuts
        if _adjacent_affix_letter(other, change.place) == context
    )


def _shares_letter_with_suffix(cut: Cut) -> bool:
    return not cut.changes and cut.end + len(cut.suffix) > len(cut.word)


def _unchanged_contexts(parse: Parse) -> Iterator[Hashable]:
    """Yield the contexts in which this paradigm's stem does not change."""
    separate = (cut for cut in parse.cuts if not _shares_letter_with_suffix(cut))
    cuts = {(cut.prefix[-1:], cut.suffix[:1]): cut for cut in separate}
    for cut in cuts.values():
        yield from _edge_contexts(parse.stem, cut, "start")
        yield from _edge_contexts(parse.stem, cut, "end")
    for context in {context for _, context in cuts}:
        for offset in range(min(_MOST_LETTERS_FROM_END, len(parse.stem))):
            before = parse.stem[: len(parse.stem) - offset]
            yield "inside", before[-1], offset, context
            yield "inside", before[-2:], offset, context


def _changed_contexts(parse: Parse) -> Iterator[Hashable]:
    """Yield the changes that a parse makes, each in its context."""
    if len(parse.unparsed) > len(parse.cuts) / 5:
        return
    seen = set()
    for cut in parse.cuts:
        for change in cut.changes:
            if not change.old:
                yield "infix", cut.cell, change.new
            if (key := (change, _adjacent_affix_letter(cut, change.place))) in seen:
                continue
            seen.add(key)
            if change.place == "length" or not _is_consistent(parse, cut, change):
                continue
            if change.place == "inside":
                yield "inside", change.old, change.new, cut.suffix[:1]
            else:
                joints = _edge_contexts(parse.stem, cut, change.place)
                yield from ((joint, change.old, change.new) for joint in joints)
