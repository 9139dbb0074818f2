"""The register of model kinds: wuglab's own, installed plug-ins, and those of `wuglab.register`."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from wuglab.errors import InputError, MissingPluginError
from wuglab.models.base import Learner, Model, Settings
from wuglab.models.plugins import Plugin, installed_names, installed_plugin
from wuglab.models.provenance import Provenance
from wuglab.models.saved import Saved
from wuglab.validated import unknown


@dataclass(frozen=True)
class Kind:
    """One of wuglab's own kinds. Its classes load on demand, so that planning needs no kernel."""

    module: str  # any {} in it stands for `settings`, `learner` or `model`
    prefix: str  # of the classes' names
    revision: int  # raise it with any change to the numbers: it is part of every trial's id
    workflows: tuple[str, ...] = ("phonotactics",)  # that can train it; the first is its own
    deterministic: bool = False  # it draws no random number, so one seed shows all that it does

    @property
    def settings(self) -> type[Settings]:
        return resolve_name(f"{self.module.format('settings')}:{self.prefix}Settings")

    @property
    def learner(self) -> type[Learner]:
        return resolve_name(f"{self.module.format('learner')}:{self.prefix}Learner")

    @property
    def model(self) -> type[Model]:
        return resolve_name(f"{self.module.format('model')}:{self.prefix}")

    def about(self) -> dict[str, Any]:
        """Describe the code for a saved model. wuglab's own kinds need no description."""
        return {}


KINDS = {
    "cnet": Kind("wuglab.models.cnet.{}", "Cnet", revision=3),
    "maxent": Kind("wuglab.models.maxent.{}", "Maxent", revision=2, deterministic=True),
    "ngram": Kind("wuglab.models.ngram.{}", "Ngram", revision=1, deterministic=True),
    "tsom": Kind("wuglab.models.tsom.{}", "Tsom", 1, ("inflection", "phonotactics")),
    "neighbours": Kind("wuglab.models.neighbours.{}", "Neighbours", revision=1, deterministic=True),
    "rules": Kind(
        "wuglab.models.rules.{}", "Rules", revision=2, workflows=("wug",), deterministic=True
    ),
    "analogy": Kind("wuglab.models.analogy.{}", "Analogy", revision=2, workflows=("wug",)),
}

REGISTERED: dict[str, Plugin] = {}


def register(plugin: Plugin) -> None:
    """Add a kind for as long as this process lives, in place of any plug-in of its name."""
    if plugin.name in KINDS:
        raise InputError(f"kind = {plugin.name!r} is one of wuglab's own. Choose another name.")
    REGISTERED[plugin.name] = plugin


def kind_names() -> list[str]:
    """List every kind, with wuglab's own first. This imports no plug-in."""
    return list(dict.fromkeys([*KINDS, *REGISTERED, *installed_names()]))


def is_deterministic(name: str) -> bool:
    """Tell whether a kind is known to draw no random number. A plug-in is taken to draw some."""
    return name in KINDS and KINDS[name].deterministic


def kind_named(name: str) -> Kind | Plugin:
    if name not in KINDS and name not in kind_names():
        problem = unknown("kind of model", name, kind_names())
        raise MissingPluginError(f"{problem} A plug-in must be installed or registered first.")
    return KINDS.get(name) or REGISTERED.get(name) or installed_plugin(name)


def load_model(data: bytes) -> Model:
    return restored_model(Saved.from_bytes(data))


def restored_model(saved: Saved) -> Model:
    if saved.kind not in kind_names():
        package = saved.about.get("package")
        remedy = (
            f"Install the package {package}, which has it."
            if package
            else "Define its classes and call wuglab.register, or install a package that has it."
        )
        raise MissingPluginError(f"the plug-in model {saved.kind!r} is not installed. {remedy}")
    model = kind_named(saved.kind).model.load(saved)
    return model.with_provenance(Provenance.restore(saved.about, model.symbols))
