"""Reads a DLPack capsule. numpy.from_dlpack would do, but it knows neither bfloat16 nor complex32."""

from __future__ import annotations

import ctypes
import re
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np

from .call import HostArray

# By the values of DLDataTypeCode and DLDeviceType.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "uint"}
_CPU = 1
# Memory that CUDA or ROCm has pinned is the host's too.
_ON_HOST = (_CPU, 3, 11)

_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class _Tensor(ctypes.Structure):
    """A DLTensor, with its device and its type spelt out."""

    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class ForeignMemory:
    """Lets numpy.asarray view memory that `owner` keeps alive."""

    def __init__(
        self, owner: object, address: int | None, dtype: str, shape: list[int], strides: list[int] | None = None
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            # An array without elements may have no address, and NumPy wants one.
            "data": (address or id(self), False),
            "typestr": np.dtype(dtype).str,
            "shape": tuple(shape),
            "strides": tuple(strides) if strides else None,
        }


def view_of(owner: object, address: int, type_name: str, size: int, shape: list[int], strides: list[int] | None) -> HostArray:
    """`size` is that of an element in bytes, and the strides count elements."""
    # Whether NumPy knows a name depends on what else is imported, so the list is our own.
    is_known = re.fullmatch(r"u?int(8|16|32|64)|float(16|32|64)|complex(64|128)", type_name)
    byte_strides = [size * stride for stride in strides] if strides else None
    memory = ForeignMemory(owner, address, type_name if is_known else f"V{size}", shape, byte_strides)
    return HostArray(np.asarray(memory), type_name)


def from_dlpack(array: Any, name: str) -> HostArray:
    try:
        # The capsule is not marked as used, so it frees the tensor when it is collected.
        capsule = array.__dlpack__() if array.__dlpack_device__()[0] in _ON_HOST else array.__dlpack__(dl_device=(_CPU, 0))
    except (BufferError, RuntimeError, TypeError) as error:
        raise TypeError(f"{name} could not be brought to the host through DLPack: {error}") from error
    tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8 != 0:
        raise TypeError(
            f"The elements of {name} cannot be judged: DLPack gives their type as {tensor.code}, of {tensor.bits} bits."
        )
    shape = tensor.shape[: tensor.ndim]
    if tensor.device_type not in _ON_HOST or not (tensor.data or 0 in shape):
        raise TypeError(f"DLPack gives no values of {name} in host memory.")
    strides = tensor.strides[: tensor.ndim] if tensor.strides else None
    address = (tensor.data or 0) + tensor.byte_offset
    return view_of(capsule, address, f"{_KINDS[tensor.code]}{tensor.bits}", tensor.bits // 8, shape, strides)
