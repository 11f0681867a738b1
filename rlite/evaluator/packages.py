"""The search path, and the environments of packages. Their bindings load when first used."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from rlite.evaluator.walker import Promise, Thunk
from rlite.values import Env, RError, Value

if TYPE_CHECKING:
    from rlite.evaluator.interpreter import Interpreter

DEFAULT_PACKAGES = ("methods", "datasets", "utils", "grDevices", "graphics", "stats")


class Catalog(Protocol):
    """What the evaluator needs to know of the library, which lies above it."""

    def title(self, package: str) -> str | None:
        """The package's name as R spells it, or `None` if rlite lacks it."""

    def exports(self, package: str) -> Iterable[str]: ...

    def attaches(self, package: str) -> Iterable[str]:
        """The packages that `library(package)` attaches, in order, itself among them."""

    def load(self, package: str, name: str) -> Value: ...

    def require_layout(self, kind: str, value: Value) -> None:
        """Raises an R error unless the library's methods for the class `kind` can read `value`."""

    def find(self, name: str, package: str = "") -> Value:
        """The function `name` of `package` or else of any package, or `None`."""


class Packages:
    def __init__(self, interp: Interpreter) -> None:
        self.interp = interp
        self.loaded: dict[str, Env] = {}
        self.namespaces: dict[str, Env] = {}

    def environment(self, package: str) -> Env:
        """The exports of `package`, whether or not it is attached."""
        if package not in self.loaded:
            catalog = self.interp.catalog
            if catalog.title(package) != package:
                raise RError(f"there is no package called ‘{package}’", classes=("packageNotFoundError",))
            env = self.loaded[package] = Env(self.interp.empty_env)
            env.label, load = package if package == "base" else f"package:{package}", catalog.load
            env.vars = {name: Promise(Thunk(load, package, name), env) for name in catalog.exports(package)}
            env.locked, env.locked_names = True, frozenset(env.vars)
        return self.loaded[package]

    def namespace(self, folder: str) -> Env:
        """Where the package's own R expressions, such as defaults, are evaluated: itself, base, the search path."""
        if folder not in self.namespaces:
            package = self.interp.catalog.title(folder) or folder
            parent = self.interp.global_env if package == "base" else self.namespace("base")
            env = self.namespaces[folder] = Env(parent)
            env.vars = self.environment(package).vars
            env.label, env.locked, env.locked_names = f"namespace:{package}", True, frozenset(env.vars)
        return self.namespaces[folder]

    def search_path(self) -> list[Env]:
        path = [self.interp.global_env]
        while (parent := path[-1].parent) is not None and parent.parent is not None:
            path.append(parent)
        return path

    def attach(self, env: Env, position: int = 1) -> None:
        """Puts `env` on the search path, where the global environment has position 0."""
        path = self.search_path()
        before = path[max(min(position, len(path) - 1), 1) - 1]
        env.parent, before.parent = before.parent, env
        self.interp.search_cache.clear()

    def detach(self, env: Env) -> None:
        path = self.search_path()
        path[path.index(env) - 1].parent, env.parent = env.parent, self.interp.empty_env
        self.interp.search_cache.clear()

    def library(self, package: str) -> list[str]:
        """Attaches `package` and what comes with it. Returns those that were not attached before."""
        self.environment(package)
        labels = {env.label for env in self.search_path()}
        new = [name for name in self.interp.catalog.attaches(package) if self.environment(name).label not in labels]
        for name in new:
            self.attach(self.environment(name))
        return new
