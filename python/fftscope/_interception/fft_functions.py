"""The functions that numpy.fft and scipy.fft have in common, by their names and arguments."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .._request import Options
from .call import Call, Observer, snapshot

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


def _options_of(name: str, arguments: dict[str, Any], shape: tuple[int, ...]) -> Options:
    family = name.rstrip("2n")
    op, transform = _FOURIER.get(family) or (f"{family}{arguments['type']}", None)
    sizes, axes = (arguments["n"], arguments["axis"]) if family == name else (arguments["s"], arguments["axes"])
    sizes = None if sizes is None else np.atleast_1d(sizes).tolist()
    axes = list(range(-len(sizes or shape), 0)) if axes is None else np.atleast_1d(axes).tolist()
    if sizes is not None:
        sizes = [shape[axis] if size == -1 else size for size, axis in zip(sizes, axes, strict=True)]
    options: Options = {"op": op, "transform": transform, "axes": axes, "size": sizes, "norm": arguments["norm"] or "backward"}
    if transform is None:
        stated = arguments.get("orthogonalize")
        options["orthogonalize"] = arguments["norm"] == "ortho" if stated is None else bool(stated)
    return options


def observed_call(
    observer: Observer, library: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Calls the function, and tells the observer. `library` is a name and a version."""
    try:
        bound = inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return function(*args, **kwargs)  # It then refuses in its own words.
    bound.apply_defaults()
    before = snapshot(bound.args[0])
    output = function(*args, **kwargs)
    try:
        options = _options_of(function.__name__, bound.arguments, before.values.shape if before else ())
    except (IndexError, ValueError):
        before, options = None, {}
    full_name = f"{library.split()[0].lower()}.fft.{function.__name__}"
    replacement = observer(Call(library, full_name, before, output, options))
    if replacement is not None and isinstance(output, np.ndarray):
        output[...] = replacement
    return output
