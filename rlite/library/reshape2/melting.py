"""`melt`: data frames, arrays and lists in long form."""

from __future__ import annotations

from rlite.evaluator import Dots, Optional, Strings, builtin, message, rcall
from rlite.values import (
    MISSING,
    List,
    RError,
    Value,
    Vector,
    as_strings,
    attr,
    attrs_of,
    bare,
    box,
    combine,
    dim_of,
    dimnames_of,
    identical,
    integers,
    is_factor,
    is_numeric,
    length,
    make_factor,
    make_frame,
    make_list,
    names_of,
    row_count,
    strings,
    type_of,
    warn,
)
from rlite.values.arrays import np


def _without_missing(frame: List, name: str, na_rm: bool) -> Value:
    return rcall("[", frame, ~box(frame.get(name)).is_na(), MISSING, drop=False) if na_rm else frame


@builtin('data, ..., na.rm = FALSE, value.name = "value"', generic=True)
def melt(data: Value, dots: Dots, na_rm: bool, value_name: str) -> Value:
    """A vector as a data frame with one column; other kinds of data have methods."""
    frame = rcall("data.frame", **{value_name: data, "check.names": False})
    return _without_missing(frame, value_name, na_rm)


def _chosen(which: Value, names: list[str], role: str) -> list[str]:
    wanted = as_strings(rcall("[", strings(names), which) if is_numeric(which) else which)
    if unknown := [name or "NA" for name in wanted if name not in names]:
        raise RError(f"{role} variables not found in data: {', '.join(unknown)}", None)
    return list(map(str, wanted))


def _stacked(columns: list[Value], factors_as_strings: bool) -> Value:
    alike = all(identical(make_list(attrs_of(column)), make_list(attrs_of(columns[0]))) for column in columns)
    if not alike:
        warn("attributes are not identical across measure variables; they will be dropped", None)
    as_text = factors_as_strings or not alike
    plain = [rcall("as.character", c) if is_factor(c) and as_text else bare(c) for c in columns]
    joined = box(combine(plain))
    return joined.replace_attrs(attrs_of(columns[0])) if alike and not (as_text and is_factor(columns[0])) else joined


@builtin(
    'data, id.vars, measure.vars, variable.name = "variable", ..., na.rm = FALSE, value.name = "value", '
    "factorsAsStrings = TRUE",
    method=("melt", "data.frame"),
)
def melt_frame(
    data: List,
    id_vars: Optional,
    measure_vars: Optional,
    variable_name: str,
    dots: Dots,
    na_rm: bool,
    value_name: str,
    factorsasstrings: bool,
) -> Value:
    """A row for each measured value, with the columns that identify it; by default those are the text and factors."""
    columns, size = dict(data.items()), row_count(data)
    ids = None if id_vars is MISSING else _chosen(id_vars, list(columns), "id")
    measures = None if measure_vars is MISSING else _chosen(measure_vars, list(columns), "measure")
    if ids is None and measures is None:
        ids = [name for name, c in columns.items() if is_factor(c) or type_of(c) in ("character", "logical")]
        message(f"Using {', '.join(ids)} as id variables" if ids else "No id variables; using all as measure variables")
    ids = [name for name in columns if name not in (measures or ())] if ids is None else ids
    measures = [name for name in columns if name not in ids] if measures is None else measures
    if not measures:
        return make_frame({name: columns[name] for name in ids}, size)
    rows = integers(np.tile(np.arange(size) + 1, len(measures)))
    pairs = [(name, rcall("[", columns[name], rows)) for name in ids]
    pairs.append((variable_name, make_factor(np.repeat(np.arange(len(measures)), size), measures)))
    pairs.append((value_name, _stacked([box(columns[name]) for name in measures], factorsasstrings)))
    return _without_missing(make_frame(pairs, len(rows)), value_name, na_rm)


def _axis(labels: list[str] | None, extent: int, as_is: bool) -> Value:
    if labels is None:
        return integers(np.arange(extent) + 1)
    converted = box(strings(labels) if as_is else rcall("type.convert", strings(labels), **{"as.is": True}))
    return (
        rcall("factor", converted, rcall("unique", converted))
        if converted.kind == "character" and not as_is
        else converted
    )


@builtin(
    'data, varnames, ..., na.rm = FALSE, as.is = FALSE, value.name = "value"',
    method=("melt", "array", "matrix", "table"),
)
def melt_array(data: Vector, varnames: Strings | None, dots: Dots, na_rm: bool, as_is: bool, value_name: str) -> Value:
    """A row for each cell, with a column for each dimension."""
    dim = dim_of(data) or (len(data),)
    labels = dimnames_of(data) if attr(data, "dimnames") is not None else [None] * len(dim)
    titles = [*(varnames or names_of(attr(data, "dimnames")) or ()), *[""] * len(dim)]
    places = np.indices(dim).reshape(len(dim), -1, order="F")
    pairs = [
        (titles[at] or f"Var{at + 1}", rcall("[", _axis(labels[at], extent, as_is), integers(places[at] + 1)))
        for at, extent in enumerate(dim)
    ]
    return _without_missing(make_frame([*pairs, (value_name, bare(data))], len(data)), value_name, na_rm)


@builtin("data, ..., level = 1", method=("melt", "list"))
def melt_list(data: List, dots: Dots, level: int) -> Value:
    """The melted elements, stacked, with a column that says which element each row is from."""
    parts = [rcall("reshape2::melt", item, *dots.unnamed(), **dots.named(), level=level + 1) for item in data.data]
    owners = np.repeat(np.arange(len(parts)), [row_count(part) for part in parts])
    names = names_of(data)
    labels = integers(owners + 1) if names is None else strings(names).take(owners)
    return make_frame([*rcall("dplyr::bind_rows", List(parts)).items(), (f"L{level}", labels)], len(owners))


@builtin("string, pattern, names")
def colsplit(string: Value, pattern: Value, names: Strings) -> List:
    """Splits strings into columns, each of the type that its text suggests."""
    cells, size = rcall("stringr::str_split_fixed", string, pattern, len(names)), length(string)
    columns = [cells.take(np.arange(size) + at * size) for at in range(len(names))]
    return make_frame(
        [(str(name), rcall("type.convert", column, **{"as.is": True})) for name, column in zip(names, columns)], size
    )
