"""Vectors, lists and attributes as the code that would make them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from rlite.formatting.numbers import DECIMAL_MARK
from rlite.formatting.text import escape
from rlite.syntax.names import is_syntactic, quote_name
from rlite.syntax.writer import CodeWriter
from rlite.values import MISSING, List, Value, Vector, attrs_of, names_of
from rlite.values.coercion import penalty_for_scientific, scalar_text

_EMPTY = {"double": "numeric(0)"}
_TYPED_NA = {"integer": "NA_integer_", "double": "NA_real_", "character": "NA_character_", "complex": "NA_complex_"}


class DataWriter(CodeWriter):
    """`control` holds the options of R's `.deparseOpts` that are in force."""

    def __init__(self, cutoff: int, control: frozenset[str], backtick: bool) -> None:
        super().__init__(cutoff)
        self.control, self.backtick = control, backtick

    def tag(self, name: str) -> str:
        return quote_name(name) if self.backtick or is_syntactic(name) else escape(name, '"')

    def value(self, value: Value) -> None:
        raise NotImplementedError

    def scalar(self, item: Value) -> str:
        if type(item) is str:
            return escape(item, '"')
        if type(item) is int:
            return f"{item}L" if "keepInteger" in self.control else str(item)
        text = scalar_text(item, 15, penalty_for_scientific()).replace(DECIMAL_MARK.get(), ".")
        if type(item) is float and "digits17" in self.control and item == item and float(text) != item:
            return f"{item:.17g}"
        return text

    def arguments(self, pairs: Iterable[tuple[str, Value]], formals: bool = False) -> None:
        indented = False
        for position, (tag, item) in enumerate(pairs):
            if position:
                self.write(", ")
                indented = self.break_if_long(indented)
            if tag:
                self.write(self.tag(tag) + ("" if formals and item is MISSING else " = "))
            self.argument(item)
        self.indent -= indented

    def argument(self, item: Value) -> None:
        self.value(item)

    @contextmanager
    def structure(self, value: Value, *written: str) -> Iterator[None]:
        """Wraps what is written inside in `structure()`, if `value` has attributes other than those `written`."""
        attrs = [(name, item) for name, item in attrs_of(value).items() if name not in (*written, "srcref")]
        if "showAttributes" not in self.control:
            attrs = []
        if attrs:
            self.write("structure(")
        yield
        for name, item in attrs:
            self.write(f", {name if is_syntactic(name) else escape(name, chr(34))} = ")
            self.value(item)
        if attrs:
            self.write(")")

    def _inline_names(self, value: Vector | List) -> list[str] | None:
        """The names, if they can be written as tags."""
        names = names_of(value)
        if names is None or (isinstance(value, Vector) and "niceNames" not in self.control):
            return None
        awkward = isinstance(value, Vector) and ("recursive" in names or "use.names" in names)
        return names if any(names) and None not in names and not awkward else None

    def generic_vector(self, value: List) -> None:
        names = self._inline_names(value)
        with self.structure(value, "names" if names else ""):
            self.write(value.kind + "(")
            if value.kind == "pairlist":
                self.arguments(value.items())
                self.write(")")
                return
            indented = False
            for position, item in enumerate(value.data):
                if position:
                    self.write(", ")
                indented = self.break_if_long(indented)
                if names and names[position]:
                    self.write(self.tag(names[position]) + " = ")
                self.value(item)
            self.indent -= indented
            self.write(")")

    def atomic_vector(self, vector: Vector) -> None:
        items = vector.tolist()
        is_range = vector.kind == "integer" and len(items) > 1 and None not in items
        is_range = is_range and {b - a for a, b in pairwise(items)} in ({1}, {-1})
        names = None if is_range else self._inline_names(vector)
        with self.structure(vector, "names" if names else ""):
            if not items:
                self.write(_EMPTY.get(vector.kind, f"{vector.kind}(0)"))
            elif is_range:
                self.write(f"{items[0]}:{items[-1]}")
            elif vector.kind == "raw":
                self.write("as.raw(")
                self._elements([f"0x{item:02x}" for item in items], names)
                self.write(")")
            else:
                typed = "keepNA" in self.control and all(item is None for item in items)
                na = _TYPED_NA.get(vector.kind, "NA") if typed else "NA"
                self._elements([na if item is None else self.scalar(item) for item in items], names)

    def _elements(self, texts: list[str], names: list[str] | None) -> None:
        if len(texts) == 1 and names is None:
            self.write(texts[0])
            return
        self.write("c(")
        for position, text in enumerate(texts):
            tag = f"{self.tag(names[position])} = " if names and names[position] else ""
            self.write(tag + text + (", " if position < len(texts) - 1 else ""))
            if len(texts) > 1 and len(self.line) > self.cutoff:
                self.newline()
        self.write(")")
