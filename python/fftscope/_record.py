"""Recording the transforms of NumPy, SciPy and PyTorch."""

import contextlib
import shlex
import sys
from collections.abc import Iterator

from ._answer import Answer
from ._interception import Call, intercepting
from ._library import Handle, encoded, interruptibly, library


class Recording(Answer):
    """The verdict on the calls that have been made so far. Two recordings can be compared."""

    def __init__(self, budget: float, keep_from: int) -> None:
        self._recorder = Handle("recorder", library().fftscope_recorder_new(encoded(shlex.join(sys.orig_argv)), budget, keep_from))
        self._latest: Handle | None = None

    @property
    def _handle(self) -> Handle:  # type: ignore[override]
        if self._latest is None:
            self._latest = interruptibly(lambda: Handle("answer", library().fftscope_recorder_answer(self._recorder)))
        return self._latest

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

    def _take(self, call: Call) -> None:
        self._latest = None
        names = map(encoded, (call.library, call.function, call.caller))
        try:
            call.request().submit(lambda request: library().fftscope_record_call(self._recorder, request, *names))
        except (TypeError, ValueError):
            library().fftscope_skip_call(self._recorder, b"they have no values, or ones that cannot be read, such as long double")


@contextlib.contextmanager
def record(*, budget: float = 256, keep_from: int = 1) -> Iterator[Recording]:
    """Judges every transform that this thread makes in numpy.fft, scipy.fft and PyTorch, against that call's own input.

    It changes no result. PyTorch must have been imported before.

    Args:
        budget: How many MiB of the arrays of right calls to keep. Those of the first wrong calls are always kept.
        keep_from: The call from which that budget is spent.
    """
    if not isinstance(budget, int | float) or not isinstance(keep_from, int):
        raise TypeError("budget must be a number, and keep_from a whole number.")
    recording = Recording(budget, keep_from)
    with intercepting(recording._take):
        yield recording
