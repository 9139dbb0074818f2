"""Train TSOMs, c-nets and MaxEnt grammars across languages, settings and seeds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wuglab.errors import InputError

__version__ = "0.3.0"
__all__ = ["InputError", "check_model", "load", "register", "results", "run", "stimuli", "train"]

if TYPE_CHECKING:
    from wuglab.api import check_model, load, register, results, run, stimuli, train
else:

    def __getattr__(name: str) -> Any:
        """The functions are imported on first use, so that `wuglab --help` need not wait."""
        if name in __all__:
            return getattr(import_module("wuglab.api"), name)
        raise AttributeError(f"module 'wuglab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
