"""The sparse matrices that hold coefficients. They are stored whole, and print and index as R's do."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Dots,
    builtin,
    message,
    print_default,
    print_style,
    rcall,
    write,
)
from rlite.formatting.numbers import format_numbers
from rlite.formatting.text import pad_all
from rlite.values import (
    Array,
    Value,
    Vector,
    as_doubles,
    as_matrix,
    attr,
    dim_of,
    dimnames_of,
    inherits,
    make_frame,
    make_list,
    make_matrix,
    strings,
    type_of,
    with_attr,
    with_attrs,
    with_class,
)
from rlite.values.arrays import np

_CLASSES = ("dgCMatrix", "lgCMatrix")
_MOST_NAMED_COLUMNS = 10


def sparse(matrix: Value) -> Value:
    """`matrix` marked as sparse, if it is one of numbers or of logicals."""
    kind = {"double": "dgCMatrix", "logical": "lgCMatrix"}.get(type_of(matrix))
    if kind is None or len(dim_of(matrix) or ()) != 2:
        return with_class(matrix)
    return with_attr(matrix, "class", with_attr(strings([kind]), "package", "Matrix"))


def _dense(value: Value) -> Value:
    return with_class(value) if inherits(value, *_CLASSES) else value


def _cells(column: Array, digits: int, scipen: int) -> list[str]:
    """With a dot for each zero, where the decimal points are."""
    cells = pad_all(format_numbers(column.tolist(), digits, scipen))
    for row in np.flatnonzero(column == 0).tolist():
        point = cells[row].find(".") if "." in cells[row] else cells[row].index("0")
        cells[row] = (" " * point + ".").ljust(len(cells[row]))
    return cells


def _title(x: Value) -> str:
    rows, columns = as_matrix(x).shape
    return f'{rows} x {columns} sparse Matrix of class "{attr(x, "class").data[0]}"'


@builtin("x, digits = NULL, ...", method=("print", *_CLASSES), visible=False)
def print_sparse(x: Vector, digits: int | None) -> Value:
    """Prints a sparse matrix, with a dot for each zero."""
    values, (rows, columns), style = as_matrix(x), dimnames_of(x), print_style(digits=digits)
    write(_title(x) + "\n")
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
def subset_sparse(context: Context) -> Value:
    """Part of a sparse matrix, which is an ordinary vector if it has one row or column."""
    return sparse(context.next_method())


@builtin("x, ...", method=("as.matrix", *_CLASSES))
def as_dense(x: Value) -> Value:
    """An ordinary matrix with the elements of a sparse one."""
    return with_class(x)


@builtin("e1, e2", method=("Ops", *_CLASSES))
def operate(context: Context) -> Value:
    """Arithmetic and comparisons on sparse matrices."""
    return sparse(context.next_method())


@builtin("..., deparse.level = 1", name=("cbind.dgCMatrix", "rbind.dgCMatrix"), ignore="deparse.level")
def bind_sparse(dots: Dots, context: Context) -> Value:
    """Joins sparse matrices by columns or by rows."""
    from rlite.evaluator import call_function, library_function

    bind = library_function(context.function.name[:5])
    return sparse(call_function(bind, [_dense(part) for part in dots], dots.tags))


def slots_of(x: Value) -> dict[str, Value]:
    """The compressed-column form."""
    values = as_matrix(x)
    columns, rows = np.nonzero(values.T)
    starts = np.searchsorted(columns, np.arange(values.shape[1] + 1))
    labels = attr(x, "dimnames") or make_list([None, None])
    parts = {"i": rows, "p": starts, "Dim": attr(x, "dim"), "Dimnames": labels, "x": values[rows, columns]}
    return dict(make_list(parts).items())


@builtin("object, name", name="@.dgCMatrix")
def slot(object_: Value, name: str) -> Value:
    """A part of the compressed-column form of a sparse matrix: i, p, Dim, Dimnames or x."""
    from rlite.values import RError

    slots = slots_of(object_)
    if name not in slots:
        raise RError(f'no slot of name "{name}" for this object of class "dgCMatrix"')
    return slots[name]


@builtin("object, ...", method=("summary", "dgCMatrix"))
def summary_sparse(object_: Value) -> Value:
    """The row, column and value of each element that is not zero."""
    columns, rows = np.nonzero(as_matrix(object_).T)
    values = as_doubles(object_)
    table = make_frame(
        {"i": rows + 1, "j": columns + 1, "x": values[values != 0]}, None, ("sparseSummary", "data.frame")
    )
    return with_attrs(table, {"header": f"{_title(object_)}, with {len(rows)} entries"})


@builtin("x, ...", method=("print", "sparseSummary"), visible=False)
def print_sparse_summary(x: Value) -> Value:
    """Prints the elements of a sparse matrix that are not zero."""
    rcall("writeLines", attr(x, "header") or strings([]))
    rcall("print", with_class(x, "data.frame"))
    return x
