"""Who observes the transforms of this process, and the hooks that are in place for them."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import threading
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

from .after_import import AfterImport
from .call import Observer, Unjudged

# For a library's module, ours that hooks it: hooked(module) is a context manager.
_HOOKS = {
    "numpy.fft": ".numpy_hook",
    "scipy.fft": ".scipy_hook",
    "scipy.fftpack": ".fftpack_hook",
    "torch": ".torch_hook",
    "torch._dynamo": ".entry",
}


class Watch(NamedTuple):
    observe: Observer
    # The only thread that is observed.
    thread: int | None = None
    # How many calls of this thread the observer has seen by other means, in FFTW and cuFFT.
    native_calls: Callable[[], int] | None = None


_lock = threading.RLock()
_watches: tuple[Watch, ...] = ()
# The libraries that have appeared since the first of these watches began, each with why it could not be hooked.
_libraries: dict[str, Unjudged | None] = {}
_hooks = contextlib.ExitStack()


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


# The thread that holds the lock may be missing in a forked child.
os.register_at_fork(after_in_child=_renew_lock)


def tell_unjudged(watch: Watch, call: Unjudged) -> None:
    with contextlib.suppress(Exception):
        watch.observe(call)


def watches_of_this_thread() -> list[Watch]:
    """The oldest comes first."""
    return [watch for watch in _watches if watch.thread in (None, threading.get_ident())]


def _hook(name: str, module: ModuleType) -> None:
    with _lock:
        if not _watches or name in _libraries:
            return
        _libraries[name] = None
        try:
            _hooks.enter_context(importlib.import_module(_HOOKS[name], __package__).hooked(module))
        except Exception as error:
            failure = _libraries[name] = Unjudged(f"this version of {name} could not be hooked ({type(error).__name__})")
            for watch in _watches:
                tell_unjudged(watch, failure)


_imports = AfterImport({name: functools.partial(_hook, name) for name in _HOOKS})


def begin(watch: Watch) -> None:
    global _watches
    with _lock:
        for failure in filter(None, _libraries.values()):
            tell_unjudged(watch, failure)
        _watches = (*_watches, watch)
        _imports.start()


def end(watch: Watch) -> None:
    global _watches
    with _lock:
        _watches = tuple(other for other in _watches if other is not watch)
        if not _watches:
            _libraries.clear()
            _hooks.close()
