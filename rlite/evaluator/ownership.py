"""Whether a vector may be changed in place, decided by reference counts.

What a count is when nothing else refers to an object differs between Python versions, so each
threshold is measured at import by the very function that will use it.
"""

from __future__ import annotations

from sys import getrefcount
from typing import Any

from rlite.values import AnyVector, List


def _item_count(container: Any, key: Any) -> int:
    return getrefcount(container[key])


def _data_count(vector: Any) -> int:
    return getrefcount(vector.data)


def _spare_count(vector: Any) -> int:
    return getrefcount(vector.spare)


class _Probe:
    __slots__ = ("data", "spare")

    def __init__(self) -> None:
        self.data, self.spare = object(), object()


SOLE_ITEM = _item_count([object()], 0)
SOLE_DATA = _data_count(_Probe())
_SOLE_SPARE = _spare_count(_Probe()) + 1  # `data` is a view, which refers to it too


def is_sole(container: Any, key: Any) -> bool:
    """Whether `container[key]` is the only reference to its object. The caller must hold none."""
    return _item_count(container, key) == SOLE_ITEM


def owns_data(vector: AnyVector) -> bool:
    """Whether nothing but `vector` can see its elements."""
    if _data_count(vector) != SOLE_DATA:
        return False
    if isinstance(vector, List):
        return True
    if vector.data.base is None:
        return vector.data.flags.writeable
    return vector.data.base is vector.spare and _spare_count(vector) == _SOLE_SPARE
