"""Sees the calls of scipy.fftpack, which pass by the backends of scipy.fft."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from . import scipy_hook
from .call import HostArray
from .entry import Function, diverted, replaced
from .fft_functions import hook_of, is_transform
from .observed_call import Description, observed_call, options_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _unpacked(packed: NDArray[Any], axis: int, size: int, precision: np.dtype[Any]) -> HostArray:
    """The half spectrum of [r0, r1, i1, r2, i2, ...], after that has been cut or padded with zeros to `size` values."""
    packed = np.moveaxis(packed, axis, -1)[..., :size]
    half = np.zeros((*packed.shape[:-1], size // 2 + 1), np.promote_types(precision, np.complex64))
    parts = half.view(half.real.dtype)
    parts[..., :1] = packed[..., :1]
    parts[..., 2 : packed.shape[-1] + 1] = packed[..., 1:]
    return HostArray(np.moveaxis(half, -1, axis), half.dtype.name)


def _packed(half: NDArray[Any], axis: int, size: int) -> NDArray[Any]:
    parts = np.ascontiguousarray(np.moveaxis(half, axis, -1)).view(half.real.dtype)
    return np.moveaxis(np.delete(parts, 1, axis=-1)[..., :size], -1, axis)


def _describe_packed(
    is_forward: bool, axis: int, size: int | None, norm: str, input: HostArray, output: HostArray
) -> Description:
    axis = range(input.values.ndim)[axis]
    size = input.values.shape[axis] if size is None else int(size)
    if not is_forward:
        half = _unpacked(input.values, axis, size, output.values.dtype)
        return Description(options_of("ifft", "c2r", [axis], [size], norm), half, output)
    half = _unpacked(output.values, axis, output.values.shape[axis], output.values.dtype)
    return Description(options_of("fft", "r2c", [axis], [size], norm), input, half, lambda values: _packed(values, axis, size))


def _describe(name: str, arguments: dict[str, Any], input: HostArray, output: HostArray) -> Description:
    if name in ("rfft", "irfft"):
        return _describe_packed(name == "rfft", arguments["axis"], arguments["n"], "backward", input, output)
    arguments = {"norm": None, "s": arguments.get("shape"), **arguments}
    # Here an inverse DCT or DST is the forward one of the inverse type, and so is not divided by its length.
    if name.startswith("id"):
        name, arguments["type"] = name[1:], {2: 3, 3: 2}.get(arguments["type"], arguments["type"])
    return scipy_hook.describe(name, arguments, input, output)


def _convolution_hook_of(transform: Function) -> Function:
    """For the packed transform that fftpack.convolve calls, and through it diff, hilbert, shift and their like."""

    def arguments_of(
        a: object, axes: object, real2hermitian: bool, forward: bool, inorm: int = 0, out: object = None, nthreads: int = 1
    ) -> tuple[bool, int, None, str]:
        if axes is not None or real2hermitian != forward or inorm != 0:
            raise ValueError("SciPy's convolutions have not been known to ask for this transform.")
        return forward, 0, None, "none"

    def hook(*args: Any, **kwargs: Any) -> Any:
        return observed_call(
            scipy_hook.LIBRARY,
            "scipy.fftpack.convolve",
            args[0] if args else kwargs.get("a"),
            functools.partial(transform, *args, **kwargs),
            lambda input, output: _describe_packed(*arguments_of(*args, **kwargs), input, output),
        )

    return hook


@contextlib.contextmanager
def hooked(fftpack: ModuleType) -> Iterator[None]:
    with contextlib.ExitStack() as hooks:
        for name in filter(is_transform, fftpack.__all__):
            hook = functools.partial(hook_of, scipy_hook.LIBRARY, f"scipy.fftpack.{name}", _describe)
            hooks.enter_context(diverted(fftpack, name, hook))
        hooks.enter_context(replaced(fftpack.convolve, "r2r_fftpack", _convolution_hook_of))
        yield
