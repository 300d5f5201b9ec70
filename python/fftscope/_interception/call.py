"""What an observer is told of a transform."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray


class HostArray(NamedTuple):
    """Values in host memory. NumPy need not know their type, so it is named apart, and the elements are then opaque bytes."""

    values: NDArray[Any]
    type: str


class Call(NamedTuple):
    """A transform that has been made, with its input as it was before. The output may be the program's own memory."""

    library: str
    function: str
    options: dict[str, str]
    input: HostArray
    output: HostArray


class Unjudged(NamedTuple):
    """A transform that cannot be judged. The reason ends the sentence "Calls were not judged because"."""

    reason: str


class Observer(Protocol):
    def __call__(self, call: Call | Unjudged, /) -> NDArray[Any] | None:
        """Runs in the thread that made the call, and may block it. It may return values to take the place of the output.

        If it raises an Exception, it is told of the same call again as unjudged. Any other BaseException reaches the program.
        """
