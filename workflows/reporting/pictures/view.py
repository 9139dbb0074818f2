"""Finds the view of a model. A kind may have a module of its name here, with two functions:

`picture(model, forms)` draws what the model learned, with the forms' paths where it has any.
`tables(model, forms)` says the same by title: what it learned, and how it takes each form. A
part that has a notation of its own, such as a grammar, is text, and is printed verbatim.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

import pandas as pd
from matplotlib.figure import Figure

from wuglab.forms import Form
from wuglab.models.base import Model


def picture(model: Model, forms: Sequence[Form] = ()) -> Figure | None:
    view = _view(model)
    return view.picture(model, forms) if view else None


def tables(model: Model, forms: Sequence[Form] = ()) -> dict[str, pd.DataFrame | str]:
    if view := _view(model):
        return view.tables(model, forms)
    return {"Scores": pd.DataFrame({"form": list(map(" ".join, forms)), **model.measure(forms)})}


def _view(model: Model) -> ModuleType | None:
    name = f"{__package__}.{model.kind}"
    return import_module(name) if find_spec(name) else None
