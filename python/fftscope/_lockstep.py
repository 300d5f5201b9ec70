"""Running a function and its port together, with the port handed the original's result at every transform."""

import contextvars
import queue
import random
import sys
import threading
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_int32, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._answer import Answer
from ._arrays import buffer_of
from ._calls import calling_line, request_of
from ._interception import Call, Unjudged, intercepting
from ._interception.dlpack import ForeignMemory
from ._interception.host_array import on_host
from ._library import Buffer, Handle, decoded, encoded, library
from ._request import Values

# As in interception.h.
_Advance = CFUNCTYPE(c_int32, c_void_p, c_int32, POINTER(Buffer))
_ABANDON = -1


class LockstepAnswer(Answer):
    """Where two functions really differ, if they do."""

    @property
    def call(self) -> int | None:
        """The second function's first wrong call, counted from 1."""
        number: int | None = self.to_dict()["call"]
        return number

    @property
    def where(self) -> str | None:
        """One of transform, program and result."""
        place: str | None = self.to_dict()["where"]
        return place

    @property
    def agreed(self) -> int:
        """How many of the second function's calls passed."""
        return int(self.to_dict()["agreed"])

    @property
    def callers(self) -> dict[str, list[str | None]] | None:
        """For a and for b, the two lines between which the fault lies."""
        lines: dict[str, list[str | None]] | None = self.to_dict()["callers"]
        return lines


class _Abandoned(BaseException):
    """Unwinds a function that is not needed any more."""


class _RandomStates(NamedTuple):
    """The generators that all code in a process shares. Each run has them to itself, as if it ran alone."""

    python: Any
    numpy: Any
    torch: Any

    @classmethod
    def current(cls) -> "_RandomStates":
        torch = sys.modules.get("torch")
        return cls(random.getstate(), np.random.get_state(), torch and torch.get_rng_state())

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        if self.torch is not None:
            sys.modules["torch"].set_rng_state(self.torch)


class _Run:
    """A function in a thread of its own, which runs only while the thread of lockstep waits for it."""

    def __init__(self, function: Callable[[], Values | None], handle: int, states: _RandomStates) -> None:
        self._function, self._handle, self._states = function, handle, states
        self._resumptions: queue.SimpleQueue[NDArray[Any] | _Abandoned | None] = queue.SimpleQueue()
        self._pauses: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
        # Once the library has let go of the run, nothing more may be told to it.
        self._lock = threading.Lock()
        self._is_abandoned = False
        threading.Thread(target=contextvars.copy_context().run, args=(self._work,), name="fftscope", daemon=True).start()

    def advance(self, replacement: NDArray[Any] | None) -> None:
        """Returns at its next call or its end, and raises what it raises."""
        self._states.restore()
        self._resumptions.put(replacement)
        failure = self._pauses.get()
        self._states = _RandomStates.current()
        if failure:
            raise failure

    def abandon(self) -> None:
        with self._lock:
            self._is_abandoned = True
        self._resumptions.put(_Abandoned())

    def _tell(self, telling: Callable[[], object]) -> None:
        with self._lock:
            if self._is_abandoned:
                raise _Abandoned
            telling()

    def _resumed(self) -> NDArray[Any] | None:
        resumption = self._resumptions.get()
        if isinstance(resumption, _Abandoned):
            raise resumption
        return resumption

    def _observe(self, call: Call | Unjudged) -> NDArray[Any] | None:
        if isinstance(call, Unjudged):
            self._tell(lambda: library().fftscope_lockstep_skip(self._handle, encoded(call.reason)))
        else:
            names = [encoded(name) for name in (call.library, call.function, calling_line())]
            request = request_of(call)
            self._tell(lambda: request.submit(lambda filled: library().fftscope_lockstep_call(self._handle, filled, *names)))
        self._pauses.put(None)
        return self._resumed()

    def _work(self) -> None:
        try:
            self._resumed()
            with intercepting(self._observe, this_thread_only=True):
                result = self._function()
            if result is not None:
                values = on_host(result, "the function's result")
                self._tell(lambda: library().fftscope_lockstep_return(self._handle, buffer_of(values)))
            self._pauses.put(None)
        except BaseException as failure:
            self._pauses.put(failure)


def _copy_of(buffer: Buffer) -> NDArray[Any]:
    return np.array(ForeignMemory(None, buffer.data, decoded(buffer.type), buffer.shape[: buffer.rank]))


def lockstep(a: Callable[[], Values | None], b: Callable[[], Values | None], /, *, calls: int = 0) -> LockstepAnswer:
    """Runs two functions together, and names the lines between which they really differ.

    At every transform in NumPy, SciPy or PyTorch, b is handed what a got, so rounding cannot pile up even in a chaotic
    computation. What they return is judged last. Each may be called up to three times, in a thread of its own, so it must leave
    its inputs as they are.

    Args:
        a: The original.
        b: The port.
        calls: Both are ended after so many of b's transforms; 0 lets them finish.
    """
    if not callable(a) or not callable(b) or not isinstance(calls, int):
        raise TypeError("lockstep needs two functions without arguments, and a whole number as calls.")
    states = _RandomStates.current()
    runs: dict[int, _Run] = {}
    failures: list[BaseException] = []

    def advance(handle: int, side: int, replacement: Any) -> int:
        try:
            if side != _ABANDON:
                if handle not in runs:
                    runs[handle] = _Run((a, b)[side], handle, states)
                runs[handle].advance(_copy_of(replacement.contents) if replacement else None)
            elif handle in runs:
                runs.pop(handle).abandon()
        except BaseException as failure:
            failures.append(failure)
            return 1
        return 0

    try:
        return LockstepAnswer(Handle("answer", library().fftscope_lockstep(_Advance(advance), calls)))
    except Exception:
        if failures:
            raise failures[0] from None
        raise
    finally:
        states.restore()
