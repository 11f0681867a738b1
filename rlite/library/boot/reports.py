"""The printout and the plot of a bootstrap."""

from __future__ import annotations

from rlite.evaluator import Doubles, Integers, builtin, print_default, rcall, write, write_lines
from rlite.library.boot.resampling import replicates_at, resampled_indices
from rlite.values import Array, List, Value, as_doubles, as_float, as_str, factor_codes, make_matrix
from rlite.values.arrays import np

_TITLES = {
    "ordinary": ("ORDINARY NONPARAMETRIC BOOTSTRAP", "STRATIFIED BOOTSTRAP"),
    "parametric": ("PARAMETRIC BOOTSTRAP", "PARAMETRIC BOOTSTRAP"),
    "balanced": ("BALANCED BOOTSTRAP", "STRATIFIED BALANCED BOOTSTRAP"),
    "permutation": ("DATA PERMUTATION", "STRATIFIED DATA PERMUTATION"),
}


def _importance_moments(x: List, t: Array, original: float) -> list[float]:
    """Bias and standard error under equal chances, and the plain mean, of replicates drawn with weights."""
    strata = factor_codes(rcall("factor", x.get("strata")))
    ratios = 1 / (np.bincount(strata)[strata] * as_doubles(x.get("weights")))
    w = ratios[resampled_indices(x)].prod(axis=1)
    mean = w @ t / w.sum()
    return [mean - original, np.sqrt(w @ np.square(t - mean) / w.sum()), t.mean()]


@builtin("x, digits = NULL, index = NULL, ...", method=("print", "boot"), visible=False)
def print_boot(x: List, digits: int | None, index: Integers | None) -> Value:
    """Prints each statistic with its bootstrap bias and standard error."""
    tags, originals = x.get("call").tags or (), as_doubles(x.get("t0"))
    title, weighted = _TITLES[as_str(x.get("sim"))]["strata" in tags], "weights" in tags
    title = "STRATIFIED " * ("strata" in tags) + "WEIGHTED BOOTSTRAP" if weighted else title
    write(f"\n{title}\n\n\nCall:\n")
    rcall("dput", x.get("call"), control=None)
    write("\n\nBootstrap Statistics :\n")
    rows, labels, empty = [], [], []
    for place in range(1, len(originals) + 1) if index is None else index.tolist():
        t, original = replicates_at(x, place), originals[place - 1]
        known = t[~np.isnan(t)]
        if not len(known):
            empty.append(f"WARNING: All values of t{place}* are NA")
            continue
        moments = [as_float(rcall("mean", known)) - original, as_float(rcall("sd", known))]
        rows.append([original, *(_importance_moments(x, t, original) if weighted else moments)])
        labels.append(f"t{place}*")
    if rows:
        columns = ["original", " bias  ", " std. error", " mean(t*)"][: len(rows[0])]
        print_default(make_matrix(np.array(rows), labels, columns), digits=digits)
    write_lines(empty)
    return x


@builtin(
    'x, index = 1, t0 = NULL, t = NULL, jack = FALSE, qdist = "norm", nclass = NULL, df, ...',
    method=("plot", "boot"),
    visible=False,
)
def plot_boot(
    x: List, index: int, t0: float | None, t: Doubles | None, qdist: str, nclass: int | None, df: float | None
) -> Value:
    """Draws a histogram and a quantile plot of the replicates."""
    if t is None:
        t, t0 = replicates_at(x, index), as_doubles(x.get("t0"))[index - 1] if t0 is None else t0
    t = np.sort(t[np.isfinite(t)])
    if not len(t) or t[0] == t[-1]:
        print_default(f"All values of t* are equal to  {as_str(rcall('mean', t))}")
        return x
    width = np.ptp(t) / (nclass or min(max(-(-len(t) // 25), 10), 100))
    anchor = t[0] if t0 is None else t0
    steps = np.arange(np.floor((t[0] - anchor) / width), np.ceil((t[-1] - anchor) / width) + 1)
    saved = rcall("par", mfrow=[1, 2])
    rcall("hist", t, breaks=anchor + width * steps, probability=True, xlab="t*", main="Histogram of t")
    rcall("abline", v=t0, lty=2)
    levels = np.arange(1, len(t) + 1) / (len(t) + 1)
    if qdist == "chisq":
        df = t.mean() if df is None else df
        rcall("plot", rcall("qchisq", levels, df), t, xlab=f"Quantiles of Chi-squared({df:g})", ylab="t*")
        rcall("abline", 0.0, 1.0, lty=2)
    else:
        rcall("plot", rcall("qnorm", levels), t, xlab="Quantiles of Standard Normal", ylab="t*")
        rcall("abline", t.mean(), t.std(ddof=1), lty=2)
    rcall("par", saved)
    return x
