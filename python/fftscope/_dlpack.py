"""Reads a DLPack capsule. numpy.from_dlpack would do, but it knows neither bfloat16 nor complex32."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np
from numpy.typing import NDArray

# By the values of DLDataTypeCode and DLDeviceType.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "uint"}
_CPU = 1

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


def from_dlpack(array: Any, name: str) -> tuple[NDArray[Any], str]:
    """Returns the elements on the host as opaque bytes, and the name of their type."""
    # The capsule is not marked as used, so it frees the tensor when it is collected.
    capsule = array.__dlpack__() if array.__dlpack_device__()[0] == _CPU else array.__dlpack__(dl_device=(_CPU, 0))
    tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8 != 0:
        raise TypeError(
            f"The elements of {name} cannot be judged: DLPack gives their type as {tensor.code}, of {tensor.bits} bits."
        )
    size = tensor.bits // 8
    strides = [size * stride for stride in tensor.strides[: tensor.ndim]] if tensor.strides else None
    memory = ForeignMemory(capsule, (tensor.data or 0) + tensor.byte_offset, f"V{size}", tensor.shape[: tensor.ndim], strides)
    return np.asarray(memory), f"{_KINDS[tensor.code]}{tensor.bits}"
