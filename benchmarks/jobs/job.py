"""What a job is: two programs that do the same work, each started in the folder of input files."""

from typing import NamedTuple

Program = str | list[str]  # a Python script, or the arguments of a `wordspace` command

# Every script begins with this. It reports the calls that were made through `timed`.
PRELUDE = """
import atexit, time
calls = []
atexit.register(lambda: calls and print("\\ncalls", sum(calls), max(calls)))
def timed(function, *arguments, **options):
    began = time.{clock}()
    result = function(*arguments, **options)
    calls.append(time.{clock}() - began)
    return result
def lines(name):
    return open(name, encoding="utf-8").read().splitlines()
"""


class Job(NamedTuple):
    name: str
    ours: Program
    peer_name: str
    peer: str
    needs: str = ""  # a download
    empty: str = ""  # the variable that names a cache, which each run of ours finds empty
    prepare: Program = ""  # runs off the clock before each run of ours, with that same cache
    new: bool = False  # an older checkout may be unable to do it
