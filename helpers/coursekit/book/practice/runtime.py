"""The files that an exercise page loads: an editor at once, and Python at the first Run."""

import gzip
import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import wordspace
from coursekit.book.practice.fetching import archives

_HERE = Path(__file__).parent
_LIBRARY = Path(wordspace.__file__).parent
_CHECKER = ["course/**/*.py", "language/__init__.py", "language/*/*.toml", "support/checks.py"]
_NOT_FOR_RUNNING = re.compile(r"/(tests|include|lib/pkgconfig|f2py|_pyinstaller)/|\.(pyi|pxd|a)$")
_DOC_COMMENT = re.compile(r"(?ms)^ */\*\*$.*?\*/\n")
_INDENT_AND_COMMENT = re.compile(r"(?m)^ +(//.*)?")  # a quarter of the editor's size
_LOADER = """\
window.codeMirror = (() => {{
const sources = {{{}}}, loaded = {{}};
return function require(name) {{
  if (!(name in loaded)) sources[name](require, (loaded[name] = {{ exports: {{}} }}), loaded[name].exports);
  return loaded[name].exports;
}};
}})();
"""  # noqa: E501


@dataclass
class Runtime:
    """With no files, it is the runtime of a book that has none."""

    files: dict[str, bytes] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # of each file, by its job

    def add(self, job: str, content: bytes, suffix: str) -> None:
        """Named by its content, so that no browser keeps an earlier edition's."""
        self.names[job] = f"static/python/{job}-{digest(content)}{suffix}"
        self.files[self.names[job]] = content

    def listing(self) -> dict[str, Any]:
        """For a page: where each file is, and its size."""
        return {job: [name, len(self.files[name])] for job, name in self.names.items()}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def load_runtime() -> Runtime:
    """Raises NoRuntimeError if its packages cannot be had."""
    runtime = Runtime()
    packages = {re.split(r"(?!^)[@=]", pin)[0]: _unpacked(a) for pin, a in archives().items()}
    pyodide, numpy = packages.pop("pyodide"), packages.pop("numpy")
    # Static hosts differ in whether they compress WebAssembly, and in the type that they give .mjs.
    runtime.add("wasm", gzip.compress(pyodide["pyodide.asm.wasm"], 6, mtime=0), ".bin")
    runtime.add("glue", pyodide["pyodide.asm.mjs"], ".js")
    runtime.add("pyodide", pyodide["pyodide.mjs"], ".js")
    runtime.add("stdlib", pyodide["python_stdlib.zip"], ".zip")
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    runtime.add("lock", json.dumps(lock).encode(), ".json")
    needed = {name: file for name, file in numpy.items() if not _NOT_FOR_RUNNING.search(name)}
    runtime.add("numpy", zipped(needed), ".zip")
    runtime.add("checker", zipped(_checker()), ".zip")
    runtime.add("editor", _editor(packages).encode(), ".js")
    return runtime


def _unpacked(archive: bytes) -> dict[str, bytes]:
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist()}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        opened = ((member.name, tar.extractfile(member)) for member in tar)
        return {name.removeprefix("package/"): file.read() for name, file in opened if file}


def _checker() -> dict[str, bytes]:
    """The notebooks' checker as it is, with what it imports and the page's way into it."""
    paths = sorted(path for pattern in _CHECKER for path in _LIBRARY.glob(pattern))
    files = {path.relative_to(_LIBRARY.parent).as_posix(): path.read_bytes() for path in paths}
    for file in distribution("cloudpickle").files or []:
        if file.suffix == ".py" or "LICENSE" in file.name:
            files[file.as_posix()] = Path(file.locate()).read_bytes()
    for name in ("in_browser.py", "names.py"):
        files[f"coursekit/book/practice/{name}"] = (_HERE / name).read_bytes()
    return files


def _editor(packages: Mapping[str, Mapping[str, bytes]]) -> str:
    """One plain script of the makers' CommonJS builds, since a page on disk loads no module."""
    modules = []
    for name, files in packages.items():
        main = next(path for path in files if path.endswith(".cjs"))
        code = _INDENT_AND_COMMENT.sub("", _DOC_COMMENT.sub("", files[main].decode()))
        licence = files["LICENSE"].decode()
        modules.append(f'\n/* {licence}*/\n"{name}"(require, module, exports) {{\n{code}\n}},')
    return _LOADER.format("".join(modules))
