"""A lecturer's commands: assign, grade and mark."""

import codecs
import webbrowser
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer, echo

from coursekit.cli.authoring import Edition, OwnCourse
from wordspace.cli.options import Lang
from wordspace.support.escapes import printable

Lesson = Annotated[str, Argument(help="A number such as 02, or your own exercise source.")]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]

commands = Typer()


@commands.command()
def assign(
    lesson: Lesson,
    output: Folder,
    lang: Edition = None,
    roster: Annotated[
        Path | None,
        Option(metavar="FILE", help="A class list: each student gets their own numbers."),
    ] = None,
    seed: Annotated[
        str,
        Option(
            metavar="TEXT",
            help="What the numbers are drawn from. Default: the one kept, or a random one.",
        ),
    ] = "",
    column: Annotated[str, Option(metavar="TITLE", help="The roster's column to fill in.")] = "",
    force: Annotated[bool, Option("--force", help="Replace a different file there.")] = False,
    course: OwnCourse = None,
) -> None:
    """Write the students' copy of a lesson's exercises, without solutions or hidden checks."""
    from coursekit.exercises.source import find_sheet
    from coursekit.grading.assign import assign as write_copy
    from coursekit.grading.assign import assign_each
    from coursekit.source.course import find_course
    from coursekit.source.editions import course_for, published_languages

    sheet = find_sheet(lesson, find_course(course).sources)
    lang = course_for(sheet).edition(lang) if lang else published_languages(sheet)[0]
    if roster:
        copies, kept = assign_each(
            sheet, output, roster, lang, seed=seed, column=column, force=force
        )
        echo(f"Wrote a folder for each of {len(copies)} students in {output}")
        echo(f"Keep {kept}, and hand it to nobody: it holds the seed, and `grade` needs it.")
        return
    if seed or column:
        raise BadParameter("--seed and --column need a class list", param_hint="--roster")
    for path in write_copy(sheet, output, lang, force=force):
        echo(f"Wrote {path}")


@commands.command()
def grade(
    lesson: Lesson,
    output: Folder,
    submissions: Annotated[
        list[Path] | None,
        Argument(help="Folders or zips: a platform's download, or STUDENT.ipynb files."),
    ] = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="A class list, or the platform's grade sheet.")
    ] = None,
    column: Annotated[str, Option(metavar="TITLE", help="The roster's column to fill in.")] = "",
    scale: Annotated[
        str, Option(metavar="POINTS", help='Where the steps of a Moodle scale begin, as "3.5 6".')
    ] = "",
    late: Annotated[bool, Option("--late", help="Mark the new work in this run as late.")] = False,
    remove: Annotated[
        list[str] | None, Option(metavar="STUDENT", help="Leave a student out from now on.")
    ] = None,
    use: Annotated[
        list[str] | None,
        Option(metavar="STUDENT=N", help="Count that version of a student's work from now on."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Count the files given now, even if old or ungradable.")
    ] = False,
    accept_other_versions: Annotated[
        bool, Option("--accept-other-versions", help="Grade older copies by today's source.")
    ] = False,
    plain_names: Annotated[
        bool, Option("--plain-names", help="Do not read file names as a platform's.")
    ] = False,
    lang: Annotated[Lang, Option(help="The class summary's language.")] = "en",
    jobs: Annotated[
        int | None, Option(min=1, help="Students graded at once. Default: one a core.")
    ] = None,
    memory: Annotated[float, Option(min=0.25, max=1000, help="Gigabytes for each student.")] = 2,
    encoding: Annotated[str, Option(help="Of the file names in a zip, such as gbk.")] = "utf-8",
    regrade: Annotated[bool, Option("--regrade", help="Grade unchanged files again.")] = False,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run student code with all your own rights.")
    ] = False,
    course: OwnCourse = None,
) -> None:
    """Grade a class. Run it again to resume, to add late work, or to apply overrides.csv."""
    from coursekit.exercises.source import find_sheet
    from coursekit.grading.confinement import Confinement
    from coursekit.grading.run import Options, grade_class
    from coursekit.source.course import find_course
    from wordspace.datasets.store import is_available, locate, manifest

    try:
        codecs.lookup(encoding)
    except LookupError as error:
        raise BadParameter(str(error), param_hint="--encoding") from None
    downloads = {
        entry["path"]: locate(name).resolve()
        for name, entry in manifest().items()
        if "url" in entry and is_available(name)
    }
    options = Options(
        lang=lang,
        jobs=jobs,
        encoding=encoding,
        roster=roster,
        column=column,
        scale=_thresholds(scale),
        remove=remove or (),
        use=use or (),
        force=force,
        late=late,
        plain_names=plain_names,
        accept_other_versions=accept_other_versions,
        regrade=regrade,
    )
    sheet = find_sheet(lesson, find_course(course).sources)
    confinement = Confinement(not unconfined, memory, downloads=downloads)
    graded = grade_class(sheet, submissions or [], output, confinement, options)
    statuses = Counter(own.status for own in graded.standings).most_common()
    echo(", ".join(f"{count} {status}" for status, count in statuses) or "Nobody was graded.")
    echo(f"Wrote {', '.join(graded.written)} in {output}")
    for notice in graded.notices:
        echo(printable(notice))
    for own in graded.standings:
        if own.is_solution_notebook:
            echo(printable(f"{own.person.id} handed in the notebook of solutions."))
        elif own.like_solutions:
            names = ", ".join(own.like_solutions)
            echo(printable(f"{own.person.id} has answers that match the solutions: {names}."))
    doubts = {
        "not on the roster": sum(not own.on_roster for own in graded.standings),
        "with new work under an override": sum(own.is_stale for own in graded.standings),
        "with an override that is not counted": sum(bool(o.uncounted) for o in graded.standings),
    }
    for doubt, count in doubts.items():
        if count:
            echo(f"{count} {doubt}: see summary.html.")


@commands.command()
def mark(
    folder: Annotated[Path, Argument(help="The folder that `grade` wrote.")],
    anonymous: Annotated[bool, Option("--anonymous", help="Begin with names hidden.")] = False,
    browser: Annotated[bool, Option(help="Open a browser window.")] = True,
) -> None:
    """Mark written answers on a page for this computer only. Marks go into overrides.csv."""
    from coursekit.grading.desk.server import marking

    folder = folder.expanduser()
    with (
        marking(folder, anonymous=anonymous) as server,
        TemporaryDirectory(dir=folder) as private,
        suppress(KeyboardInterrupt),
    ):
        echo(f"Mark at {server.address}\nPress Finish there, or Ctrl+C here, to update the grades.")
        if browser:  # by way of a file, since other accounts can read a command line
            opener = Path(private, "mark.html").resolve()
            opener.write_text(f'<meta http-equiv="refresh" content="0;{server.address}">', "ascii")
            Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
        server.serve_forever()
    echo(f"Updated the grades in {folder}")


def _thresholds(scale: str) -> list[float]:
    from coursekit.grading.tables import number

    words = scale.split()
    points = [value for word in words if (value := number(word.rstrip(","))) is not None]
    if len(points) < len(words) or points != sorted({*points}):
        raise BadParameter('give rising numbers with spaces, as "3.5 6"', param_hint="--scale")
    return points
