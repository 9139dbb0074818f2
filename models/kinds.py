"""The register of model kinds."""

from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

from wuglab.errors import InputError
from wuglab.models.base import Learner, Model, Settings
from wuglab.models.saved import Saved
from wuglab.validated import unknown


@dataclass(frozen=True)
class Kind:
    """Where a kind's three classes are. They load on demand, so that planning needs no kernel."""

    module: str  # any {} in it stands for `settings`, `learner` or `model`
    prefix: str  # of the classes' names
    revision: int  # raise it with any change to the numbers: it is part of every trial's id
    workflows: tuple[str, ...] = ("phonotactics",)  # that can train it; the first is its own

    @cached_property
    def settings(self) -> type[Settings]:
        return resolve_name(f"{self.module.format('settings')}:{self.prefix}Settings")

    @cached_property
    def learner(self) -> type[Learner]:
        return resolve_name(f"{self.module.format('learner')}:{self.prefix}Learner")

    @cached_property
    def model(self) -> type[Model]:
        return resolve_name(f"{self.module.format('model')}:{self.prefix}")


KINDS = {
    "cnet": Kind("wuglab.models.cnet.{}", "Cnet", revision=1),
    "maxent": Kind("wuglab.models.maxent.{}", "Maxent", revision=1),
    "ngram": Kind("wuglab.models.ngram.{}", "Ngram", revision=1),
    "tsom": Kind(
        "wuglab.models.tsom.{}", "Tsom", revision=1, workflows=("inflection", "phonotactics")
    ),
}


def kinds_for(workflow: str) -> list[str]:
    return [name for name, kind in KINDS.items() if workflow in kind.workflows]


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(unknown("kind of model", name, list(KINDS)))
    return KINDS[name]


def load_model(data: bytes) -> Model:
    saved = Saved.from_bytes(data)
    return kind_named(saved.kind).model.load(saved)
