"""Statistics that fit or evaluate something: smoothers, functions, ellipses and contours."""

from __future__ import annotations

from rlite.evaluator import Promise, call_function, current, evaluate_text, library_function, lookup_function, rcall
from rlite.library.ggplot2.stat_protocol import Setting
from rlite.library.ggplot2.table import Table, concatenate
from rlite.library.grdevices.coordinates import contour_tracer
from rlite.library.rlang.errors import abort
from rlite.numerics.descriptive import quantiles
from rlite.numerics.plot_smoothers import regression_quantile, shrinkage_spline, t_covariance
from rlite.syntax import deparse
from rlite.values import (
    Array,
    Env,
    List,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_list,
    as_matrix,
    as_strings,
    inherits,
    make_factor,
    make_frame,
    to_value,
    unsupported,
    warn,
)
from rlite.values.arrays import np

_LARGE_GROUP = 1000


def _formula(setting: Setting) -> Value:
    given, home = setting["formula"], current().global_env
    return evaluate_text("y ~ x", home) if given is None else rcall("as.formula", given, env=home)


def _grid(table: Table, setting: Setting, points: int) -> Array:
    if setting["xseq"] is not None:
        return as_doubles(setting["xseq"])
    if setting.x.is_discrete:
        return np.unique(table["x"])
    ends = setting.x.dimension() if setting.flag("fullrange") else (table["x"].min(), table["x"].max())
    return np.linspace(*ends, int(setting.number("n", points)))


def _fit(method: Value, table: Table, setting: Setting) -> Value:
    home = current().global_env
    extra = dict(as_list(setting["method.args"]).items())
    if type(method) is str:
        method = lookup_function(method, home) or library_function(method)
    if getattr(method, "name", "") == "loess":
        extra.setdefault("span", setting.number("span", 0.75))
    scope = Env(home, {"data": table.changed(weight=table.get("weight", 1.0)).to_frame()})
    given = {"data": Promise(Symbol("data"), scope), "weights": Promise(Symbol("weight"), scope)} | extra
    return call_function(method, [_formula(setting), *given.values()], ["", *given], scope, "method")


def _band(x: Array, y: Array, error: Array, multiple: float) -> Table:
    return Table({"x": x, "y": y, "ymin": y - multiple * error, "ymax": y + multiple * error, "se": error})


def smooth(table: Table, setting: Setting) -> Table:
    if len(np.unique(table["x"])) < 2:
        return Table()
    method, x, tail = setting["method"], _grid(table, setting, 80), (1 + setting.number("level", 0.95)) / 2
    if method is None or method == "auto":
        largest = max(len(rows) for panel in setting.layer.split("PANEL") for rows in panel.rows_by("group"))
        method = "loess" if largest < _LARGE_GROUP else "gam"
    if (
        method == "gam"
        and setting["formula"] is not None
        and "s(" not in deparse(setting["formula"]).replace("bs(", "").replace("ns(", "")
    ):
        method = "glm" if setting["method.args"] is not None else "lm"
    if method == "gam":
        return _spline(table, setting, x, tail)
    model, new = _fit(method, table, setting), make_frame({"x": x})
    link = rcall("family", model).get("linkinv") if inherits(model, "glm") else None
    if not setting.flag("se", True):
        band = Table({"x": x, "y": as_doubles(rcall("predict", model, newdata=new))})
    else:
        found = rcall("predict", model, newdata=new, **{"se" if inherits(model, "loess") else "se.fit": True})
        if not isinstance(found, List):
            raise abort("$ operator is invalid for atomic vectors")
        multiple = as_float(rcall("qnorm", tail) if link else rcall("qt", tail, found.get("df")))
        band = _band(x, as_doubles(found.get("fit")), as_doubles(found.get("se.fit")), multiple)
    curves = [name for name in ("y", "ymin", "ymax") if link and name in band]
    return band.changed(**{name: as_doubles(call_function(link, [to_value(band[name])])) for name in curves})


