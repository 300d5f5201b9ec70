"""An intercepted call as a request of the C interface, and where in the user's code it was made."""

import os
import traceback
from types import FrameType

from ._interception import Call
from ._request import Request, Role

_LIBRARIES = {"fftscope", "numpy", "scipy", "torch", "functorch", "cupy", "cupyx", "pyfftw"}
# The hooks that fftscope-cli record has loaded.
_PRELOADED = "_fftscope_interception"
# How the file of a graph that torch.fx has turned into Python is named.
_GENERATED = "<eval_with_key>"


def request_of(call: Call) -> Request:
    request = Request(call.options)
    request.add(Role.INPUT, "the input", call.input)
    request.add(Role.RESULT, "the output", call.output)
    return request


def _is_of_library(frame: FrameType) -> bool:
    """A library's own tests count as its user."""
    file = frame.f_code.co_filename
    if file.startswith(_GENERATED):
        return True
    # The wrappers that torch.compile generates belong to no module, but name a file of PyTorch's.
    if "__name__" not in frame.f_globals:
        return "torch" in file.split(os.sep)
    module = str(frame.f_globals["__name__"]).split(".")
    return (module[0] in _LIBRARIES or module[0].startswith(_PRELOADED)) and "tests" not in module


def calling_line() -> str:
    """The innermost line of this thread that is not a library's."""
    for frame, line in traceback.walk_stack(None):
        if not _is_of_library(frame):
            return f"{os.path.basename(frame.f_code.co_filename)}:{line}, in {frame.f_code.co_name}"
    return ""
