"""Running a command so that every failure and warning is a plain line on standard error."""

import io
import os
import re
import sys
import warnings

import typer

from wordspace.cli.translating import translate_help
from wordspace.language import current_language, use_language
from wordspace.support.escapes import printable

_INTERRUPTED = 130  # what typer returns after Ctrl+C, as a shell would
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# The library's messages name its settings, which are options here.
_SETTING = re.compile(r"(?<![^ ])(min_count|max_words|learning_rate)(?=[ =,]|\.(?: |$))")


def run(app: typer.Typer, arguments: list[str]) -> int:
    """The command's exit status: 1 for a failure, 2 for wrong usage and 130 after Ctrl+C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would lack most characters
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        use_language(current_language())  # refuses a WORDSPACE_LANG that has no translation
        command = typer.main.get_command(app)
        if current_language() != "en":
            translate_help(command)
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            status = command(arguments or ["--help"], prog_name="wordspace", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except typer.TyperException as error:
        typed = getattr(getattr(error, "ctx", None), "command_path", "wordspace")
        say(f"{' '.join(error.format_message().split())} (See {typed} --help.)")
        return error.exit_code
    except Exception as error:
        if os.environ.get("WORDSPACE_DEBUG") == "1":
            raise
        say(*_describe(error))
        return 1
    if status == _INTERRUPTED:
        say("Interrupted.")
    return status if isinstance(status, int) else 0


def _describe(error: Exception) -> list[str]:
    if getattr(error, "has_lines", False):  # an author needs the whole of a cell that failed
        return _COLOUR.sub("", str(error)).split("\n")
    if isinstance(error, OSError) and error.filename:
        return [f"{error.filename}: {error.strerror}."]
    # The library's own exceptions, such as UnknownWordError, explain themselves too.
    ours = type(error).__module__.startswith("wordspace.")
    if ours or isinstance(error, ValueError | OSError | MemoryError):
        return [str(error) or "Out of memory. Use less text or smaller settings."]
    return [f"Unexpected {type(error).__name__}: {error}. WORDSPACE_DEBUG=1 shows where."]


def say(*lines: str) -> None:
    """A message on standard error, where it cannot mix with results."""
    text = "\n".join(map(printable, lines))
    as_options = _SETTING.sub(lambda name: "--" + name[0].replace("_", "-"), text)
    print(f"wordspace: {as_options}", file=sys.stderr)
