"""The course as a user gets it: from a wheel, in a new environment outside the checkout."""

import csv
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest

from coursekit.exercises.source import find_sheet, read_sheet

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PLACES = {
    "helpers/wordspace": "wordspace",
    "helpers/coursekit": "coursekit",
    "data": "wordspace/bundled/data",
    "docs": "wordspace/bundled/docs",
    "notebooks": "wordspace/bundled/notebooks",
}
LITTER = ["my-corpus.txt", "data/.DS_Store", "notebooks/.ipynb_checkpoints/a.ipynb"]
LITTER += ["helpers/wordspace/neural/__pycache__/kernels.nbi", "my-course/02_tfidf.ipynb"]


def call(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}


def build(folder):
    """The sdist of a used checkout, and the wheel of that sdist."""
    checkout, hidden = folder / "checkout", shutil.ignore_patterns(".*", "__pycache__")
    for name in [*PLACES, "tests"]:
        shutil.copytree(ROOT / name, checkout / name, ignore=hidden)
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "start.py"]:
        shutil.copy(ROOT / name, checkout)
    sources = files_in(checkout)
    for name in LITTER:
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / name).touch()
    hatchling = [sys.executable, "-m", "hatchling", "build", "-d", folder, "-t"]
    call(*hatchling, "sdist", cwd=checkout)
    with tarfile.open(*folder.glob("*.tar.gz")) as sdist:
        sdist.extractall(folder / "unpacked", filter="data")
    [unpacked] = (folder / "unpacked").iterdir()
    assert files_in(unpacked).keys() == {*sources, "PKG-INFO"}
    call(*hatchling, "wheel", cwd=unpacked)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == {
            f"{place}/{name}" for top, place in PLACES.items() for name in files_in(ROOT / top)
            if f"{top}/{name}" in sources
        }  # fmt: skip
    return wheel


def install(wheel, prefix):
    """A new environment that borrows this one's dependencies, and cannot see the checkout."""
    venv.create(prefix, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    pip = [sys.executable, "-m", "pip", "--python", prefix]
    call(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel, cwd=prefix)
    # Python does not read .pth files in a folder that one adds, so the editable install stays out.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="locale")
    return scripts, packages / "wordspace"


def test_the_wheel_holds_the_course_and_runs_it_without_changing_itself(tmp_path):
    scripts, package = install(build(tmp_path), tmp_path / "environment")
    as_installed = {name: path.stat().st_mtime_ns for name, path in files_in(package).items()}
    (home := tmp_path / "我的 home").mkdir()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
        "PYTHONIOENCODING": "utf-8",
    }

    def run(program, *arguments):
        return call(shutil.which(program, path=scripts), *arguments, cwd=home, env=env)

    run("wordspace", "lab", "course", "--copy-only")
    notebooks = {name for name in files_in(ROOT / "notebooks") if name.endswith(".ipynb")}
    copied = {name for name in files_in(home / "course") if name.endswith(".ipynb")}
    assert (
        {"02_tfidf.ipynb", "zh/02_tfidf.ipynb", "exercises/02_tfidf.ipynb"} <= copied <= notebooks
    )

    lesson = nbformat.read(edited := home / "course" / "02_tfidf.ipynb", as_version=4)
    lesson.cells.append(nbformat.v4.new_code_cell("print(ws.__file__)"))
    nbformat.write(lesson, edited)
    run("wordspace", "lab", "course", "--copy-only")
    run("python", "-m", "nbconvert", "--execute", "--inplace", "course/02_tfidf.ipynb")
    [printed] = nbformat.read(edited, as_version=4).cells[-1].outputs
    assert Path(printed.text.strip()).samefile(package / "__init__.py")

    run("wordspace", "build", "02", "--if-changed")
    run("wordspace", "slides", "02", "-o", "slides")
    [deck] = (home / "slides").rglob("*.html")
    assert all(part in deck.read_text(encoding="utf-8") for part in ("Reveal", "MathJax", "BM25"))

    run("wordspace", "sources", "02", "-o", "mine")
    saved = (home / "mine/02_tfidf.ipynb").stat().st_mtime_ns
    run("wordspace", "slides", "mine/source/02_tfidf", "-o", "mine")
    assert (home / "mine/02_tfidf.ipynb").stat().st_mtime_ns == saved

    run("wordspace", "assign", "02", "-o", "assignment")
    (home / "handed-in").mkdir()
    [blank] = (home / "assignment").rglob("*.ipynb")
    shutil.copy(blank, home / "handed-in" / "blank.ipynb")
    shutil.copy(
        package / "bundled/notebooks/solutions/02_tfidf.ipynb", home / "handed-in/full.ipynb"
    )
    confinement = [] if shutil.which("bwrap") else ["--unconfined"]  # both notebooks are ours
    run("wordspace", "grade", "02", "handed-in", "-o", "graded", *confinement)
    with (home / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        nothing, everything = csv.DictReader(file)
    assert (nothing["status"], float(nothing["score"])) == ("blank", 0)
    coded = [e for e in read_sheet(find_sheet("02")).exercises if not e.settings.written]
    assert everything["status"] == "ok"
    assert [float(everything[e.name]) for e in coded] == [e.settings.points for e in coded]

    assert {
        name: path.stat().st_mtime_ns for name, path in files_in(package).items()
    } == as_installed
