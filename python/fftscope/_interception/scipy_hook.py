"""Sees the calls of scipy.fft, whichever backend makes them.

Its functions are multimethods of uarray, which asks the backends of a method's domain and then those of each domain above.
So the methods are moved to a domain beneath SciPy's, whose one backend is ours. That is asked before any backend of the user,
however and whenever it was set, and hands the call on to them unchanged.
"""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np
from scipy import __version__
from scipy._lib import uarray

from . import fft_functions
from .call import HostArray
from .entry import Function, entry_to, replaced
from .observed_call import Description

LIBRARY = f"SciPy {__version__}"


@functools.cache
def _weights_first_term() -> bool:
    """Older releases weight the first term of the orthogonal DST-II and DST-III, where it is the last that needs it."""
    fft = sys.modules["scipy.fft"]
    transformed = fft._backend._ScipyBackend.__ua_function__(fft.dst, (np.array([1.0, 0, 0]),), {"norm": "ortho"})
    return not np.isclose(np.linalg.norm(transformed), 1)


def describe(name: str, arguments: dict[str, Any], input: HostArray, output: HostArray) -> Description:
    description = fft_functions.describe(name, arguments, input, output)
    options = description.options
    if options.get("orthogonalize") == "yes" and options["op"].endswith(("dst2", "dst3")) and _weights_first_term():
        options["orthogonalize"] = "first-term"
    return description


class _ThisThread(threading.local):
    # uarray's own set_backend and skip_backend are avoided: in older releases they act on the first thread that used them.
    is_handing_on = False


_this_thread = _ThisThread()


class _Backend:
    __ua_domain__ = "numpy.scipy.fft." + __name__.partition(".")[0]

    def __init__(self, methods: dict[str, Function]) -> None:
        self._hooks = {
            method: fft_functions.hook_of(LIBRARY, f"scipy.fft.{name}", describe, method) for name, method in methods.items()
        }
        self.__ua_function__ = entry_to(self._hand_on)

    def _hand_on(self, method: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if _this_thread.is_handing_on:
            return NotImplemented
        try:
            _this_thread.is_handing_on = True
            return self._hooks[method](*args, **kwargs)
        finally:
            _this_thread.is_handing_on = False


def _move(method: Any, domain: str) -> None:
    # These are the arguments with which uarray.generate_multimethod made it.
    keyword_defaults, defaults, _ = sys.modules[uarray.generate_multimethod.__module__].get_defaults(method.arg_extractor)
    method.__init__(method.arg_extractor, method.arg_replacer, domain, defaults, keyword_defaults, method.default)


@contextlib.contextmanager
def _before_every_backend(methods: dict[str, Any]) -> Iterator[None]:
    backend = _Backend(methods)
    with contextlib.ExitStack() as undo:
        uarray.set_global_backend(backend)
        undo.callback(uarray.clear_backends, backend.__ua_domain__, registered=True, globals=True)
        for method in methods.values():
            undo.callback(_move, method, method.domain)
            _move(method, backend.__ua_domain__)
        yield


def _backend_hook_of(compute: Function) -> Function:
    def hook(method: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        @functools.wraps(method)
        def function(*args: Any, **kwargs: Any) -> Any:
            return compute(method, args, kwargs)

        if fft_functions.is_transform(method.__name__):
            return fft_functions.hook_of(LIBRARY, f"scipy.fft.{method.__name__}", describe, function)(*args, **kwargs)
        return function(*args, **kwargs)

    return hook


def hooked(fft: ModuleType) -> contextlib.AbstractContextManager[None]:
    # The program may have put other functions in the place of those in scipy.fft itself.
    modules = fft._basic, fft._realtransforms
    methods = {name: method for module in modules for name, method in vars(module).items() if fft_functions.is_transform(name)}
    if hasattr(methods["fft"], "domain"):
        return _before_every_backend(methods)
    # Before SciPy 1.8 no domain lies beneath another, so only SciPy's own backend can be hooked.
    return replaced(fft._backend._ScipyBackend, "__ua_function__", _backend_hook_of)
