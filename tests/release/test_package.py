"""wuglab as it is installed outside its checkout."""

import ast
import shutil
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import wuglab
from lab import ROOT
from wuglab.workflows.mirroring.process import MIRROR_FAILED

SOURCES = ("cli", "corpora", "models", "orchestrator", "storage", "workflows")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SMALL_STUDIES = {
    "inflection": ["datasets=['eng']", "models={tsom={side=12, epochs=2}}"],
    "phonotactics": ["datasets=['english-onsets']", "models={ngram={}}"],
    "wug": ["datasets=['eng']", "models={rules={}}"],
}


def installed_with(requirements):
    """The distributions that pip installs for these requirements, with those that they need."""
    found, waiting = set(), list(map(Requirement, requirements))
    while waiting:
        wanted = waiting.pop()
        for extra in {"", *wanted.extras}:
            if (key := (canonicalize_name(wanted.name), extra)) not in found:
                found.add(key)
                needs = map(Requirement, distribution(wanted.name).requires or ())
                waiting += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return [distribution(name) for name in {name for name, _ in found}]


def test_the_source_imports_only_what_a_plain_install_has():
    declared = {canonicalize_name(Requirement(each).name) for each in PROJECT["dependencies"]}
    files = [file for source in (*SOURCES, "src") for file in (ROOT / source).rglob("*.py")]
    imported = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.ImportFrom):
            imported.add(node.module.partition(".")[0])
        elif isinstance(node, ast.Import):
            imported |= {each.name.partition(".")[0] for each in node.names}
    owners = packages_distributions()
    others = imported - sys.stdlib_module_names - {"wuglab"}
    undeclared = {
        name for name in others if declared.isdisjoint(map(canonicalize_name, owners[name]))
    }
    with_others = {"cycler", "pydantic_core"}  # Matplotlib and pydantic bring these
    only_if_there = {"IPython", "wordfreq"}
    assert undeclared == with_others | only_if_there


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {file.parent for source in SOURCES for file in (ROOT / source).rglob("*.py")}
    found = {".".join(["wuglab", *folder.relative_to(ROOT).parts]) for folder in folders}
    assert set(listed) == found | {"wuglab", "wuglab.segmenting"}


def test_the_citation_names_this_version():
    assert f"\nversion: {wuglab.__version__}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.slow
def test_the_wheel_is_pure_and_whole_and_runs_each_kind_of_study_without_the_extras(lab):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "wuglab-results")
    shutil.copytree(ROOT, lab.folder / "source", symlinks=True, ignore=ignored)
    built = lab.spawn(
        sys.executable, "-m", "build", "--no-isolation", "-o", "dist", "source"
    ).wait()
    assert built.status == 0, built
    [wheel] = (lab.folder / "dist").glob("*-py3-none-any.whl")
    venv.create("plain", symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": lab.folder / "plain"}))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for source in SOURCES:
        files = [path for path in Path("source", source).rglob("*") if path.is_file()]
        assert [f for f in files if not site.joinpath("wuglab", *f.parts[1:]).exists()] == []
    shutil.rmtree("source")
    for each in installed_with(PROJECT["dependencies"]):
        for top in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(each.locate_file(top))
    python = lab.folder / "plain/bin/python"
    assert lab.spawn(python, "-c", "import pytest", PYTHONPATH=None).wait().status == 1
    for study, changes in SMALL_STUDIES.items():
        sets = [f"--set={each}" for each in (*changes, "seeds=[1]")]
        words = "-c", "from wuglab.cli.main import main; main()", "run", study, *sets
        serial = ["--serial"] * (study != "inflection")
        output = lab.spawn(python, *words, *serial, PYTHONPATH=None).wait()
        assert output.status == 0 and "Report: " in output.out, output
        assert MIRROR_FAILED not in output.err
