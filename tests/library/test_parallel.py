"""What transcripts cannot show of the worker processes: their order, their ending, and doing without them."""

import os
import signal
import subprocess
import sys
import time

import pytest

from rlite import Session

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@forks
@pytest.mark.parametrize("sign", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("call", ["mclapply(1:2, job)", "parLapply(makeCluster(2), 1:2, job)"])
def test_workers_end_with_the_session(tmp_path, call, sign):
    code = f"library(parallel); job <- function(i) {{ file.create(as.character(Sys.getpid())); Sys.sleep(60) }}; {call}"
    work = tmp_path / "work"
    work.mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-m", "rlite", "-e", code], cwd=work, env=environment) as session:
        assert eventually(lambda: len(list(work.glob("[0-9]*"))) == 2)
        pids = [path.name for path in work.glob("[0-9]*")]
        assert all(map(is_running, pids))
        session.send_signal(getattr(signal, sign))
    assert eventually(lambda: not any(map(is_running, pids)))


@forks
def test_output_comes_in_the_order_of_the_jobs():
    code = "x <- parallel::mclapply(1:2, function(i) { if (i == 1) Sys.sleep(0.3); cat(i) })"
    with Session() as session:
        assert session.run(code) == "12"


@forks
def test_a_worker_that_quits_leaves_null():
    with Session() as session:
        session.run("x <- parallel::mclapply(1:2, function(i) if (i == 1) q() else i)")
        assert session.run("cat(lengths(x))") == "0 1"


@forks
def test_a_cluster_gives_the_same_numbers_without_fork(monkeypatch):
    code = """
        library(parallel); cl <- makeCluster(2); n <- 3; clusterExport(cl, "n"); clusterSetRNGStream(cl, 1)
        cat(parSapply(cl, 1:5, function(i) mean(rnorm(n))), unlist(clusterEvalQ(cl, exists("cl"))))
    """
    with Session() as session:
        forked = session.run(code)
    monkeypatch.setattr("rlite.library.parallel.clusters.CAN_FORK", False)
    with Session() as session:
        assert session.run(code) == forked
    assert forked.endswith("FALSE FALSE")
