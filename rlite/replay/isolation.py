"""Checking each document in a process of its own, so that one that hangs or crashes does not stop the rest."""

from __future__ import annotations

import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rlite.replay.checking import CheckSettings, Outcome, check_document
from rlite.session.process import prepare_process


def check_in_isolation(path: Path, settings: CheckSettings) -> Outcome:
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "job")
        exchange.write_bytes(pickle.dumps((path, settings)))
        # -P keeps a user's own numpy.py, say, in the working folder from being imported.
        command = [sys.executable, "-P", "-m", __name__, str(exchange)]
        quiet = subprocess.DEVNULL
        try:
            with open(Path(folder, "log"), "w+", errors="replace") as log:
                status = subprocess.run(
                    command, stdin=quiet, stdout=quiet, stderr=log, timeout=settings.timeout
                ).returncode
                log.seek(0)
                last_words = "".join(log.readlines()[-1:])
            crash = Outcome(path, "broken", f"{path}: rlite stopped with status {status}\n{last_words}")
            outcome = crash if status else pickle.loads(exchange.read_bytes())
        except subprocess.TimeoutExpired:
            outcome = Outcome(path, "broken", f"{path}: timed out after {settings.timeout:g} seconds\n")
    outcome.seconds = time.monotonic() - started
    return outcome


if __name__ == "__main__":
    prepare_process()
    _exchange = Path(sys.argv[1])
    _exchange.write_bytes(pickle.dumps(check_document(*pickle.loads(_exchange.read_bytes()))))
