"""Whatever a data file holds, reading it gives a value that prints or an R error."""

import bz2
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlite import RError, Session

READERS = [
    *("read.csv(f)", "read.csv(f, header = FALSE, row.names = 1)", "read.csv2(f, stringsAsFactors = TRUE)"),
    *("read.table(f)", "read.table(f, header = TRUE, fill = TRUE)", "read.delim(f, colClasses = 'numeric')"),
    *("read.fwf(f, c(1, 2))", "count.fields(f)", "readLines(f)", "read.dcf(f)"),
    *("scan(f)", "scan(f, '', sep = ',')", "scan(f, list(0, ''), fill = TRUE)"),
    *("readr::read_csv(f)", "readr::read_csv2(f)", "readr::read_delim(f)", "readr::read_table(f)"),
    *("readr::read_tsv(f, col_names = FALSE, comment = '#')", "readr::read_fwf(f)", "readr::read_lines(f)"),
]
CELLS = ["1", "1,5", "-.5e", "1e999", "9" * 25, "0x1p", "2i", "NA", "n/a", "T", "Inf", "é", "²", "٣", "2020-02-30"]
CELLS += ["2020-01-01", "2020-01-01T25:00", "10:30", "1/2/2020", "$1,000", "5%", "a: b", "```\n", "sep=;\n"]
PIECES = [text.encode() for text in (*CELLS, *",,,;\t\n\n\n\n\r\"'\\ .#|a\0\ufeff")] + [b"\xe9", b"\x81", b"\xff\xfe"]

SAVED = """
    table <- data.frame(a = c(1.5, NA), g = factor(c("u", "v")), d = as.Date("2020-01-01"), row.names = c("p", "q"))
    things <- list(array(1:4, c(2, 2), list(NULL, 1:2)), y ~ x, function(a = 1) a, list2env(list(b = 1i)), 1:9, ts(1:2))
"""


@pytest.fixture(scope="module")
def session():
    with Session() as session:
        yield session


@pytest.fixture
def read(session, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("RLITE_DEBUG", "1")  # so that a Python exception is not made into an R error

    def run(data, code):
        session["f"] = str(tmp_path / "data")
        caplog.clear()
        (tmp_path / "data").write_bytes(data)
        with suppress(RError):
            session.run(code)
        assert not caplog.text

    return run


@pytest.fixture(scope="module")
def sound_files(session, tmp_path_factory):
    """Pairs of bytes, and the code that reads and prints them."""
    path = tmp_path_factory.mktemp("saved") / "data"
    session["f"] = str(path)
    files = [(bz2.decompress((Path(__file__).parent / "base/saved/from_r.RData").read_bytes()), "load(f, new.env())")]
    for writer, reader in [
        ("saveRDS(table, f, compress = FALSE)", "readRDS(f)"),
        ("saveRDS(things, f, compress = FALSE)", "readRDS(f)"),
        ("saveRDS(things, f, ascii = TRUE, compress = FALSE)", "readRDS(f)"),
        ("saveRDS(table, f, compress = 'xz')", "readRDS(f)"),
        ("save(table, things, file = f, compress = FALSE)", "e <- new.env(); load(f, e); as.list(e)"),
    ]:
        session.run(SAVED + writer)
        assert session.run(reader)
        files.append((path.read_bytes(), reader))
    return files


@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join), st.permutations(READERS))
def test_any_text_as_a_table(read, data, readers):
    for reader in readers[:5]:
        read(data, reader)


changes = st.tuples(st.integers(0, 10**6), st.integers(0, 30) | st.integers(238, 255) | st.integers(0, 255))


@given(st.integers(0, 5), st.lists(changes, min_size=1, max_size=3))
def test_any_change_to_a_saved_object(read, sound_files, number, changed):
    data, reader = bytearray(sound_files[number][0]), sound_files[number][1]
    for place, byte in changed:
        data[place % len(data)] = byte
    read(data, reader)
