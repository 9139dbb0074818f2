"""The errors that users are meant to read. The command line shows them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave is wrong. Each problem names the place, the value and the remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)

    def at(self, place: str) -> "InputError":
        """Return the same problems, each led by the place where it is."""
        return InputError(*(f"{place}: {problem}" for problem in self.problems))


class MissingPluginError(InputError):
    """A stored model's kind is neither installed nor registered. The message says what to do."""


class ServiceError(RuntimeError):
    """The disk, the database, MLflow or the cluster failed. Running again resumes."""


class Problems:
    """Gathers what is wrong, so that the user hears all of it at once."""

    MOST_SHOWN = 30

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def add(self, *problems: str) -> None:
        self._found |= dict.fromkeys(problems)

    @contextmanager
    def gathered(self, place: str = "") -> Iterator["Problems"]:
        """Catch an InputError, and take what the block adds, all led by the place if given."""
        own = Problems()
        try:
            yield own
        except InputError as error:
            own.add(*error.problems)
        self.add(*(f"{place}: {problem}" if place else problem for problem in own._found))

    def check(self) -> None:
        shown, more = [*self._found][: self.MOST_SHOWN], len(self._found) - self.MOST_SHOWN
        if shown:
            raise InputError(*shown, *([f"and {more:,} more problems."] if more > 0 else []))
