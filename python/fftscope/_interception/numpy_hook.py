"""Sees the calls of numpy.fft, which has no way to register an observer."""

import contextlib
import functools
from collections.abc import Iterator
from types import ModuleType

from numpy.version import version

from .entry import diverted
from .fft_functions import describe, hook_of, is_transform


@contextlib.contextmanager
def hooked(fft: ModuleType) -> Iterator[None]:
    with contextlib.ExitStack() as hooks:
        for name in filter(is_transform, dir(fft)):
            hook = functools.partial(hook_of, f"NumPy {version}", f"numpy.fft.{name}", describe)
            hooks.enter_context(diverted(fft, name, hook))
        yield
