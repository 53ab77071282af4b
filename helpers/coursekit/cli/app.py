"""The commands. Each imports its work only when it runs, so that --help is quick."""

import atexit
import gc
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from coursekit.cli import authoring, grading, slides
from coursekit.install.extras import require_extra
from wordspace.cli import compare, download, errors, search, text, train, vectors

app = typer.Typer(
    help="How text becomes vectors: a course in Jupyter notebooks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"wordspace {version('wordspace')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    if "--help" not in sys.argv:
        require_extra(context.invoked_subcommand or "")


@app.command()
def lab(
    folder: Annotated[Path, typer.Argument(help="Where your copy is kept.")] = Path("my-course"),
    lang: Annotated[str | None, typer.Option(help="The edition to open, such as zh.")] = None,
    copy_only: Annotated[bool, typer.Option("--copy-only", help="Stop after copying.")] = False,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The first port to try.")] = 8888,
    course: authoring.OwnCourse = None,
) -> None:
    """Open your own copy of the course in JupyterLab. A file that you changed is never replaced."""
    from coursekit.lab.copying import copy_course
    from coursekit.lab.handout import handout_of, is_handout, read_handout
    from coursekit.lab.server import open_lab
    from coursekit.source.course import find_course

    folder, course = folder.expanduser(), course and course.expanduser()
    if course and is_handout(course):
        handout = read_handout(course)
    elif not (settings := find_course(course)).is_built_in:
        require_extra("build")  # its sources may have changed since they were built
        from coursekit.build.handed_files import files_beside

        authoring.refresh_notebooks(authoring.chosen_sources(None, course)[0])
        authoring.tell_released(settings)
        handout = handout_of(settings)
        handout.files.update(files_beside(settings, handout.notebooks))
    elif is_handout(folder) and not course:  # our lessons must not replace a lecturer's
        handout = read_handout(folder)
    else:
        handout = handout_of(settings)
    edition = handout.edition(lang)
    is_in_place = is_handout(folder) and handout.origin == folder.resolve()
    for kept in [] if is_in_place else copy_course(folder, handout):
        typer.echo(f"Kept your {kept}. To get the course's newer version, rename yours.", err=True)
    typer.echo(f"Your copy of the course is in {folder}")
    if not copy_only:
        options = [f"--ServerApp.port={port}", f"--ServerApp.open_browser={browser}"]
        open_lab(folder, handout.notebooks, edition, options)


for module in (download, authoring, grading, slides, text, search, compare, train, vectors):
    app.add_typer(module.commands)


def main() -> None:
    # If it finds this, jsonschema spends a second on grammars for a format that no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make objects that live to the end. Looking for garbage among them, on the way and
    # again at exit, would take a third of a short command's time.
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        sys.exit(errors.run(app, sys.argv[1:]))
    finally:
        gc.set_threshold(*usual)
