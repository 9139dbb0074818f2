"""The manual's example of a plug-in, for tests to install, register or break."""

import re
import sys
from types import ModuleType

from lab import ROOT

INITIAL = re.search(r"```python\n(.*?)```", (ROOT / "docs/adding-a-model.md").read_text(), re.S)[1]


def edited(*changes):
    source = INITIAL
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def defined(monkeypatch, *changes):
    """Give the class `Initial` from a module that no other process can import."""
    module = ModuleType("scratch_plugin")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(edited(*changes), vars(module))
    return module.Initial


def installed(folder, *changes):
    """Lay the plug-in out as pip would, and give the folder to put on the path."""
    info = folder / "wuglab_initial-1.0.dist-info"
    info.mkdir(parents=True)
    (folder / "initial.py").write_text(edited(*changes))
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: wuglab-initial\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[wuglab.models]\ninitial = initial:Initial\n")
    return folder
