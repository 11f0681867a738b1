"""One running R: all that the front ends use, and the Python API."""
