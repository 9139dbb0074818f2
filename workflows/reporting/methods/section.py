"""Puts a report's Methods together, for its page and as methods.md and references.bib."""

import json
import platform
import re
from collections.abc import Sequence
from importlib.metadata import version

from wuglab import __version__
from wuglab.storage.outcomes import platforms_of
from wuglab.workflows.reporting.document import Block, Method, Subheading
from wuglab.workflows.reporting.methods.bibliography import reference_line
from wuglab.workflows.reporting.methods.data import data_methods
from wuglab.workflows.reporting.methods.models import model_methods
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.results.record import StudyRecord

_TRAINING_SOFTWARE = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}
_ANALYSIS_LIBRARIES = ("NumPy", "SciPy", "pandas")


def methods_of(record: StudyRecord, of_analyses: Sequence[Method]) -> list[Block]:
    analysis: list[Block] = [Subheading("Analysis"), *of_analyses] if of_analyses else []
    return [
        Subheading("Data"),
        *data_methods(record),
        Subheading("Models"),
        *model_methods(record),
        _seeds(record.all_sizes),
        *analysis,
        Subheading("Software"),
        _software(record),
    ]


def cited_in(blocks: Sequence[Block]) -> list[str]:
    return sorted({key for block in blocks if isinstance(block, Method) for key in block.cites})


def markdown(blocks: Sequence[Block]) -> str:
    lines = ["# Methods"]
    for block in blocks:
        if isinstance(block, Subheading | Method):
            lines.append("## " * isinstance(block, Subheading) + _as_markdown(block.text))
    if keys := cited_in(blocks):
        lines += ["## References", *(_as_markdown(reference_line(key)) for key in keys)]
    return "\n\n".join(lines) + "\n"


def _as_markdown(text: str) -> str:
    """Escape all that Markdown could take for markup. An underscore within a word is none."""
    markup = r"[\\`*\[\]<>#$~^@|]|&(?=\S)|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(markup, r"\\\g<0>", " ".join(text.split()))


def _seeds(record: StudyRecord) -> Method:
    seeds = sorted({trial.seed for trial in record.finished})
    text = f"The seeds were {listed(map(str, seeds), len(seeds))}."
    if len(seeds) == 1:
        text = f"There was one seed, {seeds[0]}."
    if len(record.finished) < len(record.trials):
        text += (
            f" Only {len(record.finished):,} of the {len(record.trials):,} planned trials had "
            "finished, and the results rest on those."
        )
    return Method(text)


def _software(record: StudyRecord) -> Method:
    platforms = list(map(json.loads, platforms_of(record.ledger, record.study.key)))

    def versions(package: str) -> str:
        return listed(sorted({each[package] for each in platforms if package in each}))

    training = [
        f"{name} {versions(key)}" for key, name in _TRAINING_SOFTWARE.items() if versions(key)
    ]
    analysis = [f"{name} {version(name)}" for name in _ANALYSIS_LIBRARIES]
    text = (
        f"The models were trained with wuglab {versions('wuglab')} ({', '.join(training)}) on "
        f"{versions('cpu')}. They were analysed with wuglab {__version__} (Python "
        f"{platform.python_version()}, {', '.join(analysis)})."
    )
    if len({each["cpu"] for each in platforms}) > 1:
        text += " A trial repeats bit for bit only on its own type of CPU."
    return Method(text)
