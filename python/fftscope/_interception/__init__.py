"""Sees the transforms that a thread makes in libraries whose FFTs are linked in statically."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from .call import Call, Observer
from .numpy_hook import observing_numpy

__all__ = ["Call", "intercepting"]


@contextlib.contextmanager
def intercepting(observe: Observer) -> Iterator[None]:
    process = os.getpid()

    def observer(call: Call) -> NDArray[Any] | None:
        # A forked child inherits the hooks, but not the threads that judge.
        return observe(call) if os.getpid() == process else None

    with contextlib.ExitStack() as hooks:
        hooks.enter_context(observing_numpy(observer))
        if importlib.util.find_spec("scipy"):
            from .scipy_hook import observing_scipy

            hooks.enter_context(observing_scipy(observer))
        # Importing PyTorch takes seconds, which a program that does not use it must be spared.
        if "torch" in sys.modules:
            from .torch_hook import TorchObserver

            hooks.enter_context(TorchObserver(observer))
        yield
