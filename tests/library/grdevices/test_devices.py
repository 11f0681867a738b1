import pytest
from PIL import Image

from rlite import Session
from rlite.values import RError


@pytest.fixture
def session(tmp_path):
    with Session() as session:
        session["folder"] = str(tmp_path)
        session.run("setwd(folder)")
        yield session


def test_png_writes_a_numbered_file_for_each_page_and_shows_none(session, tmp_path):
    session.run("png('p%02d.png', 300, 200); plot(1); plot(2); dev.off()")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p01.png", "p02.png"]
    assert Image.open(tmp_path / "p02.png").size == (300, 200)
    assert not session.plots


def test_a_device_left_open_is_written_when_the_session_closes(session, tmp_path):
    session.run("pdf('two.pdf'); plot(1); plot(2)")
    session.close()
    assert b"/Count 2" in (tmp_path / "two.pdf").read_bytes()


def test_dev_print_copies_the_page_and_keeps_the_device(session, tmp_path):
    assert session.run("plot(1, main = 'Kept'); dev.print(svg, 'copy.svg')") == "pdf \n  2 \n"
    assert "Kept" in (tmp_path / "copy.svg").read_text()


def test_an_earlier_picture_survives_until_a_new_one_is_drawn(session, tmp_path):
    (tmp_path / "old.png").write_bytes(b"earlier")
    session.run("png('old.png'); dev.off()")
    assert (tmp_path / "old.png").read_bytes() == b"earlier"


def test_a_missing_folder_is_reported_at_once(session):
    with pytest.raises(RError, match=r"cannot open file 'nowhere/a\.pdf'"):
        session.run("pdf('nowhere/a.pdf')")
