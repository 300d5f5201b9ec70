"""Measuring how far another library's rounding could move a function's result."""

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from ._answer import Outcome
from ._arrays import buffer_of, owning_array
from ._calls import request_of
from ._interception import Call, Unjudged, intercepting
from ._interception.host_array import on_host
from ._library import Handle, encoded, interruptibly, library
from ._request import Request, Values


class Spread(Outcome):
    """Limits for compare(a, b, spread=...)."""

    def __init__(self, measured: Handle) -> None:
        super().__init__(Handle("answer", library().fftscope_spread_answer(measured)))
        self._measured = measured

    @property
    def usable(self) -> bool:
        """False if the function is chaotic, or gives other bits each time."""
        return bool(self.to_dict()["usable"])

    def apply_to(self, request: Request) -> None:
        library().fftscope_use_spread(request, self._measured)


def spread(function: Callable[..., Values], /, *args: object, runs: int = 6, **kwargs: object) -> Spread:
    """Measures limits for a computation that has no float64 version.

    It calls function(*args, **kwargs), which must return an array and leave its arguments as they are, runs + 2 times. In all but
    the first and the last, the result of each transform in NumPy, SciPy and PyTorch is disturbed by as much as another correct
    library would. A verdict by these limits is statistical.

    Threads that were already running may be doing other work, so their transforms are counted and left as they are.
    """
    if not callable(function) or not isinstance(runs, int):
        raise TypeError("spread needs a function, and a whole number as runs.")
    measured = Handle("spread", library().fftscope_spread_new(encoded(getattr(function, "__qualname__", "the function")), runs))
    bystanders = sys._current_frames().keys() - {threading.get_ident()}
    # The C interface takes one call of a spread at a time.
    lock = threading.Lock()

    def disturb(call: Call | Unjudged) -> NDArray[Any] | None:
        with lock:
            if isinstance(call, Unjudged) or threading.get_ident() in bystanders:
                # A request that describes no transform is refused, and counted as left undisturbed.
                with contextlib.suppress(TypeError, ValueError):
                    library().fftscope_disturb_call(measured, Request({}))
                return None
            request = request_of(call)
            try:
                disturbed = request.submit(lambda filled: owning_array(library().fftscope_disturb_call(measured, filled)))
            except ValueError:
                return None  # The library has counted it.
            return disturbed if disturbed.size else None

    def run_once() -> None:
        with intercepting(disturb):
            result = on_host(function(*args, **kwargs), "the function's result")
        with lock:
            interruptibly(lambda: library().fftscope_spread_end_run(measured, buffer_of(result)))

    while library().fftscope_spread_wants_run(measured):
        run_once()
    return Spread(measured)
