"""Count the correct digits of `lm` on NIST's certified linear regressions, as a Markdown table.

usage: python tools/nist_accuracy.py FOLDER [--r "COMMAND THAT RUNS Rscript"]

With `--r`, exits 1 unless every problem has ten correct digits or at most one fewer than R.
"""

from __future__ import annotations

import argparse
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

from rlite import Session

CERTIFIED_DIGITS = 15
ENOUGH_DIGITS = 10
DATA_LINE = 60


def read_problem(path: Path) -> tuple[str, list[float], list[float]]:
    """R code that prints the estimates and then their standard errors, and the certified values of each."""
    lines = path.read_text().splitlines()
    certified = [line.split() for line in lines[:DATA_LINE] if re.match(r"\s+B\d+\s", line)]
    y, *predictors = zip(*(line.split() for line in lines[DATA_LINE:] if line.strip()))
    columns = ", ".join(f"c({', '.join(column)})" for column in predictors)
    has_intercept = certified[0][0] == "B0"
    powers = f"x <- outer(x[, 1], 1:{len(certified) - has_intercept}, `^`)" if len(predictors) == 1 else ""
    code = f"""y <- c({", ".join(y)})\nx <- cbind({columns})\n{powers}
        fit <- lm(y ~ {int(has_intercept)} + x, tol = 1e-10)
        cat(sprintf("%.17g", suppressWarnings(coef(summary(fit)))[, 1:2]))"""
    return code, [float(row[1]) for row in certified], [float(row[2]) for row in certified]


def correct_digits(found: list[float], certified: list[float]) -> float:
    """The least log relative error; absolute where the certified value is zero."""
    worst = max(abs(a - b) / (abs(b) or 1) for a, b in zip(found, certified, strict=True))
    return min(-math.log10(worst), CERTIFIED_DIGITS) if worst else CERTIFIED_DIGITS


def score(output: str, estimates: list[float], errors: list[float]) -> list[float]:
    numbers = [float(word) for word in output.split()]
    return [correct_digits(numbers[: len(estimates)], estimates), correct_digits(numbers[len(estimates) :], errors)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NIST's .dat files")
    parser.add_argument("--r", help="the command that runs Rscript, to score R too")
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.dat"))
    if not paths:
        parser.error(f"no .dat files in {args.folder}")
    headers = ["problem", "estimates", "standard errors", *(["R's estimates", "R's standard errors"] * bool(args.r))]
    print("| " + " | ".join(headers) + " |\n" + "|---" * len(headers) + "|")
    short = []
    for path in paths:
        code, estimates, errors = read_problem(path)
        digits = score(Session().run(code), estimates, errors)
        if args.r:
            run = subprocess.run([*shlex.split(args.r), "-"], input=code, text=True, capture_output=True, check=True)
            theirs = score(run.stdout, estimates, errors)
            short += [path.stem] * any(own < min(ENOUGH_DIGITS, other - 1) for own, other in zip(digits, theirs))
            digits += theirs
        print(f"| {path.stem} | " + " | ".join(f"{count:.1f}" for count in digits) + " |")
    if short:
        print("short of the target:", ", ".join(short), file=sys.stderr)
    return bool(short)


if __name__ == "__main__":
    sys.exit(main())
