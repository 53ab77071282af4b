"""No process of ours outlives the one that started it, even after kill -9."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

# With start_new_session, which Windows ignores, this keeps the lecturer's Ctrl+C from a process.
OWN_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


def exit_with(parent_id: int) -> None:
    def watch() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        kill_all(psutil.Process().children(recursive=True))
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def guard(process_id: int) -> subprocess.Popen[bytes]:
    """A process that kills that one's family when its own input closes, as it does if we die.

    Student code cannot watch for itself: one long sum stops all its threads, and in a virtual
    environment on Windows its parent is not the grader, but a launcher that waits for it.
    """
    return subprocess.Popen(
        [sys.executable, "-m", __name__, str(process_id)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=OWN_GROUP,
    )


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    with suppress(psutil.Error):
        guarded = psutil.Process(int(sys.argv[1]))
        sys.stdin.buffer.read()
        kill_all([*guarded.children(recursive=True), guarded])
