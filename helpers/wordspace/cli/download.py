"""The command that gets the optional data sets and models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option, Typer, echo

from wordspace.cli import options as opt
from wordspace.cli.errors import say
from wordspace.support.checks import require_choice

commands = Typer()


@commands.command()
def download(
    names: Annotated[
        list[str] | None, Argument(help="Only these sets or models, such as xquad_en.")
    ] = None,
    to: Annotated[
        Path | None, Option(help="Also pack them into one file, to carry.", metavar="FILE")
    ] = None,
    source: Annotated[
        Path | None, Option("--from", help="Take them from such a file.", metavar="FILE")
    ] = None,
) -> None:
    """Get the optional data sets and models, so that no lesson needs a network."""
    from wordspace.datasets import bundle, optional

    if to and source:
        raise BadParameter("Give --to or --from, not both.")
    for name in names or []:
        require_choice(optional.downloads(), name=name)
    wanted = list(dict.fromkeys(names or optional.downloads()))
    target = to and opt.output_file(to, [])
    if target and (kept := [name for name in wanted if not bundle.may_be_carried(name)]):
        say(f"Left out, as their terms forbid passing them on: {', '.join(kept)}.")
    if target or (source and not names):
        wanted = list(filter(bundle.may_be_carried, wanted))
    if source:
        for name in bundle.unpack(source.expanduser(), wanted):
            echo(f"ready    {name}")
        lacking = [name for name in wanted if not optional.is_here(name)]
        if lacking:
            say(f"{source} does not hold: {', '.join(lacking)}.")
        raise Exit(1 if lacking and names else 0)
    ready = _fetch_each(wanted)
    if target and ready:
        bundle.pack(ready, target)
        echo(f"Packed {len(ready)} of {len(wanted)} into {target}.")
        echo(f'On the other computer, run: wordspace download --from "{target.name}"')
    raise Exit(0 if ready and ready == wanted else 1)


def _fetch_each(names: list[str]) -> list[str]:
    """Those that could be had. A host that does not answer is waited for, and explained, once."""
    from wordspace.datasets.optional import fetch, host_of, is_here, megabytes
    from wordspace.datasets.store import DataError, UnreachableError

    if size := megabytes(names):
        say(f"Downloading {size:,.1f} MB.")
    ready, problems, silent = [], [], set()
    for name in names:
        try:
            if is_here(name) or host_of(name) not in silent:
                fetch(name)
                ready.append(name)
        except DataError as error:
            problems.append(str(error))
            if isinstance(error, UnreachableError):
                silent.add(host_of(name))
        echo(f"{'ready  ' if name in ready else 'MISSING'}  {name}")
    for problem in problems:
        say(problem)
    return ready
