"""Times a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

RLITE = [sys.executable, "-m", "rlite"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def timed(command, folder):
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)
