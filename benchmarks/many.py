"""The report of a study with 150 datasets, and of one with 200 settings."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import wuglab

from wuglab.corpora.named.catalogue import BUNDLED

# Short training leaves as much to analyse as long training does.
MAPS = """
name = "many"
workflow = "inflection"
seeds = [1, 2, 3, 4, 5]
[models.tsom]
preset = "generalising"
side = 30
epochs = 4
"""


def _datasets(count: int) -> str:
    """Draw different samples of 600 forms from the atlas's languages."""
    names = [name for name in BUNDLED if name.startswith("atlas-")]
    tables = (
        f'd{n} = {{ path = "{names[n % len(names)]}", sample_seed = {n} }}\n' for n in range(count)
    )
    listed = [f"d{n}" for n in range(count)]
    return f"datasets = {listed}\n{MAPS}[defaults]\nforms = 600\n[data]\n{''.join(tables)}"


def _settings(count: int) -> str:
    return f'datasets = ["deu"]\n{MAPS}alpha = {[0.1 + n / 1000 for n in range(count)]}\n'


def measure() -> Iterator[tuple[str, str]]:
    for name, study in (("150 datasets", _datasets(150)), ("200 settings", _settings(200))):
        with TemporaryDirectory() as folder:
            (Path(folder) / "many.toml").write_text(study)
            wuglab(folder, "run", "many.toml", "--no-report", "--no-mirror")
            cost = wuglab(folder, "report", "many")
            page = (Path(folder) / "wuglab-results/reports/many/index.html").stat().st_size
        figure = f"{cost.seconds:.0f} s, {cost.family_mb:.0f} MB; a page of {page / 1e6:.1f} MB"
        yield f"the report of {name} and five seeds", figure
