import pytest

from rlite import Session


def doubts(tmp_path, contents, call="read_csv(f"):
    (tmp_path / "f").write_text(contents)
    session = Session()
    session.run(f"f <- '{tmp_path}/f'; d <- readr::{call}, show_col_types = FALSE)")
    return "".join(session.messages)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("a;b\n1;2\n", "use read_csv2()"),
        ("a\tb\n1\t2\n", "use read_tsv()"),
        ('a,b\nx,"71,5"\ny,"8,25"\n', "column 'b', the comma of \"71,5\" was dropped"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "the last row (3) is the sum"),
    ],
)
def test_a_likely_misreading_is_named(tmp_path, contents, cause):
    assert cause in doubts(tmp_path, contents)


def test_sound_readings_are_quiet(tmp_path):
    assert doubts(tmp_path, 'a,b\nx,"1,250"\n"1,5",2\nz,3\n') == ""
    assert doubts(tmp_path, "a;b\nx;71,5\n", "read_delim(f, ';', locale = readr::locale(decimal_mark = ',')") == ""
