"""One running R: all that the front ends use, and the Python API."""

from rlite.session.session import Session
from rlite.values import RError

__all__ = ["RError", "Session"]
