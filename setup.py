"""Lists the packages, since automatic discovery cannot add `grammar/` as `rlite.grammar`."""

from setuptools import find_namespace_packages, setup

setup(packages=[*find_namespace_packages(include=["rlite", "rlite.*"], exclude=["*.__pycache__"]), "rlite.grammar"])
