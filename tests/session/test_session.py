import numpy as np
import pandas as pd
import pytest

from rlite import RError, Session


def test_run_eval_and_errors():
    session = Session()
    assert session.run("x <- c(1, 2); x; message('m'); warning('w')") == "[1] 1 2\n"
    assert (session.messages, session.warnings) == (["m\n"], ["Warning message:\nw \n"])
    assert session.eval("list(n = 2L, s = 'a', missing = NA, none = NULL)") == {
        "n": 2,
        "s": "a",
        "missing": None,
        "none": None,
    }
    assert session.eval("c(a = 1, b = 2)").to_dict() == {"a": 1, "b": 2}
    with pytest.raises(RError, match="object 'y' not found"):
        session.run("y")
    with pytest.raises(RError, match="unexpected"):
        session.run("1 1")
    assert session.eval("sum(x)") == 3


def test_two_sessions_share_nothing(tmp_path):
    first, second = Session(), Session()
    second.run("set.seed(1)")
    first.run(f"x <- 1; options(digits = 3); library(MASS); set.seed(2); setwd('{tmp_path}'); letters[1] <- 'z'")
    assert second.run("cat(exists('x'), exists('boxcox'), runif(1), letters[1])") == "FALSE FALSE 0.2655087 a"
    assert second.eval("getwd()") != first.eval("getwd()")


def test_a_frame_keeps_its_factors_dates_and_missing_values():
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["lo", None, "hi"], ["lo", "hi"], ordered=True),
            "day": pd.to_datetime(["2024-03-14", None, "1960-01-01"]),
            "at": pd.to_datetime(["2024-03-14 10:30", None, "2024-07-01 00:00"]).tz_localize("Europe/Paris"),
            "n": pd.array([1, None, 3], "Int32"),
            "x": [1.5, np.nan, 2.0],
            "ok": pd.array([True, None, False], "boolean"),
            "name": ["a", None, "NA"],
        },
        index=["r1", "r2", "r3"],
    )
    session = Session()
    session["d"] = frame
    assert session.run("cat(sapply(d, function(x) class(x)[1]), colSums(is.na(d)), is.nan(d$x[2]))") == (
        "ordered Date POSIXct integer numeric logical character 1 1 1 1 1 1 1 FALSE"
    )
    pd.testing.assert_frame_equal(session["d"].astype({"day": frame["day"].dtype}), frame, check_dtype=False)
    assert session["d"]["grade"].dtype == frame["grade"].dtype


def test_arrays_are_copied_both_ways_and_keep_their_shape():
    session, array = Session(), np.arange(6.0).reshape(2, 3)
    session["m"], session["big"] = array, [2**40, 1]
    array[0, 1] = session["m"][0, 1] = -1
    assert session.run("cat(dim(m), m[1, 2], big[1] == 2^40)") == "2 3 1 TRUE"
    with pytest.raises(KeyError):
        session["absent"]
    with pytest.raises(TypeError):
        session["bad"] = object()
