"""Themes: their elements, the complete themes, and inheritance from one element to another."""

from __future__ import annotations

import re
from typing import Any

from rlite.evaluator import Context, LazyDots, builtin, force, session_state, write_lines
from rlite.library.ggplot2.objects import Fields, fields, named_arguments, standard_name
from rlite.library.grid.units import make_unit
from rlite.library.rlang.errors import abort
from rlite.values import (
    List,
    Value,
    as_float,
    as_strings,
    attr,
    class_of,
    combine,
    inherits,
    make_list,
    with_attr,
    with_class,
)

_PARENTS = {
    **dict.fromkeys(["title", "axis.text", "legend.text", "strip.text"], "text"),
    **dict.fromkeys(["axis.title", "legend.title", "plot.title", "plot.subtitle", "plot.caption", "plot.tag"], "title"),
    **dict.fromkeys(["axis.line", "axis.ticks", "panel.grid"], "line"),
    **{f"{part}.background": "rect" for part in ("panel", "plot", "legend", "strip", "legend.box")},
    "panel.border": "rect",
    "legend.key": "panel.background",
    "legend.key.width": "legend.key.size",
    "legend.key.height": "legend.key.size",
}
_ELEMENT_FORMALS = {
    "text": "family, face, colour, size, hjust, vjust, angle, lineheight, color, margin, debug, inherit.blank, ...",
    "line": "colour, linewidth, linetype, lineend, color, linejoin, arrow, arrow.fill, inherit.blank, size, ...",
    "rect": "fill, colour, linewidth, linetype, color, linejoin, inherit.blank, size, ...",
    "blank": "",
}


def _parent(name: str) -> str | None:
    suffix = re.search(r"\.(x|y|major|minor|top|bottom|left|right)$", name)
    return _PARENTS.get(name) or (name[: suffix.start()] if suffix else None)


def element(kind: str, **properties: Any) -> List:
    return make_list(properties, classes=(f"ggplot2::element_{kind}", f"element_{kind}", "element"))


def _declare_element(kind: str, formals: str) -> None:
    names = [name for name in formals.split(", ") if name not in ("", "...")]

    @builtin(formals, name=f"element_{kind}", ignore=" ".join(names))
    def make_element(context: Context) -> List:
        """How a part of a plot that is not data looks; element_blank() leaves it out."""
        given = {standard_name(name): force(context.argument(name)) for name in names if context.supplied(name)}
        if kind != "text" and "size" in given:
            given.setdefault("linewidth", given.pop("size"))
        return element(kind, **{name: item for name, item in given.items() if item is not None})


for _kind, _formals in _ELEMENT_FORMALS.items():
    _declare_element(_kind, _formals)


@builtin("x")
def rel(x: Value) -> Value:
    """A size as a multiple of the parent element's."""
    return with_class(x, "rel")


@builtin("x, ...", method=("print", "rel"), visible=False)
def print_rel(x: Value) -> Value:
    """Shows a relative size."""
    write_lines(["[1] " + " ".join(f"{text} *" for text in as_strings(x))])
    return x


@builtin('t = 0, r = 0, b = 0, l = 0, unit = "pt", ...')
def margin(t: Value, r: Value, b: Value, l_: Value, unit: str) -> Value:
    """The room at the top, right, bottom and left of an element."""
    return make_unit(combine([t, r, b, l_], None), [unit])


def _theme(elements: Fields, complete: bool = False) -> List:
    return with_attr(make_list(elements, classes=("theme", "ggplot2::theme", "gg", "S7_object")), "complete", complete)


def _root(name: str) -> str:
    parent = _parent(name)
    return name if parent is None else _root(parent)


@builtin("..., complete = FALSE, validate = TRUE", ignore="validate")
def theme(dots: LazyDots, complete: bool) -> List:
    """Changes how the parts of a plot that are not data look."""
    return _theme(named_arguments(dots), complete)


