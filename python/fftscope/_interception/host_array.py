"""Reading and overwriting the arrays of NumPy, PyTorch, CuPy and JAX, wherever they are."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .call import HostArray
from .dlpack import from_dlpack
from .tensors import from_tensor, overwrite_tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _is_of(array: object, module: str, name: str) -> bool:
    # The module may be absent, or still being imported.
    return type(array) is not np.ndarray and isinstance(array, getattr(sys.modules.get(module), name, ()))


def _is_tensor(array: object) -> bool:
    return _is_of(array, "torch", "Tensor")


def _is_cupy(array: object) -> bool:
    return _is_of(array, "cupy", "ndarray")


def is_on_cuda(array: Any) -> bool:
    """AMD's GPUs, which these libraries also call CUDA, do not count."""
    if _is_tensor(array):
        return bool(array.is_cuda) and not sys.modules["torch"].version.hip
    return _is_cupy(array) and not sys.modules["cupy"].cuda.runtime.is_hip


def is_being_captured(array: Any) -> bool:
    """Whether the work on an array goes into a GPU's graph and is not run. A copy would then spoil the capture."""
    if _is_tensor(array) and array.is_cuda:
        cuda = sys.modules["torch"].cuda
        with cuda.device(array.device):
            return bool(cuda.is_current_stream_capturing())
    return _is_cupy(array) and bool(sys.modules["cupy"].cuda.get_current_stream().is_capturing())


def on_host(array: Any, name: str) -> HostArray:
    """Copies only what is on a device, or in the other byte order. `name` is for messages."""
    if isinstance(array, HostArray):
        return array
    if _is_tensor(array):
        return from_tensor(array, name)
    if _is_cupy(array):
        array = array.get(order="A")
    elif hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return from_dlpack(array, name)
    if type(array) is not np.ndarray and "numpy.ma" in sys.modules and sys.modules["numpy.ma"].is_masked(array):
        raise TypeError(f"{name} has masked elements: fill them first, with its method filled().")
    try:
        values = np.asarray(array)
    except (TypeError, ValueError, RuntimeError) as error:
        # Libraries for devices forbid this conversion, so that nobody copies by accident.
        if hasattr(array, "__dlpack__"):
            return from_dlpack(array, name)
        if isinstance(error, ValueError):
            raise ValueError(f"{name} is not a rectangular array: {error}") from error
        raise
    if values.dtype.kind in "OSUMm" or values.dtype.names:
        held = f"its elements are {values.dtype}" if values.ndim else f"it is of type {type(array).__name__}"
        raise TypeError(f"{name} must be an array of numbers, and {held}.")
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    return HostArray(values, "uint8" if values.dtype == bool else values.dtype.name)


def overwrite(array: Any, values: NDArray[Any]) -> None:
    if _is_tensor(array):
        overwrite_tensor(array, values)
    else:
        array[...] = sys.modules["cupy"].asarray(values) if _is_cupy(array) else values
