"""Reports each transform to the library that fftscope-cli record, spread and lockstep preload into a program."""

from __future__ import annotations

import ctypes
import json
from typing import TYPE_CHECKING, Any

from .call import Call, HostArray, Unjudged

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The functions of a CDLL release the GIL, which matters because a report may wait for another program.
_process = ctypes.CDLL(None)

native_calls = _process.fftscope_recorder_native_calls
native_calls.restype, native_calls.argtypes = ctypes.c_int64, []

_report = _process.fftscope_recorder_report
_report.restype = ctypes.c_int
_report.argtypes = [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64]


def _layout_of(array: HostArray) -> dict[str, object]:
    return {"type": array.type, "shape": array.values.shape}


def report(call: Call | Unjudged) -> NDArray[Any] | None:
    if isinstance(call, Unjudged):
        _report(json.dumps({"unjudged": call.reason}).encode(), None, 0, None, 0)
        return None
    description = {
        "library": call.library,
        "function": call.function,
        "options": call.options,
        "input": _layout_of(call.input),
        "output": _layout_of(call.output),
    }
    input = call.input.values if call.input.values.flags.c_contiguous else call.input.values.copy()
    # The recorder may overwrite this, and other observers have yet to see the library's own output.
    output = call.output.values.copy()
    is_replaced = _report(json.dumps(description).encode(), input.ctypes.data, input.nbytes, output.ctypes.data, output.nbytes)
    return output if is_replaced == 1 else None