def check_theme(whole: Value) -> None:
    for name, item in whole.items():
        kind = _root(name).replace("title", "text")
        if kind in _ELEMENT_FORMALS and item is not None and not inherits(item, f"element_{kind}", "element_blank"):
            raise abort(f"The `{name}` theme element must be a <element_{kind}> object.")


def add_themes(old: Value, new: Value) -> List:
    if attr(new, "complete") is not None and attr(new, "complete").data[0]:
        return new
    elements = fields(old)
    for name, item in new.items():
        if inherits(item, "element") and class_of(item) == class_of(elements.get(name)):
            item = make_list(fields(elements[name]) | fields(item), classes=class_of(item))
        elements[name] = item
    return _theme(elements, attr(old, "complete") is not None and bool(attr(old, "complete").data[0]))


@builtin("e1, e2", name="%+replace%")
def replace_elements(e1: List, e2: List) -> List:
    """A theme with whole elements replaced by another's."""
    return make_list(fields(e1) | fields(e2)).replace_attrs(e1.attrs | make_list(fields(e1) | fields(e2)).attrs)


def resolve(elements: Fields, name: str) -> Any:
    """An element's properties with what it inherits, or `None` if it is blank; other settings as they are."""
    own, parent = elements.get(name), _parent(name)
    if inherits(own, "element_blank"):
        return None
    if own is not None and not inherits(own, "element"):
        return own
    inherited = resolve(elements, parent) if parent else None
    if own is None or (parent and inherited is None and own.get("inherit.blank")):
        return inherited
    if not isinstance(inherited, dict):
        root = _root(name)
        inherited = fields(_grey(11, "", 0.5, 0.5).get(root))
    properties = inherited | fields(own)
    for key, item in fields(own).items():
        if inherits(item, "rel"):
            properties[key] = as_float(item) * as_float(inherited.get(key, 1.0))
    return properties


def _text(**properties: Any) -> List:
    return element("text", **properties, **{"inherit.blank": True})


def _line(colour: Any = None, width: float = 1) -> List:
    return element("line", **({"colour": colour} if colour else {}), linewidth=rel(width), **{"inherit.blank": True})


def _rect(fill: str, colour: str = "transparent", width: float = 1) -> List:
    return element("rect", fill=fill, colour=colour, linewidth=rel(width), **{"inherit.blank": True})


def _grey(size: float, family: str, line: float, border: float) -> Fields:
    return {
        "line": element("line", colour="black", linewidth=line, linetype=1.0),
        "rect": element("rect", fill="white", colour="black", linewidth=border, linetype=1.0),
        "text": element("text", family=family, face="plain", colour="black", size=size, angle=0.0),
        "axis.line": element("blank"),
        "axis.text": _text(size=rel(0.8), colour="grey30"),
        "axis.ticks": _line("grey20"),
        "axis.title.y": _text(angle=90.0),
        "legend.background": _rect("white"),
        "legend.key.size": make_unit(1.2, ["lines"]),
        "legend.text": _text(size=rel(0.8)),
        "legend.position": "right",
        "panel.background": _rect("grey92"),
        "panel.border": element("blank"),
        "panel.grid": _line("white"),
        "panel.grid.minor": _line(width=0.5),
        "panel.spacing": make_unit(size / 2, ["pt"]),
        "strip.background": _rect("grey85"),
        "strip.text": _text(size=rel(0.8), colour="grey10"),
        "strip.text.y": _text(angle=-90.0),
        "plot.background": _rect("white", "white"),
        "plot.title": _text(size=rel(1.2), hjust=0.0),
        "plot.subtitle": _text(hjust=0.0),
        "plot.caption": _text(size=rel(0.8), hjust=1.0),
        "plot.tag": _text(size=rel(1.2)),
        "plot.margin": make_unit([size / 2] * 4, ["pt"]),
    }


