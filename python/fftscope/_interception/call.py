"""One intercepted transform, and where in the user's code it was asked for."""

import dataclasses
import os
import traceback
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from .._arrays import HostArray, on_host
from .._request import Options, Request, Role, Values

_LIBRARIES = {"fftscope", "numpy", "scipy", "torch"}


def _find_caller() -> str:
    for frame, line in traceback.walk_stack(None):
        module = str(frame.f_globals.get("__name__")).split(".")
        if module[0] not in _LIBRARIES or "tests" in module:
            return f"{os.path.basename(frame.f_code.co_filename)}:{line}, in {frame.f_code.co_name}"
    return ""


def snapshot(values: Values) -> HostArray | None:
    """A copy of an input, which the call may overwrite. None if it cannot be read."""
    try:
        return on_host(values, "the input").copy()
    except (TypeError, ValueError):
        return None


@dataclasses.dataclass
class Call:
    library: str
    function: str
    input: HostArray | None
    output: Values
    options: Options
    caller: str = dataclasses.field(default_factory=_find_caller)

    def request(self) -> Request:
        """Raises TypeError or ValueError if the library cannot take this call."""
        request = Request(self.options)
        request.add(Role.INPUT, "the input", self.input)
        request.add(Role.RESULT, "the output", self.output)
        return request


Observer = Callable[[Call], NDArray[Any] | None]
"""It may return values that take the place of the call's output."""
