"""Reading and overwriting PyTorch's tensors, not all of which hold their values where they point."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .call import HostArray
from .dlpack import view_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _plain(torch: Any, tensor: Any) -> Any:
    """A tensor in host memory that holds the values as they are. Raises RuntimeError if there is none."""
    functorch = torch._C._functorch
    while functorch.is_gradtrackingtensor(tensor):
        tensor = functorch.get_unwrapped(tensor)
    if functorch.is_functorch_wrapped_tensor(tensor):
        raise RuntimeError("it stands for other tensors, inside torch.func.vmap or functionalize. Return it from there first.")
    if torch._C._dispatch_keys(tensor).has(torch._C.DispatchKey.Python):
        raise RuntimeError(f"only its class {type(tensor).__name__} knows what they are. Turn it into an ordinary tensor first.")
    # Autograd makes zeros that have no memory.
    if tensor._is_zerotensor():
        return torch.zeros(tensor.shape, dtype=tensor.dtype, device="cpu")
    tensor = tensor.detach().cpu().resolve_conj().resolve_neg()
    if tensor.numel() > 0 and tensor.data_ptr() in (0, tensor.storage_offset() * tensor.element_size()):
        raise RuntimeError("it has no memory.")
    return tensor


def from_tensor(tensor: Any, name: str) -> HostArray:
    # Tensor.numpy() would forbid resizing the tensor ever after, and it knows neither bfloat16 nor complex32.
    torch = sys.modules["torch"]
    try:
        with torch._C.DisableTorchFunction():
            # The guard lasts as long as the object. Without it, torch.func would wrap each new tensor again.
            guard = torch._C._DisableFuncTorch()
            try:
                plain = _plain(torch, tensor)
            finally:
                del guard
            type_name = "uint8" if plain.dtype == torch.bool else str(plain.dtype).removeprefix("torch.")
            return view_of(plain, plain.data_ptr(), type_name, plain.element_size(), list(plain.shape), list(plain.stride()))
    except RuntimeError as error:
        raise TypeError(f"The tensor {name} has no plain values to judge: {error}") from error


def overwrite_tensor(tensor: Any, values: NDArray[Any]) -> None:
    torch = sys.modules["torch"]
    values = np.array(values, order="C")
    source = torch.from_numpy(values.view(np.uint8)).view(tensor.dtype) if values.dtype.kind == "V" else torch.from_numpy(values)
    # Autograd must not take this for a change that the program made.
    tensor.data.copy_(source)
