"""Sees the calls of numpy.fft.

NumPy has no way to register an observer, and replacing the module's attributes would miss `from numpy.fft import fft`. So while
anyone observes, each function keeps its identity and is given other code.
"""

import contextlib
import functools
import inspect
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .call import Observer
from .fft_functions import is_transform, observed_call


class _ThisThread(threading.local):
    observers: tuple[Observer, ...] = ()


_this_thread = _ThisThread()
_lock = threading.Lock()
_diversions = contextlib.ExitStack()
_observer_count = 0


def _forward(*args: Any, _target: Callable[..., Any], **kwargs: Any) -> Any:
    return _target(*args, **kwargs)


def _observed(original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    observers = _this_thread.observers
    if not observers:
        return original(*args, **kwargs)
    # Each observer is left out of the calls within this one, as when fft2 calls fft.
    _this_thread.observers = observers[:-1]
    try:
        inner = functools.wraps(original)(functools.partial(_observed, original))
        return observed_call(observers[-1], f"NumPy {np.__version__}", inner, args, kwargs)
    finally:
        _this_thread.observers = observers


@contextlib.contextmanager
def _diverted(function: types.FunctionType) -> Iterator[None]:
    code, keyword_defaults = function.__code__, function.__kwdefaults__
    original = types.FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = keyword_defaults
    function.__kwdefaults__ = {**(keyword_defaults or {}), "_target": functools.partial(_observed, original)}
    function.__code__ = _forward.__code__
    try:
        yield
    finally:
        function.__code__ = code
        function.__kwdefaults__ = keyword_defaults


@contextlib.contextmanager
def observing_numpy(observer: Observer) -> Iterator[None]:
    global _observer_count
    with _lock:
        if _observer_count == 0:
            for name in filter(is_transform, np.fft.__all__):
                function = inspect.unwrap(getattr(np.fft, name))
                # Another package, such as mkl_fft, may have put a function of its own there.
                if isinstance(function, types.FunctionType) and function.__closure__ is None:
                    _diversions.enter_context(_diverted(function))
        _observer_count += 1
    outer = _this_thread.observers
    _this_thread.observers = (*outer, observer)
    try:
        yield
    finally:
        _this_thread.observers = outer
        with _lock:
            _observer_count -= 1
            if _observer_count == 0:
                _diversions.close()
