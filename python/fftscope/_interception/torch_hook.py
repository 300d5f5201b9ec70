"""Sees the three operators to which every transform of PyTorch comes down.

Each gets a kernel for the dispatch key BackendSelect, the last before the device's own. Every call passes there, from any
thread, a backward pass or compiled code, after autograd, vmap and tensor subclasses have had their turn. A TorchDispatchMode
would not do: under one, other operators take other paths and give other bits, and torch.compile gives up.
"""

import contextlib
import functools
import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import torch

from .call import HostArray
from .entry import entry_to
from .observed_call import Description, observed_call, options_of
from .watch import watches_of_this_thread

_KEY = "BackendSelect"
_KEYS_BY_NAME = {name.lower(): key for name, key in torch._C.DispatchKey.__members__.items()}
_LATER_KEYS = torch._C._dispatch_keyset_full_after(_KEYS_BY_NAME[_KEY.lower()])


def _describe(name: str, arguments: tuple[Any, ...], input: HostArray, output: HostArray) -> Description:
    # `scaling` is 0 for none, 1 for 1/sqrt(N) and 2 for 1/N. What `last` means depends on the operator.
    axes, scaling, last = arguments
    sizes = [input.values.shape[axis] for axis in axes]
    if name == "_fft_c2r":
        is_forward, transform, sizes[-1:] = False, "c2r", [last]
    elif name == "_fft_r2c":
        is_forward, transform = True, "r2c" if last else "c2c"
    else:
        is_forward, transform = bool(last), "c2c"
    norm = ("none", "ortho", "forward" if is_forward else "backward")[scaling]
    return Description(options_of("fft" if is_forward else "ifft", transform, axes, sizes, norm), input, output)


def _redispatch(operator: Any, keys: Any, /, *args: Any, **kwargs: Any) -> Any:
    if keys is not None:
        return operator.redispatch(keys & _LATER_KEYS, *args, **kwargs)
    return operator._op_dk(_KEYS_BY_NAME.get(args[0].device.type, _KEYS_BY_NAME["privateuse1"]), *args, **kwargs)


def _kernel(name: str, operator: Any, keys: Any, /, tensor: Any, *arguments: Any, **out: Any) -> Any:
    run = functools.partial(_redispatch, operator, keys, tensor, *arguments, **out)
    # Subclasses and modes have seen this call already, and must not see it again or what we do.
    with torch._C.DisableTorchFunction():
        # PyTorch works out shapes with tensors that have no values.
        if tensor.is_meta or not watches_of_this_thread():
            return run()
        library = f"PyTorch {torch.__version__} on {tensor.device}"
        return observed_call(library, f"torch.{name}", tensor, run, functools.partial(_describe, name, arguments))


@functools.cache
def _kernels() -> object:
    """They stay for good, since PyTorch does not guard against removing a kernel that another thread is in."""
    library = torch.library.Library("aten", "IMPL")
    # Older releases do not tell a kernel the keys of its call, so there the tensor's device must say what comes next.
    passes_keys = "with_keyset" in inspect.signature(library.impl).parameters
    for name in "_fft_c2c", "_fft_r2c", "_fft_c2r":
        overloads = getattr(torch.ops.aten, name)
        for operator in overloads.default, overloads.out:
            if passes_keys:
                library.impl(operator, entry_to(functools.partial(_kernel, name, operator)), _KEY, with_keyset=True)
            else:
                library.impl(operator, entry_to(functools.partial(_kernel, name, operator, None)), _KEY)
    return library


@contextlib.contextmanager
def hooked(_torch: ModuleType) -> Iterator[None]:
    _kernels()
    yield
