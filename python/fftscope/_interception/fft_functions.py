"""The functions that numpy.fft, scipy.fft and scipy.fftpack have in common, by their names and arguments."""

from __future__ import annotations

import functools
import inspect
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .call import HostArray
from .entry import Function
from .observed_call import Description, observed_call, options_of

Describe = Callable[[str, dict[str, Any], HostArray, HostArray], Description]
"""It takes a function's name, its arguments by their names, the input and the output."""

_NAME = re.compile(r"i?(fft|rfft|hfft|dct|dst)[2n]?")
# The operation and the kind of transform.
_FOURIER = {
    "fft": ("fft", "c2c"),
    "ifft": ("ifft", "c2c"),
    "rfft": ("fft", "r2c"),
    "irfft": ("ifft", "c2r"),
    "hfft": ("hfft", "c2r"),
    "ihfft": ("ihfft", "r2c"),
}


def is_transform(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def _as_list(numbers: Any) -> list[Any] | None:
    return None if numbers is None else list(np.atleast_1d(numbers))


def _axes_and_sizes(stated_axes: Any, stated_sizes: Any, shape: tuple[int, ...], is_c2r: bool) -> tuple[list[int], list[int]]:
    axes, sizes = _as_list(stated_axes), _as_list(stated_sizes)
    if axes is None:
        axes = list(range(-len(shape if sizes is None else sizes), 0))
    axes = [range(len(shape))[axis] for axis in axes]
    lengths = [shape[axis] for axis in axes]
    if is_c2r and (sizes is None or sizes[-1] is None):
        lengths[-1] = max(1, 2 * (lengths[-1] - 1))
    for index, size in enumerate(sizes or ()):
        if size not in (None, -1):
            lengths[index] = operator.index(size)
    return axes, lengths


def describe(name: str, arguments: dict[str, Any], input: HostArray, output: HostArray) -> Description:
    family = name.rstrip("2n")
    op, transform = _FOURIER.get(family) or (f"{family}{int(arguments['type'])}", None)
    stated = (arguments["axis"], arguments["n"]) if family == name else (arguments["axes"], arguments["s"])
    axes, sizes = _axes_and_sizes(*stated, input.values.shape, transform == "c2r")
    options = options_of(op, transform, axes, sizes, arguments["norm"] or "backward")
    if transform is None:
        orthogonalize = arguments.get("orthogonalize")
        options["orthogonalize"] = "yes" if (arguments["norm"] == "ortho" if orthogonalize is None else orthogonalize) else "no"
    # NumPy 1 drops the imaginary part with a warning, where the others refuse it.
    if transform == "r2c" and input.values.dtype.kind == "c":
        input = HostArray(input.values.real, input.values.real.dtype.name)
    return Description(options, input, output)


def hook_of(library: str, full_name: str, describe: Describe, function: Function) -> Function:
    """A function like the given one, which also tells the observers. `library` is a name and a version."""
    signature = functools.cache(lambda: inspect.signature(function))

    def hook(*args: Any, **kwargs: Any) -> Any:
        def describe_this(input: HostArray, output: HostArray) -> Description:
            bound = signature().bind(*args, **kwargs)
            bound.apply_defaults()
            return describe(full_name.rpartition(".")[2], bound.arguments, input, output)

        operand = args[0] if args else kwargs.get("a", kwargs.get("x"))
        return observed_call(library, full_name, operand, functools.partial(function, *args, **kwargs), describe_this)

    return hook
