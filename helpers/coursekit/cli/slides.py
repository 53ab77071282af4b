"""The commands that make lecture slides and the web book."""

import webbrowser
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from coursekit import CourseError
from coursekit.cli.authoring import (
    Edition,
    Force,
    Lessons,
    OwnCourse,
    chosen_sources,
    refresh_notebooks,
    tell_released,
)

commands = typer.Typer()


@commands.command()
def slides(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the decks.")],
    lessons: Lessons = None,
    lang: Edition = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also print a page for each slide.")] = False,
    answers: Annotated[
        bool, typer.Option(help="Whether the PDF shows the answers to questions asked in class.")
    ] = True,
    pptx: Annotated[
        bool, typer.Option("--pptx", help="Also write a file to edit in PowerPoint.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="List slides that overflow or have bad maths.")
    ] = False,
    force: Force = False,
    course: OwnCourse = None,
) -> None:
    """Make lecture slides: one HTML file a lesson, which works offline."""
    from coursekit.slides.browser import open_browser, print_handout
    from coursekit.slides.deck import make_deck
    from coursekit.slides.faults import walk
    from coursekit.slides.powerpoint import write_powerpoint
    from coursekit.source.paths import name_of

    if not (answers or pdf):
        raise CourseError("--no-answers is for the handout, so give --pdf too.")
    sources, settings = chosen_sources(lessons, course)
    for name, count in Counter(map(name_of, sources)).items():
        if count > 1:
            raise CourseError(f"{count} sources are called {name}, so they need a folder each.")
    faults, edition = 0, settings.edition(lang)
    with ExitStack() as stack:
        browser = stack.enter_context(open_browser()) if pdf or pptx or check else None
        for source in sources:
            deck = make_deck(source, output.expanduser(), edition, force=force, course=settings)
            typer.echo(f"Wrote {deck}")
            if browser and pdf:
                typer.echo(f"Wrote {print_handout(browser, deck, answers=answers, force=force)}")
            if browser and pptx:
                typer.echo(f"Wrote {write_powerpoint(browser, deck, force=force)}")
            for fault in walk(browser, deck).faults if browser and check else []:
                typer.echo(f"{deck.name}: {fault}", err=True)
                faults += 1
    if faults:
        raise typer.Exit(1)


@commands.command()
def book(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the site.")],
    lessons: Lessons = None,
    force: Force = False,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then open it in a browser, where its exercises run.")
    ] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port for --serve.")] = 8642,
    course: OwnCourse = None,
) -> None:
    """Make the web book: a static site, from the saved outputs. It runs no lesson."""
    from coursekit.book.practice.fetching import NoRuntimeError
    from coursekit.book.practice.runtime import load_runtime
    from coursekit.book.practice.serving import BookServer
    from coursekit.book.site import build_site

    (sources, settings), folder = chosen_sources(lessons, course), output.expanduser()
    refresh_notebooks(sources)
    try:
        runtime = load_runtime()
    except NoRuntimeError as error:
        runtime = None
        lack = "The book will lack Pyodide, NumPy and CodeMirror, so readers cannot run code"
        typer.echo(f"{lack}: {error}", err=True)
    front = build_site(sources, folder, force=force, runtime=runtime, course=settings)
    tell_released(settings)
    if settings.repository and not all(map(settings.shows_solutions, settings.lessons)):
        secret = "a withheld lesson's exercises.md, solutions and seed"
        typer.echo(f"The book links to {settings.repository}. Keep {secret} out of it.", err=True)
    if not serve:
        typer.echo(f"Open {front}")
        return
    with BookServer(folder, port) as server, suppress(KeyboardInterrupt):
        typer.echo(f"The book is at {server.address} until you press Ctrl+C.")
        Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
