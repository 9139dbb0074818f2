"""`wuglab stimuli`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wuglab.cli.options import Folder, readable_workspace
from wuglab.cli.terminal import say


def stimuli(
    trials: Annotated[
        list[str],
        typer.Argument(metavar="TRIAL [TRIAL]", help="One or two trials' ids, or saved models."),
    ],
    count: Annotated[int, typer.Option(metavar="N", help="How many to make, up to 1,000.")],
    length: Annotated[
        int | None, typer.Option(help="In symbols. [default: the commonest, up to 8]")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other stimuli.")] = 1,
    cell: Annotated[
        str | None,
        typer.Option(metavar="TAGS", help="For models that inflect. [default: the most telling]"),
    ] = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Further real words, which none may be.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .parquet or .xlsx file.")
    ] = None,
    folder: Folder = None,
) -> None:
    """Make nonce words for an experiment, all of one length and one number of neighbours.

    With one model they spread over its range of scores. With two, the first half are those that
    the first model ranks furthest above the second, and the rest are the reverse. With two models
    that inflect, they are stems that the models inflect differently.
    """
    from wuglab.corpora.words import read_words
    from wuglab.spreadsheets import guard_notice
    from wuglab.workflows.results.export import write_csv, write_file
    from wuglab.workflows.results.inputs import check_not_an_input
    from wuglab.workflows.stimuli.request import StimulusRequest, make_stimuli

    request = StimulusRequest.parse({"count": count, "length": length, "seed": seed, "cell": cell})
    workspace = readable_workspace(folder)
    check_not_an_input(output or Path("/dev/stdout"), workspace, [*trials, words or trials[0]])
    table, notes = make_stimuli(workspace, trials, request, read_words(words) if words else ())
    if not output:
        write_csv(iter([table]), sys.stdout)
    elif guarded := write_file(iter([table]), output):
        say(f"note: {guard_notice(guarded, output)}")
    for note in notes:
        say(f"note: {note}")
