"""The matrices of R's Matrix package that hold coefficients, and those that arithmetic makes of them.

They are stored whole, so that any function of a matrix reads them. A zero that R would store, such as a
coefficient rounded away, is a negative zero: it prints as a number where the others print as dots.
"""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Dots,
    Optional,
    builtin,
    call_function,
    library_function,
    message,
    muffled,
    print_default,
    print_style,
    rcall,
    write,
)
from rlite.formatting.numbers import format_numbers
from rlite.formatting.text import pad_all
from rlite.values import (
    MISSING,
    Array,
    RError,
    Value,
    Vector,
    as_doubles,
    as_matrix,
    attr,
    attrs_of,
    box,
    class_of,
    dim_of,
    dimnames_of,
    doubles,
    inherits,
    length,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    strings,
    type_of,
    with_attr,
    with_attrs,
    with_class,
)
from rlite.values.arrays import np
from rlite.values.formal import S4Object

_SPARSE = {"double": "dgCMatrix", "logical": "lgCMatrix"}
_FULL = {"double": "dgeMatrix", "logical": "lgeMatrix"}
_CLASSES = (*_SPARSE.values(), *_FULL.values())
_MOST_NAMED_COLUMNS = 10


def _class_named(kind: str) -> Value:
    return with_attr(strings([kind]), "package", "Matrix")


def _marked(matrix: Value, is_sparse: bool) -> Value:
    kind = (_SPARSE if is_sparse else _FULL).get(type_of(matrix))
    if kind is None or len(dim_of(matrix) or ()) != 2:
        return dense(matrix)
    return with_attr(matrix, "class", _class_named(kind))


def sparse(matrix: Value) -> Value:
    """A matrix of numbers as a sparse one that stores no zero."""
    return _marked(_without_negative_zeros(matrix), True)


def _without_negative_zeros(value: Value) -> Value:
    return doubles(as_doubles(value) + 0.0).replace_attrs(attrs_of(value)) if type_of(value) == "double" else value


def dense(value: Value) -> Value:
    """An ordinary matrix for one of these; any other value as it is."""
    return _without_negative_zeros(with_class(value)) if inherits(value, *_CLASSES) else value


def _is_sparse(value: Value) -> bool:
    return inherits(value, *_SPARSE.values())


def _stored(values: Array) -> Array:
    return (values != 0) | np.signbit(values)


def _cells(column: Array, digits: int, scipen: int) -> list[str]:
    """With a dot for each element that is not stored, in the place of the units."""
    cells = pad_all(format_numbers((column + 0.0).tolist(), digits, scipen))
    for row in np.flatnonzero(~_stored(column)).tolist():
        cells[row] = (" " * cells[row].index("0") + ".").ljust(len(cells[row]))
    return cells


def _title(x: Value) -> str:
    rows, columns = as_matrix(x).shape
    return f'{rows} x {columns} {"sparse " * _is_sparse(x)}Matrix of class "{class_of(x)[0]}"'


@builtin("x, digits = NULL, ...", method=("print", *_CLASSES), visible=False)
def print_sparse(x: Vector, digits: int | None) -> Value:
    """Prints a matrix under its size and class, with a dot for each zero of a sparse one."""
    if class_of(_marked(x, _is_sparse(x))) != class_of(x):  # a function such as `ifelse` only copied the class
        print_default(with_class(x), digits=digits)
        return x
    write(_title(x) + "\n")
    if not _is_sparse(x):
        print_default(with_class(x), digits=digits)
        return x
    values, (rows, columns), style = as_matrix(x), dimnames_of(x), print_style(digits=digits)
    if columns and len(columns) >= _MOST_NAMED_COLUMNS:
        listed = ", ".join(f"‘{name}’" for name in columns[:3])
        message(f"  [[ suppressing {len(columns)} column names {listed} ... ]]")
        columns = None
    cells = np.where(values != 0, "|", ".").astype(object)
    for place in range(values.shape[1] * (x.kind != "logical")):
        cells[:, place] = _cells(values[:, place], style.digits, style.scipen)
    print_default(make_matrix(cells, rows, columns or [""] * values.shape[1]), quote=False, right=True)
    return x


@builtin("x, ...", method=("[", *_CLASSES))
def subset_sparse(x: Value, context: Context) -> Value:
    """Part of a sparse matrix, which is an ordinary vector if it has one row or column."""
    part = context.next_method()
    return _marked(part, _is_sparse(x)) if dim_of(part) else _without_negative_zeros(with_class(part))


@builtin("x, ...", method=("as.matrix", *_CLASSES))
def as_dense(x: Value) -> Value:
    """An ordinary matrix with the elements of a sparse one."""
    return dense(x)


