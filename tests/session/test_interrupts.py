"""Ctrl-C, at whatever moment, leaves each variable as some statement left it."""

import random
import signal
import sys
import time
from importlib import import_module

import pytest

from rlite import Session
from rlite.session.interrupts import interrupt_between_imports

# Python drops an interrupt that lands in a finaliser, with this warning, so the timer below repeats.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")

#: The start, a step that is repeated until Ctrl-C, and what holds after any number of steps.
LOOPS = [
    ("x <- c(1, 2)", "x[length(x) + 1] <- length(x) + 1", "all(x == seq_along(x))"),
    ("x <- c(1, 2)", "x[length(x) + 1:2] <- length(x) + 1:2", "all(x == seq_along(x))"),
    ("x <- c(a = 1)", "x[paste0('n', length(x))] <- 1", "all(x == 1, length(names(x)) == length(x))"),
    ("x <- list(a = 1)", "x[[paste0('n', length(x))]] <- 1", "all(lengths(x) == 1, length(names(x)) == length(x))"),
    ("x <- as.list(numeric(50))", "x[1:50] <- x[[1]] + 1", "length(unique(x)) == 1"),
    ("x <- data.frame(a = 1, b = 1)", "x[nrow(x) + 1, ] <- 1", "all(lengths(x) == nrow(x), x == 1)"),
    ("x <- list(p = list(q = 1))", "x$p$q[length(x$p$q) + 1] <- 1", "all(x$p$q == 1)"),
    ("y <- x <- c(0, 0)", "{ x <- y; x[1] <- 1 }", "all(y == 0)"),
    ("f <- function(a) capture.output(a)", "tryCatch(suppressWarnings(f(1)), error = c)", "sys.nframe() == 0"),
]


@pytest.fixture
def interrupt():
    def run(action, seconds):
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, seconds, 3)
            action()
        signal.setitimer(signal.ITIMER_REAL, 0)

    previous = signal.signal(signal.SIGALRM, interrupt_between_imports)
    yield run
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize(("start", "step", "holds"), LOOPS)
def test_an_interrupted_loop(interrupt, start, step, holds):
    session, delays = Session(), random.Random(1)
    assert session.run(f"{start}; for (i in 1:300) {step}; {holds}") == "[1] TRUE\n"
    for _ in range(40):
        session.run(start)
        interrupt(lambda: session.run(f"repeat {step}"), delays.uniform(0.001, 0.006))
        assert session.run(holds) == "[1] TRUE\n"


def test_an_import_is_finished_first(interrupt, tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("import time\ntime.sleep(0.2)\n")
    monkeypatch.syspath_prepend(tmp_path)
    interrupt(lambda: (import_module("slow_to_load"), time.sleep(5)), 0.05)
    assert sys.modules.pop("slow_to_load")
