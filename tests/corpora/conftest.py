import pytest

from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WUGLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def source(tmp_path, write):
    """Opens a file with this content, or else the `path` among the settings."""

    def source(content=None, **settings):
        if content is not None:
            settings["path"] = write(content)
        return open_source(DataSpec.parse(settings), tmp_path)

    return source


@pytest.fixture
def read(source):
    return lambda content=None, **settings: source(content, **settings).draw(1)


@pytest.fixture
def refusal(source):
    def refusal(content=None, **settings):
        with pytest.raises(InputError) as caught:
            source(content, **settings)
        return str(caught.value)

    return refusal


@pytest.fixture
def content():
    """All that a dataset holds, in a form that can be compared, but for how it was read."""
    return lambda dataset: (dataset.entries.to_csv(), dataset.details() | {"choices": None})
