"""Registering the kernel with Jupyter."""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager


def install_kernel(r_version: str, prefix: str | None, in_environment: bool) -> str:
    """Returns the folder that it was installed in."""
    spec = {
        "argv": [sys.executable, "-P", "-m", "rlite", "--r-version", r_version, "kernel", "run", "{connection_file}"],
        "display_name": "R (rlite)",
        "language": "R",
    }
    prefix = sys.prefix if in_environment else prefix
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # the mode is copied with it
        Path(folder, "kernel.json").write_text(json.dumps(spec, indent=1))
        return KernelSpecManager().install_kernel_spec(folder, "rlite", user=prefix is None, prefix=prefix)
