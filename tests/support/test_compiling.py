import os
import subprocess
import sys

import pytest

MODULE = """
from wordspace.support.compiling import compiled

@compiled
def double(x):
    return 2 * x
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows finds its cache folder without HOME")
@pytest.mark.parametrize("writable", [True, False])
def test_compiled_code_is_cached_if_it_can_be_and_runs_either_way(writable, tmp_path):
    (tmp_path / "kernel.py").write_text(MODULE, encoding="utf-8")
    blocked = tmp_path / ("file" if writable else "__pycache__")
    blocked.touch()  # not even root can make a folder inside a file
    env = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    command = [sys.executable, "-c", "import kernel; assert kernel.double(4) == 8"]
    subprocess.run(command, cwd=tmp_path, env=env, check=True)
    assert bool(list(tmp_path.rglob("*.nbi"))) == writable


@pytest.mark.slow
def test_an_edit_to_an_imported_function_is_compiled_again(tmp_path):
    caller = MODULE.replace("\n@", "from kernel_part import factor\n@").replace("2 *", "factor() *")
    (tmp_path / "kernel.py").write_text(caller, encoding="utf-8")
    for value in (2, 30):
        part = MODULE.replace("double(x)", "factor()").replace("2 * x", str(value))
        (tmp_path / "kernel_part.py").write_text(part, encoding="utf-8")
        command = [sys.executable, "-c", f"import kernel; assert kernel.double(1) == {value}"]
        subprocess.run(command, cwd=tmp_path, check=True)
