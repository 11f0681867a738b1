"""Questions about what is attached, and what packages export."""

from __future__ import annotations

from collections import Counter

from rlite.evaluator import Strings, builtin, current, lookup, rcall
from rlite.formatting.collation import collate
from rlite.values import Env, RError, Value, as_str, as_strings, make_list, strings


def attached() -> list[tuple[str, Env]]:
    """Each environment on the search path, with its name."""
    return list(zip(as_strings(rcall("search")), current().packages.search_path()))


@builtin("where = search(), detail = FALSE")
def conflicts(where: Strings, detail: bool) -> Value:
    """The names that occur in more than one place on the search path."""
    places = {
        place: collate(name for name in env.vars if not name.startswith("."))
        for number, (place, env) in enumerate(attached(), 1)
        if place in where or str(number) in where
    }
    seen, repeats = Counter[str](), []
    for names in places.values():
        repeats += [name for name in names if seen[name]]
        seen.update(names)
    if not detail:
        return strings(repeats)
    shared = {place: [name for name in names if seen[name] > 1] for place, names in places.items()}
    return make_list({place: strings(names) for place, names in shared.items() if names})


def _exports(ns: Value) -> Env:
    name = ns.label.removeprefix("namespace:") if isinstance(ns, Env) else as_str(ns, "ns")
    return current().packages.environment(name)


@builtin("ns", name="getNamespaceExports")
def namespace_exports(ns: Value) -> Value:
    """The names that a package gives."""
    return strings(collate(_exports(ns).vars))


@builtin("ns, name", name="getExportedValue")
def exported_value(ns: Value, name: str) -> Value:
    """`ns::name`, for names that are held in strings."""
    env = _exports(ns)
    if name not in env.vars:
        raise RError(f"'{name}' is not an exported object from 'namespace:{env.label.removeprefix('package:')}'", None)
    return lookup(name, env)


@builtin("ns", name="isNamespace")
def is_namespace(ns: Value) -> bool:
    """Whether a value is the namespace of a package."""
    return isinstance(ns, Env) and ns.label.startswith("namespace:")
