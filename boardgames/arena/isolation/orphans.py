"""Ending the processes that a player has started outside its process group."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Set

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """A descendant whose parent ends becomes a child of this process. Only Linux offers that."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def children() -> set[int]:
    if sys.platform == "linux":
        try:  # there is seldom one, and psutil would read about every process of the machine
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return set()
    return {it.pid for it in psutil.Process().children()}


def end_descendants(spared: Set[int] = frozenset()) -> None:
    """All but the children in `spared`, with what those have started."""
    while doomed := children() - spared:
        ended = False
        for pid in doomed:
            with contextlib.suppress(psutil.Error, ChildProcessError):
                child = psutil.Process(pid)
                for process in (*child.children(recursive=True), child):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()
                os.waitpid(pid, 0)
                ended = True
        if not ended:  # they are another user's
            return
