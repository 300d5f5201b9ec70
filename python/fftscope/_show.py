"""Opening arrays in the window, which is a program of its own."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ._answer import Answer
from ._compare import result_name
from ._interception.host_array import on_host
from ._request import Options, Request, Role, Values, option_texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The shell outlives Python, and removes the folder when the window has closed.
_IN_BACKGROUND = 'folder=$1; shift; ("$@"; rm -rf -- "$folder") &'


def _as_source(values: Values, folder: Path, name: str) -> str:
    if isinstance(values, str | os.PathLike):
        return os.fspath(values)
    if isinstance(values, Answer):
        values.save(folder / f"{name}.h5")
        return str(folder / f"{name}.h5")
    array = on_host(values, name)
    # The window could not report a wrong type to the caller.
    trial = Request({})
    trial.add(Role.RESULT, name, array)
    trial.submit(lambda _request: None)
    array.values.tofile(folder / f"{name}.bin")
    return f"{folder / name}.bin::dtype={array.type},shape={'x'.join(map(str, array.values.shape or (1,)))}"


def show(
    *results: Values, input: Values = None, kernel: Values = None, reference: Values = None, **options: Unpack[Options]
) -> None:
    """Opens the window on copies of the arrays, and returns at once.

    One array is viewed, and several are compared. An answer or a recording can be shown too.

    Raises:
        RuntimeError: The program fftscope is not on the path, or there is no display.
    """
    Request(options)
    program = shutil.which("fftscope")
    if program is None:
        raise RuntimeError("The window is not installed: this package has no Qt in it. Put the program fftscope on the path.")
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise RuntimeError(
            "The window cannot open, for want of a display. Save an answer as .h5 or .html, and open that elsewhere."
        )
    folder = Path(tempfile.mkdtemp(prefix="fftscope-"))
    try:
        given = {"input": input, "kernel": kernel, "reference": reference}
        words = [f"--{name}={_as_source(values, folder, name)}" for name, values in given.items() if values is not None]
        for name, text in option_texts(options).items():
            is_flag = name in ("centered", "in-place", "metrics")
            words += [f"--{name}"] * (text == "yes") if is_flag else [f"--{name}={text}"]
        words += ["--", *(_as_source(values, folder, result_name(index)) for index, values in enumerate(results))]
    except BaseException:
        shutil.rmtree(folder)
        raise
    quiet = subprocess.DEVNULL
    command = ["/bin/sh", "-c", _IN_BACKGROUND, "sh", str(folder), program, *words]
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True, check=True)
