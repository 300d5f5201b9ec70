"""Between the arrays of NumPy, PyTorch, CuPy and JAX, and the buffers of the C interface."""

import sys
from ctypes import c_int64
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._dlpack import ForeignMemory, from_dlpack
from ._library import Buffer, Handle, decoded, library


class HostArray(NamedTuple):
    """Values in host memory. NumPy need not know their type, so it is named apart."""

    values: NDArray[Any]
    type: str

    def buffer(self) -> Buffer:
        lengths = c_int64 * self.values.ndim
        address = self.values.__array_interface__["data"][0]
        return Buffer(address, self.type.encode(), self.values.ndim, lengths(*self.values.shape), lengths(*self.values.strides))

    def copy(self) -> "HostArray":
        return HostArray(self.values.copy(), self.type)


def _from_torch(tensor: Any, name: str) -> HostArray:
    try:
        return HostArray(*from_dlpack(tensor.detach().cpu().resolve_conj().resolve_neg(), name))
    except (BufferError, RuntimeError, NotImplementedError) as error:
        raise TypeError(f"The tensor {name} has no plain values to judge: {error}") from error


def on_host(array: Any, name: str) -> HostArray:
    """Copies only what is on a device, or in the other byte order. `name` is for messages."""
    if isinstance(array, HostArray):
        return array
    if "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor):
        return _from_torch(array, name)
    if "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray):
        array = array.get(order="A")
    elif hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return HostArray(*from_dlpack(array, name))
    if "numpy.ma" in sys.modules and sys.modules["numpy.ma"].is_masked(array):
        raise TypeError(f"{name} has masked elements: fill them first, with its method filled().")
    try:
        values = np.asarray(array)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from error
    if values.dtype.kind in "OSUMm" or values.dtype.names:
        held = f"its elements are {values.dtype}" if values.ndim else f"it is of type {type(array).__name__}"
        raise TypeError(f"{name} must be an array of numbers, and {held}.")
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    return HostArray(values, "uint8" if values.dtype == bool else values.dtype.name)


def owning_array(pointer: int) -> NDArray[Any]:
    """Takes over an fftscope_array, without a copy."""
    handle = Handle("array", pointer)
    buffer = library().fftscope_array_buffer(handle).contents
    return np.asarray(ForeignMemory(handle, buffer.data, decoded(buffer.type), buffer.shape[: buffer.rank]))
