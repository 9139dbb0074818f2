"""Writes a rule as a linguist would: ∅ → ed / [−voice] __ #."""

from unicodedata import category

from wuglab.models.inflecting.alphabet import FIRST_CODE
from wuglab.models.inflecting.changes import END, START, Change, Edit, Place
from wuglab.models.inflecting.copying import RIGHT, SAME, WHOLE
from wuglab.models.rules.model import Rules
from wuglab.models.rules.rule import EDGE, Context, Rule

NOTHING = "∅"
LEGEND = (
    "A → B / X __ Y changes A to B between X and Y, and # is the edge of the word. C is a "
    "consonant, V a vowel and [ ] any symbol. ⟨−1⟩ copies the symbol before, ⟨+1⟩ the one after, "
    "and ⟨base⟩ the whole word."
)


def written(model: Rules, change: Change, rule: Rule) -> str:
    """Write each edit with its context, and then any condition on the word's length."""
    contexts, parts = iter(rule.contexts), []
    for edit in change or (Edit(END, "", ""),):
        left = "#" if edit.place == START else _context_text(model, next(contexts), leftwards=True)
        right = "#" if edit.place == END else _context_text(model, next(contexts), leftwards=False)
        old, new = (_units_text(model, text, "⟨base⟩") or NOTHING for text in (edit.old, edit.new))
        where = " ".join(filter(None, [left, "__", right]))
        parts.append(f"{old} → {new} / {where}{_place_text(edit.place)}")
    syllables, more = next(contexts, Context())
    if count := len(syllables.rstrip(EDGE)) + bool(more):
        bound = "" if syllables.endswith(EDGE) else " or more"
        parts.append(f"in words of {count}{bound} syllable{'s' * (count > 1 or bool(bound))}")
    return "; ".join(parts)


def _context_text(model: Rules, context: Context, leftwards: bool) -> str:
    units = _units_text(model, context.units[::-1] if leftwards else context.units, "#")
    outer = model.classes.name(context.bits, model.alphabet.trained) if context.bits else ""
    return " ".join(filter(None, [outer, units] if leftwards else [units, outer]))


def _units_text(model: Rules, codes: str, whole: str) -> str:
    """Decode units. Code 0 is written as `whole`: # in a context, and ⟨base⟩ in a change."""
    texts = [whole if ord(code) == WHOLE else _unit_text(model, code) for code in codes]
    spaced = any(len(unit) > 1 for unit in model.alphabet.trained.values())
    text = (" " if spaced else "").join(texts)
    return "◌" + text if text and category(text[0]).startswith("M") else text


def _unit_text(model: Rules, code: str) -> str:
    number = ord(code)
    if number >= FIRST_CODE:
        return model.alphabet.units[code]
    return f"⟨+{number - RIGHT + 1}⟩" if number >= RIGHT else f"⟨−{number - SAME}⟩"


def _place_text(place: Place) -> str:
    if place in (START, END):
        return ""
    return f" (syllable {place.vowels + 1} from the {'end' if place.from_end else 'start'})"
