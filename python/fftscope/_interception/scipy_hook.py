"""Sees the calls of scipy.fft, as a backend that hands each one on to the next backend."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
import scipy.fft
from numpy.typing import NDArray

from .call import Call, Observer
from .fft_functions import is_transform, observed_call

# Older releases define the orthogonal DST-II and DST-III with a weight on the first term, where it is the last that needs it.
with scipy.fft.set_backend("scipy", only=True):
    _WEIGHTS_FIRST_TERM = not np.isclose(np.linalg.norm(scipy.fft.dst([1, 0, 0], norm="ortho")), 1)


class _Backend:
    __ua_domain__ = "numpy.scipy.fft"

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def __ua_function__(self, method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not is_transform(method.__name__):
            return NotImplemented
        with scipy.fft.skip_backend(self):
            return observed_call(self._observe, f"SciPy {scipy.__version__}", method, args, kwargs)

    def _observe(self, call: Call) -> NDArray[Any] | None:
        if _WEIGHTS_FIRST_TERM and call.options.get("orthogonalize") and str(call.options["op"]).endswith(("dst2", "dst3")):
            call.options["orthogonalize"] = "first-term"
        return self._observer(call)


def observing_scipy(observer: Observer) -> contextlib.AbstractContextManager[None]:
    backend: contextlib.AbstractContextManager[None] = scipy.fft.set_backend(_Backend(observer))
    return backend
