"""Between arrays in host memory and the buffers of the C interface."""

from ctypes import c_int64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._interception import HostArray
from ._interception.dlpack import ForeignMemory
from ._library import Buffer, Handle, decoded, library


def buffer_of(array: HostArray) -> Buffer:
    values = array.values
    lengths = c_int64 * values.ndim
    address = values.__array_interface__["data"][0]
    return Buffer(address, array.type.encode(), values.ndim, lengths(*values.shape), lengths(*values.strides))


def owning_array(pointer: int) -> NDArray[Any]:
    """Takes over an fftscope_array, without a copy."""
    handle = Handle("array", pointer)
    buffer = library().fftscope_array_buffer(handle).contents
    return np.asarray(ForeignMemory(handle, buffer.data, decoded(buffer.type), buffer.shape[: buffer.rank]))
