"""The commands for those who write or translate lessons."""

from pathlib import Path
from typing import Annotated, Literal

import typer

commands = typer.Typer()

Lessons = Annotated[
    list[str] | None,
    typer.Argument(help="Numbers such as 02, or source folders or files. Default: all."),
]
Editions = Annotated[str | None, typer.Option(help="One edition, such as en or zh. Default: all.")]
Force = Annotated[bool, typer.Option("--force", help="Replace even a file that was edited.")]


def chosen_sources(lessons: list[str] | None) -> list[Path]:
    from coursekit.source.paths import all_sources, find_source

    return list(dict.fromkeys(map(find_source, lessons))) if lessons else all_sources()


@commands.command()
def build(
    lessons: Lessons = None,
    lang: Editions = None,
    if_changed: Annotated[
        bool,
        typer.Option("--if-changed", help="Run a lesson only if its code or helpers changed."),
    ] = False,
    only: Annotated[
        Literal["lessons", "exercises"] | None, typer.Option(help="Build just one of the two.")
    ] = None,
    force: Force = False,
) -> None:
    """Run lessons from their sources and save them, their exercises and solutions as notebooks."""
    from coursekit.build.lesson import build as build_one
    from coursekit.exercises.build import build_exercises
    from coursekit.exercises.source import exercises_of, has_exercises
    from coursekit.source.editions import languages_of
    from coursekit.source.paths import with_appendices

    for source in chosen_sources(lessons):
        _list_outdated(source, lang)
        for lesson in [] if has_exercises(source) else with_appendices([source]):
            for edition in [] if only == "exercises" else [lang] if lang else languages_of(lesson):
                built = build_one(lesson, edition, if_changed=if_changed, force=force)
                typer.echo(f"Built {built}")
        if only != "lessons" and has_exercises(sheet := exercises_of(source)):
            for path in build_exercises(sheet, [lang] if lang else languages_of(sheet), force):
                typer.echo(f"Built {path}")


@commands.command()
def translations(
    lessons: Lessons = None,
    lang: Editions = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Mark the translated blocks as up to date.")
    ] = False,
) -> None:
    """List what the translations lack, and what has gone stale since the English changed."""
    from coursekit.source.manual import outdated_pages

    pages = [] if lessons else outdated_pages(lang or "*", accept=accept)
    for line in pages:
        typer.echo(line, err=True)
    if sum([_list_outdated(source, lang, accept) for source in chosen_sources(lessons)]) or pages:
        raise typer.Exit(1)
    typer.echo("The translations are up to date.")


@commands.command()
def sources(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for your copy.")],
    lessons: Annotated[list[str] | None, typer.Argument(help="Such as 02. Default: all.")] = None,
) -> None:
    """Copy the course's sources, to edit its lessons, slides and exercises."""
    from coursekit.build.editable import copy_sources

    for copy in copy_sources(chosen_sources(lessons), output.expanduser()):
        typer.echo(f"Edit {copy}")


def _list_outdated(source: Path, only: str | None, accept: bool = False) -> int:
    from coursekit.source import translations
    from coursekit.source.editions import languages_of
    from coursekit.source.folder import is_in_folder

    lines = []
    for lang in languages_of(source)[1:] if is_in_folder(source) else []:
        if only in (None, lang):
            if accept:
                translations.accept(source.parent, lang)
            lines += translations.outdated(source.parent, lang)
    for line in lines:
        typer.echo(line, err=True)
    return len(lines)
