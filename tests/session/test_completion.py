import pytest

from rlite import Session
from rlite.session.completion import complete


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("1 + my_", ["my_data"]),
        ("as.data.frame.ta", ["as.data.frame.table"]),
        ("my_data$", ["a", "`b c`"]),
        ("lm(y ~ x, sub", ["subset = "]),
        ("MASS::boxc", ["boxcox"]),
        ("library(tidyv", ["tidyverse"]),
        ("read.csv('mar", ["marks.csv"]),
    ],
)
def test_first_completions(tmp_path, monkeypatch, before, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks.csv").touch()
    session = Session()
    session.run("my_data <- list(a = 1, `b c` = 2)")
    with session._top.running():
        assert list(complete(before, session._top.interp).candidates)[: len(expected)] == expected
