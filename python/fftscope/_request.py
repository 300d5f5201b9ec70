"""Python's arguments as a request of the C interface."""

import enum
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from ._arrays import buffer_of
from ._interception import HostArray
from ._interception.host_array import on_host
from ._library import Handle, Result, encoded, interruptibly, library

Source = str | os.PathLike[str]
"""A file, a capture, a recording or a folder, as the command line names it."""

Values = Any
"""An array of NumPy, PyTorch, CuPy or JAX, anything else with the buffer protocol or DLPack, nested lists, or a Source."""

NO_TOLERANCE = (
    "fftscope needs no tolerance: it works out the limits of rounding from the transform and the type. "
    "Only an approximate method, such as a NUFFT, states its relative L2 accuracy with tolerance=."
)


class Options(TypedDict, total=False):
    """The options of `fftscope-cli compare`, with underscores for dashes. None leaves an option unstated."""

    op: str | None
    axes: int | Sequence[int] | None
    size: int | Sequence[int] | None
    norm: str | None
    keep: str | None
    centered: bool | None
    shift_input: str | None
    shift_output: str | None
    packing: str | None
    orthogonalize: bool | str | None
    transform: str | None
    length: int | None
    in_place: bool | None
    precision: str | None
    tolerance: float | None
    iterations: int | None
    mode: str | None
    kernel_domain: str | None
    kernel_origin: str | None
    accept: str | Sequence[str] | None
    metrics: bool | None
    fit: str | Sequence[str] | None


class Role(enum.IntEnum):
    RESULT = 0
    INPUT = 1
    KERNEL = 2
    REFERENCE = 3


def option_text(name: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, str | numbers.Integral | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if name == "tolerance" and isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return ",".join(option_text(name, item) for item in value)
    raise TypeError(f"{name} must be text, a whole number, a bool or a sequence of those, and it is {value!r}.")


def option_texts(options: Mapping[str, object]) -> dict[str, str]:
    """By the names that the command line has for them."""
    for name in options.keys() - Options.__annotations__.keys():
        keywords = ", ".join(["input", "kernel", "reference", "spread", *Options.__annotations__])
        raise TypeError(f"{name!r} is not an option. " + (NO_TOLERANCE if "tol" in name else f"The keywords are {keywords}."))
    texts = {name.replace("_", "-"): option_text(name, value) for name, value in options.items() if value is not None}
    return {name: text for name, text in texts.items() if text or name not in ("accept", "fit")}


class Request(Handle):
    def __init__(self, options: Mapping[str, object]) -> None:
        super().__init__("request", library().fftscope_request_new())
        self._arrays: list[tuple[Role, str, Source | HostArray]] = []
        for name, text in option_texts(options).items():
            library().fftscope_set_option(self, encoded(name), encoded(text))

    def add(self, role: Role, name: str, values: Values) -> None:
        """Values on a device are fetched now, since the stream that computes them belongs to this thread."""
        self._arrays.append((role, name, values if isinstance(values, str | os.PathLike) else on_host(values, name)))

    def submit(self, use: Callable[["Request"], Result]) -> Result:
        """Hands the arrays to the library, which may have to copy them, and then calls `use`. Ctrl+C interrupts both."""

        def work() -> Result:
            for role, name, values in self._arrays:
                if isinstance(values, HostArray):
                    library().fftscope_add_buffer(self, role, encoded(name), buffer_of(values))
                else:
                    library().fftscope_add_source(self, role, encoded(values))
            return use(self)

        return interruptibly(work, cancel=lambda: library().fftscope_cancel(self))
