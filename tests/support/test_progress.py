"""What a bar and a playground send to the browser, from a real kernel."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from wordspace.support.live_output import is_live
from wordspace.support.progress import progress

CELLS = [
    "import time\nfrom wordspace.support.progress import progress",
    "for _ in range(2000):\n    list(progress('Short', range(3)))",
    "print('before')\nfor _ in progress('Long', range(4)):\n    time.sleep(0.4)\nprint('after')",
    "import wordspace as ws\nws.display.play(lambda word: None, word='tea')",
]


pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop")  # zmq's, on Windows


class Listener(NotebookClient):
    def process_message(self, msg, cell, cell_index):
        if msg["msg_type"] not in ("status", "execute_input"):
            self.heard[cell_index].append((msg["msg_type"], msg["content"]))
        return super().process_message(msg, cell, cell_index)


@pytest.mark.slow
def test_short_work_sends_nothing_and_long_work_leaves_nothing_for_nbval(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in CELLS])
    client = Listener(notebook)
    client.heard = _, short, long, _ = [], [], [], []
    client.execute()
    assert short == []
    assert {kind for kind, _ in long} == {"stream", "display_data", "update_display_data"}
    *shown, last = [content["data"] for kind, content in long if kind == "update_display_data"]
    assert "Long" in shown[0]["text/plain"] and last == {}

    for cell in notebook.cells:
        cell.outputs = [output for output in cell.outputs if not is_live(output)]
    assert [output.text for output in notebook.cells[2].outputs] == ["before\n", "after\n"]
    [still] = notebook.cells[3].outputs
    assert "image/png" in still.data
    nbformat.write(notebook, tmp_path / "built.ipynb")
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "built.ipynb"]
    done = subprocess.run(nbval, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "4 passed" in done.stdout, done.stdout


@pytest.mark.parametrize(("terminal", "delay"), [(True, 1), (False, 0)])
def test_short_work_prints_nothing_and_a_log_gets_no_bar(capsys, monkeypatch, terminal, delay):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setattr("wordspace.support.progress._DELAY", delay)
    assert list(progress("Short", range(3))) == [0, 1, 2]
    assert capsys.readouterr() == ("", "")
