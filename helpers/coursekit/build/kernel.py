"""Running a notebook's cells, claims included, in a new kernel."""

import ast
import warnings
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from coursekit.build.claims import as_cell
from coursekit.build.failures import CellsFailedError, Failure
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
    written, loaded = code_cells(notebook), new_code_cell(_LOADED)
    cells = [_forgiven(as_cell(c.source)) if CLAIM in tags(c) else c for c in written]
    begun: list[NotebookNode] = []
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
            on_cell_start=lambda cell, **_: begun.append(cell),
            on_cell_executed=lambda **_: bar.update(),
        )
        try:
            *ran, loaded = client.execute().cells
        except (CellExecutionError, DeadKernelError):
            raise CellsFailedError(label, _failures(written, begun, stopped=True)) from None
    if failures := _failures(written, ran, stopped=False):
        raise CellsFailedError(label, failures)
    count = 0
    for cell, done in zip(written, ran, strict=True):
        if CLAIM not in tags(cell):
            count += 1
            cell.outputs, cell.execution_count = _lasting(done.outputs, count), count
    notebook.cells = [cell for cell in notebook.cells if CLAIM not in tags(cell)]
    return [Path(file) for file in ast.literal_eval(loaded.outputs[-1].text) if file]


def _forgiven(claim: NotebookNode) -> NotebookNode:
    """No later cell leans on a claim, so the run goes on and one build reports them all."""
    claim.metadata.tags = [*claim.metadata.tags, "raises-exception"]
    return claim


def _failures(
    written: list[NotebookNode], ran: list[NotebookNode], *, stopped: bool
) -> list[Failure]:
    found, last = [], min(len(written), len(ran)) - 1
    for index, (cell, done) in enumerate(zip(written, ran, strict=False)):
        error = next((output for output in done.outputs if output.output_type == "error"), None)
        if (error and CLAIM in tags(cell)) or (stopped and index == last):
            found.append(Failure(index, cell, error, done.execution_count))
    return found


def _lasting(outputs: list[NotebookNode], count: int) -> list[NotebookNode]:
    """What makes sense with no kernel: no progress bar, and a widget's still figure alone."""
    kept = [output for output in outputs if not is_live(output)]
    for output in kept:
        output.get("data", {}).pop(_LIVE_WIDGET, None)
        if "execution_count" in output:
            output.execution_count = count
    return kept
