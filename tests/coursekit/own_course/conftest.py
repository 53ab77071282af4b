from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from coursekit.book import site
from coursekit.cli.app import app


@pytest.fixture
def wordspace(tmp_path, monkeypatch):
    """Runs a command in this process, which spares each the imports. It gives what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(site, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))

    def run(command):
        done = CliRunner().invoke(app, command.split(), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return run
