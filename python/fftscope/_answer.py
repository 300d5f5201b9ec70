"""What the library answers, as Python's objects."""

import json
import os
from typing import Any

from ._library import Handle, decoded, encoded, interruptibly, library

_PASSED = 0


class Outcome:
    """An answer of the C interface, as text and as JSON."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @property
    def text(self) -> str:
        """What fftscope-cli would print."""
        return decoded(library().fftscope_answer_text(self._handle)).rstrip()

    @property
    def message(self) -> str:
        """The first paragraph of the text."""
        return str(self.to_dict()["message"])

    def to_dict(self) -> dict[str, Any]:
        """What fftscope-cli would print with --json."""
        parsed: dict[str, Any] = json.loads(library().fftscope_answer_json(self._handle))
        return parsed

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves a report if the path ends in .html, and otherwise an HDF5 file that the window and fftscope-cli open."""
        name = encoded(path)
        interruptibly(lambda: library().fftscope_answer_save(self._handle, name))

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


class Answer(Outcome):
    """A verdict. It is true if it passed.

    It refers to the arrays that were compared, so change them only after it has been shown or saved.
    """

    @property
    def verdict(self) -> str:
        """One of identical, rounding, inconclusive and mismatch."""
        return str(self.to_dict()["verdict"])

    @property
    def passed(self) -> bool:
        """Whether the results are identical, or differ by rounding only."""
        return bool(library().fftscope_answer_status(self._handle) == _PASSED)

    @property
    def causes(self) -> list[str]:
        """The names of the bugs that were proved, such as scale. to_dict() has the details and the advice."""
        return [cause["name"] for cause in self.to_dict()["causes"]]

    @property
    def at_fault(self) -> str | None:
        """a, b or both, where an input or a reference shows which of two results is wrong."""
        side: str | None = self.to_dict()["at_fault"]
        return side

    @property
    def assumed(self) -> list[str]:
        """What was inferred of how the results were made, as options of the command line."""
        return list(self.to_dict()["assumed"])

    @property
    def left_out(self) -> list[str]:
        """What was not read, matched or judged, and so kept a pass from being earned."""
        return list(self.to_dict()["left_out"])

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        return decoded(interruptibly(lambda: library().fftscope_answer_html(self._handle)))


class NotRounding(AssertionError):
    """What assert_rounding raises. Its text is the diagnosis."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer.text)
        self.answer = answer

    def __reduce__(self) -> tuple[type[AssertionError], tuple[Any, ...]]:
        # The answer cannot leave this process.
        return AssertionError, self.args
