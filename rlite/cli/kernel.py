"""`rlite kernel`."""

from __future__ import annotations

import argparse
from importlib.util import find_spec

from rlite.replay.sources import DocumentError


def run(arguments: list[str], r_version: str) -> int:
    parser = argparse.ArgumentParser("rlite kernel", description="The Jupyter kernel.")
    actions = parser.add_subparsers(dest="action", required=True)
    install = actions.add_parser("install", help="register the kernel, for this user unless told otherwise")
    install.add_argument("--prefix", metavar="DIR", help="register it under DIR/share/jupyter")
    install.add_argument("--sys-prefix", action="store_true", help="register it in this Python environment")
    actions.add_parser("run", help="what Jupyter starts").add_argument("connection_file")
    options = parser.parse_args(arguments)
    if find_spec("ipykernel") is None:
        raise DocumentError("the kernel needs the `jupyter` extra: run `pip install '.[jupyter]'` in rlite's folder")
    if options.action == "install":
        from rlite.kernel.install import install_kernel

        print(f"Installed kernel 'rlite' in {install_kernel(r_version, options.prefix, options.sys_prefix)}")
    else:
        from rlite.kernel.kernel import launch

        launch(options.connection_file, r_version)
    return 0
