"""The numbers that the format gives to types and flags."""

from __future__ import annotations

from typing import Final

SYMBOL, PAIRLIST, CLOSURE, ENVIRONMENT, PROMISE, CALL, SPECIAL, BUILTIN, CHARS = range(1, 10)
DOTS, BYTECODE, POINTER, WEAK_REFERENCE, S4 = 17, 21, 22, 23, 25
ALTREP, PAIRLIST_WITH_ATTRIBUTES, CALL_WITH_ATTRIBUTES, BASE_ENV, EMPTY_ENV = range(238, 243)
SHARED_CELL, SHARED_CELL_DEFINITION = 243, 244
PERSISTENT, PACKAGE, NAMESPACE, BASE_NAMESPACE, MISSING_ARGUMENT, UNBOUND, GLOBAL_ENV, NULL, REFERENCE = range(247, 256)

VECTOR_CODES: Final = {
    "logical": 10,
    "integer": 13,
    "double": 14,
    "complex": 15,
    "character": 16,
    "list": 19,
    "expression": 20,
    "raw": 24,
}
VECTOR_KINDS: Final = {code: kind for kind, code in VECTOR_CODES.items()}

IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10
IS_S4 = 1 << 16
LATIN1, UTF8, ASCII, LOCKED_BINDING = 1 << 14, 1 << 15, 1 << 18, 1 << 26

#: The attribute of a closure that stands for one of rlite's functions. It holds "package::name".
LIBRARY_FUNCTION: Final = "rlite.function"
