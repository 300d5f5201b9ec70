"""The C interface of fftscope.h and interception.h, through ctypes, which releases the GIL during each call."""

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any, TypeVar

NATIVE = Path(__file__).parent / "_native"

Result = TypeVar("Result")


class Buffer(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("type", c_char_p),
        ("rank", c_int32),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
    ]


class ErrorCode(c_int):
    """An fftscope_error that a function returns."""


# The type of the result, and then those of the arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "last_error": (c_int,),
    "last_error_text": (c_char_p,),
    "request_new": (c_void_p,),
    "add_buffer": (ErrorCode, c_void_p, c_int, c_char_p, POINTER(Buffer)),
    "add_source": (ErrorCode, c_void_p, c_int, c_char_p),
    "set_option": (ErrorCode, c_void_p, c_char_p, c_char_p),
    "compare": (c_void_p, c_void_p),
    "cancel": (None, c_void_p),
    "answer_status": (c_int32, c_void_p),
    "answer_text": (c_char_p, c_void_p),
    "answer_json": (c_char_p, c_void_p),
    "answer_html": (c_char_p, c_void_p),
    "answer_save": (ErrorCode, c_void_p, c_char_p),
    "load": (c_void_p, c_char_p),
    "array_buffer": (POINTER(Buffer), c_void_p),
    "recorder_new": (c_void_p, c_char_p, c_double, c_int64),
    "record_call": (ErrorCode, c_void_p, c_void_p, c_char_p, c_char_p, c_char_p),
    "skip_call": (ErrorCode, c_void_p, c_char_p),
    "recorder_answer": (c_void_p, c_void_p),
    "spread_new": (c_void_p, c_char_p, c_int32),
    "spread_wants_run": (c_int32, c_void_p),
    "disturb_call": (c_void_p, c_void_p, c_void_p),
    "spread_end_run": (ErrorCode, c_void_p, POINTER(Buffer)),
    "spread_answer": (c_void_p, c_void_p),
    "use_spread": (ErrorCode, c_void_p, c_void_p),
    "lockstep": (c_void_p, c_void_p, c_int64),
    "lockstep_call": (ErrorCode, c_void_p, c_void_p, c_char_p, c_char_p, c_char_p),
    "lockstep_skip": (ErrorCode, c_void_p, c_char_p),
    "lockstep_return": (ErrorCode, c_void_p, POINTER(Buffer)),
    **{f"{kind}_free": (None, c_void_p) for kind in ("request", "answer", "array", "recorder", "spread")},
}

# By the values of fftscope_error.
_EXCEPTIONS: dict[int, type[Exception]] = {1: TypeError, 2: ValueError, 3: MemoryError}


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(NATIVE / "lib" / "libfftscope-core.so"))

    def raise_failure(result: object, _function: object, _arguments: object) -> Any:
        if result is None or (isinstance(result, ErrorCode) and result.value != 0):
            raise _EXCEPTIONS.get(loaded.fftscope_last_error(), RuntimeError)(decoded(loaded.fftscope_last_error_text()))
        return result

    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, "fftscope_" + name)
        function.restype, function.argtypes = result, arguments
        if result in (ErrorCode, c_void_p, c_char_p):
            function.errcheck = raise_failure
    return loaded


def encoded(text: str | os.PathLike[str]) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise ValueError(f"{text!r} holds a null character.")
    return data


def decoded(text: bytes) -> str:
    return text.decode(errors="replace")


class Handle:
    """Owns an object of the C interface, and can be passed in its place. It keeps alive what that object borrows."""

    def __init__(self, kind: str, pointer: int, *borrowed: object) -> None:
        self._as_parameter_ = c_void_p(pointer)
        self._free = getattr(library(), f"fftscope_{kind}_free")
        self._borrowed = borrowed
        self._getpid, self._process = os.getpid, os.getpid()

    def __del__(self) -> None:
        # In a forked child the object's threads are missing, and could not be ended.
        if self._getpid() == self._process:
            self._free(self._as_parameter_)


def interruptibly(work: Callable[[], Result], cancel: Callable[[], object] = lambda: None) -> Result:
    """Does the work on a thread of its own, so that Ctrl+C takes effect at once. The work must own what it uses.

    OpenMP's threads then end with that thread, which keeps a later fork safe.
    """
    results: list[Result] = []
    errors: list[Exception] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        done.set()

    try:
        threading.Thread(target=run, name="fftscope").start()
        while not done.wait(0.05):
            pass
    except BaseException:
        cancel()
        raise
    if errors:
        raise errors.pop()
    return results.pop()
