"""Makes a library's call and tells the observers, so that the program notices nothing but a replacement."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .call import Call, HostArray, Unjudged
from .host_array import is_being_captured, is_on_cuda, on_host, overwrite
from .watch import Watch, tell_unjudged, watches_of_this_thread

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LONG_DOUBLE = {"float128": "float64", "complex256": "complex128"}


class Description(NamedTuple):
    """A call in the terms that fftscope judges. `restore` turns values like `output` into the library's own layout."""

    options: dict[str, str]
    input: HostArray
    output: HostArray
    restore: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray


class _CannotJudge(Exception):
    """Its text is the reason."""


class _ThisThread(threading.local):
    is_in_call = False


_this_thread = _ThisThread()


def options_of(op: str, transform: str | None, axes: Sequence[int], sizes: Sequence[int], norm: str) -> dict[str, str]:
    kind = {"transform": transform} if transform else {}
    return {"op": op, **kind, "axes": ",".join(map(str, axes)), "size": ",".join(map(str, sizes)), "norm": norm}


def _unjudged(error: Exception, otherwise: str) -> Unjudged:
    if isinstance(error, MemoryError):
        return Unjudged("their copies did not fit in memory")
    return Unjudged(str(error) if isinstance(error, _CannotJudge) else otherwise)


def _read(array: Any) -> HostArray:
    try:
        # The libraries transform what lies beneath a mask too.
        return on_host(np.asarray(array) if isinstance(array, np.ndarray) else array, "the array")
    except (TypeError, ValueError) as error:
        raise _CannotJudge("their arrays hold no plain numbers that can be read") from error


def _snapshot(operand: Any, watches: list[Watch]) -> HostArray | Unjudged:
    """A copy of the input, which the call may overwrite."""
    try:
        if is_being_captured(operand):
            return Unjudged("they were captured into a CUDA graph")
        # A copy would wait for the stream, and so hide a race from the recorder of cuFFT.
        if all(watch.native_calls for watch in watches) and is_on_cuda(operand):
            return Unjudged("they ran on a GPU, but not in a cuFFT that the recorder could see")
        values, type_name = _read(operand)
        return HostArray(values.copy(), type_name)
    except Exception as error:
        return _unjudged(error, "their input could not be copied")


def _at_most_double(array: HostArray) -> HostArray:
    if array.type not in _LONG_DOUBLE:
        return array
    parts = np.abs([array.values.real, array.values.imag])
    peak, double = parts.max(initial=0, where=np.isfinite(parts)), np.finfo(np.float64)
    # Values that underflow are harmless while they are lost in the rounding of the largest.
    if peak > double.max or 0 < peak < double.tiny / double.eps:
        raise _CannotJudge("their long double values lie beyond the range of float64")
    return HostArray(array.values.astype(_LONG_DOUBLE[array.type]), _LONG_DOUBLE[array.type])


def _described(
    describe: Callable[[HostArray, HostArray], Description], before: HostArray | Unjudged, output: Any
) -> Description | Unjudged | None:
    """None if there was nothing to transform."""
    if isinstance(before, Unjudged):
        return before
    try:
        if not isinstance(output, np.ndarray) and not hasattr(output, "__dlpack__"):
            # To read it might start a computation that the program has put off.
            raise _CannotJudge("their backend returned something other than an array")
        options, input, result, restore = describe(before, _read(output))
        if not options["axes"] or result.values.size == 0:
            return None
        return Description(options, _at_most_double(input), _at_most_double(result), restore)
    except Exception as error:
        return _unjudged(error, "their arguments could not be understood")


def _tell(watches: list[Watch], library: str, function: str, described: Description | Unjudged, output: Any) -> None:
    if isinstance(described, Unjudged):
        for watch in watches:
            tell_unjudged(watch, described)
        return
    call = Call(library, function, described.options, described.input, described.output)
    replacements = []
    for watch in watches:
        try:
            replacement = watch.observe(call)
        except Exception as error:
            tell_unjudged(watch, _unjudged(error, "fftscope could not take their arrays or their arguments"))
        else:
            if replacement is not None:
                replacements.append((watch, replacement))
    for watch, replacement in replacements[-1:]:
        try:
            overwrite(output, described.restore(replacement))
        except Exception as error:
            tell_unjudged(watch, _unjudged(error, "their output could not be overwritten"))


def _native_calls(watch: Watch) -> int:
    return watch.native_calls() if watch.native_calls else 0


def observed_call(
    library: str, function: str, operand: Any, run: Callable[[], Any], describe: Callable[[HostArray, HostArray], Description]
) -> Any:
    """Returns run(), which transforms `operand`. The calls within it, as when fft2 calls fft, are not observed again.

    `library` is a name and a version. `describe` takes the input and the output, and may raise anything.
    """
    watches = [] if _this_thread.is_in_call else watches_of_this_thread()
    if not watches:
        return run()
    try:
        _this_thread.is_in_call = True
        before = _snapshot(operand, watches)
        counted = [(watch, _native_calls(watch)) for watch in watches]
        output = run()
        # A block may have ended meanwhile, in another thread.
        still = watches_of_this_thread()
        unaware = [watch for watch, count in counted if watch in still and _native_calls(watch) == count]
        with np.errstate(all="ignore"):
            described = _described(describe, before, output) if unaware else None
            if described is not None:
                _tell(unaware, library, function, described, output)
        return output
    finally:
        _this_thread.is_in_call = False
