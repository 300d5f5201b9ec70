"""Comparing results, and reading them from files."""

from __future__ import annotations

import contextlib
import os
import tempfile
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._answer import Answer, NotRounding
from ._arrays import owning_array
from ._library import Handle, encoded, interruptibly, library
from ._record import Recording
from ._request import NO_TOLERANCE, Options, Request, Role, Source, Values
from ._spread import Spread

if TYPE_CHECKING:
    from typing_extensions import Unpack


def result_name(index: int) -> str:
    return chr(ord("a") + index) if index < 26 else f"result {index + 1}"


def compare(
    *results: Values,
    input: Values = None,
    kernel: Values = None,
    reference: Values = None,
    spread: Spread | Source | None = None,
    **options: Unpack[Options],
) -> Answer:
    """Says whether results differ by rounding or by a bug, and names the bug.

    Args:
        results: Two or more arrays on any device, files, folders of dumps or recordings. One is enough with an input or a
            reference.
        input: What the results were made from. It tells which side is wrong, and whatever the options leave open is inferred.
        kernel: Of a convolution: an array, a file or a name such as "gaussian:2".
        reference: The same computation in a higher precision. It takes the place of the input for any computation at all.
        spread: Limits that fftscope.spread measured, for a program that has no reference.
        options: What you know, such as axes=(0, 1), norm="ortho" or accept="scale".

    Raises:
        TypeError: Something is no array of numbers, or no option.
        ValueError: A value or a file cannot be used, or contradicts another.
    """
    if len(results) > 2 and type(results[-1]) in (int, float) and type(results[0]) not in (int, float):
        raise TypeError(f"The last result is the number {results[-1]}. {NO_TOLERANCE}")
    request = Request(options)
    for role, values in (Role.INPUT, input), (Role.KERNEL, kernel), (Role.REFERENCE, reference):
        if values is not None:
            request.add(role, role.name.lower(), values)
    if isinstance(spread, Spread):
        spread.apply_to(request)
    elif isinstance(spread, str | os.PathLike):
        library().fftscope_set_option(request, b"spread", encoded(spread))
    elif spread is not None:
        raise TypeError(f"spread must be what fftscope.spread returns, or its file, and it is of type {type(spread).__name__}.")
    with contextlib.ExitStack() as files:
        for index, result in enumerate(results):
            if isinstance(result, Recording):
                path = os.path.join(files.enter_context(tempfile.TemporaryDirectory()), "recording.h5")
                result.save(path)
                result = path
            request.add(Role.RESULT, result_name(index), result)
        return request.submit(lambda filled: Answer(Handle("answer", library().fftscope_compare(filled), filled)))


def assert_rounding(
    *results: Values,
    input: Values = None,
    kernel: Values = None,
    reference: Values = None,
    spread: Spread | Source | None = None,
    **options: Unpack[Options],
) -> None:
    """Raises an AssertionError with the diagnosis, unless `compare` finds the results identical or different by rounding only."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    answer = compare(*results, input=input, kernel=kernel, reference=reference, spread=spread, **options)
    if not answer.passed:
        raise NotRounding(answer)


def load(source: Source) -> NDArray[Any]:
    """Reads any file that fftscope can, such as "scan.mat::kspace". Integers come as floats that hold them."""
    name = encoded(source)
    return interruptibly(lambda: owning_array(library().fftscope_load(name)))
