"""The commands' help in the reader's language."""

import re
from typing import Any

from wordspace.language import tr_name

_TYPERS_OWN = re.compile(
    r"^(Usage|Arguments|Options|Commands):|(?<=\[)(default:|required)|Show this message and exit\.",
    re.MULTILINE,
)


def translate_help(command: Any) -> None:
    """Replace the help of a typer command, its options and its subcommands."""
    for part in (command, *command.params):
        if text := getattr(part, "help", None):
            part.help = tr_name(text)
    for inner in getattr(command, "commands", {}).values():
        translate_help(inner)
    command.rich_markup_mode = None  # rich breaks lines only at spaces, and would cut Chinese short
    write = command.get_help
    command.get_help = lambda context: _TYPERS_OWN.sub(lambda own: tr_name(own[0]), write(context))
