"""The commands for those who write or translate lessons."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from coursekit.source.course import Course

commands = typer.Typer()

Lessons = Annotated[
    list[str] | None,
    typer.Argument(help="Numbers such as 02, or source folders or files. Default: all."),
]
Editions = Annotated[str | None, typer.Option(help="One edition, such as en or zh. Default: all.")]
Force = Annotated[bool, typer.Option("--force", help="Replace even a file that was edited.")]
OwnCourse = Annotated[
    Path | None,
    typer.Option(
        "--course",
        metavar="DIR",
        help="Your own course. Default: the one in this folder, or else wordspace's.",
    ),
]
Edition = Annotated[
    str | None, typer.Option(help="The edition, such as en or zh. Default: the course's first.")
]


def chosen_sources(lessons: list[str] | None, folder: Path | None) -> tuple[list[Path], "Course"]:
    """Numbers are looked up in the course. Without `folder`, a path brings its own course."""
    from coursekit.source.course import find_course
    from coursekit.source.editions import course_for
    from coursekit.source.paths import course_of, find_source, lessons_of

    course = find_course(folder)
    found = [find_source(lesson, course.sources) for lesson in lessons or []]
    if found and not folder and (course.is_built_in or course_of(found[0])):
        course = course_for(found[0])
    return list(dict.fromkeys(found)) or lessons_of(course), course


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
    course: OwnCourse = None,
) -> None:
    """Run lessons from their sources and save them, their exercises and solutions as notebooks."""
    from coursekit.build.lesson import build as build_one
    from coursekit.exercises.build import build_exercises
    from coursekit.exercises.source import exercises_of, has_exercises
    from coursekit.source.editions import published_languages
    from coursekit.source.paths import with_appendices

    chosen, settings = chosen_sources(lessons, course)
    asked = [settings.edition(lang)] if lang else []
    for source in chosen:
        _list_outdated(source, lang)
        for lesson in [] if has_exercises(source) else with_appendices([source]):
            for edition in [] if only == "exercises" else asked or published_languages(lesson):
                built = build_one(lesson, edition, if_changed=if_changed, force=force)
                typer.echo(f"Built {built}")
        if only != "lessons" and has_exercises(sheet := exercises_of(source)):
            for path in build_exercises(sheet, asked or published_languages(sheet), force):
                typer.echo(f"Built {path}")


@commands.command()
def translations(
    lessons: Lessons = None,
    lang: Editions = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Mark the translated blocks as up to date.")
    ] = False,
    course: OwnCourse = None,
) -> None:
    """List what the translations lack, and what has gone stale since the English changed."""
    from coursekit.source.manual import outdated_pages

    chosen, settings = chosen_sources(lessons, course)
    has_manual = settings.is_built_in and not lessons
    pages = outdated_pages(lang or "*", accept=accept) if has_manual else []
    for line in pages:
        typer.echo(line, err=True)
    front = settings.sources / "front" / "lesson.md"
    chosen += [front] if front.is_file() and not lessons else []
    if sum([_list_outdated(source, lang, accept) for source in chosen]) or pages:
        raise typer.Exit(1)
    typer.echo("The translations are up to date.")


@commands.command()
def sources(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for your copy.")],
    lessons: Annotated[list[str] | None, typer.Argument(help="Such as 02. Default: all.")] = None,
) -> None:
    """Copy the course's sources, to edit its lessons, slides and exercises."""
    from coursekit.build.editable import copy_sources
    from coursekit.source.course import FILE
    from coursekit.source.languages import SOURCES

    for copy in copy_sources(chosen_sources(lessons, SOURCES)[0], output.expanduser()):
        typer.echo(f"Edit {copy}")
    settings = output.expanduser() / SOURCES.name / FILE
    typer.echo(f"Name your course in {settings}. Then run the commands in {output}.")


def refresh_notebooks(lessons: list[Path]) -> None:
    from coursekit.build.refreshing import refresh

    for path in refresh(lessons):
        typer.echo(f"Built {path}")


def tell_released(course: "Course") -> None:
    """Before a lecturer publishes, since a missing line releases them all."""
    if not course.is_built_in:
        numbers = [name[:2] for name in course.lessons if course.shows_solutions(name)]
        typer.echo(f"Solutions are out for: {', '.join(numbers) or 'no lesson'}")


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
