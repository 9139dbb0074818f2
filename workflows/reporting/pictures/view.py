"""Finds the view of a model. Each of wuglab's own kinds has a module here, with these functions:

`picture(model, forms)` draws what the model learned, with the forms' paths where it has any.
`tables(model, forms)` says the same by title: what it learned, and how it takes each form. A
part that has a notation of its own, such as a grammar, is text, and is printed verbatim.
`trace(model, forms)` gives the part about the forms as one table.

A plug-in has the view of the kind that it inherits from, or else its own `picture` and its scores.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

import pandas as pd
from matplotlib.figure import Figure

from wuglab.forms import Form
from wuglab.models.base import Model
from wuglab.models.kinds import KINDS


def picture(model: Model, forms: Sequence[Form] = ()) -> Figure | None:
    view = _view(model)
    return model.picture(forms) or (view.picture(model, forms) if view else None)


def tables(model: Model, forms: Sequence[Form] = ()) -> dict[str, pd.DataFrame | str]:
    view = _view(model)
    return view.tables(model, forms) if view else {"Scores": trace(model, forms)}


def trace(model: Model, forms: Sequence[Form]) -> pd.DataFrame:
    if view := _view(model):
        return view.trace(model, forms)
    return pd.DataFrame({"form": list(map(" ".join, forms)), **model.measure(forms)})


def _view(model: Model) -> ModuleType | None:
    kinds = (vars(parent).get("kind") for parent in model.__class__.__mro__)
    names = (f"{__package__}.{kind}" for kind in kinds if kind in KINDS)
    return next((import_module(name) for name in names if find_spec(name)), None)
