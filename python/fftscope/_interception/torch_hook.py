"""Sees the three operators to which every transform of PyTorch comes down, on any device and in a backward pass too."""

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from .._request import Options
from .call import Call, Observer, snapshot

_TRANSFORMS = ("_fft_c2c", "_fft_r2c", "_fft_c2r")


def _options_of(name: str, shape: list[int], axes: list[int], scaling: int, last: int) -> Options:
    """`scaling` is 0 for none, 1 for 1/sqrt(N) and 2 for 1/N. What `last` means depends on the operator."""
    sizes = [shape[axis] for axis in axes]
    if name == "_fft_c2r":
        is_forward, transform, sizes[-1:] = False, "c2r", [last]
    elif name == "_fft_r2c":
        is_forward, transform = True, "r2c" if last else "c2c"
    else:
        is_forward, transform = bool(last), "c2c"
    norm = ("none", "ortho", "forward" if is_forward else "backward")[scaling]
    return {"op": "fft" if is_forward else "ifft", "transform": transform, "axes": axes, "size": sizes, "norm": norm}


class TorchObserver(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, observer: Observer) -> None:
        super().__init__()
        self._observer = observer

    def __torch_dispatch__(
        self, operator: Any, _types: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        name = operator.overloadpacket.__name__
        if name.startswith("fft_") or name in ("stft", "istft"):
            # In inference mode these arrive whole.
            with self:
                output = operator.decompose(*args, **kwargs)
            if output is not NotImplemented:
                return output
        if name not in _TRANSFORMS:
            return operator(*args, **kwargs)
        before = snapshot(args[0])
        output = operator(*args, **kwargs)
        options = _options_of(name, args[0].shape, *args[1:])
        library = f"PyTorch {torch.__version__} on {output.device}"
        replacement = self._observer(Call(library, f"torch.{name}", before, output, options))
        if replacement is not None:
            output.copy_(torch.from_numpy(replacement))
        return output