def _spline(table: Table, setting: Setting, x: Array, tail: float) -> Table:
    written = "y ~ s(x)" if setting["formula"] is None else deparse(setting["formula"])
    if written not in ("y ~ s(x)", 'y ~ s(x, bs = "cs")', 'y ~ s(x, bs = "cr")') or setting["method.args"] is not None:
        raise unsupported('method = "gam" with another model than y ~ s(x)')
    if len(np.unique(table["x"])) < 10:
        raise abort("x has insufficient unique values to support 10 knots: reduce k.")
    y, error, _ = shrinkage_spline(table["x"], table["y"], table.get("weight", np.ones(table.size)), x)
    band = _band(x, y, error, as_float(rcall("qnorm", tail)))
    return band if setting.flag("se", True) else band.drop("ymin", "ymax", "se")


def _numbered(parts: list[Table], source: Table) -> Table:
    """Each part as a group of its own, apart from the parts of the source's other groups."""
    first = max(int(source["group"][0]), 0) * 10_000 + 1
    return concatenate([part.changed(piece=at + 1, group=first + at) for at, part in enumerate(parts)])


def quantile_lines(table: Table, setting: Setting) -> Table:
    if setting.text("method", "rq") != "rq":
        raise unsupported(f'method = "{setting.text("method")}" of stat_quantile()')
    x, frame = _grid(table, setting, 100), rcall("model.frame", _formula(setting), table.to_frame())
    terms = rcall("delete.response", rcall("terms", frame))
    design, wanted = (
        as_matrix(rcall("model.matrix", terms, data)) for data in (table.to_frame(), make_frame({"x": x}))
    )
    weights = table.get("weight", np.ones(table.size))
    levels = [0.25, 0.5, 0.75] if setting["quantiles"] is None else as_doubles(setting["quantiles"]).tolist()
    fits = [
        regression_quantile(design * weights[:, None], as_doubles(frame.data[0]) * weights, level) for level in levels
    ]
    return _numbered([Table({"x": x, "quantile": level, "y": wanted @ fit}) for level, fit in zip(levels, fits)], table)


def function(table: Table, setting: Setting) -> Table:
    scale = setting.x
    ends = scale.dimension() if setting["xlim"] is None else scale.transform.forward(as_doubles(setting["xlim"]))
    x = np.linspace(ends[0], ends[-1], int(setting.number("n", 101)))
    y = as_doubles(setting.call(setting["fun"], scale.transform.inverse(x), "args"))
    if len(y) not in (1, len(x)):
        raise abort(f"Can't recycle `x` (size {len(x)}) to match `y` (size {len(y)}).")
    return Table({"x": x, "y": setting.y.transform.forward(y)})


def ellipse(table: Table, setting: Setting) -> Table:
    points, kind, level = (
        np.column_stack([table["x"], table["y"]]),
        setting.text("type", "t"),
        setting.number("level", 0.95),
    )
    if table.size < 4:
        return Table()
    centre, scatter = t_covariance(points) if kind == "t" else (points.mean(axis=0), np.cov(points.T))
    if np.linalg.det(scatter) <= 0:
        raise abort("the leading minor of order 2 is not positive")
    shape = (
        np.eye(2) * level
        if kind == "euclid"
        else np.linalg.cholesky(scatter).T * np.sqrt(2 * as_float(rcall("qf", level, 2, table.size - 1)))
    )
    angles = np.linspace(0, 2 * np.pi, int(setting.number("segments", 51)) + 1)
    x, y = (centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ shape).T
    return Table({"x": x, "y": y})


def _levels(low: float, high: float, setting: Setting) -> Array:
    if setting["breaks"] is not None:
        return as_doubles(setting["breaks"])
    width = setting.number("binwidth")
    if setting["bins"] is not None:
        grain = 10.0 ** (np.floor(np.log10(high - low)) - 1)
        low, high = np.floor(low / grain) * grain, np.ceil(high / grain) * grain
        width = (high - low) / max(setting.number("bins") - 1, 1)
        width = (
            (high - low) / setting.number("bins")
            if np.ceil(high / width) - np.floor(low / width) < setting.number("bins")
            else width
        )
    if width is None:
        return as_doubles(rcall("pretty", [low, high], 10))
    return np.arange(np.floor(low / width), np.ceil(high / width) + 1) * width


