"""Talking to a worker, and stopping it when it takes too much time or memory."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from coursekit import CourseError
from coursekit.exercises.data_files import copy_files
from coursekit.grading.confinement import ENVIRONMENT, Confinement
from coursekit.grading.orphans import OWN_GROUP, guard, kill_all
from wordspace.course.exercises.checking import Interrupted

# Limits are in processor time, so that a busy machine costs no one marks. Code that only waits is
# stopped after this many times as long.
PATIENCE = 5
_MOST_REPLY_BYTES = 200_000_000
_MOST_REPLY_ITEMS = 5_000_000
_POLL_SECONDS = 0.1


class Stopped(Interrupted):
    """The worker is gone. The argument is "timeout", "out-of-memory" or "crashed"."""


class Worker:
    def __init__(self, confinement: Confinement) -> None:
        self._bytes = confinement.gigabytes * 1e9
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        files = Path(self._folder.name, "files")
        files.mkdir()
        copy_files(confinement.files, files)
        for path in (files, *files.rglob("*")):
            path.chmod(0o755)  # when root grades, student code runs as another user
        arguments = ["-m", "coursekit.grading.worker"]
        arguments += [str(confinement.gigabytes), str(confinement.enabled)]
        confined = confinement.enabled
        with tempfile.TemporaryFile() as complaints:
            self._process = subprocess.Popen(
                confinement.command(arguments, files) if confined else [sys.executable, *arguments],
                env={} if confined else os.environ | ENVIRONMENT,
                cwd=files,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                start_new_session=True,  # or the lecturer's Ctrl+C would look like a crash
                creationflags=OWN_GROUP,
            )
            self._guard = None if confined else guard(self._process.pid)  # else bubblewrap is one
            self._root = psutil.Process(self._process.pid)
            self._known = [self._root]
            self._talker = ThreadPoolExecutor(1)
            self.allow(60)
            try:
                self.request("save", "")
            except Stopped as stop:
                complaints.seek(0)
                text = complaints.read().decode(errors="replace").strip()
                raise CourseError(f"Python did not start for grading ({stop}).\n{text}") from None
        self._find_family()

    def allow(self, seconds: float) -> None:
        """Start the clock that the next requests share."""
        self._allowed, self._began, self._used = seconds, time.monotonic(), self._usage()[0]

    def request(self, *question: Any) -> Any:
        reply = self._talker.submit(self._exchange, question)
        try:
            while not wait([reply], _POLL_SECONDS).done:
                self._watch()
            if reply.exception():
                raise Stopped("crashed")
        except BaseException:
            self.close()
            raise
        return reply.result()

    def close(self) -> None:
        if self._process.returncode is not None:
            return
        self._find_family()
        kill_all(self._known)
        if self._guard:
            self._guard.communicate()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            self._talker.submit(pipe.close)  # once it has stopped using them
        self._talker.shutdown(wait=False)
        self._folder.cleanup()

    def _exchange(self, question: tuple[Any, ...]) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(question, self._process.stdin)
        self._process.stdin.flush()
        line = self._process.stdout.readline(_MOST_REPLY_BYTES)
        if sum(map(line.count, b",[{")) > _MOST_REPLY_ITEMS:
            raise ValueError("the reply would fill the grader's memory")
        return json.loads(line)

    def _watch(self) -> None:
        self._find_family()
        seconds, size = self._usage()
        if size > self._bytes:
            raise Stopped("out-of-memory")
        waited = time.monotonic() - self._began
        if max(seconds - self._used, waited / PATIENCE) > self._allowed:
            raise Stopped("timeout")

    def _usage(self) -> tuple[float, int]:
        seconds, size = 0.0, 0
        for process in self._known:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # its own, and its finished children's
                size += process.memory_info().rss
        return seconds, size

    def _find_family(self) -> None:
        """This reads every process of the machine, so it is not done for each request."""
        with suppress(psutil.Error):
            self._known = [self._root, *self._root.children(recursive=True)]
