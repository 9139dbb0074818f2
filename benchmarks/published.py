"""Runs studies on the published data in WUGLAB_TEST_DATA, and words their figures."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import wuglab
from wuglab.workflows.reporting.wording import with_interval

DATA = Path(os.environ.get("WUGLAB_TEST_DATA", "")).resolve()
_FILES = ("path", "features", "projections", "trigram_limits", "ratings", "tests")


def tables(study: dict[str, Any], data: dict[str, Any], *names: str) -> list[pd.DataFrame]:
    """Run a study of one dataset, whose files are relative to DATA."""
    files = {k: str(DATA / v) for k, v in data.items() if k in _FILES and (DATA / v).is_file()}
    study = {"name": "published", "seeds": [1], "datasets": ["data"], **study}
    with TemporaryDirectory() as folder:
        options = {"workspace": folder, "serial": True, "report": False, "mirror": False}
        results = wuglab.run(study | {"data": {"data": data | files}}, **options)
        return [results.table(name) for name in names]


def bootstrapped(items: pd.DataFrame, figure: Any) -> str:
    """Write a figure with its 95% percentile interval over 1,000 resamples of the items."""
    random = np.random.default_rng(0)
    draws = [figure(items.sample(frac=1, replace=True, random_state=random)) for _ in range(1000)]
    return with_interval([figure(items), *np.nanquantile(draws, [0.025, 0.975])])