def _trace(table: Table, levels: Array, filled: bool) -> Table:
    (across, columns), (up, rows) = (np.unique(table[axis], return_inverse=True) for axis in "xy")
    parts = []
    if min(len(across), len(up)) > 1 and len(across) * len(up) <= 50 * table.size:
        heights = np.full((len(across), len(up)), np.nan)
        heights[columns, rows] = table["z"]
        tracer = contour_tracer(across, up, heights)
        if filled:
            texts = as_strings(rcall("format", levels, digits=3, trim=True))
            names = [f"({low}, {high}]" for low, high in zip(texts, texts[1:])]
            for at, (low, high) in enumerate(zip(levels, levels[1:])):
                level = {"level": make_factor(np.array([at]), names, True), "level_low": low, "level_high": high}
                for points, offsets in zip(*tracer.filled(low - 1e-12 * (at == 0), high)):
                    rings = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets.astype(int)))
                    parts.append(
                        Table(
                            level
                            | {
                                "level_mid": (low + high) / 2,
                                "x": points[:, 0],
                                "y": points[:, 1],
                                "subgroup": rings,
                                "nlevel": high / levels[-1],
                            }
                        )
                    )
        else:
            parts = [
                Table({"level": level, "x": line[:, 0], "y": line[:, 1], "nlevel": level / np.abs(levels).max()})
                for level in levels
                for line in tracer.lines(level)
            ]
    if not parts:
        warn("`stat_contour()`: Zero contours were generated")
    return _numbered(parts, table)


def contours(table: Table, setting: Setting, filled: bool = False) -> Table:
    z = setting.layer["z"]
    return _trace(table, _levels(z.min(), z.max(), setting), filled) if np.ptp(z) else Table()


def density_surface(table: Table, setting: Setting) -> Table:
    """A product of normal kernels, with the normal reference bandwidth."""
    size, grids, kernels = int(setting.number("n", 100)), [], []
    for axis, (name, scale) in enumerate(zip("xy", (setting.x, setting.y))):
        values = table[name]
        spread = min(values.std(ddof=1), np.ptp(quantiles(values, np.array([0.25, 0.75]))) / 1.34)
        adjust = 1 if setting["adjust"] is None else np.resize(as_doubles(setting["adjust"]), 2)[axis]
        width = (
            1.06 * spread * len(values) ** -0.2 * adjust
            if setting["h"] is None
            else np.resize(as_doubles(setting["h"]), 2)[axis] / 4
        )
        if not width > 0:
            raise abort("bandwidths must be strictly positive")
        grids.append(np.linspace(*scale.dimension(), size))
        kernels.append(np.exp(-0.5 * (np.subtract.outer(grids[-1], values) / width) ** 2) / width)
    heights = (kernels[1] @ kernels[0].T).ravel() / (2 * np.pi * table.size)
    columns = {"x": np.tile(grids[0], size), "y": np.repeat(grids[1], size), "density": heights}
    return Table(
        columns | {"ndensity": heights / heights.max(), "count": heights * table.size, "level": 1.0, "n": table.size}
    )


def density_contours(table: Table, setting: Setting, filled: bool = False) -> Table:
    if not setting.flag("contour", True):
        return table
    table = table.changed(z=table[setting.text("contour_var", "density")])
    levels, traced = _levels(table["z"].min(), table["z"].max(), setting), []
    for part in table.split("group"):
        lines, kept = (
            _trace(part, levels, filled),
            part.drop("x", "y", "z", "density", "ndensity", "count", "level", "group"),
        )
        traced.append(lines.changed(**kept.take([0]).columns))
    return concatenate(traced)
