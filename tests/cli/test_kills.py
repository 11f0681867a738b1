"""A process that is killed as it writes leaves the earlier file whole."""

import resource
import signal
import subprocess
import sys

import pytest

#: Python ignores SIGXFSZ. Restored, it kills the process at the moment that a file passes the size limit.
RLITE = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL); import rlite.__main__"
UPDATE = (
    "import signal, pathlib; signal.signal(signal.SIGXFSZ, signal.SIG_DFL); from rlite.replay import checking;"
    "checking.check_document(pathlib.Path('s.R'), checking.CheckSettings(update=True))"
)
LARGEST_FILE = 300_000


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.parametrize(
    "arguments",
    [
        [UPDATE],
        [RLITE, "-e", "saveRDS(runif(1e5), 's.Rout')"],
        [RLITE, "-e", "x <- runif(1e5); save(x, file = 's.Rout')"],
        [RLITE, "-e", "write.csv(runif(1e5), 's.Rout')"],
    ],
    ids=["update", "saveRDS", "save", "write.csv"],
)
def test_a_kill_leaves_the_earlier_file(tmp_path, arguments):
    (tmp_path / "s.R").write_text("cat(strrep('a', 1e6))\n")
    (tmp_path / "s.Rout").write_text("earlier\n")
    done = subprocess.run([sys.executable, "-B", "-c", *arguments], cwd=tmp_path, preexec_fn=limit_files)
    assert done.returncode == -signal.SIGXFSZ
    assert (tmp_path / "s.Rout").read_text() == "earlier\n"
