"""Split screens: regions of the page, each with graphical parameters of its own."""

from __future__ import annotations

from rlite.evaluator import Integers, Invisible, builtin
from rlite.library.graphics.arguments import Args
from rlite.library.graphics.canvas import Canvas, Layout, canvas
from rlite.library.graphics.shapes import mark_polygons
from rlite.values import Array, RError, Value, as_matrix, dim_of, integers
from rlite.values.arrays import np


def _enter(paper: Canvas, number: int) -> None:
    if number not in paper.screens:
        raise RError("invalid screen number")
    if paper.screen in paper.screens:
        paper.screens[paper.screen] = paper.pars, paper.fixed
    paper.screen, (paper.pars, paper.fixed) = number, paper.screens[number]
    paper.layout, paper.figure, paper.pars["new"] = Layout.grid(1, 1), 1, True
    paper.measure()


def _blank(paper: Canvas) -> None:
    left, right, bottom, top = paper.frame
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    mark_polygons([corners], Args().but(col=paper.pars["bg"], border=False, xpd=True))
    paper.pars["new"] = True


def _shares(figs: Value) -> Array:
    """A row for each new screen: its left, right, bottom and top."""
    numbers = as_matrix(figs)
    if dim_of(figs) is not None:
        if numbers.shape[1] != 4 or not len(numbers) or not ((numbers >= 0) & (numbers <= 1)).all():
            raise RError("'figs' must be a vector or a matrix with 4 columns")
        return numbers
    if numbers.size != 2 or not ((numbers >= 1) & (numbers < 100)).all():
        raise RError("'figs' must be a vector or a matrix with 4 columns")
    rows, columns = numbers.ravel().astype(int)
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.column_stack([column / columns, (column + 1) / columns, 1 - (row + 1) / rows, 1 - row / rows])


def _numbers(paper: Canvas) -> Value:
    return integers(sorted(paper.screens)) if paper.screens else False


@builtin("figs, screen, erase = TRUE", name="split.screen")
def split_screen(figs: Value | None, screen: int | None, erase: bool) -> Value:
    """Divides the page, or one screen, into screens, and gives their numbers."""
    paper = canvas()
    if figs is None:
        return _numbers(paper)
    shares = _shares(figs)
    if paper.screens:
        _enter(paper, paper.screen if screen is None else screen)
        left, right, bottom, top = paper.fixed["fig"]
        shares = np.repeat([left, bottom], 2) + shares * np.repeat([right - left, top - bottom], 2)
        if erase:
            _blank(paper)
    else:
        paper.screens_replaced = dict(paper.pars), dict(paper.fixed)
        if erase or paper.page is None:
            paper.new_plot()
    numbers = [n for n in range(1, len(paper.screens) + len(shares) + 1) if n not in paper.screens][: len(shares)]
    for number, region in zip(numbers, shares.tolist()):
        paper.screens[number] = dict(paper.pars), paper.fixed | {"fig": region}
    _enter(paper, numbers[0])
    return integers(numbers)


@builtin("n, new = TRUE")
def screen(n: int | None, new: bool) -> Value:
    """Chooses the screen to draw in, or tells which it is."""
    paper = canvas()
    if not paper.screens or n is None:
        return paper.screen or False
    _enter(paper, n)
    if new:
        _blank(paper)
    return Invisible(n)


@builtin("n", name="erase.screen")
def erase_screen(n: int | None) -> Value:
    """Paints over a screen with the background colour."""
    paper, before = canvas(), canvas().screen
    if not paper.screens:
        return False
    _enter(paper, before if n is None else n)
    _blank(paper)
    _enter(paper, before)
    return Invisible(None)


@builtin("n, all.screens = FALSE", name="close.screen")
def close_screen(n: Integers | None, all_screens: bool) -> Value:
    """Removes screens, and gives the numbers of those that are left."""
    paper = canvas()
    if not paper.screens or (n is None and not all_screens):
        return _numbers(paper)
    closed = paper.screens if all_screens or n is None else n
    paper.screens = {number: kept for number, kept in paper.screens.items() if number not in closed}
    if not paper.screens:
        paper.screen, (paper.pars, paper.fixed) = 0, paper.screens_replaced
        paper.measure()
        return Invisible(None)
    if paper.screen not in paper.screens:
        _enter(paper, min(paper.screens, key=lambda number: (number < paper.screen, number)))
    return _numbers(paper)
