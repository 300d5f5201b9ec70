"""Observing the transforms that are made during a block of code."""

from __future__ import annotations

import contextlib
import mmap
import os
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import watch
from .call import Call, HostArray, Observer, Unjudged

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What preloaded.py calls this folder. The number must change with watch.Watch, watch.begin, watch.end and call.py.
_PRELOADED = "_fftscope_interception_1"

_CHILD_COUNTERS = 512


def _adopted(call: Any) -> Call | Unjudged:
    """The call as our own classes, since the preloaded copy of this folder has others."""
    if hasattr(call, "reason"):
        return Unjudged(call.reason)
    return Call(call.library, call.function, call.options, HostArray(*call.input), HostArray(*call.output))


@contextlib.contextmanager
def intercepting(observe: Observer, *, this_thread_only: bool = False) -> Iterator[None]:
    """Tells the observer of each transform in the block. Those of forked children are told at its end, as unjudged.

    Where blocks are nested, each observer sees the library's own output, and the program gets the innermost one's replacement.
    """
    process = os.getpid()
    # A forked child inherits the hooks, but not the threads that judge. It counts its calls in memory that it shares with us.
    child_calls = memoryview(mmap.mmap(-1, 8 * _CHILD_COUNTERS)).cast("Q")

    def observer(call: Call | Unjudged) -> NDArray[Any] | None:
        if os.getpid() == process:
            return observe(_adopted(call))
        child_calls[os.getpid() % _CHILD_COUNTERS] += 1
        return None

    # Under fftscope-cli record the hooks are in place already, and PyTorch has room for only one set of them.
    watches = sys.modules.get(f"{_PRELOADED}.watch", watch)
    ours = watches.Watch(observer, threading.get_ident() if this_thread_only else None)
    try:
        watches.begin(ours)
        yield
    finally:
        watches.end(ours)
        for _ in range(sum(child_calls) if os.getpid() == process else 0):
            watch.tell_unjudged(ours, Unjudged("they were made in a child process, which only fftscope-cli record follows"))
