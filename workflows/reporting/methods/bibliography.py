"""The works that a report cites, as BibTeX and as a list for readers."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

REFERENCES = Path(__file__).parents[1] / "references.toml"
_NOT_FIELDS = ("type", "credited_as")


@cache
def references() -> dict[str, dict[str, str]]:
    return tomllib.loads(REFERENCES.read_text(encoding="utf-8"))


def named_in(text: str) -> tuple[str, ...]:
    """Return the keys of the works that a text cites, or credits by another name."""
    folded = text.casefold()
    return tuple(
        key
        for key, work in references().items()
        if citation(key) in text or work.get("credited_as", citation(key)).casefold() in folded
    )


def citation(key: str) -> str:
    """Cite a work as a sentence would, as in "Hayes & Wilson (2008)"."""
    work = references()[key]
    surnames = [author.partition(",")[0] for author in work["author"].split(" and ")]
    authors = " & ".join(surnames) if len(surnames) <= 2 else f"{surnames[0]} et al."
    return f"{authors} ({work['year']})"


def bibtex(keys: Iterable[str]) -> str:
    entries = []
    for key in keys:
        work = references()[key]
        escaped = {name: value.replace("&", r"\&") for name, value in work.items()}
        fields = [f"  {name} = {{{escaped[name]}}},\n" for name in work if name not in _NOT_FIELDS]
        entries.append(f"@{work['type']}{{{key},\n{''.join(fields)}}}\n")
    return "\n".join(entries)


def reference_line(key: str) -> str:
    """Write a work's entry in a list of references."""
    work = references()[key]
    authors = work["author"].replace(" and others", " et al.").replace(" and ", "; ")
    source = work.get("journal") or work.get("booktitle") or work.get("howpublished", "")
    if "volume" in work:
        source += f" {work['volume']}" + (f"({work['number']})" if "number" in work else "")
    if "pages" in work:
        source += f", {work['pages']}"
    doi = work.get("doi") and f"doi:{work['doi']}"
    parts = filter(None, [f"{authors} ({work['year']})", work["title"], source, doi])
    line = re.sub("[{}]", "", ". ".join(parts)).replace("--", "–").replace("?.", "?")
    return line if doi else f"{line}."
