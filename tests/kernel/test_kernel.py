import nbformat
from nbclient import NotebookClient
from nbclient.util import run_sync


def test_a_notebook_runs(rlite, tmp_path, monkeypatch):
    assert rlite("kernel", "install", "--prefix", tmp_path).returncode == 0
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "share" / "jupyter"))
    sources = ["x <- 2; x", "data.frame(a = 1.5, b = '<i>')", "plot(1:3); abline(h = 2)", "stop('no')", "x + 1"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    client = NotebookClient(notebook, kernel_name="rlite", allow_errors=True, timeout=120, startup_timeout=120)
    manager = client.km = client.create_kernel_manager()
    with client.setup_kernel(cleanup_kc=True):
        for number, cell in enumerate(notebook.cells):
            client.execute_cell(cell, number)
        assert client.wait_for_reply(client.kc.complete("trees$Gi"))["content"]["matches"] == ["Girth"]

        request = client.kc.execute("Sys.sleep(0.3); cat('begun'); repeat {}")
        while run_sync(client.kc.get_iopub_msg)(timeout=120)["msg_type"] != "stream":
            pass
        run_sync(manager.interrupt_kernel)()
        assert client.wait_for_reply(request)["content"]["evalue"] == "interrupted"

    text, table, plot, error, after = (cell.outputs for cell in notebook.cells)
    assert (text[0].text, after[0].text) == ("[1] 2\n", "[1] 3\n")
    assert "<th>&lt;dbl&gt;</th><th>&lt;chr&gt;</th>" in table[0].data["text/html"]
    assert "<td>&lt;i&gt;</td>" in table[0].data["text/html"]
    assert ["image/png" in output.data for output in plot] == [True]
    assert error[0].evalue == "Error: no\n"
