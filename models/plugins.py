"""Models from outside wuglab. docs/adding-a-model.md says how to write one."""

import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from types import CodeType
from typing import Any, Self

from wuglab.errors import InputError, MissingPluginError
from wuglab.models.base import Learner, Model, Settings

GROUP = "wuglab.models"
RESERVED_SETTINGS = ("kind", "datasets", "preset")  # a study file's [models.NAME] uses these keys


@dataclass(frozen=True)
class Plugin:
    """A kind of model that a package or a notebook supplies."""

    name: str
    model: type[Model]
    settings: type[Settings]
    learner: type[Learner]
    revision: int
    workflows: tuple[str, ...]
    package: str | None  # with its version; None if the classes were registered

    @classmethod
    def of(
        cls,
        model: Any,
        settings: type[Settings] | None = None,
        learner: type[Learner] | None = None,
        package: str | None = None,
    ) -> Self:
        """Check a model's class, and find its settings and its learner by their names."""
        if not (isinstance(model, type) and issubclass(model, Model)):
            raise InputError(f"{model!r} is not a subclass of wuglab.models.base.Model.")
        name, revision = getattr(model, "kind", None), getattr(model, "revision", 1)
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]{0,59}", name):
            raise InputError(f'{model.__name__} needs a name of one word, such as kind = "mine".')
        if type(revision) is not int or not 0 <= revision < 2**31:
            raise InputError(f"{model.__name__}: revision = {revision!r} is not a whole number.")
        settings = settings or _companion(model, Settings)
        learner = learner or _companion(model, Learner)
        for part in (model, settings, learner):
            if inspect.isabstract(part):
                lacking = ", ".join(sorted(part.__abstractmethods__))
                raise InputError(f"{part.__name__} lacks these methods: {lacking}.")
        if not hasattr(model, "measure") and not hasattr(model, "answers"):
            raise InputError(f"{model.__name__} lacks these methods: measure.")
        for reserved in set(RESERVED_SETTINGS) & settings.model_fields.keys():
            raise InputError(f"{settings.__name__}: study files use {reserved!r}. Rename it.")
        workflows = getattr(model, "workflows", ["phonotactics"])
        workflows = (workflows,) if isinstance(workflows, str) else tuple(workflows)
        return cls(name, model, settings, learner, revision, workflows, package)

    def about(self) -> dict[str, Any]:
        """Describe the plug-in for a saved model, which may outlive it."""
        parts = (self.model, self.settings, self.learner)
        methods = [inspect.unwrap(member) for part in parts for member in vars(part).values()]
        steps = [_steps(method.__code__) for method in methods if inspect.isfunction(method)]
        code = sha256(repr(sorted(steps)).encode()).hexdigest()[:16]
        return {"package": self.package, "code": code, "python": sys.implementation.cache_tag}


@cache
def installed_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def installed_plugin(name: str) -> Plugin:
    entries = {entry.value: entry for entry in entry_points(group=GROUP, name=name)}
    if len(entries) > 1:
        raise InputError(f"{' and '.join(entries)} both offer the model {name!r}. Remove one.")
    [entry] = entries.values()
    package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.module
    try:
        plugin = Plugin.of(entry.load(), package=package)
    except Exception as error:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise MissingPluginError(f"the plug-in {name!r} of {package} fails: {cause}") from error
    if plugin.name != name:
        raise InputError(f"{package} offers {name!r}, but its class has kind = {plugin.name!r}.")
    return plugin


def _companion(model: type, base: type) -> Any:
    """Find the class that is named after the model, such as InitialSettings for Initial."""
    name = model.__name__ + base.__name__
    found = getattr(sys.modules.get(model.__module__), name, None)
    if "<locals>" in model.__qualname__:  # the classes are defined in a function
        local = model.__module__, model.__qualname__ + base.__name__
        found = {(c.__module__, c.__qualname__): c for c in _subclasses(base)}.get(local)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"define {name}, a subclass of {base.__name__}, beside {model.__name__}.")
    return found


def _subclasses(base: Any) -> Iterator[type]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _steps(code: CodeType) -> str:
    """Describe what a function does, without its comments, its file or its line numbers."""
    constants = [
        _steps(value) if isinstance(value, CodeType) else value
        for value in code.co_consts
        if not isinstance(value, frozenset)  # their order differs between processes
    ]
    return repr([code.co_code, code.co_names, constants])