def _elementwise(name: str, operands: list[Value], tags: list[str]) -> Value:
    """The result is sparse if the operation takes zeros to zeros."""
    function = library_function(name)
    result = call_function(function, [*map(dense, operands)], tags, name=name)
    blanks = [rcall("*", dense(part), 0.0) if _is_sparse(part) else dense(part) for part in operands]
    with muffled():
        is_sparse = any(map(_is_sparse, operands)) and not as_doubles(call_function(function, blanks, tags)).any()
    if is_sparse and type_of(result) == "double":
        values = as_doubles(result)
        kept = np.any([_stored(as_doubles(part)) for part in operands if _is_sparse(part)], axis=0)
        if len(kept) == len(values):
            result = doubles(np.where(values == 0, np.where(kept, -0.0, 0.0), values)).replace_attrs(attrs_of(result))
    return _marked(result, is_sparse)


@builtin("e1, e2", method=("Ops", *_CLASSES))
def operate(e1: Value, e2: Optional, context: Context) -> Value:
    """Arithmetic and comparisons on sparse matrices."""
    operands = [e1] if e2 is MISSING else [e1, e2]
    return _elementwise(context.generic, operands, [""] * len(operands))


@builtin("x, ...", method=("Math", *_CLASSES))
def transform(x: Value, dots: Dots, context: Context) -> Value:
    """Mathematical functions of a sparse matrix."""
    return _elementwise(context.generic, [x, *dots], ["", *dots.names])


@builtin("x, y", method=("%*%", *_CLASSES))
def multiply(x: Value, y: Value) -> Value:
    """The matrix product, which is sparse if both sides are."""
    return _marked(_without_negative_zeros(rcall("%*%", dense(x), dense(y))), _is_sparse(x) and _is_sparse(y))


def _bound(name: str, parts: Dots) -> Value:
    joined = call_function(library_function(name), [*map(dense, parts)], parts.tags, name=name)
    across = 0 if name == "cbind" else 1
    first = next(iter(parts), None)
    if dim_of(first) is None and names_of(first) and length(first) == (dim_of(joined) or (0, 0))[across]:
        joined = rcall("colnames<-" if across else "rownames<-", joined, value=names_of(first))
    return _marked(joined, any(map(_is_sparse, parts)))


@builtin("..., deparse.level = 1", method=("cbind", *_CLASSES), ignore="deparse.level")
def bind_columns(dots: Dots) -> Value:
    """Joins sparse matrices and vectors side by side."""
    return _bound("cbind", dots)


@builtin("..., deparse.level = 1", method=("rbind", *_CLASSES), ignore="deparse.level")
def bind_rows(dots: Dots) -> Value:
    """Joins sparse matrices and vectors one below another."""
    return _bound("rbind", dots)


def _slots(x: Value) -> dict[str, Value]:
    """The compressed-column form."""
    values = as_matrix(x)
    columns, rows = np.nonzero(_stored(values).T)
    starts = np.searchsorted(columns, np.arange(values.shape[1] + 1))
    labels = attr(x, "dimnames") or make_list([None, None])
    parts = {"i": rows, "p": starts, "Dim": attr(x, "dim"), "Dimnames": labels, "x": values[rows, columns] + 0.0}
    return dict(make_list(parts | {"factors": make_list([])}).items())


@builtin("object, name", method=("@", "dgCMatrix"))
def slot(object_: Vector, name: str) -> Value:
    """A part of the compressed-column form of a sparse matrix: i, p, Dim, Dimnames or x."""
    slots = _slots(object_)
    if name not in slots:
        raise RError(f'no slot of name "{name}" for this object of class "dgCMatrix"')
    return slots[name]


@builtin("object, ...", method=("str", "dgCMatrix"), visible=False)
def structure(object_: Vector, dots: Dots) -> None:
    """Shows the compressed-column form of a sparse matrix."""
    formal = S4Object(
        {name: box(part) for name, part in _slots(object_).items()} | {"class": _class_named("dgCMatrix")}
    )
    call_function(library_function("str.default"), [formal, *dots], ["", *dots.names])


@builtin("object, ...", method=("summary", "dgCMatrix"))
def summary_sparse(object_: Vector) -> Value:
    """The row, column and value of each element that is stored."""
    values = as_matrix(object_)
    columns, rows = np.nonzero(_stored(values).T)
    entries = {"i": rows + 1, "j": columns + 1, "x": values[rows, columns] + 0.0}
    table = make_frame(entries, None, ("sparseSummary", "data.frame"))
    return with_attrs(table, {"header": f"{_title(object_)}, with {len(rows)} entries"})


@builtin("x, ...", method=("print", "sparseSummary"), visible=False)
def print_sparse_summary(x: Value) -> Value:
    """Prints the elements of a sparse matrix that are not zero."""
    rcall("writeLines", attr(x, "header") or strings([]))
    rcall("print", with_class(x, "data.frame"))
    return x
