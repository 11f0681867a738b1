"""Which packages rlite has, and which module defines each of their names."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from rlite.evaluator import Thunk
from rlite.evaluator.declare import DECLARED, package_of
from rlite.library.layouts import require_layout
from rlite.values import Function, Value, to_value

INDEX = os.path.join(os.path.dirname(__file__), "index.txt")
#: Holds `PACKAGE/NAME.rds` for each data set, where PACKAGE is in lower case.
DATA = os.path.join(os.path.dirname(__file__), "datasets", "data")

#: As R spells them, in the order in which they are searched for a name without a package.
PACKAGES = (
    *("base", "stats", "utils", "graphics", "grDevices", "methods", "datasets", "splines", "parallel", "tools", "grid"),
    *("MASS", "boot", "car", "carData", "faraway", "lmtest", "leaps", "glmnet", "HistData", "ISLR", "ISLR2", "dslabs"),
    *("tibble", "dplyr", "tidyr", "purrr", "stringr", "forcats", "lubridate", "readr", "readxl", "magrittr", "rlang"),
    *("tidyselect", "ggplot2", "scales", "gridExtra", "broom", "knitr", "tidyverse"),
    *("compiler", "glue", "hms", "modelr", "reshape2"),
)
_TITLES = {package.lower(): package for package in PACKAGES}
_ATTACHES = {
    "car": ("carData", "car"),
    "tidyverse": (
        *("tidyverse", "ggplot2", "tibble", "tidyr", "readr", "purrr", "dplyr", "stringr", "forcats", "lubridate"),
    ),
}


class Library:
    """The evaluator's `Catalog`. It holds nothing that a session changes."""

    def __init__(self) -> None:
        self.modules: dict[str, dict[str, str]] = {folder: {} for folder in _TITLES}
        with open(INDEX, encoding="utf-8") as index:
            for line in index:
                module, *names = line.split()
                self.modules[package_of(module)].update(dict.fromkeys(names, module))
        #: For each name, the first package that has it.
        self.owners: dict[str, str] = {}
        for folder in reversed(_TITLES):
            self.owners.update(dict.fromkeys(self.modules[folder], folder))

    def title(self, package: str) -> str | None:
        return _TITLES.get(package.lower())

    def data_sets(self, package: str) -> list[str]:
        folder = os.path.join(DATA, package.lower())
        files = os.listdir(folder) if os.path.isdir(folder) else []
        return [file.removesuffix(".rds").removesuffix("+") for file in files]  # `datasets/store.py` explains the +

    def exports(self, package: str) -> Iterable[str]:
        return [*self.modules[package.lower()], *self.data_sets(package)]

    def attaches(self, package: str) -> Iterable[str]:
        return _ATTACHES.get(package, (package,))

    def load(self, package: str, name: str) -> Value:
        module = self.modules[package.lower()].get(name)
        if module is None:
            return import_module("rlite.library.datasets.store").load_data_set(package, name)
        if name not in DECLARED.get(module, ()):
            import_module(module)
        value = DECLARED[module][name]
        if type(value) is str:
            return self.load(*value.split("::"))
        return to_value(value.compute()) if type(value) is Thunk else value

    def require_layout(self, kind: str, value: Value) -> None:
        require_layout(kind, value)

    def find(self, name: str, package: str = "") -> Value:
        owner = self.owners.get(name)
        if owner is None:
            return None
        value = self.load(package if package and name in self.modules[package] else owner, name)
        return value if isinstance(value, Function) else None


@cache
def library() -> Library:
    return Library()
