"""Keeping torch usable in a forked process, such as a worker of `multiprocessing.Pool`."""

import os
from functools import cache


@cache
def survive_forks() -> None:
    """A fork copies none of torch's threads, so a child that used them would wait for ever."""
    import torch

    if hasattr(os, "register_at_fork"):  # Windows does not fork
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
