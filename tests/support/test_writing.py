"""Whole-or-nothing writes."""

import errno
import os
import stat
import subprocess
import sys

import pytest

from coursekit.files import replace_file
from wordspace.support.writing import replacing

posix = pytest.mark.skipif(os.name == "nt", reason="needs modes, links and named pipes")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    return tmp_path / "out"


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "Disk full")])
def test_a_failed_write_leaves_the_old_file_and_no_draft(old, failure):
    with pytest.raises(type(failure)) as caught, replacing(old) as file:
        file.write(b"half")
        raise failure
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]
    assert getattr(caught.value, "filename", str(old)) == str(old)


KILLED_WHILE_SAVING = """
import os, pathlib, sys
from wordspace.support.writing import replacing

with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    os._exit(9)
"""


def test_a_killed_save_leaves_the_old_file(old):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, old]).returncode == 9
    assert old.read_bytes() == b"old"


def test_a_save_clears_abandoned_drafts_only(old):
    for name in (".wordspace-dead.part", ".wordspace-live.part", "mine.part"):
        old.with_name(name).touch()
        if "live" not in name:
            os.utime(old.with_name(name), (1e9, 1e9))
    replace_file(old, b"new")
    left = {path.name for path in old.parent.iterdir()}
    assert left == {".wordspace-live.part", "mine.part", "out"}
    assert old.read_bytes() == b"new"


def test_two_writers_do_not_mix(old):
    with replacing(old) as first:
        first.write(b"first")
        with replacing(old) as second:
            second.write(b"the second")
        assert old.read_bytes() == b"the second"
    assert old.read_bytes() == b"first"


def test_the_same_content_is_not_written_again(old):
    before = old.stat()
    replace_file(old, b"old")
    assert os.path.samestat(old.stat(), before)
    replace_file(old, b"new")
    assert old.read_bytes() == b"new"


@posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(old):
    old.chmod(0o600)
    (link := old.with_name("link")).symlink_to(old)
    replace_file(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.mark.skipif(os.name != "nt", reason="elsewhere an open file can be replaced")
def test_a_file_that_is_open_elsewhere_is_refused_before_the_work(old):
    with old.open("rb"), pytest.raises(PermissionError, match="open in another"), replacing(old):
        pytest.fail("the work began")
    assert old.read_bytes() == b"old"
