"""Times the fitting benchmarks beside the same jobs in statsmodels, which must be installed, with its formulas.

The data have the same size and design, but numpy draws them, so the outputs are not compared.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import RLITE, timed


def bootstrap(random, pd, formulas):
    n = 300
    d = pd.DataFrame({"x1": random.normal(size=n), "x2": random.random(n), "g": random.choice(list("abc"), n)})
    d["y"] = (random.logistic(size=n) < -0.5 + d.x1 + d.x2 + 0.5 * (d.g == "b")).astype(int)
    for _ in range(800):
        formulas.logit("y ~ x1 + x2 + g", d.iloc[random.integers(n, size=n)]).fit(disp=False)


def lm_large(random, pd, formulas):
    n = 1_000_000
    d = pd.DataFrame({f"x{j}": random.random(n) for j in range(1, 20)})
    d["g"] = pd.Categorical.from_codes(random.integers(5, size=n), list("abcde"))
    y = d.g.cat.codes / 4 + random.normal(size=n) + sum(d[f"x{j}"] * j / 10 for j in range(1, 20))
    print(formulas.ols("y ~ " + " + ".join(d), d.assign(y=y)).fit().bse)


def glm_large(random, pd, formulas):
    n = 500_000
    d = pd.DataFrame({f"x{j}": random.uniform(-1, 1, n) for j in range(1, 21)})
    y = random.logistic(size=n) < 0.25 + sum(d[f"x{j}"] * (j - 10) / 20 for j in range(1, 21))
    print(formulas.logit("y ~ " + " + ".join(d), d.assign(y=y.astype(int))).fit(disp=False).params)


JOBS = {job.__name__: job for job in (bootstrap, lm_large, glm_large)}


def do_job(name):
    import numpy as np
    import pandas as pd
    import statsmodels.formula.api as formulas

    JOBS[name](np.random.default_rng(1), pd, formulas)


def print_table():
    here = Path(__file__).resolve()
    print("| benchmark | rlite, s | statsmodels, s | rlite, MB | statsmodels, MB |\n|---" + "|--:" * 4 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in JOBS:
            commands = [[*RLITE, here.parent / "scripts" / f"{name}.R"], [sys.executable, here, name]]
            sides = [[timed(command, folder) for _ in range(3)] for command in commands]
            cells = [f"{median(run.seconds for run in runs):.2f}" for runs in sides]
            cells += [f"{median(run.megabytes for run in runs):.0f}" for runs in sides]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    do_job(sys.argv[1]) if sys.argv[1:] else print_table()
