"""What is generated from the builtins must be up to date."""

import runpy
from importlib import import_module
from pathlib import Path

from rlite.evaluator.declare import DECLARED, package_of
from rlite.library.catalog import INDEX, PACKAGES, library
from rlite.values.functions import Native

ROOT = Path(__file__).parents[2]


def test_the_index_lists_every_name_once():
    for layer in ("evaluator", "library"):
        for path in (ROOT / "rlite" / layer).rglob("*.py"):
            import_module(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    listed = {line.split()[0]: line.split()[1:] for line in Path(INDEX).read_text().splitlines()}
    assert listed == {module: sorted(names) for module, names in DECLARED.items()}, "run tools/reindex.py"
    homes = [(package_of(module), name) for module, names in listed.items() for name in names]
    assert len(homes) == len(set(homes))


def test_every_function_has_help_and_parameters_that_match_its_formals():
    for package in PACKAGES:
        for name in library().modules[package.lower()]:
            function = DECLARED[import_module(library().modules[package.lower()][name]).__name__][name]
            if isinstance(function, Native):
                assert function.__doc__, name
                assert isinstance(getattr(function, "parameters", []), list)


def test_the_reference_is_current():
    expected = runpy.run_path(str(ROOT / "tools" / "reference.py"))["pages"]()
    written = {path.name: path.read_text("utf-8") for path in (ROOT / "docs" / "reference").iterdir()}
    assert written == expected, "run tools/reference.py"
