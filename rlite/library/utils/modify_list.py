"""Updating one list from another."""

from __future__ import annotations

from rlite.evaluator import builtin, rcall
from rlite.values import List, RError, Value


@builtin("x, val, keep.null = FALSE", name="modifyList")
def modify_list(x: Value, val: Value, keep_null: bool) -> Value:
    """A list with the named elements of `val` in place of its own, at any depth; NULL removes one."""
    for name, given in (("x", x), ("val", val)):
        if not isinstance(given, List):
            raise RError(f"is.list({name}) is not TRUE")
    for name, item in val.items():
        if name:
            if isinstance(x.get(name), List) and isinstance(item, List):
                item = modify_list(x.get(name), item, keep_null)
            x = rcall("[<-", x, name, value=List([item])) if keep_null else rcall("[[<-", x, name, value=item)
    return x
