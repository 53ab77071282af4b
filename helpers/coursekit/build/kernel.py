"""Running a notebook's cells, claims included, in a new kernel."""

import ast
import warnings
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from coursekit import CourseError
from coursekit.build.claims import as_cell
from coursekit.source.lessons import code_cells
from coursekit.source.tags import CLAIM, tags
from wordspace.support.live_output import is_live
from wordspace.support.progress import progress

_LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
# A file a line: nbclient tidies printed text in a time that grows as a line's length squared.
_LOADED = """import sys
files = [vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is type(sys)]
print("[", *(f"{file!a}," for file in files), "]", sep="\\n")"""


def execute(notebook: NotebookNode, folder: Path, label: str) -> list[Path]:
    """Fill in the outputs and take out the claims. Returns the modules that the code loaded."""
    cells = [as_cell(c.source) if CLAIM in tags(c) else c for c in code_cells(notebook)]
    loaded = new_code_cell(_LOADED)
    with progress(label, total=len(cells) + 1, unit=" cells") as bar, warnings.catch_warnings():
        # On Windows zmq reports that it starts a thread of its own, which does no harm.
        warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
        client = NotebookClient(
            new_notebook(cells=[*cells, loaded], metadata=dict(notebook.metadata)),
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
            resources={"metadata": {"path": str(folder)}},
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            on_cell_executed=lambda **_: bar.update(),
        )
        try:
            *ran, loaded = client.execute().cells
        except (CellExecutionError, DeadKernelError) as error:
            raise CourseError(f"{label} failed, so its notebook is unchanged.\n{error}") from None
    count = 0
    for cell, done in zip(code_cells(notebook), ran, strict=True):
        if CLAIM not in tags(cell):
            count += 1
            cell.outputs, cell.execution_count = _lasting(done.outputs, count), count
    notebook.cells = [cell for cell in notebook.cells if CLAIM not in tags(cell)]
    return [Path(file) for file in ast.literal_eval(loaded.outputs[-1].text) if file]


def _lasting(outputs: list[NotebookNode], count: int) -> list[NotebookNode]:
    """What makes sense with no kernel: no progress bar, and a widget's still figure alone."""
    kept = [output for output in outputs if not is_live(output)]
    for output in kept:
        output.get("data", {}).pop(_LIVE_WIDGET, None)
        if "execution_count" in output:
            output.execution_count = count
    return kept
