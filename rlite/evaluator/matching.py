"""R's argument matching: by exact name, then by unique prefix, then by position.

The outcome depends only on the formals and on the call's tags, so callers cache it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlite.syntax import deparse
from rlite.values import Call, RError, Symbol, Value
from rlite.values.language import Tags

UNMATCHED = -1


class Matching(NamedTuple):
    """For each formal the position of its argument, and the positions and tags of those that go to `...`."""

    positions: list[int]
    dots: list[int]
    dots_tags: Tags


def match_arguments(formals: Sequence[str], args: Sequence[Value], tags: Tags) -> Matching:
    names = tags or ("",) * len(args)
    positions = [UNMATCHED] * len(formals)
    before_dots = formals.index("...") if "..." in formals else len(formals)
    rest = list(range(len(args)))

    def bind(formal: int, position: int) -> None:
        if positions[formal] != UNMATCHED:
            raise RError(f'formal argument "{formals[formal]}" matched by multiple actual arguments')
        positions[formal] = position
        rest.remove(position)

    for position in [p for p in rest if names[p] and names[p] != "..." and names[p] in formals]:
        bind(formals.index(names[position]), position)
    open_formals = [formal for formal in range(before_dots) if positions[formal] == UNMATCHED]
    for position in [p for p in rest if names[p]]:
        candidates = [formal for formal in open_formals if formals[formal].startswith(names[position])]
        if len(candidates) > 1:
            raise RError(f"argument {position + 1} matches multiple formal arguments")
        if candidates:
            bind(candidates[0], position)
    open_formals = [formal for formal in open_formals if positions[formal] == UNMATCHED]
    for formal, position in zip(open_formals, [p for p in rest if not names[p]]):
        bind(formal, position)

    rest_tags = tuple([names[position] for position in rest])
    if rest and before_dots == len(formals):
        listed = deparse(Call(Symbol("f"), [args[position] for position in rest], rest_tags))[1:]
        raise RError(f"unused argument{'s' * (len(rest) > 1)} {listed}")
    return Matching(positions, rest, rest_tags if any(rest_tags) else None)


def dispatch_position(first_formal: str, tags: Tags) -> int:
    """Which argument a generic dispatches on: the one that its first formal matches, else the first."""
    if tags is None or first_formal == "...":
        return 0
    if first_formal in tags:
        return tags.index(first_formal)
    partial = [position for position, tag in enumerate(tags) if tag and first_formal.startswith(tag)]
    return partial[0] if partial else tags.index("") if "" in tags else 0