def _departures(name: str) -> Fields:
    """How a complete theme differs from the grey one."""

    def blank(names: str) -> Fields:
        return dict.fromkeys(names.split(), element("blank"))

    def framed(border: str, grid: str, strip: List, width: float = 1) -> Fields:
        return {
            "panel.background": _rect("white"),
            "panel.border": _rect("transparent", border),
            "panel.grid": _line(grid, width),
            "strip.background": strip,
        }

    def strip_text(colour: str) -> Fields:
        return {"strip.text": _text(size=rel(0.8), colour=colour)}

    plain = framed("grey20", "grey92", _rect("grey85", "grey20"))
    bare = blank("axis.ticks legend.background legend.key panel.background panel.border strip.background")
    inked = {"axis.text": _text(size=rel(0.8), colour="black"), "axis.ticks": _line("black")}
    ruled = {"axis.line": _line("black"), "strip.background": _rect("white", "black", 2)}
    dark = {
        "panel.background": _rect("grey50"),
        "panel.grid": _line("grey42", 0.5),
        "strip.background": _rect("grey15"),
    }
    pale_ticks = {"axis.ticks": _line("grey70", 0.5)}
    return {
        "bw": plain,
        "test": plain | blank("panel.grid"),
        "linedraw": framed("black", "black", _rect("black"), 0.1) | inked | strip_text("white"),
        "light": framed("grey70", "grey87", _rect("grey70"), 0.5) | pale_ticks | strip_text("white"),
        "dark": dark | strip_text("grey90"),
        "minimal": plain | bare,
        "classic": plain | blank("panel.border panel.grid") | inked | ruled,
        "void": bare | blank("axis.text axis.title panel.grid"),
    }.get(name, {})


@builtin(
    'base_size = 11, base_family = "", header_family = NULL, base_line_size = base_size/22, '
    'base_rect_size = base_size/22, ink = "black", paper = "white", accent = "#3366FF"',
    name=tuple(
        f"theme_{name}"
        for name in ["grey", "gray", "bw", "test", "linedraw", "light", "dark", "minimal", "classic", "void"]
    ),
)
def complete_theme(
    base_size: float,
    base_family: str,
    header_family: Value,
    base_line_size: float,
    base_rect_size: float,
    context: Context,
) -> List:
    """A complete theme."""
    elements = _grey(base_size, base_family, base_line_size, base_rect_size)
    headers = {} if header_family is None else {"title": _text(family=header_family)}
    return _theme(elements | _departures(context.generic.removeprefix("theme_")) | headers, True)


class ActiveTheme:
    def __init__(self) -> None:
        self.theme = _theme(_grey(11, "", 0.5, 0.5), True)


@builtin("", name=("theme_get", "get_theme"))
def theme_get() -> List:
    """The theme that plots start from."""
    return session_state(ActiveTheme).theme


@builtin("new = NULL", name=("theme_set", "set_theme"), visible=False)
def theme_set(new: Value) -> List:
    """Chooses the theme that plots start from, and gives the former one."""
    if new is not None and not inherits(new, "theme"):
        raise abort("`new` must be a <theme> object.")
    old = theme_get()
    session_state(ActiveTheme).theme = ActiveTheme().theme if new is None else new
    return old


@builtin("...", name=("theme_update", "update_theme"), visible=False)
def theme_update(dots: LazyDots) -> List:
    """Changes properties in the theme that plots start from."""
    return theme_set(add_themes(theme_get(), theme(dots, False)))


@builtin("...", name=("theme_replace", "replace_theme"), visible=False)
def theme_replace(dots: LazyDots) -> List:
    """Replaces elements of the theme that plots start from."""
    return theme_set(replace_elements(theme_get(), theme(dots, False)))


def plot_theme(own: Value) -> Fields:
    """The elements that a plot with theme `own` is drawn in."""
    whole = add_themes(theme_get(), own)
    check_theme(whole)
    return fields(ActiveTheme().theme) | fields(whole)
