import resource
import subprocess
import sys

import pytest

CAP = 4 * 2**30
TERMS = " + ".join(f"x{n}" for n in range(30))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("f <- function() f()\nf()", "evaluation nested too deeply"),
        ("f <- function(x) sapply(1, f)\nf()", "evaluation nested too deeply"),
        ("print.a <- function(x) print(x)\nstructure(1, class = 'a')", "evaluation nested too deeply"),
        ("1" + " + 1" * 6000, "more than 5000 nested terms"),
        ("(" * 1001 + "1" + ")" * 1001, "more than 1000 nested brackets"),
        ("numeric(1e11)", "cannot allocate vector of size 745.1 Gb"),
        ("dist(1:1e6)", "cannot allocate vector of size 3725.3 Gb"),
        ("sample(1e10)", "cannot allocate"),
        ("for (i in 1:1e10) if (i > 1000) stop('far enough')", "far enough"),
        (f"terms(y ~ ({TERMS})^30)", "terms"),
    ],
    ids=lambda text: text[:30],
)
def test_past_a_limit_is_an_error_and_the_script_goes_on(tmp_path, code, message):
    (tmp_path / "s.R").write_text(f"options(error = expression(NULL))\n{code}\ncat('alive')\n")
    done = subprocess.run(
        [sys.executable, "-m", "rlite", tmp_path / "s.R"],
        capture_output=True,
        text=True,
        timeout=30,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert done.stdout == "alive"
    assert message in done.stderr


def test_within_the_limits_all_is_well(rlite):
    deep = (
        "f <- function(n) if (n) 1 + f(n - 1) else 0; cat(f(4900), " + "(" * 900 + "1" + ")" * 900 + " + 1" * 4900 + ")"
    )
    assert rlite("-e", deep).stdout == "4900 4901"
    assert rlite("-e", "f <- function() f(); cat(tryCatch(f(), error = function(e) 'caught'))").stdout == "caught"
