"""Compare `model.matrix`, `summary` and `anova` with GNU R's on seeded random formulas and data.

usage: python tools/random_designs.py --r "COMMAND THAT RUNS Rscript" [--count 1000] [--seed 1]

Designs mix numeric, factor, ordered, text and logical variables, every formula operator, transforms, missing
values, weights, subsets, contrasts and aliased columns. Exits 1 unless every printout is R's, byte for byte.
"""

from __future__ import annotations

import argparse
import difflib
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from rlite import Session

MARK = "#### design"
FACTORS = ["f", "g", "o", "s", "b"]
NUMBERS = ["x", "z", "u", "x", "z", "twin", "log(u)", "I(x^2)", "poly(u, 2)", "scale(z)", "cbind(u, z)"]

# The matrix is rounded because orthogonal polynomials hold rounding error where they should hold zero.
REPORT = """report <- function(fit) tryCatch(suppressWarnings({
  print(round(model.matrix(fit), 6))
  print(summary(fit))
  print(anova(fit))
}), error = function(e) cat("error:", conditionMessage(e), "\\n"))
"""


def column(rng: random.Random, values: list[str], missing: float) -> str:
    return "c(" + ", ".join("NA" if rng.random() < missing else value for value in values) + ")"


def random_data(rng: random.Random) -> str:
    rows, missing = rng.randint(60, 90), rng.choice([0, 0, 0.02])

    def numbers(low: float, high: float, missing: float = missing) -> str:
        return column(rng, [repr(rng.uniform(low, high)) for _ in range(rows)], missing)

    def labels(levels: str) -> str:
        weights = [rng.uniform(0.3, 1) for _ in levels]
        return column(rng, [f'"{level}"' for level in rng.choices(levels, weights, k=rows)], missing)

    return f"""d <- data.frame(y = {numbers(-5, 20)}, x = {numbers(-3, 3)}, z = {numbers(10, 50)},
      u = {numbers(1, 9, 0)},
      w = {numbers(0.5, 3, 0)}, f = factor({labels("abc")}), g = factor({labels("pq")}, levels = c("q", "p", "r")),
      o = ordered({labels("lmn")}), s = {labels("Aab")}, b = {labels("TF")} == "T")
    d$twin <- 2 * d$x - d$z\nd$w[{rng.choice([0, 0, 3])}] <- 0\n"""


def random_term(rng: random.Random) -> str:
    a, b, c = (rng.choice(rng.choice([FACTORS, NUMBERS])) for _ in range(3))
    shapes = [a, a, a, f"{a}:{b}", f"{a} * {b}", f"{a}/{b}", f"{a} %in% {b}", f"{a}:{b}:{c}"]
    return rng.choice([*shapes, f"({a} + {b} + {c})^2", f"({a} + {b}):{c}", f"{a} * {b} - {a}"])


def random_design(rng: random.Random) -> str:
    terms = [random_term(rng) for _ in range(rng.randint(1, 3))]
    formula = " + ".join(terms) + rng.choice(["", "", "", "", " - 1", " + 0", " + offset(u/2)"])
    extras = rng.choices(["", "", ", weights = w"]) + rng.choices(["", "", "", ", subset = u > 2"])
    extras += rng.choices(["", "", "", ", na.action = na.exclude"])
    coding = rng.choice(["treatment", "treatment", "sum", "helmert", "SAS"])
    return (
        f'{random_data(rng)}options(contrasts = c("contr.{coding}", "contr.poly"))\n'
        f"report(lm(y ~ {formula}, data = d{''.join(extras)}))\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--r", required=True, help="the command that runs Rscript")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=3, help="how many differences to print")
    args = parser.parse_args()
    designs = [random_design(random.Random(f"{args.seed} {number}")) for number in range(args.count)]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "designs.R")
        script.write_text(REPORT + "".join(f'cat("{MARK}")\n{design}' for design in designs))
        run = subprocess.run([*shlex.split(args.r), str(script)], text=True, capture_output=True, check=True)
    session, failures = Session(), 0
    session.run(REPORT)
    for design, expected in zip(designs, run.stdout.split(MARK)[1:], strict=True):
        if (actual := session.run(design)) != expected:
            failures += 1
            if failures <= args.show:
                changes = difflib.unified_diff(
                    expected.splitlines(), actual.splitlines(), "R", "rlite", n=0, lineterm=""
                )
                print(*design.splitlines()[-2:], *list(changes)[:14], "", sep="\n")
    print(f"{args.count - failures} of {args.count} designs match")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
