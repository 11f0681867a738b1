"""Putting a flat vector back into the shape of a list."""

from __future__ import annotations

from rlite.evaluator import builtin, rcall
from rlite.values import (
    AnyVector,
    List,
    RError,
    Value,
    attr,
    attrs_of,
    bare,
    box,
    class_of,
    inherits,
    integers,
    is_factor,
    length,
    with_attr,
    with_class,
)


def _size(skeleton: Value) -> int:
    return sum(map(_size, skeleton.data)) if isinstance(skeleton, List) else length(skeleton)


def _filled(flesh: Value, start: int, skeleton: Value) -> Value:
    if isinstance(skeleton, List):
        parts = []
        for part in skeleton.data:
            parts.append(_filled(flesh, start, part))
            start += _size(part)
        return List(parts, skeleton.attrs)
    if skeleton is None:
        return None
    values = box(rcall("[", flesh, integers(range(start + 1, start + length(skeleton) + 1))))
    return values.replace_attrs(attrs_of(skeleton)) if not is_factor(skeleton) else _relevelled(values, skeleton)


def _relevelled(codes: Value, skeleton: Value) -> Value:
    return rcall("as.factor", rcall("[", attr(skeleton, "levels"), codes))


@builtin('flesh, skeleton = attr(flesh, "skeleton")')
def relist(flesh: AnyVector, skeleton: Value) -> Value:
    """The reverse of `unlist`: the values of `flesh` in the shape of `skeleton`."""
    if skeleton is None:
        raise RError("the 'flesh' argument does not contain a skeleton attribute")
    return _filled(bare(flesh), 0, skeleton)


@builtin("x", name="as.relistable")
def as_relistable(x: AnyVector) -> Value:
    """A list that remembers its shape when it is unlisted."""
    return x if inherits(x, "relistable") else with_class(x, "relistable", *class_of(x))


@builtin("x", name="is.relistable")
def is_relistable(x: Value) -> bool:
    """Whether a list remembers its shape when it is unlisted."""
    return inherits(x, "relistable")


@builtin("x, recursive = TRUE, use.names = TRUE", method=("unlist", "relistable"))
def unlist_relistable(x: AnyVector, use_names: bool) -> Value:
    """The values of a list, with the list as their skeleton."""
    return with_attr(rcall("unlist", with_attr(x, "class", None), **{"use.names": use_names}), "skeleton", x)
