"""Recording the transforms of NumPy, SciPy and PyTorch."""

import contextlib
import shlex
import sys
from collections.abc import Iterator

from ._answer import Answer
from ._calls import calling_line, request_of
from ._interception import Call, Unjudged, intercepting
from ._library import Handle, encoded, interruptibly, library


class Recording(Answer):
    """The verdict on the calls that have been made so far. Two recordings can be compared."""

    def __init__(self, budget: float, keep_from: int) -> None:
        program = encoded(shlex.join(sys.orig_argv))
        self._recorder = Handle("recorder", library().fftscope_recorder_new(program, budget, keep_from))
        # A new object after each call, by which an answer that another thread's call has overtaken is known.
        self._state = object()
        self._latest: tuple[object, Handle] | None = None

    @property
    def _handle(self) -> Handle:  # type: ignore[override]
        state, latest = self._state, self._latest
        if latest is None or latest[0] is not state:
            latest = state, interruptibly(lambda: Handle("answer", library().fftscope_recorder_answer(self._recorder)))
            self._latest = latest
        return latest[1]

    @property
    def calls(self) -> int:
        """How many transforms were seen."""
        return int(self.to_dict()["calls"])

    @property
    def call(self) -> int | None:
        """The first wrong call, counted from 1."""
        number: int | None = self.to_dict()["call"]
        return number

    @property
    def caller(self) -> str | None:
        """The file, line and function that made that call."""
        place: str | None = self.to_dict()["caller"]
        return place

    def _take(self, call: Call | Unjudged) -> None:
        try:
            if isinstance(call, Unjudged):
                library().fftscope_skip_call(self._recorder, encoded(call.reason))
            else:
                names = map(encoded, (call.library, call.function, calling_line()))
                request_of(call).submit(lambda request: library().fftscope_record_call(self._recorder, request, *names))
        finally:
            self._state = object()


@contextlib.contextmanager
def record(*, budget: float = 256, keep_from: int = 1) -> Iterator[Recording]:
    """Judges every transform that any thread makes in NumPy, SciPy and PyTorch, against that call's own input.

    It changes no result. A call that cannot be judged is counted, with the reason.

    Args:
        budget: How many MiB of the arrays of right calls to keep. Those of the first wrong calls are always kept.
        keep_from: The call from which that budget is spent.
    """
    if not isinstance(budget, int | float) or not isinstance(keep_from, int):
        raise TypeError("budget must be a number, and keep_from a whole number.")
    recording = Recording(budget, keep_from)
    with intercepting(recording._take):
        yield recording
