"""Rewrite rlite/library/index.txt, which maps R names to modules: `python tools/reindex.py [FILE...]`.

With files, only their lines are renewed. A module that fails to import keeps its line, and is reported.
"""

import fcntl
import sys
import traceback
from importlib import import_module
from pathlib import Path

from rlite.evaluator import Builtin
from rlite.evaluator.declare import DECLARED, package_of
from rlite.library.catalog import INDEX

ROOT = Path(__file__).resolve().parents[1]


def module_name(path: Path) -> str:
    return ".".join(path.resolve().relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def declared_names(module: str) -> list[str]:
    import_module(module)
    for value in DECLARED.get(module, {}).values():
        if isinstance(value, Builtin):
            _ = value.parameters  # fails on a parameter that matches no formal
    return sorted(DECLARED.get(module, ()))


def main(arguments: list[str]) -> int:
    sources = [path for layer in ("evaluator", "library") for path in (ROOT / "rlite" / layer).rglob("*.py")]
    chosen = [file for path in map(Path, arguments) for file in (path.rglob("*.py") if path.is_dir() else [path])]
    renewed, faults = {}, 0
    for module in map(module_name, chosen or sources):
        try:
            renewed[module] = declared_names(module)
        except Exception:
            faults += 1
            print(f"{module}: {traceback.format_exc(limit=-1)}", file=sys.stderr)

    with open(ROOT / "pyproject.toml") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        index = {line.split()[0]: line.split()[1:] for line in Path(INDEX).read_text().splitlines()} | renewed
        existing = {module_name(path) for path in (ROOT / "rlite").rglob("*.py")}
        index = {module: names for module, names in sorted(index.items()) if names and module in existing}
        beside = Path(INDEX + ".new")
        beside.write_text("".join(f"{module} {' '.join(names)}\n" for module, names in index.items()))
        beside.replace(INDEX)

    homes: dict[tuple[str, str], str] = {}
    for module, names in index.items():
        for name in names:
            other = homes.setdefault((package_of(module), name), module)
            if other != module and (module in renewed or other in renewed):
                faults += 1
                print(f"{name} is defined in both {other} and {module}", file=sys.stderr)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
