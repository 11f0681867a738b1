import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rlite import RError, Session
from rlite.library.base.io.downloads import stored_copy


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        if self.path == "/slow":
            self.server.finished.wait(5)
            return
        self.send_response({"/moved": 302, "/absent": 404}.get(self.path, 200))
        self.send_header("Location", "/data/a.csv")
        self.send_header("Content-Length", "99" if self.path == "/short" else "8")
        self.end_headers()
        self.wfile.write(b"x,y\n1,2\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen, running.finished = [], threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.finished.set()
        running.shutdown()


@pytest.mark.parametrize("reader", ["read.csv('{}')", "read.csv(url('{}'))", "readr::read_csv('{}')"])
def test_follows_redirects(server, reader):
    assert Session().run(f"cat({reader.format(server.url + '/moved')}$y)") == "2"


def test_headers_do_not_follow_a_redirect(server):
    Session().run(f"readLines(url('{server.url}/moved', headers = c(Authorization = 'secret')))")
    assert server.seen == [("/moved", "secret"), ("/data/a.csv", None)]


@pytest.mark.parametrize(("path", "cause"), [("absent", "404 Not Found"), ("short", "partial"), ("slow", "Timeout")])
def test_a_failed_download_says_why_and_keeps_the_earlier_file(server, tmp_path, path, cause):
    target, session = tmp_path / "a.csv", Session()
    target.write_text("earlier")
    with pytest.raises(RError, match="cannot open URL"):
        session.run(
            f"options(timeout = {0.2 if path == 'slow' else 5}); download.file('{server.url}/{path}', '{target}')"
        )
    assert cause in "".join(session.warnings)
    assert target.read_text() == "earlier"


def test_saved_copies_are_read_in_place_of_the_network(server, tmp_path):
    code = f"cat(read.csv('{server.url}/data/a.csv')$y)"
    for saves, requests in ((False, 1), (True, 2), (False, 2)):
        session = Session()
        session._top.interp.downloads, session._top.interp.saves_downloads = str(tmp_path), saves
        assert session.run(code) == "2"
        assert len(server.seen) == requests
    assert [path.name for path in tmp_path.glob("*/data/*")] == ["a.csv"]


@pytest.mark.parametrize("path", ["/../../x", "/%2e%2e/%2e%2e/x", "//x", "/..%5c..%5cx"])
def test_no_path_reaches_outside_the_folder(tmp_path, path):
    assert stored_copy("http://host" + path, str(tmp_path)) == str(tmp_path.resolve() / "host" / "x")


def test_no_host_or_link_reaches_outside_the_folder(tmp_path):
    folder = tmp_path / "downloads"
    folder.mkdir()
    (folder / "host").symlink_to(tmp_path)
    assert stored_copy("http://../x", str(folder)) is None
    assert stored_copy("http://host/x", str(folder)) is None


def test_credentials_stay_out_of_file_names(tmp_path):
    assert (
        "secret"
        not in stored_copy("http://me:secret@host/a.csv?token=secret", str(tmp_path / "d")).rpartition("/d/")[2]
    )
